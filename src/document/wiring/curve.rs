//! A path of cubic Bézier segments.

use std::fmt::Write;

use crate::document::{Point, Rect};

/// The start, then two control points and an end for each segment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve(pub Vec<Point>);

impl Curve {
    pub fn from(start: Point) -> Self {
        Self(vec![start])
    }

    pub fn start(&self) -> Point {
        self.0[0]
    }

    pub fn end(&self) -> Point {
        self.0[self.0.len() - 1]
    }

    pub fn bend(mut self, first: Point, second: Point, to: Point) -> Self {
        self.0.extend([first, second, to]);
        self
    }

    pub fn line(self, to: Point) -> Self {
        let from = self.end();
        if from == to && self.0.len() > 1 {
            return self;
        }
        self.bend(from.towards(to, 0.33), from.towards(to, 0.67), to)
    }

    /// An S that leaves and arrives level.
    pub fn sweep(self, to: Point) -> Self {
        let from = self.end();
        let reach = Point::new((to.x - from.x) / 2.0, 0.0);
        self.bend(from + reach, to - reach, to)
    }

    /// Straight from each point to the next, with the corners rounded off.
    pub fn rounded(mut points: Vec<Point>) -> Self {
        let (last, mut curve) = (points[points.len() - 1], Self::from(points[0]));
        points.dedup();
        for near in points.windows(3) {
            let lengths = [near[0], near[2]].map(|other| (other - near[1]).length());
            let radius = f64::min(lengths[0].min(lengths[1]) / 2.0, 18.0);
            let before = near[1].towards(near[0], radius / lengths[0]);
            let after = near[1].towards(near[2], radius / lengths[1]);
            let handles = [before, after].map(|end| end.towards(near[1], 0.6));
            curve = curve.line(before).bend(handles[0], handles[1], after);
        }
        curve.line(last)
    }

    /// Whether it passes through any of these.
    pub fn crosses(&self, rects: &[Rect]) -> bool {
        self.segments().any(|points| {
            let hull =
                Rect::spanning(points[0], points[3]).union(Rect::spanning(points[1], points[2]));
            let step = |n: u32| {
                let [from, to] = [n, n + 1].map(|n| along(points, f64::from(n) / 24.0));
                Rect::spanning(from, to)
            };
            let mut near = rects.iter().filter(|rect| rect.overlaps(hull));
            near.any(|rect| (0..24).any(|n| rect.overlaps(step(n))))
        })
    }

    pub fn segments(&self) -> impl Iterator<Item = &[Point]> {
        self.0.windows(4).step_by(3)
    }

    /// Close enough to move things along it at an even pace.
    pub fn length(&self) -> f64 {
        self.segments().map(segment_length).sum()
    }

    /// The point this share of the way along.
    pub fn at(&self, share: f64) -> Point {
        let mut left = self.length() * share.clamp(0.0, 1.0);
        for points in self.segments() {
            let length = segment_length(points);
            if left < length {
                return along(points, left / length);
            }
            left -= length;
        }
        self.end()
    }

    pub fn bounds(&self) -> Rect {
        let corners = self.0.iter().map(|point| Rect::spanning(*point, *point));
        corners.reduce(Rect::union).unwrap_or_default()
    }

    pub fn passes(&self, point: Point, within: f64) -> bool {
        let steps = (self.length() / within).clamp(1.0, 2000.0) as u32;
        self.bounds().grown(within).contains(point)
            && (0..=steps).any(|step| {
                (self.at(f64::from(step) / f64::from(steps)) - point).length() <= within
            })
    }

    /// The corners of an arrowhead at the end.
    pub fn arrow(&self) -> [Point; 3] {
        let tip = self.end();
        let behind = self.0.iter().rev().map(|point| *point - tip);
        let back = behind
            .into_iter()
            .find(|step| step.length() > 0.5)
            .map_or(Point::new(-1.0, 0.0), |step| step * (1.0 / step.length()));
        let side = Point::new(-back.y, back.x) * 4.5;
        [tip, tip + back * 9.0 + side, tip + back * 9.0 - side]
    }

    /// For the `d` attribute of an SVG path.
    pub fn svg_path(&self) -> String {
        svg_points(&self.0, 'C')
    }

    /// From its end, so that the dashes of lines that arrive together are in step.
    pub fn svg_path_backwards(&self) -> String {
        svg_points(&self.0.iter().rev().copied().collect::<Vec<_>>(), 'C')
    }

    pub fn svg_arrow(&self) -> String {
        svg_points(&self.arrow(), 'L') + "Z"
    }
}

fn along(points: &[Point], t: f64) -> Point {
    let [a, b, c] = [0, 1, 2].map(|i| points[i].towards(points[i + 1], t));
    a.towards(b, t).towards(b.towards(c, t), t)
}

fn segment_length(points: &[Point]) -> f64 {
    let around: f64 = points.windows(2).map(|p| (p[1] - p[0]).length()).sum();
    (around + (points[3] - points[0]).length()) / 2.0
}

fn svg_points(points: &[Point], command: char) -> String {
    let mut path = String::new();
    for (index, point) in points.iter().enumerate() {
        let lead = ['M', command, ' '][index.min(2)];
        let (x, y) = (point.x.round() as i64, point.y.round() as i64);
        write!(path, "{lead}{x} {y}").expect("a string takes any text");
    }
    path
}
