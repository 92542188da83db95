//! Help while a key is being typed. It runs on every keystroke.

use super::queue_names;
use super::why::links_from;
use crate::broker::{Destination, ExchangeId, ExchangeType, Routes, Routing, Set, Via};
use crate::document::Document;
use crate::pattern::{Keys, is_wildcard};

/// `would reach garage`, in plain text.
pub fn preview(routes: &Routes, routing: &Routing) -> String {
    match &routing.queues[..] {
        [] => "would reach no queue".into(),
        queues => format!(
            "would reach {}",
            queue_names(routes, queues, str::to_string)
        ),
    }
}

/// The different keys of the producers' messages to an exchange. If none goes straight there,
/// it is further down a chain, and all of them count.
pub fn saved_keys<'a>(document: &'a Document, exchange: &str) -> Vec<&'a str> {
    let is_sent_to = document.drafts().any(|draft| &*draft.exchange == exchange);
    let mut seen: Set<&str> = Set::default();
    let sent = document
        .drafts()
        .filter(|draft| !is_sent_to || &*draft.exchange == exchange);
    sent.map(|draft| &*draft.routing_key)
        .filter(|key| seen.insert(key))
        .collect()
}

/// Keys that go on from `typed` and match a binding of the exchange, or of one that it leads to.
/// Wildcards are filled with words of the `known` keys.
pub fn suggest_keys(
    routes: &Routes,
    exchange: &str,
    typed: &str,
    known: &[&str],
    most: usize,
) -> Vec<String> {
    let keys = Keys {
        dialect: routes.dialect(),
        like: known,
    };
    let mut found: Vec<String> = Vec::new();
    let mut is_full_with = |key: Option<String>| {
        found.extend(key.filter(|key| key != typed && !found.contains(key)));
        found.len() >= most
    };
    let exact = |key: &str| key.starts_with(typed).then(|| key.to_string());
    let mut pending: Vec<ExchangeId> = routes.find_exchange(exchange).into_iter().collect();
    let mut seen: Set<ExchangeId> = pending.iter().copied().collect();
    if exchange.is_empty() {
        routes
            .queues()
            .any(|id| is_full_with(exact(&routes.queue(id).name)));
    }
    'walk: while let Some(from) = pending.pop() {
        let kind = routes.exchange(from).kind;
        for link in links_from(routes, from) {
            let key = match (link.via, kind) {
                (Via::Binding(id), ExchangeType::Direct) => exact(&routes.binding(id).routing_key),
                (Via::Binding(id), ExchangeType::Topic) => {
                    completed(&routes.binding(id).routing_key, typed, keys)
                }
                _ => None,
            };
            if is_full_with(key) {
                break 'walk;
            }
            if let Destination::Exchange(to) = link.to
                && seen.insert(to)
            {
                pending.push(to);
            }
        }
    }
    found.truncate(most);
    found
}

/// A key that starts with `typed` and matches the pattern. Nothing is allocated unless there is one.
fn completed(pattern: &str, typed: &str, keys: Keys) -> Option<String> {
    let words = || keys.dialect.pattern_words(pattern).take(127).enumerate();
    // Each bit is a place in the pattern.
    let places = |test: &dyn Fn(&str) -> bool| {
        words().fold(0u128, |bits, (at, word)| {
            bits | u128::from(test(word)) << at
        })
    };
    let hashes = places(&|word| word == "#");
    // A `#` may take no word. Adding carries a place across each run of them, and the xor marks the way.
    let closed = |bits: u128| bits | (((bits & hashes) + hashes) ^ hashes);

    let (done, partial) = typed.split_at(typed.rfind('.').map_or(0, |dot| dot + 1));
    let mut open = closed(1);
    for word in done.split_terminator('.') {
        let taking = places(&|wanted| wanted == "*" || (wanted == word && wanted != "#"));
        open = closed((open & taking) << 1 | open & hashes);
        if open == 0 {
            return None;
        }
    }
    let literals =
        places(&|word| !partial.is_empty() && !is_wildcard(word) && word.starts_with(partial));
    let fitting = match open & literals {
        0 => open & places(&|word| partial.is_empty() || is_wildcard(word)),
        literals => literals,
    };
    let (place, next) = words().find(|(at, _)| fitting >> at & 1 == 1)?;
    let mut rest: Vec<&str> = pattern.split('.').skip(place).collect();
    if is_wildcard(next) && !partial.is_empty() {
        let column = done.matches('.').count();
        let like = keys.like.iter();
        let mut known = like.filter_map(|key| key.split('.').nth(column));
        rest[0] = known
            .find(|word| word.starts_with(partial))
            .unwrap_or(partial);
    }
    Some(keys.example(&format!("{done}{}", rest.join("."))))
        .filter(|key| key.starts_with(typed) && key.len() <= 255)
}
