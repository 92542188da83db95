//! Terraform's values. Collections are shared, and know how large they would be if written out.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Number, Value as Json};

use crate::document::json::number_to_json;
use crate::interop::forms::budget::{Excess, STEP};
use crate::interop::forms::unknown;

pub type Pairs = BTreeMap<Rc<str>, Value>;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    /// Text with an unknown's mark in it stands for a value of any type.
    Text(Rc<str>),
    List(Rc<Measured<Vec<Value>>>),
    Set(Rc<Measured<Vec<Value>>>),
    Map(Rc<Measured<Pairs>>),
}

#[derive(Debug)]
pub struct Measured<T> {
    pub content: T,
    size: usize,
    depth: usize,
}

/// Why an expression has no value.
#[derive(Debug)]
pub enum Fault {
    /// It depends on what this names.
    Unknown(String),
    /// Terraform would fail at what this names, unless `try` catches it.
    Invalid(String),
    Excess(Excess),
}

impl From<Excess> for Fault {
    fn from(excess: Excess) -> Self {
        Self::Excess(excess)
    }
}

pub type Outcome<T = Value> = Result<T, Fault>;

/// Confines a fault to the one value that it spoils.
pub fn or_unknown(outcome: Outcome) -> Result<Value, Excess> {
    match outcome {
        Ok(value) => Ok(value),
        Err(Fault::Unknown(label) | Fault::Invalid(label)) => Ok(Value::unknown(&label)),
        Err(Fault::Excess(excess)) => Err(excess),
    }
}

fn measure<'a>(values: impl Iterator<Item = &'a Value>) -> (usize, usize) {
    values.fold((STEP, 1), |(size, depth), it| {
        (size.saturating_add(it.size()), depth.max(it.depth() + 1))
    })
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<Vec<Value>> for Value {
    fn from(content: Vec<Value>) -> Self {
        let (size, depth) = measure(content.iter());
        Self::List(Rc::new(Measured {
            content,
            size,
            depth,
        }))
    }
}

impl From<Pairs> for Value {
    fn from(content: Pairs) -> Self {
        let (size, depth) = measure(content.values());
        let size = content
            .keys()
            .fold(size, |size, key| size.saturating_add(key.len()));
        Self::Map(Rc::new(Measured {
            content,
            size,
            depth,
        }))
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => Self::Number(number.clone()),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.iter().map(Self::from).collect::<Vec<_>>().into(),
            Json::Object(fields) => fields
                .iter()
                .map(|(key, it)| (key.as_str().into(), it.into()))
                .collect::<Pairs>()
                .into(),
        }
    }
}

impl Value {
    pub fn unknown(label: &str) -> Self {
        unknown::mark(label).into()
    }

    pub fn number(number: f64) -> Self {
        Self::from(&number_to_json(number))
    }

    /// Sorted and without repeats.
    pub fn set(items: &[Value]) -> Self {
        let key = |it: &Value| {
            it.spelled()
                .unwrap_or_else(|_| it.to_json().to_string().into())
        };
        let distinct: Pairs = items.iter().map(|it| (key(it), it.clone())).collect();
        match distinct.into_values().collect::<Vec<_>>().into() {
            Self::List(items) => Self::Set(items),
            other => other,
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Text(text) => STEP + text.len(),
            Self::List(items) | Self::Set(items) => items.size,
            Self::Map(pairs) => pairs.size,
            _ => STEP,
        }
    }

    pub fn depth(&self) -> usize {
        match self {
            Self::List(items) | Self::Set(items) => items.depth,
            Self::Map(pairs) => pairs.depth,
            _ => 0,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn label(&self) -> Option<&str> {
        match self {
            Self::Text(text) => unknown::label(text),
            _ => None,
        }
    }

    pub fn known(&self) -> Outcome<&Self> {
        self.label()
            .map_or(Ok(self), |label| Err(Fault::Unknown(label.into())))
    }

    fn mismatch(&self) -> Fault {
        match self.label() {
            Some(label) => Fault::Unknown(label.into()),
            None => Fault::Invalid("a-value-of-the-wrong-type".into()),
        }
    }

    /// As a template writes it, unknown parts included.
    pub fn spelled(&self) -> Outcome<Rc<str>> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Number(number) => Ok(number.to_string().into()),
            Self::Bool(flag) => Ok(flag.to_string().into()),
            _ => Err(self.mismatch()),
        }
    }

    pub fn text(&self) -> Outcome<Rc<str>> {
        self.known()?.spelled()
    }

    pub fn float(&self) -> Outcome<f64> {
        let number = self.text()?.parse().ok().filter(|it: &f64| it.is_finite());
        number.ok_or_else(|| self.mismatch())
    }

    pub fn index(&self) -> Outcome<usize> {
        let number = Some(self.float()?).filter(|it| *it >= 0.0 && it.fract() == 0.0);
        number.map(|it| it as usize).ok_or_else(|| self.mismatch())
    }

    pub fn flag(&self) -> Outcome<bool> {
        match &*self.text()? {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(self.mismatch()),
        }
    }

    pub fn items(&self) -> Outcome<&[Value]> {
        match self {
            Self::List(items) | Self::Set(items) => Ok(&items.content),
            _ => Err(self.mismatch()),
        }
    }

    pub fn pairs(&self) -> Outcome<&Pairs> {
        match self {
            Self::Map(pairs) => Ok(&pairs.content),
            _ => Err(self.mismatch()),
        }
    }

    /// The keys and values that a `for` goes through.
    pub fn members(&self) -> Outcome<Vec<(Value, Value)>> {
        Ok(match self {
            Self::Set(items) => items
                .content
                .iter()
                .map(|it| (it.clone(), it.clone()))
                .collect(),
            Self::List(items) => items
                .content
                .iter()
                .enumerate()
                .map(|(index, it)| (Self::Number(index.into()), it.clone()))
                .collect(),
            _ => self
                .pairs()?
                .iter()
                .map(|(key, it)| (Self::Text(key.clone()), it.clone()))
                .collect(),
        })
    }

    /// `value[key]`, or `value.key`.
    pub fn member(&self, key: &Value) -> Outcome {
        let name = key.text()?;
        let member = match self {
            Self::Text(_) if self.label().is_some() => {
                return Ok(Self::unknown(&format!(
                    "{}.{name}",
                    self.label().unwrap_or_default()
                )));
            }
            Self::List(items) => items.content.get(key.index()?),
            _ => {
                let pairs = self.pairs()?;
                // Marks sort last but for a few scripts, so this finds a key that could be any.
                let unknown_key = || pairs.keys().next_back().and_then(|it| unknown::label(it));
                match (pairs.get(&name), unknown_key()) {
                    (None, Some(label)) => return Err(Fault::Unknown(label.into())),
                    (member, _) => member,
                }
            }
        };
        member
            .cloned()
            .ok_or_else(|| Fault::Invalid(name.to_string()))
    }

    pub fn equals(&self, other: &Self) -> Outcome<bool> {
        let (this, other) = (self.to_json(), other.to_json());
        match unknown::label_within(&this).or(unknown::label_within(&other)) {
            // An object is not null, whatever is unknown within it.
            Some(_)
                if this.is_null() && !other.is_string() || other.is_null() && !this.is_string() =>
            {
                Ok(false)
            }
            Some(label) => Err(Fault::Unknown(label.into())),
            None => Ok(this == other),
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(number) => number.clone().into(),
            Self::Text(text) => (&**text).into(),
            Self::List(items) | Self::Set(items) => {
                items.content.iter().map(Self::to_json).collect()
            }
            Self::Map(pairs) => Json::Object(
                pairs
                    .content
                    .iter()
                    .map(|(key, it)| (key.to_string(), it.to_json()))
                    .collect(),
            ),
        }
    }
}
