//! The way of one line among the nodes, in a drawing that flows along x: a plain curve if one is
//! clear, or else the cheapest detour through a channel between them.

use super::{Curve, Ends};
use crate::document::{Point, Rect};
use crate::order::Order;

/// How far a detour likes to keep from the nodes.
const CLEARANCE: f64 = 22.0;
/// Between detours that run side by side.
const TRACK: f64 = 10.0;
/// The straight end of a line, which carries its arrow.
const NECK: Point = Point::new(8.0, 0.0);

pub fn runs_forward(from: Rect, to: Rect) -> bool {
    to.min.x > from.max.x + 8.0
}

/// The room that a line takes to climb this far. `tidy` leaves as much between layers.
pub fn bend_width(rise: f64) -> f64 {
    44.0 + 0.1 * rise
}

/// The nearest that a detour tries, which bounds the work among nodes that lie on top of each other.
const MOST_LEVELS: usize = 120;

/// What a line must join.
pub struct Trip {
    ends: Ends,
    pub from: Rect,
    pub to: Rect,
    /// The two ends of the straight stretch in front of its destination.
    gate: [Point; 2],
    in_lane: bool,
    /// Its labels are on that stretch, so it can arrive by no other side.
    labelled: bool,
    /// Several lines spill into its destination, and had better arrive as one.
    pub crowded: bool,
}

impl Trip {
    pub fn new(ends: Ends, from: Rect, to: Rect) -> Self {
        let neck = Point::new(to.min.x, to.centre().y) - NECK;
        Self {
            ends,
            from,
            to,
            gate: [neck; 2],
            in_lane: false,
            labelled: false,
            crowded: false,
        }
    }

    fn start(&self) -> Point {
        Point::new(self.from.max.x, self.from.centre().y)
    }

    pub fn end(&self) -> Point {
        Point::new(self.to.min.x, self.to.centre().y)
    }

    pub fn arrive(&mut self, lane_end: Point, length: f64, labelled: bool) {
        let last = self.end() + lane_end;
        let mut first = last - Point::new(length, 0.0);
        if runs_forward(self.from, self.to) {
            first.x = first.x.max(self.from.max.x + 8.0);
        }
        (self.gate, self.in_lane, self.labelled) = ([first, last], true, labelled);
    }

    fn finish(&self, curve: Curve) -> Curve {
        let curve = curve.line(self.gate[1]).sweep(self.end() - NECK);
        curve.line(self.end())
    }

    /// From the side of one node to the side of the other that faces it.
    fn sideways(&self) -> Option<Curve> {
        let (from, to) = (self.from, self.to);
        let sign = (to.centre().y - from.centre().y).signum();
        let aside = (to.centre().x - from.centre().x).clamp(-80.0, 80.0) / 4.0;
        let start = side(from, sign) + Point::new(aside.min(from.size().x / 4.0), 0.0);
        let end = side(to, -sign);
        let rise = (end.y - start.y) * sign;
        let reach = Point::new(0.0, sign * rise.max(60.0) / 2.0);
        (rise > 24.0 + 0.06 * (end.x - start.x).abs())
            .then(|| Curve::from(start).bend(start + reach, end - reach, end))
    }
}

fn side(rect: Rect, sign: f64) -> Point {
    rect.centre() + Point::new(0.0, sign * rect.size().y / 2.0)
}

/// Lines that start or end together may run together.
fn are_kin(a: Ends, b: Ends) -> bool {
    a.kind == b.kind && (a.from == b.from || a.to == b.to)
}

fn is_level(stretch: Rect) -> bool {
    stretch.size().y < stretch.size().x
}

/// What is in the way. With no nodes it keeps nothing, and each line is run alone.
#[derive(Default)]
pub struct Field {
    nodes: Vec<Rect>,
    labels: Vec<(Ends, Rect)>,
    /// The straight stretches of the lines so far.
    tracks: Vec<(Ends, Rect)>,
}

impl Field {
    pub fn among(nodes: Vec<Rect>) -> Self {
        Self {
            nodes,
            ..Self::default()
        }
    }

    /// Takes a place for a wire's labels, if it is free.
    pub fn claim(&mut self, ends: Ends, rect: Rect) -> bool {
        let labels = self.labels.iter().map(|label| &label.1);
        let free = !self.nodes.iter().chain(labels).any(|it| it.overlaps(rect));
        if free && !self.nodes.is_empty() {
            self.labels.push((ends, rect));
        }
        free
    }

    /// The nodes and labels near a trip, other than its own.
    fn obstacles(&self, trip: &Trip) -> Vec<Rect> {
        let foreign = |(ends, _): &&(Ends, Rect)| ends.to != trip.ends.to;
        let labels = self.labels.iter().filter(foreign).map(|label| label.1);
        let others = |rect: &&Rect| **rect != trip.from && **rect != trip.to;
        let nodes = self.nodes.iter().filter(others).map(|rect| rect.grown(3.0));
        let span = trip.from.union(trip.to).grown(400.0);
        let near = |rect: &Rect| rect.min.x < span.max.x && span.min.x < rect.max.x;
        let own = [trip.from.grown(-1.0), trip.to.grown(-1.0)];
        nodes.chain(labels).filter(near).chain(own).collect()
    }

    fn take(&mut self, trip: &Trip, curve: Curve) -> Curve {
        for points in curve.segments().filter(|_| !self.nodes.is_empty()) {
            let (stretch, size) = (Rect::spanning(points[0], points[3]), points[3] - points[0]);
            if (size.x * size.y).abs() < 0.1 && size.length() > 24.0 {
                self.tracks.push((trip.ends, stretch));
            }
        }
        curve
    }

    pub fn plain_way(&mut self, trip: &Trip) -> Option<Curve> {
        let obstacles = self.obstacles(trip);
        let alone = self.nodes.is_empty();
        let is_clear = |curve: &Curve| alone || !curve.crosses(&obstacles);
        let (start, gate) = (trip.start(), trip.gate[0]);
        if trip.ends.kind.spills()
            && !trip.in_lane
            && !trip.crowded
            && let Some(curve) = trip.sideways().filter(is_clear)
        {
            return Some(curve);
        }
        if !runs_forward(trip.from, trip.to) {
            return None;
        }
        // It bends once it is past the wider nodes of its own column.
        let column = Rect::spanning(start - NECK, Point::new(start.x, gate.y));
        let beside = obstacles.iter().filter(|it| it.overlaps(column));
        let edge = beside.fold(start.x, |edge, rect| rect.max.x.max(edge));
        let edge = edge.min(gate.x - 24.0).max(start.x);
        let narrow = bend_width((gate.y - start.y).abs());
        let wide = if alone { narrow } else { 2.0 * narrow };
        let bends = [
            (edge, wide),
            (edge, narrow),
            (gate.x - narrow, narrow),
            (edge, 24.0),
        ];
        let mut curves = bends.into_iter().map(|(at, width)| {
            let at = at.max(start.x);
            let curve = Curve::from(start).line(Point::new(at, start.y));
            trip.finish(curve.sweep(Point::new(gate.x.min(at + width), gate.y)))
        });
        let curve = curves.find(is_clear)?;
        Some(self.take(trip, curve))
    }

    /// The nearest place, on from `at`, at which a line can climb to `level`.
    fn shaft(&self, trip: &Trip, obstacles: &[Rect], at: Point, level: f64, sign: f64) -> f64 {
        let mut x = at.x + sign * 16.0;
        for _ in 0..8 {
            let shaft = Rect::spanning(Point::new(x - 6.0, at.y), Point::new(x + 6.0, level));
            let is_taken = |(ends, track): &(Ends, Rect)| {
                !is_level(*track) && track.overlaps(shaft) && !are_kin(*ends, trip.ends)
            };
            match obstacles.iter().find(|it| it.overlaps(shaft)) {
                Some(rect) => x = rect.centre().x + sign * (rect.size().x / 2.0 + 13.0),
                None if self.tracks.iter().any(is_taken) => x += sign * TRACK,
                None => break,
            }
        }
        x
    }

    /// In pixels of line that it would be worth to avoid all that this meets.
    fn cost(&self, trip: &Trip, obstacles: &[Rect], corners: &[Point], limit: f64) -> f64 {
        let lengths = corners.windows(2).map(|it| (it[1] - it[0]).length());
        let mut cost: f64 = lengths.map(|length| length + 20.0).sum();
        for pair in corners.windows(2) {
            if cost * 0.6 >= limit {
                break;
            }
            let stretch = Rect::spanning(pair[0], pair[1]);
            let (near, beside) = (stretch.grown(11.0), stretch.grown(TRACK / 2.0 + 1.0));
            for rect in obstacles.iter().filter(|it| it.overlaps(near)) {
                // To pass under a label is bad, and through a node far worse.
                cost += match rect.overlaps(stretch) {
                    true if self.nodes.iter().any(|it| it.overlaps(stretch)) => 30_000.0,
                    true => 3_000.0,
                    false => 70.0,
                };
            }
            let mut joins = false;
            for (ends, track) in self.tracks.iter().filter(|it| it.1.overlaps(beside)) {
                match (
                    are_kin(*ends, trip.ends),
                    is_level(*track) == is_level(stretch),
                ) {
                    (true, true) if track.overlaps(stretch.grown(0.5)) => joins = true,
                    (true, false) => {}
                    (_, true) => cost += 500.0,
                    (false, false) => cost += 25.0,
                }
            }
            // A line of its own is more to look at than one that it shares.
            cost += stretch.size().length() * if joins { -0.4 } else { 0.6 };
        }
        cost
    }

    /// Out of one node, along a level that is clear, and into the other.
    pub fn detour(&mut self, trip: &Trip) -> Curve {
        let obstacles = self.obstacles(trip);
        let (from, to, start, gate) = (trip.from, trip.to, trip.start(), trip.gate[0]);
        let mut levels = vec![start.y, gate.y];
        let is_level_kin = |it: &&(Ends, Rect)| are_kin(it.0, trip.ends) && is_level(it.1);
        levels.extend(self.tracks.iter().filter(is_level_kin).map(|it| it.1.min.y));
        for rect in &obstacles {
            let (above, below) = (rect.min.y - CLEARANCE, rect.max.y + CLEARANCE);
            levels.extend([above, below, above - TRACK, below + TRACK, rect.max.y + 4.0]);
        }
        levels.order_by_score(|level| (level - gate.y).abs());
        levels.dedup();
        levels.truncate(MOST_LEVELS);
        let beyond = |rect: Rect, level: f64| {
            let off = level - rect.centre().y;
            (off.abs() > rect.size().y / 2.0 + 18.0).then(|| side(rect, off.signum()))
        };
        let is_shared = |(ends, track): &&(Ends, Rect)| {
            are_kin(*ends, trip.ends) && !is_level(*track) && track.min.x > start.x + 8.0
        };
        let shared = self.tracks.iter().find(is_shared).map(|it| it.1.min.x);
        let mut best = (f64::MAX, Vec::new(), false);
        for level in levels {
            if (level - gate.y).abs() > best.0 {
                break;
            }
            let at = |x: f64| Point::new(x, level);
            let out = self.shaft(trip, &obstacles, start, level, 1.0);
            let back = self.shaft(trip, &obstacles, gate, level, -1.0);
            let mut exits = vec![vec![start, Point::new(out, start.y), at(out)]];
            exits.extend(shared.map(|x| vec![start, Point::new(x, start.y), at(x)]));
            let mut entries = vec![vec![at(back), Point::new(back, gate.y), gate]];
            if let Some(port) = beyond(from, level).filter(|_| trip.ends.kind.spills()) {
                let port = port + Point::new(from.size().x / 8.0, 0.0);
                exits.push(vec![port, at(port.x)]);
            }
            if let Some(port) = beyond(to, level).filter(|_| !trip.labelled) {
                let port = port - Point::new(to.size().x / 8.0, 0.0);
                entries.push(vec![at(port.x), port]);
            }
            for exit in &exits {
                for (by_side, entry) in entries.iter().enumerate() {
                    let corners = [&exit[..], &entry[..]].concat();
                    let cost = self.cost(trip, &obstacles, &corners, best.0);
                    if cost < best.0 || best.1.is_empty() {
                        best = (cost, corners, by_side > 0);
                    }
                }
            }
        }
        let curve = Curve::rounded(best.1);
        self.take(trip, if best.2 { curve } else { trip.finish(curve) })
    }
}
