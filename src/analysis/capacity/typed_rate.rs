//! Traffic for a drawing that has none, such as an import: the user types a rate for an exchange.

use super::traffic::size;
use super::{Unit, ratio};
use crate::analysis::sample::{HeaderTest, matching_key};
use crate::broker::{
    Budget, Destination, ExchangeId, ExchangeType, HashChoice, HashSource, Map, Routes, Set, Value,
};
use crate::document::json::table_to_json;
use crate::document::{Document, Draft, Id, Kind, Node, Point, Producer, code, grouped, limits};
use crate::topology;

/// The most messages in the producer's script. More bindings than this are sampled evenly.
const SAMPLES: usize = 500;
/// Keys tried in search of some for each destination of a hash exchange.
const HASH_TRIES: usize = 20_000;
const WORK: usize = 4_000_000;

/// Stands for the default exchange where that is not drawn.
pub const DEFAULT_EXCHANGE: Id = Id(0);

/// Makes the exchange get messages at this rate and of this size. Producers that send to it already
/// keep their shares. Otherwise a new one sends persistent messages, one for each key or set of
/// headers that its bindings, and those further on, ask for.
pub fn add_traffic(
    document: &Document,
    exchange: Id,
    rate: f64,
    size: u32,
) -> Result<Document, String> {
    checked_rate(Some(rate))?;
    let drawn = document.node(exchange);
    let first_queue = document.queues().next().map(|(_, node, _)| node);
    let beside = drawn.or(first_queue.filter(|_| exchange == DEFAULT_EXCHANGE));
    let beside = beside.ok_or("That exchange is gone.")?;
    let name = drawn.map(|node| node.name.clone()).unwrap_or_default();
    let senders = senders(document, &name);
    if !senders.is_empty() {
        return share_out(document, &senders, &name, rate, size);
    }
    let declared = topology::declare(document);
    let routes = declared.routes();
    let start = routes.find_exchange(&name);
    let start = start.ok_or_else(|| {
        format!(
            "{} is a ghost, so nothing can be routed through it.",
            code(&name)
        )
    })?;
    let blank = Draft {
        exchange: name,
        persistent: true,
        size: Some(size),
        ..Draft::default()
    };
    routes.route(&blank.to_message(1))?;
    let estimate = Producer {
        exchanges: drawn.map(|_| exchange).into_iter().collect(),
        messages: script(routes, start, blank),
        rate,
        repeat: true,
        estimate: true,
    };
    let mut fed = document.clone();
    let mut producers = document.producers();
    let idle = producers.find(|(.., it)| it.messages.is_empty() && it.exchanges == [exchange]);
    if let Some(node) = idle.and_then(|(id, ..)| fed.node_mut(id)) {
        node.kind = Kind::Producer(estimate);
        return Ok(fed);
    }
    let producer = Kind::Producer(estimate);
    let mut added = Node::new(
        &document.unique_name(&producer, "traffic"),
        beside.at,
        producer,
    );
    let near = beside.at - Point::new(beside.size().x / 2.0 + 170.0, 0.0);
    added.at = document.free_spot(near, added.size());
    fed.add(added);
    Ok(fed)
}

/// The producers with messages for this exchange, and how many a second each sends there.
pub fn senders(document: &Document, exchange: &str) -> Vec<(Id, f64)> {
    let mut senders = Vec::new();
    for (id, _, producer) in document.producers() {
        let script = &producer.messages;
        let own = script.iter().filter(|it| &*it.exchange == exchange).count();
        if own > 0 {
            senders.push((id, producer.rate * own as f64 / script.len() as f64));
        }
    }
    senders
}

fn share_out(
    document: &Document,
    senders: &[(Id, f64)],
    exchange: &str,
    rate: f64,
    size: u32,
) -> Result<Document, String> {
    let present: f64 = senders.iter().map(|(_, rate)| rate).sum();
    let mut document = document.clone();
    for (id, _) in senders {
        let producer = document.node_mut(*id).and_then(Node::producer_mut);
        let producer = producer.expect("it was listed as one");
        // To the thousandth, which is the least rate.
        producer.rate = checked_rate(Some((producer.rate / present * rate * 1e3).round() / 1e3))?;
        let own = producer
            .messages
            .iter_mut()
            .filter(|it| &*it.exchange == exchange);
        own.for_each(|draft| draft.size = Some(size));
    }
    Ok(document)
}

pub fn checked_rate(typed: Option<f64>) -> Result<f64, String> {
    let (least, most) = (limits::LEAST_RATE, limits::RATE);
    typed
        .filter(|rate| (least..=most).contains(rate))
        .ok_or_else(|| {
            let [least, most] = [least, most].map(|rate| Unit::Plain.of(rate));
            format!("A rate is from {least} to {most} messages a second.")
        })
}

pub fn checked_size(typed: Option<f64>) -> Result<u32, String> {
    let whole = typed.filter(|size| f64::from(*size as u32) == *size);
    let most = grouped(u32::MAX.into());
    whole
        .map(|size| size as u32)
        .ok_or_else(|| format!("A size is a whole number of bytes, up to {most}."))
}

pub fn mean_size(producer: &Producer) -> f64 {
    let messages = &producer.messages;
    ratio(messages.iter().map(size).sum(), messages.len() as f64)
}

fn script(routes: &Routes, start: ExchangeId, blank: Draft) -> Vec<Draft> {
    let candidates = match blank.exchange.is_empty() {
        true => routes
            .queues()
            .map(|queue| keyed(&blank, &routes.queue(queue).name))
            .collect(),
        false => candidates(routes, start, &blank),
    };
    let budget = Budget::new(WORK);
    let arrives = |draft: &Draft| match budget.route(routes, &draft.to_message(1)) {
        Some(routing) => routing.is_ok_and(|routing| !routing.queues.is_empty()),
        None => true,
    };
    let stride = candidates.len().div_ceil(SAMPLES).max(1);
    let candidates = candidates.into_iter();
    let mut script: Vec<Draft> = candidates.step_by(stride).filter(arrives).collect();
    if script.is_empty() {
        script.push(blank);
    }
    script
}

fn keyed(blank: &Draft, key: &str) -> Draft {
    Draft {
        routing_key: key.into(),
        ..blank.clone()
    }
}

/// Walks every exchange that `start` leads to, carrying a message that gets that far.
fn candidates(routes: &Routes, start: ExchangeId, blank: &Draft) -> Vec<Draft> {
    let mut drafts = Vec::new();
    let (mut visited, mut keys) = (Set::default(), Set::default());
    let mut pending = vec![(start, blank.clone())];
    while let Some((exchange, arriving)) = pending.pop() {
        if !visited.insert(exchange) {
            continue;
        }
        let kind = routes.exchange(exchange).kind;
        if kind.picks_one() && !kind.is_random() {
            drafts.extend(by_weight(routes, exchange, &arriving));
            continue;
        }
        for binding in routes.bindings_from(exchange) {
            let spec = routes.binding(binding);
            let mut draft = arriving.clone();
            draft.routing_key = matching_key(kind, &spec.routing_key).unwrap_or(draft.routing_key);
            if kind == ExchangeType::Headers {
                let arguments = &routes.exchange(exchange).arguments;
                HeaderTest::new(&spec.arguments, arguments, routes.dialect())
                    .satisfy(&mut draft.headers);
            }
            if let (_, Destination::Exchange(next)) = routes.binding_ends(binding) {
                // The binding's own key is tried too, in case those further on do not get past it.
                pending.push((next, draft.clone()));
                if kind.ignores_key() {
                    continue;
                }
            }
            let headers = table_to_json(&draft.headers).to_string();
            if keys.insert((draft.routing_key.clone(), headers)) {
                drafts.push(draft);
            }
        }
    }
    drafts
}

/// Messages that a hash exchange divides in proportion to its weights.
fn by_weight(routes: &Routes, exchange: ExchangeId, arriving: &Draft) -> Vec<Draft> {
    let hashed = |draft: &Draft| routes.hash_choice(exchange, &draft.to_message(1));
    let Some(HashChoice {
        source, buckets, ..
    }) = hashed(arriving)
    else {
        return Vec::new();
    };
    let numbered = |number: usize| {
        let (mut draft, value) = (arriving.clone(), format!("key-{number}"));
        match &source {
            HashSource::Header(header) => draft.headers.insert(header, Value::from(&*value)),
            HashSource::Property(_) => draft.correlation_id = Some(value.into()),
            HashSource::RoutingKey => draft.routing_key = value.into(),
        }
        draft
    };
    let total: f64 = buckets.iter().map(|(_, weight)| *weight as f64).sum();
    let scale = (SAMPLES as f64 / 2.0 / total).min(1.0);
    let quota = |weight: f64| (weight * scale).round().max(1.0) as usize;
    let mut quotas: Map<Destination, usize> = buckets
        .iter()
        .map(|(to, weight)| (*to, quota(*weight as f64)))
        .collect();
    let mut missing: usize = quotas.values().sum();
    let mut drafts = Vec::new();
    for draft in (1..=HASH_TRIES.min(WORK / (1 + buckets.len()))).map(numbered) {
        let chosen = hashed(&draft).and_then(|choice| choice.chosen);
        if let Some(left @ 1..) = chosen.and_then(|chosen| quotas.get_mut(&chosen)) {
            *left -= 1;
            missing -= 1;
            drafts.push(draft);
        }
        if missing == 0 {
            break;
        }
    }
    drafts
}
