//! The messages that producers send.

use super::{Cases, Error, Facts, Hint, Warning, graded};
use crate::analysis::check::fix::Repair;
use crate::broker::{ExchangeId, ExchangeType, Map, QueueId, Set, Text};
use crate::document::{Binding, Id, Kind, Node, code, count, exchange_name, list, seconds};
use crate::pattern;

#[derive(Default)]
struct Misses {
    keys: Vec<String>,
    count: u64,
    any_dropped: bool,
    any_routed: bool,
}

pub fn unroutable(facts: &Facts, cases: &mut Cases) {
    let mut given_alternate = Set::default();
    for script in facts.scripts() {
        let mut by_exchange: Map<ExchangeId, Misses> = Map::default();
        let mut order = Vec::new();
        let mut seen = Set::default();
        for sent in script {
            let Ok(routing) = &sent.routing else { continue };
            let misses = by_exchange.entry(routing.start).or_default();
            if !routing.queues.is_empty() || facts.passes_opaque(routing) {
                misses.any_routed = true;
                continue;
            }
            order.extend((misses.count == 0).then_some(routing.start));
            misses.count += 1;
            misses.any_dropped |= !sent.draft.mandatory;
            if seen.insert((routing.start, &*sent.draft.routing_key)) {
                misses.keys.push(code(&sent.draft.routing_key));
            }
        }
        for start in order {
            let (exchange, misses) = (facts.routes.exchange(start), &by_exchange[&start]);
            let drawn = facts.exchange_id(&exchange.name);
            if drawn.is_some() && facts.is_dead_end(&exchange.name) {
                continue;
            }
            let producer = script[0].producer;
            let message = format!(
                "{} from {} to {} would reach no queue{}. {}",
                count(misses.count, "message"),
                facts.name(producer),
                exchange_name(&exchange.name),
                match exchange.kind {
                    ExchangeType::Headers => String::new(),
                    _ => format!(": {}", list(&misses.keys)),
                },
                match misses.any_dropped {
                    true => "A broker drops such a message, and the producer sees no error.",
                    false => "A mandatory message comes back to its producer.",
                }
            );
            // Leaving some messages out is what these two types are for.
            let filters = matches!(exchange.kind, ExchangeType::Topic | ExchangeType::Headers);
            let is_mistake = misses.any_dropped && !(filters && misses.any_routed);
            let case = cases.add(graded(is_mistake, Error, Hint), producer, message);
            // An alternate is used only where no binding matched, not for a miss further on.
            let ends_at_start = script
                .iter()
                .filter_map(|sent| sent.routing.as_ref().ok())
                .take_while(|_| facts.routing_work.spend(1))
                .all(|v| v.start != start || !v.queues.is_empty() || v.hops.is_empty());
            let can_catch = ends_at_start && facts.routes.alternate(start).is_none();
            if let Some(id) = drawn.filter(|id| can_catch && facts.is_own(*id))
                && given_alternate.insert(id)
            {
                case.fix("Catch them with an alternate exchange", move |r| {
                    r.catch_with(id, "alternate-exchange", ".unrouted");
                });
            }
        }
    }
}

pub fn wildcard_in_message(facts: &Facts, cases: &mut Cases) {
    for script in facts.scripts() {
        let reads_keys = |start| {
            let kind = facts.routes.exchange(start).kind;
            matches!(kind, ExchangeType::Direct | ExchangeType::Topic)
        };
        let found = script.iter().find(|sent| {
            pattern::has_wildcard(&sent.draft.routing_key)
                && sent.routing.as_ref().is_ok_and(|v| reads_keys(v.start))
        });
        if let Some(sent) = found {
            let message = format!(
                "{} sends with the key {}. In a message's key, `*` and `#` are ordinary \
                 characters: patterns go on the binding, not on the message.",
                facts.name(sent.producer),
                code(&sent.draft.routing_key)
            );
            cases.add(Warning, sent.producer, message);
        }
    }
}

pub fn one_hash_key(facts: &Facts, cases: &mut Cases) {
    for script in facts.scripts() {
        let (producer, first) = (script[0].producer, script[0].draft);
        let repeats = facts.node(producer).producer().is_some_and(|p| p.repeat);
        let is_same = script
            .iter()
            .all(|s| s.draft.routing_key == first.routing_key);
        let (Ok(routing), true) = (&script[0].routing, is_same && (repeats || script.len() > 1))
        else {
            continue;
        };
        let spreads_keys = |id: &ExchangeId| {
            let exchange = facts.routes.exchange(*id);
            exchange.kind == ExchangeType::ConsistentHash
                && [facts.dialect().hash_header_argument, "hash-property"]
                    .iter()
                    .all(|name| exchange.arguments.get(name).is_none())
                && facts.routes.bindings_from(*id).nth(1).is_some()
        };
        if let Some(exchange) = routing.exchanges().find(spreads_keys) {
            let message = format!(
                "{} spreads keys, not messages. Everything from {} has the key {}, so it all \
                 shares one queue. Put something that varies, such as an order's id, in the key.",
                code(&facts.routes.exchange(exchange).name),
                facts.name(producer),
                code(&first.routing_key)
            );
            cases.add(Warning, producer, message);
        }
    }
}

pub fn expiry_behind_head(facts: &Facts, cases: &mut Cases) {
    let mut reported = Set::default();
    for script in facts.scripts() {
        let producer = facts.node(script[0].producer).producer();
        let gap = 1000.0 / producer.map_or(1.0, |producer| producer.rate);
        // For each queue, when the last of the earlier messages is due.
        let mut latest: Map<QueueId, f64> = Map::default();
        let has_expirations = script.iter().any(|sent| sent.draft.expiration.is_some());
        for (index, sent) in script.iter().enumerate().filter(|_| has_expirations) {
            for queue in sent.queues() {
                let settings = facts.routes.settings(*queue);
                let own = sent.draft.expiration.map_or(f64::INFINITY, |ms| ms as f64);
                let life = own.min(settings.ttl.map_or(f64::INFINITY, |ms| ms as f64));
                let due = index as f64 * gap + life;
                let ahead = latest.entry(*queue).or_insert(due);
                let id = facts.queue_id(*queue);
                if due < *ahead && facts.consumers_of(id).is_empty() && reported.insert(id) {
                    let message = format!(
                        "A message from {} expires after {}, but in {} it is behind one that \
                         lives longer. Only the head of a queue expires, so it leaves late. Use \
                         one queue for each delay, each with `x-message-ttl`.",
                        facts.name(sent.producer),
                        seconds(life as u64),
                        facts.name(id)
                    );
                    cases.add(Warning, id, message);
                }
                *ahead = ahead.max(due);
            }
        }
    }
}

pub fn coupled_to_queue(facts: &Facts, cases: &mut Cases) {
    for script in facts.scripts() {
        let mut seen = Set::default();
        let queues: Vec<QueueId> = script
            .iter()
            .filter(|sent| sent.draft.exchange.is_empty())
            .flat_map(|sent| sent.queues().iter().copied())
            .filter(|queue| seen.insert(*queue))
            .collect();
        if queues.is_empty() {
            continue;
        }
        let producer = script[0].producer;
        let message = format!(
            "{} sends to {} by name, through the default exchange. That works, but renaming a \
             queue or adding a second reader then means changing the producer.",
            facts.name(producer),
            facts.queue_names(&queues)
        );
        let queues: Vec<Id> = queues.iter().map(|queue| facts.queue_id(*queue)).collect();
        let default = facts.exchange_id("");
        let case = cases.add(Hint, producer, message);
        case.fix("Send through a direct exchange", move |r| {
            send_through_exchange(r, producer, default, &queues);
        });
    }
}

fn send_through_exchange(repair: &mut Repair, producer: Id, default: Option<Id>, queues: &[Id]) {
    let name = repair.name_after(producer, ".out");
    let near = default.unwrap_or(producer);
    let Some(exchange) = repair.add_exchange(&name, ExchangeType::Direct, near) else {
        return;
    };
    for id in queues {
        if let Some(Node { name, .. }) = repair.document.node(*id) {
            let binding = Binding::new(exchange, *id, name);
            repair.document.bind(binding);
        }
    }
    repair.edit(producer, &|kind| {
        let Kind::Producer(producer) = kind else {
            return;
        };
        producer.exchanges.retain(|id| Some(*id) != default);
        producer.exchanges.push(exchange);
        let drafts = producer.messages.iter_mut();
        for draft in drafts.filter(|d| d.exchange.is_empty()) {
            draft.exchange = Text::clone(&name);
        }
    });
}
