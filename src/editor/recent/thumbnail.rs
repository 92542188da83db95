//! A drawing's shape at a glance, as SVG paths.

use crate::document::{Document, Id, Kind, Node, Point, Rect};

/// More shapes than this cannot be told apart at that size.
const MOST_SHAPES: usize = 400;

#[derive(Debug, Default, PartialEq)]
pub struct Thumbnail {
    pub view_box: String,
    pub wires: String,
    pub exchanges: String,
    pub queues: String,
    pub others: String,
}

impl Thumbnail {
    pub fn of(document: &Document) -> Self {
        let is_shown = |id: Id, node: &Node| node.stack.is_none_or(|lead| lead == id);
        let shown = |id: Id| document.node(id).filter(|node| is_shown(id, node));
        let nodes: Vec<&Node> = document.nodes.keys().filter_map(|id| shown(*id)).collect();
        let bounds = nodes.iter().map(|node| node.rect()).reduce(Rect::union);
        let bounds = bounds.unwrap_or_default();
        let bounds = bounds.union(Rect::around(bounds.centre(), Point::new(500.0, 300.0)));
        let mut thumbnail = Self {
            view_box: format!("{} {}", pair(bounds.min), pair(bounds.size())),
            ..Self::default()
        };
        let bindings = document.bindings.values();
        let bindings = bindings.filter_map(|it| shown(it.source).zip(shown(it.destination)));
        let mut wires: Vec<(&Node, &Node)> = bindings.collect();
        for node in &nodes {
            wires.extend(
                node.links()
                    .iter()
                    .filter_map(|id| Some((*node, shown(*id)?))),
            );
        }
        for (from, to) in sampled(&wires) {
            thumbnail.wires += &format!("M{}L{}", pair(from.at), pair(to.at));
        }
        for node in sampled(&nodes) {
            let path = match node.kind {
                Kind::Exchange(_) => &mut thumbnail.exchanges,
                Kind::Queue(_) => &mut thumbnail.queues,
                _ => &mut thumbnail.others,
            };
            let Rect { min, max } = node.rect();
            *path += &format!(
                "M{}H{}V{}H{}Z",
                pair(min),
                max.x as i64,
                max.y as i64,
                min.x as i64
            );
        }
        thumbnail
    }
}

fn sampled<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items
        .iter()
        .step_by(items.len().div_ceil(MOST_SHAPES).max(1))
}

fn pair(point: Point) -> String {
    format!("{} {}", point.x as i64, point.y as i64)
}
