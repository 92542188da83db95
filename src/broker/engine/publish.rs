//! A message's way from an exchange to its queues, the same for a publish and a dead letter:
//! `route`, then `enqueue`. The caller decides only how much time passes before each.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Broker;
use crate::broker::{Budget, DropReason, Event, Fate, Message, Refusal, Routing};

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
}

impl Broker {
    /// A dead letter that is refused, as when its exchange is missing, is lost.
    pub fn route(&self, message: &Message) -> Result<Routing, Refusal> {
        self.routes.route(message)
    }

    /// Gives each queue its copy. The topology may have changed since `routing`.
    #[inline]
    pub fn enqueue(&mut self, message: &Rc<Message>, routing: &Routing) -> PublishResult {
        for &id in &routing.cut {
            self.report(id, message.clone(), Fate::TurnedAway(DropReason::Cycle));
        }
        let routes = self.routes.clone();
        let mut refused = false;
        for &id in &routing.queues {
            if self.queues.get(id.0).is_some() {
                refused |= !self.arrive(id, message, routes.settings(id));
            } else {
                self.report(
                    id,
                    message.clone(),
                    Fate::TurnedAway(DropReason::QueueDeleted),
                );
            }
        }
        outcome(message, routing, refused)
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

    /// Routes and enqueues dead letters with no time passing, until none is left, and shows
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
                    } => letters.push_back(letter),
                    other => watch(other),
                }
            }
            let Some(letter) = letters.pop_front() else {
                return given_up;
            };
            if budget.is_spent() {
                given_up += 1;
            } else if let Ok(routing) = self.route(&letter) {
                let copies = routing.queues.len();
                // A long history makes every cycle check and every further death dearer.
                let weight = 1 + (letter.deaths.len() + letter.headers.len()) / 32;
                budget.spend(weight * (COPY_COST * (1 + copies) + routing.cost()));
                match self.held + copies as u64 <= most_held {
                    true => _ = self.enqueue(&letter, &routing),
                    false => given_up += 1,
                }
            }
        }
    }
}

#[inline]
fn outcome(message: &Message, routing: &Routing, refused: bool) -> PublishResult {
    match routing.queues.is_empty() && routing.cut.is_empty() {
        true if message.mandatory => PublishResult::Returned,
        true => PublishResult::Unroutable,
        false if refused && message.deaths.is_empty() => PublishResult::Nacked,
        false => PublishResult::Confirmed,
    }
}
