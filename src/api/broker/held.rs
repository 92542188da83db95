//! Finds a client's delivery by its message's id, which is how a step names it.

use std::collections::VecDeque;

use crate::broker::{Broker, ConsumerId, Delivery, Map, Text};

/// Settled deliveries stay until they are looked for, or are as many as the others.
#[derive(Clone, Default)]
pub struct Held {
    by_id: Map<Text, VecDeque<(ConsumerId, u64)>>,
    added: usize,
    kept_by_last_sweep: usize,
}

impl Held {
    pub fn add(&mut self, id: Text, delivery: &Delivery) {
        let deliveries = self.by_id.entry(id).or_default();
        deliveries.push_back((delivery.consumer, delivery.delivery_tag));
        self.added += 1;
    }

    /// The oldest delivery of that message that is not settled yet, with its tag.
    pub fn find(&mut self, id: &str, broker: &Broker) -> Option<(ConsumerId, u64)> {
        let is_held = |(consumer, tag): &(ConsumerId, u64)| broker.holds(*consumer, *tag);
        if self.added > self.kept_by_last_sweep + 64 {
            (self.added, self.kept_by_last_sweep) = (0, 0);
            self.by_id.retain(|_, deliveries| {
                deliveries.retain(is_held);
                self.kept_by_last_sweep += deliveries.len();
                !deliveries.is_empty()
            });
        }
        let deliveries = self.by_id.get_mut(id)?;
        while !is_held(deliveries.front()?) {
            deliveries.pop_front();
        }
        deliveries.front().copied()
    }
}
