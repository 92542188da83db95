//! Consumers: coming, going, and settling what they were given.

use std::collections::VecDeque;
use std::rc::Rc;

use super::ready::Ready;
use super::{Broker, Consumer, Copy};
use crate::validate::without_line_breaks;
use crate::{
    Cause, ConsumerId, ConsumerSpec, DeathReason, DropReason, Entity, Event, Fate, QueueId,
    QueueSettings, QueueType, Refusal, ValueType, code,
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
        let offset = match settings.is_stream() {
            true => self.starting_offset(queue_id, &spec)?,
            false => 0,
        };
        let queue = self.queues.at_mut(queue_id.0);
        // The other types pay no heed to the flag.
        let exclusive = spec.exclusive && settings.kind == QueueType::Classic;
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
        let goes_by_age = settings.is_quorum()
            && settings.single_active
            && !routes.dialect().ranks_standby_consumers;
        let priority = spec
            .arguments
            .int("x-priority")
            .filter(|_| !goes_by_age)
            .unwrap_or(0);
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
            offset,
            unacked: VecDeque::new(),
        }));
        self.choose_active(queue_id, settings);
        self.dispatch(queue_id, settings);
        Ok(id)
    }

    /// `basic.get`. The message goes to a consumer of its own, which was never subscribed. The
    /// caller disconnects that once it holds nothing.
    pub fn get(&mut self, spec: ConsumerSpec) -> Result<Option<ConsumerId>, Refusal> {
        let queue_id = self.existing_queue(&without_line_breaks(&spec.queue))?;
        let routes = self.routes.clone();
        let settings = routes.settings(queue_id);
        if settings.is_stream() {
            return Err(Refusal::not_implemented(
                "A stream cannot be read with `basic.get`.".into(),
            ));
        }
        if settings.is_quorum() && settings.single_active {
            let reason =
                "A quorum queue with a single active consumer cannot be read with `basic.get`.";
            return Err(Refusal::locked(reason.into()));
        }
        self.renew_lease(queue_id);
        if self.queues.at(queue_id.0).ready.len() == 0 {
            return Ok(None);
        }
        let id = ConsumerId(self.consumers.next_id());
        self.queues.at_mut(queue_id.0).channels.push(id);
        self.consumers.push(Rc::new(Consumer {
            spec,
            queue: queue_id,
            priority: 0,
            window: 1,
            subscribed: false,
            in_rotation: false,
            offset: 0,
            unacked: VecDeque::new(),
        }));
        self.deliver_head(queue_id, id);
        self.expire_due(queue_id, settings);
        self.review(queue_id, settings);
        Ok(Some(id))
    }

    /// Stops deliveries. The consumer keeps what it holds, and can still ack it.
    pub fn cancel(&mut self, id: ConsumerId) {
        if !self.unsubscribe(id, Cause::Asked) {
            return;
        }
        let (routes, queue) = (self.routes.clone(), self.consumers.at(id.0).queue);
        let settings = routes.settings(queue);
        let is_used = self.queues.at(queue.0).counts.consumers > 0;
        match is_used && !settings.is_quorum() && !routes.dialect().cancel_hands_over {
            true => self.choose_active(queue, settings),
            false => self.after_leaving(queue, Vec::new()),
        }
    }

    /// Closes the consumer's channel, as a crash would: what it holds is requeued.
    pub fn disconnect(&mut self, id: ConsumerId) {
        self.disconnect_together(&[id]);
    }

    /// For consumers that share a channel: none is given what another gives back.
    pub fn disconnect_together(&mut self, ids: &[ConsumerId]) {
        let mut left: Vec<(QueueId, Vec<Copy>, bool)> = Vec::new();
        for &id in ids {
            let was_subscribed = self.unsubscribe(id, Cause::Asked);
            let Some((queue, copies)) = self.close_channel(id) else {
                continue;
            };
            match left.iter_mut().find(|(other, ..)| *other == queue) {
                Some((_, all, any)) => {
                    all.extend(copies);
                    *any |= was_subscribed;
                }
                None => left.push((queue, copies, was_subscribed)),
            }
        }
        for (queue, copies, was_subscribed) in left {
            if was_subscribed {
                self.after_leaving(queue, copies);
            } else if !copies.is_empty() {
                self.take_back(queue, copies);
            }
        }
    }

    /// Returns its queue, if that still exists, and the copies that must go back there.
    fn close_channel(&mut self, id: ConsumerId) -> Option<(QueueId, Vec<Copy>)> {
        self.consumers.get(id.0)?;
        let Consumer { queue, unacked, .. } = Rc::unwrap_or_clone(self.consumers.take(id.0));
        self.queues.get(queue.0)?;
        let state = self.queues.at_mut(queue.0);
        if let Ok(at) = state.channels.binary_search(&id) {
            state.channels.remove(at);
        }
        state.counts.unacked -= unacked.len() as u64;
        if self.routes.settings(queue).is_stream() {
            self.held -= unacked.len() as u64;
            return Some((queue, Vec::new()));
        }
        let failed = |(_, copy): (_, Copy)| Copy {
            failed: true,
            strikes: copy.strikes.saturating_add(1),
            ..copy
        };
        Some((queue, unacked.into_iter().map(failed).collect()))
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
        let Some(last) = self.consumers.get(id.0).and_then(|it| it.position(tag)) else {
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
        let was_subscribed = consumer.subscribed;
        if was_subscribed && !std::mem::replace(&mut consumer.in_rotation, true) {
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
                Settle::Requeue if !routes.dialect().nack_counts_as_failure => returned.push(copy),
                Settle::Requeue | Settle::Reject => returned.push(Copy {
                    strikes: copy.strikes.saturating_add(1),
                    ..copy
                }),
            }
        }
        match how {
            Settle::Ack => self.held -= count,
            // A stream keeps the message whatever the answer, and does not send it again.
            _ if settings.is_stream() => self.held -= count,
            Settle::Requeue => {
                let goes_last = routes.dialect().nacks_go_last && settings.delivery_limit.is_none();
                self.requeue(queue_id, returned, goes_last, settings);
                return Ok(());
            }
            Settle::Reject => self.reject(queue_id, returned, settings),
        }
        // The ack of a cancelled consumer makes room for nothing, so it does not stir a classic queue.
        if how != Settle::Ack || was_subscribed || settings.is_quorum() {
            self.choose_active(queue_id, settings);
            self.dispatch(queue_id, settings);
        }
        Ok(())
    }

    /// `basic.reject` with requeue, which unlike a nack always counts as a failure.
    pub fn give_back(&mut self, id: ConsumerId, tag: u64) -> Result<(), Refusal> {
        let is_counted = self.routes.dialect().nack_counts_as_failure;
        if let Some(at) = self.consumers.get(id.0).and_then(|it| it.position(tag)) {
            let (_, copy) = &mut self.consumers.at_mut(id.0).unacked[at];
            copy.strikes = copy.strikes.saturating_add((!is_counted).into());
        }
        self.settle(id, tag, false, Settle::Requeue)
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

    /// Takes copies back, and delivers what it then can.
    fn requeue(
        &mut self,
        id: QueueId,
        copies: Vec<Copy>,
        goes_last: bool,
        settings: &QueueSettings,
    ) {
        let trims_first = settings.is_quorum() && self.routes.dialect().trims_backwards;
        let (mut kept, mut spent) = (Vec::with_capacity(copies.len()), Vec::new());
        for mut copy in copies {
            (copy.redelivered, copy.goes_last) = (true, goes_last);
            copy.returns = copy.returns.saturating_add(1);
            let limit = settings.delivery_limit;
            if limit.is_none_or(|limit| u64::from(copy.strikes) <= limit) {
                self.report(id, copy.message.clone(), Fate::Requeued);
                kept.push(copy);
            } else if trims_first {
                spent.push(copy);
            } else {
                self.die(id, copy, DeathReason::DeliveryLimit, settings);
            }
        }
        self.queues.at_mut(id.0).ready.requeue(kept, settings);
        // A quorum queue delivers first, and trims what is left.
        if !settings.is_quorum() {
            self.trim(id, settings);
        }
        self.expire_due(id, settings);
        self.choose_active(id, settings);
        self.dispatch(id, settings);
        for copy in spent {
            self.die(id, copy, DeathReason::DeliveryLimit, settings);
        }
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
        self.take_back(id, copies);
    }

    fn take_back(&mut self, id: QueueId, copies: Vec<Copy>) {
        let routes = self.routes.clone();
        let settings = routes.settings(id);
        self.renew_lease(id);
        self.requeue(id, copies, false, settings);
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
        queue.active = match settings.is_quorum() && self.routes.dialect().ranks_standby_consumers {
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
