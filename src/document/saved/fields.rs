//! Typed access to the fields of one JSON object, with errors that say where. Drawings, lessons
//! and the API all read through it.

use serde_json::Value as Json;

use super::ReadError;
use super::repair::{Repairs, quoted};
use crate::broker::{Table, Text, ValueType};
use crate::document::json::table_from_json;
use crate::document::{Draft, grouped, limits};

/// A field that is `null` counts as left out.
pub struct Fields<'a> {
    object: &'a serde_json::Map<String, Json>,
    /// Completes "`name` of …". Empty in a call to the API.
    pub place: String,
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn new(json: &'a Json, place: String) -> Result<Self, ReadError> {
        match json.as_object() {
            Some(object) => Ok(Self {
                object,
                place,
                asked: Vec::new(),
            }),
            None => Err(format!("Expected an object in braces for {place}.").into()),
        }
    }

    /// For what a program passed to the API. `what` is the subject of the error's sentence.
    pub fn of_call(json: &'a Json, what: &str) -> Result<Self, ReadError> {
        Self::new(json, String::new()).map_err(|_| format!("{what} must be an object.").into())
    }

    /// If so, errors use a programmer's words rather than those of someone who edits a file.
    fn is_call(&self) -> bool {
        self.place.is_empty()
    }

    pub fn get(&mut self, name: &'static str) -> Option<&'a Json> {
        self.asked.push(name);
        self.object.get(name).filter(|json| !json.is_null())
    }

    fn error(&self, name: &str, problem: &str) -> ReadError {
        let of = if self.is_call() { "" } else { " of " };
        format!("The field `{name}`{of}{} {problem}.", self.place).into()
    }

    pub fn must_be(&self, name: &str, expected: &str) -> ReadError {
        self.error(name, &format!("must be {expected}"))
    }

    pub fn missing(&self, name: &str) -> ReadError {
        self.error(name, "is missing")
    }

    pub fn required(&mut self, name: &'static str) -> Result<&'a Json, ReadError> {
        self.get(name).ok_or_else(|| self.missing(name))
    }

    pub fn optional_text(&mut self, name: &'static str) -> Result<Option<&'a str>, ReadError> {
        match self.get(name) {
            None => Ok(None),
            Some(Json::String(text)) => Ok(Some(text)),
            Some(_) if self.is_call() => Err(self.must_be(name, "a string")),
            Some(_) => Err(self.must_be(name, "text in quotes")),
        }
    }

    pub fn required_text(&mut self, name: &'static str) -> Result<&'a str, ReadError> {
        self.optional_text(name)?.ok_or_else(|| self.missing(name))
    }

    pub fn text(&mut self, name: &'static str, default: &str) -> Result<Text, ReadError> {
        Ok(self.optional_text(name)?.unwrap_or(default).into())
    }

    /// A name or key that AMQP has to carry.
    pub fn short_text(&mut self, name: &'static str, default: &str) -> Result<Text, ReadError> {
        let text = self.text(name, default)?;
        self.check_length(name, &text)?;
        Ok(text)
    }

    pub fn check_length(&self, name: &str, text: &str) -> Result<(), ReadError> {
        if text.len() <= limits::NAME_BYTES {
            return Ok(());
        }
        let length = grouped(text.len() as u64);
        let limit = format!("at most {} bytes long, not {length}", limits::NAME_BYTES);
        Err(self.must_be(name, &limit))
    }

    /// One of the format's own words, whatever its letter case and surrounding spaces.
    pub fn word(
        &mut self,
        name: &'static str,
        words: &[&'static str],
    ) -> Result<Option<&'static str>, ReadError> {
        let Some(text) = self.optional_text(name)? else {
            return Ok(None);
        };
        let mut known = words.iter();
        match known.find(|word| word.eq_ignore_ascii_case(text.trim())) {
            Some(word) => Ok(Some(word)),
            None => {
                let expected = format!("one of `{}`, not {}", words.join("`, `"), quoted(text));
                Err(self.must_be(name, &expected))
            }
        }
    }

    pub fn flag(&mut self, name: &'static str, default: bool) -> Result<bool, ReadError> {
        match self.get(name) {
            None => Ok(default),
            Some(Json::Bool(flag)) => Ok(*flag),
            Some(_) if self.is_call() => Err(self.must_be(name, "true or false")),
            Some(_) => Err(self.must_be(name, "`true` or `false`, without quotes")),
        }
    }

    /// A whole number, which may be written `5.0`. In a call, one too large for 64 bits is read as
    /// the nearest that fits.
    pub fn whole_within(
        &mut self,
        name: &'static str,
        least: i64,
        most: i64,
    ) -> Result<Option<i64>, ReadError> {
        let Some(json) = self.get(name) else {
            return Ok(None);
        };
        let nearest = json
            .as_f64()
            .filter(|number| self.is_call() && number.fract() == 0.0);
        let expected = match whole_number(json).or(nearest.map(|number| number as i64)) {
            Some(number) if (least..=most).contains(&number) => return Ok(Some(number)),
            _ if self.is_call() => ValueType::Whole(least, most).describe(),
            Some(_) => format!("from {least} to {}", grouped(most as u64)),
            None => "a whole number, without quotes".into(),
        };
        Err(self.must_be(name, &expected))
    }

    pub fn whole(&mut self, name: &'static str) -> Result<Option<i64>, ReadError> {
        self.whole_within(name, i64::MIN, i64::MAX)
    }

    pub fn whole_up_to(&mut self, name: &'static str, most: u32) -> Result<Option<u32>, ReadError> {
        let number = self.whole_within(name, 0, most.into())?;
        Ok(number.map(|number| number as u32))
    }

    /// A setting that is brought within its limits, with a warning.
    pub fn amount(
        &mut self,
        name: &'static str,
        default: f64,
        (least, most): (f64, f64),
        repairs: &mut Repairs,
    ) -> Result<f64, ReadError> {
        let number = self.get(name).map_or(Some(default), Json::as_f64);
        let number = number.ok_or_else(|| self.must_be(name, "a number, without quotes"))?;
        let allowed = number.clamp(least, most);
        if allowed != number {
            repairs.note(format!(
                "The field `{name}` of {} was out of range, and is now {}.",
                self.place,
                crate::document::json::number_to_json(allowed)
            ));
        }
        Ok(allowed)
    }

    pub fn count(
        &mut self,
        name: &'static str,
        default: u32,
        most: u32,
        repairs: &mut Repairs,
    ) -> Result<u32, ReadError> {
        let amount = self.amount(name, default.into(), (0.0, most.into()), repairs)?;
        if amount.fract() != 0.0 {
            return Err(self.must_be(name, "a whole number"));
        }
        Ok(amount as u32)
    }

    pub fn table(&mut self, name: &'static str) -> Result<Table, ReadError> {
        let table = table_from_json(self.get(name).unwrap_or(&Json::Null));
        table.map_err(|cause| match self.is_call() {
            true => format!("In the field `{name}`, {cause}.").into(),
            false => self.error(name, &format!("cannot be read: {cause}")),
        })
    }

    /// The fields that a saved message and a `basic.publish` step have in common.
    pub fn draft(&mut self, exchange: Text) -> Result<Draft, ReadError> {
        Ok(Draft {
            exchange,
            routing_key: self.text("routing_key", "")?,
            body: self.text("body", "")?,
            headers: self.table("headers")?,
            mandatory: self.flag("mandatory", false)?,
            persistent: self.flag("persistent", false)?,
            priority: self
                .whole_up_to("priority", 255)?
                .map(|priority| priority as u8),
            expiration: self.whole("expiration")?,
            correlation_id: self.optional_text("correlation_id")?.map(Text::from),
            reply_to: self.optional_text("reply_to")?.map(Text::from),
            size: None,
        })
    }

    pub fn list(&mut self, name: &'static str, most: usize) -> Result<&'a [Json], ReadError> {
        match self.get(name) {
            None => Ok(&[]),
            Some(Json::Array(items)) if items.len() <= most => Ok(items),
            Some(Json::Array(items)) => Err(ReadError(format!(
                "There are {} {name} in {}, and the limit is {}.",
                grouped(items.len() as u64),
                self.place,
                grouped(most as u64)
            ))),
            Some(_) => Err(self.must_be(name, "a list in square brackets")),
        }
    }

    /// The fields that nothing has asked for.
    pub fn unknown(&self) -> impl Iterator<Item = &'a String> {
        self.object
            .keys()
            .filter(|name| !self.asked.contains(&name.as_str()))
    }

    /// Reports the unknown fields, which are most often misspelt ones.
    pub fn finish(&self, repairs: &mut Repairs) {
        for name in self.unknown() {
            let (name, place) = (quoted(name), &self.place);
            repairs.note(format!("Ignored the unknown field {name} of {place}."));
        }
    }
}

pub fn whole_number(json: &Json) -> Option<i64> {
    let exact = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
    json.as_i64()
        .or_else(|| json.as_f64().filter(exact).map(|number| number as i64))
}
