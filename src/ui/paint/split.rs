//! Which nodes and wires are elements, and which are only painted.

use crate::broker::Set;
use crate::document::{Id, Rect};
use crate::editor::Editor;

const MOST_NODES: usize = 300;
const MOST_WIRES: usize = 300;
/// A drawing this small is all elements, wherever the view is.
const ALWAYS_WHOLE: usize = 60;
/// Below this zoom, text is too small to be worth an element.
const LEAST_ZOOM: f64 = 0.42;
/// Below this zoom a node is little more than its name, and so many of them cost frames as elements.
const CROWD: (f64, usize) = (0.6, 150);

/// Places in the scene, in rising order.
#[derive(Default, PartialEq)]
pub struct Split {
    pub nodes: Vec<usize>,
    pub wires: Vec<usize>,
    /// Nothing is left for the backdrop, so the view may go anywhere.
    pub whole: bool,
}

impl Split {
    pub fn new(editor: &Editor, window: Rect) -> Self {
        let scene = &editor.canvas.scene;
        if scene.nodes.len() <= ALWAYS_WHOLE && scene.wires.len() <= MOST_WIRES {
            return Self {
                nodes: (0..scene.nodes.len()).collect(),
                wires: (0..scene.wires.len()).collect(),
                whole: true,
            };
        }
        let places = || 0..scene.nodes.len();
        let in_window = places().filter(|place| scene.nodes[*place].rect.overlaps(window));
        let mut nodes: Vec<usize> = in_window.take(MOST_NODES + 1).collect();
        let zoom = editor.canvas.view.zoom;
        let is_crowd = zoom < CROWD.0 && nodes.len() > CROWD.1;
        if nodes.len() > MOST_NODES || zoom < LEAST_ZOOM || is_crowd {
            let focused = editor.selection.only_node();
            nodes = places()
                .filter(|place| Some(scene.nodes[*place].id) == focused)
                .collect();
            return Self {
                nodes,
                ..Self::default()
            };
        }
        let shown: Set<Id> = nodes.iter().map(|place| scene.nodes[*place].id).collect();
        // Labels sit at the destination, so those are the wires worth an element.
        let wires = (0..scene.wires.len())
            .filter(|place| shown.contains(&scene.wires[*place].edge.ends.to));
        Self {
            wires: wires.take(MOST_WIRES).collect(),
            nodes,
            whole: false,
        }
    }

    pub fn has_node(&self, place: usize) -> bool {
        self.nodes.binary_search(&place).is_ok()
    }

    pub fn has_wire(&self, place: usize) -> bool {
        self.wires.binary_search(&place).is_ok()
    }
}
