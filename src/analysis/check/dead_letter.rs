//! Where each queue's dead letters would go.

use std::rc::Rc;

use super::facts::Facts;
use crate::analysis::sample::matching_key;
use crate::broker::{Death, DeathReason, Destination, ExchangeType, Map, Message, QueueId, Text};
use crate::pattern;

/// How many different keys are tried for one queue.
const KEYS_TRIED: usize = 8;

pub struct DeadLetter {
    pub queue: QueueId,
    pub exchange: Text,
    pub key: Text,
    /// Whether the key is only an example of those that a pattern lets into the queue.
    pub is_guess: bool,
    pub reaches: Rc<[QueueId]>,
}

/// Those of one queue are adjacent. Left out are dead letters whose key cannot be known, and
/// those whose fate depends on headers.
pub fn trace(facts: &Facts) -> Vec<DeadLetter> {
    let mut scripted: Map<QueueId, Vec<(Text, bool)>> = Map::default();
    for sent in &facts.sent {
        for queue in sent.queues() {
            let settings = facts.routes.settings(*queue);
            if settings.dead_letter_exchange.is_some() {
                let keys = scripted.entry(*queue).or_default();
                note(keys, &sent.draft.routing_key, false);
            }
        }
    }
    let mut routed: Map<(Text, Text), Option<Rc<[QueueId]>>> = Map::default();
    let mut letters = Vec::new();
    for (_, queue) in facts.queues() {
        let settings = facts.routes.settings(queue);
        let Some(exchange) = &settings.dead_letter_exchange else {
            continue;
        };
        let keys = match &settings.dead_letter_key {
            Some(key) => vec![(key.clone(), false)],
            None => keys_held(facts, queue, scripted.remove(&queue).unwrap_or_default()),
        };
        for (key, is_guess) in keys {
            let known = routed.entry((exchange.clone(), key.clone()));
            if let Some(reaches) = known.or_insert_with(|| route(facts, exchange, &key)) {
                letters.push(DeadLetter {
                    queue,
                    exchange: exchange.clone(),
                    key,
                    is_guess,
                    reaches: reaches.clone(),
                });
            }
        }
    }
    letters
}

fn note(keys: &mut Vec<(Text, bool)>, key: &Text, is_guess: bool) {
    if keys.len() < KEYS_TRIED && keys.iter().all(|(known, _)| known != key) {
        keys.push((key.clone(), is_guess));
    }
}

/// Adds the keys that a queue's bindings let in. With no bindings, its own name is the only way in.
fn keys_held(facts: &Facts, queue: QueueId, mut keys: Vec<(Text, bool)>) -> Vec<(Text, bool)> {
    let routes = &facts.routes;
    let mut bindings = routes.bindings_to(Destination::Queue(queue)).peekable();
    if bindings.peek().is_none() {
        note(&mut keys, &routes.queue(queue).name, false);
    }
    for binding in bindings.take(KEYS_TRIED) {
        let kind = routes.exchange(routes.source(binding)).kind;
        let bound = &routes.binding(binding).routing_key;
        if let Some(key) = matching_key(kind, bound) {
            let is_guess = kind == ExchangeType::Topic && pattern::has_wildcard(bound);
            note(&mut keys, &key, is_guess);
        }
    }
    keys
}

pub fn route(facts: &Facts, exchange: &Text, key: &Text) -> Option<Rc<[QueueId]>> {
    let message = Message {
        exchange: exchange.clone(),
        routing_key: key.clone(),
        // Only a dead letter may enter an internal exchange. Loops are for the rules to find.
        deaths: vec![Death {
            queue: Text::default(),
            reason: DeathReason::Rejected,
            count: 1,
        }],
        ..Message::default()
    };
    let routes = &facts.routes;
    let routing = facts.dead_letter_work.route(routes, &message)?.ok()?;
    let reads_headers = |id| routes.exchange(id).kind == ExchangeType::Headers;
    let is_unknown = routing.exchanges().any(reads_headers) || facts.passes_opaque(&routing);
    (!is_unknown).then(|| routing.queues.into())
}
