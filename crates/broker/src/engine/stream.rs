//! Streams: a log that reading does not shorten, and in which each consumer has its own place.

use std::num::NonZeroU32;
use std::rc::Rc;

use super::ready::NEVER;
use super::{Broker, Copy};
use crate::arguments::age_ms;
use crate::{
    ConsumerId, ConsumerSpec, Fate, Message, QueueId, QueueSettings, Refusal, StreamOffset, Value,
};

impl Broker {
    pub(super) fn append(&mut self, id: QueueId, message: &Rc<Message>, settings: &QueueSettings) {
        let copy = Copy {
            message: message.clone(),
            redelivered: false,
            failed: false,
            goes_last: false,
            returns: 0,
            strikes: 0,
            sequence: self.next_sequence(),
            due: NEVER,
        };
        let queue = self.queues.at_mut(id.0);
        queue.ready.push(copy, settings);
        queue.appended.push(self.now);
        self.held += 1;
        self.report(id, message.clone(), Fate::Enqueued);
        self.read_on(id);
    }

    /// Gives each consumer what follows its offset, as far as its prefetch allows.
    pub(super) fn read_on(&mut self, id: QueueId) {
        for turn in 0..self.queues.at(id.0).channels.len() {
            let reader = self.queues.at(id.0).channels[turn];
            while let consumer = self.consumers.at(reader.0)
                && consumer.subscribed
                && consumer.unacked.len() < consumer.window
                && let Some(copy) = self
                    .queues
                    .at(id.0)
                    .ready
                    .at_offset(consumer.offset)
                    .cloned()
            {
                let offset = consumer.offset + 1;
                self.consumers.at_mut(reader.0).offset = offset;
                self.held += 1;
                self.deliver(id, reader, copy, NonZeroU32::new(offset as u32));
            }
        }
    }

    /// Also refuses what a stream does not let a consumer ask for.
    pub(super) fn starting_offset(&self, id: QueueId, spec: &ConsumerSpec) -> Result<u64, Refusal> {
        let appended = &self.queues.at(id.0).appended;
        let end = appended.len() as u64;
        let found = match spec.arguments.get("x-stream-offset") {
            None => Some(end),
            Some(Value::Int(offset)) => Some(u64::try_from(*offset).unwrap_or(0)),
            Some(Value::Text(word)) => match StreamOffset::from_word(word) {
                Some(StreamOffset::First) => Some(0),
                Some(StreamOffset::Last) => Some(end.saturating_sub(1)),
                Some(_) => Some(end),
                None => age_ms(word).map(|age| {
                    appended.partition_point(|at| at.saturating_add(age) < self.now) as u64
                }),
            },
            Some(_) => None,
        };
        let reason =
            "`x-stream-offset` must be `first`, `last`, `next`, a number, or an age such as `1h`.";
        let offset = found.ok_or_else(|| Refusal::internal(reason.into()))?;
        if spec.arguments.get("x-priority").is_some() {
            return Err(Refusal::precondition(
                "A stream's consumer cannot have `x-priority`.".into(),
            ));
        }
        if spec.prefetch == 0 {
            return Err(Refusal::precondition(
                "A stream's consumer needs a prefetch.".into(),
            ));
        }
        if spec.no_ack {
            return Err(Refusal::not_implemented(
                "A stream's consumer must ack.".into(),
            ));
        }
        Ok(offset)
    }

    /// Each of a stream's consumers, by its tag, with the offset that it reads next.
    pub fn readers(&self, id: QueueId) -> impl Iterator<Item = (crate::Tag, u64)> {
        let reader = |id: &ConsumerId| self.consumers.get(id.0).filter(|it| it.subscribed);
        self.queues
            .at(id.0)
            .channels
            .iter()
            .filter_map(reader)
            .map(|it| (it.spec.tag, it.offset))
    }

    pub fn at_offset(&self, id: QueueId, offset: u64) -> Option<&Copy> {
        self.queues.at(id.0).ready.at_offset(offset)
    }
}
