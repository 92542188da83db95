//! The queues among which a consistent-hash exchange shares messages.

use crate::broker::{Destination, ExchangeId, ExchangeType, QueueId, Routes, Set};

/// Those behind any of these exchanges that hashes. Which of them gets a message depends on the
/// order of binding, which a learner cannot guess.
pub fn behind_a_hash(routes: &Routes, mut pending: Vec<ExchangeId>) -> Set<QueueId> {
    pending.retain(|id| routes.exchange(*id).kind == ExchangeType::ConsistentHash);
    let (mut seen, mut queues) = (Set::default(), Set::default());
    while let Some(source) = pending.pop() {
        for binding in routes.bindings_from(source) {
            match routes.binding_ends(binding).1 {
                Destination::Queue(queue) => _ = queues.insert(queue),
                Destination::Exchange(next) if seen.insert(next.0) => pending.push(next),
                Destination::Exchange(_) => {}
            }
        }
    }
    queues
}
