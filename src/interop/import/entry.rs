//! Reads the fields of one queue, exchange, binding or policy, as people really write them.

use serde_json::Value as Json;

use super::report::{Notes, Section};
use super::secrets::{Scrubber, without_logins};
use crate::broker::{Argument, Table, Text, Value, ValueType};
use crate::document::code;
use crate::document::json::ReadError;
use crate::document::json::table_from_json;
use crate::document::limits::NAME_BYTES;

/// Whether two field names differ only as `auto_delete`, `auto-delete` and `AutoDelete` do.
pub fn alike(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        let letters = name.bytes().filter(|byte| !b"_- ".contains(byte));
        letters.map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// A field under its own name or one like it. `null` is as good as absent.
pub fn field<'a>(object: &'a Json, name: &str) -> Option<&'a Json> {
    let object = object.as_object()?;
    let similar = || Some(object.iter().find(|(key, _)| alike(key, name))?.1);
    let exact = object.get(name);
    exact.or_else(similar).filter(|value| !value.is_null())
}

/// Text, or the digits of a number that lost its quotes.
pub fn text_of(value: &Json) -> Option<Text> {
    match value {
        Json::String(text) => Some(without_logins(text)),
        Json::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

fn flag_of(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn whole_number(value: &Value) -> Option<i64> {
    match value {
        Value::Int(number) => Some(*number),
        Value::Float(number) if (*number as i64) as f64 == *number => Some(*number as i64),
        Value::Text(text) => text.trim().parse().ok(),
        _ => None,
    }
}

pub struct Entry<'a> {
    pub json: &'a Json,
    /// Where it is in the file, such as `queues` and 3.
    pub place: (&'static str, usize),
    /// What the report calls it.
    pub subject: String,
    pub notes: &'a mut Notes,
    pub scrubber: &'a mut Scrubber,
}

impl Entry<'_> {
    pub fn repaired(&mut self, sentence: &str) {
        self.notes
            .add(Section::Repaired, sentence, self.subject.clone());
    }

    pub fn error(&self, name: &str, problem: &str) -> ReadError {
        let (list, index) = self.place;
        ReadError(format!("`{list}[{index}].{name}` {problem}."))
    }

    pub fn text(&mut self, name: &str) -> Result<Option<Text>, ReadError> {
        let Some(value) = field(self.json, name) else {
            return Ok(None);
        };
        let text = text_of(value).ok_or_else(|| self.error(name, "must be text in quotes"))?;
        if text.len() > NAME_BYTES && name != "pattern" {
            let problem = format!("is longer than the {NAME_BYTES} bytes that AMQP allows");
            return Err(self.error(name, &problem));
        }
        if value.as_str().is_some_and(|written| written != &*text) {
            let sentence = "A login, query or fragment was removed from a name or key";
            self.notes.add(Section::Repaired, sentence, code(&text));
        }
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let sentence = "Bytes that are not UTF-8 were read as \u{fffd}. Save the file as UTF-8 to keep them";
            self.notes.add(Section::Repaired, sentence, code(&text));
        }
        Ok(Some(text))
    }

    pub fn required(&mut self, name: &str) -> Result<Text, ReadError> {
        self.text(name)?
            .ok_or_else(|| self.error(name, "is missing"))
    }

    /// Reads the name, and notes the fields that are not among those `known`.
    pub fn named(&mut self, noun: &str, known: &[&str]) -> Result<Text, ReadError> {
        let name = self.required("name")?;
        self.introduce(format!("{noun} {}", code(&name)), known);
        Ok(name)
    }

    pub fn introduce(&mut self, subject: String, known: &[&str]) {
        self.subject = subject;
        for key in self.json.as_object().into_iter().flat_map(|it| it.keys()) {
            let mut known = known.iter().chain(&["name", "vhost"]);
            if known.clone().any(|name| name == key) {
                continue;
            }
            let written = code(&without_logins(key));
            self.repaired(&match known.find(|name| alike(name, key)) {
                Some(name) => format!("The field {written} was read as `{name}`"),
                None => format!("The field {written} was left out, as no broker reads it there"),
            });
        }
    }

    pub fn flag(&mut self, name: &str, default: bool) -> Result<bool, ReadError> {
        match field(self.json, name) {
            None => Ok(default),
            Some(Json::Bool(flag)) => Ok(*flag),
            Some(other) => {
                self.repaired(&format!("`{name}` was rewritten as a real true or false"));
                let flag = text_of(other).and_then(|text| flag_of(&text));
                flag.ok_or_else(|| self.error(name, "must be true or false"))
            }
        }
    }

    pub fn integer(&mut self, name: &str) -> Result<i64, ReadError> {
        let Some(value) = field(self.json, name) else {
            return Ok(0);
        };
        if let Some(number) = value.as_i64() {
            return Ok(number);
        }
        self.repaired(&format!("`{name}` was rewritten as a whole number"));
        let value = value
            .as_f64()
            .map(Value::Float)
            .or_else(|| text_of(value).map(Value::Text));
        value
            .as_ref()
            .and_then(whole_number)
            .ok_or_else(|| self.error(name, "must be a whole number"))
    }

    /// Old brokers write `[]` for no arguments.
    pub fn table(&mut self, name: &str) -> Result<Table, ReadError> {
        let written = match field(self.json, name) {
            None => return Ok(Table::default()),
            Some(Json::Array(items)) if items.is_empty() => return Ok(Table::default()),
            Some(object @ Json::Object(_)) => table_from_json(object),
            Some(_) => return Err(self.error(name, "must be an object, such as `{}`")),
        };
        let written = written.map_err(|cause| {
            let cause = cause.trim_end_matches('.');
            self.error(name, &format!("cannot be read: {cause}"))
        })?;
        let table = self.scrubber.table(&written, self.place.0 == "bindings");
        if table != written {
            self.repaired(match self.place.0 {
                "bindings" => "An address or login was replaced with a placeholder, so a header that holds it no longer matches",
                _ => "An address or login was replaced with a placeholder",
            });
        }
        Ok(table)
    }

    /// A queue's arguments or a policy's definition, with known settings given their proper type.
    pub fn settings(
        &mut self,
        name: &str,
        find: fn(&str) -> Option<&'static Argument>,
    ) -> Result<Table, ReadError> {
        let mut table = self.table(name)?;
        let mut repairs = Vec::new();
        for (key, value) in table.iter() {
            let proper = match find(key).map(|row| row.value) {
                Some(ValueType::Flag) => value.as_str().and_then(flag_of).map(Value::Bool),
                Some(ValueType::Whole(..)) => whole_number(value).map(Value::Int),
                _ => None,
            };
            repairs.extend(proper.filter(|it| it != value).map(|it| (key.clone(), it)));
        }
        for (key, value) in repairs {
            let proper = match value {
                Value::Bool(_) => "a real true or false",
                _ => "a whole number",
            };
            self.repaired(&format!("`{key}` was rewritten as {proper}"));
            table.insert(&key, value);
        }
        Ok(table)
    }
}
