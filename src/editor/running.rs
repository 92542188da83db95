//! The one view through which the panels and the painter read what is running.

use std::rc::Rc;

use crate::broker::{Message, Millis, QueueId};
use crate::document::Id;
use crate::explain;
use crate::sim::{
    ConsumerView, Entry, ExchangeView, Held, House, LogView, Loss, Mark, ProducerView, QueueView,
    Record, Sample, Sim, Trace,
};

/// It gives only plain data, and hides its source. A real broker can answer the first group of
/// methods, the counters. Only a simulation knows of single messages, the second.
#[derive(Clone, Copy)]
pub struct Running<'a>(pub(super) &'a Sim);

pub struct Clock {
    pub now: Millis,
    /// The earliest and latest moments that can be gone to.
    pub span: (Millis, Millis),
    /// Changes whenever anything but the time does.
    pub revision: u64,
    /// How many messages are travelling.
    pub in_flight: usize,
}

impl<'a> Running<'a> {
    pub fn clock(self) -> Clock {
        Clock {
            now: self.0.now(),
            span: self.0.span(),
            revision: self.0.revision(),
            in_flight: self.0.flight_count(),
        }
    }

    pub fn producer(self, id: Id) -> ProducerView {
        self.0.producer(id).unwrap_or_default()
    }

    pub fn exchange(self, id: Id) -> ExchangeView {
        self.0.exchange(id)
    }

    pub fn queue(self, id: Id) -> QueueView {
        self.0.queue(id).unwrap_or_default()
    }

    pub fn consumer(self, id: Id) -> Option<&'a ConsumerView> {
        self.0.consumer(id)
    }

    /// One for each whole second of the last minute, oldest first.
    pub fn samples(self, queue: Id) -> Vec<Sample> {
        self.0.samples(queue)
    }

    /// How many messages ended at a node, by reason.
    pub fn losses(self, id: Id) -> &'a [(Loss, u64)] {
        self.0.losses(id)
    }

    pub fn lost(self, id: Id) -> u64 {
        self.losses(id).iter().map(|(_, count)| count).sum()
    }
}

impl<'a> Running<'a> {
    /// Up to `most` unacked messages, then as many ready ones, with the next to leave first.
    /// Of a stream, the latest.
    pub fn held(self, queue: Id, most: usize) -> Vec<Held> {
        if let Some(log) = self.stream(queue, most) {
            let logged = |message| Held {
                message,
                unacked: false,
                redelivered: false,
                due: None,
            };
            return log.messages.into_iter().map(logged).collect();
        }
        let mut held = self.0.queue_part(queue, true, most);
        held.extend(self.0.queue_part(queue, false, most));
        held
    }

    /// The end of a stream, with up to `most` messages. Nothing for any other queue.
    pub fn stream(self, queue: Id, most: usize) -> Option<LogView> {
        self.0.log_view(queue, most)
    }

    /// The message that a consumer is working on, asking about or will take up next.
    pub fn in_hand(self, consumer: Id) -> Option<&'a Rc<Message>> {
        self.0.in_hand(consumer)
    }

    /// The queues that are too full to take the message with this serial number again.
    pub fn refusing(self, serial: Option<u64>) -> Vec<QueueId> {
        let record = serial.and_then(|serial| self.0.record(serial));
        self.0
            .refusing(record.map_or(0, |it| it.message.body.len()))
    }

    /// The latest message that has been routed.
    pub fn latest_serial(self) -> Option<u64> {
        self.0.latest_serial()
    }

    pub fn record(self, serial: u64) -> Option<Record> {
        self.0.record(serial)
    }

    pub fn trace(self, serial: u64) -> Trace {
        self.0.trace(serial)
    }

    /// In words, where a copy of the message is travelling.
    pub fn underway(self, serial: u64) -> Option<&'static str> {
        explain::underway(self.0, serial)
    }

    /// Oldest first.
    pub fn log(self) -> impl DoubleEndedIterator<Item = &'a Entry> + ExactSizeIterator {
        self.0.log()
    }

    /// How recent messages ended, oldest first.
    pub fn marks(self) -> impl DoubleEndedIterator<Item = &'a Mark> {
        self.0.marks()
    }

    pub fn house(self) -> &'a House {
        self.0.house()
    }
}
