//! What the value of an argument or a policy key must be.

use crate::broker::{Refusal, Table, Value, code};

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
}

impl ValueType {
    pub const COUNT: Self = Self::Whole(0, i64::MAX);
    pub const POSITIVE: Self = Self::Whole(1, i64::MAX);
    pub const INTEGER: Self = Self::Whole(i64::MIN, i64::MAX);

    fn allows(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Whole(least, most), Value::Int(number)) => (least..=most).contains(number),
            (Self::OneOf(words), Value::Text(word)) => words.contains(&&**word),
            (Self::Age, Value::Text(text)) => {
                let count = text.strip_suffix(['Y', 'M', 'D', 'h', 'm', 's']);
                count.is_some_and(|count| count.parse::<u64>().is_ok_and(|count| count > 0))
            }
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
            Self::Whole(least, most) => format!("a whole number from {least} to {most}"),
            Self::OneOf(words) => format!("one of `{}`", words.join("`, `")),
            Self::Age => "a count and a unit, such as `7D`".into(),
            Self::Flag => "`true` or `false`".into(),
            Self::Text | Self::Exchange | Self::RoutingKey => "text".into(),
            Self::Any => "anything".into(),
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
