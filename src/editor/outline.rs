//! The drawing as a list: finding a node, and all that it is connected to.

use super::Editor;
use crate::document::wiring::{self, Edge};
use crate::document::{Id, name_search};
use crate::order::Order;

impl Editor {
    /// The nodes with this in their name. The very name comes first, then those that start so.
    pub fn find(&self, typed: &str) -> Vec<Id> {
        let (nodes, is_wanted) = (&self.document().nodes, name_search(typed));
        let found = nodes.iter().filter(|(_, node)| is_wanted(node.label()));
        let mut found: Vec<Id> = found.map(|(id, _)| *id).collect();
        let plain = typed.trim().to_lowercase();
        if !plain.is_empty() {
            found.order_by_score(|id| match nodes[id].label() {
                name if name == typed || name == typed.trim() => 0.0,
                name if name.to_lowercase() == plain => 1.0,
                name if name.to_lowercase().starts_with(&plain) => 2.0,
                _ => 3.0,
            });
        }
        found
    }

    /// Also those that a focus hides. A closed stack counts as one node.
    pub fn connections(&self, id: Id) -> Vec<Edge> {
        let document = self.document();
        let drawn_as = |id: Id| {
            let lead = document.node(id).and_then(|node| node.stack);
            let closed = lead.filter(|lead| !self.canvas.filter.is_open(*lead));
            closed.unwrap_or(id)
        };
        let mut edges = wiring::edges(document, self.routes(), &drawn_as);
        let own = drawn_as(id);
        edges.retain(|edge| edge.ends.from == own || edge.ends.to == own);
        edges
    }
}
