//! Reads the fields of one queue, exchange, binding or policy, as people really write them.

use serde_json::Value as Json;

use super::report::{Notes, Section};
use super::secrets::Scrubber;
use super::spelling::{
    alike, field, flag_of, proper, queue_type, whole_number, without_logins, word_among,
};
use super::vhosts::Place;
use crate::broker::{Argument, Dialect, QUEUES, Table, Text, Value};
use crate::document::code;
use crate::document::json::{ReadError, show_value, table_from_json};
use crate::document::limits::NAME_BYTES;

/// Text, or the digits of a number that lost its quotes.
pub fn text_of(value: &Json) -> Option<Text> {
    match value {
        Json::String(text) => Some(without_logins(text)),
        Json::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

pub struct Entry<'a> {
    pub json: &'a Json,
    pub place: Place,
    /// What the report calls it.
    pub subject: String,
    pub notes: &'a mut Notes,
    pub scrubber: &'a mut Scrubber,
}

impl<'a> Entry<'a> {
    pub fn new(
        json: &'a Json,
        place: Place,
        notes: &'a mut Notes,
        scrubber: &'a mut Scrubber,
    ) -> Self {
        let subject = String::new();
        Self {
            json,
            place,
            subject,
            notes,
            scrubber,
        }
    }

    pub fn repaired(&mut self, sentence: &str) {
        let subject = match self.subject.is_empty() {
            true => format!("`{}[{}]`", self.place.0, self.place.1),
            false => self.subject.clone(),
        };
        self.notes.add(Section::Repaired, sentence, subject);
    }

    fn error(&self, name: &str, problem: &str) -> ReadError {
        let (list, index) = self.place;
        ReadError(format!("`{list}[{index}].{name}` {problem}."))
    }

    fn ignore(&mut self, name: &str, wanted: &str) {
        self.repaired(&format!("`{name}` is not {wanted}, so it was left out"));
    }

    pub fn text(&mut self, name: &str) -> Result<Option<Text>, ReadError> {
        let Some(value) = field(self.json, name) else {
            return Ok(None);
        };
        let Some(bare) = text_of(value) else {
            self.ignore(name, "text");
            return Ok(None);
        };
        if value.as_str().is_some_and(|written| written != &*bare) {
            let sentence = "A login, query or fragment was removed from a name or key";
            self.notes.add(
                Section::Repaired,
                sentence,
                code(&self.scrubber.name(&bare)),
            );
        }
        let text = if name == "vhost" {
            bare.clone()
        } else {
            self.scrubber.name(&bare)
        };
        if text != bare {
            let sentence = "A password in a name or key was replaced with a placeholder";
            self.notes.add(Section::Repaired, sentence, code(&text));
        }
        if text.len() > NAME_BYTES && name != "pattern" {
            let problem = format!("is longer than the {NAME_BYTES} bytes that AMQP allows");
            return Err(self.error(name, &problem));
        }
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let sentence = "Bytes that are not UTF-8 were read as \u{fffd}. Save the file as UTF-8 to keep them";
            self.notes.add(Section::Repaired, sentence, code(&text));
        }
        Ok(Some(text))
    }

    /// Without it, the entry is left out.
    pub fn required(&mut self, name: &str) -> Result<Option<Text>, ReadError> {
        let text = self.text(name)?;
        if text.is_none() {
            self.repaired(&format!("An entry without a `{name}` was left out"));
        }
        Ok(text)
    }

    /// Reads the name, and notes the fields that are not among those `known`.
    pub fn named(&mut self, noun: &str, known: &[&str]) -> Result<Option<Text>, ReadError> {
        let name = self.required("name")?;
        if let Some(name) = &name {
            self.introduce(format!("{noun} {}", code(name)), known);
        }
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

    /// One of `words` if it is clearly meant, and otherwise as it is written.
    pub fn word(&mut self, name: &str, words: &[&'static str]) -> Result<Option<Text>, ReadError> {
        let Some(written) = self.text(name)? else {
            return Ok(None);
        };
        let meant = word_among(&written, words).unwrap_or(&written);
        if meant != &*written {
            self.repaired(&format!("`{name}` was rewritten as `{meant}`"));
        }
        Ok(Some(meant.into()))
    }

    pub fn flag(&mut self, name: &str, default: bool) -> bool {
        let flag = match field(self.json, name) {
            None => return default,
            Some(Json::Bool(flag)) => return *flag,
            Some(other) => text_of(other).and_then(|text| flag_of(&text)),
        };
        match flag {
            Some(_) => self.repaired(&format!("`{name}` was rewritten as a real true or false")),
            None => self.ignore(name, "true or false"),
        }
        flag.unwrap_or(default)
    }

    pub fn integer(&mut self, name: &str) -> i64 {
        let Some(value) = field(self.json, name) else {
            return 0;
        };
        if let Some(number) = value.as_i64() {
            return number;
        }
        let rounded = value.as_f64().map(|number| Value::Float(number.round()));
        let number = rounded.or_else(|| text_of(value).map(Value::Text));
        let number = number.as_ref().and_then(whole_number);
        match number {
            Some(_) => self.repaired(&format!("`{name}` was rewritten as a whole number")),
            None => self.ignore(name, "a number"),
        }
        number.unwrap_or(0)
    }

    /// Old brokers write `[]` for no arguments, and `rabbitmqctl` 3 writes some tables as pairs.
    fn table(&mut self, name: &str) -> Result<Table, ReadError> {
        let pair = |pair: &Json| Some((pair[0].as_str()?.to_string(), pair.get(1)?.clone()));
        let written = match field(self.json, name) {
            None => return Ok(Table::default()),
            Some(object @ Json::Object(_)) => table_from_json(object),
            Some(Json::Array(items)) if items.iter().all(|it| pair(it).is_some()) => {
                table_from_json(&Json::Object(items.iter().filter_map(pair).collect()))
            }
            Some(_) => {
                self.ignore(name, "an object");
                return Ok(Table::default());
            }
        };
        let written = written.map_err(|cause| {
            let cause = cause.trim_end_matches('.');
            self.error(name, &format!("cannot be read: {cause}"))
        })?;
        let table = self
            .scrubber
            .table(&written, self.place.0 == "bindings", &self.subject);
        if table != written {
            self.repaired(match self.place.0 {
                "bindings" => "A secret was replaced with a placeholder, so a header that holds it no longer matches",
                _ => "An address or login was replaced with a placeholder",
            });
        }
        Ok(table)
    }

    /// Header values are never converted: only `x-match` is.
    pub fn binding_arguments(&mut self) -> Result<Table, ReadError> {
        let mut table = self.table("arguments")?;
        let modes = Dialect::default().match_modes;
        let meant = table
            .text("x-match")
            .and_then(|mode| word_among(mode, modes));
        self.rewrite(&mut table, "x-match", meant.map(Value::from));
        Ok(table)
    }

    fn rewrite(&mut self, table: &mut Table, key: &str, meant: Option<Value>) {
        if let Some(value) = meant.filter(|it| table.get(key) != Some(it)) {
            let proper = match value {
                Value::Bool(_) => "a real true or false".into(),
                Value::Int(_) => "a whole number".into(),
                _ => code(&show_value(&value)),
            };
            self.repaired(&format!("`{key}` was rewritten as {proper}"));
            table.insert(key, value);
        }
    }

    /// Arguments or a policy's definition, with known settings given their proper type.
    pub fn settings(
        &mut self,
        name: &str,
        find: fn(&str) -> Option<&'static Argument>,
    ) -> Result<Table, ReadError> {
        let written = self.table(name)?;
        let mut table = written.clone();
        for (key, value) in written.iter() {
            let mut key = &**key;
            if *value == Value::Void {
                self.repaired(&format!("{} was left out, as it is `null`", code(key)));
                table.remove(key);
                continue;
            }
            // Only a policy has keys that lack an argument's `x-`.
            let bare = key.strip_prefix("x-").filter(|_| name == "definition");
            if let Some(bare) =
                bare.filter(|bare| find(bare).is_some() && written.get(bare).is_none())
            {
                self.repaired(&format!("`{key}` was read as `{bare}`"));
                table.remove(key);
                table.insert(bare, value.clone());
                key = bare;
            }
            let meant = match key {
                "x-queue-type" => value.as_str().and_then(queue_type).map(Value::from),
                // People put these in a policy, though no broker reads them there.
                "max-priority" | "single-active-consumer" | "quorum-initial-group-size"
                    if name == "definition" =>
                {
                    Argument::named(&format!("x-{key}"), QUEUES)
                        .and_then(|row| proper(value, row.value))
                }
                _ => find(key).and_then(|row| proper(value, row.value)),
            };
            self.rewrite(&mut table, key, meant);
        }
        Ok(table)
    }
}
