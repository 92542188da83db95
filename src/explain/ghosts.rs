//! What is drawn but not on the broker. Routing never sees it, so reasons have to be told of it.

use crate::broker::{Map, Text};
use crate::document::{Document, Id, Node, code, exchange_name};
use crate::topology::Ghost;

#[derive(Default)]
pub struct Ghosts {
    /// Each ghost queue's name, and why it gets nothing.
    pub queues: Vec<(Text, String)>,
    /// By a ghost exchange's name: the end of a sentence that names it.
    pub(super) exchanges: Map<Text, String>,
    /// By a live exchange's name: a sentence on a ghost that it is drawn leading to.
    pub(super) after_exchange: Map<Text, String>,
    /// By a live queue's name: a sentence on a ghost exchange or binding that is drawn leading to it.
    pub(super) before_queue: Map<Text, String>,
    /// The same, by a live exchange's name.
    pub(super) before_exchange: Map<Text, String>,
}

impl Ghosts {
    pub fn new(document: &Document, ghosts: &Map<Id, Ghost>) -> Self {
        let mut found = Self::default();
        if ghosts.is_empty() {
            return found;
        }
        for (id, node, _) in document.queues() {
            if let Some(ghost) = ghosts.get(&id) {
                let reason = format!("It is not on the broker. {}", ghost.reason);
                found.queues.push((node.name.clone(), reason));
            }
        }
        for (id, node, _) in document.exchanges() {
            let told = ghosts
                .get(&id)
                .map(|it| (node.name.clone(), absent(node, it)));
            found.exchanges.extend(told);
        }
        for (id, binding) in &document.bindings {
            let [from, to] = [binding.source, binding.destination];
            let (Some(source), Some(target)) = (document.node(from), document.node(to)) else {
                continue;
            };
            let before = if target.queue().is_some() {
                &mut found.before_queue
            } else {
                &mut found.before_exchange
            };
            let (told, live, verb, node, ghost) = match (ghosts.get(&from), ghosts.get(&to)) {
                (None, None) => {
                    if let Some(Ghost { reason, .. }) = ghosts.get(id) {
                        let (to, from, key) = (
                            code(&target.name),
                            exchange_name(&source.name),
                            code(&binding.key),
                        );
                        let told = format!(
                            "In the drawing, {to} is bound to {from} with the key {key}, but a broker refuses that binding. {reason}"
                        );
                        before
                            .entry(target.name.clone())
                            .or_insert_with(|| told.clone());
                        found
                            .after_exchange
                            .entry(source.name.clone())
                            .or_insert(told);
                    }
                    continue;
                }
                (None, Some(it)) => (&mut found.after_exchange, source, "leads", target, it),
                (Some(it), None) => (before, target, "is bound", source, it),
                _ => continue,
            };
            told.entry(live.name.clone()).or_insert_with(|| {
                let (live, absent) = (code(&live.name), absent(node, ghost));
                format!("In the drawing, {live} {verb} to {absent}")
            });
        }
        found
    }
}

/// The end of a sentence that names it.
fn absent(node: &Node, ghost: &Ghost) -> String {
    let (name, reason) = (code(&node.name), &ghost.reason);
    match node.has_unknown_type() {
        true => format!("{name}. {reason} So what a real broker does there is not shown."),
        false => format!("{name}, which is not on the broker. {reason}"),
    }
}
