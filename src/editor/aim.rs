//! After a search or a focus, the publish bar turns to an exchange that leads to what is shown.

use std::collections::VecDeque;

use super::Editor;
use crate::broker::{Map, Text};
use crate::document::{Id, wiring};

impl Editor {
    /// `id` is a node or a binding. An exchange that leads there already stays.
    pub(super) fn aim_towards(&mut self, id: Id) {
        let document = self.document().clone();
        let id = document.bindings.get(&id).map_or(id, |it| it.source);
        let Some(node) = document.node(id).filter(|node| !node.is_aside()) else {
            return;
        };
        if node.producer().is_some() || node.exchange().is_some_and(|it| !it.internal) {
            return self.composer.aim_at(Some(id), &document);
        }
        let (open, chosen) = (self.ways_in(id), &mut self.composer.draft.exchange);
        match open.first() {
            Some(nearest) if !open.contains(chosen) => *chosen = nearest.clone(),
            None if node.queue().is_some() => *chosen = "".into(),
            _ => {}
        }
    }

    /// The exchanges upstream of a node that take publishes, nearest first.
    fn ways_in(&self, id: Id) -> Vec<Text> {
        let document = self.document();
        let mut sources: Map<Id, Vec<Id>> = Map::default();
        for edge in wiring::edges(document, self.routes(), &|id| id) {
            sources
                .entry(edge.ends.to)
                .or_default()
                .push(edge.ends.from);
        }
        let (mut waiting, mut open) = (VecDeque::from([id]), Vec::new());
        while let Some(id) = waiting.pop_front() {
            waiting.extend(sources.remove(&id).unwrap_or_default());
            let node = &document.nodes[&id];
            if node.exchange().is_some_and(|it| !it.internal) {
                open.push(node.name.clone());
            }
        }
        open
    }
}
