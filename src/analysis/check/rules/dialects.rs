//! Where the other broker, or a later one, would behave differently.

use super::{Cases, Facts, Hint};
use crate::analysis::check::facts::Sent;
use crate::broker::{ExchangeType, PolicyTier, QueueId, Routes, Set};
use crate::document::{Id, code};
use crate::topology;

/// Whether one of the known differences could touch this message. Most drawings have no such
/// message, and are spared a second broker.
fn could_differ(facts: &Facts, sent: &Sent) -> bool {
    let key = &sent.draft.routing_key;
    let differs = |id| {
        facts.routes.alternate(id).is_some()
            || match facts.routes.exchange(id).kind {
                ExchangeType::Topic => key.is_empty() || key.ends_with('.'),
                kind => kind == ExchangeType::Headers,
            }
    };
    let is_hash = |id| facts.routes.exchange(id).kind == ExchangeType::ConsistentHash;
    let Ok(routing) = &sent.routing else {
        return false;
    };
    let has_more_keys = ["CC", "BCC"]
        .iter()
        .any(|name| sent.draft.headers.get(name).is_some());
    // A hash sends nearly every key elsewhere, which `exchange` says once.
    !routing.exchanges().any(is_hash) && (has_more_keys || routing.exchanges().any(differs))
}

pub fn routing(facts: &Facts, cases: &mut Cases) {
    let sent = facts.sent.iter();
    let suspects: Vec<&Sent> = sent.filter(|s| could_differ(facts, s)).collect();
    if suspects.is_empty() {
        return;
    }
    let mut document = facts.document.clone();
    let other = facts.dialect().counterpart;
    document.settings.dialect = other;
    let declared = topology::declare(&document);
    let there: &Routes = declared.routes();
    let mut reported = Set::default();
    for sent in suspects {
        let Some(routing) = facts.routing_work.route(there, &sent.draft.to_message(1)) else {
            return;
        };
        let here = |queue: &QueueId| facts.routes.find_queue(&there.queue(*queue).name);
        let fate = match routing {
            Ok(routing) => {
                let reached: Vec<QueueId> = routing.queues.iter().filter_map(here).collect();
                let as_set = |queues: &[QueueId]| queues.iter().copied().collect::<Set<QueueId>>();
                if as_set(&reached) == as_set(sent.queues()) {
                    continue;
                }
                format!("reach {}", facts.queue_names(&reached))
            }
            Err(_) => "be refused".into(),
        };
        if reported.insert(sent.producer) {
            let message = format!(
                "The message from {} with the key {} reaches {} here. On {} it would {fate}.",
                facts.name(sent.producer),
                code(&sent.draft.routing_key),
                facts.queue_names(sent.queues()),
                other.label()
            );
            cases.add(Hint, sent.producer, message);
        }
    }
}

pub fn binding(facts: &Facts, cases: &mut Cases) {
    for link in &facts.links {
        let (key, arguments) = (&*link.binding.key, &link.binding.arguments);
        let mode = arguments.text("x-match");
        let difference = match link.kind {
            ExchangeType::Headers if mode.is_some_and(|mode| mode.ends_with("-with-x")) => {
                "LavinMQ has no `all-with-x` or `any-with-x`"
            }
            ExchangeType::Headers
                if !arguments.is_empty()
                    && facts.header_test(link.binding).matches_everything() =>
            {
                "a message with no headers matches on RabbitMQ, but not on LavinMQ"
            }
            ExchangeType::Topic if key == "*" => {
                "`*` matches the empty key on LavinMQ, but not on RabbitMQ"
            }
            ExchangeType::Topic if key.ends_with('.') => {
                "a dot at the end of a key adds an empty word on RabbitMQ, but not on LavinMQ"
            }
            _ => continue,
        };
        let name = facts.name(link.binding.destination);
        cases.add(
            Hint,
            link.id,
            format!("For the binding to {name}, {difference}."),
        );
    }
}

pub fn exchange(facts: &Facts, cases: &mut Cases) {
    let links = facts.links.iter();
    let chained: Set<Id> = links
        .filter(|link| facts.kind(link.binding.destination).is_some())
        .flat_map(|link| [link.binding.source, link.binding.destination])
        .collect();
    for (id, exchange) in facts.exchanges() {
        let spec = facts.routes.exchange(exchange);
        let difference = if spec.kind == ExchangeType::ConsistentHash {
            "hashes differently on RabbitMQ and LavinMQ, so a key may land in another queue. \
             RabbitMQ's `hash-header` is LavinMQ's `x-hash-on`"
        } else if spec.kind == ExchangeType::Headers && spec.arguments.get("x-match").is_some() {
            "has `x-match`. LavinMQ uses it as the default for its bindings, and RabbitMQ ignores it"
        } else if chained.contains(&id) && facts.routes.alternate(exchange).is_some() {
            "uses its alternate on RabbitMQ when none of its bindings matched, but on LavinMQ \
             when no queue has been found so far"
        } else if !spec.durable {
            "is not durable. It survives a restart of RabbitMQ 4.2, but LavinMQ deletes it and \
             its bindings"
        } else {
            continue;
        };
        cases.add(Hint, id, format!("{} {difference}.", facts.name(id)));
    }
}

pub fn later_rabbitmq(facts: &Facts, cases: &mut Cases) {
    if !facts.dialect().precedes_rabbitmq_4_3 {
        return;
    }
    for (id, queue) in facts.queues() {
        if !facts.routes.queue(queue).durable && !facts.routes.queue(queue).exclusive {
            let message = format!(
                "{} is not durable. By default RabbitMQ 4.3 refuses such a queue, unless it is \
                 exclusive to one connection.",
                facts.name(id)
            );
            cases.add(Hint, id, message);
        }
    }
    for policy in facts
        .document
        .policies
        .iter()
        .filter(|_| facts.dialect().has_mirroring)
    {
        if policy.definition.get("ha-mode").is_some() {
            let message = format!(
                "{} mirrors classic queues. RabbitMQ 4 has no mirroring, and refuses a policy with `ha-mode`: use quorum queues.",
                code(&policy.name)
            );
            cases.add_policy(Hint, PolicyTier::User, &policy.name, message);
        }
    }
    for link in facts.links_of(ExchangeType::Topic) {
        let key = &link.binding.key;
        if key.split('.').filter(|word| *word == "#").count() > 2 {
            let message = format!(
                "{} has more than two `#`, which RabbitMQ 4.3.5 refuses.",
                code(key)
            );
            cases.add(Hint, link.id, message);
        }
    }
}
