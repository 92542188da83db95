//! "This message reaches exactly these queues", as a drawing keeps it.

use super::json::show_value;
use super::{Document, Draft, code, list};
use crate::broker::{Table, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    pub message: Draft,
    /// The names of queues, which need not exist.
    pub reaches: Vec<Text>,
}

/// A message within a sentence, by what routing reads of it.
pub fn message_name(key: &str, headers: &Table) -> String {
    let pairs = headers.iter();
    let pairs = pairs.map(|(name, value)| code(&format!("{name}={}", show_value(value))));
    let pairs = list(&Vec::from_iter(pairs));
    match (key, headers.len()) {
        ("", 0) => "a message with an empty key".into(),
        ("", _) => format!("a message with {pairs}"),
        (_, 0) => code(key),
        _ => format!("{} with {pairs}", code(key)),
    }
}

impl Document {
    /// An expectation is about the queue or exchange itself, whatever it is called.
    pub(super) fn rename_in_expectations(&mut self, noun: &str, old: &str, new: &str) {
        for expectation in &mut self.expectations {
            let names = match noun {
                "queue" => &mut expectation.reaches[..],
                "exchange" => std::slice::from_mut(&mut expectation.message.exchange),
                _ => return,
            };
            for name in names.iter_mut().filter(|name| &***name == old) {
                *name = new.into();
            }
        }
    }
}
