//! Departures and arrivals. Every leg takes the same time, so each lane is first in, first out.

use std::rc::Rc;

use super::events::loss_for;
use super::flight::Ticket;
use super::{Flight, Leg, LogEvent, Loss, MarkKind, Routed, Settle, Sim};
use crate::broker::{DropReason, ExchangeId, Message, Millis, PublishResult, Routes, Routing};
use crate::document::Id;
use crate::order::Order;

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Publish,
    Route,
    Deliver,
    /// Returns and requeues.
    Back,
    DeadLetter,
}

impl Lane {
    /// The order within a millisecond: what set out first is finished first.
    pub const DOWNSTREAM_FIRST: [Self; 5] = [
        Self::Deliver,
        Self::Back,
        Self::Route,
        Self::DeadLetter,
        Self::Publish,
    ];
}

/// The drawn exchange, if there is one.
pub fn exchange_node(routes: &Routes, exchange: ExchangeId) -> Option<Id> {
    Some(Id(routes.exchange(exchange).tag)).filter(|id| id.0 != 0)
}

impl Sim {
    /// Returns when it will arrive.
    pub(super) fn depart(
        &mut self,
        message: Rc<Message>,
        leg: Leg,
        ticket: Option<Ticket>,
    ) -> Millis {
        // Every loop has a leg that leads back. Those take time, so that the clock always moves on.
        let (lane, least) = match leg {
            Leg::Publish { .. } => (Lane::Publish, 0),
            Leg::Route(_) => (Lane::Route, 0),
            Leg::Deliver { .. } => (Lane::Deliver, 0),
            Leg::Return { .. } | Leg::Requeue { .. } => (Lane::Back, 1),
            Leg::DeadLetter { .. } => (Lane::DeadLetter, 1),
        };
        let departs = self.state.now;
        let lane = &mut self.state.lanes[lane as usize];
        let arrives = departs + Millis::from(self.document.settings.travel_ms.max(least));
        // No overtaking, even when the travel time has just been shortened.
        let arrives = arrives.max(lane.back().map_or(0, |last| last.arrives));
        lane.push_back(Flight {
            message,
            departs,
            arrives,
            leg,
            ticket,
        });
        arrives
    }

    pub(super) fn arrive(&mut self, lane: Lane) {
        let flight = self.state.lanes[lane as usize]
            .pop_front()
            .expect("it is due");
        let serial = flight.message.serial;
        match flight.leg {
            Leg::Publish { producer, exchange } => self.route(flight.message, producer, exchange),
            Leg::Route(routed) => self.enqueue(&routed),
            Leg::Deliver { consumer, .. } => self.receive(consumer, flight),
            Leg::Requeue { .. } => self.tell_broker(flight.ticket, Settle::Requeue),
            Leg::DeadLetter { queue, exchange } => self.reroute(flight.message, queue, exchange),
            Leg::Return { exchange, producer } => {
                if let Some(running) = producer.and_then(|id| self.state.producers.get_mut(&id)) {
                    running.view.returned += 1;
                }
                let node = producer.or(exchange);
                self.mark(node, serial, MarkKind::Returned, "returned");
                let returned = LogEvent::Returned {
                    exchange: flight.message.exchange.clone(),
                    producer: producer.map(|id| self.name(id)),
                };
                self.note(Some(serial), returned);
            }
        }
    }

    fn route(&mut self, message: Rc<Message>, producer: Option<Id>, exchange: Option<Id>) {
        let (serial, routing) = (message.serial, self.state.broker.route(&message));
        let routing = match routing {
            Ok(routing) => routing,
            Err(refusal) => {
                self.count_loss(exchange.or(producer), serial, Loss::Refused);
                let exchange = message.exchange.clone();
                return self.note(Some(serial), LogEvent::Refused { exchange, refusal });
            }
        };
        if message.extra.deaths.is_empty() && message.extra.lineage.is_none() {
            self.state.routed_serial = Some(serial);
        }
        self.head_for_queues(message, routing, producer);
    }

    /// From its exchange towards its queues.
    pub(super) fn head_for_queues(
        &mut self,
        message: Rc<Message>,
        routing: Routing,
        producer: Option<Id>,
    ) {
        let (serial, routes) = (message.serial, self.state.broker.routes().clone());
        self.count_at_exchanges(&routes, &routing);
        let exchange = exchange_node(&routes, routing.start);
        self.state.work += (routing.hops.len() + routing.effort) as u64 / 8;
        let routed = Rc::new(Routed {
            message: message.clone(),
            routes,
            routing,
            exchange,
            producer,
        });
        self.state.routed_copies += routed.copies();
        self.note(Some(serial), LogEvent::Routed(routed.clone()));
        self.depart(message, Leg::Route(routed), None);
    }

    fn count_at_exchanges(&mut self, routes: &Routes, routing: &Routing) {
        let mut senders: Vec<_> = routing.hops.iter().map(|hop| hop.from).collect();
        senders.dedup();
        senders.order();
        for id in routing.exchanges() {
            if let Some(node) = exchange_node(routes, id) {
                let view = self.state.exchanges.entry(node).or_default();
                view.received += 1;
                view.routed += u64::from(senders.binary_search(&id).is_ok());
            }
        }
    }

    fn reroute(&mut self, letter: Rc<Message>, queue: Id, exchange: Option<Id>) {
        match self.routes().admit(&letter) {
            Err(_) => self.miss_exchange(&letter, queue),
            Ok(_) if self.state.is_overloaded() => {
                self.lose_dead_letter(&letter, queue, Loss::Overload)
            }
            Ok(_) => self.route(letter, None, exchange),
        }
    }

    /// For a dead letter whose exchange does not exist.
    pub(super) fn miss_exchange(&mut self, letter: &Rc<Message>, queue: Id) {
        match self.state.broker.keep(letter, Vec::new()) {
            true => self.note_kept(letter),
            false => self.lose_dead_letter(letter, queue, Loss::NoDeadLetterExchange),
        }
    }

    fn note_kept(&mut self, letter: &Message) {
        let place = letter.extra.deaths[0].queue.clone();
        self.note(
            Some(letter.serial),
            LogEvent::Waiting { place, delay: None },
        );
    }

    /// One that never reaches an exchange counts as lost by its queue, not as dead-lettered.
    pub(super) fn lose_dead_letter(&mut self, letter: &Message, queue: Id, loss: Loss) {
        let mut node = None;
        if let Some(tally) = self.state.tally(queue)
            && tally.totals.dead_lettered > 0
        {
            tally.totals.dead_lettered -= 1;
            node = Some(queue);
        }
        let name = letter.extra.deaths[0].queue.clone();
        self.lose_at(node, name, letter.serial, loss);
    }

    fn enqueue(&mut self, routed: &Routed) {
        self.state.routed_copies -= routed.copies();
        let outcome = self.state.broker.enqueue(&routed.message, &routed.routing);
        self.show_outcome(routed, outcome);
    }

    fn show_outcome(&mut self, routed: &Routed, outcome: PublishResult) {
        self.follow_broker_events();
        let Routed {
            ref message,
            ref routes,
            ref routing,
            exchange,
            producer,
        } = *routed;
        for &id in &routing.delayed {
            let (place, delay) = (routes.exchange(id).name.clone(), message.delay());
            self.note(Some(message.serial), LogEvent::Waiting { place, delay });
        }
        match outcome {
            PublishResult::Waiting if routing.delayed.is_empty() => self.note_kept(message),
            PublishResult::Confirmed | PublishResult::Waiting => {}
            PublishResult::Nacked => {
                if let Some(running) = producer.and_then(|id| self.state.producers.get_mut(&id)) {
                    running.view.nacked += 1;
                }
                self.mark(producer, message.serial, MarkKind::Nacked, "nacked");
                let producer = producer.map(|id| self.name(id));
                self.note(Some(message.serial), LogEvent::Nacked { producer });
            }
            PublishResult::Returned => {
                if let Some(view) = exchange.and_then(|id| self.state.exchanges.get_mut(&id)) {
                    view.returned += 1;
                }
                self.depart(message.clone(), Leg::Return { exchange, producer }, None);
            }
            PublishResult::Unroutable => {
                let last = routing.exchanges().last().unwrap_or(routing.start);
                let node = exchange_node(routes, last).or(exchange).or(producer);
                let name = routes.exchange(last).name.clone();
                self.lose_at(node, name, message.serial, Loss::NoRoute);
            }
        }
    }

    /// Loses all that is between an exchange and a queue, or a queue and its dead-letter exchange.
    pub(super) fn lose_inside_broker(&mut self, reason: DropReason) {
        self.state.routed_copies = 0;
        for lane in [Lane::Route, Lane::DeadLetter] {
            for Flight { message, leg, .. } in std::mem::take(&mut self.state.lanes[lane as usize])
            {
                match leg {
                    Leg::DeadLetter { queue, .. } => {
                        self.lose_dead_letter(&message, queue, loss_for(reason))
                    }
                    Leg::Route(routed) => {
                        let outcome = self.state.broker.abandon(&message, &routed.routing, reason);
                        self.show_outcome(&routed, outcome);
                    }
                    _ => {}
                }
            }
        }
    }
}

impl Routed {
    /// What it counts for against the limit on held messages.
    fn copies(&self) -> u64 {
        let copies = self.routing.queues.len();
        copies.max(self.routing.hops.len() / 4).max(1) as u64
    }
}
