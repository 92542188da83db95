//! Automatic layout: connected parts flow left to right in shared columns, and the rest is packed
//! around them. A few arrangements are tried, and the one that fills a screen best is kept.
//!
//! Every step is a fixed number of passes or a sort, so no graph makes it slow.

mod flow;
mod graph;
mod pack;
mod ranks;
#[cfg(test)]
mod tests;

use graph::Graph;
use pack::{Block, MARGIN};

use super::drawn_as;
use crate::document::{Document, Id, Point};
use crate::topology::declare;

/// The canvas of a 1440 by 900 window, beside the panel.
const ROOM: Point = Point::new(1036.0, 700.0);
/// Down to this zoom, names and keys can be shown at a size that can be read.
pub const LEGIBLE_ZOOM: f64 = 0.64;
/// Between neighbouring nodes.
const GAP: f64 = 14.0;
/// Up to this many nodes, every arrangement is tried.
const FEW: usize = 80;

/// A node, and the labels of the edges that end at its left side.
#[derive(Clone, Copy, Default)]
struct Shape {
    size: Point,
    labels: Point,
}

impl Shape {
    fn height(&self) -> f64 {
        self.size.y.max(self.labels.y)
    }
}

/// Moves every node, and changes nothing else. Where the nodes were makes no difference.
pub fn tidy(document: &mut Document) {
    // Policies add dead-letter and alternate edges.
    let broker = declare(document).broker;
    let mut top = 0.0;
    // A stack's members come last, so that a closed stack leaves no hole.
    for hidden in [false, true] {
        let mut ids: Vec<Id> = document.nodes.keys().copied().collect();
        ids.retain(|id| (drawn_as(document, *id) != *id) == hidden);
        if ids.is_empty() {
            continue;
        }
        let stand_in = |id| if hidden { id } else { drawn_as(document, id) };
        let mut graph = Graph::new(document, broker.routes(), ids, &stand_in);
        let (score, mut block) = arrange(&graph);
        // Frames laid out apart always hold, but within the flow they read better.
        if graph.ids.len() <= FEW && graph.free_frames() {
            for _ in 0..3 {
                let free = arrange(&graph);
                if free.0 >= score.min(1.0) {
                    block = free.1;
                    break;
                }
                graph.widen_frames();
            }
        }
        for (index, centre) in block.centres {
            let (id, at) = (graph.ids[index], Point::new(centre.x, centre.y + top));
            // A node that stays keeps its identity, which is how an edit is seen to leave it alone.
            if document.nodes[&id].at != at
                && let Some(node) = document.node_mut(id)
            {
                node.at = at;
            }
        }
        top += (block.size.y + MARGIN).ceil();
    }
}

/// The zoom at which something of this size fills the room.
fn zoom(size: Point) -> f64 {
    f64::min(ROOM.x / size.x, ROOM.y / size.y)
}

/// The best arrangement, after its score. Above 1, it is legible.
fn arrange(graph: &Graph) -> (f64, Block) {
    let few = graph.ids.len() <= FEW;
    let area = |it: &Shape| (it.size.x + it.labels.x + MARGIN) * (it.height() + GAP);
    let even = (graph.shapes.iter().map(area).sum::<f64>() * ROOM.y / ROOM.x).sqrt();
    let (tallest, step, tries) = match few {
        true => (2_000.0, 0.9, 12),
        false => (even * 2.4, 0.77, 4),
    };
    let mut best = (-1.0, Block::default());
    // Without their dead-letter edges, a queue and its retry queue are rows, one below the other.
    for spills_lead in [true, false] {
        let may_part = few && graph.edges.iter().any(|edge| edge.spills);
        if !spills_lead && !may_part {
            break;
        }
        let (mut flows, loose) = graph.parts(spills_lead);
        let deepest = flows.iter().map(flow::Flow::depth).max().unwrap_or(0);
        for longest in [16, 8, 6, 5, 4, 3] {
            if longest < 16 && (longest >= deepest || !few) {
                continue;
            }
            let mut height = tallest;
            for _ in 0..tries {
                let mut strips = Vec::new();
                for flow in &mut flows {
                    flow.cut(height, longest, few, &mut strips);
                }
                let mut block = pack::in_columns(&strips, height, &graph.shapes);
                for nodes in &loose {
                    block = block.with_grid(nodes, &graph.shapes);
                }
                // Each of these is harder to follow, so it has to win some size.
                let costs = [
                    (!spills_lead, 0.86),
                    (longest < deepest, 0.78),
                    (strips.iter().any(|strip| strip.wrapped), 0.75),
                    (strips.iter().any(|strip| strip.tangled), 0.7),
                ];
                let ease: f64 = costs.iter().filter(|it| it.0).map(|it| it.1).product();
                let score = match zoom(block.size + Point::new(24.0, 24.0)).min(1.0) {
                    zoom if zoom >= LEGIBLE_ZOOM => 1.0 + zoom * ease,
                    zoom => zoom * ease.sqrt().sqrt(),
                };
                if score > best.0 && graph.frames_hold(&block) {
                    best = (score, block);
                }
                if best.0 >= 2.0 {
                    return best;
                }
                height *= step;
            }
        }
    }
    best
}
