//! Exchanges that lose what they are given.

use super::{Cases, Error, Facts, Hint, Warning, graded};
use crate::analysis::check::facts::Link;
use crate::broker::{ExchangeType, Map, Set, Text};
use crate::document::{Id, code};

pub fn dead_end(facts: &Facts, cases: &mut Cases) {
    let sent_to: Set<&str> = facts.sent.iter().map(|it| &*it.draft.exchange).collect();
    // MassTransit and NServiceBus bind a fanout for each type of message to one for each of its
    // supertypes, whether or not anything subscribes to those.
    let is_hierarchy = |it: &Link| {
        it.kind == ExchangeType::Fanout && facts.kind(it.binding.destination) == Some(it.kind)
    };
    let shows_clients = facts.shows_clients();
    let feeding = facts
        .links
        .iter()
        .filter(|link| shows_clients || !is_hierarchy(link));
    let mut fed: Set<Id> = feeding.map(|link| link.binding.destination).collect();
    for (_, _, producer) in facts.document.producers() {
        fed.extend(&producer.exchanges);
    }
    let publishes = facts.document.consumers().flat_map(|it| &it.2.publishes);
    fed.extend(publishes.filter_map(|it| facts.exchange_id(&it.exchange)));
    let exchanges = facts.exchanges();
    fed.extend(exchanges.iter().filter_map(|(id, _)| facts.alternate(*id)));
    // Dead letters that end here have a finding of their own.
    let settings = facts.routes.queues().map(|id| facts.routes.settings(id));
    let named = settings.filter_map(|it| it.dead_letter_exchange.as_deref());
    let takes_dead_letters: Set<&str> = named.collect();
    let mut arriving = arriving_keys(facts);
    for (id, _) in exchanges {
        let name = &*facts.node(id).name;
        let is_sent_to = sent_to.contains(name);
        let is_fed = is_sent_to || fed.contains(&id);
        let is_idle = !facts.is_own(id) || takes_dead_letters.contains(name);
        if !facts.is_dead_end(name) || (is_idle && !is_fed) {
            continue;
        }
        let message = format!(
            "No binding leads from {} to a queue. Only queues keep messages, so whatever arrives \
             is dropped, not saved for later.",
            code(name)
        );
        let severity = graded(is_sent_to, Error, graded(is_fed, Warning, Hint));
        let case = cases.add(severity, id, message);
        let keys = arriving.remove(name).unwrap_or_default();
        case.fix("Bind a new queue", move |r| r.bind_for_lost(id, &keys));
    }
}

/// By exchange, the keys that scripts, dead letters and bindings from other exchanges bring to it.
fn arriving_keys<'a>(facts: &'a Facts) -> Map<&'a str, Vec<Text>> {
    let mut keys: Map<&str, Vec<Text>> = Map::default();
    let mut add = |name, key: &Text| keys.entry(name).or_default().push(key.clone());
    for sent in &facts.sent {
        for exchange in sent.routing.iter().flat_map(|it| it.exchanges()) {
            add(
                &*facts.routes.exchange(exchange).name,
                &sent.draft.routing_key,
            );
        }
    }
    for queue in facts.routes.queues() {
        let settings = facts.routes.settings(queue);
        if let (Some(name), Some(key)) = (&settings.dead_letter_exchange, &settings.dead_letter_key)
        {
            add(name, key);
        }
    }
    for link in &facts.links {
        let (to, key) = (facts.node(link.binding.destination), &link.binding.key);
        let is_pattern = key.split('.').any(|word| word == "*" || word == "#");
        let is_exact =
            link.kind == ExchangeType::Direct || (link.kind == ExchangeType::Topic && !is_pattern);
        if is_exact && to.exchange().is_some() {
            add(&to.name, key);
        }
    }
    keys
}

pub fn missing_alternate(facts: &Facts, cases: &mut Cases) {
    for (id, exchange) in facts.exchanges() {
        let Some(alternate) = facts.routes.alternate(exchange).cloned() else {
            continue;
        };
        let is_drawn = facts.exchange_id(&alternate).is_some();
        let why = match &*alternate {
            "" if facts.dialect().default_routes_as_alternate => continue,
            "" => "routes nothing as an alternate",
            _ if is_drawn => continue,
            name if facts.is_dead_end(name) => "has no bindings",
            _ => "does not exist",
        };
        let message = format!(
            "{} hands what it cannot route to {}, which {why}, so those messages are lost.{}",
            facts.name(id),
            code(&alternate),
            facts.did_you_mean(&alternate, true)
        );
        let case = cases.add(Error, id, message);
        if !alternate.is_empty() && !alternate.starts_with("amq.") {
            case.fix("Create it, with a queue", move |r| {
                r.add_catch_all(&alternate, id)
            });
        }
    }
}

pub fn selective_alternate(facts: &Facts, cases: &mut Cases) {
    let mut catching: Set<Id> = Set::default();
    for link in &facts.links {
        let catches_all = match link.kind {
            ExchangeType::Direct => false,
            ExchangeType::Topic => link.binding.key.split('.').all(|word| word == "#"),
            ExchangeType::Headers => facts.header_test(link.binding).matches_everything(),
            _ => true,
        };
        catching.extend(catches_all.then_some(link.binding.source));
    }
    for (id, _) in facts.exchanges() {
        let Some(alternate) = facts.alternate(id).filter(|id| facts.is_live(*id)) else {
            continue;
        };
        let passes_on = facts
            .alternate(alternate)
            .is_some_and(|next| next != alternate);
        let is_empty = facts.is_dead_end(&facts.node(alternate).name);
        if passes_on
            || is_empty
            || facts.kind(alternate) == Some(ExchangeType::Fanout)
            || facts.is_opaque(&facts.node(alternate).name)
            || !catching.insert(alternate)
        {
            continue;
        }
        let message = format!(
            "{} hands what it cannot route to {}, which routes it as any {} exchange would, with \
             the same key. What matches nothing there either is dropped.",
            facts.name(id),
            facts.name(alternate),
            facts.kind(alternate).unwrap_or_default().name()
        );
        let case = cases.add(Warning, alternate, message);
        if facts.is_own(alternate) {
            case.fix("Make it a fanout", move |r| {
                r.set_type(alternate, ExchangeType::Fanout)
            });
        }
    }
}
