//! Each index finds what a plain scan of the bindings finds, through any binds and unbinds.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::testing::config;

fn words_match(pattern: &[&str], key: &[&str]) -> bool {
    match (pattern, key) {
        ([], _) => key.is_empty(),
        (["#", rest @ ..], _) => (0..=key.len()).any(|taken| words_match(rest, &key[taken..])),
        ([wanted, rest @ ..], [word, key @ ..]) => {
            (*wanted == "*" || wanted == word) && words_match(rest, key)
        }
        _ => false,
    }
}

fn topic_matches(pattern: &str, key: &str, dialect: Dialect) -> bool {
    let (mut wanted, mut words): (Vec<_>, Vec<_>) =
        (pattern.split('.').collect(), key.split('.').collect());
    if dialect != Dialect::LavinMq {
        wanted.retain(|_| !pattern.is_empty());
        words.retain(|_| !key.is_empty());
    } else if key.ends_with('.') {
        words.pop();
    }
    words_match(&wanted, &words)
}

fn headers_match(arguments: &Table, headers: &Table, dialect: Dialect) -> bool {
    if dialect == Dialect::LavinMq && headers.is_empty() {
        return arguments.is_empty();
    }
    let mode = arguments.text("x-match").unwrap_or("all");
    let mut results = arguments
        .iter()
        .filter(|(name, _)| &***name != "x-match" && (mode.len() > 3 || !name.starts_with("x-")))
        .map(|(name, wanted)| match (wanted, headers.get(name)) {
            (Value::Void, found) if dialect != Dialect::LavinMq => found.is_some(),
            (_, found) => found == Some(wanted),
        });
    match mode.starts_with("any") {
        true => results.any(|holds| holds),
        false => results.all(|holds| holds),
    }
}

fn dotted(words: &'static [&'static str]) -> impl Strategy<Value = String> {
    vec(select(words), 0..5).prop_map(|words| words.join("."))
}

fn pairs() -> impl Strategy<Value = Table> {
    let value = |kind| match kind {
        0 => Value::Void,
        1 => Value::Int(1),
        2 => Value::Float(1.0),
        _ => Value::from("1"),
    };
    vec(
        (select(&["a", "b", "x-c"][..]), (0..4).prop_map(value)),
        0..4,
    )
    .prop_map(|pairs| table(&pairs))
}

fn arguments() -> impl Strategy<Value = Table> {
    let modes = &["", "all", "any", "all-with-x", "any-with-x"][..];
    (pairs(), select(modes)).prop_map(|(mut arguments, mode)| {
        arguments.set("x-match", (!mode.is_empty()).then(|| mode.into()));
        arguments
    })
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn indexes_agree_with_a_scan(
        dialect in select(&Dialect::ALL[..]),
        kind in select(&ExchangeType::ALL[..4]),
        changes in vec((dotted(&["a", "b", "", "*", "#", "#"]), arguments(), 0..40usize), 1..25),
        probes in vec((vec(dotted(&["a", "b", "", "*"]), 1..3), pairs()), 6),
    ) {
        let mut broker = Broker::new(dialect);
        broker.declare_exchange(exchange("x", kind)).unwrap();
        broker.declare_queue(queue("q")).unwrap();
        let mut bound: Vec<(BindingId, BindingSpec)> = Vec::new();
        for (key, arguments, doomed) in changes {
            let spec = BindingSpec { arguments, ..binding("x", &key, "q") };
            if let Ok(id) = broker.bind(spec.clone()) && bound.iter().all(|(old, _)| *old != id) {
                bound.push((id, spec));
            }
            if doomed < bound.len() {
                broker.unbind(&bound.remove(doomed).1).unwrap();
            }
        }
        for (keys, mut headers) in probes {
            let further: Vec<_> = keys[1..].iter().map(|key| Value::from(&**key)).collect();
            headers.set("CC", (!further.is_empty()).then_some(Value::List(further)));
            let matches = |spec: &BindingSpec| match kind {
                ExchangeType::Direct => keys.iter().any(|key| **key == *spec.routing_key),
                ExchangeType::Topic => keys.iter().any(|key| topic_matches(&spec.routing_key, key, dialect)),
                ExchangeType::Headers => headers_match(&spec.arguments, &headers, dialect),
                _ => true,
            };
            let scanned = bound.iter().filter(|(_, spec)| matches(spec));
            let scanned: Vec<_> = scanned.map(|(id, _)| Via::Binding(*id)).collect();
            let routing = broker.route(&Message { headers, ..message("x", &keys[0]) }).unwrap();
            prop_assert_eq!(routing.hops.iter().map(|hop| hop.via).collect::<Vec<_>>(), &scanned[..]);
            prop_assert_eq!(routing.queues.len(), scanned.len().min(1));
        }
    }

    #[test]
    fn a_hash_exchange_only_ever_chooses_a_live_binding(
        dialect in select(&Dialect::ALL[..]),
        algorithm in select(&["ring", "jump"][..]),
        changes in vec((any::<bool>(), 0..3, select(&["0", "1", "01", "3"][..])), 1..20),
    ) {
        let mut broker = Broker::new(dialect);
        let arguments = table(&[("x-algorithm", algorithm.into())]);
        let spec = ExchangeSpec { arguments, ..exchange("x", ExchangeType::ConsistentHash) };
        broker.declare_exchange(spec).unwrap();
        for (turn, (bind, target, weight)) in changes.into_iter().enumerate() {
            let spec = binding("x", weight, &format!("q{target}"));
            broker.declare_queue(queue(&spec.destination)).unwrap();
            let _ = if bind { broker.bind(spec).map(drop) } else { broker.unbind(&spec) };
            let routing = broker.route(&message("x", &turn.to_string())).unwrap();
            prop_assert!(routing.hops.len() <= 1);
            for hop in routing.hops {
                let Via::Binding(id) = hop.via else { panic!("{hop:?}") };
                prop_assert_eq!(broker.routes().binding_ends(id), (hop.from, hop.to));
            }
        }
    }
}

#[test]
fn a_kept_topology_does_not_see_later_changes() {
    let mut broker = Broker::new(Dialect::RabbitMq);
    let old = broker.declare_queue(queue("q")).unwrap();
    broker.bind(binding("amq.topic", "#", "q")).unwrap();
    let then = broker.routes().clone();
    broker.delete_queue("q", false, false).unwrap();
    assert_ne!(broker.declare_queue(queue("q")).unwrap(), old);
    assert_eq!(
        then.route(&message("amq.topic", "a")).unwrap().queues,
        [old]
    );
    assert_eq!(broker.route(&message("amq.topic", "a")).unwrap().queues, []);

    broker.take_events();
    let late = message("amq.topic", "a").into();
    broker.enqueue(&late, &then.route(&late).unwrap());
    let gone = Fate::TurnedAway(DropReason::QueueDeleted);
    assert!(matches!(&broker.take_events()[..], [Event::Copy { fate, .. }] if *fate == gone));
}
