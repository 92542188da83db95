//! What a binding tells of the messages that pass through it.

use crate::broker::{Dialect, ExchangeType, HeaderRule, Table, Text, Value};
use crate::pattern;

/// A routing key that the binding matches, if its exchange reads keys.
pub fn matching_key(kind: ExchangeType, binding_key: &Text) -> Option<Text> {
    match kind {
        ExchangeType::Direct => Some(binding_key.clone()),
        ExchangeType::Topic => Some(pattern::example(binding_key).into()),
        _ => None,
    }
}

/// A header's name and value. With no value, it need only be there.
type Pair<'a> = (&'a Text, Option<&'a Value>);

/// A headers binding, as its exchange reads it.
pub struct HeaderTest<'a> {
    /// Whether one matching pair is enough.
    pub any: bool,
    pub pairs: Vec<Pair<'a>>,
    /// Names that are skipped because they start with `x-`.
    pub skipped: Vec<&'a Text>,
}

impl<'a> HeaderTest<'a> {
    /// From the arguments of the binding and of its exchange.
    pub fn new(arguments: &'a Table, exchange: &Table, dialect: Dialect) -> Self {
        let rule = HeaderRule::new(arguments, exchange, dialect);
        let is_skipped =
            |name: &&Text| !rule.with_x && name.starts_with("x-") && &***name != "x-match";
        let names = arguments.iter().map(|(name, _)| name);
        Self {
            any: rule.any,
            pairs: rule.conditions().collect(),
            skipped: names.filter(is_skipped).collect(),
        }
    }

    pub fn matches_everything(&self) -> bool {
        self.pairs.is_empty() && !self.any
    }

    /// Whether every message that passes `other` passes this too.
    pub fn covers(&self, other: &Self) -> bool {
        let implies = |given: &Pair, asked: &Pair| {
            given.0 == asked.0
                && asked
                    .1
                    .is_none_or(|asked| given.1.is_some_and(|given| given.equals_header(asked)))
        };
        let passes = |given: &[Pair]| {
            let met = |asked: &Pair| given.iter().any(|given| implies(given, asked));
            if self.any {
                self.pairs.iter().any(met)
            } else {
                self.pairs.iter().all(met)
            }
        };
        if other.any {
            other.pairs.chunks(1).all(passes)
        } else {
            passes(&other.pairs)
        }
    }

    /// Adds what a message needs in order to pass.
    pub fn satisfy(&self, headers: &mut Table) {
        for (name, value) in &self.pairs {
            headers.insert(name, value.cloned().unwrap_or(Value::Bool(true)));
        }
    }
}
