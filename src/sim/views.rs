//! What can be seen of the things that are running.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::broker::{Message, Millis};
use crate::document::Id;

/// `enqueued + turned_away` always equals `ready + unacked + acked + dead_lettered + lost`.
/// In a stream it equals `ready + lost`: all of the log is ready, whoever has read it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct QueueView {
    pub ready: u64,
    pub unacked: u64,
    /// This and the counts below are totals so far.
    pub enqueued: u64,
    pub delivered: u64,
    /// Auto-acks too.
    pub acked: u64,
    pub dead_lettered: u64,
    pub lost: u64,
    /// Copies that were routed to it and never taken in. Each is also lost or dead-lettered.
    pub turned_away: u64,
}

/// A message in a queue.
#[derive(Clone, Debug, PartialEq)]
pub struct Held {
    pub message: Rc<Message>,
    pub unacked: bool,
    pub redelivered: bool,
    /// When its time to live runs out.
    pub due: Option<Millis>,
}

/// The end of a stream.
#[derive(Clone, Debug, PartialEq)]
pub struct LogView {
    /// The offset of the first of `messages`.
    pub first: u64,
    pub messages: Vec<Rc<Message>>,
    /// Each consumer, with the offset that it is sent next.
    pub readers: Vec<(Id, u64)>,
}

impl LogView {
    /// The offset that the next message will get.
    pub fn end(&self) -> u64 {
        self.first + self.messages.len() as u64
    }

    pub fn offset_of(&self, consumer: Id) -> Option<u64> {
        Some(self.readers.iter().find(|(id, _)| *id == consumer)?.1)
    }
}

/// One second in the life of a queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub second: u32,
    /// At the end of that second.
    pub ready: u32,
    pub unacked: u32,
    /// During it.
    pub enqueued: u32,
    pub delivered: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExchangeView {
    /// Messages that came to it directly, along a binding or as an alternate.
    pub received: u64,
    /// Those that it passed on, along a binding or to its alternate.
    pub routed: u64,
    pub returned: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ConsumerState {
    Running,
    Paused,
    Crashed,
    /// Another consumer is the single active one on each of its queues.
    Standby,
    /// It reads from no queue that exists.
    #[default]
    Detached,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConsumerView {
    pub state: ConsumerState,
    /// What it printed, oldest first. Only the latest lines are kept.
    pub output: VecDeque<OutputLine>,
    /// Deliveries that arrived.
    pub received: u64,
    /// Lines printed in all.
    pub handled: u64,
    pub acked: u64,
    pub nacked: u64,
    /// Deliveries on their way to it.
    pub incoming: u64,
    /// Deliveries that arrived and are not yet done, with the one in hand.
    pub waiting: u64,
    /// When the work in hand began and when it will end.
    pub working: Option<(Millis, Millis)>,
    /// It waits for the user to settle the last line of its output.
    pub asking: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutputLine {
    pub message: Rc<Message>,
    pub redelivered: bool,
    /// `None` with auto-ack, or while it is asking.
    pub settled: Option<super::Settle>,
    /// It failed for the last time, and was acked.
    pub given_up: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ProducerView {
    pub playing: bool,
    /// The place in its script of the message that it sends next.
    pub next: usize,
    pub sent: u64,
    pub returned: u64,
    pub nacked: u64,
    /// It is playing, but the broker holds too many messages to take more.
    pub blocked: bool,
}
