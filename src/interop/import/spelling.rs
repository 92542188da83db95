//! What the author of a misspelt word or a mistyped value meant.

use serde_json::Value as Json;

pub use super::secrets::without_logins;
use crate::broker::{ExchangeType, Value, ValueType};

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

pub fn flag_of(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

pub fn whole_number(value: &Value) -> Option<i64> {
    match value {
        Value::Int(number) => Some(*number),
        Value::Float(number) if (*number as i64) as f64 == *number => Some(*number as i64),
        Value::Text(text) => text.trim().parse().ok(),
        _ => None,
    }
}

/// The word that differs only in letter case, punctuation, a leading `x-` or a final `s`.
pub fn word_among(written: &str, words: &[&'static str]) -> Option<&'static str> {
    fn stem(word: &str) -> &str {
        word.trim_start_matches("x-").trim_end_matches(['s', 'S'])
    }
    // `x-topic` could be a plugin's, so an `x-` may be missing but not extra.
    let is_meant = |word: &&str| {
        alike(stem(word), stem(written.trim()))
            && (word.starts_with("x-") || !written.starts_with("x-"))
    };
    words.iter().copied().find(is_meant)
}

pub fn exchange_type(written: &str) -> Option<&'static str> {
    word_among(written, &ExchangeType::EVERY.map(ExchangeType::name))
}

/// Some brokers write their module's name.
pub fn queue_type(written: &str) -> Option<&'static str> {
    let name = written
        .trim_start_matches("rabbit_")
        .trim_end_matches("_queue");
    word_among(name, &["classic", "quorum", "stream"])
}

/// The value as its setting needs it, if that is plain from what is written.
pub fn proper(value: &Value, wanted: ValueType) -> Option<Value> {
    match (wanted, value) {
        (ValueType::Flag, _) => value.as_str().and_then(flag_of).map(Value::Bool),
        (ValueType::Whole(..), _) => whole_number(value).map(Value::Int),
        (ValueType::OneOf(words), Value::Text(word)) => word_among(word, words).map(Value::from),
        (ValueType::Age, Value::Text(age)) => Some(age.replace('d', "D").as_str().into()),
        (ValueType::Exchange | ValueType::RoutingKey, Value::Int(number)) => {
            Some(number.to_string().as_str().into())
        }
        _ => None,
    }
}
