//! What the program for a selection has to declare, so that it runs by itself.

use crate::broker::{Map, Set};
use crate::document::{Document, Id, Kind};

/// Nothing stands for the whole drawing.
pub struct Scope(Option<Set<Id>>);

impl Scope {
    pub fn of(document: &Document, chosen: &[Id]) -> Self {
        if chosen.is_empty() {
            return Self(None);
        }
        // An exclusive queue is declared by its consumer, which therefore comes with it.
        let first = Self::around(document, chosen);
        let owners = owners(document).into_iter().filter(|it| first.has(it.0));
        let chosen = chosen.iter().copied().chain(owners.map(|it| it.1));
        Self::around(document, &Vec::from_iter(chosen))
    }

    fn around(document: &Document, chosen: &[Id]) -> Self {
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

/// Each exclusive queue that has exactly one consumer, with that consumer.
pub fn owners(document: &Document) -> Map<Id, Id> {
    let exclusive = document.queues().filter(|it| it.2.exclusive);
    let mut readers: Map<Id, Vec<Id>> = exclusive.map(|it| (it.0, Vec::new())).collect();
    for (id, _, consumer) in document.consumers() {
        for queue in &consumer.queues {
            readers.entry(*queue).and_modify(|it| it.push(id));
        }
    }
    let alone = readers.into_iter().filter(|it| it.1.len() == 1);
    alone.map(|(queue, readers)| (queue, readers[0])).collect()
}
