//! JSON text in, and AMQP values to and from JSON.

use std::fmt;

use serde_json::Value as Json;

use super::{grouped, limits};
use crate::broker::{Table, Value};

/// Why something could not be read, as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(pub String);

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<String> for ReadError {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for ReadError {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

/// Wraps a double with no fraction, because JavaScript cannot tell `1.0` from `1`.
const FLOAT: &str = "$float";
/// Wraps a table that would otherwise be taken for a wrapper.
const TABLE: &str = "$table";

pub fn too_large() -> ReadError {
    larger_than(limits::FILE_BYTES)
}

pub fn larger_than(bytes: usize) -> ReadError {
    let megabytes = bytes / 1_000_000;
    format!("This is larger than the limit of {megabytes} MB.").into()
}

pub fn parse_json(text: &str) -> Result<Json, ReadError> {
    check_size(text)?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err("There is nothing to read: the text is empty.".into());
    }
    serde_json::from_str(text).map_err(|error| {
        let place = format!("line {}, column {}", error.line(), error.column());
        let said = error.to_string();
        ReadError(match said.split(" at line ").next().unwrap_or_default() {
            _ if error.is_eof() => format!("The JSON ends too early, at {place}. Was it cut off?"),
            "recursion limit exceeded" => format!("The JSON is nested too deeply at {place}."),
            cause => {
                let cause = foreign_syntax(text, &error).unwrap_or(cause);
                format!("This is not valid JSON: {cause} at {place}.")
            }
        })
    })
}

/// Why `parse_json` would refuse a text for its size, if it would.
pub fn check_size(text: &str) -> Result<(), ReadError> {
    match text.len() > limits::FILE_BYTES {
        true => Err(too_large()),
        false => check_counts(text),
    }
}

/// Names what other languages allow at the place where the parser only expected something else.
fn foreign_syntax(text: &str, error: &serde_json::Error) -> Option<&'static str> {
    let line = text.split('\n').nth(error.line().checked_sub(1)?)?;
    match line.as_bytes().get(error.column().checked_sub(1)?..)? {
        [b'/', b'/' | b'*', ..] | [b'#', ..] => Some("it cannot have a comment, as"),
        [0, ..] => Some("it has zero bytes, like UTF-16 without a byte order mark, as"),
        [b'`', b'`', b'`', ..] => Some("remove the Markdown code fence"),
        [b'N', b'a', b'N', ..] | [b'I', b'n', b'f', ..] => Some("a number is not finite"),
        [b'\'', ..] | [0xe2, 0x80, 0x9c | 0x9d, ..] => Some("text needs plain double quotes"),
        _ => None,
    }
}

/// Refuses a text whose parsed form would fill the memory, before any of it is built.
fn check_counts(text: &str) -> Result<(), ReadError> {
    let (mut objects, mut values) = (0, 0);
    let (mut quoted, mut escaped) = (false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            b'{' if !quoted => objects += 1,
            b',' | b'[' if !quoted => values += 1,
            _ => {}
        }
    }
    let (limit, noun) = if objects > limits::JSON_OBJECTS {
        (limits::JSON_OBJECTS, "objects")
    } else if values > limits::JSON_VALUES {
        (limits::JSON_VALUES, "values")
    } else {
        return Ok(());
    };
    let limit = grouped(limit as u64);
    Err(format!("The JSON holds more than the limit of {limit} {noun}.").into())
}

pub fn value_from_json(json: &Json) -> Result<Value, String> {
    read_value(json, 0)
}

/// `null` is the empty table.
pub fn table_from_json(json: &Json) -> Result<Table, String> {
    match json {
        Json::Null => Ok(Table::default()),
        _ => read_table(json, 0),
    }
}

fn read_value(json: &Json, depth: usize) -> Result<Value, String> {
    Ok(match json {
        Json::Null => Value::Void,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => Value::Int(whole),
            None => Value::Float(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => text.as_str().into(),
        _ if depth == limits::VALUE_DEPTH => {
            return Err(format!("a value is nested more than {depth} levels deep"));
        }
        Json::Array(items) => {
            let items = items.iter().map(|item| read_value(item, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        Json::Object(fields) => match (fields.len(), fields.get(FLOAT), fields.get(TABLE)) {
            (1, Some(number), _) => Value::Float(number.as_f64().ok_or("`$float` needs a number")?),
            (1, _, Some(table)) => Value::Table(read_table(table, depth + 1)?),
            _ => Value::Table(read_table(json, depth + 1)?),
        },
    })
}

fn read_table(json: &Json, depth: usize) -> Result<Table, String> {
    let fields = json
        .as_object()
        .ok_or("a table must be an object of names and values")?;
    let mut pairs = Vec::with_capacity(fields.len());
    for (name, value) in fields {
        pairs.push((name.as_str().into(), read_value(value, depth)?));
    }
    Ok(pairs.into())
}

pub fn object(fields: Vec<(&str, Json)>) -> Json {
    let mut object = serde_json::Map::new();
    for (name, value) in fields {
        object.insert(name.into(), value);
    }
    Json::Object(object)
}

/// None if it is no list.
pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Empty if it is no text.
pub fn words(text: &Json) -> &str {
    text.as_str().unwrap_or_default()
}

pub fn value_to_json(value: &Value) -> Json {
    let wrap = |name, inner| object(vec![(name, inner)]);
    match value {
        Value::Void => Json::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) if number.fract() == 0.0 => wrap(FLOAT, number_to_json(*number)),
        Value::Float(number) => (*number).into(),
        Value::Text(text) => (&**text).into(),
        Value::List(items) => Json::Array(items.iter().map(value_to_json).collect()),
        Value::Table(table)
            if table.len() == 1 && table.get(FLOAT).or(table.get(TABLE)).is_some() =>
        {
            wrap(TABLE, table_to_json(table))
        }
        Value::Table(table) => table_to_json(table),
    }
}

pub fn table_to_json(table: &Table) -> Json {
    let mut fields = serde_json::Map::new();
    for (name, value) in table.iter() {
        fields.insert(name.to_string(), value_to_json(value));
    }
    Json::Object(fields)
}

/// A whole number is written without `.0`.
pub fn number_to_json(number: f64) -> Json {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// The value as one would type it: `parse_value` reads it back. Text is bare unless it would
/// then read as something else, or hide a space.
pub fn show_value(value: &Value) -> String {
    match value {
        Value::Float(number) => Json::from(*number).to_string(),
        Value::Text(text)
            if !text.is_empty() && text.trim() == &**text && parse_value(text) == *value =>
        {
            text.to_string()
        }
        _ => value_to_json(value).to_string(),
    }
}

/// `1`, `1.5`, `true`, `"1"`, `null`, `[…]` and `{…}` are read as JSON. Anything else is text.
pub fn parse_value(typed: &str) -> Value {
    let json = serde_json::from_str(typed).ok();
    json.and_then(|json| value_from_json(&json).ok())
        .unwrap_or_else(|| typed.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_values_keep_their_type_and_show_as_typed() {
        for (typed, value) in [
            ("1", Value::Int(1)),
            ("1.0", Value::Float(1.0)),
            ("1.5", Value::Float(1.5)),
            ("true", Value::Bool(true)),
            ("null", Value::Void),
            ("\"1\"", "1".into()),
            ("\"\"", "".into()),
            ("\"on \"", "on ".into()),
            ("garage door", "garage door".into()),
            ("[1,\"a\"]", Value::List(vec![Value::Int(1), "a".into()])),
        ] {
            assert_eq!(parse_value(typed), value);
            assert_eq!(show_value(&value), typed);
            assert_eq!(value_from_json(&value_to_json(&value)), Ok(value));
        }
    }

    #[test]
    fn a_table_that_looks_like_a_wrapper_stays_a_table() {
        let value = Value::Table(vec![(FLOAT.into(), Value::Int(1))].into());
        assert_eq!(value_from_json(&value_to_json(&value)), Ok(value));
    }

    #[test]
    fn values_nest_only_so_deep() {
        let nested = |depth| parse_json(&("[".repeat(depth) + &"]".repeat(depth))).unwrap();
        assert!(value_from_json(&nested(limits::VALUE_DEPTH)).is_ok());
        assert!(value_from_json(&nested(limits::VALUE_DEPTH + 1)).is_err());
    }

    #[test]
    fn errors_name_the_place_and_the_cause() {
        for (text, expected) in [
            ("{\n  \"a\": 1,\n}", "trailing comma at line 3, column 1"),
            ("{\n // note\n}", "a comment, as at line 2, column 2"),
            ("```json\n{}\n```", "code fence"),
            ("[NaN]", "not finite"),
            ("{\0}\0", "UTF-16"),
            ("\0{\0}", "UTF-16"),
            ("{\u{201c}a\u{201d}: 1}", "plain double quotes"),
            ("{\"a\": [1", "ends too early"),
            ("\u{feff} \r\n", "empty"),
            (&"[".repeat(10_000), "nested too deeply"),
            (&"{},".repeat(1_000_001), "1,000,000 objects"),
            (&"0,".repeat(4_000_001), "4,000,000 values"),
            (&" ".repeat(limits::FILE_BYTES + 1), "100 MB"),
        ] {
            let message = parse_json(text).unwrap_err().0;
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn a_byte_order_mark_and_braces_in_text_are_harmless() {
        let text = format!("\u{feff}\"\\\"{}\"", "{".repeat(1_000_001));
        assert!(parse_json(&text).is_ok());
    }
}
