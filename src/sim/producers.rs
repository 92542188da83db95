//! Producers playing their scripts.

use std::rc::Rc;

use super::schedule::{Slot, Task};
use super::{Leg, LogEvent, ProducerView, Sim};
use crate::broker::{Lineage, Millis};
use crate::document::{Draft, Id, Node, Producer, limits};

#[derive(Clone, Default)]
pub struct RunningProducer {
    pub view: ProducerView,
    /// When it took up its present pace, and the messages since. Counting from there, rather than
    /// adding intervals, keeps any rate exact in whole milliseconds.
    pace: (Millis, u64),
    timer: Option<Slot>,
}

impl Sim {
    pub(super) fn script(&self, producer: Id) -> Option<&Producer> {
        let script = self.document.node(producer).and_then(Node::producer);
        script.filter(|script| !script.messages.is_empty())
    }

    pub(super) fn running_producer(&mut self, producer: Id) -> &mut RunningProducer {
        self.state.producers.entry(producer).or_default()
    }

    pub(super) fn publish(&mut self, producer: Option<Id>, draft: &Draft) {
        let producer = producer.filter(|id| self.document.node(*id).is_some_and(is_producer));
        if let Some(producer) = producer {
            self.running_producer(producer).view.sent += 1;
        }
        self.set_off(producer, draft, None);
    }

    /// A message with a lineage has a consumer for its producer.
    pub(super) fn set_off(
        &mut self,
        producer: Option<Id>,
        draft: &Draft,
        lineage: Option<Lineage>,
    ) {
        self.state.serial += 1;
        let mut message = draft.to_message(self.state.serial);
        if lineage.is_some() {
            message.extra.lineage = lineage;
        }
        let message = Rc::new(message);
        let published = LogEvent::Published {
            from: producer,
            producer: producer.map(|id| self.name(id)),
            message: message.clone(),
        };
        self.note(Some(message.serial), published);
        let exchange = self.state.declarations.exchange_named(&message.exchange);
        self.depart(message, Leg::Publish { producer, exchange }, None);
    }

    pub(super) fn play(&mut self, producer: Id) {
        if self.script(producer).is_some() && !self.running_producer(producer).view.playing {
            let now = self.state.now;
            let running = self.running_producer(producer);
            running.view.playing = true;
            running.pace = (now, 0);
            self.send_on_time(producer);
        }
    }

    pub(super) fn stop(&mut self, producer: Id) {
        if let Some(running) = self.state.producers.get_mut(&producer) {
            self.state.schedule.cancel(running.timer.take());
            running.view.playing = false;
            if std::mem::take(&mut running.view.blocked) {
                self.state.blocked.retain(|id| *id != producer);
            }
        }
    }

    /// Sends one message of the script, and stops playing at its end unless it repeats.
    pub(super) fn send_next(&mut self, producer: Id) {
        let document = self.document.clone();
        let script = document.node(producer).and_then(Node::producer);
        let Some(script) = script.filter(|script| !script.messages.is_empty()) else {
            return;
        };
        let length = self.history.former_length(&self.state, producer);
        let view = &mut self.running_producer(producer).view;
        let place = view.next;
        view.next = (place + 1) % length.unwrap_or(script.messages.len());
        if view.next == 0 && !script.repeat {
            self.stop(producer);
        }
        self.publish(Some(producer), &script.messages[place]);
    }

    pub(super) fn send_on_time(&mut self, producer: Id) {
        self.running_producer(producer).timer = None;
        if self.state.is_full() {
            self.running_producer(producer).view.blocked = true;
            self.state.blocked.push_back(producer);
            return self.note_change(producer, "is blocked: the broker is full");
        }
        self.send_next(producer);
        self.running_producer(producer).pace.1 += 1;
        self.plan_send(producer);
    }

    fn plan_send(&mut self, producer: Id) {
        let rate = self.script(producer).map_or(1.0, |script| script.rate);
        let rate = match rate >= limits::LEAST_RATE {
            true => rate.min(limits::RATE),
            false => limits::LEAST_RATE,
        };
        let state = &mut self.state;
        let running = state.producers.entry(producer).or_default();
        if running.view.playing {
            let (since, sent) = running.pace;
            let at = since + (sent as f64 * 1000.0 / rate) as Millis;
            running.timer = Some(state.schedule.plan(at, Task::Send(producer)));
        }
    }

    /// Takes up the pace afresh, with the next message one interval from now.
    fn resume_pace(&mut self, producer: Id) {
        let state = &mut self.state;
        let running = state.producers.entry(producer).or_default();
        state.schedule.cancel(running.timer.take());
        running.pace = (state.now, 1);
        self.plan_send(producer);
    }

    /// Waits for a little room, so that a producer is not blocked again by its next message.
    pub(super) fn unblock_producers(&mut self) {
        while !self.state.blocked.is_empty() && self.state.has_room_to_spare() {
            let producer = self.state.blocked.pop_front().expect("it is not empty");
            self.running_producer(producer).view.blocked = false;
            self.note_change(producer, "is no longer blocked");
            self.resume_pace(producer);
        }
    }

    /// Follows an edit to a producer that was `before`.
    pub(super) fn update_producer(&mut self, producer: Id, before: &Producer) {
        let script = self.script(producer);
        let (length, rate) = script.map_or((0, 0.0), |s| (s.messages.len(), s.rate));
        let view = &mut self.running_producer(producer).view;
        if view.next >= length {
            view.next = 0;
        }
        if length == 0 {
            self.stop(producer);
        } else if rate != before.rate && !view.blocked {
            self.resume_pace(producer);
        }
    }
}

fn is_producer(node: &Node) -> bool {
    node.producer().is_some()
}
