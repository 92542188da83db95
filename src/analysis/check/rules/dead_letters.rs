//! Dead letters that are lost, loop or multiply.

use super::{Cases, Error, Facts, Hint, Warning, graded};
use crate::analysis::check::dead_letter::{self, DeadLetter};
use crate::broker::{ExchangeType, Map, QueueId, Set, Text};
use crate::document::{Queue, code, count, exchange_name};

/// The most steps followed from one queue in search of a loop.
const LOOP_STEPS: usize = 64;

fn by_queue<'a>(facts: &'a Facts) -> impl Iterator<Item = &'a [DeadLetter]> {
    facts.dead_letters.chunk_by(|a, b| a.queue == b.queue)
}

pub fn missing_exchange(facts: &Facts, cases: &mut Cases) {
    for (id, queue) in facts.queues() {
        let Some(name) = facts.routes.settings(queue).dead_letter_exchange.clone() else {
            continue;
        };
        if facts.routes.find_exchange(&name).is_some() || facts.exchange_id(&name).is_some() {
            continue;
        }
        let message = format!(
            "{} dead-letters to {}, but no exchange has that name, and naming one does not create \
             it. Its dead letters are lost, with no error.{}",
            facts.name(id),
            code(&name),
            match facts.routes.find_queue(&name) {
                Some(_) => " A queue has that name: to reach it, use the exchange `\"\"` with the name as the key.".into(),
                None => facts.did_you_mean(&name, true),
            }
        );
        let case = cases.add(Error, id, message);
        if !name.starts_with("amq.") {
            case.fix("Create it, with a queue", move |r| {
                r.add_catch_all(&name, id)
            });
        }
    }
}

pub fn unroutable(facts: &Facts, cases: &mut Cases) {
    let mut lost: Map<QueueId, &DeadLetter> = Map::default();
    for letters in by_queue(facts) {
        let is_delay = facts.routes.settings(letters[0].queue).ttl.is_some();
        let is_lost = |it: &&DeadLetter| {
            it.reaches.is_empty() && !(is_delay && dead_letter::may_be_routed(facts, it))
        };
        let surest = letters
            .iter()
            .filter(is_lost)
            .min_by_key(|it| it.guessed_from.is_some());
        lost.extend(surest.map(|it| (it.queue, it)));
    }
    let mut caught = Set::default();
    for (id, queue) in facts.queues() {
        let Some(exchange) = &facts.routes.settings(queue).dead_letter_exchange else {
            continue;
        };
        let letter = lost.get(&queue);
        let (severity, fate) = match letter {
            _ if facts.is_dead_end(exchange) => (Error, ", which leads to no queue".into()),
            Some(letter) => (
                graded(letter.guessed_from.is_some(), Warning, Error),
                format!(
                    " with {} {}, which {}",
                    if letter.guessed_from.is_some() {
                        "keys such as"
                    } else {
                        "the key"
                    },
                    code(&letter.key),
                    if exchange.is_empty() {
                        "is no queue's name"
                    } else {
                        "leads to no queue"
                    }
                ),
            ),
            None => continue,
        };
        let (name, target) = (facts.name(id), exchange_name(exchange));
        let message = format!("Dead letters from {name} go to {target}{fate}: they are lost.");
        let case = cases.add(severity, id, message);
        let key: Text = letter.map_or_else(Text::default, |letter| letter.key.clone());
        let drawn = facts.exchange_id(exchange);
        let kind = drawn.and_then(|id| facts.kind(id)).unwrap_or_default();
        let is_direct = kind == ExchangeType::Direct;
        let new_queue_gets_them = match kind {
            ExchangeType::Direct => letter.is_some(),
            kind if kind.picks_one() => facts
                .routes
                .find_exchange(exchange)
                .is_some_and(|id| facts.routes.bindings_from(id).next().is_none()),
            _ => true,
        };
        if !caught.insert((exchange, is_direct.then(|| key.clone()))) {
            continue;
        }
        if exchange.is_empty() {
            if !key.is_empty() && !key.starts_with("amq.") {
                case.fix("Add a queue for them", move |r| {
                    r.add_queue(&key, Queue::default(), id);
                });
            }
        } else if let Some(drawn) = drawn.filter(|_| new_queue_gets_them) {
            case.fix("Add a queue for them", move |r| {
                r.bind_new_queue(drawn, &key)
            });
        }
    }
}

/// A consumer may reject the message on its way round, and then the loop is the usual retry.
fn only_expires(facts: &Facts, queue: QueueId) -> bool {
    expires(facts, queue) && facts.consumers_of(facts.queue_id(queue)).is_empty()
}

fn expires(facts: &Facts, queue: QueueId) -> bool {
    facts.routes.settings(queue).ttl.is_some()
}

/// The queue from which a dead letter would come back to its own, through those that pass it on.
fn closes_loop(
    facts: &Facts,
    letter: &DeadLetter,
    passes: fn(&Facts, QueueId) -> bool,
) -> Option<QueueId> {
    let mut pending = vec![(letter.queue, letter.key.clone(), letter.reaches.clone())];
    let mut seen = Set::default();
    while let Some((from, key, reaches)) = pending.pop() {
        if !facts.dead_letter_work.spend(reaches.len()) {
            return None;
        }
        if reaches.contains(&letter.queue) {
            return Some(from);
        }
        for next in reaches.iter().filter(|queue| passes(facts, **queue)) {
            let settings = facts.routes.settings(*next);
            if let Some(exchange) = &settings.dead_letter_exchange
                && seen.len() < LOOP_STEPS
                && seen.insert(*next)
            {
                let key = settings.dead_letter_key.as_ref().unwrap_or(&key);
                let reaches = dead_letter::route(facts, exchange, key);
                pending.extend(reaches.map(|reaches| (*next, key.clone(), reaches)));
            }
        }
    }
    None
}

pub fn expiry_loop(facts: &Facts, cases: &mut Cases) {
    let (mut reported, shows_clients) = (Set::default(), facts.shows_clients());
    for letters in by_queue(facts) {
        let queue = letters[0].queue;
        if !expires(facts, queue) || reported.contains(&queue) {
            continue;
        }
        let closing = |passes| {
            letters
                .iter()
                .find_map(|letter| closes_loop(facts, letter, passes))
        };
        let certain = (shows_clients && only_expires(facts, queue))
            .then(|| closing(only_expires))
            .flatten();
        // `to_itself` tells of a loop of one queue that may have a consumer.
        let Some(last) = certain.or_else(|| closing(expires).filter(|last| *last != queue)) else {
            continue;
        };
        reported.insert(last);
        let (id, last) = (facts.queue_id(queue), facts.queue_id(last));
        let message = format!(
            "A message that expires in {0} would return to it{1} through expiry alone. A broker \
             drops it instead. A retry loop goes on only if a consumer rejects the message each \
             time round, before it expires.",
            facts.name(id),
            if last == id {
                String::new()
            } else {
                format!(" from {}", facts.name(last))
            }
        );
        cases
            .add(graded(certain.is_some(), Error, Hint), id, message)
            .with(last);
    }
}

pub fn to_itself(facts: &Facts, cases: &mut Cases) {
    let shows_clients = facts.shows_clients();
    for letters in by_queue(facts).filter(|it| !(shows_clients && only_expires(facts, it[0].queue)))
    {
        let returns = |letter: &&DeadLetter| {
            facts.dead_letter_work.spend(letter.reaches.len() / 16)
                && letter.reaches.contains(&letter.queue)
        };
        if let Some(letter) = letters.iter().find(returns) {
            let id = facts.queue_id(letter.queue);
            let message = format!(
                "Dead letters from {} go to {}, which routes them straight back. A rejected \
                 message returns at once, without end, and an expired one is dropped.",
                facts.name(id),
                exchange_name(&letter.exchange)
            );
            cases.add(Warning, id, message);
        }
    }
}

pub fn copied(facts: &Facts, cases: &mut Cases) {
    let feeders = super::retries::senders(facts);
    let mut senders: Map<(&str, &str), usize> = Map::default();
    for letter in &facts.dead_letters {
        *senders.entry((&letter.exchange, &letter.key)).or_default() += 1;
    }
    for letters in by_queue(facts) {
        let Some(letter) = letters.iter().find(|letter| letter.reaches.len() > 1) else {
            continue;
        };
        let id = facts.queue_id(letter.queue);
        let mut message = format!(
            "A dead letter is routed like any other message, so one from {} is copied to {}: {}. \
             To reach just one, give it a dead-letter routing key that only one binding matches.",
            facts.name(id),
            count(letter.reaches.len() as u64, "queue"),
            facts.queue_names(&letter.reaches)
        );
        // When queues share the route, one's failures land among another's.
        let is_shared = senders[&(&*letter.exchange, &*letter.key)] > 1;
        let is_sender =
            |queue: &QueueId| letter.reaches.iter().take(LOOP_STEPS).any(|it| it == queue);
        let mut retried = feeders
            .get(&letter.queue)
            .into_iter()
            .flatten()
            .take(LOOP_STEPS);
        let is_retry = expires(facts, letter.queue) && retried.any(is_sender);
        if is_retry {
            message += " As it is, a retry also reaches the queues where the message did not fail, as a duplicate.";
        }
        cases.add(graded(is_shared || is_retry, Warning, Hint), id, message);
    }
}
