use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::literal::quoted;
use super::*;
use super::{mermaid::to_mermaid, svg::to_svg};
use crate::broker::Dialect;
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
        "vhosts": [],
        "policies": [],
        "exchanges": [{"name": "home", "vhost": "/", "type": "topic", "durable": true,
            "auto_delete": false, "internal": false, "arguments": {}}],
        "queues": [{"name": "garage", "vhost": "/", "durable": true, "auto_delete": false,
            "arguments": {"x-queue-type": "classic"}}],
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
fn what_may_fail_or_do_harm_has_a_caution() {
    assert_eq!(cautions(&draw(HOME)), [""; 0]);
    let file = json!({
        "queues": [{"name": "q", "vhost": "shop"}],
        "bindings": [
            {"source": "amq.match", "destination": "q", "arguments": {"token": "t"}},
            {"source": "gone", "destination": "q"},
        ],
    });
    let said = cautions(&read(&file.to_string(), None).document);
    let expected = [
        "halfway: `gone`",
        "value: the binding from `amq.match` to `q`",
        "must exist already: `shop`",
    ];
    assert_eq!(said.len(), expected.len());
    for (sentence, words) in said.iter().zip(expected) {
        assert!(sentence.contains(words), "{sentence}");
    }
}

#[test]
fn a_chart_that_mermaid_would_give_up_says_so() {
    let chart = |queues: usize, name: &str| {
        let script: String = (0..queues).map(|n| format!("x -[]-> {name}{n};")).collect();
        to_mermaid(&draw(&format!("x:fanout; {script}")))
    };
    assert!(!chart(500, "q").contains("%%"));
    assert!(chart(501, "q").contains("\n%% Mermaid gives up past 500 edges"));
    assert!(chart(250, &"q".repeat(200)).contains("\n%% Mermaid gives up"));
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
        // A long name takes a second line of text.
        let mut svg: Vec<String> = only(to_svg(document), "<>\n")
            .lines()
            .map(String::from)
            .collect();
        svg.dedup_by(|a, b| a == b && a == "<><>");
        (mermaid, svg)
    };
    for name in AWKWARD {
        assert_eq!(markup(&drawn(name)), markup(&drawn("plain")), "{name}");
    }
}

#[test]
fn pictures_keep_the_joiners_that_words_are_spelled_with() {
    for name in ["پیام\u{200c}ها", "👩\u{200d}💻"] {
        let document = draw(&format!("x:direct; x -[{name}]-> {name}"));
        for picture in [to_mermaid(&document), to_svg(&document)] {
            assert_eq!(picture.matches(name).count(), 2, "{picture}");
        }
    }
}

#[test]
fn a_picture_has_every_key_whole() {
    let mut keys: Vec<String> = (0..8).map(|number| format!("key{number}")).collect();
    keys.extend(["long.".repeat(12), "longer.".repeat(11)]);
    let bound = keys
        .iter()
        .map(|key| format!("x -[{key}]-> q{}", key.len()));
    let mut document = draw(&format!(
        "x:direct; {}",
        bound.collect::<Vec<_>>().join(";")
    ));
    tidy(&mut document);
    let picture = to_svg(&document);
    assert!(
        picture.contains(&format!(">{}</text>", keys[8])),
        "{picture}"
    );
    let words: String = picture
        .split(['<', '>'])
        .step_by(2)
        .map(str::trim)
        .collect();
    assert!(keys.iter().all(|key| words.contains(key)), "{words}");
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
