//! Packs blocks and single nodes into the shape of a screen.

use super::{ASPECT, Block, GAP, Shape};
use crate::document::Point;
use crate::order::Order;

/// Between parts that have nothing to do with each other.
pub const MARGIN: f64 = 64.0;
/// A drawing that is lower than this stays in one column.
const LEAST_HEIGHT: f64 = 900.0;

/// Each block's top left corner, in columns, and the size of the whole.
pub fn in_columns(sizes: &[Point]) -> (Vec<Point>, Point) {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.order_by_score(|block| -sizes[*block].y);
    let area = |size: &Point| (size.x + 2.0 * MARGIN) * (size.y + MARGIN);
    // Columns are never quite full.
    let height = (sizes.iter().map(area).sum::<f64>() * 1.2 / ASPECT).sqrt();
    let heights = sizes.iter().map(|size| size.y);
    let height = heights.fold(height.max(LEAST_HEIGHT), f64::max);
    let mut corners = vec![Point::default(); sizes.len()];
    let (mut next, mut whole) = (Point::default(), Point::default());
    for block in order {
        let size = sizes[block];
        if next.y + size.y > height {
            next = Point::new(whole.x + 2.0 * MARGIN, 0.0);
        }
        corners[block] = next;
        whole = Point::new(whole.x.max(next.x + size.x), whole.y.max(next.y + size.y));
        next.y += size.y + MARGIN;
    }
    (corners, whole)
}

/// Nodes in reading order, in a grid that is at least as wide as it `may_be`.
pub fn in_grid(shapes: &[Shape], may_be: f64) -> Block {
    let most = |measure: fn(&Shape) -> f64| shapes.iter().map(measure).fold(0.0, f64::max);
    let labels = most(|shape| shape.labels.x);
    let cell = Point::new(
        labels + most(|it| it.size.x) + GAP,
        most(Shape::height) + GAP,
    );
    let screenlike = (shapes.len() as f64 * cell.x * cell.y * ASPECT).sqrt();
    let columns = (((screenlike.max(may_be) + GAP) / cell.x) as usize).max(1);
    let centres = shapes.iter().enumerate().map(|(index, shape)| {
        let (column, row) = ((index % columns) as f64, (index / columns) as f64);
        Point::new(column * cell.x, row * cell.y) + shape.size * 0.5
    });
    Block::around(centres.collect(), shapes)
}
