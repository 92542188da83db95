use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::literal::quoted;
use super::*;
use super::{go::to_go, mermaid::to_mermaid, python::to_python, svg::to_svg};
use crate::broker::{Dialect, Value};
use crate::document::{Document, Node};
use crate::interop::samples::{self, AWKWARD, read};
use crate::interop::{Section, tidy};
use crate::testing::{config, draw};

const HOME: &str =
    "home:topic; home -[*.garage.*]-> garage; garage => door; app >> home a.garage.b Open";

#[test]
fn definitions_have_every_field() {
    let written: Json = serde_json::from_str(&to_definitions(&draw(HOME))).unwrap();
    let expected = json!({
        "vhosts": [{"name": "/"}],
        "policies": [],
        "exchanges": [{"name": "home", "vhost": "/", "type": "topic", "durable": true,
            "auto_delete": false, "internal": false, "arguments": {}}],
        "queues": [{"name": "garage", "vhost": "/", "durable": true, "auto_delete": false,
            "arguments": {}}],
        "bindings": [{"source": "home", "vhost": "/", "destination": "garage",
            "destination_type": "queue", "routing_key": "*.garage.*", "arguments": {}}],
    });
    assert_eq!(written, expected);
}

#[test]
fn importing_an_export_changes_nothing() {
    let mut lavin = draw(HOME);
    lavin.settings.dialect = Dialect::LavinMq;
    let made_up = [
        ("awkward".into(), samples::awkward()),
        ("lavin".into(), lavin),
    ];
    let drawings = [
        samples::examples(),
        samples::real_drawings(),
        made_up.into(),
    ];
    for (name, document) in drawings.concat() {
        let exported = to_definitions(&document);
        let imported = read(&exported, None);
        assert_eq!(to_definitions(&imported.document), exported, "{name}");
        assert_eq!(
            imported.report.notes(Section::Repaired).next(),
            None,
            "{name}"
        );
        assert_eq!(
            imported.document.settings.dialect,
            document.settings.dialect
        );
    }
}

#[test]
fn what_is_not_simulated_is_exported_unchanged() {
    let file = json!({
        "exchanges": [{"name": "x", "type": "x-random", "arguments": {"odd": [1.0, {"a": null}]}}],
        "policies": [{"name": "p", "pattern": "", "definition": {"ha-mode": "all"}}],
        "bindings": [{"source": "x", "destination": "missing"}],
    });
    let written = to_definitions(&read(&file.to_string(), None).document);
    let written: Json = serde_json::from_str(&written).unwrap();
    for place in [
        "/exchanges/0/type",
        "/exchanges/0/arguments",
        "/policies/0/definition",
        "/bindings/0/destination",
    ] {
        assert_eq!(written.pointer(place), file.pointer(place));
    }
    assert_eq!(written["queues"], json!([]));
}

#[test]
fn programs_declare_and_publish() {
    let (python, go) = (to_python(&draw(HOME)), to_go(&draw(HOME)));
    for (program, line) in [
        (
            &python,
            r#"    channel.exchange_declare("home", "topic", durable=True)"#,
        ),
        (
            &python,
            r#"    channel.queue_bind(queue="garage", exchange="home", routing_key="*.garage.*")"#,
        ),
        (
            &python,
            r#"    publish(channel, "home", "a.garage.b", "Open", message_id="1")"#,
        ),
        (
            &go,
            "\tcheck(channel.QueueBind(\"garage\", \"*.garage.*\", \"home\", !noWait, nil))",
        ),
    ] {
        assert!(program.lines().any(|it| it == line), "{line} in\n{program}");
    }
}

#[test]
fn programs_leave_out_what_would_close_the_channel() {
    let document = draw("x:x-consistent-hash; x -[heavy]-> q; app >> nowhere k body");
    for (program, comment) in [(to_python(&document), "# "), (to_go(&document), "// ")] {
        let refused = |line: &&str| line.contains("\"heavy\"") || line.contains("\"nowhere\"");
        let lines: Vec<_> = program.lines().filter(refused).collect();
        assert_eq!(lines.len(), 2);
        assert!(lines.iter().all(|line| line.trim().starts_with(comment)));
    }
}

#[test]
fn programs_keep_a_plugins_exchange_and_its_bindings() {
    let file = json!({
        "exchanges": [{"name": "dice", "type": "x-random"}],
        "queues": [{"name": "q"}],
        "bindings": [{"source": "dice", "destination": "q", "routing_key": "kept"},
            {"source": "dice", "destination": "missing", "routing_key": "dangling"}],
        "producers": [{"name": "p", "publish": {"to": "dice", "payload": "sent"}}],
    });
    let document = read(&file.to_string(), None).document;
    for program in [to_python(&document), to_go(&document)] {
        let runs = |text: &str| {
            let line = program.lines().rfind(|line| line.contains(&quoted(text)));
            !line.unwrap().trim().starts_with(['#', '/'])
        };
        let found = ["x-random", "kept", "dice", "dangling"].map(runs);
        assert_eq!(found, [true, true, true, false], "{program}");
    }
}

#[test]
fn programs_leave_out_a_message_that_is_refused_on_its_way() {
    let mut document = draw("x:fanout; h:x-consistent-hash; x -[]-> h; app >> x k body");
    document.settings.dialect = Dialect::LavinMq;
    assert!(!to_python(&document).contains("Left out"));
    let (hash, app) = (
        document.exchange_ids()["h"],
        document.producers().next().unwrap().0,
    );
    let hash = document.node_mut(hash).unwrap().exchange_mut().unwrap();
    hash.arguments.insert("x-hash-on", "user".into());
    let app = document.node_mut(app).unwrap().producer_mut().unwrap();
    app.messages[0].headers.insert("user", Value::Int(1));
    assert!(to_python(&document).contains("Left out: The header that"));
}

#[test]
fn mermaid_shows_nodes_and_keys() {
    let text = to_mermaid(&draw(HOME));
    for line in [
        r#"n1{{"home<br>topic"}}:::exchange"#,
        r##"n1 -->|"#42;#46;garage#46;#42;"| n2"##,
        "n2 --> n4",
    ] {
        assert!(
            text.lines().any(|it| it.trim() == line),
            "{line} in\n{text}"
        );
    }
}

#[test]
fn awkward_names_add_no_markup() {
    let drawn = |name: &str| {
        let mut document = draw(HOME);
        for id in document.nodes.keys().copied().collect::<Vec<_>>() {
            let node: &mut Node = document.node_mut(id).unwrap();
            node.name = name.into();
        }
        let binding = *document.bindings.keys().next().unwrap();
        document.binding_mut(binding).unwrap().key = format!("{name}\n").into();
        document.settings.title = name.into();
        tidy(&mut document);
        document
    };
    let only = |text: String, marks: &str| text.replace(|it| !marks.contains(it), "");
    let markup = |document: &Document| {
        let mermaid = only(to_mermaid(document), "\"<>|[]{}()`%*\n");
        (mermaid, only(to_svg(document), "<>\n"))
    };
    for name in AWKWARD {
        assert_eq!(markup(&drawn(name)), markup(&drawn("plain")), "{name}");
    }
}

#[test]
fn an_empty_drawing_exports() {
    assert!(to_svg(&Document::default()).contains(r#"width="64" height="64""#));
    assert!(
        read(&to_definitions(&Document::default()), None)
            .document
            .nodes
            .is_empty()
    );
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_literal_is_one_line_and_reads_back(letters in prop::collection::vec(any::<char>(), 0..12)) {
        let text: String = letters.into_iter().collect();
        let literal = quoted(&text);
        prop_assert!(!literal.contains(char::is_control));
        prop_assert_eq!(serde_json::from_str::<String>(&literal).unwrap(), text);
    }
}
