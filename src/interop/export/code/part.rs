//! The model of a program: a tree of named parts, in no language.

use crate::broker::{Table, Text, Value};
use crate::document::Id;

#[derive(Clone)]
pub enum Part {
    /// The same in every language, and never the user's text: a number, or a variable's name.
    Code(String),
    /// The user's text, as a string literal.
    Text(String),
    /// The user's text, within a comment.
    Prose(String),
    /// The words of a function's name: letters and digits alone.
    Function(Vec<String>),
    /// A section of the template, and what fills its holes.
    Section(&'static str, Vec<(&'static str, Part)>),
    /// The section `NAME.no`.
    Unset(&'static str),
    /// On one line, with this between them.
    Joined(&'static str, Vec<Part>),
    /// Properties, each of which starts with its own separator.
    Properties(Vec<Part>),
    Block(Vec<Part>),
    /// Its lines belong to these nodes and bindings.
    Owned(Vec<Id>, Box<Part>),
    Commented(Box<Part>),
}

impl Part {
    pub fn of(self, owners: impl IntoIterator<Item = Id>) -> Self {
        Self::Owned(owners.into_iter().collect(), Box::new(self))
    }

    /// A step that would close the channel is shown, but not run.
    pub fn unless(self, refusal: Option<&str>) -> Self {
        match refusal {
            Some(reason) => Self::Block(vec![
                comment(&format!("Left out: {reason}")),
                Self::Commented(Box::new(self)),
            ]),
            None => self,
        }
    }
}

pub fn section<const N: usize>(name: &'static str, holes: [(&'static str, Part); N]) -> Part {
    Part::Section(name, holes.into())
}

pub fn code(code: impl ToString) -> Part {
    Part::Code(code.to_string())
}

pub fn text(text: &str) -> Part {
    Part::Text(text.into())
}

pub fn comment(text: &str) -> Part {
    section("comment", [("text", Part::Prose(text.into()))])
}

/// A hole that is filled by the section of its name, or by `NAME.no` if there is no value.
pub fn option(name: &'static str, value: Option<Part>) -> (&'static str, Part) {
    match value {
        Some(value) => (name, section(name, [("value", value)])),
        None => (name, Part::Unset(name)),
    }
}

pub fn flag(name: &'static str, set: bool) -> (&'static str, Part) {
    option(name, set.then(|| code("")))
}

pub fn boolean(flag: bool) -> Part {
    section(if flag { "true" } else { "false" }, [])
}

pub fn pause(ms: u64) -> Part {
    let seconds = code(ms as f64 / 1000.0);
    section("pause", [("ms", code(ms)), ("seconds", seconds)])
}

/// Nothing for an empty one.
pub fn table(table: &Table) -> Option<Part> {
    (!table.is_empty()).then(|| pairs(table))
}

fn pairs(table: &Table) -> Part {
    let pair = |(name, item): (&Text, &Value)| {
        let holes = [("name", text(name)), ("value", value(item))];
        let pair = section("pair", holes.clone());
        let [name_hole, value_hole] = holes;
        match &**name {
            // In a JavaScript object, it would set the prototype.
            "__proto__" => section("pair.proto", [name_hole, value_hole, ("pair", pair)]),
            _ => pair,
        }
    };
    let pairs = Part::Joined(", ", table.iter().map(pair).collect());
    section("table", [("pairs", pairs)])
}

fn value(item: &Value) -> Part {
    match item {
        Value::Void => section("void", []),
        Value::Bool(flag) => boolean(*flag),
        Value::Int(number) if i32::try_from(*number).is_ok() => code(number),
        Value::Int(number) => section("long", [("value", code(number))]),
        // Always with a point or an exponent, so that it stays a double.
        Value::Float(number) => {
            let digits = code(serde_json::Value::from(*number));
            section("double", [("value", digits)])
        }
        Value::Text(words) => text(words),
        Value::List(items) => {
            let items = Part::Joined(", ", items.iter().map(value).collect());
            section("list", [("items", items)])
        }
        // amqplib reads this name as the type of a value.
        Value::Table(table) if table.get("!").is_some() => {
            section("table.tagged", [("table", pairs(table))])
        }
        Value::Table(table) => pairs(table),
    }
}
