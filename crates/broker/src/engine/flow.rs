//! Messages through a queue: arriving, leaving for a consumer, overflowing and expiring.

use std::num::NonZeroU32;
use std::rc::Rc;

use super::ready::NEVER;
use super::{Broker, Copy, Moment};
use crate::{
    ConsumerId, DeathReason, Delivery, DropReason, Fate, Message, Overflow, QueueId, QueueSettings,
};

impl QueueSettings {
    #[inline]
    fn is_exceeded_by(&self, length: u64, bytes: u64) -> bool {
        self.max_length.is_some_and(|most| length > most)
            || self.max_length_bytes.is_some_and(|most| bytes > most)
    }
}

impl Broker {
    /// Returns whether the queue accepted it.
    pub(super) fn arrive(
        &mut self,
        id: QueueId,
        message: &Rc<Message>,
        settings: &QueueSettings,
    ) -> bool {
        if settings.is_stream() {
            self.append(id, message, settings);
            return true;
        }
        if settings.overflow != Overflow::DropHead && self.refuse_if_full(id, message, settings) {
            return false;
        }
        let own_ttl = message
            .extra
            .expiration
            .and_then(|ttl| u64::try_from(ttl).ok());
        let ttl = own_ttl.unwrap_or(NEVER).min(settings.ttl.unwrap_or(NEVER));
        let copy = Copy {
            message: message.clone(),
            redelivered: settings.is_quorum() && message.extra.failed_in_quorum,
            failed: false,
            goes_last: false,
            returns: 0,
            strikes: 0,
            sequence: self.next_sequence(),
            due: self.now.saturating_add(ttl),
        };
        self.held += 1;
        self.report(id, message.clone(), Fate::Enqueued);
        match self.next_consumer(id, settings) {
            Some(consumer) if settings.is_quorum() => {
                // It passes through the lanes all the same, and takes a turn.
                let ready = &mut self.queues.at_mut(id.0).ready;
                ready.push(copy, settings);
                self.deliver_head(id, consumer);
            }
            Some(consumer) => self.deliver(id, consumer, copy, None),
            None if settings.ttl == Some(0)
                && settings.dead_letter_exchange.is_none()
                && !settings.is_quorum() =>
            {
                self.die(id, copy, DeathReason::Expired, settings);
            }
            None => {
                self.queues.at_mut(id.0).ready.push(copy, settings);
                self.trim(id, settings);
                self.expire_due(id, settings);
                self.review(id, settings);
            }
        }
        true
    }

    /// Whether the queue would turn away a body of this many bytes, if one came now.
    pub fn would_refuse(&self, id: QueueId, bytes: usize) -> bool {
        let settings = self.routes.settings(id);
        settings.overflow != Overflow::DropHead && self.is_full(id, bytes, settings)
    }

    fn is_full(&self, id: QueueId, bytes: usize, settings: &QueueSettings) -> bool {
        let queue = self.queues.at(id.0);
        match settings.is_quorum() {
            true => queue.rejecting,
            false => {
                settings.is_exceeded_by(queue.ready.len() + 1, queue.ready.bytes() + bytes as u64)
            }
        }
    }

    fn refuse_if_full(
        &mut self,
        id: QueueId,
        message: &Rc<Message>,
        settings: &QueueSettings,
    ) -> bool {
        let full = self.is_full(id, message.body.len(), settings);
        if full {
            let died = (settings.overflow == Overflow::RejectPublishDlx)
                .then(|| self.dead_letter(id, message, DeathReason::MaxLen, false, settings))
                .flatten();
            let dead_lettered = died.is_some();
            self.report(id, message.clone(), Fate::Refused { dead_lettered });
            if let Some(died) = died {
                self.report(id, message.clone(), died);
            }
        }
        full
    }

    /// Delivers for as long as there is a message and a consumer with room.
    pub(super) fn dispatch(&mut self, id: QueueId, settings: &QueueSettings) {
        if settings.is_stream() {
            return self.read_on(id);
        }
        while self.queues.at(id.0).ready.len() > 0
            && let Some(consumer) = self.next_consumer(id, settings)
        {
            self.deliver_head(id, consumer);
            self.expire_due(id, settings);
        }
        if settings.is_quorum() {
            self.trim(id, settings);
        }
        self.review(id, settings);
    }

    /// Who gets the next message. A consumer that is tried and found full leaves the rotation.
    #[inline]
    fn next_consumer(&mut self, id: QueueId, settings: &QueueSettings) -> Option<ConsumerId> {
        if settings.single_active {
            return self.active_with_room(id, settings);
        }
        let rotation = &mut self.queues.at_mut(id.0).rotation;
        while let Some(first) = rotation.take_first() {
            let consumer = self.consumers.at(first.0);
            let room = consumer.window.saturating_sub(consumer.unacked.len());
            // A quorum queue does not wait to find it full.
            if room > usize::from(settings.is_quorum() && !consumer.spec.no_ack) {
                rotation.join(consumer.priority, first);
            } else {
                self.consumers.at_mut(first.0).in_rotation = false;
            }
            if room > 0 {
                return Some(first);
            }
        }
        None
    }

    fn active_with_room(&self, id: QueueId, settings: &QueueSettings) -> Option<ConsumerId> {
        let active = self.queues.at(id.0).active?;
        let consumer = self.consumers.at(active.0);
        (consumer.unacked.len() < consumer.window && !self.is_outranked(id, settings))
            .then_some(active)
    }

    pub(super) fn deliver_head(&mut self, id: QueueId, consumer: ConsumerId) {
        if let Some(copy) = self.queues.at_mut(id.0).ready.pop() {
            self.deliver(id, consumer, copy, None);
        }
    }

    #[inline]
    pub(super) fn deliver(
        &mut self,
        id: QueueId,
        to: ConsumerId,
        copy: Copy,
        place: Option<NonZeroU32>,
    ) {
        let consumer = self.consumers.at_mut(to.0);
        self.last_delivery_tag += 1;
        let delivery = Delivery {
            consumer: to,
            consumer_tag: consumer.spec.tag,
            delivery_tag: self.last_delivery_tag,
            redelivered: copy.redelivered,
            no_ack: consumer.spec.no_ack,
            place,
        };
        let message = copy.message.clone();
        if delivery.no_ack {
            self.held -= 1;
        } else {
            self.queues.at_mut(id.0).counts.unacked += 1;
            consumer.unacked.push_back((delivery.delivery_tag, copy));
        }
        self.report(id, message, Fate::Delivered(delivery));
    }

    /// In `drop-head` mode, brings the queue within its limits.
    pub(super) fn trim(&mut self, id: QueueId, settings: &QueueSettings) {
        let earlier = self.events.len();
        while settings.overflow == Overflow::DropHead
            && let ready = &mut self.queues.at_mut(id.0).ready
            && settings.is_exceeded_by(ready.len(), ready.bytes())
            && let Some(copy) = ready.pop()
        {
            self.die(id, copy, DeathReason::MaxLen, settings);
        }
        if settings.is_quorum() && self.routes.dialect().trims_backwards {
            self.events[earlier..].reverse();
        }
    }

    pub(super) fn expire_due(&mut self, id: QueueId, settings: &QueueSettings) {
        self.expire_until(id, (self.now, u64::MAX), settings);
    }

    /// Only the head is ever looked at.
    pub(super) fn expire_until(&mut self, id: QueueId, moment: Moment, settings: &QueueSettings) {
        while let ready = &mut self.queues.at_mut(id.0).ready
            && ready
                .head()
                .is_some_and(|head| (head.due, head.sequence) <= moment)
            && let Some(copy) = ready.pop()
        {
            self.die(id, copy, DeathReason::Expired, settings);
        }
    }

    /// Ends a copy that is no longer counted as ready or unacked.
    pub(super) fn die(
        &mut self,
        id: QueueId,
        copy: Copy,
        reason: DeathReason,
        settings: &QueueSettings,
    ) {
        let failed = copy.failed || reason == DeathReason::Rejected;
        match self.dead_letter(id, &copy.message, reason, failed, settings) {
            Some(died) => {
                self.held -= 1;
                self.report(id, copy.message, died);
            }
            None => self.discard(id, copy, DropReason::Died(reason)),
        }
    }

    pub(super) fn discard(&mut self, id: QueueId, copy: Copy, reason: DropReason) {
        self.held -= 1;
        self.report(id, copy.message, Fate::Dropped(reason));
    }

    /// Returns how many there were.
    pub(super) fn discard_ready(&mut self, id: QueueId, reason: DropReason) -> u64 {
        let mut ready = self.queues.at_mut(id.0).ready.take();
        let count = ready.len();
        while let Some(copy) = ready.pop() {
            self.discard(id, copy, reason);
        }
        count
    }

    fn dead_letter(
        &self,
        id: QueueId,
        message: &Message,
        reason: DeathReason,
        failed: bool,
        settings: &QueueSettings,
    ) -> Option<Fate> {
        let exchange = settings.dead_letter_exchange.as_ref()?;
        let queue = &self.routes.queue(id).name;
        let key = settings.dead_letter_key.as_ref();
        let mut letter = message.dead_letter(queue, reason, exchange, key);
        letter.extra.failed_in_quorum |=
            settings.is_quorum() && failed && self.routes.dialect().remembers_failures;
        Some(Fate::Died(Rc::new(letter)))
    }

    /// Brings up to date what follows from a queue's contents: its timer and, for a quorum queue,
    /// whether it rejects publishes. That starts once it is over a limit, and ends at 80% of it.
    pub(super) fn review(&mut self, id: QueueId, settings: &QueueSettings) {
        if settings.is_quorum() {
            let queue = self.queues.at_mut(id.0);
            let (length, bytes) = (
                queue.ready.len() + queue.kept.0,
                queue.ready.bytes() + queue.kept.1,
            );
            queue.rejecting = match queue.rejecting {
                true => settings.is_exceeded_by((length * 5).div_ceil(4), (bytes * 5).div_ceil(4)),
                false => settings.is_exceeded_by(length, bytes),
            };
        }
        self.set_timer(id);
    }
}
