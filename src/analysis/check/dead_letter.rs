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
    /// The pattern that lets messages in, if the key is only an example of it.
    pub guessed_from: Option<Text>,
    pub reaches: Rc<[QueueId]>,
}

/// Keys, each with the pattern that it was guessed from.
type Keys = Vec<(Text, Option<Text>)>;

/// Those of one queue are adjacent. Left out are dead letters whose key cannot be known, and
/// those whose fate depends on headers.
pub fn trace(facts: &Facts) -> Vec<DeadLetter> {
    let mut arriving: Map<QueueId, Keys> = Map::default();
    let mut arrive = |queues: &[QueueId], key: &Text, guessed_from: &Option<Text>| {
        for queue in queues
            .iter()
            .filter(|it| facts.routes.settings(**it).dead_letter_exchange.is_some())
        {
            note(
                arriving.entry(*queue).or_default(),
                key,
                guessed_from.clone(),
            );
        }
    };
    for sent in &facts.sent {
        arrive(sent.queues(), &sent.draft.routing_key, &None);
    }
    // A dead letter keeps its key in the next queue, which is how a retry finds its way back.
    let mut routed = Map::default();
    for letter in letters(facts, &Map::default(), &mut routed) {
        if facts.dead_letter_work.spend(letter.reaches.len() / 16) {
            arrive(&letter.reaches, &letter.key, &letter.guessed_from);
        }
    }
    letters(facts, &arriving, &mut routed)
}

type Routed = Map<(Text, Text), Option<Rc<[QueueId]>>>;

fn letters(facts: &Facts, arriving: &Map<QueueId, Keys>, routed: &mut Routed) -> Vec<DeadLetter> {
    let mut letters = Vec::new();
    for (_, queue) in facts.queues() {
        let settings = facts.routes.settings(queue);
        let Some(exchange) = &settings.dead_letter_exchange else {
            continue;
        };
        let keys = match &settings.dead_letter_key {
            Some(key) => vec![(key.clone(), None)],
            None => keys_held(
                facts,
                queue,
                arriving.get(&queue).cloned().unwrap_or_default(),
            ),
        };
        for (key, guessed_from) in keys {
            let known = routed.entry((exchange.clone(), key.clone()));
            if let Some(reaches) = known.or_insert_with(|| route(facts, exchange, &key)) {
                let (exchange, reaches) = (exchange.clone(), reaches.clone());
                letters.push(DeadLetter {
                    queue,
                    exchange,
                    key,
                    guessed_from,
                    reaches,
                });
            }
        }
    }
    letters
}

fn note(keys: &mut Keys, key: &Text, guessed_from: Option<Text>) {
    if keys.len() < KEYS_TRIED && keys.iter().all(|(known, _)| known != key) {
        keys.push((key.clone(), guessed_from));
    }
}

/// Adds the keys that a queue's bindings let in. With no bindings, its own name is the only way in.
fn keys_held(facts: &Facts, queue: QueueId, mut keys: Keys) -> Keys {
    let routes = &facts.routes;
    let mut bindings = routes.bindings_to(Destination::Queue(queue)).peekable();
    if bindings.peek().is_none() {
        note(&mut keys, &routes.queue(queue).name, None);
    }
    let is_known = !keys.is_empty();
    for binding in bindings.take(KEYS_TRIED) {
        let kind = routes.exchange(routes.source(binding)).kind;
        let bound = &routes.binding(binding).routing_key;
        let is_guess = kind == ExchangeType::Topic && pattern::has_wildcard(bound);
        // `#` tells nothing, where something else does.
        if let Some(key) =
            matching_key(kind, bound).filter(|_| !(is_known && is_guess && &**bound == "#"))
        {
            note(&mut keys, &key, is_guess.then(|| bound.clone()));
        }
    }
    keys
}

/// Whether some key that its pattern stands for matches a binding of its exchange, as in a ladder
/// of delays, where each queue's pattern names only its own digit of the key.
pub fn may_be_routed(facts: &Facts, letter: &DeadLetter) -> bool {
    let routes = &facts.routes;
    let (Some(held), Some(exchange)) =
        (&letter.guessed_from, routes.find_exchange(&letter.exchange))
    else {
        return false;
    };
    let (dialect, is_topic) = (
        facts.dialect(),
        routes.exchange(exchange).kind == ExchangeType::Topic,
    );
    routes.bindings_from(exchange).any(|binding| {
        let bound = &routes.binding(binding).routing_key;
        !facts
            .dead_letter_work
            .spend(1 + held.len() * bound.len() / 16)
            || match is_topic {
                true => pattern::overlap(held, bound),
                false => pattern::matches(held, bound, dialect),
            }
    })
}

pub fn route(facts: &Facts, exchange: &Text, key: &Text) -> Option<Rc<[QueueId]>> {
    let mut message = Message {
        exchange: exchange.clone(),
        routing_key: key.clone(),
        ..Message::default()
    };
    // Only a dead letter may enter an internal exchange. Loops are for the rules to find.
    message.extra.deaths.push(Death {
        queue: Text::default(),
        reason: DeathReason::Rejected,
        count: 1,
    });
    let routes = &facts.routes;
    let routing = facts.dead_letter_work.route(routes, &message)?.ok()?;
    let reads_headers = |id| routes.exchange(id).kind == ExchangeType::Headers;
    let is_unknown = routing.exchanges().any(reads_headers) || facts.passes_opaque(&routing);
    (!is_unknown).then(|| routing.queues.into())
}
