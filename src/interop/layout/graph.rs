//! A drawing as layout sees it: numbered shapes in reading order, and what ties them together.

use super::Shape;
use super::flow::Flow;
use super::pack::Block;
use super::ranks::{self, Edge};
use crate::broker::{Map, Routes};
use crate::document::wiring::{self, EdgeKind, ROW_HEIGHT, edges, wires};
use crate::document::{Document, Id, Node, Point, Rect, frame_outline, name_order};
use crate::order::Order;

/// Above and below a framed node together.
const FRAME_ROOM: f64 = 54.0;

pub struct Graph {
    pub ids: Vec<Id>,
    pub shapes: Vec<Shape>,
    pub edges: Vec<Edge>,
    nodes: Vec<Facts>,
    /// Each node's frame, once frames no longer part the flow.
    freed: Vec<usize>,
}

struct Facts {
    /// 0 for none.
    frame: usize,
    aside: bool,
    producer: bool,
}

impl Graph {
    pub fn new(
        document: &Document,
        routes: &Routes,
        mut ids: Vec<Id>,
        drawn_as: &dyn Fn(Id) -> Id,
    ) -> Self {
        let keyed = ids
            .iter()
            .map(|id| (reading_order(&document.nodes[id]), *id));
        let mut keyed: Vec<(String, Id)> = keyed.collect();
        keyed.order_by(|a, b| a.0.cmp(&b.0));
        ids = keyed.iter().map(|(_, id)| *id).collect();
        let numbers: Map<Id, usize> = ids.iter().copied().zip(0..).collect();
        let (mut shapes, mut nodes) = (Vec::new(), Vec::new());
        let (mut frame, mut last_frame) = (0, "");
        for node in ids.iter().map(|id| &document.nodes[id]) {
            frame += usize::from(std::mem::replace(&mut last_frame, &node.frame) != &*node.frame);
            shapes.push(Shape {
                size: node.size(),
                labels: Point::default(),
            });
            nodes.push(Facts {
                frame,
                aside: node.is_aside(),
                producer: node.producer().is_some(),
            });
        }
        let mut links = Vec::new();
        let mut fed = vec![false; ids.len()];
        let all = edges(document, routes, drawn_as);
        // Only the labels are wanted here, so the wires are not run.
        for wire in wires(
            document,
            all,
            &|_| Rect::default(),
            wiring::Flow::Across,
            None,
        ) {
            let ends = wire.edge.ends;
            let Some((&from, &to)) = numbers.get(&ends.from).zip(numbers.get(&ends.to)) else {
                continue;
            };
            let (room, spills) = (&mut shapes[to].labels, ends.kind.spills());
            for label in wire.labels.iter().filter(|_| !spills) {
                room.x = room.x.max(label.rect.size().x);
                room.y = (room.y + ROW_HEIGHT).min(16.0 * ROW_HEIGHT);
            }
            // A service that publishes may well close a cycle.
            let returns = document.nodes[&ends.from].consumer().is_some();
            let soft = spills || returns || ends.kind == EdgeKind::Implicit;
            links.push(Edge {
                from,
                to,
                soft,
                spills,
            });
            fed[to] = true;
        }
        let queues = document.queue_ids();
        for (to, node) in ids.iter().map(|id| &document.nodes[id]).enumerate() {
            // `orders.retry` belongs with `orders`, even if nothing that is drawn leads to it.
            let stem = node.name.rsplit_once(['.', '-', '_']).map(|parts| parts.0);
            let kin = stem.and_then(|stem| queues.get(stem));
            let owner = node
                .about
                .as_ref()
                .or(kin.filter(|_| node.queue().is_some() && !fed[to]));
            if let Some(&from) = owner.and_then(|id| numbers.get(id)) {
                links.push(Edge {
                    from,
                    to,
                    soft: false,
                    spills: false,
                });
            }
        }
        links.retain(|link| link.from != link.to);
        Self {
            ids,
            shapes,
            edges: links,
            nodes,
            freed: Vec::new(),
        }
    }

    /// Lets the flow run through the frames, with room for their outlines. False if there are none.
    pub fn free_frames(&mut self) -> bool {
        for (node, shape) in self.nodes.iter_mut().zip(&mut self.shapes) {
            if node.frame > 0 {
                shape.labels.y = shape.labels.y.max(shape.size.y + FRAME_ROOM);
            }
            self.freed.push(std::mem::take(&mut node.frame));
        }
        self.freed.iter().any(|frame| *frame > 0)
    }

    /// Puts the rows around framed nodes further apart, so that an outline can pass between them.
    pub fn widen_frames(&mut self) {
        let shapes = self.shapes.iter_mut().zip(&self.freed);
        for (shape, _) in shapes.filter(|(_, frame)| **frame > 0) {
            shape.labels.y += 2.0 * FRAME_ROOM;
        }
    }

    /// Whether each frame that was freed would hold its own nodes alone, and overlap no other.
    pub fn frames_hold(&self, block: &Block) -> bool {
        if self.freed.is_empty() {
            return true;
        }
        let (mut boxes, mut frames) = (Vec::new(), vec![None; self.freed.len() + 1]);
        for (node, centre) in &block.centres {
            let rect = Rect::around(*centre, self.shapes[*node].size);
            match self.freed[*node] {
                0 => boxes.push(rect),
                frame => frames[frame] = Some(frames[frame].unwrap_or(rect).union(rect)),
            }
        }
        frames.into_iter().flatten().all(|members| {
            let outline = frame_outline(members);
            let is_clear = !boxes.iter().any(|it| it.overlaps(outline));
            boxes.push(outline);
            is_clear
        })
    }

    /// The connected parts in order, and what is left: first single nodes, then notes and the house.
    /// No part reaches beyond its frame.
    pub fn parts(&self, spills_lead: bool) -> (Vec<Flow>, [Vec<usize>; 2]) {
        let count = self.ids.len();
        let (mut kept, mut entered) = (Vec::new(), vec![false; count]);
        for edge in &self.edges {
            let is_within = self.nodes[edge.from].frame == self.nodes[edge.to].frame;
            match is_within && (spills_lead || !edge.spills) {
                true => kept.push(*edge),
                false => entered[edge.to] = true,
            }
        }
        let (mut parts, mut homes) = (ranks::parts(count, &kept), vec![(0, 0); count]);
        if kept.len() < self.edges.len() {
            // What belongs together stays together, in the order in which messages pass.
            let layers = ranks::layers(count, &self.edges);
            for (whole, nodes) in ranks::parts(count, &self.edges).iter().enumerate() {
                nodes
                    .iter()
                    .for_each(|node| homes[*node] = (whole, layers[*node]));
            }
            parts.order_by_key(|part| (self.nodes[part[0]].frame, homes[part[0]]));
        }
        for (part, nodes) in parts.iter().enumerate() {
            for (index, node) in nodes.iter().enumerate() {
                homes[*node] = (part, index);
            }
        }
        let mut part_edges = vec![Vec::new(); parts.len()];
        for edge in kept {
            let ((part, from), (_, to)) = (homes[edge.from], homes[edge.to]);
            part_edges[part].push(Edge { from, to, ..edge });
        }
        let (mut flows, mut loose) = (Vec::new(), [Vec::new(), Vec::new()]);
        for (nodes, edges) in parts.into_iter().zip(&part_edges) {
            let first = &self.nodes[nodes[0]];
            if nodes.len() == 1 && first.frame == 0 && !entered[nodes[0]] {
                loose[usize::from(first.aside)].push(nodes[0]);
                continue;
            }
            let mut flow = Flow::new(&nodes, &self.shapes, edges);
            flow.frame = first.frame;
            flow.entered |= nodes.iter().any(|node| entered[*node]);
            flow.indented = !nodes.iter().any(|node| self.nodes[*node].producer);
            flows.push(flow);
        }
        (flows, loose)
    }
}

/// By frame, kind and name: the order of nodes that edges do not decide.
fn reading_order(node: &Node) -> String {
    let (kind, name) = (node.kind.noun(), name_order(&node.name));
    format!("{}\0{kind} {name}", node.frame)
}
