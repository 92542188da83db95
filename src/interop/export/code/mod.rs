//! A drawing as a program. `program`, `declarations` and `consumer` build one model of it out of
//! named parts, and a template says how its language writes each.

mod colour;
mod consumer;
mod declarations;
mod part;
mod program;
mod scope;
mod template;
#[cfg(test)]
mod tests;

use serde_json::json;

use super::Language;
use crate::document::{Document, Id};
use template::{Line, Template};

/// Laying out more would hold up the page.
const LISTED_LINES: usize = 2_500;

fn lines(document: &Document, template: &Template, only: &[Id]) -> Vec<Line> {
    template.write(&program::program(
        document,
        &scope::Scope::of(document, only),
    ))
}

pub fn to_code(document: &Document, language: Language) -> String {
    text(&lines(document, &Template::of(language), &[]))
}

fn text(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

/// The program for `only` those nodes and bindings, or for all if there are none, as JSON. Each of
/// its `lines` is the ids that it belongs to, and pairs of a colour and its text.
pub fn to_listing(document: &Document, language: Language, only: &[u32]) -> String {
    let template = Template::of(language);
    let line = |line: &Line| {
        let owners: Vec<u32> = line.owners.iter().map(|id| id.0).collect();
        json!([owners, colour::spans(&line.text, &template)])
    };
    let ids: Vec<Id> = only.iter().copied().map(Id).collect();
    let lines = lines(document, &template, &ids);
    let listing = json!({
        "asked": [language.label(), only],
        "lines": Vec::from_iter(lines.iter().take(LISTED_LINES).map(line)),
        "cut": lines.len() > LISTED_LINES,
        "text": text(&lines),
    });
    listing.to_string()
}
