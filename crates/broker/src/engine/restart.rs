//! A clean restart, and what survives it.

use super::Broker;
use crate::{Cause, ConsumerId, Destination, DropReason, ExchangeType, QueueType};

impl Broker {
    /// How a shutdown begins: every channel closes, and nothing more is delivered.
    pub fn disconnect_all(&mut self) {
        let consumers: Vec<_> = self.consumers.ids().map(ConsumerId).collect();
        let mut left = Vec::new();
        for &id in &consumers {
            if self.unsubscribe(id, Cause::Restart) {
                left.push(self.consumers.at(id.0).queue);
            }
        }
        for queue in left {
            if self.queues.get(queue.0).is_some() {
                self.after_leaving(queue, Vec::new());
            }
        }
        for id in consumers {
            self.disconnect(id);
        }
    }

    pub fn restart(&mut self) {
        self.disconnect_all();
        let routes = self.routes.clone();
        for id in routes.queues() {
            if !routes.queue(id).durable {
                self.remove_queue(id, Cause::Restart);
                continue;
            }
            let settings = routes.settings(id);
            if settings.kind == QueueType::Classic {
                let mut kept = Vec::new();
                while let Some(copy) = self.queues.at_mut(id.0).ready.pop() {
                    match copy.message.persistent {
                        true => kept.push(copy),
                        false => self.discard(id, copy, DropReason::Restart),
                    }
                }
                let ready = &mut self.queues.at_mut(id.0).ready;
                kept.into_iter().for_each(|copy| ready.push(copy, settings));
            }
            self.expire_due(id, settings);
            self.renew_lease(id);
        }
        if !routes.dialect().transient_exchanges_survive {
            let exchanges = routes.exchanges();
            for id in exchanges.filter(|id| !routes.exchange(*id).durable) {
                self.remove_with_bindings(Destination::Exchange(id), Cause::Restart);
            }
        }
        if routes.dialect().restart_forgets_history {
            self.histories.values_mut().for_each(|it| it.clear());
        }
        if routes.dialect().restart_rebinds {
            let routes = self.routes.clone();
            let hashes = |id: &_| routes.exchange(*id).kind == ExchangeType::ConsistentHash;
            for id in routes.exchanges().filter(hashes) {
                self.routes_mut().sort_buckets(id);
            }
        }
    }
}
