//! What the program for a selection has to declare, so that it runs by itself.

use crate::broker::Set;
use crate::document::{Document, Id, Kind};

/// Nothing stands for the whole drawing.
pub struct Scope(Option<Set<Id>>);

impl Scope {
    pub fn of(document: &Document, chosen: &[Id]) -> Self {
        if chosen.is_empty() {
            return Self(None);
        }
        let (exchanges, queues) = (document.exchange_ids(), document.queue_ids());
        let exchange = |name: &str| exchanges.get(name).copied();
        let queue = |name: &str| queues.get(name).copied();
        let target = |name: &str, key: &str| match name {
            "" => queue(key),
            _ => exchange(name),
        };
        // These come with their bindings, and with what is at the other end of them.
        let mut bound: Set<Id> = chosen.iter().copied().collect();
        let mut ids = bound.clone();
        for node in chosen.iter().filter_map(|id| document.node(*id)) {
            ids.extend(node.links());
            match &node.kind {
                Kind::Producer(producer) => {
                    for draft in &producer.messages {
                        ids.extend(target(&draft.exchange, &draft.routing_key));
                        ids.extend(draft.reply_to.as_deref().and_then(queue));
                    }
                }
                Kind::Consumer(consumer) => {
                    bound.extend(&consumer.queues);
                    let publishes = consumer.publishes.iter();
                    ids.extend(publishes.filter_map(|it| target(&it.exchange, &it.key)));
                    ids.extend(consumer.give_up.as_ref().and_then(|it| queue(&it.queue)));
                }
                _ => {}
            }
        }
        let spills = bound.iter().filter_map(|id| document.node(*id));
        ids.extend(spills.filter_map(|node| exchange(node.fallback_exchange()?)));
        for (id, binding) in &document.bindings {
            let parts = [*id, binding.source, binding.destination];
            if parts.iter().any(|part| bound.contains(part)) {
                ids.extend(parts);
            }
        }
        Self(Some(ids))
    }

    pub fn has(&self, id: Id) -> bool {
        self.0.as_ref().is_none_or(|ids| ids.contains(&id))
    }
}
