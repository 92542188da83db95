//! What is written on a line.

use super::{Edge, EdgeKind};
use crate::broker::ExchangeType;
use crate::document::json::show_value;
use crate::document::{Binding, Document, Exchange, Id, Node, Point, Rect};

pub const ROW_HEIGHT: f64 = 24.0;
/// The most letters in a label.
pub const LONGEST: usize = 28;

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    /// The bindings that it stands for: one, or all that found no row of their own.
    pub bindings: Vec<Id>,
    /// The exchange does not read it.
    pub ignored: bool,
    pub rect: Rect,
}

impl Label {
    fn new(text: &str, bindings: &[Id], ignored: bool) -> Self {
        let width = text.chars().count() as f64 * 7.8 + 14.0;
        Self {
            text: text.into(),
            bindings: bindings.to_vec(),
            ignored,
            rect: Rect::around(Point::default(), Point::new(width.ceil(), ROW_HEIGHT - 2.0)),
        }
    }
}

/// A key as it should be shown, so that an empty one or a stray space can be seen.
pub fn visible(key: &str) -> String {
    match key {
        "" => "\"\"".into(),
        _ => key.replace(char::is_whitespace, "\u{2423}"),
    }
}

/// Cuts the middle out of long text: names and keys tend to differ at their ends.
pub fn shortened(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    let head = text.chars().take((most - 1) / 2);
    let tail = text.chars().skip(length - most / 2);
    head.chain(['\u{2026}']).chain(tail).collect()
}

/// The part of a binding that an exchange of this type reads.
pub fn binding_text(kind: Option<ExchangeType>, binding: &Binding) -> String {
    match kind {
        Some(kind) if kind.ignores_key() && binding.key.is_empty() => String::new(),
        Some(ExchangeType::ConsistentHash) => format!("weight {}", visible(&binding.key)),
        Some(ExchangeType::Headers) => {
            let arguments = binding.arguments.iter();
            let pairs: Vec<String> = arguments
                .filter(|(name, _)| &***name != "x-match")
                .map(|(name, value)| format!("{name}={}", show_value(value)))
                .collect();
            let mode = binding.arguments.text("x-match").unwrap_or("all");
            match pairs.len() {
                0 if mode.starts_with("all") => "matches everything".into(),
                0 => "matches nothing".into(),
                1 => pairs.concat(),
                _ => format!("{mode}: {}", pairs.join(" ")),
            }
        }
        _ => visible(&binding.key),
    }
}

/// At most `rows` labels, not yet placed.
pub fn labels(document: &Document, edge: &Edge, rows: usize) -> Vec<Label> {
    let plain = |text: &str| vec![Label::new(&shortened(text, LONGEST), &[], false)];
    match edge.ends.kind {
        EdgeKind::Consume => Vec::new(),
        EdgeKind::Publish => {
            let texts = super::services::texts(document, edge.ends);
            texts.iter().take(rows).flat_map(|it| plain(it)).collect()
        }
        EdgeKind::DeadLetter => plain("dead letters"),
        EdgeKind::Alternate => plain("alternate"),
        // The queue is next to it, and says the same.
        EdgeKind::Implicit if document.name(edge.ends.to).len() > 16 => plain("its name"),
        EdgeKind::Implicit => plain(&visible(document.name(edge.ends.to))),
        EdgeKind::Binding => binding_labels(document, edge, rows),
    }
}

fn binding_labels(document: &Document, edge: &Edge, rows: usize) -> Vec<Label> {
    let source = document.node(edge.ends.from).and_then(Node::exchange);
    let kind = source.and_then(Exchange::routes_as);
    let ignored = kind.is_some_and(ExchangeType::ignores_key);
    let text_of = |id: &Id| shortened(&binding_text(kind, &document.bindings[id]), LONGEST);
    let fits = edge.bindings.len() <= rows;
    let (own, rest) = edge
        .bindings
        .split_at(if fits { edge.bindings.len() } else { rows - 1 });
    let mut labels: Vec<Label> = own
        .iter()
        .map(|id| Label::new(&text_of(id), &[*id], ignored))
        .filter(|label| !label.text.is_empty())
        .collect();
    if let Some(text) = rest.first().map(text_of).filter(|text| !text.is_empty()) {
        let text = format!("{} +{}", shortened(&text, LONGEST - 4), rest.len() - 1);
        labels.push(Label::new(&text, rest, ignored));
    }
    labels
}
