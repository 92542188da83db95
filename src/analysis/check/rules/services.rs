//! What consumers publish, followed from one service to the next.

use super::{Cases, Error, Facts, Hint, Warning, graded};
use crate::analysis::chain;
use crate::broker::{Destination, ExchangeType, Message, QueueId, Set, Text};
use crate::document::service::{DIRECT_REPLY_TO, Unsent};
use crate::document::{Consumer, Id, code, exchange_name, limits};

/// A key that changes at each round never repeats, so this many visits count as a loop.
const ROUNDS: usize = 8;

#[derive(Default)]
struct Walk {
    /// Whether the messages are the scripts' own, and not made up from a binding.
    scripted: bool,
    path: Vec<(Id, Text)>,
    seen: Set<(Id, Text, Option<Text>)>,
    looping: Set<Id>,
    loops: Vec<Vec<Id>>,
    unrouted: Vec<(Id, Message)>,
    unanswerable: Vec<(Id, Text)>,
}

impl Walk {
    fn of(facts: &Facts) -> Self {
        let mut walk = Self::default();
        if !facts.document.has_services() {
            return walk;
        }
        walk.scripted = true;
        for sent in &facts.sent {
            walk.deliver(facts, sent.queues(), &sent.draft.to_message(1));
        }
        walk.scripted = false;
        for (_, queue) in facts.queues() {
            let bindings = facts.routes.bindings_to(Destination::Queue(queue));
            let keys = bindings.map(|id| &facts.routes.binding(id).routing_key);
            for key in keys.chain([&facts.routes.queue(queue).name]) {
                let message = Message {
                    routing_key: key.clone(),
                    ..Message::default()
                };
                walk.deliver(facts, &[queue], &message);
            }
        }
        walk
    }

    fn deliver(&mut self, facts: &Facts, queues: &[QueueId], message: &Message) {
        for queue in queues {
            for (id, consumer) in facts.consumers_of(facts.queue_id(*queue)) {
                if !facts.routing_work.spend(1) {
                    return;
                }
                if consumer.is_service() && self.enter(*id, message) {
                    self.handle(facts, (*id, consumer), *queue, message);
                    self.path.pop();
                }
            }
        }
    }

    /// False if this has been followed before, or closes a loop.
    fn enter(&mut self, id: Id, message: &Message) -> bool {
        let step = (id, message.routing_key.clone());
        let visits = self.path.iter().filter(|it| it.0 == id).count();
        if self.path.contains(&step) || visits >= ROUNDS {
            let last = self.path.iter().rposition(|it| it.0 == id);
            let members = self.path[last.unwrap_or(0)..].iter().map(|it| it.0);
            if !self.looping.contains(&id) {
                self.looping.extend(members.clone());
                self.loops.push(members.collect());
            }
            return false;
        }
        let is_new = self.path.len() < limits::CHAIN_DEPTH as usize
            && (self.seen).insert((id, step.1.clone(), message.extra.reply_to.clone()));
        self.path.extend(is_new.then_some(step));
        is_new
    }

    fn handle(&mut self, facts: &Facts, by: (Id, &Consumer), queue: QueueId, message: &Message) {
        for (draft, _) in chain::follow_ups(by.1, &facts.routes, queue, message) {
            let next = match draft {
                Ok(draft) => draft.to_message(1),
                Err(Unsent::NoReplyTo) if self.scripted => {
                    self.unanswerable.push((by.0, message.routing_key.clone()));
                    continue;
                }
                Err(_) => continue,
            };
            let Some(Ok(routing)) = facts.routing_work.route(&facts.routes, &next) else {
                continue;
            };
            self.deliver(facts, &routing.queues, &next);
            if self.scripted && routing.queues.is_empty() && !facts.passes_opaque(&routing) {
                self.unrouted.push((by.0, next));
            }
        }
    }
}

pub fn self_feeding(facts: &Facts, cases: &mut Cases) {
    for members in Walk::of(facts).loops {
        let round = members.iter().chain(&members[..1]);
        let names: Vec<String> = round.map(|id| facts.name(*id)).collect();
        let message = format!(
            "What {} publishes comes back to it: {}. A broker never stops that, since each round \
             is a new message. The playground cuts it after {} steps.",
            names[0],
            names.join(" → "),
            limits::CHAIN_DEPTH
        );
        let case = cases.add(Warning, members[0], message);
        case.ids.extend(&members[1..]);
    }
}

pub fn lost_follow_up(facts: &Facts, cases: &mut Cases) {
    for (id, _, consumer) in facts.document.consumers() {
        let refusal = consumer.publishes.iter().find_map(|publish| {
            let probe = Message {
                exchange: publish.exchange.clone(),
                headers: publish.headers.clone(),
                ..Message::default()
            };
            let refusal = facts.routes.admit(&probe).err();
            refusal.filter(|_| !facts.is_opaque(&publish.exchange))
        });
        if let Some(refusal) = refusal {
            let (name, reason) = (facts.name(id), refusal.reason);
            let message = format!("A broker would refuse what {name} publishes. {reason}");
            cases.add(Error, id, message);
        }
    }
    let mut told = Set::default();
    for (id, lost) in Walk::of(facts).unrouted {
        // An exchange that leads nowhere has a finding of its own.
        if facts.is_dead_end(&lost.exchange) || !told.insert(id) {
            continue;
        }
        if &*lost.routing_key == DIRECT_REPLY_TO {
            let message = format!(
                "{} replies by direct reply-to, which leads to the caller's own channel. A \
                 drawing has no channels, so draw an exclusive reply queue to see the reply.",
                facts.name(id)
            );
            cases.add(Hint, id, message);
            continue;
        }
        let message = format!(
            "{} publishes {} to {}, where it reaches no queue and is dropped.",
            facts.name(id),
            code(&lost.routing_key),
            exchange_name(&lost.exchange)
        );
        // An event that nobody has subscribed to is no mistake.
        let kind = facts
            .exchange_id(&lost.exchange)
            .and_then(|it| facts.kind(it));
        let filters = matches!(kind, Some(ExchangeType::Topic | ExchangeType::Headers));
        cases.add(graded(filters, Hint, Error), id, message);
    }
}

pub fn missing_reply_to(facts: &Facts, cases: &mut Cases) {
    let mut told = Set::default();
    for (id, key) in Walk::of(facts).unanswerable {
        if told.insert(id) {
            let message = format!(
                "{} replies to what it gets, but the message {} has no `reply_to`, so the reply \
                 has nowhere to go.",
                facts.name(id),
                code(&key)
            );
            cases.add(Warning, id, message);
        }
    }
}
