//! Modulus hash and the random types: one binding for each message, and each as likely as the next.

use std::cell::OnceCell;

use super::{HashChoice, HashSource, Link, jump};
use crate::dialect::ModulusOrder;
use crate::order::Order;
use crate::random::splitmix64;
use crate::{
    BindingId, BindingSpec, Destination, Dialect, ExchangeSpec, Map, Message, Text, Value, code,
    crc32, routing_keys,
};

/// A binding's key, whether it leads to a queue, and its destination's name.
type Rank = (Option<Text>, bool, Text);

#[derive(Clone)]
pub struct Pick {
    /// A random exchange's own, so that two do not choose in step. A hash has none.
    seed: Option<u64>,
    order: ModulusOrder,
    bindings: Map<BindingId, (Link, Option<Rank>)>,
    /// Built when first needed after a change.
    ordered: OnceCell<Vec<Link>>,
}

impl Pick {
    pub fn new(spec: &ExchangeSpec, dialect: Dialect) -> Self {
        Self {
            seed: spec.kind.is_random().then(|| crc32(&spec.name).into()),
            order: dialect.modulus_order,
            bindings: Map::default(),
            ordered: OnceCell::new(),
        }
    }

    pub fn bind(&mut self, link: Link, spec: &BindingSpec) {
        let key =
            (self.order == ModulusOrder::ByKeyAndDestination).then(|| spec.routing_key.clone());
        let is_queue = matches!(link.to, Destination::Queue(_));
        let rank = (self.order != ModulusOrder::AsBound)
            .then(|| (key, is_queue, spec.destination.clone()));
        self.bindings.insert(link.binding, (link, rank));
        self.ordered.take();
    }

    pub fn unbind(&mut self, link: Link) {
        self.bindings.remove(&link.binding);
        self.ordered.take();
    }

    fn ordered(&self) -> &[Link] {
        self.ordered.get_or_init(|| {
            let mut all: Vec<_> = self.bindings.values().collect();
            all.order_by_key(|(link, rank)| (rank.clone(), link.binding));
            all.into_iter().map(|(link, _)| *link).collect()
        })
    }

    /// Chance follows the message's serial number and its deaths, so that a run repeats.
    fn place(&self, message: &Message) -> Option<usize> {
        let number = match self.seed {
            Some(seed) => {
                let deaths: u64 = message.extra.deaths.iter().map(|death| death.count).sum();
                splitmix64(splitmix64(seed, deaths), message.serial)
            }
            None => jump::phash2_of_list(routing_keys(message)),
        };
        Some(number.checked_rem(self.ordered().len() as u64)? as usize)
    }

    pub fn choose(&self, message: &Message) -> Option<Link> {
        Some(self.ordered()[self.place(message)?])
    }

    /// Chance is told as a hash of the message's id, which behaves the same.
    pub fn choice(&self, message: &Message) -> HashChoice {
        let (source, input) = match self.seed {
            Some(_) => (
                HashSource::Property("message_id".into()),
                Some(message.id()),
            ),
            None => (HashSource::RoutingKey, Some(message.routing_key.clone())),
        };
        HashChoice {
            source,
            input: input.map(Value::Text),
            value: format!("the routing key {}", code(&message.routing_key)),
            buckets: self.ordered().iter().map(|link| (link.to, 1)).collect(),
            bucket: self.place(message).map(|place| place as u64),
            chosen: self.choose(message).map(|link| link.to),
        }
    }
}
