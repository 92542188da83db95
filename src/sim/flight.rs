//! Messages on their way, and the marks they leave where they end.

use std::rc::Rc;

use crate::broker::{ConsumerId, Message, Millis, Routes, Routing};
use crate::document::Id;

/// How long a mark stays.
pub const MARK_MS: Millis = 2_000;

#[derive(Clone)]
pub struct Flight {
    pub message: Rc<Message>,
    pub departs: Millis,
    /// In the past for a publish that a full broker keeps waiting. May equal `departs`.
    pub arrives: Millis,
    pub leg: Leg,
    /// For a delivery that has yet to be acked.
    pub(super) ticket: Option<Ticket>,
}

/// What the broker needs to know to settle a delivery.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub subscription: ConsumerId,
    pub delivery_tag: u64,
}

impl Flight {
    /// How much of the leg is behind it, from 0 to 1.
    pub fn progress(&self, now: Millis) -> f64 {
        match now < self.arrives {
            true => now.saturating_sub(self.departs) as f64 / (self.arrives - self.departs) as f64,
            false => 1.0,
        }
    }
}

/// An `exchange` is `None` when it is not drawn, as the default one often is not.
#[derive(Clone)]
pub enum Leg {
    Publish {
        producer: Option<Id>,
        exchange: Option<Id>,
    },
    /// From the first exchange to every queue in the routing, or to none.
    Route(Rc<Routed>),
    Return {
        exchange: Option<Id>,
        producer: Option<Id>,
    },
    Deliver {
        queue: Id,
        consumer: Id,
        redelivered: bool,
    },
    Requeue {
        consumer: Id,
        queue: Id,
    },
    /// The message's newest death says why, and how often.
    DeadLetter {
        queue: Id,
        exchange: Option<Id>,
    },
}

/// One routing, with the topology of that moment.
pub struct Routed {
    pub message: Rc<Message>,
    pub routes: Rc<Routes>,
    pub routing: Routing,
    /// The drawn exchange that it started from.
    pub exchange: Option<Id>,
    pub producer: Option<Id>,
}

/// A message's ending at a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub at: Millis,
    pub node: Id,
    pub serial: u64,
    pub kind: MarkKind,
    pub label: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Lost,
    Acked,
    Returned,
    Nacked,
}
