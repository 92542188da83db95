//! Automatic layout: connected parts flow left to right, and the rest is packed below them.
//!
//! Every step is a fixed number of passes or a sort, so no graph makes it slow.

mod flow;
mod pack;
mod ranks;
#[cfg(test)]
mod tests;

use pack::MARGIN;
use ranks::Edge;

use super::drawn_as;
use crate::broker::{Map, Routes};
use crate::document::limits::COORDINATE;
use crate::document::wiring::{EdgeKind, Ends, Flow, edges, wires};
use crate::document::{Document, Id, Kind, Node, Point, Rect};
use crate::order::Order;
use crate::topology::declare;

/// Width over height of what the layout aims at.
const ASPECT: f64 = 1.6;
/// Between neighbouring nodes.
const GAP: f64 = 24.0;
/// The labels in front of one node share four rows.
const TALLEST_LABELS: f64 = 96.0;

/// A node, and the labels of the edges that end at its left side.
#[derive(Clone, Copy)]
struct Shape {
    size: Point,
    labels: Point,
}

impl Shape {
    fn height(&self) -> f64 {
        self.size.y.max(self.labels.y)
    }
}

/// The centres of some nodes, from the top left corner of the room that they take.
struct Block {
    centres: Vec<Point>,
    size: Point,
}

impl Block {
    fn around(mut centres: Vec<Point>, shapes: &[Shape]) -> Self {
        let rects = centres.iter().zip(shapes).map(|(centre, shape)| {
            let mut rect = Rect::around(*centre, Point::new(shape.size.x, shape.height()));
            rect.min.x -= shape.labels.x;
            rect
        });
        let bounds = rects.reduce(Rect::union).unwrap_or_default();
        for centre in &mut centres {
            *centre = *centre - bounds.min;
        }
        Self {
            centres,
            size: bounds.size(),
        }
    }
}

/// Moves every node, and changes nothing else. Where the nodes were makes no difference.
pub fn tidy(document: &mut Document) {
    let (mut drawn, mut asides, mut stacked) = (Vec::new(), Vec::new(), Vec::new());
    for (id, node) in &document.nodes {
        match node.kind {
            Kind::Note(_) | Kind::House => asides.push(*id),
            _ if drawn_as(document, *id) != *id => stacked.push(*id),
            _ => drawn.push(*id),
        }
    }
    // Policies add dead-letter and alternate edges.
    let broker = declare(document).broker;
    let mut page = Page {
        labels: Map::default(),
        document,
        used: Point::default(),
    };
    let closed = page.measure(broker.routes(), drawn_as);
    page.add_graph(&drawn, &closed);
    page.add_grid(&asides);
    // Last, so that a closed stack leaves no hole.
    if !stacked.is_empty() {
        let open = page.measure(broker.routes(), |_, id| id);
        page.add_graph(&stacked, &open);
    }
}

/// The drawing, filled from the top down.
struct Page<'a> {
    document: &'a mut Document,
    labels: Map<Id, Point>,
    used: Point,
}

impl Page<'_> {
    /// The edges to lay out. Notes the room that their labels take.
    fn measure(&mut self, routes: &Routes, drawn_as: fn(&Document, Id) -> Id) -> Vec<Ends> {
        let document = &*self.document;
        let edges = edges(document, routes, &|id| drawn_as(document, id));
        let wires = wires(document, edges, &|_| Rect::default(), Flow::Across);
        self.labels.clear();
        for wire in &wires {
            let room = self.labels.entry(wire.edge.ends.to).or_default();
            for label in &wire.labels {
                room.x = room.x.max(label.rect.size().x + GAP);
                room.y = (room.y + label.rect.size().y + 2.0).min(TALLEST_LABELS);
            }
        }
        wires.iter().map(|wire| wire.edge.ends).collect()
    }

    fn shapes(&self, ids: &[Id]) -> Vec<Shape> {
        let shape = |id| Shape {
            size: self.document.nodes[id].size(),
            labels: self.labels.get(id).copied().unwrap_or_default(),
        };
        ids.iter().map(shape).collect()
    }

    fn put(&mut self, ids: &[Id], block: &Block, corner: Point) {
        for (id, centre) in ids.iter().zip(&block.centres) {
            let at = Point::new(corner.x, corner.y + self.used.y) + *centre;
            // Only a chain of some 20,000 exchanges is wide enough to need folding.
            let fold = (at.x / COORDINATE).floor();
            let at = Point::new(
                at.x - fold * COORDINATE,
                at.y - fold * (block.size.y + MARGIN),
            );
            let at = Point::new(at.x.round(), at.y.round());
            // A node that stays keeps its identity, which is how an edit is seen to leave it alone.
            if self.document.nodes[id].at != at
                && let Some(node) = self.document.node_mut(*id)
            {
                node.at = at;
            }
        }
    }

    fn advance(&mut self, size: Point) {
        if size.y > 0.0 {
            self.used = Point::new(self.used.x.max(size.x), self.used.y + size.y + MARGIN);
        }
    }

    fn add_grid(&mut self, ids: &[Id]) {
        let block = pack::in_grid(&self.shapes(ids), self.used.x);
        self.put(ids, &block, Point::default());
        self.advance(block.size);
    }

    fn add_graph(&mut self, ids: &[Id], links: &[Ends]) {
        let keyed = ids
            .iter()
            .map(|id| (reading_order(&self.document.nodes[id]), *id));
        let mut keyed: Vec<(String, Id)> = keyed.collect();
        keyed.order_by(|a, b| a.0.cmp(&b.0));
        let ids: Vec<Id> = keyed.iter().map(|(_, id)| *id).collect();
        let edges = edges_among(&ids, links);
        let parts = ranks::parts(ids.len(), &edges);
        // Each node's part, and its number within it.
        let mut homes = vec![(0, 0); ids.len()];
        for (part, nodes) in parts.iter().enumerate() {
            for (index, node) in nodes.iter().enumerate() {
                homes[*node] = (part, index);
            }
        }
        let mut part_edges = vec![Vec::new(); parts.len()];
        for edge in edges {
            let ((part, from), (_, to)) = (homes[edge.from], homes[edge.to]);
            part_edges[part].push(Edge { from, to, ..edge });
        }
        let (mut flows, mut loose) = (Vec::new(), Vec::new());
        for (nodes, edges) in parts.iter().zip(&part_edges) {
            let ids: Vec<_> = nodes.iter().map(|node| ids[*node]).collect();
            match ids[..] {
                [only] => loose.push(only),
                _ => flows.push((flow::place(&self.shapes(&ids), edges), ids)),
            }
        }
        let sizes: Vec<_> = flows.iter().map(|(block, _)| block.size).collect();
        let (corners, size) = pack::in_columns(&sizes);
        for ((block, ids), corner) in flows.iter().zip(corners) {
            self.put(ids, block, corner);
        }
        self.advance(size);
        self.add_grid(&loose);
    }
}

/// By kind and then by name, with `q2` before `q10`: the order of nodes that edges do not decide.
fn reading_order(node: &Node) -> String {
    let stem = node.name.trim_end_matches(|it: char| it.is_ascii_digit());
    let number = &node.name[stem.len()..];
    format!(
        "{} {} {number:0>12}",
        node.kind.noun(),
        stem.to_ascii_lowercase()
    )
}

/// One edge for each pair of these nodes that is linked.
fn edges_among(ids: &[Id], links: &[Ends]) -> Vec<Edge> {
    let numbers: Map<Id, usize> = ids.iter().copied().zip(0..).collect();
    let mut positions: Map<(Id, Id), usize> = Map::default();
    let mut edges: Vec<Edge> = Vec::new();
    for link in links.iter().filter(|link| link.from != link.to) {
        if let (Some(&from), Some(&to)) = (numbers.get(&link.from), numbers.get(&link.to)) {
            let position = *positions.entry((link.from, link.to)).or_insert(edges.len());
            let soft = link.kind.spills() || link.kind == EdgeKind::Implicit;
            match edges.get_mut(position) {
                Some(edge) => edge.soft &= soft,
                None => edges.push(Edge { from, to, soft }),
            }
        }
    }
    edges
}
