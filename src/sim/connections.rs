//! Consumers coming and going: subscriptions, crashes and the broker's restart.

use std::rc::Rc;

use super::consumers::RunningConsumer;
use super::schedule::Task;
use super::travel::Lane;
use super::{ConsumerState, Flight, Leg, LogEvent, Loss, Sim};
use crate::broker::{ConsumerId, ConsumerSpec, DropReason, Set, Table, Value};
use crate::document::{Consumer, Document, Id, Node};

/// A consumer's channel to one queue. Once cancelled, it stays open for what it still holds.
#[derive(Clone, Copy)]
pub struct Subscription {
    id: ConsumerId,
    queue: Id,
    auto_ack: bool,
}

impl Sim {
    /// Follows the drawing of a consumer, new or not.
    pub(super) fn update_consumer(&mut self, id: Id, node: &Node) {
        let Some(settings) = node.consumer() else {
            return;
        };
        let running = self.state.consumers.entry(id).or_default();
        let terms = |c: &Consumer| (c.auto_ack, c.prefetch, c.priority, c.offset);
        let renew = terms(&running.settings) != terms(settings);
        if *running.settings != *settings {
            running.settings = Rc::new(settings.clone());
        }
        if running.view.asking {
            self.react(id);
        }
        self.subscribe(id, renew);
        self.continue_work(id);
    }

    /// Subscribes to each of its queues that exists. It cancels afterwards, so that new terms do
    /// not auto-delete a queue.
    fn subscribe(&mut self, consumer: Id, renew: bool) {
        let state = &mut self.state;
        let running = state.consumers.get_mut(&consumer);
        let Some(running) = running.filter(|running| !running.crashed) else {
            return;
        };
        let (broker, settings) = (&mut state.broker, &running.settings);
        let mut wanted: Set<Id> = settings.queues.iter().copied().collect();
        let mut unwanted = Vec::new();
        let subscriptions = running.subscriptions.iter();
        for old in subscriptions.filter(|old| broker.is_subscribed(old.id)) {
            if renew || !wanted.remove(&old.queue) {
                unwanted.push(old.id);
            }
        }
        for &queue in settings.queues.iter().filter(|queue| wanted.remove(queue)) {
            let Some(live) = state.declarations.queue(queue) else {
                continue;
            };
            let mut arguments = Table::default();
            // A stream's consumer must ack, and must have a prefetch.
            let (prefetch, auto_ack) = if broker.routes().settings(live).is_stream() {
                arguments.insert("x-stream-offset", settings.offset.value());
                (settings.stream_prefetch(), false)
            } else {
                arguments.insert("x-priority", Value::Int(settings.priority));
                (settings.prefetch, settings.auto_ack)
            };
            let spec = ConsumerSpec {
                tag: consumer.0,
                queue: broker.routes().queue(live).name.clone(),
                prefetch,
                no_ack: auto_ack,
                exclusive: false,
                arguments,
            };
            let id = broker
                .consume(spec)
                .expect("the queue exists, and nobody is exclusive");
            running.subscriptions.push(Subscription {
                id,
                queue,
                auto_ack,
            });
        }
        for id in unwanted {
            broker.cancel(id);
        }
        running.subscriptions.retain(|old| {
            let needed = broker.is_subscribed(old.id) || broker.held_by(old.id).next().is_some();
            if !needed {
                broker.disconnect(old.id);
            }
            needed
        });
        // A queue may just have been auto-deleted, which the next consumer must know.
        self.follow_broker_events();
    }

    pub(super) fn subscribe_all(&mut self) {
        for (id, ..) in self.document.clone().consumers() {
            self.subscribe(id, false);
            self.continue_work(id);
        }
    }

    /// Brings up to date the state that each consumer shows.
    pub(super) fn review_consumers(&mut self) {
        let broker = &self.state.broker;
        for running in self.state.consumers.values_mut() {
            let open = running.subscriptions.iter().map(|open| open.id);
            let mut open = open.filter(|id| broker.is_subscribed(*id)).peekable();
            running.view.state = match open.peek().copied() {
                _ if running.crashed => ConsumerState::Crashed,
                _ if running.paused => ConsumerState::Paused,
                None => ConsumerState::Detached,
                _ if open.all(|id| broker.is_standby(id)) => ConsumerState::Standby,
                _ => ConsumerState::Running,
            };
        }
    }

    /// Its unacked messages travel back, and the broker notices the crash as they arrive.
    pub(super) fn crash(&mut self, consumer: Id) {
        if std::mem::replace(&mut self.running_consumer(consumer).crashed, true) {
            return;
        }
        self.note_change(consumer, "crashed");
        let mut dropped = self.empty_inbox(consumer);
        dropped.extend(self.recall(Lane::Deliver, &|flight| {
            consumer_of(flight) == Some(consumer)
        }));
        let mut noticed = None;
        for flight in dropped {
            match flight.leg {
                Leg::Deliver { queue, .. } if flight.ticket.is_some() => {
                    let leg = Leg::Requeue { consumer, queue };
                    noticed = Some(self.depart(flight.message, leg, None));
                }
                _ => self.lose_delivery(&flight),
            }
        }
        // Nacks that it sent before the crash still count.
        let back = self.state.lanes[Lane::Back as usize].iter().rev();
        let last_nack = back.filter(|flight| consumer_of(flight) == Some(consumer));
        let noticed = noticed.or(last_nack.map(|flight| flight.arrives).next());
        let running = self.running_consumer(consumer);
        let subscriptions = std::mem::take(&mut running.subscriptions);
        running.paused = false;
        let newest = subscriptions.last();
        running.dead_up_to = newest.map(|last| last.id).or(running.dead_up_to);
        for Subscription { id, auto_ack, .. } in subscriptions {
            match noticed.filter(|_| !auto_ack) {
                Some(at) => {
                    self.state.schedule.plan(at, Task::Notice(consumer, id));
                }
                None => self.state.broker.disconnect(id),
            }
        }
        for queue in self.exclusive_queues(consumer) {
            let is_connected =
                |it: &RunningConsumer| !it.crashed && it.settings.queues.contains(&queue);
            if let Some(id) = self
                .queue_id(queue)
                .filter(|_| !self.state.consumers.values().any(is_connected))
            {
                self.state.broker.disown(id);
            }
        }
    }

    /// The consumers of an exclusive queue stand for its connection.
    fn exclusive_queues(&self, consumer: Id) -> Vec<Id> {
        let is_exclusive = |id: &Id| {
            self.document
                .node(*id)
                .and_then(Node::queue)
                .is_some_and(|it| it.exclusive)
        };
        let queues = self.document.node(consumer).map_or(&[][..], Node::links);
        queues.iter().copied().filter(is_exclusive).collect()
    }

    pub(super) fn notice_crash(&mut self, subscription: ConsumerId) {
        self.recall(Lane::Deliver, &|flight| {
            flight
                .ticket
                .is_some_and(|ticket| ticket.subscription == subscription)
        });
        self.state.broker.disconnect(subscription);
        self.review_consumers();
    }

    pub(super) fn reconnect(&mut self, consumer: Id) {
        if std::mem::take(&mut self.running_consumer(consumer).crashed) {
            self.note_change(consumer, "reconnected");
            // A client declares its exclusive queues afresh each time it connects.
            match &self.exclusive_queues(consumer)[..] {
                [] => self.subscribe(consumer, false),
                own => self.redeclare(own),
            }
        }
    }

    /// Stops the producers and disconnects the consumers among the nodes that are `gone`.
    pub(super) fn remove_clients(&mut self, old: &Document, gone: &Set<Id>) {
        let mut dropped = Vec::new();
        let mut closing = self
            .state
            .schedule
            .take_notices(&|consumer| gone.contains(&consumer));
        let mut any = false;
        for &id in old.nodes.keys().filter(|id| gone.contains(id)) {
            self.stop(id);
            if self.state.consumers.contains_key(&id) {
                any = true;
                dropped.extend(self.empty_inbox(id));
                closing.extend(
                    self.running_consumer(id)
                        .subscriptions
                        .iter()
                        .map(|open| open.id),
                );
                self.state.consumers.remove(&id);
            }
        }
        if !any {
            return;
        }
        for subscription in closing {
            self.state.broker.disconnect(subscription);
        }
        // One may have been given what another gave back.
        self.follow_broker_events();
        let theirs = |flight: &Flight| consumer_of(flight).is_some_and(|id| gone.contains(&id));
        self.recall(Lane::Back, &theirs);
        dropped.extend(self.recall(Lane::Deliver, &theirs));
        for flight in dropped.iter().filter(|flight| flight.ticket.is_none()) {
            self.lose_delivery(flight);
        }
    }

    pub(super) fn restart_broker(&mut self) {
        self.note(None, LogEvent::Restarted);
        self.drop_connections(DropReason::Restart);
        self.state.broker.restart();
        self.follow_broker_events();
        self.subscribe_all();
    }

    /// The broker goes down. Auto-acked deliveries have left it, and go on.
    pub(super) fn drop_connections(&mut self, reason: DropReason) {
        self.lose_inside_broker(reason);
        self.recall(Lane::Deliver, &|flight| flight.ticket.is_some());
        self.recall(Lane::Back, &|flight| consumer_of(flight).is_some());
        self.state.schedule.take_notices(&|_| true);
        for running in self.state.consumers.values_mut() {
            let in_hand = running.inbox.front();
            if in_hand.is_some_and(|in_hand| in_hand.ticket.is_some()) {
                self.state.schedule.cancel(running.drop_work());
            }
            running.inbox.retain(|flight| flight.ticket.is_none());
            running.view.waiting = running.inbox.len() as u64;
            running.subscriptions.clear();
            running.dead_up_to = None;
        }
    }

    fn empty_inbox(&mut self, consumer: Id) -> Vec<Flight> {
        let running = self.running_consumer(consumer);
        let (timer, inbox) = (running.drop_work(), std::mem::take(&mut running.inbox));
        running.view.waiting = 0;
        self.state.schedule.cancel(timer);
        inbox.into()
    }

    /// Takes flights out of the air.
    fn recall(&mut self, lane: Lane, which: &dyn Fn(&Flight) -> bool) -> Vec<Flight> {
        let mut recalled = Vec::new();
        let state = &mut self.state;
        state.lanes[lane as usize].retain(|flight| {
            if !which(flight) {
                return true;
            }
            if let Leg::Deliver { consumer, .. } = flight.leg
                && let Some(running) = state.consumers.get_mut(&consumer)
            {
                running.view.incoming -= 1;
            }
            recalled.push(flight.clone());
            false
        });
        recalled
    }

    fn lose_delivery(&mut self, auto_acked: &Flight) {
        self.state.auto_acked -= 1;
        if let Some(consumer) = consumer_of(auto_acked) {
            self.lose(consumer, auto_acked.message.serial, Loss::ConsumerGone);
        }
    }
}

fn consumer_of(flight: &Flight) -> Option<Id> {
    match flight.leg {
        Leg::Deliver { consumer, .. } | Leg::Requeue { consumer, .. } => Some(consumer),
        _ => None,
    }
}
