//! Consumers at work: one message at a time, in the order of arrival.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::connections::Subscription;
use super::flight::Ticket;
use super::schedule::{Slot, Task};
use super::{ConsumerView, Flight, Leg, LogEvent, OutputLine, Settle, Sim};
use crate::broker::{ConsumerId, Millis};
use crate::document::service::{When, dice};
use crate::document::{Consumer, Id, Reaction};

/// Lines of output kept for one consumer, and for all of them together.
const MOST_LINES: usize = 1_000;
const MOST_LINES_IN_ALL: usize = 50_000;
const LEAST_LINES: usize = 4;

#[derive(Clone, Default)]
pub struct RunningConsumer {
    pub view: ConsumerView,
    pub settings: Rc<Consumer>,
    /// Deliveries that have arrived. The first is in hand.
    pub inbox: VecDeque<Flight>,
    pub subscriptions: Vec<Subscription>,
    /// The newest subscription that died in a crash.
    pub dead_up_to: Option<ConsumerId>,
    pub paused: bool,
    pub crashed: bool,
    /// How often it has requeued each message, by serial number, if it counts attempts.
    pub requeued: BTreeMap<u64, u64>,
    timer: Option<Slot>,
    /// Of the work in hand, when it was paused.
    time_spent: Millis,
}

impl RunningConsumer {
    /// Forgets the work in hand, and returns its timer to be cancelled.
    pub fn drop_work(&mut self) -> Option<Slot> {
        self.view.working = None;
        self.view.asking = false;
        self.time_spent = 0;
        self.timer.take()
    }
}

impl Sim {
    pub(super) fn running_consumer(&mut self, consumer: Id) -> &mut RunningConsumer {
        self.state
            .consumers
            .get_mut(&consumer)
            .expect("every drawn consumer is running")
    }

    pub(super) fn receive(&mut self, consumer: Id, delivery: Flight) {
        let running = self.running_consumer(consumer);
        running.view.incoming -= 1;
        // The broker has yet to notice the crash, and will take this back when it does.
        let ticket = delivery.ticket;
        if ticket.is_some_and(|ticket| Some(ticket.subscription) <= running.dead_up_to) {
            return;
        }
        running.view.received += 1;
        running.view.waiting += 1;
        running.inbox.push_back(delivery);
        self.continue_work(consumer);
    }

    /// Takes up the next message, and the next, until one takes time or needs an answer.
    pub(super) fn continue_work(&mut self, consumer: Id) {
        while let Some(running) = self.state.consumers.get_mut(&consumer)
            && !(running.inbox.is_empty() || running.paused || running.view.asking)
            && running.timer.is_none()
        {
            let left = Millis::from(running.settings.work_ms).saturating_sub(running.time_spent);
            if left > 0 {
                let now = self.state.now;
                running.view.working = Some((now - running.time_spent, now + left));
                running.timer = Some(self.state.schedule.plan(now + left, Task::Finish(consumer)));
            } else if !self.complete(consumer) {
                break;
            }
        }
    }

    pub(super) fn finish_work(&mut self, consumer: Id) {
        self.complete(consumer);
        self.continue_work(consumer);
    }

    pub(super) fn pause(&mut self, consumer: Id, paused: bool) {
        let now = self.state.now;
        let running = self.running_consumer(consumer);
        if std::mem::replace(&mut running.paused, paused) == paused {
            return;
        }
        if let Some((began, _)) = running.view.working {
            let timer = running.drop_work();
            running.time_spent = now - began;
            self.state.schedule.cancel(timer);
        }
        self.note_change(consumer, if paused { "paused" } else { "resumed" });
        self.continue_work(consumer);
    }

    /// Prints the message in hand and reacts to it. Returns whether more are waiting.
    fn complete(&mut self, consumer: Id) -> bool {
        let most_lines = MOST_LINES_IN_ALL / self.state.consumers.len();
        let most_lines = most_lines.clamp(LEAST_LINES, MOST_LINES);
        let running = self.running_consumer(consumer);
        running.drop_work();
        let delivery = running.inbox.front().expect("a message is in hand");
        let serial = delivery.message.serial;
        while running.view.output.len() >= most_lines {
            running.view.output.pop_front();
        }
        running.view.output.push_back(OutputLine {
            message: delivery.message.clone(),
            redelivered: matches!(delivery.leg, Leg::Deliver { redelivered, .. } if redelivered),
            settled: None,
            given_up: false,
        });
        running.view.handled += 1;
        let (more, auto_acked) = (running.inbox.len() > 1, delivery.ticket.is_none());
        self.note_routine(serial, |sim| LogEvent::Handled {
            consumer: sim.name(consumer),
        });
        match auto_acked {
            true => self.settle(consumer, Settle::Ack),
            false => self.react(consumer),
        }
        more
    }

    /// Does to the message in hand what the consumer is set to do.
    pub(super) fn react(&mut self, consumer: Id) {
        let seed = self.document.settings.seed;
        let running = self.running_consumer(consumer);
        let how = match running.settings.reaction {
            _ if running.settings.auto_ack => Settle::Ack,
            Reaction::Ask => return running.view.asking = true,
            Reaction::Ack => Settle::Ack,
            Reaction::Reject => Settle::Reject,
            Reaction::Requeue => Settle::Requeue,
            Reaction::Fail { percent, requeue } => nack_if(
                dice(seed, consumer, running.view.handled) < percent,
                requeue,
            ),
            Reaction::FailFirst { attempts, requeue } => {
                let in_hand = &running.inbox[0].message;
                nack_if(running.attempt(in_hand) <= attempts.into(), requeue)
            }
        };
        self.settle(consumer, how);
    }

    /// An ack or a reject reaches the broker at once. A requeued message travels back first.
    pub(super) fn settle(&mut self, consumer: Id, how: Settle) {
        let state = &mut self.state;
        let running = state.consumers.get_mut(&consumer);
        let running = running.expect("it has work in hand");
        let Flight {
            message,
            leg,
            ticket,
            ..
        } = running.inbox.pop_front().expect("it is in hand");
        let (settings, attempts) = (running.settings.clone(), running.attempt(&message));
        let gives_up = how != Settle::Ack && settings.gives_up_at(attempts);
        running.count_attempt(&message, how == Settle::Requeue && !gives_up);
        let view = &mut running.view;
        view.waiting -= 1;
        view.asking = false;
        match how == Settle::Ack || gives_up {
            true => view.acked += 1,
            false => view.nacked += 1,
        }
        if let Some(line) = view.output.back_mut() {
            line.settled = ticket.map(|_| if gives_up { Settle::Ack } else { how });
            line.given_up = gives_up;
        }
        state.work += 1;
        let serial = message.serial;
        if how != Settle::Ack {
            self.follow_up(consumer, &settings, When::Failure, &message);
            if gives_up {
                let gave_up = LogEvent::GaveUp {
                    consumer: self.name(consumer),
                    attempts,
                };
                self.note(Some(serial), gave_up);
                self.follow_up(consumer, &settings, When::GivingUp, &message);
                return self.tell_broker(ticket, Settle::Ack);
            }
            let Leg::Deliver { queue, .. } = leg else {
                return;
            };
            let requeue = how == Settle::Requeue;
            self.note_routine(serial, |sim| LogEvent::Rejected {
                queue: sim.name(queue),
                consumer: sim.name(consumer),
                requeue,
            });
            match requeue {
                true => drop(self.depart(message, Leg::Requeue { consumer, queue }, ticket)),
                false => self.tell_broker(ticket, how),
            }
            return;
        }
        state.auto_acked -= u64::from(ticket.is_none());
        self.tell_broker(ticket, Settle::Ack);
        if let Some(fixture) = self.state.house.obey(&message, settings.actuator.as_ref()) {
            let (room, device, on) = (fixture.room.clone(), fixture.device, fixture.on);
            self.note_routine(serial, |sim| LogEvent::Switched {
                consumer: sim.name(consumer),
                room,
                device,
                on,
            });
        }
        self.follow_up(consumer, &settings, When::Success, &message);
    }

    /// An auto-acked delivery has no ticket, and the broker has forgotten it.
    pub(super) fn tell_broker(&mut self, ticket: Option<Ticket>, how: Settle) {
        if let Some(ticket) = ticket {
            let broker = &mut self.state.broker;
            let told = broker.settle(ticket.subscription, ticket.delivery_tag, false, how);
            told.expect("tickets are withdrawn when their subscription closes");
        }
    }
}

fn nack_if(fails: bool, requeue: bool) -> Settle {
    match fails {
        true if requeue => Settle::Requeue,
        true => Settle::Reject,
        false => Settle::Ack,
    }
}
