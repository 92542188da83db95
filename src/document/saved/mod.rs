//! The saved form of a drawing, which files, links and autosave share.
//!
//! Version 1 is frozen: `docs/format.md` specifies it, and `samples/` holds what must always open.
//! Its words and defaults are spelled out here, so that the working model is free to change.

pub mod expectations;
mod fields;
mod parts;
mod pretty;
mod read;
mod repair;
mod services;
#[cfg(test)]
mod tests;
mod version;
mod write;

use serde_json::Value as Json;

pub use super::json::ReadError;
pub use fields::Fields;
pub use parts::draft_from_json;
pub use read::restore;
pub use write::{draft_to_json, to_json};

use super::Document;

/// The field that marks a drawing, and holds its version.
pub(super) const MARKER: &str = "amqp_playground";
/// The newest. An older one is written whenever it can say everything.
pub const VERSION: u64 = 2;

/// What a field that is left out means.
mod default {
    pub const BROKER: &str = "rabbitmq";
    pub const VHOST: &str = "/";
    pub const TRAVEL_MS: u32 = 700;
    pub const SEED: u32 = 1;
    pub const RATE: f64 = 0.5;
    pub const EXCHANGE_TYPE: &str = "direct";
    pub const APPLY_TO: &str = "all";
    pub const FAIL_PERCENT: u8 = 50;
    pub const FAIL_ATTEMPTS: u32 = 1;
}

const KINDS: [&str; 6] = ["producer", "exchange", "queue", "consumer", "note", "house"];
const DEVICES: [&str; 3] = ["light", "door", "irrigation"];
const REACTIONS: [&str; 6] = ["ack", "reject", "requeue", "ask", "fail", "fail_first"];

/// A drawing that was read, and what had to be repaired on the way.
#[derive(Clone, Debug, PartialEq)]
pub struct Restored {
    pub document: Document,
    pub warnings: Vec<String>,
}

/// Whether this claims to be a saved drawing, of any version.
pub fn is_drawing(json: &Json) -> bool {
    json.get(MARKER).is_some()
}

pub fn from_text(text: &str) -> Result<Restored, ReadError> {
    restore(&super::json::parse_json(text)?)
}

/// On one line. The same drawing always gives the same text.
pub fn to_text(document: &Document) -> String {
    to_json(document).to_string()
}

pub fn to_pretty_text(document: &Document) -> String {
    to_file(&to_json(document))
}

/// One node, binding or message on each line, unless that would be too large to open again.
pub fn to_file(json: &Json) -> String {
    let text = pretty::text(json);
    match text.len() > super::limits::FILE_BYTES {
        true => json.to_string(),
        false => text,
    }
}

/// For a field beside the drawing's own, without which a reader of version 1 would lose work.
pub fn needs_version_2(json: &mut Json) {
    json[MARKER] = 2.into();
}

pub fn too_new(what: &str, version: &str) -> ReadError {
    ReadError(format!(
        "This {what} was made by a newer AMQP Playground (format {version}; this one reads \
         up to format {VERSION}). Reload the page to update it, or open the {what} where it was made."
    ))
}

/// Positions are kept to a hundredth of a pixel, and rates to a millionth. Short decimals
/// survive the trip through text exactly.
fn rounded(number: f64, parts: f64) -> f64 {
    (number * parts).round() / parts
}

const POSITION_PARTS: f64 = 100.0;
const RATE_PARTS: f64 = 1e6;
