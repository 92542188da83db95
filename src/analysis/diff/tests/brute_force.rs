//! Over small alphabets, every message can be tried. Each change that one shows must be reported,
//! and `compare` holds each reported change to its witness.

use proptest::collection::vec;
use proptest::prelude::*;

use super::{compare, spelled};
use crate::broker::{Dialect, ExchangeType, Message, Set, Table, Value};
use crate::document::{Binding, Document, Exchange, Kind, Node, Point, Queue};
use crate::testing::config;
use crate::topology::declare;

const EXCHANGES: [&str; 4] = ["x", "y", "z", ""];
const QUEUES: [&str; 2] = ["a", "q"];
const KINDS: [ExchangeType; 5] = [
    ExchangeType::Topic,
    ExchangeType::Topic,
    ExchangeType::Direct,
    ExchangeType::Fanout,
    ExchangeType::Headers,
];
const WORDS: [&str; 7] = ["a", "a", "b", "*", "#", "#", ""];
const MODES: [Option<&str>; 3] = [None, Some("all"), Some("any")];

/// Type, alternate exchange, and whether it is internal.
type DrawnExchange = (usize, usize, bool);
/// Source, destination, words, `x-match`, and the values of two headers.
type DrawnBinding = (usize, usize, Vec<usize>, usize, [usize; 2]);

fn exchange() -> impl Strategy<Value = DrawnExchange> {
    (0..KINDS.len(), 0..8usize, prop::bool::weighted(0.1))
}

fn binding() -> impl Strategy<Value = DrawnBinding> {
    (
        0..3usize,
        0..6usize,
        vec(0..WORDS.len(), 1..4),
        0..3usize,
        [0..4usize, 0..4usize],
    )
}

fn headers(values: [usize; 2], third: Value) -> Table {
    let mut table = Table::default();
    for (name, value) in ["g", "h"].into_iter().zip(values) {
        table.set(
            name,
            [
                None,
                Some(Value::Int(1)),
                Some("1".into()),
                Some(third.clone()),
            ][value]
                .clone(),
        );
    }
    table
}

fn build(exchanges: &[DrawnExchange], bindings: &[DrawnBinding], dialect: usize) -> Document {
    let mut document = Document::default();
    document.settings.dialect = Dialect::ALL[dialect];
    let mut add = |name, kind| document.add(Node::new(name, Point::default(), kind));
    let mut ids = Vec::from_iter(QUEUES.map(|name| add(name, Kind::Queue(Queue::default()))));
    for (name, (kind, alternate, internal)) in EXCHANGES.iter().zip(exchanges) {
        let mut exchange = Exchange::new(KINDS[*kind]);
        exchange.internal = *internal;
        let alternate = EXCHANGES.get(*alternate).map(|name| Value::from(*name));
        exchange.arguments.set("alternate-exchange", alternate);
        ids.push(add(name, Kind::Exchange(exchange)));
    }
    for (from, to, words, mode, values) in bindings {
        if let (Some(from), Some(to)) = (ids.get(2 + from), ids.get(to % 5)) {
            let key = Vec::from_iter(words.iter().map(|word| WORDS[*word])).join(".");
            let mut binding = Binding::new(*from, *to, &key);
            binding.arguments = headers(*values, Value::Void);
            binding
                .arguments
                .set("x-match", MODES[*mode].map(Value::from));
            document.bind(binding);
        }
    }
    document
}

fn all_messages(documents: [&Document; 2]) -> Vec<Message> {
    let mut keys = Vec::from(["a", "b", "c", ""].map(String::from));
    for shorter in 0..20 {
        let stem = keys[shorter].clone();
        keys.extend(["a", "b", "c", ""].map(|word| format!("{stem}.{word}")));
    }
    let bindings = documents.iter().flat_map(|it| it.bindings.values());
    keys.extend(
        bindings
            .map(|it| it.key.to_string())
            .chain(QUEUES.map(String::from)),
    );
    let mut tables = vec![Table::default()];
    let mut exchanges = documents.iter().flat_map(|it| it.exchanges());
    if exchanges.any(|(.., it)| it.routes_as() == Some(ExchangeType::Headers)) {
        tables.extend((1..16).map(|number| headers([number / 4, number % 4], "other".into())));
    }
    let messages = tables.iter().flat_map(|headers| {
        keys.iter().map(|key| Message {
            routing_key: key.as_str().into(),
            headers: headers.clone(),
            ..Message::default()
        })
    });
    messages.collect()
}

fn tried(old: &Document, new: &Document) -> Set<String> {
    let declared = [old, new].map(declare);
    let mut changes = Set::default();
    for mut message in all_messages([old, new]) {
        for name in EXCHANGES {
            if declared[0].routes().find_exchange(name).is_none() {
                continue;
            }
            message.exchange = name.into();
            let [before, after] = declared.each_ref().map(|it| {
                let queues = it.routes().route(&message).unwrap_or_default().queues;
                QUEUES.map(|queue| queues.contains(&it.routes().find_queue(queue).unwrap()))
            });
            for place in (0..2).filter(|place| before[*place] != after[*place]) {
                let sign = if after[place] { '+' } else { '-' };
                changes.insert(format!("{name}{sign}{}", QUEUES[place]));
            }
        }
    }
    changes
}

proptest! {
    #![proptest_config(config(std::env::var("DIFF_CASES").map_or(150, |it| it.parse().unwrap())))]

    #[test]
    fn a_change_is_reported_exactly_when_some_message_shows_it(
        exchanges in vec(exchange(), 3),
        (place, changed) in (0..8usize, exchange()),
        (kept, removed, added) in (vec(binding(), 0..7), vec(binding(), 0..3), vec(binding(), 0..3)),
        (dialect, other_dialect) in (0..Dialect::ALL.len(), 0..3 * Dialect::ALL.len()),
    ) {
        let mut new_exchanges = exchanges.clone();
        match place {
            0..3 => new_exchanges[place] = changed,
            3 => new_exchanges.truncate(2),
            _ => {}
        }
        let other_dialect = if other_dialect < Dialect::ALL.len() { other_dialect } else { dialect };
        let one = build(&exchanges, &[&kept[..], &removed].concat(), dialect);
        let other = build(&new_exchanges, &[added, kept].concat(), other_dialect);
        for (old, new) in [(&one, &other), (&other, &one)] {
            let found = compare(old, new);
            prop_assert_eq!(found.unfinished.first().map(|it| &it.reason), None);
            let reported: Set<String> = found.routing.iter().map(spelled).collect();
            let shown = tried(old, new);
            prop_assert!(shown.is_subset(&reported), "{shown:?} against {reported:?}");
        }
    }
}
