//! A fanout whose consumers want only some keys, redrawn as a direct exchange.

use std::rc::Rc;

use super::traffic::wants;
use super::{Capacity, capacity};
use crate::analysis::check::set_type;
use crate::broker::{Budget, ExchangeType, Routes, Set, Text, predeclared};
use crate::document::{Binding, Document, Id, limits};
use crate::{pattern, topology};

/// Past this much routing and matching, no conversion is offered.
const WORK: usize = 4_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Conversion {
    pub exchange: Id,
    /// The drawing afterwards.
    pub document: Rc<Document>,
    pub after: Capacity,
    /// Whether a pattern, or a queue that wants everything, was bound with just the keys that are
    /// sent today, so that a new key will need a new binding.
    pub lists_known_keys: bool,
}

/// For the busiest fanout that feeds a consumer keys it does not want, if that saves anything.
pub fn conversion(document: &Document, before: &Capacity) -> Option<Conversion> {
    let wasteful: Set<Id> = before
        .waste
        .iter()
        .filter_map(|waste| document.node(waste.consumer)?.consumer())
        .flat_map(|consumer| consumer.queues.iter().copied())
        .collect();
    let bindings = document.bindings.values();
    let feeding: Set<Id> = bindings
        .filter(|binding| wasteful.contains(&binding.destination))
        .map(|binding| binding.source)
        .collect();
    let exchanges = before.exchanges.iter();
    let exchange = exchanges
        .filter(|load| load.kind == ExchangeType::Fanout && predeclared(&load.name).is_none())
        .find_map(|load| load.id.filter(|id| feeding.contains(id)))?;
    let (converted, lists_known_keys) = to_direct(document, exchange)?;
    let after = capacity(&converted);
    (after.enqueues_per_s < before.enqueues_per_s).then(|| Conversion {
        exchange,
        document: Rc::new(converted),
        after,
        lists_known_keys,
    })
}

/// The distinct keys of the producers' messages that pass through the exchange.
fn keys_through(
    document: &Document,
    routes: &Routes,
    name: &str,
    budget: &Budget,
) -> Option<Vec<Text>> {
    let exchange = routes.find_exchange(name)?;
    let (mut keys, mut seen) = (Vec::new(), Set::default());
    for draft in document.drafts() {
        let Ok(routing) = budget.route(routes, &draft.to_message(1))? else {
            continue;
        };
        if routing.exchanges().any(|id| id == exchange) && seen.insert(&*draft.routing_key) {
            keys.push(draft.routing_key.clone());
        }
    }
    Some(keys)
}

fn to_direct(document: &Document, exchange: Id) -> Option<(Document, bool)> {
    let declared = topology::declare(document);
    let routes = declared.routes();
    let budget = Budget::new(WORK);
    let sent = keys_through(document, routes, document.name(exchange), &budget)?;
    let by_queue = document.consumers_by_queue();
    let mut converted = document.clone();
    converted
        .bindings
        .retain(|_, binding| binding.source != exchange);
    let mut lists_known_keys = false;
    let mut done = Set::default();
    for binding in document.bindings.values().filter(|b| b.source == exchange) {
        if !done.insert(binding.destination) {
            continue;
        }
        let consumers = by_queue
            .get(&binding.destination)
            .map_or(&[][..], Vec::as_slice);
        let wanted: Vec<&Text> = consumers.iter().flat_map(|(_, c)| &c.wants).collect();
        let wants_all = consumers.is_empty() || consumers.iter().any(|(_, c)| c.wants.is_empty());
        let mut keys: Vec<&Text> = wanted.clone();
        keys.retain(|key| !pattern::has_wildcard(key));
        if wants_all || keys.len() < wanted.len() {
            lists_known_keys = true;
            budget
                .spend(sent.len() * (1 + wanted.len()))
                .then_some(())?;
            let is_wanted =
                |key: &&Text| wants_all || consumers.iter().any(|(_, c)| wants(c, key, routes));
            keys.extend(sent.iter().filter(is_wanted));
        }
        let mut bound = Set::default();
        for key in keys.into_iter().filter(|key| bound.insert(&***key)) {
            converted.bind(Binding::new(exchange, binding.destination, key));
        }
        (converted.bindings.len() <= limits::BINDINGS).then_some(())?;
    }
    set_type(&mut converted, exchange, ExchangeType::Direct);
    Some((converted, lists_known_keys))
}
