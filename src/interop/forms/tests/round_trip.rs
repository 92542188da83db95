use serde_json::json;

use super::super::{to_operator, to_terraform};
use super::{SHOP, convert};
use crate::document::Document;
use crate::interop::{samples, to_definitions};

fn through(name: &str, text: &str) -> (Document, Vec<String>) {
    let converted = convert(&[(name, text)]).unwrap_or_else(|error| panic!("{error}\n{text}"));
    (
        samples::read(&converted.definitions, None).document,
        converted.notes,
    )
}

fn sorted(document: &Document) -> Vec<String> {
    let definitions = to_definitions(document);
    let mut lines: Vec<String> = definitions
        .lines()
        .map(|it| it.trim_end_matches(',').into())
        .collect();
    lines.sort();
    lines
}

#[test]
fn an_export_reads_back_as_the_same_topology() {
    let hard = json!({
        "exchanges": [{"name": "${a} %{b} {{ c }}", "vhost": "no", "type": "x-delayed-message", "internal": true, "arguments": {"x-delayed-type": "topic", "n": 1}}],
        "queues": [{"name": "007", "vhost": "no", "durable": false}, {"name": "A b", "vhost": "no"}, {"name": "a-b", "vhost": "no", "arguments": {"x-queue-type": "quorum", "on": "1"}}],
        "policies": [{"name": "p", "vhost": "no", "pattern": "", "definition": {"dead-letter-routing-key": "1", "ha-mode": "nodes", "ha-params": ["a", "b"]}}],
    });
    let mut drawings = samples::examples();
    drawings.push(("awkward".into(), samples::awkward()));
    drawings.push((
        "hard".into(),
        samples::read(&hard.to_string(), None).document,
    ));
    drawings.push(("empty".into(), Document::default()));
    drawings.extend(
        samples::real_drawings()
            .into_iter()
            .filter(|(_, it)| it.nodes.len() < 500),
    );
    for (name, document) in drawings {
        let expected = sorted(&samples::read(&to_definitions(&document), None).document);
        for (file, text) in [
            ("main.tf", to_terraform(&[&document])),
            ("topology.yaml", to_operator(&[&document])),
        ] {
            assert_eq!(
                sorted(&through(file, &text).0),
                expected,
                "{name} as {file}"
            );
        }
    }
}

#[test]
fn what_a_tool_cannot_set_is_said_in_the_export_and_on_reading_it() {
    let internal =
        samples::read(r#"{"exchanges": [{"name": "x", "internal": true}]}"#, None).document;
    for text in [to_terraform(&[&internal]), to_operator(&[&internal])] {
        assert!(
            text.contains(r#"by other means: {"internal": true}"#),
            "{text}"
        );
        assert!(through("", &text).1[0].contains("the tool itself does not set"));
    }
}

#[test]
fn the_exports_are_laid_out_as_people_write_them() {
    let (shop, _) = through(SHOP[0].0, SHOP[0].1);
    insta::assert_snapshot!("terraform", to_terraform(&[&shop]));
    insta::assert_snapshot!("operator", to_operator(&[&shop]));
}

#[test]
fn one_export_holds_several_virtual_hosts() {
    let text = r#"{"queues": [{"name": "q", "vhost": "a"}, {"name": "q", "vhost": "b"}]}"#;
    let [a, b] = ["a", "b"].map(|vhost| samples::read(text, Some(vhost)).document);
    for text in [to_terraform(&[&a, &b]), to_operator(&[&a, &b])] {
        let queues = ["a", "b"].map(|it| format!(r#"queue {it} q {{"x-queue-type":"classic"}}"#));
        super::check(&[("", &text)], &[&queues[0], &queues[1]], &[]);
    }
}
