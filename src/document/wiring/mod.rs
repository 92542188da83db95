//! The lines of a drawing: which there are, what they say and where they run.
//! The canvas and the picture exports both draw from this.

mod curve;
mod label;
mod lay;
mod name;
mod route;
mod services;

pub use curve::Curve;
pub use label::{LONGEST, Label, ROW_HEIGHT, binding_text, shortened, visible};
pub use lay::{APPROACH, Flow, SPILL_LABEL, Wire, run, wires};
pub use name::{name_lines, text_width};
pub use route::bend_width;
pub use services::texts as publish_texts;

use super::{Document, Id};
use crate::broker::{Map, Routes, Set};

/// Every queue is bound to the default exchange. Past this many, only those in use are drawn so.
const IMPLICIT_SHOWN: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    Publish,
    Binding,
    /// From the default exchange to a queue.
    Implicit,
    Consume,
    DeadLetter,
    Alternate,
}

impl EdgeKind {
    /// Whether it leaves the main flow, from a node's side.
    pub fn spills(self) -> bool {
        matches!(self, Self::DeadLetter | Self::Alternate)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ends {
    pub kind: EdgeKind,
    pub from: Id,
    pub to: Id,
}

/// One line. All the bindings between one pair share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub ends: Ends,
    pub bindings: Vec<Id>,
}

/// `routes` supplies what policies add, and `drawn_as` the node that stands for a stack's member.
pub fn edges(document: &Document, routes: &Routes, drawn_as: &dyn Fn(Id) -> Id) -> Vec<Edge> {
    let mut edges: Vec<Edge> = Vec::new();
    let mut places = Map::default();
    let mut add = |kind, from, to, binding: Option<Id>| {
        let (from, to) = (drawn_as(from), drawn_as(to));
        let ends = Ends { kind, from, to };
        let place = *places.entry(ends).or_insert(edges.len());
        if place == edges.len() {
            let bindings = Vec::new();
            edges.push(Edge { ends, bindings });
        }
        edges[place].bindings.extend(binding);
    };
    let exchanges = document.exchange_ids();
    let mut addressed = Set::default();
    for (id, _, producer) in document.producers() {
        let named = producer.messages.iter().map(|draft| &*draft.exchange);
        let linked = producer.exchanges.iter();
        for to in linked.chain(named.filter_map(|name| exchanges.get(name))) {
            add(EdgeKind::Publish, id, *to, None);
        }
        let unnamed = producer.messages.iter().filter(|m| m.exchange.is_empty());
        addressed.extend(unnamed.map(|draft| &*draft.routing_key));
    }
    for (id, binding) in &document.bindings {
        let (from, to) = (binding.source, binding.destination);
        add(EdgeKind::Binding, from, to, Some(*id));
    }
    for (id, _, consumer) in document.consumers() {
        for queue in &consumer.queues {
            add(EdgeKind::Consume, *queue, id, None);
        }
    }
    let [to_exchanges, to_queues] = services::targets(document, routes);
    for (id, name) in to_exchanges {
        if let Some(to) = exchanges.get(name) {
            add(EdgeKind::Publish, id, *to, None);
        }
    }
    if exchanges.contains_key("") {
        addressed.extend(to_queues.iter().map(|(_, name)| *name));
    } else if !to_queues.is_empty() {
        let queues = document.queue_ids();
        for (id, name) in to_queues {
            if let Some(to) = queues.get(name) {
                add(EdgeKind::Publish, id, *to, None);
            }
        }
    }
    for (id, node, _) in document.exchanges() {
        let live = routes.find_exchange(&node.name);
        let in_force = live.and_then(|live| routes.alternate(live));
        let name = in_force.map(|name| &**name).or(node.fallback_exchange());
        if let Some(to) = name.and_then(|name| exchanges.get(name)) {
            add(EdgeKind::Alternate, id, *to, None);
        }
    }
    for (id, node, _) in document.queues() {
        let (name, key) = match routes.find_queue(&node.name).map(|q| routes.settings(q)) {
            Some(live) => (
                live.dead_letter_exchange.as_deref(),
                live.dead_letter_key.as_deref(),
            ),
            None => (node.fallback_exchange(), None),
        };
        if let Some(to) = name.and_then(|name| exchanges.get(name)) {
            add(EdgeKind::DeadLetter, id, *to, None);
        }
        addressed.extend(key.filter(|_| name == Some("")));
    }
    if let Some(default) = exchanges.get("") {
        let all = exchanges.len() == 1 && document.queues().count() <= IMPLICIT_SHOWN;
        for (id, node, _) in document.queues() {
            if all || addressed.contains(&*node.name) {
                add(EdgeKind::Implicit, *default, id, None);
            }
        }
    }
    edges
}
