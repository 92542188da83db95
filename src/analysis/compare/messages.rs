//! One message of each kind that two topologies could treat differently.
//!
//! Every hop of a chain sees the original key and headers, so the bindings that a message could
//! meet, taken together, decide which messages are alike.

use super::{Scope, Side};
use crate::broker::{BindingId, Destination, ExchangeId, ExchangeType, Set, Table, Text, Value};
use crate::document::Draft;
use crate::order::Order;
use crate::pattern::{self, Keys, TooComplex};

/// The words in all the keys tried, times the exchanges and the parts of bindings that each may touch.
const WORK: usize = 40_000_000;
const MOST_MESSAGES: usize = 20_000;

/// What the bindings ask of a message.
#[derive(Default)]
struct Conditions<'a> {
    patterns: Vec<&'a str>,
    exact_keys: Vec<&'a str>,
    headers: Vec<&'a Table>,
    /// The most that one word of a key can cost to route.
    size: usize,
}

impl<'a> Conditions<'a> {
    /// Adds those of every exchange that a chain or an alternate could take a message to.
    fn add(&mut self, Side { routes, exchange }: Side<'a>) {
        let mut pending = Vec::from_iter(routes.find_exchange(exchange));
        let mut seen = Set::default();
        let mut bindings: Vec<BindingId> = Vec::new();
        while let Some(id) = pending.pop() {
            if !seen.insert(id.0) {
                continue;
            }
            for binding in routes.bindings_from(id) {
                bindings.push(binding);
                if let (_, Destination::Exchange(next)) = routes.binding_ends(binding) {
                    pending.push(next);
                }
            }
            pending.extend(routes.find_alternate(id));
        }
        self.size += seen.len();
        bindings.order();
        for id in bindings {
            let binding = routes.binding(id);
            self.size += 1 + words(&binding.routing_key) + binding.arguments.len();
            match routes.exchange(routes.source(id)).kind {
                ExchangeType::Topic => self.patterns.push(&binding.routing_key),
                ExchangeType::Direct => self.exact_keys.push(&binding.routing_key),
                ExchangeType::Headers => self.headers.push(&binding.arguments),
                _ => {}
            }
        }
        if seen.contains(&ExchangeId::DEFAULT.0) {
            let names = routes.queues().map(|id| &*routes.queue(id).name);
            self.exact_keys.extend(names);
        }
    }
}

/// The familiar ones come first, then the others by their headers and the length of their keys.
pub fn one_of_each_kind(before: Side, after: Side, scope: Scope) -> Result<Vec<Draft>, TooComplex> {
    let mut conditions = Conditions {
        patterns: scope.within.iter().map(|pattern| &**pattern).collect(),
        size: 1,
        ..Conditions::default()
    };
    conditions.add(after);
    conditions.add(before);
    let (mut patterns, exact_keys) = (conditions.patterns, conditions.exact_keys);
    // As patterns, exact keys keep the search from choosing one of them to stand for other keys.
    patterns.extend(exact_keys.iter().filter(|key| !pattern::has_wildcard(key)));

    let dialect = after.routes.dialect();
    let familiar = scope.familiar.iter();
    let like: Vec<&str> = familiar.map(|draft| &*draft.routing_key).collect();
    let mut keys = Keys {
        dialect,
        like: &like,
    }
    .explore(&patterns)?;
    keys.extend(exact_keys.iter().map(|key| key.to_string()));

    let all_words: usize = keys.iter().map(|key| words(key)).sum();
    let most = usize::min(
        MOST_MESSAGES / keys.len().max(1),
        WORK / conditions.size / all_words.max(1),
    );
    let header_sets = header_sets(&conditions.headers, most).ok_or(TooComplex)?;
    let is_within = |key: &str| {
        let mut within = scope.within.iter();
        scope.within.is_empty() || within.any(|it| pattern::matches(it, key, dialect))
    };
    keys.retain(|key| is_within(key));
    let mut drafts = scope.familiar.to_vec();
    drafts.retain(|draft| is_within(&draft.routing_key));
    for headers in header_sets {
        drafts.extend(keys.iter().map(|key| Draft {
            exchange: after.exchange.clone(),
            routing_key: key.as_str().into(),
            headers: headers.clone(),
            ..Draft::default()
        }));
    }
    Ok(drafts)
}

fn words(key: &str) -> usize {
    key.split('.').count()
}

/// Each header that a binding names is absent, has a value that a binding names, or has another.
fn header_sets(bindings: &[&Table], most: usize) -> Option<Vec<Table>> {
    let mut choices: Vec<(&Text, Vec<Value>)> = Vec::new();
    let pairs = bindings.iter().flat_map(|table| table.iter());
    for (name, value) in pairs.filter(|(name, _)| &***name != "x-match") {
        match choices.iter_mut().find(|(known, _)| *known == name) {
            Some((_, values)) if values.contains(value) => continue,
            Some((_, values)) => values.push(value.clone()),
            None => choices.push((name, vec![value.clone()])),
        }
        let mut counts = choices.iter().map(|(_, values)| values.len() + 2);
        counts.try_fold(1, |sets, count| Some(sets * count).filter(|n| *n <= most))?;
    }
    let mut sets = vec![Table::default()];
    for (name, mut values) in choices {
        let mut other = String::from("other");
        while values.contains(&other.as_str().into()) {
            other.push('!');
        }
        values.push(other.as_str().into());
        let without = sets.len();
        for value in values {
            for index in 0..without {
                let mut headers = sets[index].clone();
                headers.insert(name, value.clone());
                sets.push(headers);
            }
        }
    }
    (sets.len() <= most).then_some(sets)
}
