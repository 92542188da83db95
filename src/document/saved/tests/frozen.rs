//! Version 1 as released. These samples, and what they mean, never change.

use super::*;
use crate::broker::{Dialect, PolicySpec, Table, Value};
use crate::document::link::from_link;
use crate::document::*;

fn table(pairs: &[(&str, Value)]) -> Table {
    let pairs = pairs
        .iter()
        .map(|(name, value)| ((*name).into(), value.clone()));
    pairs.collect::<Vec<_>>().into()
}

fn sample() -> Document {
    let restored = from_text(SAMPLE).unwrap();
    assert_eq!(restored.warnings, [""; 0]);
    restored.document
}

#[test]
fn the_file_is_written_back_as_it_was() {
    assert_eq!(to_pretty_text(&sample()), SAMPLE);
}

#[test]
fn the_link_opens_the_same_drawing() {
    let restored = from_link(include_str!("../samples/every-field.link")).unwrap();
    assert_eq!(restored.document, sample());
}

#[test]
fn settings_policies_and_bindings_keep_their_meaning() {
    let document = sample();
    let settings = Settings {
        title: "Every field <b>é</b>".into(),
        dialect: Dialect::LavinMq,
        vhost: "house".into(),
        travel_ms: 250,
        seed: 7,
        ..Settings::default()
    };
    assert_eq!(document.settings, settings);
    let policy = PolicySpec {
        name: "short".into(),
        pattern: "^g".into(),
        apply_to: "queues".into(),
        priority: 2,
        definition: table(&[("ha-mode", "all".into()), ("max-length", Value::Int(5))]),
    };
    assert_eq!(document.policies[0], policy);
    let to_queue = Binding {
        arguments: table(&[("owner", "me".into())]),
        ..Binding::new(Id(2), Id(5), "#")
    };
    assert_eq!(*document.bindings[&Id(4)], to_queue);
    assert_eq!(*document.bindings[&Id(11)], Binding::new(Id(2), Id(2), ""));
    assert_eq!(document.exercise.unwrap()["anything"][1], 2);
}

#[test]
fn nodes_keep_their_meaning() {
    let document = sample();
    let node = |id| document.node(Id(id)).unwrap();
    let list = vec![Value::Int(1), "1".into(), Value::Bool(true), Value::Void];
    let first = Draft {
        exchange: "home".into(),
        routing_key: "house.garage.door".into(),
        body: "Open".into(),
        headers: table(&[
            ("double", Value::Float(1.0)),
            ("half", Value::Float(0.5)),
            ("list", Value::List(list)),
            ("table", Value::Table(table(&[("$float", Value::Int(1))]))),
        ]),
        mandatory: true,
        persistent: true,
        priority: Some(3),
        expiration: Some(5000),
        correlation_id: Some("c".into()),
        reply_to: None,
        size: Some(2000),
    };
    assert_eq!(draft_from_json(&draft_to_json(&first)).as_ref(), Ok(&first));
    let second = Draft {
        routing_key: "home".into(),
        ..Draft::default()
    };
    let producer = Producer {
        exchanges: vec![Id(2), Id(3)],
        messages: vec![first, second],
        rate: 2.5,
        repeat: true,
        estimate: false,
    };
    assert_eq!(node(1).producer(), Some(&producer));
    assert_eq!(node(1).at, Point::new(0.0, -12.25));
    let exchange = Exchange {
        type_name: "topic".into(),
        durable: false,
        auto_delete: true,
        internal: true,
        arguments: table(&[("alternate-exchange", "lost".into())]),
        undeclared: false,
    };
    assert_eq!(node(2).exchange(), Some(&exchange));
    let queue = Queue {
        durable: false,
        auto_delete: true,
        arguments: table(&[("x-message-ttl", Value::Int(-1))]),
        ..Queue::default()
    };
    assert_eq!(node(5).queue(), Some(&queue));
    assert!(node(6).queue().unwrap().undeclared);
    assert_eq!([node(5).stack, node(6).stack], [Some(Id(5)); 2]);
    let consumer = Consumer {
        queues: vec![Id(5), Id(6)],
        work_ms: 1500,
        auto_ack: false,
        prefetch: 2,
        priority: -1,
        publishes: Vec::new(),
        give_up: None,
        offset: Default::default(),
        reaction: Reaction::Fail {
            percent: 30,
            requeue: true,
        },
        actuator: Some(Actuator {
            room: "garage".into(),
            device: Device::Door,
        }),
        wants: vec!["*.garage.*".into()],
    };
    assert_eq!(node(7).consumer(), Some(&consumer));
    assert_eq!(node(9).kind, Kind::Note("One\nTwo".into()));
    assert_eq!(node(10).kind, Kind::House);
}

#[test]
fn defaults_keep_their_meaning() {
    let settings = read("'nodes': null").unwrap().document.settings;
    assert_eq!((settings.travel_ms, settings.seed), (700, 1));
    assert_eq!(
        (settings.dialect, &*settings.vhost),
        (Dialect::RabbitMq, "/")
    );
    let document = sample();
    let node = |id| document.node(Id(id)).unwrap();
    let exchange = node(3).exchange().unwrap();
    assert_eq!((&*exchange.type_name, exchange.durable), ("direct", true));
    assert!(node(6).queue().unwrap().durable);
    let consumer = node(8).consumer().unwrap();
    assert_eq!(
        (consumer.auto_ack, consumer.reaction),
        (true, Reaction::Ack)
    );
    assert_eq!(node(12).producer().unwrap().rate, 0.5);
    assert_eq!(&*document.policies[1].apply_to, "all");
}

#[test]
fn the_manuals_drawing_opens() {
    let manual = include_str!("../../../../docs/format.md");
    let text = manual
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("json");
    let Restored { document, warnings } = from_text(text).unwrap();
    assert_eq!((document.nodes.len(), document.bindings.len()), (4, 1));
    assert_eq!(warnings, [""; 0]);
}
