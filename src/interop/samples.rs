//! Drawings and files that the tests of import, layout and export share.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{Imported, import};
use crate::document::json::{parse_json, table_from_json};
use crate::document::saved::restore;
use crate::document::{Document, Draft, Kind, Node, Point, Producer};

pub fn read(text: &str, vhost: Option<&str>) -> Imported {
    import(&parse_json(text).unwrap(), vhost).unwrap()
}

/// Each JSON file in a folder, by name, sorted.
fn files(folder: &str) -> Option<Vec<(String, String)>> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).ok()?;
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut files: Vec<(String, String)> = paths
        .filter(|path| path.extension().is_some_and(|it| it == "json"))
        .map(|path| {
            let name = path.file_name().unwrap().to_str().unwrap().into();
            (name, fs::read_to_string(&path).unwrap())
        })
        .collect();
    files.sort();
    Some(files)
}

/// Other people's definitions files, with `expected.json`. They are not part of the project.
pub fn real_files() -> Vec<(String, String)> {
    files("../shared/definitions").unwrap_or_else(|| {
        eprintln!("skipped: ../shared/definitions is not there");
        Vec::new()
    })
}

/// Every virtual host of every real file that can be read.
pub fn real_drawings() -> Vec<(String, Document)> {
    let mut drawings = Vec::new();
    for (name, text) in real_files() {
        if let Ok(fullest) = parse_json(&text).and_then(|json| import(&json, None)) {
            for vhost in &*fullest.vhosts {
                drawings.push((format!("{name} {vhost}"), read(&text, Some(vhost)).document));
            }
        }
    }
    drawings
}

pub fn examples() -> Vec<(String, Document)> {
    let files = files("www/examples").unwrap().into_iter();
    let files = files.map(|(name, text)| (name.replace(".json", ""), parse_json(&text).unwrap()));
    files
        .filter(|(_, json)| crate::document::saved::is_drawing(json))
        .map(|(name, json)| (name, restore(&json).unwrap().document))
        .collect()
}

/// Names that would be code or markup in one export or another.
pub const AWKWARD: [&str; 8] = [
    "\"); import os; os._exit(3) #",
    "\")); panic(`no`) //",
    "back\\slash\\",
    "</text><script>alert(1)</script> & ]]>",
    "end\"]] --> |x| %%{init}%% *a* #35;",
    "{braces} %s %q $HOME 'single' \"\"\"",
    " naïve ☃ 🐇 ",
    "tab\tbell\u{7}mark\u{feff}turn\u{202e}\u{2028}",
];

/// Every awkward name as an exchange, queue, key, header and body, and every kind of value.
pub fn awkward() -> Document {
    let values = json!({
        "int": 5_000_000_000_i64, "float": 1.0, "yes": true, "line\nbreak": "a\r\nb",
        "list": [false, "a", {"deep": -2.5e-9}],
    });
    let mut exchanges = vec![json!({"name": "headers", "type": "headers"})];
    let mut queues = vec![json!({"name": "typed", "arguments": {"x-max-priority": 5}})];
    let mut bindings = vec![
        json!({"source": "headers", "destination": "typed", "arguments": values}),
        json!({"source": "amq.topic", "destination": "headers", "destination_type": "exchange", "routing_key": "#"}),
    ];
    let mut messages = vec![Draft {
        exchange: "amq.topic".into(),
        headers: table_from_json(&values).unwrap(),
        persistent: true,
        priority: Some(3),
        expiration: Some(600_000),
        correlation_id: Some(AWKWARD[0].into()),
        ..Draft::default()
    }];
    for name in AWKWARD {
        let key = format!("{name}\n");
        exchanges.push(json!({"name": name, "type": "direct", "auto_delete": true}));
        queues.push(json!({"name": name, "arguments": {"x-dead-letter-exchange": name}}));
        bindings.push(json!({"source": name, "destination": name, "routing_key": key}));
        for (exchange, key) in [(name, key.as_str()), (name, "miss"), ("", name)] {
            messages.push(Draft {
                exchange: exchange.into(),
                routing_key: key.into(),
                body: format!("{name}\n\0").into(),
                headers: table_from_json(&json!({name: name, "void": null})).unwrap(),
                mandatory: true,
                ..Draft::default()
            });
        }
    }
    let policy = json!({"name": "a\"\nb", "pattern": "^back\\\\", "definition": {"max-length": 9}});
    let file = json!({"exchanges": exchanges, "queues": queues, "bindings": bindings, "policies": [policy]});
    let mut document = import(&file, None).unwrap().document;
    let producer = Producer {
        messages,
        ..Producer::default()
    };
    document.add(Node::new(
        "app\nexit()",
        Point::default(),
        Kind::Producer(producer),
    ));
    super::tidy(&mut document);
    document
}
