//! Drawings for tests, with the details that `draw` has no words for.

use serde_json::Value;

use crate::document::{Document, saved};
use crate::testing::draw;

/// `details` are the members of a JSON object. Each sets saved-form fields of the node with that
/// name, of the binding with that number (from 0), or else of the drawing itself.
pub fn sketch(script: &str, details: &str) -> Document {
    let mut json = saved::to_json(&draw(script));
    let details: Value = serde_json::from_str(&format!("{{{details}}}")).expect(details);
    for (name, fields) in details.as_object().unwrap() {
        let nodes = json["nodes"].as_array().map_or(&[][..], Vec::as_slice);
        let node = nodes.iter().position(|node| node["name"] == **name);
        let target = match (node, name.parse::<usize>()) {
            (Some(index), _) => &mut json["nodes"][index],
            (None, Ok(index)) => &mut json["bindings"][index],
            (None, Err(_)) => {
                json[name] = fields.clone();
                continue;
            }
        };
        for (field, value) in fields.as_object().unwrap() {
            target[field] = value.clone();
        }
    }
    let restored = saved::restore(&json).unwrap();
    assert_eq!(restored.warnings, [""; 0], "{script}");
    restored.document
}

pub fn project_file(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn example(name: &str) -> Document {
    let text = std::fs::read_to_string(project_file(&format!("www/examples/{name}.json")));
    saved::from_text(&text.unwrap()).unwrap().document
}
