//! Adding and removing one thing at a time. The broker checks first, and decides what follows.

use std::rc::Rc;

use super::{Binding, Exchange, Queue, Routes};
use crate::exchange::{Index, Link, Links};
use crate::order::Order;
use crate::{
    BindingId, BindingSpec, Destination, ExchangeId, ExchangeSpec, QueueId, QueueSettings,
    QueueSpec, QueueType, Refusal, Tag,
};

/// In all the hash rings of one broker, where each point takes memory.
const RING_POINTS: u64 = 1_000_000;

impl Routes {
    pub(crate) fn add_exchange(&mut self, spec: ExchangeSpec) -> ExchangeId {
        let id = ExchangeId(self.exchanges.next_id());
        self.exchange_names.insert(spec.name.clone(), id.0);
        self.exchanges.push(Rc::new(Exchange {
            index: Index::new(&spec, self.dialect),
            spec,
            outgoing: Links::default(),
            incoming: Links::default(),
            policy: None,
            alternate: None,
        }));
        self.elect_policy(Destination::Exchange(id));
        id
    }

    pub(crate) fn tag_exchange(&mut self, id: ExchangeId, tag: Tag) {
        self.exchanges.at_mut(id.0).spec.tag = tag;
    }

    pub(crate) fn add_queue(&mut self, spec: QueueSpec) -> QueueId {
        let id = QueueId(self.queues.next_id());
        self.queue_names.insert(spec.name.clone(), id.0);
        let kind = QueueType::of(&spec, self.dialect, self.default_queue_type).unwrap_or_default();
        self.queues.push(Rc::new(Queue {
            spec,
            incoming: Links::default(),
            policies: Default::default(),
            settings: QueueSettings {
                kind,
                ..QueueSettings::default()
            },
        }));
        self.elect_policy(Destination::Queue(id));
        id
    }

    /// Its bindings must have been removed.
    pub(crate) fn remove(&mut self, destination: Destination) {
        match destination {
            Destination::Exchange(id) => self
                .exchange_names
                .remove(&*self.exchanges.take(id.0).spec.name),
            Destination::Queue(id) => self.queue_names.remove(&*self.queues.take(id.0).spec.name),
        };
    }

    /// An equal binding that already exists is returned as it is.
    pub(crate) fn add_binding(
        &mut self,
        from: ExchangeId,
        to: Destination,
        spec: BindingSpec,
    ) -> Result<BindingId, Refusal> {
        let link = Link {
            binding: BindingId(self.bindings.next_id()),
            to,
        };
        let binding = Rc::new(Binding { spec, from, link });
        if let Some(existing) = self.identities.get(&*binding) {
            return Ok(existing.link.binding);
        }
        let ring_points = self.ring_points + self.ring_points_of(&binding);
        if ring_points > RING_POINTS {
            return Err(Refusal::precondition(format!(
                "The weights on hash rings can add up to {RING_POINTS} at most."
            )));
        }
        self.ring_points = ring_points;
        let source = self.exchanges.at_mut(from.0);
        source.index.bind(link, &binding.spec);
        source.outgoing.push(link);
        self.incoming_mut(to).push(link);
        self.identities.insert(binding.clone());
        self.bindings.push(binding);
        Ok(link.binding)
    }

    pub(crate) fn remove_binding(&mut self, id: BindingId) {
        let binding = self.bindings.take(id.0);
        self.identities.remove(&*binding);
        self.ring_points -= self.ring_points_of(&binding);
        let source = self.exchanges.at_mut(binding.from.0);
        source.index.unbind(binding.link, &binding.spec);
        source.outgoing.remove(id);
        self.incoming_mut(binding.link.to).remove(id);
    }

    /// Gives a consistent-hash exchange the buckets that it would have if its bindings were made
    /// afresh, sorted by key and destination.
    pub(crate) fn sort_buckets(&mut self, id: ExchangeId) {
        let bindings = self.bindings_from(id).map(|id| self.bindings.at(id.0));
        let mut bindings: Vec<&Binding> = bindings.collect();
        bindings.order_by_key(|it| {
            let is_queue = matches!(it.link.to, Destination::Queue(_));
            (
                it.spec.routing_key.clone(),
                is_queue,
                it.spec.destination.clone(),
            )
        });
        let mut index = Index::new(self.exchange(id), self.dialect);
        for binding in bindings {
            index.bind(binding.link, &binding.spec);
        }
        self.exchanges.at_mut(id.0).index = index;
    }

    /// Whether any binding leads out of it.
    pub fn has_bindings(&self, id: ExchangeId) -> bool {
        !self.exchanges.at(id.0).outgoing.is_empty()
    }

    fn ring_points_of(&self, binding: &Binding) -> u64 {
        match &self.exchanges.at(binding.from.0).index {
            Index::Hash(index) => index.ring_points(&binding.spec.routing_key),
            _ => 0,
        }
    }

    fn incoming_mut(&mut self, to: Destination) -> &mut Links {
        match to {
            Destination::Exchange(id) => &mut self.exchanges.at_mut(id.0).incoming,
            Destination::Queue(id) => &mut self.queues.at_mut(id.0).incoming,
        }
    }
}
