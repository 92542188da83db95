//! Why one queue was reached, or not.

use super::{Standing, Step, Why, exchange_name, type_name};
use crate::broker::{Destination, ExchangeId, Hop, QueueId, Text, Via};
use crate::document::{code, count};
use crate::order::Order;

/// The hops of one chain that are told, counted back from the queue.
const HOPS: usize = 8;
/// The further bindings of one queue that are told.
const BINDINGS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Reason<'a> {
    pub queue: Text,
    pub reached: bool,
    /// This and `closing` may be empty.
    pub opening: String,
    pub steps: Vec<Step<'a>>,
    pub closing: String,
}

impl Reason<'_> {
    /// All of it, as text.
    pub fn sentence(&self) -> String {
        let mut parts = vec![self.opening.clone()];
        let mut introduced = String::new();
        for step in &self.steps {
            let (to, kind, from) = (code(&step.to), type_name(step.kind), code(&step.from));
            let introduction = format!("{to} is bound to the {kind} exchange {from}.");
            if matches!(step.via, Via::Binding(_)) && introduction != introduced {
                parts.push(introduction.clone());
                introduced = introduction;
            }
            parts.push(step.text.clone());
        }
        parts.push(self.closing.clone());
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }
}

impl<'a> Why<'a> {
    pub fn reason(&self, queue: QueueId) -> Reason<'a> {
        let standing = self.standing(queue);
        let mut reason = Reason {
            queue: self.routes.queue(queue).name.clone(),
            reached: standing == Standing::Reached,
            opening: String::new(),
            steps: Vec::new(),
            closing: String::new(),
        };
        match standing {
            Standing::Reached => self.tell_arrival(queue, &mut reason),
            Standing::Cut => {
                self.tell_arrival(queue, &mut reason);
                reason.closing = format!(
                    "But the message has already died in {}, and no consumer has rejected it since. The broker drops this copy, so that it cannot go round for ever.",
                    code(&reason.queue)
                );
            }
            Standing::Missed => self.tell_misses(queue, &mut reason),
            Standing::Beyond | Standing::Elsewhere | Standing::Unbound => {
                self.tell_distance(queue, &mut reason)
            }
        }
        match self
            .ghosts
            .before_queue
            .get(&reason.queue)
            .or_else(|| self.ghost_on_the_way(queue))
        {
            Some(ghost) if standing == Standing::Unbound => reason.opening.clone_from(ghost),
            Some(ghost) if !reason.reached => append(&mut reason.closing, ghost),
            _ => {}
        }
        reason
    }

    /// A refused binding into an exchange that the queue is bound to, and that the message missed.
    fn ghost_on_the_way(&self, queue: QueueId) -> Option<&String> {
        let sources = self
            .routes
            .bindings_to(Destination::Queue(queue))
            .map(|id| self.routes.source(id));
        let mut missed = sources.filter(|id| !self.exits.contains_key(id));
        missed.find_map(|id| {
            self.ghosts
                .before_exchange
                .get(&self.routes.exchange(id).name)
        })
    }

    /// How the message came to an exchange, in a sentence for each of the last hops.
    fn way_to(&self, mut at: ExchangeId) -> String {
        let mut way = Vec::new();
        while at != self.routing.start && way.len() < HOPS {
            let hop = &self.routing.hops[self.arrivals[&Destination::Exchange(at)][0]];
            way.insert(
                0,
                match hop.via {
                    Via::Alternate => self.step(hop.from, hop.via, hop.to).text,
                    _ => format!(
                        "{} passed the message to {}.",
                        code(&self.routes.exchange(hop.from).name),
                        code(self.routes.name(hop.to))
                    ),
                },
            );
            at = hop.from;
        }
        way.join(" ")
    }

    /// Where an exchange that matched nothing sent the message instead.
    fn fall_from(&self, from: ExchangeId) -> Option<String> {
        let (exits, name) = (self.exits.get(&from)?, self.routes.alternate(from)?);
        match self.routes.find_alternate(from) {
            Some(to) => exits.fell_back.then(|| {
                self.step(from, Via::Alternate, Destination::Exchange(to))
                    .text
            }),
            None => exits.matched.is_none().then(|| {
                format!(
                    "The alternate exchange, {}, is not on the broker.",
                    code(name)
                )
            }),
        }
    }

    fn tell_arrival(&self, queue: QueueId, reason: &mut Reason<'a>) {
        let told = |hop: &Hop| self.step(hop.from, hop.via, hop.to);
        let mut at = Destination::Queue(queue);
        while at != Destination::Exchange(self.routing.start) {
            if reason.steps.len() == HOPS {
                reason.opening = format!(
                    "The message came to {} through a longer chain.",
                    exchange_name(self.routes.name(at))
                );
                break;
            }
            let hop = &self.routing.hops[self.arrivals[&at][0]];
            reason.steps.insert(0, told(hop));
            at = Destination::Exchange(hop.from);
        }
        let again = &self.arrivals[&Destination::Queue(queue)][1..];
        let shown = again.iter().take(BINDINGS);
        reason
            .steps
            .extend(shown.map(|place| told(&self.routing.hops[*place])));
        if !again.is_empty() {
            let matches = count(again.len() as u64 + 1, "binding");
            reason.closing =
                format!("{matches} matched, but a queue gets only one copy of a message.");
        }
    }

    fn tell_misses(&self, queue: QueueId, reason: &mut Reason<'a>) {
        let to = Destination::Queue(queue);
        let mut tried: Vec<_> = self.tried_bindings(queue).collect();
        tried.order_by_score(|id| self.distance(*id) as f64);
        for id in tried.iter().take(BINDINGS) {
            let from = self.routes.source(*id);
            reason.steps.push(self.step(from, Via::Binding(*id), to));
        }
        if self.went_by_name() {
            reason
                .steps
                .push(self.step(ExchangeId::DEFAULT, Via::Default, to));
        }
        if tried.len() > BINDINGS {
            reason.closing = format!(
                "None of its {} matches; these are the nearest.",
                count(tried.len() as u64, "binding")
            );
        }
        if let Some(nearest) = tried.first().map(|id| self.routes.source(*id)) {
            reason.opening = self.way_to(nearest);
            append(
                &mut reason.closing,
                &self.fall_from(nearest).unwrap_or_default(),
            );
        }
    }

    /// For a queue that is bound to no exchange that had the message.
    fn tell_distance(&self, queue: QueueId, reason: &mut Reason<'a>) {
        let name = code(&reason.queue);
        let sources = || {
            let bindings = self.routes.bindings_to(Destination::Queue(queue));
            bindings.map(|id| self.routes.source(id))
        };
        let named = |id: ExchangeId| code(&self.routes.exchange(id).name);
        let stopped = sources().find_map(|source| Some((source, *self.stops.get(&source)?)));
        reason.opening = if let Some((source, stop)) = stopped {
            reason.steps.push(self.step(stop.from, stop.via, stop.to));
            reason.closing = self.fall_from(stop.from).unwrap_or_default();
            let mut early = match stop.to == Destination::Exchange(source) {
                true => String::new(),
                false => format!(
                    " The way there leads through {}.",
                    code(self.routes.name(stop.to))
                ),
            };
            if stop.from != self.routing.start {
                early = format!("{early} {}", self.way_to(stop.from));
            }
            format!(
                "{name} is bound to {}, and the message never got there.{early}",
                named(source)
            )
        } else if let Some(source) = sources().next() {
            let others = if sources().all(|other| other == source) {
                ""
            } else {
                " and to other exchanges"
            };
            format!(
                "{name} is bound to {}{others}, and nothing leads there from {}.",
                named(source),
                named(self.routing.start)
            )
        } else {
            format!(
                "{name} is not bound to any exchange. Only the default exchange reaches it, with its name as the key."
            )
        };
    }
}

fn append(text: &mut String, sentence: &str) {
    *text = format!("{text} {sentence}").trim().into();
}
