//! Consumers: coming, going, and settling what they were given.

use std::collections::VecDeque;
use std::rc::Rc;

use super::ready::Ready;
use super::{Broker, Consumer, Copy};
use crate::broker::validate::without_line_breaks;
use crate::broker::{
    Cause, ConsumerId, ConsumerSpec, DeathReason, DropReason, Entity, Event, Fate, QueueId,
    QueueSettings, Refusal, ValueType, code,
};

/// What a quorum queue takes "no limit" to mean.
const QUORUM_PREFETCH: usize = 2_000;

/// A consumer's answer to a delivery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settle {
    Ack,
    /// Nack with requeue.
    Requeue,
    /// Nack without requeue.
    Reject,
}

impl Broker {
    pub fn consume(&mut self, spec: ConsumerSpec) -> Result<ConsumerId, Refusal> {
        let queue_id = self.existing_queue(&without_line_breaks(&spec.queue))?;
        ValueType::INTEGER.require(&spec.arguments, "x-priority")?;
        let routes = self.routes.clone();
        let settings = routes.settings(queue_id);
        let queue = self.queues.at_mut(queue_id.0);
        // A quorum queue pays no heed to the flag.
        let exclusive = spec.exclusive && !settings.is_quorum();
        let obstacle = match () {
            _ if queue.exclusive => "has an exclusive consumer",
            _ if exclusive && settings.single_active => "has a single active consumer instead",
            _ if exclusive && queue.counts.consumers > 0 => "has other consumers",
            _ => "",
        };
        if !obstacle.is_empty() {
            let name = code(&spec.queue);
            let such = if exclusive { "an exclusive" } else { "a" };
            let reason = format!("The queue {name} cannot take {such} consumer: it {obstacle}.");
            return Err(Refusal::access(reason));
        }
        let id = ConsumerId(self.consumers.next_id());
        let priority = spec.arguments.int("x-priority").unwrap_or(0);
        queue.exclusive = exclusive;
        queue.counts.consumers += 1;
        queue.channels.push(id);
        queue.rotation.join(priority, id);
        queue.lease = None;
        self.consumers.push(Rc::new(Consumer {
            queue: queue_id,
            priority,
            window: match spec.prefetch {
                _ if spec.no_ack => usize::MAX,
                0 if settings.is_quorum() => QUORUM_PREFETCH,
                0 => usize::MAX,
                prefetch => prefetch as usize,
            },
            spec,
            subscribed: true,
            in_rotation: true,
            last_delivery_tag: 0,
            unacked: VecDeque::new(),
        }));
        self.choose_active(queue_id, settings);
        self.dispatch(queue_id, settings);
        Ok(id)
    }

    /// Stops deliveries. The consumer keeps what it holds, and can still ack it.
    pub fn cancel(&mut self, id: ConsumerId) {
        if self.unsubscribe(id, Cause::Asked) {
            self.after_leaving(self.consumers.at(id.0).queue, Vec::new());
        }
    }

    /// Closes the consumer's channel, as a crash would: what it holds is requeued.
    pub fn disconnect(&mut self, id: ConsumerId) {
        let was_subscribed = self.unsubscribe(id, Cause::Asked);
        if !self.is_connected(id) {
            return;
        }
        let Consumer { queue, unacked, .. } = Rc::unwrap_or_clone(self.consumers.take(id.0));
        if self.queues.get(queue.0).is_none() {
            return;
        }
        let state = self.queues.at_mut(queue.0);
        if let Ok(at) = state.channels.binary_search(&id) {
            state.channels.remove(at);
        }
        state.counts.unacked -= unacked.len() as u64;
        if was_subscribed || !unacked.is_empty() {
            let failed = |(_, copy)| Copy {
                failed: true,
                ..copy
            };
            let copies = unacked.into_iter().map(failed).collect();
            self.after_leaving(queue, copies);
        }
    }

    /// `multiple` includes every earlier delivery to this consumer. An unknown delivery tag is
    /// refused, and disconnects the consumer.
    pub fn settle(
        &mut self,
        id: ConsumerId,
        tag: u64,
        multiple: bool,
        how: Settle,
    ) -> Result<(), Refusal> {
        let position = |consumer: &Consumer| match consumer.unacked.front()? {
            (oldest, _) if *oldest == tag => Some(0),
            _ => consumer
                .unacked
                .binary_search_by_key(&tag, |(tag, _)| *tag)
                .ok(),
        };
        let Some(last) = self.consumers.get(id.0).and_then(position) else {
            self.disconnect(id);
            let reason =
                "The consumer does not hold that message, so the broker closed its channel.";
            return Err(Refusal::precondition(reason.into()));
        };
        let first = if multiple { 0 } else { last };
        let consumer = self.consumers.at_mut(id.0);
        let (queue_id, consumer_tag) = (consumer.queue, consumer.spec.tag);
        if self.queues.get(queue_id.0).is_none() {
            consumer.unacked.drain(first..=last);
            return Ok(());
        }
        let queue = self.queues.at_mut(queue_id.0);
        let count = (last - first + 1) as u64;
        queue.counts.unacked -= count;
        if consumer.subscribed && !std::mem::replace(&mut consumer.in_rotation, true) {
            queue.rotation.join(consumer.priority, id);
        }
        let routes = self.routes.clone();
        let settings = routes.settings(queue_id);
        let mut returned = Vec::new();
        for _ in first..=last {
            let Some((_, copy)) = self.consumers.at_mut(id.0).unacked.remove(first) else {
                break;
            };
            match how {
                Settle::Ack => self.report(queue_id, copy.message, Fate::Acked(consumer_tag)),
                Settle::Requeue | Settle::Reject => returned.push(copy),
            }
        }
        match how {
            Settle::Ack => self.held -= count,
            Settle::Requeue => self.requeue(queue_id, returned, settings),
            Settle::Reject => self.reject(queue_id, returned, settings),
        }
        self.choose_active(queue_id, settings);
        self.dispatch(queue_id, settings);
        Ok(())
    }

    /// A priority queue dead-letters its highest priority first, each in the order of delivery.
    fn reject(&mut self, id: QueueId, copies: Vec<Copy>, settings: &QueueSettings) {
        let mut ordered = Ready::default();
        for copy in copies {
            ordered.push(Copy { returns: 0, ..copy }, settings);
        }
        while let Some(copy) = ordered.pop() {
            self.die(id, copy, DeathReason::Rejected, settings);
        }
    }

    fn requeue(&mut self, id: QueueId, copies: Vec<Copy>, settings: &QueueSettings) {
        let mut kept = Vec::with_capacity(copies.len());
        for mut copy in copies {
            copy.redelivered = true;
            copy.returns = copy.returns.saturating_add(1);
            let limit = settings.delivery_limit;
            if limit.is_some_and(|limit| u64::from(copy.returns) > limit) {
                self.die(id, copy, DeathReason::DeliveryLimit, settings);
            } else {
                self.report(id, copy.message.clone(), Fate::Requeued);
                kept.push(copy);
            }
        }
        self.queues.at_mut(id.0).ready.requeue(kept, settings);
        // A quorum queue delivers first, and trims what is left.
        if !settings.is_quorum() {
            self.trim(id, settings);
        }
        self.expire_due(id, settings);
    }

    /// Returns whether it was subscribed.
    pub(super) fn unsubscribe(&mut self, id: ConsumerId, cause: Cause) -> bool {
        if !self.is_subscribed(id) {
            return false;
        }
        let consumer = self.consumers.at_mut(id.0);
        consumer.subscribed = false;
        let queue = self.queues.at_mut(consumer.queue.0);
        if consumer.in_rotation {
            queue.rotation.leave(id);
        }
        queue.counts.consumers -= 1;
        queue.exclusive = false;
        queue.active.take_if(|active| *active == id);
        self.events.push(Event::Removed {
            entity: Entity::Consumer(id),
            tag: consumer.spec.tag,
            cause,
        });
        true
    }

    /// What a queue does when a consumer has gone, giving back `copies`.
    pub(super) fn after_leaving(&mut self, id: QueueId, copies: Vec<Copy>) {
        if self.queues.at(id.0).counts.consumers == 0 && self.routes.queue(id).auto_delete {
            for copy in copies {
                self.discard(id, copy, DropReason::QueueDeleted);
            }
            return self.remove_queue(id, Cause::AutoDeleted);
        }
        let routes = self.routes.clone();
        let settings = routes.settings(id);
        self.renew_lease(id);
        self.requeue(id, copies, settings);
        self.choose_active(id, settings);
        self.dispatch(id, settings);
    }

    /// In a single-active queue the rotation holds those who stand by, and never turns.
    #[inline]
    fn choose_active(&mut self, id: QueueId, settings: &QueueSettings) {
        if !settings.single_active {
            return;
        }
        let outranked = self.is_outranked(id, settings);
        let queue = self.queues.at_mut(id.0);
        if let Some(active) = queue.active {
            let consumer = self.consumers.at(active.0);
            if !outranked || !consumer.unacked.is_empty() {
                return;
            }
            queue.rotation.join(consumer.priority, active);
        }
        queue.active = match settings.is_quorum() {
            true => queue
                .rotation
                .take_best(|id| match self.consumers.at(id.0).spec.prefetch {
                    0 => QUORUM_PREFETCH,
                    prefetch => prefetch as usize,
                }),
            false => queue.rotation.take_first(),
        };
    }

    /// A quorum queue's single active consumer gets nothing more once a higher priority is waiting,
    /// and hands over when it has settled what it holds.
    pub(super) fn is_outranked(&self, id: QueueId, settings: &QueueSettings) -> bool {
        let queue = self.queues.at(id.0);
        let rivals = queue
            .active
            .zip(queue.rotation.first())
            .filter(|_| settings.is_quorum());
        rivals
            .is_some_and(|(active, (priority, _))| priority > self.consumers.at(active.0).priority)
    }
}
