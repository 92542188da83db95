//! Packs strips and single nodes into the shape of a screen.

use super::{GAP, ROOM, Shape, zoom};
use crate::document::Point;

/// Between parts that have nothing to do with each other, or that lines run between.
pub const MARGIN: f64 = 64.0;

/// Nodes whose left sides are in line, with the height of each one's centre.
#[derive(Default)]
pub struct Column {
    /// The room in front of it, for bends and labels.
    pub gap: f64,
    pub nodes: Vec<(usize, f64)>,
}

/// A connected part, or as many of its layers as fit side by side.
#[derive(Default)]
pub struct Strip {
    pub columns: Vec<Column>,
    pub height: f64,
    pub frame: usize,
    /// Lines come to it from other strips, and need a channel.
    pub entered: bool,
    /// A layer was too tall, and is several columns.
    pub wrapped: bool,
    /// Lines from several nodes have to pass between those columns.
    pub tangled: bool,
}

/// Nodes and their centres, from the top left corner of the room that they take.
#[derive(Default)]
pub struct Block {
    pub centres: Vec<(usize, Point)>,
    pub size: Point,
}

/// Piles up strips to this height, and then starts a new pile. A pile shares its columns.
pub fn in_columns(strips: &[Strip], height: f64, shapes: &[Shape]) -> Block {
    let (mut block, mut pile) = (Block::default(), Vec::<(&Strip, f64)>::new());
    for strip in strips {
        let mut top = 0.0;
        if let Some((above, at)) = pile.last() {
            let gap = match above.frame == strip.frame {
                false => MARGIN + 16.0,
                true if above.entered || strip.entered => MARGIN,
                true => GAP + 8.0,
            };
            top = at + above.height + gap;
            if top + strip.height > height && (strip.frame == 0 || strip.frame != above.frame) {
                block.add_pile(&std::mem::take(&mut pile), shapes);
                top = 0.0;
            }
        }
        pile.push((strip, top));
    }
    block.add_pile(&pile, shapes);
    block
}

impl Block {
    fn put(&mut self, node: usize, left: f64, middle: f64, shape: Shape) {
        let centre = Point::new(left + shape.size.x / 2.0, middle);
        self.centres
            .push((node, Point::new(centre.x.round(), centre.y.round())));
        self.size.x = self.size.x.max(left + shape.size.x);
        self.size.y = self.size.y.max(middle + shape.height() / 2.0);
    }

    fn add_pile(&mut self, pile: &[(&Strip, f64)], shapes: &[Shape]) {
        if self.size.x > 0.0 {
            self.size.x += MARGIN;
        }
        let depth = pile.iter().map(|it| it.0.columns.len()).max();
        let mut first = true;
        for index in 0..depth.unwrap_or(0) {
            let columns = || {
                pile.iter()
                    .filter_map(|it| Some((it.0.columns.get(index)?, it.1)))
            };
            let gap = columns().map(|it| it.0.gap).fold(0.0, f64::max);
            let left = (self.size.x + if first { gap } else { gap.max(MARGIN) }).ceil();
            for (column, top) in columns() {
                for (node, y) in &column.nodes {
                    self.put(*node, left, top + y, shapes[*node]);
                    first = false;
                }
            }
        }
    }

    /// Adds nodes in reading order, below or beside: whichever fills a screen better.
    pub fn with_grid(mut self, nodes: &[usize], shapes: &[Shape]) -> Self {
        let cell = nodes.iter().fold(Point::default(), |cell, node| {
            let Shape { size, labels } = shapes[*node];
            Point::new(cell.x.max(size.x + labels.x), cell.y.max(size.y))
        }) + Point::new(2.0 * GAP, GAP);
        let (used, all) = (self.size, nodes.len() as f64);
        let margin = if used.x > 0.0 { 40.0 } else { 0.0 };
        let even = (all * cell.y * ROOM.x / ROOM.y / cell.x).sqrt();
        let mut best = (0.0, Point::default(), 1);
        for corner in [
            Point::new(0.0, used.y + margin),
            Point::new(used.x + margin, 0.0),
        ] {
            let beside = all / (used.y / cell.y).floor().max(1.0);
            for columns in [
                used.x / cell.x,
                even,
                even + 1.0,
                beside.ceil(),
                used.x / cell.x + 1.0,
            ] {
                let columns = columns.floor().min(all).max(1.0);
                let far = corner + Point::new(columns * cell.x, (all / columns).ceil() * cell.y);
                let zoom = zoom(Point::new(far.x.max(used.x), far.y.max(used.y))).min(1.0);
                if zoom > best.0 {
                    best = (zoom, corner, columns as usize);
                }
            }
        }
        let (_, corner, columns) = best;
        for (index, node) in nodes.iter().enumerate() {
            let (column, row) = ((index % columns) as f64, (index / columns) as f64);
            let shape = shapes[*node];
            let middle = corner.y + row * cell.y + shape.size.y / 2.0;
            self.put(
                *node,
                corner.x + column * cell.x + shape.labels.x,
                middle,
                shape,
            );
        }
        self
    }
}
