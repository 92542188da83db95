//! Keys and names that are spelled for another protocol, or mistyped.

use super::{Cases, Facts, Hint, Warning, graded};
use crate::analysis::check::facts::Link;
use crate::analysis::check::slips::strays;
use crate::broker::ExchangeType::{Direct, Topic};
use crate::broker::Map;
use crate::document::{Id, code};
use crate::pattern::{MQTT_SPELLING, from_mqtt};

/// The pattern that was meant. Away from MQTT's own exchange, a slash alone proves nothing.
pub fn meant_by(facts: &Facts, link: &Link) -> Option<String> {
    let key = &link.binding.key;
    let has_wildcard = key.split(['/', '.']).any(|word| word == "+") || key.ends_with("/#");
    let is_shared = &*facts.node(link.binding.source).name == "amq.topic" && !key.contains('.');
    from_mqtt(key).filter(|_| has_wildcard || is_shared)
}

pub fn mqtt(facts: &Facts, cases: &mut Cases) {
    for link in facts.links_of(Topic) {
        if let Some(meant) = meant_by(facts, link) {
            let (id, key) = (link.id, code(&link.binding.key));
            let message = format!(
                "{key} matches only itself.{MQTT_SPELLING} Bind with {}.",
                code(&meant)
            );
            cases
                .add(Warning, id, message)
                .fix("Use AMQP's spelling", move |r| r.set_key(id, &meant));
        }
    }
}

pub fn near_miss(facts: &Facts, cases: &mut Cases) {
    // The queues, the exchanges, and the keys of each exchange.
    let mut groups: Vec<(Vec<Id>, Vec<&str>)> = vec![Default::default(); 2];
    let mut join = |group: usize, id, text| {
        groups.resize(groups.len().max(group + 1), Default::default());
        groups[group].0.push(id);
        groups[group].1.push(text);
    };
    for (id, node) in facts
        .document
        .nodes
        .iter()
        .filter(|(id, _)| facts.is_live(**id))
    {
        if node.exchange().is_some() || node.queue().is_some_and(|it| !it.server_named) {
            join(usize::from(node.queue().is_some()), *id, &*node.name);
        }
    }
    let mut places: Map<Id, usize> = Map::default();
    for link in facts
        .links
        .iter()
        .filter(|link| matches!(link.kind, Direct | Topic))
    {
        let next = places.len() + 2;
        join(
            *places.entry(link.binding.source).or_insert(next),
            link.id,
            &*link.binding.key,
        );
    }
    for (place, (ids, texts)) in groups.iter().enumerate() {
        for stray in strays(texts) {
            let [word, usual] = [stray.word, stray.usual].map(str::to_ascii_lowercase);
            // `order` and `orders`, or `create` and `created`, are often both meant.
            let is_inflected =
                word != usual && (word.starts_with(&usual) || usual.starts_with(&word));
            let is_key = place >= 2;
            if !is_key && (is_inflected || word == usual) && stray.uses < 3 {
                continue;
            }
            let message = format!(
                "{} has {} where the other {} have {}. They are compared exactly.",
                code(texts[stray.place]),
                code(stray.word),
                if is_key {
                    "keys of its exchange"
                } else {
                    "names"
                },
                code(stray.usual)
            );
            let is_likely = is_key && stray.uses > 1 && !is_inflected;
            cases.add(graded(is_likely, Warning, Hint), ids[stray.place], message);
        }
    }
}
