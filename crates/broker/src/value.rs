//! AMQP field values, as they appear in headers, arguments and policies.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::order::Order;

/// Shared, immutable text. Names and keys are compared as exact bytes.
pub type Text = Rc<str>;

/// Equality is AMQP's: `"1"`, `1`, `1.0` and `true` all differ.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Void,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text),
    List(Vec<Value>),
    Table(Table),
}

impl Value {
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Equality in a headers exchange, which cannot tell an empty list from an empty table.
    pub fn equals_header(&self, other: &Self) -> bool {
        let is_empty = |value: &Self| match value {
            Self::List(values) => values.is_empty(),
            Self::Table(table) => table.is_empty(),
            _ => false,
        };
        self == other || (is_empty(self) && is_empty(other))
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }
}

/// Values that are equal as headers hash alike.
impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Void => {}
            Self::Bool(flag) => flag.hash(state),
            Self::Int(number) => number.hash(state),
            // Adding zero turns -0.0 into the 0.0 that it equals.
            Self::Float(number) => (number + 0.0).to_bits().hash(state),
            Self::Text(text) => text.hash(state),
            Self::List(values) => values.hash(state),
            Self::Table(table) => table.hash(state),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// Sorted by name. A clone shares them, and none take no memory.
#[derive(Clone, Debug, Default)]
struct Pairs(Option<Rc<Vec<(Text, Value)>>>);

impl Pairs {
    fn all(&self) -> &[(Text, Value)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.all().binary_search_by(|(key, _)| (**key).cmp(name))
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.position(name).ok().map(|index| &self.all()[index].1)
    }

    fn to_mut(&mut self) -> &mut Vec<(Text, Value)> {
        Rc::make_mut(self.0.get_or_insert_default())
    }
}

/// Named values, sorted by name, so that the order they were given in means nothing.
/// A clone shares them until it is changed, so a million messages can carry one large table.
#[derive(Clone, Debug, Default)]
pub struct Table {
    base: Pairs,
    /// What `overlaid` added. It hides the same names in `base`.
    top: Pairs,
}

impl Table {
    /// This table with a few values added or replaced, at no cost for the rest.
    pub fn overlaid(&self, pairs: Vec<(Text, Value)>) -> Self {
        Self {
            base: self.base.clone(),
            top: Self::from([self.top.all(), &pairs].concat()).base,
        }
    }

    fn flatten(&mut self) -> &mut Pairs {
        if !self.top.all().is_empty() {
            *self = [self.base.all(), self.top.all()].concat().into();
        }
        &mut self.base
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.top.get(name).or_else(|| self.base.get(name))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    pub fn int(&self, name: &str) -> Option<i64> {
        self.get(name)?.as_int()
    }

    pub fn insert(&mut self, name: &str, value: Value) {
        let pairs = self.flatten();
        match pairs.position(name) {
            Ok(index) => pairs.to_mut()[index].1 = value,
            Err(index) => pairs.to_mut().insert(index, (name.into(), value)),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let pairs = self.flatten();
        let index = pairs.position(name).ok()?;
        Some(pairs.to_mut().remove(index).1)
    }

    /// Inserts the value, or removes the name when there is none.
    pub fn set(&mut self, name: &str, value: Option<Value>) {
        match value {
            Some(value) => self.insert(name, value),
            None => drop(self.remove(name)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Value)> {
        let (mut base, mut top) = (self.base.all(), self.top.all());
        std::iter::from_fn(move || {
            let (name, value) = match (base.first(), top.first()) {
                (_, None) => base.split_off_first(),
                (Some(below), Some(above)) if below.0 < above.0 => base.split_off_first(),
                (below, Some(above)) => {
                    if below.is_some_and(|below| below.0 == above.0) {
                        base = &base[1..];
                    }
                    top.split_off_first()
                }
            }?;
            Some((name, value))
        })
    }

    pub fn len(&self) -> usize {
        let is_new = |(name, _): &&(Text, Value)| self.base.get(name).is_none();
        self.base.all().len() + self.top.all().iter().filter(is_new).count()
    }

    pub fn is_empty(&self) -> bool {
        self.base.all().is_empty() && self.top.all().is_empty()
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|pair| pair.hash(state));
    }
}

/// Of two values with one name, the later wins.
impl From<Vec<(Text, Value)>> for Table {
    fn from(mut pairs: Vec<(Text, Value)>) -> Self {
        pairs.reverse();
        pairs.order_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|a, b| a.0 == b.0);
        Self {
            base: Pairs((!pairs.is_empty()).then(|| Rc::new(pairs))),
            top: Pairs::default(),
        }
    }
}
