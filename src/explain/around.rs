//! Questions about a topology at rest: what reaches a queue, where its failures go, and who would
//! get a key.

use super::{exchange_name, queue_names, type_name};
use crate::broker::{
    Death, DeathReason, Destination, ExchangeId, ExchangeType, Message, QueueId, Routes, Routing,
    Set, Text,
};
use crate::document::{code, count, duration, list};
use crate::pattern;

/// In comparisons and hops. These are asked at each keystroke.
const WORK: usize = 100_000;
const MOST_KEYS: usize = 8;
const MOST_LINES: usize = 4;

#[derive(Default)]
pub struct Around {
    pub reached_by: Vec<String>,
    pub failures: Vec<String>,
    /// What dead letters tie to the queue, and the queues that are named after it.
    pub related: Vec<Destination>,
}

pub fn around(routes: &Routes, queue: QueueId) -> Around {
    let (mut around, mut work) = (Around::default(), WORK);
    around.tell_bindings(routes, queue);
    around.follow_failures(routes, queue, &mut work);
    around.find_dead_letter_sources(routes, queue, &mut work);
    if work == 0 {
        around
            .reached_by
            .push("There were too many dead letters to follow them all.".into());
    }
    if around.reached_by.is_empty() {
        around.reached_by.push("No exchange is bound to it. Only the default exchange reaches it, with its name as the key.".into());
    }
    around
}

#[derive(Default)]
pub struct Takers {
    /// From each exchange that reads keys and has a queue for this one.
    pub routings: Vec<Routing>,
    /// From those that would do the same with any key, as one that is bound with `#` does.
    pub indifferent: Vec<Routing>,
    pub stopped_short: bool,
}

pub fn takers(routes: &Routes, key: &str) -> Takers {
    let (mut takers, mut work) = (Takers::default(), WORK);
    for id in routes.exchanges().filter(|id| *id != ExchangeId::DEFAULT) {
        let exchange = routes.exchange(id);
        let reads_keys = matches!(
            exchange.kind,
            ExchangeType::Direct | ExchangeType::Topic | ExchangeType::ConsistentHash
        );
        let mut sent = |key: &str| route(routes, &exchange.name, key.into(), &mut work);
        let Some(routing) = reads_keys
            .then(|| sent(key))
            .flatten()
            .filter(|it| !it.queues.is_empty())
        else {
            continue;
        };
        match sent("\0").is_some_and(|other| other.queues == routing.queues) {
            true => takers.indifferent.push(routing),
            false => takers.routings.push(routing),
        }
    }
    takers.stopped_short = work == 0;
    takers
}

/// As a dead letter, which may enter an internal exchange too.
fn route(routes: &Routes, exchange: &Text, routing_key: Text, work: &mut usize) -> Option<Routing> {
    *work = work.checked_sub(1)?;
    let death = Death {
        queue: Text::default(),
        reason: DeathReason::Rejected,
        count: 1,
    };
    let mut message = Message {
        exchange: exchange.clone(),
        routing_key,
        ..Message::default()
    };
    message.extra.deaths.push(death);
    let routing = routes.route(&message).ok()?;
    *work = work.saturating_sub(routing.effort + routing.hops.len());
    Some(routing)
}

/// The keys that a queue's bindings let in, one for each pattern.
fn keys_held(routes: &Routes, queue: QueueId) -> Vec<Text> {
    let key = |id| match routes.exchange(routes.source(id)).kind {
        ExchangeType::Topic => pattern::example(&routes.binding(id).routing_key).into(),
        _ => routes.binding(id).routing_key.clone(),
    };
    let mut keys: Vec<Text> = routes
        .bindings_to(Destination::Queue(queue))
        .take(MOST_KEYS)
        .map(key)
        .collect();
    if keys.is_empty() {
        keys.push(routes.queue(queue).name.clone());
    }
    keys
}

/// The exchanges and queues that its dead letters come to.
fn dead_letters(routes: &Routes, queue: QueueId, work: &mut usize) -> Vec<Destination> {
    let settings = routes.settings(queue);
    let Some(exchange) = settings.dead_letter_exchange.as_ref().filter(|_| *work > 0) else {
        return Vec::new();
    };
    let keys = settings
        .dead_letter_key
        .clone()
        .map_or_else(|| keys_held(routes, queue), |key| vec![key]);
    let (mut seen, mut reached) = (Set::default(), Vec::new());
    for routing in keys
        .into_iter()
        .filter_map(|key| route(routes, exchange, key, work))
    {
        let onward = routing.hops.iter().map(|hop| hop.to);
        reached.extend(
            onward
                .chain([Destination::Exchange(routing.start)])
                .filter(|to| seen.insert(*to)),
        );
    }
    reached
}

impl Around {
    fn tell_bindings(&mut self, routes: &Routes, queue: QueueId) {
        let bindings = || routes.bindings_to(Destination::Queue(queue));
        let mut seen = Set::default();
        let mut sources = bindings()
            .map(|id| routes.source(id))
            .filter(|id| seen.insert(*id));
        for source in sources.by_ref().take(MOST_LINES) {
            let own = bindings().filter(|id| routes.source(*id) == source);
            let keys: Vec<String> = own
                .map(|id| code(&routes.binding(id).routing_key))
                .collect();
            let exchange = routes.exchange(source);
            let what = match exchange.kind {
                ExchangeType::Direct => format!(
                    "what has the key {}",
                    list(&keys).replace("` and `", "` or `")
                ),
                ExchangeType::Topic => {
                    format!("what matches {}", list(&keys).replace("` and `", "` or `"))
                }
                ExchangeType::Fanout => "everything".into(),
                ExchangeType::Headers => "what has the right headers".into(),
                _ => "a share of its messages".into(),
            };
            let (name, kind) = (code(&exchange.name), type_name(exchange.kind));
            self.reached_by
                .push(format!("The {kind} exchange {name} sends it {what}."));
        }
        let more = sources.count() as u64;
        self.reached_by
            .extend((more > 0).then(|| format!("And {}.", count(more, "more exchange"))));
    }

    fn find_dead_letter_sources(&mut self, routes: &Routes, queue: QueueId, work: &mut usize) {
        let own = Destination::Queue(queue);
        let feeds =
            |other: &QueueId| *other != queue && dead_letters(routes, *other, work).contains(&own);
        let sources: Vec<QueueId> = routes.queues().filter(feeds).collect();
        if !sources.is_empty() {
            self.reached_by.push(format!(
                "It gets the dead letters of {}.",
                queue_names(routes, &sources, code)
            ));
            self.related
                .extend(sources.into_iter().take(MOST_KEYS).map(Destination::Queue));
        }
    }

    fn follow_failures(&mut self, routes: &Routes, queue: QueueId, work: &mut usize) {
        let (mut chain, mut done) = (vec![queue], 0);
        while let Some(&from) = chain.get(done).filter(|_| self.failures.len() < MOST_LINES) {
            done += 1;
            let settings = routes.settings(from);
            let Some(exchange) = &settings.dead_letter_exchange else {
                continue;
            };
            let reached = dead_letters(routes, from, work);
            let queues = reached.iter().filter_map(|to| match to {
                Destination::Queue(queue) => Some(*queue),
                Destination::Exchange(_) => None,
            });
            let queues: Vec<QueueId> = queues.collect();
            let is_by_headers = |to: &Destination| matches!(to, Destination::Exchange(id) if routes.exchange(*id).kind == ExchangeType::Headers);
            let end = match &queues[..] {
                _ if reached.iter().any(is_by_headers) => ", where its headers decide".into(),
                [] if routes.find_exchange(exchange).is_none() => {
                    ", which does not exist, and is lost".into()
                }
                [] if settings.dead_letter_key.is_some() => {
                    ", which has no queue for it, and is lost".into()
                }
                [] => ", which has no queue for the keys that this one is bound with".into(),
                [only] if *only == queue => {
                    format!(", and back to {}", code(&routes.queue(queue).name))
                }
                _ => format!(", and on to {}", queue_names(routes, &queues, code)),
            };
            let start = match (from == queue, settings.ttl) {
                (true, _) => "What is rejected or expires".to_string(),
                (false, Some(ttl)) => format!(
                    "After {} in {}, it",
                    duration(ttl),
                    code(&routes.queue(from).name)
                ),
                (false, None) => format!("What fails in {}", code(&routes.queue(from).name)),
            };
            let key = settings
                .dead_letter_key
                .as_ref()
                .map(|key| format!(" as {}", code(key)));
            self.failures.push(format!(
                "{start} goes to {}{}{end}.",
                exchange_name(exchange),
                key.unwrap_or_default()
            ));
            self.related.extend(reached.into_iter().take(2 * MOST_KEYS));
            for next in queues.into_iter().take(MOST_KEYS) {
                chain.extend((!chain.contains(&next)).then_some(next));
            }
        }
        if self.failures.is_empty() {
            self.failures.push(
                "It has no dead-letter exchange, so the broker drops what is rejected or expires."
                    .into(),
            );
            self.find_namesakes(routes, queue);
        }
    }

    fn find_namesakes(&mut self, routes: &Routes, queue: QueueId) {
        let is_for_failures = |other: &QueueId| {
            let suffix = routes
                .queue(*other)
                .name
                .strip_prefix(&*routes.queue(queue).name);
            let suffix = suffix
                .and_then(|it| it.strip_prefix(['.', '-', '_']))
                .unwrap_or_default();
            let words = ["err", "dlq", "dead", "fail", "retry", "park"];
            words
                .iter()
                .any(|word| suffix.to_ascii_lowercase().starts_with(word))
        };
        let found: Vec<QueueId> = routes
            .queues()
            .filter(is_for_failures)
            .take(MOST_LINES)
            .collect();
        if !found.is_empty() {
            self.failures.push(format!(
                "By name, they are meant for {}, but a consumer has to publish them there itself.",
                queue_names(routes, &found, code)
            ));
            self.related
                .extend(found.into_iter().map(Destination::Queue));
        }
    }
}
