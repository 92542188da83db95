//! A value that cannot be worked out is text with a mark in it, so that it survives being joined,
//! quoted and parsed again, and spoils only the field that it ends up in.

use serde_json::Value as Json;

use crate::document::code;

// Unicode sets these aside for a program's own use.
const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

const LONGEST_LABEL: usize = 100;

/// The mark for a value that comes from `label`, such as `var.vhost`. It is one word in a shell,
/// in YAML and in a JSON string.
pub fn mark(label: &str) -> String {
    let is_plain = |letter: &char| letter.is_alphanumeric() || "._-$()@".contains(*letter);
    let label: String = label.chars().filter(is_plain).take(LONGEST_LABEL).collect();
    format!("{OPEN}{label}{CLOSE}")
}

pub fn is_in(text: &str) -> bool {
    text.contains(OPEN)
}

/// Where the first unknown part of a text comes from.
pub fn label(text: &str) -> Option<&str> {
    text.split_once(OPEN)?.1.split(CLOSE).next()
}

pub fn label_within(json: &Json) -> Option<&str> {
    match json {
        Json::String(text) => label(text),
        Json::Array(items) => items.iter().find_map(label_within),
        Json::Object(fields) => fields
            .iter()
            .find_map(|(key, value)| label(key).or_else(|| label_within(value))),
        _ => None,
    }
}

/// The text as it is shown: `shop-(unknown: var.stage)`.
pub fn stand_in(text: &str) -> String {
    text.replace(OPEN, "(unknown: ").replace(CLOSE, ")")
}

/// Ends a sentence that begins with what is not known.
pub fn because(label: &str) -> String {
    format!(
        "depends on {}, which cannot be worked out from these files",
        code(label)
    )
}
