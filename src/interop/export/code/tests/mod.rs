mod proof;

use serde_json::{Value as Json, json};

use super::*;
use crate::broker::{Dialect, Value};
use crate::document::service::Publish;
use crate::document::{Consumer, Kind, Node, Point, saved};
use crate::interop::export::literal::quoted;
use crate::interop::samples::{self, AWKWARD, read};
use crate::testing::draw;

const HOME: &str = "home:topic; home -[*.garage.*]-> garage; home -[#]-> all; garage => door
    app >> home a.garage.b Open";

/// Every example, one drawing with each kind of consumer, and one whose names are code.
fn drawings() -> Vec<(String, Document)> {
    let every = saved::from_text(include_str!("every-reaction.json")).unwrap();
    assert_eq!(every.warnings, [""; 0]);
    let mut awkward = samples::awkward();
    for name in AWKWARD {
        let publish = Publish {
            body: format!("{name}\r\\u000a{{key}}{{1}}").into(),
            ..Publish::to("amq.fanout", name)
        };
        let consumer = Consumer {
            queues: Vec::from_iter(awkward.queue_named(name)),
            publishes: vec![publish],
            ..Consumer::default()
        };
        awkward.add(Node::new(name, Point::default(), Kind::Consumer(consumer)));
    }
    // With no queue, its name is only in a comment.
    let unattached = Kind::Consumer(Consumer::default());
    awkward.add(Node::new(
        "\\u000a oops \n é */",
        Point::default(),
        unattached,
    ));
    let own = [
        ("every-reaction", every.document),
        ("awkward-names", awkward),
    ];
    let mut drawings = samples::examples();
    drawings.extend(own.map(|(name, document)| (name.into(), document)));
    drawings
}

fn listing(document: &Document, language: Language, only: &[Id]) -> Json {
    let only = Vec::from_iter(only.iter().map(|id| id.0));
    serde_json::from_str(&to_listing(document, language, &only)).unwrap()
}

fn spans(line: &Json) -> impl Iterator<Item = (&str, &str)> {
    let spans = line[1].as_array().unwrap().iter();
    spans.map(|it| (it[0].as_str().unwrap(), it[1].as_str().unwrap()))
}

fn is_comment(line: &str) -> bool {
    line.trim().starts_with(['#', '/'])
}

#[test]
fn a_program_declares_consumes_and_publishes() {
    let python = to_code(&draw(HOME), Language::Python);
    for line in [
        r#"channel.exchange_declare("home", "topic", durable=True)"#,
        r#"channel.queue_bind("garage", "home", routing_key="*.garage.*")"#,
        r#"channel.basic_consume("garage", handle, auto_ack=True)"#,
        r#"publish(channel, "home", "a.garage.b", "Open")"#,
        "start_door()",
    ] {
        assert!(
            python.lines().any(|it| it.trim() == line),
            "{line} in\n{python}"
        );
    }
    assert!(
        !python.contains("x-death"),
        "a helper that is not used is left out"
    );
}

#[test]
fn the_listing_is_the_program_and_names_stay_in_strings_and_comments() {
    let drawings = drawings().into_iter().filter(|it| it.0 != "capacity");
    for (name, document) in drawings.chain([("empty".into(), Document::default())]) {
        for language in Language::ALL {
            let listing = listing(&document, language, &[]);
            let (mut text, mut code) = (String::new(), String::new());
            for line in listing["lines"].as_array().unwrap() {
                text.extend(spans(line).map(|it| it.1).chain(["\n"]));
                let is_code = |it: &(&str, &str)| !["string", "comment"].contains(&it.0);
                code.extend(spans(line).filter(is_code).map(|it| it.1));
            }
            assert_eq!(text, to_code(&document, language), "{name}");
            assert!(
                code.is_ascii() && !code.contains(['\\', '$', '#']),
                "{name}"
            );
            for attack in ["_exit(3)", "panic(`", "<script>", "oops"] {
                assert!(!code.contains(attack), "{attack} in {language:?}");
            }
            assert!(language != Language::Java || text.is_ascii(), "{name}");
        }
    }
}

#[test]
fn a_selection_has_its_own_program_and_its_own_lines() {
    let document = draw(HOME);
    let door = document.named("consumer", "door").unwrap();
    let own = listing(&document, Language::Go, &[door]);
    let text = own["text"].as_str().unwrap();
    assert!(text.contains("\"*.garage.*\"") && !text.contains("\"all\"") && !text.contains("Open"));

    let queue = document.queue_named("garage").unwrap();
    let whole = listing(&document, Language::Python, &[]);
    let lines = whole["lines"].as_array().unwrap().iter();
    let marked = lines.filter(|line| line[0].as_array().unwrap().contains(&queue.0.into()));
    let calls = marked.map(|line| spans(line).find(|it| it.0 == "call").unwrap().1);
    assert_eq!(
        Vec::from_iter(calls),
        ["queue_declare", "queue_bind", "basic_consume"]
    );
}

#[test]
fn programs_leave_out_what_would_close_the_channel() {
    let document = draw("x:x-consistent-hash; x -[heavy]-> q; app >> nowhere k body");
    for program in Language::ALL.map(|it| to_code(&document, it)) {
        let refused = |line: &&str| line.contains("\"heavy\"") || line.contains("\"nowhere\"");
        let lines: Vec<_> = program.lines().filter(refused).collect();
        assert_eq!(lines.len(), 2);
        assert!(lines.into_iter().all(is_comment));
    }
}

#[test]
fn programs_keep_a_plugins_exchange_and_its_bindings() {
    let file = json!({
        "exchanges": [{"name": "dice", "type": "x-jms-topic"}],
        "queues": [{"name": "q"}],
        "bindings": [{"source": "dice", "destination": "q", "routing_key": "kept"},
            {"source": "dice", "destination": "missing", "routing_key": "dangling"}],
        "producers": [{"name": "p", "publish": {"to": "dice", "payload": "sent"}}],
    });
    let document = read(&file.to_string(), None).document;
    for program in Language::ALL.map(|it| to_code(&document, it)) {
        let runs = |text: &str| {
            let line = program.lines().rfind(|line| line.contains(&quoted(text)));
            !is_comment(line.unwrap())
        };
        let found = ["x-jms-topic", "kept", "dice", "dangling"].map(runs);
        assert_eq!(found, [true, true, true, false], "{program}");
    }
}

#[test]
fn programs_leave_out_a_message_that_is_refused_on_its_way() {
    let mut document = draw("x:fanout; h:x-consistent-hash; x -[]-> h; app >> x k body");
    document.settings.dialect = Dialect::LavinMq;
    assert!(!to_code(&document, Language::Python).contains("Left out"));
    let (hash, app) = (
        document.exchange_ids()["h"],
        document.producers().next().unwrap().0,
    );
    let hash = document.node_mut(hash).unwrap().exchange_mut().unwrap();
    hash.arguments.insert("x-hash-on", "user".into());
    let app = document.node_mut(app).unwrap().producer_mut().unwrap();
    app.messages[0].headers.insert("user", Value::Int(1));
    assert!(to_code(&document, Language::Python).contains("Left out: The header that"));
}

#[test]
fn an_exclusive_queue_is_declared_by_its_one_consumer_who_comes_with_it() {
    let mut document = draw("x:fanout; x -[]-> q; q => reader; app >> x k body");
    let (queue, exchange) = (document.queue_ids()["q"], document.exchange_ids()["x"]);
    let own = document.node_mut(queue).unwrap().queue_mut().unwrap();
    (own.exclusive, own.server_named) = (true, true);
    let program = listing(&document, Language::Python, &[exchange]);
    let (before, reader) = program["text"]
        .as_str()
        .unwrap()
        .split_once("def start_reader")
        .unwrap();
    assert!(!before.contains("queue_"), "{before}");
    for step in [
        r#"queue_declare("", durable=True, exclusive=True)"#,
        r#"queue_bind(server_names["q"], "x""#,
        r#"basic_consume(server_names["q"]"#,
    ] {
        assert!(reader.contains(step), "{step} in\n{reader}");
    }

    let second = Consumer {
        queues: vec![queue],
        ..Consumer::default()
    };
    document.add(Node::new(
        "second",
        Point::default(),
        Kind::Consumer(second),
    ));
    let program = to_code(&document, Language::Python);
    assert!(program.contains(r#"queue_declare("", durable=True, auto_delete=True)"#));
}
