//! A value that was taken for a secret, and the way back into the drawing.

use super::{PLACEHOLDER, holds_a_secret, names_a_secret, password_spans};
use crate::broker::{Map, Message, Table, Text, Value};
use crate::document::json::{show_value, table_to_json, value_to_json};
use crate::document::{Document, Exchange, Id, Kind, Queue};

#[derive(Clone, Debug, PartialEq)]
pub struct Removed {
    pub placeholder: Text,
    /// Where it was first found, such as "`token` of binding `a` to `b`".
    pub place: String,
    pub(super) value: Value,
}

pub fn holds_placeholder(name: &str, table: &Table) -> bool {
    holds(name, table, PLACEHOLDER)
}

fn holds(name: &str, table: &Table, wanted: &str) -> bool {
    name.contains(wanted) || !table.is_empty() && table_to_json(table).to_string().contains(wanted)
}

/// The nodes and bindings that have this text.
fn holders<'a>(document: &'a Document, wanted: &'a str) -> impl Iterator<Item = Id> + 'a {
    let exchanges = document
        .exchanges()
        .map(|(id, node, it)| (id, &node.name, &it.arguments));
    let queues = document
        .queues()
        .map(|(id, node, it)| (id, &node.name, &it.arguments));
    let bindings = document
        .bindings
        .iter()
        .map(|(id, it)| (*id, &it.key, &it.arguments));
    let all = exchanges.chain(queues).chain(bindings);
    all.filter(move |(_, name, table)| holds(name, table, wanted))
        .map(|(id, ..)| id)
}

impl Removed {
    pub fn shown_value(&self) -> String {
        show_value(&self.value)
    }

    pub fn is_in(&self, document: &Document) -> bool {
        let mut policies = document.policies.iter().chain(&document.operator_policies);
        holders(document, &self.placeholder).next().is_some()
            || policies.any(|it| {
                holds(
                    &format!("{}{}", it.name, it.pattern),
                    &it.definition,
                    &self.placeholder,
                )
            })
            || document
                .settings
                .vhost_metadata
                .as_ref()
                .is_some_and(|it| holds("", it, &self.placeholder))
    }

    pub fn put_back(&self, document: &mut Document) {
        let value = (self.placeholder.clone(), self.value.clone());
        Substitution(Map::from_iter([value])).apply(document);
    }
}

/// Gives the placeholders of one import the numbers that the same values have in another, and new
/// numbers to the rest, so that the two can be compared.
#[cfg(feature = "tools")]
pub fn number_alike(document: &mut Document, own: &[Removed], others: &[Removed]) {
    let known = placeholders_by_value(others);
    let renumbered = |(place, it): (usize, &Removed)| {
        let fresh = || format!("{PLACEHOLDER}{})", others.len() + place + 1).into();
        let same = known.get(&value_to_json(&it.value).to_string()).cloned();
        (
            it.placeholder.clone(),
            Value::Text(same.unwrap_or_else(fresh)),
        )
    };
    Substitution(own.iter().enumerate().map(renumbered).collect()).apply(document);
}

/// Puts the placeholders in a message's key and headers, so that it is routed as by the real values.
pub fn hide_in(message: &mut Message, removed: &[Removed]) {
    if removed.is_empty() {
        return;
    }
    let known = placeholders_by_value(removed);
    let hidden = |value: &Value| known.get(&value_to_json(value).to_string()).cloned();
    let headers = message.headers.iter().filter(|(name, value)| {
        names_a_secret(name, true) || value.as_str().is_some_and(holds_a_secret)
    });
    let headers = headers.filter_map(|(name, it)| Some((name.clone(), Value::Text(hidden(it)?))));
    message.headers = message.headers.overlaid(headers.collect());
    let mut key = message.routing_key.to_string();
    for span in password_spans(&key).into_iter().rev() {
        if let Some(placeholder) = key.get(span.clone()).and_then(|it| hidden(&it.into())) {
            key.replace_range(span, &placeholder);
        }
    }
    message.routing_key = key.into();
}

fn placeholders_by_value(removed: &[Removed]) -> Map<String, Text> {
    let pair = |it: &Removed| (value_to_json(&it.value).to_string(), it.placeholder.clone());
    removed.iter().map(pair).collect()
}

/// What each placeholder is to become.
struct Substitution(Map<Text, Value>);

impl Substitution {
    fn apply(&self, document: &mut Document) {
        for id in holders(document, PLACEHOLDER).collect::<Vec<_>>() {
            if let Some(binding) = document.binding_mut(id) {
                (binding.key, binding.arguments) =
                    (self.text(&binding.key), self.table(&binding.arguments));
            } else if let Some(node) = document.node_mut(id)
                && let Kind::Exchange(Exchange { arguments, .. })
                | Kind::Queue(Queue { arguments, .. }) = &mut node.kind
            {
                (node.name, *arguments) = (self.text(&node.name), self.table(arguments));
            }
        }
        for policy in document
            .policies
            .iter_mut()
            .chain(&mut document.operator_policies)
        {
            (policy.name, policy.pattern) = (self.text(&policy.name), self.text(&policy.pattern));
            policy.definition = self.table(&policy.definition);
        }
        if let Some(metadata) = &mut document.settings.vhost_metadata {
            *metadata = self.table(metadata);
        }
    }

    fn text(&self, text: &Text) -> Text {
        let (mut done, mut result) = (0, String::new());
        for (at, _) in text.match_indices(PLACEHOLDER) {
            let end = text[at..].find(')').map_or(at, |length| at + length + 1);
            if let Some(Value::Text(value)) = self.0.get(&text[at..end]) {
                result += &text[done..at];
                result += value;
                done = end;
            }
        }
        (result + &text[done..]).into()
    }

    fn table(&self, table: &Table) -> Table {
        let pairs = table
            .iter()
            .map(|(key, value)| (self.text(key), self.within(value)));
        pairs.collect::<Vec<_>>().into()
    }

    fn within(&self, value: &Value) -> Value {
        match value {
            Value::Text(text) if self.0.contains_key(text) => self.0[text].clone(),
            Value::Text(text) => Value::Text(self.text(text)),
            Value::List(items) => Value::List(items.iter().map(|it| self.within(it)).collect()),
            Value::Table(table) => Value::Table(self.table(table)),
            _ => value.clone(),
        }
    }
}
