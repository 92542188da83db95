//! A value that was taken for a secret, and the way back into the drawing.

use super::PLACEHOLDER;
use crate::broker::{Table, Text, Value};
use crate::document::json::{show_value, table_to_json};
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

impl Removed {
    pub fn shown_value(&self) -> String {
        show_value(&self.value)
    }

    /// The nodes and bindings that have its placeholder.
    fn holders<'a>(&'a self, document: &'a Document) -> impl Iterator<Item = Id> + 'a {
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
        all.filter(|(_, name, table)| holds(name, table, &self.placeholder))
            .map(|(id, ..)| id)
    }

    pub fn is_in(&self, document: &Document) -> bool {
        let mut policies = document.policies.iter().chain(&document.operator_policies);
        self.holders(document).next().is_some()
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
        for id in self.holders(document).collect::<Vec<_>>() {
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
        self.value.as_str().map_or_else(
            || text.clone(),
            |value| text.replace(&*self.placeholder, value).into(),
        )
    }

    fn table(&self, table: &Table) -> Table {
        let pairs = table
            .iter()
            .map(|(key, value)| (self.text(key), self.within(value)));
        pairs.collect::<Vec<_>>().into()
    }

    fn within(&self, value: &Value) -> Value {
        match value {
            Value::Text(text) if *text == self.placeholder => self.value.clone(),
            Value::Text(text) => Value::Text(self.text(text)),
            Value::List(items) => Value::List(items.iter().map(|it| self.within(it)).collect()),
            Value::Table(table) => Value::Table(self.table(table)),
            _ => value.clone(),
        }
    }
}
