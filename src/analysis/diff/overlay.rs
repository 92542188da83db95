//! Two drawings laid over each other, so that one canvas can show either or both.

use std::rc::Rc;

use super::Pairing;
use crate::broker::{Map, Set};
use crate::document::{Binding, Document, Id, Node};

/// Producers, consumers and notes are those of the newer drawing throughout.
pub struct Overlay {
    /// The newer drawing, under its own ids, with what was removed from the older.
    pub both: Document,
    /// The id here of each of the older one's exchanges, queues and bindings.
    pub old_ids: Map<Id, Id>,
    pub added: Vec<Id>,
    pub removed: Vec<Id>,
}

fn is_declared(document: &Document, id: Id) -> bool {
    let node = document.node(id);
    node.is_none_or(|node| node.exchange().is_some() || node.queue().is_some())
}

impl Overlay {
    pub fn new(old: &Document, new: &Document, parts: &Pairing) -> Self {
        let (mut both, mut old_ids, mut removed) = (new.clone(), parts.same.clone(), Vec::new());
        both.exercise = None;
        old_ids.retain(|id, _| is_declared(old, *id));
        for &id in parts.removed.iter().filter(|id| is_declared(old, **id)) {
            let copy = match old.node(id) {
                Some(node) => both.add(Node {
                    stack: None,
                    ..node.clone()
                }),
                None => both.bind(moved(&old.bindings[&id], &old_ids)),
            };
            old_ids.insert(id, copy);
            removed.push(copy);
        }
        let added = parts.added.iter().filter(|id| is_declared(new, **id));
        let added = added.copied().collect();
        Self {
            both,
            old_ids,
            added,
            removed,
        }
    }

    /// Whether the removed nodes can stay where they were.
    pub fn has_room(&self) -> bool {
        const MOST: usize = 100;
        let mut removed = self.removed.iter().filter_map(|id| self.both.nodes.get(id));
        removed.clone().count() <= MOST
            && removed.all(|gone| {
                let mut nodes = self.both.nodes.values();
                nodes.all(|it| Rc::ptr_eq(it, gone) || !it.rect().overlaps(gone.rect()))
            })
    }

    pub fn after(&self) -> Document {
        self.without(&self.removed)
    }

    /// A hash depends on the order of binding, so its bindings get ids of their own, in their own
    /// order. Those that are removed ones are returned too.
    pub fn before(&self, old: &Document) -> (Document, Vec<Id>) {
        let mut before = Document {
            nodes: self.without(&self.added).nodes,
            bindings: Default::default(),
            exercise: None,
            ..old.clone()
        };
        for (id, node) in &old.nodes {
            if let Some(drawn) = self.old_ids.get(id).and_then(|id| before.node_mut(*id)) {
                drawn.kind = node.kind.clone();
            }
        }
        let gone: Set<Id> = self.removed.iter().copied().collect();
        let mut removed = Vec::new();
        for ((id, binding), own) in old.bindings.iter().zip(self.both.next_id().0..) {
            before
                .bindings
                .insert(Id(own), Rc::new(moved(binding, &self.old_ids)));
            removed.extend(gone.contains(&self.old_ids[id]).then_some(Id(own)));
        }
        (before, removed)
    }

    fn without(&self, ids: &[Id]) -> Document {
        let mut document = self.both.clone();
        document.remove(&ids.iter().copied().collect());
        document
    }
}

fn moved(binding: &Binding, ids: &Map<Id, Id>) -> Binding {
    Binding {
        source: ids[&binding.source],
        destination: ids[&binding.destination],
        ..binding.clone()
    }
}
