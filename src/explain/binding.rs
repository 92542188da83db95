//! What each type of exchange reads of a binding, and what it ignores.

use crate::broker::{ExchangeType, HeaderRule, Table};
use crate::document::{Binding, Document, code, list};

pub struct BindingUse {
    /// What the key is to this type. Nothing if it is ignored.
    pub key_is: Option<&'static str>,
    pub about_key: &'static str,
    pub reads_arguments: bool,
    /// Whether a second binding to the same destination can change anything.
    pub may_repeat: bool,
}

/// A type that is not simulated is described as direct.
pub fn binding_use(kind: Option<ExchangeType>) -> BindingUse {
    let kind = kind.unwrap_or(ExchangeType::Direct);
    let (key_is, about_key) = match kind {
        ExchangeType::Direct => (
            Some("Binding key"),
            "A message's key must be exactly this. `*` and `#` are not special here.",
        ),
        ExchangeType::Fanout => (None, "A fanout exchange never reads it."),
        ExchangeType::Topic => (
            Some("Pattern"),
            "Words between dots. `*` stands for one word, `#` for any number.",
        ),
        ExchangeType::Headers => (None, "A headers exchange never reads it."),
        ExchangeType::ConsistentHash => (
            Some("Weight"),
            "A weight of 2 gets about twice as many keys as a weight of 1.",
        ),
        ExchangeType::LocalRandom => (None, "It must be empty on this type of exchange."),
        _ => (None, "This type of exchange never reads it."),
    };
    BindingUse {
        key_is,
        about_key,
        reads_arguments: kind == ExchangeType::Headers,
        may_repeat: !kind.ignores_key() && kind != ExchangeType::ConsistentHash,
    }
}

/// How a headers exchange takes a binding's arguments.
pub struct HeaderUse<'a> {
    /// Its `x-match`, or the one that is implied.
    pub mode: &'a str,
    pub about_mode: &'static str,
    /// All the other arguments.
    pub pairs: Table,
    pub about_pairs: String,
}

pub fn header_use<'a>(document: &Document, binding: &'a Binding) -> HeaderUse<'a> {
    let exchange = document.exchange_spec(binding.source).unwrap_or_default();
    let dialect = document.settings.dialect;
    let rule = HeaderRule::new(&binding.arguments, &exchange.arguments, dialect);
    let (implied, about_mode) = match rule.any {
        true => ("any", "One matching pair is enough."),
        false => ("all", "Every pair must match."),
    };
    let mut pairs = binding.arguments.clone();
    pairs.remove("x-match");
    let mut skipped = pairs.clone();
    for (name, _) in rule.conditions() {
        skipped.remove(name);
    }
    let skipped: Vec<String> = skipped.iter().map(|(name, _)| code(name)).collect();
    HeaderUse {
        mode: binding.arguments.text("x-match").unwrap_or(implied),
        about_mode,
        pairs,
        about_pairs: match skipped.is_empty() {
            true => "Types count: `1` is a number and `\"1\"` is text.".into(),
            false => format!(
                "Names that start with `x-` are ignored in this mode: {}.",
                list(&skipped)
            ),
        },
    }
}
