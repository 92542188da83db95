//! What a broker reports. Every effect of a command is an event, in the order it happened.

use std::num::NonZeroU32;
use std::rc::Rc;

use super::{BindingId, ConsumerId, DeathReason, ExchangeId, Message, QueueId, Routing, Tag};

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Something happened to one queue's copy of a message.
    Copy {
        queue: QueueId,
        /// The queue's tag, even when the queue is gone.
        tag: Tag,
        message: Rc<Message>,
        fate: Fate,
    },
    /// A delayed message, or a dead letter that is tried again, has been routed. The caller enqueues it.
    Released(Box<(Rc<Message>, Routing)>),
    Removed {
        entity: Entity,
        tag: Tag,
        cause: Cause,
    },
}

/// A copy begins with `Enqueued` and ends with exactly one of `Acked`, `Died`, `Dropped` and a
/// `Delivered` with `no_ack`. One that is never enqueued is `Refused`, or `TurnedAway`.
/// In a stream only `Dropped` ends it, however often it is delivered and acked.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Enqueued,
    /// The queue is full and rejects publishes. If `dead_lettered`, a `Died` follows at once.
    Refused {
        dead_lettered: bool,
    },
    /// It was routed to the queue, and never got there.
    TurnedAway(DropReason),
    Delivered(Delivery),
    /// By the consumer with this tag.
    Acked(Tag),
    Requeued,
    /// It died in a queue with a dead-letter exchange. The caller routes and enqueues this letter.
    Died(Rc<Message>),
    Dropped(DropReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delivery {
    pub consumer: ConsumerId,
    pub consumer_tag: Tag,
    /// What `ack` and `nack` take. The broker counts all its deliveries, from 1.
    pub delivery_tag: u64,
    pub redelivered: bool,
    pub no_ack: bool,
    /// In a stream, one more than its offset.
    pub place: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropReason {
    /// It died in a queue that has no dead-letter exchange.
    Died(DeathReason),
    Purged,
    /// Its queue was deleted while it was on its way, ready or unacked.
    QueueDeleted,
    /// It is a dead letter that would go round for ever.
    Cycle,
    /// It was not persistent, or its queue was not durable.
    Restart,
}

/// Something that a client declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entity {
    Exchange(ExchangeId),
    Queue(QueueId),
    Binding(BindingId),
    /// It gets no more deliveries. Until it disconnects, it can still ack what it holds.
    Consumer(ConsumerId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A delete, unbind, cancel or disconnect named it.
    Asked,
    AutoDeleted,
    /// A queue was unused for its `x-expires`.
    Expired,
    Restart,
    /// The connection that owned an exclusive queue closed.
    OwnerLeft,
    /// An end of a binding went, or the queue of a consumer.
    EndDeleted,
}
