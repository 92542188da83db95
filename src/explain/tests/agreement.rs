//! Explanations never disagree with routing.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::select;

use super::table;
use crate::broker::{
    BindingSpec, Broker, Death, DeathReason, DestinationKind, Dialect, ExchangeSpec, ExchangeType,
    Message, QueueSpec, Routes, Table, Value, Via,
};
use crate::explain::why::links_from;
use crate::explain::{Evidence, Standing, reasons, suggest_keys, why};
use crate::pattern::matches;
use crate::testing::config;

const EXCHANGES: [&str; 6] = ["x0", "x1", "x2", "x3", "", "missing"];
const QUEUES: [&str; 4] = ["a", "b", "a.b", "q"];

fn dotted(words: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(select(words), 0..4).prop_map(|words| words.join("."))
}

fn tables(parts: &'static [&'static str]) -> impl Strategy<Value = Table> {
    prop::collection::vec(select(parts), 0..3)
        .prop_map(|parts| table(&format!("{{{}}}", parts.join(","))))
}

fn routes() -> impl Strategy<Value = Rc<Routes>> {
    let exchange = (
        select(&ExchangeType::ALL[..]),
        prop::option::weighted(0.4, select(&EXCHANGES[..])),
        tables(&[
            r#""x-match":"any""#,
            r#""hash-header":"n""#,
            r#""x-hash-on":"n""#,
        ]),
    );
    let arguments = tables(&[
        r#""n":1"#,
        r#""n":"1""#,
        r#""m":null"#,
        r#""m":[]"#,
        r#""x-n":1"#,
        r#""BCC":null"#,
        r#""x-match":"any""#,
        r#""x-match":"all-with-x""#,
        r#""x-match":"any-with-x""#,
    ]);
    let binding = (
        0..4usize,
        0..8usize,
        dotted(&["a", "b", "", "*", "#"]),
        0..3u8,
        arguments,
    );
    let parts = (
        select(&Dialect::ALL[..]),
        prop::collection::vec(exchange, 4),
        prop::collection::vec(binding, 0..16),
    );
    parts.prop_map(|(dialect, exchanges, bindings)| {
        let mut broker = Broker::new(dialect);
        for (name, (kind, alternate, arguments)) in EXCHANGES.iter().zip(&exchanges) {
            let mut arguments = arguments.clone();
            arguments.set("alternate-exchange", alternate.map(Value::from));
            let (name, kind) = ((*name).into(), *kind);
            let spec = ExchangeSpec {
                name,
                kind,
                arguments,
                ..ExchangeSpec::default()
            };
            broker.declare_exchange(spec).unwrap();
        }
        for name in QUEUES {
            broker
                .declare_queue(QueueSpec {
                    name: name.into(),
                    durable: true,
                    ..QueueSpec::default()
                })
                .unwrap();
        }
        for (from, to, key, weight, arguments) in bindings {
            let is_hash = exchanges[from].0 == ExchangeType::ConsistentHash;
            let (destination_kind, destination) = match to {
                0..4 => (DestinationKind::Exchange, EXCHANGES[to].into()),
                _ => (DestinationKind::Queue, QUEUES[to - 4].into()),
            };
            let routing_key = if is_hash { weight.to_string() } else { key }.into();
            let source = EXCHANGES[from].into();
            // A dialect refuses some weights and modes, and the topology does without those bindings.
            let _ = broker.bind(BindingSpec {
                tag: 0,
                source,
                destination_kind,
                destination,
                routing_key,
                arguments,
            });
        }
        broker.routes().clone()
    })
}

fn message() -> impl Strategy<Value = Message> {
    let headers = tables(&[
        r#""n":1"#,
        r#""n":"1""#,
        r#""m":{}"#,
        r#""m":null"#,
        r#""x-n":1"#,
        r#""CC":["a","b.b"]"#,
        r#""BCC":["a.b"]"#,
    ]);
    let died_in = prop::option::weighted(0.2, select(&QUEUES[..]));
    (
        select(&EXCHANGES[..5]),
        dotted(&["a", "b", "", "*"]),
        headers,
        died_in,
    )
        .prop_map(|(exchange, key, headers, died_in)| {
            let death = |queue: &str| Death {
                queue: queue.into(),
                reason: DeathReason::Expired,
                count: 1,
            };
            Message {
                exchange: exchange.into(),
                routing_key: key.into(),
                headers,
                extra: crate::broker::ExtraFields {
                    deaths: died_in.map(death).into_iter().collect(),
                    ..Default::default()
                }
                .into(),
                ..Message::default()
            }
        })
}

proptest! {
    #![proptest_config(config(800))]

    #[test]
    fn every_step_and_reason_agrees_with_routing(routes in routes(), message in message()) {
        let routing = routes.route(&message);
        prop_assume!(routing.is_ok());
        let routing = routing.unwrap();
        let why = why(&routes, &message, &routing);

        for link in why.exits.keys().flat_map(|from| links_from(&routes, *from)) {
            let step = why.step(link.from, link.via, link.to);
            // A hash picks a destination, whichever of its bindings stands for it.
            let is_hashed = |via| step.kind == ExchangeType::ConsistentHash && via != Via::Alternate;
            let same_way = |via| via == link.via || (is_hashed(via) && is_hashed(link.via));
            let taken = routing.hops.iter().any(|hop| (hop.from, hop.to) == (link.from, link.to) && same_way(hop.via));
            prop_assert_eq!(step.matched, taken, "{}", step.text);
            if let Evidence::Words(pieces) = &step.evidence {
                prop_assert_eq!(pieces.iter().all(|piece| piece.fit.is_match()), taken);
            }
        }
        for queue in routes.queues() {
            let (reason, reached) = (why.reason(queue), routing.queues.contains(&queue));
            prop_assert_eq!(reason.reached, reached);
            let arrived = reached || routing.cut.contains(&queue);
            prop_assert!(reason.steps.iter().all(|step| step.matched == arrived), "{}", reason.sentence());
            let is_far = matches!(why.standing(queue), Standing::Elsewhere | Standing::Unbound);
            prop_assert_eq!(reason.steps.is_empty(), is_far);
            if !reached {
                let tried = why.attempt(queue).unwrap().draft.to_message(7);
                prop_assert!(routes.route(&tried).unwrap().queues.contains(&queue));
            }
        }
        let listed = reasons(&why);
        prop_assert_eq!(listed.iter().filter(|listed| listed.reached).count(), routing.queues.len());
        prop_assert_eq!(why.groups("").iter().map(|group| group.queues.len()).sum::<usize>(), QUEUES.len());
        prop_assert!(!routing.queues.is_empty() || !why.notes().is_empty());
    }

    #[test]
    fn suggestions_go_on_from_what_is_typed_and_match(
        pattern in dotted(&["a", "bc", "*", "#"]), typed in dotted(&["a", "b", "bc", ""]), dialect in select(&Dialect::ALL[..]),
    ) {
        prop_assume!(dialect.most_topic_hashes.is_none_or(|most| pattern.matches('#').count() <= most));
        let routes = super::topology(&format!("x:topic; x -[{pattern}]-> q"), dialect);
        for key in suggest_keys(&routes, "x", &typed, &["a.bd.e"], 5) {
            prop_assert!(key.starts_with(&typed) && matches(&pattern, &key, dialect), "{key}");
        }
    }
}
