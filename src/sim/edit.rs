//! Following an edit of the drawing while messages flow.

use std::rc::Rc;

use super::Sim;
use super::history::History;
use crate::broker::{DropReason, Set};
use crate::document::{Consumer, Document, Id, Kind, Node};
use crate::topology::{declares_alike, empty_broker};

impl Sim {
    /// Returns how many messages the edit cost. One that can change an outcome also ends history.
    pub fn edit(&mut self, document: Rc<Document>) -> u64 {
        self.cost.clear();
        if Rc::ptr_eq(&self.document, &document) {
            return 0;
        }
        let old = std::mem::replace(&mut self.document, document.clone());
        self.revision += 1;
        if runs_alike(&old, &document) {
            return 0;
        }
        if let Some((producer, length)) = only_lengthens_a_script(&old, &document) {
            self.history.lengthen(&self.state, producer, length);
            return 0;
        }
        // First, so that the broker shares less with checkpoints and has less to copy.
        self.history = History::starting_at(&self.state);
        self.former = Some(old.clone());
        let lost = self.state.lost;
        self.begin(self.state.now);
        let mut gone = Set::default();
        for (&id, node) in &old.nodes {
            let kind = |node: &Node| std::mem::discriminant(&node.kind);
            if document.node(id).map(kind) != Some(kind(node)) {
                gone.insert(id);
            }
        }
        // Before the topology, so that no deleted consumer is given messages.
        self.remove_clients(&old, &gone);
        if !same_broker(&old, &document) {
            self.change_broker(&old);
            self.follow(&Document::default());
        } else if !same_topology(&old, &document) {
            self.follow(&old);
        }
        self.follow_broker_events();
        for &id in &gone {
            self.state.producers.remove(&id);
            self.state.tallies.remove(&id);
            self.state.exchanges.remove(&id);
            self.state.losses.remove(&id);
        }
        for (&id, node) in &document.nodes {
            match (&node.kind, old.node(id).map(|old| &old.kind)) {
                (Kind::Queue(_), _) => drop(self.state.tallies.entry(id).or_default()),
                (Kind::Producer(_), Some(Kind::Producer(before))) => {
                    self.update_producer(id, before)
                }
                (Kind::Consumer(_), _) => self.update_consumer(id, node),
                _ => {}
            }
        }
        self.review_consumers();
        self.finish();
        self.former = None;
        self.state.lost - lost
    }

    /// Brings the broker from `old` to the present drawing.
    pub(super) fn follow(&mut self, old: &Document) {
        let state = &mut self.state;
        Rc::make_mut(&mut state.declarations).follow(&mut state.broker, old, &self.document);
        self.topology_revision += 1;
    }

    /// Nothing carries over from one broker to another.
    fn change_broker(&mut self, old: &Document) {
        self.drop_connections(DropReason::QueueDeleted);
        self.state.broker.disconnect_all();
        let state = &mut self.state;
        Rc::make_mut(&mut state.declarations).follow(&mut state.broker, old, &Document::default());
        self.follow_broker_events();
        self.drop_connections(DropReason::QueueDeleted);
        self.state.broker = empty_broker(&self.document);
        self.state.broker.advance_to(self.state.now);
        self.state.declarations = Rc::default();
    }
}

/// The producer, which may be new, and how many messages it had.
fn only_lengthens_a_script(old: &Document, new: &Document) -> Option<(Id, usize)> {
    let had = |id| {
        old.node(id)
            .and_then(Node::producer)
            .map(|it| it.messages.len())
    };
    let mut producers = new.producers();
    let (id, ..) = producers.find(|(id, _, it)| it.messages.len() > had(*id).unwrap_or(0))?;
    let mut without = new.clone();
    match had(id) {
        Some(length) => without
            .node_mut(id)?
            .producer_mut()?
            .messages
            .truncate(length),
        None => _ = without.nodes.remove(&id),
    }
    runs_alike(old, &without).then_some((id, had(id).unwrap_or(0)))
}

/// Whether the drawings differ only in ways that change no outcome.
fn runs_alike(old: &Document, new: &Document) -> bool {
    let settings = |d: &Document| (d.settings.travel_ms, d.settings.seed);
    let alike = |old: &Node, new: &Node| match (&old.kind, &new.kind) {
        (Kind::Producer(a), Kind::Producer(b)) => {
            (&a.messages, a.rate, a.repeat) == (&b.messages, b.rate, b.repeat)
        }
        (Kind::Consumer(a), Kind::Consumer(b)) => {
            let wants = a.wants.clone();
            *a == Consumer { wants, ..b.clone() }
        }
        _ => false,
    };
    let is_client = |node: &Node| matches!(node.kind, Kind::Producer(_) | Kind::Consumer(_));
    settings(old) == settings(new)
        && same_broker(old, new)
        && same_nodes(old, new, is_client, alike)
        && same_topology(old, new)
}

fn same_broker(old: &Document, new: &Document) -> bool {
    let kind = |it: &Document| (it.settings.dialect, it.settings.default_queue_type);
    kind(old) == kind(new)
}

fn same_topology(old: &Document, new: &Document) -> bool {
    let is_declared = |node: &Node| matches!(node.kind, Kind::Exchange(_) | Kind::Queue(_));
    let mut bindings = old.bindings.iter().zip(&new.bindings);
    same_nodes(old, new, is_declared, |a, b| declares_alike(a, Some(b)))
        && old.bindings.len() == new.bindings.len()
        && bindings.all(|(a, b)| a.0 == b.0 && (Rc::ptr_eq(a.1, b.1) || a.1 == b.1))
        && old.has_same_policies(new)
}

fn same_nodes(
    old: &Document,
    new: &Document,
    counts: fn(&Node) -> bool,
    alike: fn(&Node, &Node) -> bool,
) -> bool {
    let counts = |(_, node): &(&Id, &Rc<Node>)| counts(node);
    let mut others = new.nodes.iter().filter(counts);
    let matched = old.nodes.iter().filter(counts).all(|(id, node)| {
        let other = others.next().filter(|other| other.0 == id);
        other.is_some_and(|(_, other)| Rc::ptr_eq(node, other) || alike(node, other))
    });
    matched && others.next().is_none()
}
