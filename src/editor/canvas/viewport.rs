//! Which part of the drawing is on screen.

use crate::document::{Point, Rect};

const LEAST_ZOOM: f64 = 0.002;
const MOST_ZOOM: f64 = 3.0;
/// Below this width, a drawing is shown flowing down.
const NARROW: f64 = 560.0;
/// What the palette and the view's buttons take of the edge that they are on.
const TOOLS: f64 = 48.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub size: Point,
    /// Where the drawing's origin is on screen.
    pub offset: Point,
    pub zoom: f64,
    /// The user has not moved it since it was fitted, so it may follow the window's size.
    pub fitted: bool,
    /// For a projector: fitting may enlarge the drawing.
    pub magnified: bool,
    /// There is no palette to keep clear of.
    pub bare: bool,
    /// A banner says which part of the drawing this is.
    pub headed: bool,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            size: Point::new(1068.0, 776.0),
            offset: Point::default(),
            zoom: 1.0,
            fitted: true,
            magnified: false,
            bare: false,
            headed: false,
        }
    }
}

impl Viewport {
    pub fn to_world(self, screen: Point) -> Point {
        (screen - self.offset) * (1.0 / self.zoom)
    }

    pub fn to_screen(self, world: Point) -> Point {
        world * self.zoom + self.offset
    }

    /// In the drawing's own units.
    pub fn visible(self) -> Rect {
        Rect::spanning(self.to_world(Point::default()), self.to_world(self.size))
    }

    pub fn is_narrow(self) -> bool {
        self.size.x < NARROW
    }

    pub(in crate::editor) fn pan(&mut self, step: Point) {
        self.offset = self.offset + step;
        self.fitted = false;
    }

    pub(in crate::editor) fn zoom_by(&mut self, factor: f64, about: Option<Point>) {
        let about = about.unwrap_or(self.size * 0.5);
        let fixed = self.to_world(about);
        self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
        self.pan(about - self.to_screen(fixed));
    }

    /// The part of the screen that a fitted drawing may fill.
    fn frame(self) -> Rect {
        let (least, most) = match self.is_narrow() || self.size.y < 400.0 {
            true if self.bare => (Point::new(8.0, 8.0), Point::new(8.0, 8.0)),
            true if self.is_narrow() => (Point::new(TOOLS + 8.0, 8.0), Point::new(6.0, 8.0)),
            true => (Point::new(TOOLS + 14.0, 12.0), Point::new(TOOLS, 8.0)),
            false if self.bare || self.magnified => {
                (Point::new(24.0, 24.0), Point::new(24.0, 24.0))
            }
            false => (Point::new(16.0, TOOLS + 16.0), Point::new(16.0, 12.0)),
        };
        let banner = Point::new(0.0, if self.headed { TOOLS } else { 0.0 });
        Rect::spanning(least + banner, self.size - most)
    }

    pub(super) fn fit(&mut self, bounds: Rect) {
        let (room, size) = (self.frame().size(), bounds.size());
        let most = if self.magnified { MOST_ZOOM } else { 1.15 };
        self.zoom = f64::min(room.x / size.x, room.y / size.y).clamp(LEAST_ZOOM, most);
        self.offset = self.frame().centre() - bounds.centre() * self.zoom;
        self.fitted = true;
    }

    /// Pans as little as will bring this into view.
    pub(super) fn include(&mut self, rect: Rect) {
        let frame = self.frame();
        let (min, max) = (self.to_screen(rect.min), self.to_screen(rect.max));
        let along = |before: f64, after: f64| before.max(0.0) + after.min(0.0);
        self.pan(Point::new(
            along(frame.min.x - min.x, frame.max.x - max.x),
            along(frame.min.y - min.y, frame.max.y - max.y),
        ));
    }
}
