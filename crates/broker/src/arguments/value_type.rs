//! What the value of an argument or a policy key must be.

use crate::{Millis, Refusal, Table, Value, code};

#[derive(Clone, Copy, PartialEq)]
pub enum ValueType {
    Whole(i64, i64),
    Text,
    /// Text that names an exchange.
    Exchange,
    RoutingKey,
    Flag,
    OneOf(&'static [&'static str]),
    /// Such as `7D`.
    Age,
    Any,
    /// No value will do: this broker has withdrawn the setting.
    Unwanted,
}

impl ValueType {
    pub const COUNT: Self = Self::Whole(0, i64::MAX);
    pub const POSITIVE: Self = Self::Whole(1, i64::MAX);
    pub const INTEGER: Self = Self::Whole(i64::MIN, i64::MAX);

    pub fn allows(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Whole(least, most), Value::Int(number)) => (least..=most).contains(number),
            (Self::OneOf(words), Value::Text(word)) => words.contains(&&**word),
            (Self::Age, Value::Text(text)) => age_ms(text).is_some(),
            (Self::Text | Self::Exchange | Self::RoutingKey, Value::Text(_)) => true,
            (Self::Flag, Value::Bool(_)) | (Self::Any, _) => true,
            _ => false,
        }
    }

    /// Completes "It must be …".
    pub fn describe(self) -> String {
        match self {
            Self::Whole(i64::MIN, _) => "a whole number".into(),
            Self::Whole(least, i64::MAX) => format!("a whole number, {least} or more"),
            Self::Whole(least, most) if least == most => least.to_string(),
            Self::Whole(least, most) => format!("a whole number from {least} to {most}"),
            Self::OneOf(words) => format!("one of `{}`", words.join("`, `")),
            Self::Age => "a count and a unit, such as `7D`".into(),
            Self::Flag => "`true` or `false`".into(),
            Self::Text | Self::Exchange | Self::RoutingKey => "text".into(),
            Self::Any => "anything".into(),
            Self::Unwanted => "left out: this version no longer takes it".into(),
        }
    }

    /// The error is a sentence about `name`.
    pub fn check(self, name: &str, value: &Value) -> Result<(), String> {
        match self.allows(value) {
            true => Ok(()),
            false => Err(format!("{} must be {}.", code(name), self.describe())),
        }
    }

    /// Checks an argument, if it is there.
    pub fn require(self, arguments: &Table, name: &str) -> Result<(), Refusal> {
        match arguments.get(name) {
            Some(value) => self.check(name, value).map_err(Refusal::precondition),
            None => Ok(()),
        }
    }
}

/// An age such as `7D`.
pub fn age_ms(text: &str) -> Option<Millis> {
    const DAY: Millis = 86_400;
    let units = [
        ('Y', 365 * DAY),
        ('M', 30 * DAY),
        ('D', DAY),
        ('h', 3_600),
        ('m', 60),
        ('s', 1),
    ];
    units.into_iter().find_map(|(unit, seconds)| {
        let count: u64 = text.strip_suffix(unit)?.parse().ok()?;
        (count > 0).then_some(count.saturating_mul(seconds * 1_000))
    })
}
