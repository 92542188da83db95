use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{Imported, Section, import};
use crate::broker::{Dialect, Message};
use crate::document::Document;
use crate::document::json::parse_json;
use crate::document::saved::{restore, to_json, to_text};
use crate::interop::samples::{self, read};
use crate::interop::to_definitions;
use crate::testing::config;
use crate::topology::declare;

fn imported(file: Json) -> Imported {
    import(&file, None).unwrap()
}

fn exported(file: Json) -> Json {
    serde_json::from_str(&to_definitions(&imported(file).document)).unwrap()
}

fn assert_notes(imported: &Imported, topic: Section, expected: &[&str]) {
    let notes: Vec<_> = imported.report.notes(topic).collect();
    assert_eq!(notes.len(), expected.len(), "{notes:#?}");
    for (note, part) in notes.iter().zip(expected) {
        assert!(note.contains(part), "{part} in {note}");
    }
}

fn reached(document: &Document, exchange: &str, key: &str) -> Vec<String> {
    let broker = declare(document).broker;
    let message = Message {
        exchange: exchange.into(),
        routing_key: key.into(),
        ..Message::default()
    };
    let queues = broker.routes().route(&message).unwrap().queues;
    queues
        .iter()
        .map(|id| broker.routes().queue(*id).name.to_string())
        .collect()
}

fn counts(imported: &Imported) -> Json {
    let (document, counts) = (&imported.document, imported.report.counts);
    let undeclared = |id| document.node(id).unwrap().is_undeclared();
    let bindings = document.bindings.values();
    json!({
        "exchanges": counts.exchanges,
        "queues": counts.queues,
        "bindings": counts.bindings,
        "policies": counts.policies,
        "dangling_bindings":
            bindings.filter(|it| undeclared(it.source) || undeclared(it.destination)).count(),
    })
}

#[test]
fn real_files_give_the_expected_counts() {
    let mut files = samples::real_files();
    let Some(position) = files.iter().position(|(name, _)| name == "expected.json") else {
        return;
    };
    let expected = parse_json(&files.remove(position).1).unwrap();
    assert_eq!(files.len(), expected.as_object().unwrap().len());
    for (name, text) in files {
        let expected = &expected[&name];
        if let Some(line) = expected.get("error_line") {
            let message = parse_json(&text).unwrap_err().0;
            assert!(message.contains(&format!("trailing comma at line {line},")));
            continue;
        }
        let vhosts = read(&text, None).vhosts.to_vec().into_iter();
        let found = vhosts.map(|vhost| (vhost.clone(), counts(&read(&text, Some(&vhost)))));
        assert_eq!(Json::Object(found.collect()), expected["vhosts"], "{name}");
    }
}

#[test]
fn real_files_can_be_saved_and_hold_no_secrets() {
    for (name, document) in samples::real_drawings() {
        assert!(
            restore(&to_json(&document)).unwrap().warnings.is_empty(),
            "{name}"
        );
        for secret in ["PLACEHOLDER", "user1", "guest", "://"] {
            assert!(!to_text(&document).contains(secret), "{secret} in {name}");
        }
    }
}

#[test]
fn chooses_the_fullest_vhost_or_the_one_named() {
    let file = json!({
        "vhosts": [{"name": "empty"}, {"name": "a"}, {"name": "b"}],
        "queues": [{"name": "q", "vhost": "a"}, {"name": "q", "vhost": "b"}, {"name": "r", "vhost": "b"}],
    });
    let fullest = imported(file.clone());
    assert_eq!(*fullest.vhosts, ["a", "b", "empty"]);
    assert_eq!(&*fullest.document.settings.vhost, "b");
    assert!(fullest.report.lines().is_empty());
    assert_eq!(import(&file, Some("a")).unwrap().report.counts.queues, 1);
    let error = import(&file, Some("c")).err().unwrap().0;
    assert!(error.contains("no virtual host `c`. It has `a`, `b` and `empty`"));
}

#[test]
fn fields_as_people_write_them_give_the_clean_result() {
    let clean = json!({
        "exchanges": [{"name": "x", "type": "topic", "durable": false}],
        "queues": [{"name": "7", "auto_delete": true,
            "arguments": {"x-message-ttl": 500, "x-max-length": 9, "x-single-active-consumer": true}}],
        "bindings": [{"source": "x", "destination": "7", "routing_key": "1"}],
        "policies": [{"name": "p", "pattern": "7", "apply-to": "queues", "priority": 2,
            "definition": {"expires": 1000}}],
    });
    let untidy = json!({
        "Exchanges": [{"Name": "x", "type": " Topic", "durable": "False", "arguments": null}],
        "queues": [{"name": 7, "autoDelete": 1, "durable": null,
            "arguments": {"x-message-ttl": "500", "x-max-length": 9.0, "x-single-active-consumer": "true"}}],
        "bindings": [{"source": "x", "destination": 7, "destination_type": "Queue",
            "routing-key": 1, "arguments": []}],
        "policies": [{"name": "p", "pattern": "7", "apply_to": "Queues", "priority": "2",
            "definition": {"expires": " 1000"}}],
    });
    let clean = imported(clean);
    let untidy = read(&format!("\u{feff}{untidy}\r\n"), None);
    assert_eq!(untidy.document, clean.document);
    assert!(clean.report.lines().is_empty());
    let repairs = untidy.report.lines().concat();
    assert!(repairs.contains("`x-message-ttl` was rewritten as a whole number (queue `7`)"));
    assert!(repairs.contains("`autoDelete` was read as `auto_delete`"));
}

#[test]
fn names_keys_and_header_values_are_never_tidied() {
    let binding = json!({"source": " X", "destination": "Q ", "routing_key": " A.b ",
        "arguments": {"x-max-length": "1", "user": "ada"}});
    let written = &exported(json!({"bindings": [binding]}))["bindings"][0];
    for (name, value) in binding.as_object().unwrap() {
        assert_eq!(&written[name], value);
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let policies: Vec<_> = (0..1001)
        .map(|name| json!({"name": name, "pattern": ""}))
        .collect();
    let vhosts: Vec<_> = (0..10_001).map(|name| json!({"name": name})).collect();
    for (file, expected) in [
        (json!({"vhosts": vhosts}), "at most 10,000 virtual hosts"),
        (json!([{"name": "q"}]), "neither a drawing nor"),
        (json!({"name": "package"}), "neither a drawing nor"),
        (json!({"queues": {"name": "q"}}), "`queues` must be a list"),
        (json!({"queues": ["q"]}), "`queues[0]` must be an object"),
        (json!({"queues": [{"name": "q".repeat(256)}]}), "255 bytes"),
        (
            json!({"queues": [{"name": "q", "vhost": "v".repeat(256)}]}),
            "255 bytes",
        ),
        (json!({"policies": policies}), "at most 1,000 policies"),
    ] {
        let message = import(&file, None).err().unwrap().0;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_field_that_makes_no_sense_is_left_out_and_named() {
    for (queue, expected) in [
        (json!({}), "without a `name` was left out (`queues[0]`)"),
        (json!({"name": "q", "vhost": ["v"]}), "`vhost` is not text"),
        (
            json!({"name": "q", "durable": "maybe"}),
            "`durable` is not true or false",
        ),
        (
            json!({"name": "q", "arguments": "x"}),
            "`arguments` is not an object",
        ),
    ] {
        assert_notes(
            &imported(json!({"queues": [queue]})),
            Section::Repaired,
            &[expected],
        );
    }
}

#[test]
fn a_queues_arguments_get_their_types_even_in_a_policy() {
    let definition = json!({"max-priority": "5", "single-active-consumer": "true"});
    let file =
        exported(json!({"policies": [{"name": "p", "pattern": "", "definition": definition}]}));
    assert_eq!(
        file["policies"][0]["definition"],
        json!({"max-priority": 5, "single-active-consumer": true})
    );
}

#[test]
fn a_queues_type_comes_from_its_argument_then_its_field_then_its_vhost() {
    let queues = json!([
        {"name": "plain"},
        {"name": "transient", "durable": false},
        {"name": "field", "type": "rabbit_stream_queue"},
        {"name": "classic", "type": "classic"},
        {"name": "argument", "type": "stream", "arguments": {"x-queue-type": "classic"}},
    ]);
    for file in [
        json!({"queues": queues, "default_queue_type": "quorum"}),
        json!({"queues": queues, "vhosts": [{"name": "v", "metadata": {"default_queue_type": "quorum"}}]}),
    ] {
        let document = imported(file).document;
        let types: Vec<_> = document
            .queues()
            .map(|it| it.2.arguments.text("x-queue-type"))
            .collect();
        assert_eq!(
            types,
            [
                Some("quorum"),
                None,
                Some("stream"),
                Some("classic"),
                Some("classic")
            ]
        );
    }
}

#[test]
fn reads_lavinmq() {
    let imported = imported(json!({
        "lavinmq_version": "1.0.0",
        "exchanges": [{"name": "later", "type": "x-delayed-exchange", "arguments": {"x-delayed-type": "topic"}}],
        "queues": [{"name": "q"}],
        "bindings": [{"source": "later", "destination": "q", "routing_key": "a.*", "arguments": null,
            "properties_key": "a.*"}],
    }));
    assert_eq!(imported.document.settings.dialect, Dialect::LavinMq);
    assert_eq!(reached(&imported.document, "later", "a.b"), ["q"]);
    assert_notes(&imported, Section::Repaired, &[]);
    assert_notes(
        &imported,
        Section::NotSimulated,
        &["follows its plugin's source"],
    );
}

#[test]
fn a_consistent_hash_routes_and_an_unknown_type_is_marked() {
    let bind =
        |source, queue, key| json!({"source": source, "destination": queue, "routing_key": key});
    let imported = imported(json!({
        "exchanges": [{"name": "hash", "type": "x-consistent-hash"}, {"name": "dice", "type": "x-jms-topic"}],
        "queues": [{"name": "q0"}, {"name": "q1", "arguments": {"x-odd": 1}}],
        "bindings": [bind("hash", "q0", json!(1)), bind("hash", "q1", json!("3")), bind("dice", "q0", json!(""))],
    }));
    assert_eq!(reached(&imported.document, "hash", "a"), ["q1"]);
    assert_notes(&imported, Section::Refused, &[]);
    assert_notes(
        &imported,
        Section::NotSimulated,
        &["`x-jms-topic` is kept", "`x-odd` is kept"],
    );
}

#[test]
fn a_policy_works_without_its_obsolete_keys() {
    let imported = imported(json!({
        "rabbit_version": "3.12.0",
        "exchanges": [{"name": "x", "type": "direct"}],
        "queues": [{"name": "q"}],
        "bindings": [{"source": "amq.fanout", "destination": "q"}],
        "policies": [
            {"name": "p", "pattern": "^x$", "definition": {"ha-mode": "all", "alternate-exchange": "amq.fanout"}},
            {"name": "only", "pattern": "^q$", "definition": {"ha-mode": "all"}},
            {"name": "bad", "pattern": "(", "definition": {"max-length": 1}},
        ],
    }));
    assert_eq!(reached(&imported.document, "x", "anything"), ["q"]);
    assert_notes(
        &imported,
        Section::NotSimulated,
        &["`ha-mode` (policy `p`, policy `only`)"],
    );
    assert_notes(&imported, Section::Refused, &["policy `bad`"]);
}

#[test]
fn refusals_are_ghosts_and_repeats_are_dropped() {
    let binding = json!({"source": "amq.topic", "destination": "missing"});
    let imported = imported(json!({
        "queues": [{"name": "bad", "arguments": {"x-message-ttl": -1}},
            {"name": "twice", "durable": false}, {"name": "twice"}],
        "bindings": [binding, binding],
    }));
    assert_eq!(imported.report.ghosts, 3);
    assert_notes(
        &imported,
        Section::Refused,
        &["queue `bad`", "queue `missing`"],
    );
    assert_notes(
        &imported,
        Section::Repaired,
        &["the first was kept", "repeat was left out"],
    );
    assert!(
        imported
            .document
            .queues()
            .any(|it| &*it.1.name == "twice" && !it.2.durable)
    );
}

#[test]
fn built_in_exchanges_are_drawn_only_when_used() {
    let imported = imported(json!({
        "exchanges": [{"name": "amq.direct", "type": "direct"},
            {"name": "x", "type": "direct", "arguments": {"alternate-exchange": "amq.fanout"}}],
        "queues": [{"name": "q", "arguments": {"x-dead-letter-exchange": ""}},
            {"name": "r", "arguments": {"x-dead-letter-exchange": "missing"}}],
    }));
    let names: Vec<_> = imported
        .document
        .exchanges()
        .map(|it| &*it.1.name)
        .collect();
    assert_eq!(names, ["x", "", "amq.fanout"]);
    assert_eq!(
        (imported.report.counts.exchanges, imported.report.ghosts),
        (1, 0)
    );
}

#[test]
fn no_secret_gets_in() {
    let uri = "amqps://ada:s3cret@db.internal/v";
    let name = "from amqp://ada:s3cret@/v";
    let imported = imported(json!({
        "users": [{"name": "ada", "password_hash": "s3cret"}],
        "parameters": [{"component": "shovel", "name": "move", "value": {"src-uri": uri}}],
        "exchanges": [{"name": "x", "type": "headers", "arguments": {"upstreams": [{"at": uri}], uri: 1}}],
        "queues": [{"name": name, "arguments": {"x-owner-user": "ada", "Password": ["s3cret"],
            "x-dead-letter-exchange": name}}],
        "bindings": [
            {"source": "x", "destination": name, "routing_key": name, "arguments": {"to": uri}},
            {"source": "x", "destination": name, "routing_key": name, "arguments": {"to": "http://db.internal?token=s3cret"}},
        ],
        "policies": [{"name": "p", "pattern": "", "definition": {"federation-upstream": uri}}],
    }));
    let everything = to_text(&imported.document) + &imported.report.lines().concat();
    for secret in ["ada", "s3cret", "db.internal"] {
        assert!(!everything.contains(secret), "{secret} in {everything}");
    }
    assert_eq!(
        (imported.report.counts.bindings, imported.report.ghosts),
        (2, 0)
    );
    assert!(imported.report.has_users && everything.contains("Shovels"));
    let again = read(&to_definitions(&imported.document), None);
    assert_eq!(
        to_definitions(&again.document),
        to_definitions(&imported.document)
    );
}

#[test]
fn a_simulator_scene_keeps_its_producers_and_consumers() {
    let imported = imported(json!({
        "exchanges": [{"name": "x", "type": 1}],
        "queues": [{"name": "q"}],
        "producers": [{"name": "p", "interval": 2, "publish": {"to": "x", "payload": "hi", "routing_key": "k"}}],
        "consumers": [{"name": "c", "consume": "q"}],
    }));
    let document = &imported.document;
    assert_eq!(&*document.exchanges().next().unwrap().2.type_name, "fanout");
    assert_eq!(
        &*document.producers().next().unwrap().2.messages[0].body,
        "hi"
    );
    assert_eq!(
        document.name(document.consumers().next().unwrap().2.queues[0]),
        "q"
    );
}

#[test]
fn the_report_stays_short() {
    let queue =
        |n: u32| json!({"name": n, "durable": "true", "arguments": {format!("x-odd-{n}"): 1}});
    let imported = imported(json!({"queues": (0..2000).map(queue).collect::<Vec<_>>()}));
    assert_notes(&imported, Section::Repaired, &["queue `2` and 1,997 more"]);
    assert_eq!(imported.report.lines().len(), 14);
}

fn any_entry() -> impl Strategy<Value = Json> {
    let fields = "name source destination destination_type type durable arguments pattern \
        definition routing_key priority vhost consume publish";
    let values = json!(["", "a", "b", "amq.topic", "amq.x", "exchange", "topic", "x://@", 1, -1.5,
        true, null, [], {"x-dead-letter-exchange": ""}, {"max-length": "1"}, {"to": "a"}]);
    let value = prop::sample::select(values.as_array().unwrap().clone());
    let field = prop::sample::select(fields.split(' ').collect::<Vec<_>>());
    prop::collection::vec((field, value), 0..3).prop_map(|changes| {
        let mut entry = json!({"name": "a", "source": "a", "destination": "b", "pattern": ""});
        changes
            .into_iter()
            .for_each(|(field, value)| entry[field] = value);
        entry
    })
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn whatever_is_imported_can_be_saved_and_exported(
        lists in prop::collection::vec(prop::collection::vec(any_entry(), 0..3), 6),
    ) {
        let names = "exchanges queues bindings policies producers consumers".split(' ').map(String::from);
        let file = Json::Object(names.zip(lists.into_iter().map(Json::Array)).collect());
        if let Ok(Imported { document, .. }) = import(&file, None) {
            let exported = to_definitions(&document);
            let restored = restore(&to_json(&document)).unwrap().document;
            prop_assert_eq!(&to_definitions(&restored), &exported);
            prop_assert_eq!(&to_definitions(&read(&exported, None).document), &exported);
        }
    }
}
