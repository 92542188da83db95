//! Definitions as Terraform and as Topology Operator resources.
//!
//! Neither tool can say everything: not `internal`, for one. Such a field goes in a comment beside
//! the resource, which tells whoever applies it, and which the readers take back.

mod operator;
mod terraform;

use serde_json::Value as Json;

pub use operator::to_operator;
pub use terraform::to_terraform;

use super::definitions::{self, LISTED, VERSIONS};
use super::entry::{Entry, Fields, Kind};
use super::source::{Place, Source};
use crate::broker::{Map, Set, predeclared};
use crate::document::{Document, code, list};
use crate::interop::export::{is_unprintable, to_definitions};
use crate::interop::import::spelling::field;

const HEADER: &str = "# Exported by AMQP Playground.";
const BROKER: &str = "# For the broker: ";
const UNSAID: &str = "# This tool cannot set the following, so set it by other means: ";

/// The first lines of an export, and the entries to write, with every field.
fn prepare(documents: &[&Document]) -> (String, Vec<Entry>) {
    let read =
        |it: &&Document| serde_json::from_str(&to_definitions(it)).expect("an export is JSON");
    let files: Vec<Json> = documents.iter().map(read).collect();
    let versions: Fields = VERSIONS
        .iter()
        .filter_map(|it| Some((it.to_string(), field(files.first()?, it)?.clone())))
        .collect();
    let mut header = format!("{HEADER}\n");
    if !versions.is_empty() {
        header += &format!("{BROKER}{}\n", literal(&versions.into()));
    }
    let place = Place { file: 0, line: 1 };
    let mut entries = Vec::new();
    for kind in LISTED {
        let items = files
            .iter()
            .filter_map(|file| file[kind.list()].as_array())
            .flatten();
        entries.extend(items.map(|item| definitions::entry(kind, item.clone(), place)));
    }
    for entry in &mut entries {
        if let Some(kind) = entry
            .get("metadata")
            .and_then(|it| field(it, "default_queue_type"))
        {
            entry.default_to(serde_json::json!({"default_queue_type": kind}));
        }
    }
    // Every broker has these, and destroying the resource would delete them.
    entries.retain(|entry| match entry.kind {
        Kind::Vhost => entry.text("name") != "/" || entry.get("default_queue_type").is_some(),
        Kind::Exchange => predeclared(&entry.text("name")).is_none(),
        _ => true,
    });
    (header, entries)
}

/// What an export's first lines say, if the text is one.
pub(super) fn header_of(text: &str) -> Option<Fields> {
    let second = text
        .strip_prefix(HEADER)?
        .lines()
        .nth(1)
        .unwrap_or_default();
    let versions = second
        .strip_prefix(BROKER)
        .and_then(|it| serde_json::from_str(it).ok());
    let mut versions: Fields = versions.unwrap_or_default();
    versions.retain(|key, _| VERSIONS.contains(&&**key));
    Some(versions)
}

/// The comment for what reading a resource back would get wrong. `sent` is what the tool makes of a table.
fn unsaid(entry: &Entry, sent: impl Fn(&str, &Json) -> Json, indent: &str) -> String {
    let mut fields = entry.fields.clone();
    fields.retain(|key, value| match &**key {
        "internal" => *value == true,
        "metadata" => value.get("description").or(value.get("tags")).is_some(),
        "arguments" | "definition" => sent(key, value) != *value,
        _ => false,
    });
    match fields.is_empty() {
        true => String::new(),
        false => format!("{indent}{UNSAID}{}\n", literal(&fields.into())),
    }
}

/// Takes back what the comment above an entry holds, and says so.
pub(super) fn restore(entry: &mut Entry, sources: &[Source]) -> Option<String> {
    let above = sources[entry.place.file].line_above(entry.place.line)?;
    let fields: Fields = serde_json::from_str(above.trim_start().strip_prefix(UNSAID)?).ok()?;
    let names: Vec<_> = fields.keys().map(|it| code(it)).collect();
    entry.fields.extend(fields);
    Some(format!(
        "{} is drawn with the {} of the comment above it, which the tool itself does not set.",
        entry.subject(),
        list(&names)
    ))
}

/// JSON on one line, which YAML reads alike, and in which no template or shell finds anything to fill in.
fn literal(value: &Json) -> String {
    match value {
        Json::String(text) => quoted(text, |before, letter| {
            matches!(
                (before, letter),
                ('{' | '$', '{') | ('{', '%' | '#') | ('<', '%')
            )
        }),
        Json::Array(items) => format!(
            "[{}]",
            items.iter().map(literal).collect::<Vec<_>>().join(", ")
        ),
        Json::Object(fields) => {
            let pair = |(key, value): (&String, &Json)| {
                format!("{}: {}", literal(&key.as_str().into()), literal(value))
            };
            format!(
                "{{{}}}",
                fields.iter().map(pair).collect::<Vec<_>>().join(", ")
            )
        }
        // YAML 1.1, which Kubernetes reads, takes an exponent only after a point.
        Json::Number(number) if !number.to_string().contains('.') => {
            number.to_string().replace('e', ".0e")
        }
        other => other.to_string(),
    }
}

/// `hides` says which letters to escape after which, beside those that cannot be printed.
fn quoted(text: &str, hides: impl Fn(char, char) -> bool) -> String {
    let (mut literal, mut before) = (String::from('"'), '"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            '\n' => literal += "\\n",
            _ if is_unprintable(letter) || hides(before, letter) => {
                literal += &format!("\\u{:04x}", letter as u32)
            }
            _ => literal.push(letter),
        }
        before = letter;
    }
    literal + "\""
}

/// Gives each resource a name of lower-case letters and digits that no other of its kind has.
#[derive(Default)]
struct Names {
    taken: Set<(Kind, String)>,
    repeats: Map<(Kind, String), usize>,
}

impl Names {
    fn of(&mut self, entry: &Entry, gap: &str) -> String {
        let name = match entry.kind {
            Kind::Binding => format!("{} to {}", entry.text("source"), entry.text("destination")),
            _ => entry.text("name"),
        };
        let name = name.to_ascii_lowercase();
        let words: Vec<_> = name
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty())
            .collect();
        let mut plain = words.join(gap);
        if !plain.starts_with(|it: char| it.is_ascii_lowercase()) {
            plain = format!("{}{gap}{plain}", entry.kind.noun().replace(' ', gap));
        }
        plain.truncate(55);
        let plain = plain.trim_end_matches(gap);
        let repeats = self.repeats.entry((entry.kind, plain.into())).or_insert(1);
        let mut name = String::from(plain);
        while !self.taken.insert((entry.kind, name.clone())) {
            *repeats += 1;
            name = format!("{plain}{gap}{repeats}");
        }
        name
    }
}
