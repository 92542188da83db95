//! What a drawing's traffic costs a broker, found by routing its producers' messages.
//! It is arithmetic only, and never says whether a broker will cope.

mod amount;
mod backlog;
mod conversion;
mod figures;
#[cfg(test)]
mod tests;
mod traffic;
mod typed_rate;

pub use amount::{Amount, Unit};
pub use backlog::Backlog;
pub use conversion::{Conversion, conversion};
pub use figures::{Figure, Totals, WhatIf};
pub use typed_rate::{
    DEFAULT_EXCHANGE, add_traffic, checked_rate, checked_size, mean_size, senders,
};

use crate::broker::{ExchangeType, Map, Text};
use crate::document::{Document, Id};
use crate::order::Order;
use crate::topology;
use figures::Flow;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capacity {
    pub publishes_per_s: f64,
    pub enqueues_per_s: f64,
    /// Enqueues for each publish.
    pub amplification: f64,
    /// With every copy delivered once.
    pub egress_bytes_per_s: f64,
    /// With each persistent body stored once.
    pub body_bytes_per_s: f64,
    pub index_writes_per_s: f64,
    /// The publishes that reach no queue, or that a broker refuses.
    pub unrouted_per_s: f64,
    /// Messages a second through each node and binding that has any.
    pub rates: Map<Id, f64>,
    /// Most enqueues first.
    pub exchanges: Vec<ExchangeLoad>,
    /// Fastest growth first.
    pub backlogs: Vec<Backlog>,
    /// The consumers that get keys they do not want, worst first.
    pub waste: Vec<Waste>,
    /// Whether there was too much to route, so that some messages stand for their neighbours.
    pub sampled: bool,
    flows: Vec<Flow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExchangeLoad {
    /// Nothing if it is predeclared and not drawn.
    pub id: Option<Id>,
    pub name: Text,
    pub kind: ExchangeType,
    pub bindings: usize,
    pub messages_per_s: f64,
    /// Of the copies that pass through it, so a chain's first exchange counts those of the rest.
    pub enqueues_per_s: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Waste {
    pub consumer: Id,
    pub name: Text,
    pub received_per_s: f64,
    pub wanted_per_s: f64,
}

/// Every producer is taken to play its script without end, at its rate.
pub fn capacity(document: &Document) -> Capacity {
    let declared = topology::declare(document);
    let routes = declared.routes();
    let mut capacity = traffic::measure(document, routes);
    capacity.backlogs = backlog::backlogs(document, routes, &capacity.rates);
    let totals = capacity.totals(WhatIf::default());
    Capacity {
        publishes_per_s: snapped(totals.publishes),
        enqueues_per_s: snapped(totals.enqueues),
        amplification: snapped(totals.amplification()),
        egress_bytes_per_s: snapped(totals.egress_bytes),
        body_bytes_per_s: snapped(totals.body_bytes),
        index_writes_per_s: snapped(totals.index_writes),
        ..capacity
    }
}

impl Capacity {
    pub fn totals(&self, what_if: WhatIf) -> Totals {
        Totals::new(&self.flows, what_if)
    }

    pub fn figures(&self) -> Vec<Figure> {
        self.totals(WhatIf::default()).figures()
    }
}

/// What makes it slower for RabbitMQ to route one message.
pub fn routing_cost(kind: ExchangeType) -> &'static str {
    match kind {
        ExchangeType::Direct => "One look-up of the key, however many bindings there are.",
        ExchangeType::Fanout => {
            "Grows with its bindings: nothing is compared, but each is followed."
        }
        ExchangeType::Topic => {
            "Grows with the words in the key and the wildcards on its path, not with the number of bindings."
        }
        ExchangeType::Headers => "Grows with its bindings: every one is tried, for every message.",
        ExchangeType::ModulusHash => "One hash of the key, after listing every binding.",
        ExchangeType::Random | ExchangeType::LocalRandom => {
            "One draw, after listing every binding."
        }
        ExchangeType::RecentHistory => {
            "As a fanout, and a write to the broker's database for each message."
        }
        ExchangeType::ConsistentHash => "One hash of the key, then a few steps to pick one bucket.",
    }
}

/// Largest first, and equal ones in the order given.
pub fn ranked<T>(mut items: Vec<T>, size: fn(&T) -> f64) -> Vec<T> {
    items.order_by_score(|item| -size(item));
    items
}

/// A sum of shares misses its whole number by a hair, which would fail a user's test of equality.
fn snapped(sum: f64) -> f64 {
    let whole = sum.round();
    if (sum - whole).abs() < whole * 1e-11 {
        whole
    } else {
        sum
    }
}

/// Nothing divided by nothing is nothing, so that an idle drawing has plain zeros.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
