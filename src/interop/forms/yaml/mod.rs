//! Reads YAML, and JSON that is part of another file, one document at a time.

mod search;
mod template;
mod tree;

use serde_json::Value as Json;

use super::budget::{Budget, EMBEDDING, Excess};
use super::found::Found;
use super::source::Origin;
use super::{json, script, unknown};
use crate::document::json::ReadError;
use search::Search;
use template::Template;
use tree::Fault;

pub fn may_hold_topology(text: &str) -> bool {
    let words = [
        "rabbitmq.com/",
        "queues",
        "exchanges",
        "bindings",
        "vhost",
        "efinition",
        "kind: Secret",
        "\"Secret\"",
        "binaryData",
    ];
    words.iter().any(|word| text.contains(word)) || script::declares(text)
}

pub fn is_template(text: &str) -> bool {
    ["{{", "{%", "<%", "${"].iter().any(|it| text.contains(it))
}

/// The first document of a text, for `yamldecode` and for JSON that has unknown parts.
pub fn decode(text: &str, budget: &Budget) -> Result<Option<Json>, Excess> {
    budget.spend(text.len())?;
    match tree::parse(text, 0, budget) {
        Ok(documents) => Ok(documents.first().map(|it| it.to_json(&|_| None))),
        Err((_, Fault::Excess(excess))) => Err(excess),
        Err((_, Fault::Syntax(_))) => Ok(None),
    }
}

/// JSON in which a number or a whole member may be unknown.
pub fn decode_json(text: &str, budget: &Budget) -> Result<Option<Json>, Excess> {
    budget.spend(text.len())?;
    match (serde_json::from_str(text), unknown::label(text)) {
        (Ok(json), _) => Ok(Some(json)),
        (Err(_), None) => Ok(None),
        (Err(_), Some(label)) => Ok(decode(text, budget)?.or(Some(unknown::mark(label).into()))),
    }
}

pub fn read(text: &str, origin: Origin, found: &mut Found) -> Result<(), ReadError> {
    if origin.depth > EMBEDDING {
        return Err(found.refusal(Excess::Nesting, origin.place));
    }
    if !may_hold_topology(text) && (origin.depth > 0 || found.sources.len() > 1) {
        return Ok(());
    }
    found.spend(text.len(), origin.place)?;
    // In a script, `${NAME}` is the script's own.
    let template = Template::new(
        &if script::declares(text) && !text.contains("rabbitmq.com/") {
            text.into()
        } else {
            template::mark_variables(text)
        },
    );
    let mut search = Search::new(&template, origin, found);
    // Each by itself, so that one document that cannot be read does not take the others along.
    let mut first_line = 0;
    for document in documents(&template.text) {
        search.document(document, first_line)?;
        first_line += document.matches('\n').count();
    }
    Ok(())
}

/// Reads JSON or YAML that is part of another file.
pub fn read_text(text: &str, origin: Origin, found: &mut Found) -> Result<(), ReadError> {
    if !text.trim_start().starts_with('{') {
        return read(text, origin, found);
    }
    found.spend(text.len(), origin.place)?;
    let marked = template::mark_variables(text);
    if !marked.contains("rabbitmq.com/") && json::read_embedded(&marked, origin, found)? {
        return Ok(());
    }
    // YAML takes what JSON does not: a trailing comma, and a mark in place of a value.
    let entries_before = found.entry_count();
    read(&marked, origin, found)?;
    if let Err(error) = serde_json::from_str::<Json>(&marked)
        && found.entry_count() > entries_before
        && !unknown::is_in(&marked)
    {
        let said = error.to_string();
        let cause = said.split(" at line ").next().unwrap_or_default();
        let note = format!(
            "These definitions were read, but a broker may refuse them, as they are not valid JSON: {cause}."
        );
        found.note(origin.at(error.line()), note);
    }
    Ok(())
}

fn documents(text: &str) -> Vec<&str> {
    let starts = text.match_indices("\n---").map(|(at, _)| at + 1);
    let mut starts: Vec<_> = starts
        .filter(|at| text[at + 3..].starts_with(char::is_whitespace))
        .collect();
    // A directive belongs with the document after it.
    if text.starts_with('%') && !starts.is_empty() {
        starts.remove(0);
    }
    let ends = starts.iter().copied().chain([text.len()]);
    [0].iter()
        .chain(&starts)
        .zip(ends)
        .map(|(start, end)| &text[*start..end])
        .collect()
}
