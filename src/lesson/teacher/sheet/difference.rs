//! What a student did to a drawing, in words that are the same wherever they put the nodes.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::document::json::{items, words};
use crate::document::wiring::{binding_text, shortened};
use crate::document::{Document, code, list, saved};

pub fn describe(start: &Document, answer: &Document) -> String {
    let (before, after) = (facts(start), facts(answer));
    let added: Vec<String> = after.difference(&before).cloned().collect();
    let removed: Vec<String> = before.difference(&after).cloned().collect();
    match (added.is_empty(), removed.is_empty()) {
        (false, _) => format!("Has {}.", list(&added)),
        (true, false) => format!("No longer has {}.", list(&removed)),
        (true, true) => "Changed nothing that counts.".into(),
    }
}

fn facts(drawing: &Document) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    for binding in drawing.bindings.values() {
        let [from, to] = [binding.source, binding.destination].map(|id| code(drawing.name(id)));
        facts.insert(match binding_text(drawing.source_type(binding), binding) {
            key if key.is_empty() => format!("a binding from {from} to {to}"),
            key => format!("{} from {from} to {to}", code(&key)),
        });
    }
    for node in items(&saved::to_json(drawing)["nodes"]) {
        let name = code(words(&node["name"]));
        facts.insert(format!("the {} {name}", words(&node["kind"])));
        let fields = [node, &node["arguments"]]
            .into_iter()
            .filter_map(Json::as_object)
            .flatten();
        for (field, value) in fields {
            if !["id", "kind", "name", "at", "stack", "arguments"].contains(&field.as_str()) {
                let value = value
                    .as_str()
                    .map_or_else(|| value.to_string(), String::from);
                facts.insert(format!(
                    "{} on {name}",
                    code(&format!("{field} = {}", shortened(&value, 80)))
                ));
            }
        }
    }
    facts
}
