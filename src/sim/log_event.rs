//! What happened, as data. `explain` puts it into words.

use std::rc::Rc;

use super::{Loss, Routed};
use crate::broker::{Message, Millis, Refusal, Text};
use crate::document::{Device, Id};

#[derive(Clone)]
pub struct Entry {
    pub at: Millis,
    /// The message that it is about.
    pub serial: Option<u64>,
    pub what: LogEvent,
}

/// Names are those of that moment.
#[derive(Clone)]
pub enum LogEvent {
    Published {
        from: Option<Id>,
        producer: Option<Text>,
        message: Rc<Message>,
    },
    /// The broker would not take the publish at all.
    Refused {
        exchange: Text,
        refusal: Refusal,
    },
    /// A publish, or a dead letter if the message has deaths.
    Routed(Rc<Routed>),
    /// A mandatory message that reached no queue is back with its producer.
    Returned {
        exchange: Text,
        producer: Option<Text>,
    },
    /// A full queue refused its copy, and the producer was told.
    Nacked {
        producer: Option<Text>,
    },
    Enqueued {
        queue: Text,
    },
    /// The queue sent it off.
    Delivered {
        queue: Text,
        consumer: Text,
        redelivered: bool,
    },
    /// The consumer did its work and printed it. With auto-ack, that is the end.
    Handled {
        consumer: Text,
    },
    Acked {
        /// The queue is a stream.
        is_kept: bool,
        queue: Text,
        consumer: Text,
    },
    /// The consumer nacked it, with or without requeue.
    Rejected {
        queue: Text,
        consumer: Text,
        requeue: bool,
    },
    /// The consumer failed for the last time, and will ack it.
    GaveUp {
        consumer: Text,
        attempts: u64,
    },
    /// It is back in its queue, marked redelivered.
    Requeued {
        queue: Text,
    },
    /// It died, and left for `message.exchange`. `message.deaths[0]` has the reason and count.
    DeadLettered {
        queue: Text,
        message: Rc<Message>,
    },
    /// A delayed exchange holds it for `delay`. With none, a queue keeps its dead letter to try again.
    Waiting {
        place: Text,
        delay: Option<Millis>,
    },
    /// A copy ended at this exchange, queue or consumer. `loss.reason()` words it.
    Lost {
        place: Text,
        loss: Loss,
    },
    /// A consumer switched something in the house.
    Switched {
        consumer: Text,
        room: Text,
        device: Device,
        on: bool,
    },
    Purged {
        queue: Text,
        messages: u64,
    },
    /// The broker deleted an exchange or a queue, and `reason` is a sentence that says why.
    Gone {
        noun: &'static str,
        name: Text,
        reason: &'static str,
    },
    /// `did` is a phrase that follows the name: "crashed", "was redeclared".
    Changed {
        noun: &'static str,
        name: Text,
        did: &'static str,
    },
    Restarted,
    /// Traffic is heavy: until the next second, routine steps are counted but not logged.
    Thinned,
}

/// All that is remembered of one message.
pub struct Record {
    /// As published.
    pub message: Rc<Message>,
    pub producer: Option<Id>,
    /// The publish, then each dead-lettering. Empty until it reaches its exchange.
    pub routings: Vec<Rc<Routed>>,
    pub journey: Vec<Entry>,
    /// Steps are missing: it has too many copies, or went round too often, to list them all.
    pub abridged: bool,
}
