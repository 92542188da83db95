//! A message's way from an exchange to its queues, the same for a publish and a dead letter:
//! `route`, then `enqueue`. The caller decides only how much time passes before each.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Broker;
use crate::{Budget, DropReason, Event, Fate, Message, QueueId, Refusal, Routing};

/// What a death or a copy costs, in the units of a `Budget`.
pub const COPY_COST: usize = 8;

/// How a routed message ended at its exchange. What each queue did with its copy is an `Event`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PublishResult {
    /// It was routed to some queue, and its publisher hears no more of it.
    Confirmed,
    /// A full queue refused it. A dead letter has no publisher to tell, so is never nacked.
    Nacked,
    /// It is mandatory and was routed to no queue, so it goes back.
    Returned,
    /// It was routed to no queue, and is dropped.
    Unroutable,
    /// It reached no queue yet: a delayed exchange holds it, or its queue keeps the dead letter.
    Waiting,
}

impl Broker {
    /// A dead letter that is refused, as when its exchange is missing, is lost.
    pub fn route(&self, message: &Message) -> Result<Routing, Refusal> {
        self.routes.route_now(message)
    }

    /// Gives each queue its copy. The topology may have changed since `routing`.
    #[inline]
    pub fn enqueue(&mut self, message: &Rc<Message>, routing: &Routing) -> PublishResult {
        for &id in &routing.cut {
            self.report(id, message.clone(), Fate::TurnedAway(DropReason::Cycle));
        }
        let routes = self.routes.clone();
        let mut refused_by = Vec::new();
        for &id in &routing.queues {
            if self.queues.get(id.0).is_some() {
                if !self.arrive(id, message, routes.settings(id)) {
                    refused_by.push(id);
                }
            } else {
                self.report(
                    id,
                    message.clone(),
                    Fate::TurnedAway(DropReason::QueueDeleted),
                );
            }
        }
        if !self.histories.is_empty() {
            self.remember(message, routing);
        }
        match outcome(message, routing, !refused_by.is_empty()) {
            ended if routing.delayed.is_empty() && message.extra.deaths.is_empty() => ended,
            ended => self.hold_back(message, routing, refused_by, ended),
        }
    }

    /// The rest of `enqueue`, for a message that may have to wait.
    fn hold_back(
        &mut self,
        message: &Rc<Message>,
        routing: &Routing,
        refused_by: Vec<QueueId>,
        ended: PublishResult,
    ) -> PublishResult {
        for &exchange in &routing.delayed {
            self.delay(exchange, message);
        }
        let is_unroutable = ended == PublishResult::Unroutable;
        if !routing.delayed.is_empty() {
            let is_taken = is_unroutable || self.routes.dialect().delays_on_publish;
            return if is_taken {
                PublishResult::Waiting
            } else {
                ended
            };
        }
        match (is_unroutable || !refused_by.is_empty()) && self.keep(message, refused_by) {
            true => PublishResult::Waiting,
            false => ended,
        }
    }

    /// In place of `enqueue`, when the broker goes down with the message between the two.
    pub fn abandon(
        &mut self,
        message: &Rc<Message>,
        routing: &Routing,
        reason: DropReason,
    ) -> PublishResult {
        for &id in routing.queues.iter().chain(&routing.cut) {
            self.report(id, message.clone(), Fate::TurnedAway(reason));
        }
        outcome(message, routing, false)
    }

    /// Routes and enqueues dead letters and released messages with no time passing, until none is left, and shows
    /// `watch` every other event. Returns how many it gave up.
    ///
    /// The cycle rule ends every loop, but queues that dead-letter to one another can still
    /// multiply a message beyond counting. So it stops at `budget`, and at `most_held` copies.
    pub fn run_dead_letters(
        &mut self,
        budget: &Budget,
        most_held: u64,
        watch: &mut dyn FnMut(Event),
    ) -> u64 {
        let (mut letters, mut events) = (VecDeque::new(), Vec::new());
        let mut given_up = 0;
        loop {
            self.drain_events(&mut events);
            for event in events.drain(..) {
                match event {
                    Event::Copy {
                        fate: Fate::Died(letter),
                        ..
                    } => letters.push_back((letter, None)),
                    Event::Released(released) => letters.push_back((released.0, Some(released.1))),
                    other => watch(other),
                }
            }
            let Some((letter, routed)) = letters.pop_front() else {
                return given_up;
            };
            if budget.is_spent() {
                given_up += 1;
            } else if let Some(routing) = routed.or_else(|| self.route(&letter).ok()) {
                let copies = routing.queues.len();
                // A long history makes every cycle check and every further death dearer.
                let weight = 1 + (letter.extra.deaths.len() + letter.headers.len()) / 32;
                budget.spend(weight * (COPY_COST * (1 + copies) + routing.cost()));
                match self.held + copies as u64 <= most_held {
                    true => _ = self.enqueue(&letter, &routing),
                    false => given_up += 1,
                }
            } else {
                self.keep(&letter, Vec::new());
            }
        }
    }
}

#[inline]
fn outcome(message: &Message, routing: &Routing, refused: bool) -> PublishResult {
    match routing.queues.is_empty() && routing.cut.is_empty() {
        true if message.mandatory => PublishResult::Returned,
        true => PublishResult::Unroutable,
        false if refused && message.extra.deaths.is_empty() => PublishResult::Nacked,
        false => PublishResult::Confirmed,
    }
}
