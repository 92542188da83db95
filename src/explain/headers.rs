//! A message's headers against a binding's arguments, pair by pair.

use crate::broker::{Dialect, HeaderRule, Message, Table, Text, Value};
use crate::document::json::{show_value, value_to_json};
use crate::document::{code, list};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Matched,
    Missing,
    OtherValue,
    OtherType,
    /// Its name starts with `x-`.
    Ignored,
}

impl Standing {
    pub fn label(self) -> &'static str {
        match self {
            Self::Matched => "matches",
            Self::Missing => "missing",
            Self::OtherValue => "other value",
            Self::OtherType => "other type",
            Self::Ignored => "ignored",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    pub name: Text,
    /// `None` if any value will do.
    pub wanted: Option<Value>,
    pub found: Option<Value>,
    pub standing: Standing,
}

/// The pairs, whether the binding matches, and why.
pub fn compare(
    arguments: &Table,
    exchange_arguments: &Table,
    message: &Message,
    dialect: Dialect,
) -> (Vec<Pair>, bool, String) {
    let rule = HeaderRule::new(arguments, exchange_arguments, dialect);
    let mut conditions = rule.conditions().peekable();
    let mut pairs = Vec::new();
    for (name, value) in arguments.iter().filter(|(name, _)| &***name != "x-match") {
        let condition = conditions.next_if(|(asked, _)| *asked == name);
        let wanted = condition.map_or(Some(value), |(_, wanted)| wanted);
        let found = message.header(name);
        let standing = match (wanted, found) {
            _ if condition.is_none() => Standing::Ignored,
            (_, None) => Standing::Missing,
            (None, _) => Standing::Matched,
            (Some(wanted), Some(found)) if wanted.equals_header(found) => Standing::Matched,
            (Some(wanted), Some(found)) if kind(wanted) == kind(found) => Standing::OtherValue,
            _ => Standing::OtherType,
        };
        pairs.push(Pair {
            name: name.clone(),
            wanted: wanted.cloned(),
            found: found.cloned(),
            standing,
        });
    }
    if dialect.bare_message_needs_bare_binding && message.headers.is_empty() {
        let broker = dialect.label();
        let text = format!(
            "The message has no headers. In {broker}, that matches only a binding with no arguments at all."
        );
        return (pairs, arguments.is_empty(), text);
    }
    let (matched, mut text) = routing(&pairs, rule.any, mode(arguments, rule));
    let is_set = |table: &Table| table.get("x-match").is_some();
    if !is_set(arguments) && is_set(exchange_arguments) && !dialect.exchange_sets_match_mode {
        text += " The `x-match` on the exchange is ignored: it belongs on the binding.";
    } else if !matched && is_set(&message.headers) {
        text += " The message's own `x-match` is ignored: it belongs on the binding.";
    }
    if let Some(ignored) = pairs.iter().find(|pair| pair.standing == Standing::Ignored) {
        text += &format!(
            " {} is ignored, because its name starts with `x-`.",
            code(&ignored.name)
        );
        let with_x = if rule.any { "any-with-x" } else { "all-with-x" };
        if dialect.match_modes.contains(&with_x) {
            text += &format!(" With `{with_x}` it would count.");
        }
    }
    (pairs, matched, text)
}

fn mode(arguments: &Table, rule: HeaderRule) -> String {
    match (arguments.text("x-match"), rule.any) {
        (Some(mode), _) => code(mode),
        (None, true) => "`any` (set on the exchange)".into(),
        (None, false) => "`all` (the default)".into(),
    }
}

fn routing(pairs: &[Pair], any: bool, mode: String) -> (bool, String) {
    let (mut held, mut failed) = (Vec::new(), Vec::new());
    for pair in pairs {
        let name = code(&pair.name);
        let shown = |value: &Option<Value>| {
            value
                .as_ref()
                .map_or(String::new(), |value| code(&show_value(value)))
        };
        let typed = |value: &Option<Value>| {
            let described = |value| {
                format!(
                    "{} {}",
                    kind(value),
                    code(&value_to_json(value).to_string())
                )
            };
            value.as_ref().map_or(String::new(), described)
        };
        match pair.standing {
            Standing::Ignored => {}
            Standing::Matched if pair.wanted.is_none() => held.push(format!("{name} is present")),
            Standing::Matched => held.push(format!("{name} is {}", shown(&pair.found))),
            Standing::Missing => failed.push(format!("{name} is missing")),
            Standing::OtherValue => failed.push(format!(
                "{name} is {} instead of {}",
                shown(&pair.found),
                shown(&pair.wanted)
            )),
            Standing::OtherType => failed.push(format!(
                "{name} is {} instead of {}",
                typed(&pair.found),
                typed(&pair.wanted)
            )),
        }
    }
    let (matched, outcome) = match (any, held.is_empty(), failed.is_empty()) {
        (false, true, true) => (
            true,
            " and there is no header to compare, so every message matches".into(),
        ),
        (true, true, true) => (
            false,
            " and there is no header to compare, so no message matches".into(),
        ),
        (false, _, true) => (
            true,
            format!(", so every pair has to match: {}", list(&held)),
        ),
        (false, _, false) => (
            false,
            format!(", so every pair has to match, but {}", list(&failed)),
        ),
        (true, false, _) => (true, format!(", so one pair is enough: {}", list(&held))),
        (true, true, _) => (
            false,
            format!(", so one pair would do, but {}", list(&failed)),
        ),
    };
    (matched, format!("`x-match` is {mode}{outcome}."))
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Void => "the void value",
        Value::Bool(_) => "the boolean",
        Value::Int(_) => "the integer",
        Value::Float(_) => "the float",
        Value::Text(_) => "the text",
        Value::List(_) => "the list",
        Value::Table(_) => "the table",
    }
}
