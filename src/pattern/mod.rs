//! Topic patterns, considered over all possible keys.

mod align;
mod examples;
mod search;
#[cfg(test)]
mod tests;
mod trie;

pub use align::{Fit, Piece, align, matches, nearest_match};
pub use examples::example;
pub use search::{Keys, TooComplex};

use crate::broker::Dialect;

/// How the keys that one set of patterns matches stand to those of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    /// The first matches everything that the second does, and more.
    Covers,
    CoveredBy,
    Overlap,
    Disjoint,
}

/// Each witness has the fewest words of any key of its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub relation: Relation,
    pub both: Option<String>,
    pub only_a: Option<String>,
    pub only_b: Option<String>,
}

impl Keys<'_> {
    /// Compares the keys that any of `a` matches with those that any of `b` does.
    pub fn compare(self, a: &[&str], b: &[&str]) -> Result<Comparison, TooComplex> {
        let (mut both, mut only_a, mut only_b) = (None, None, None);
        self.search(&[a, b].concat(), &mut |class| {
            let in_a = class.patterns.first().is_some_and(|&first| first < a.len());
            let in_b = class.patterns.last().is_some_and(|&last| last >= a.len());
            let witness = match (in_a, in_b) {
                (true, true) => &mut both,
                (true, false) => &mut only_a,
                (false, true) => &mut only_b,
                (false, false) => return true,
            };
            witness.get_or_insert(class.key);
            both.is_none() || only_a.is_none() || only_b.is_none()
        })?;
        let relation = match (&both, &only_a, &only_b) {
            (_, None, None) => Relation::Equal,
            (_, Some(_), None) => Relation::Covers,
            (_, None, Some(_)) => Relation::CoveredBy,
            (Some(_), ..) => Relation::Overlap,
            (None, ..) => Relation::Disjoint,
        };
        Ok(Comparison {
            relation,
            both,
            only_a,
            only_b,
        })
    }

    /// One shortest key for each way to match some of the patterns and miss the rest: route these
    /// and you have tried every possible key.
    pub fn explore(self, patterns: &[&str]) -> Result<Vec<String>, TooComplex> {
        let mut keys = Vec::new();
        self.search(patterns, &mut |class| {
            keys.push(class.key);
            true
        })?;
        Ok(keys)
    }
}

pub fn is_wildcard(word: &str) -> bool {
    matches!(word, "*" | "#")
}

pub fn has_wildcard(pattern: &str) -> bool {
    pattern.split('.').any(is_wildcard)
}

fn key_words(key: &str, dialect: Dialect) -> Vec<&str> {
    dialect.key_words(key).collect()
}

fn pattern_words(pattern: &str, dialect: Dialect) -> Vec<&str> {
    dialect.pattern_words(pattern).collect()
}

/// The key that has exactly these words, if one has. To RabbitMQ no key is a single empty word.
fn spell(words: &[&str], dialect: Dialect) -> Option<String> {
    let plain = words.join(".");
    let dotted = format!("{plain}.");
    [plain, dotted]
        .into_iter()
        .find(|key| key_words(key, dialect) == words)
}

pub const MQTT_SPELLING: &str = " That is MQTT's spelling, which RabbitMQ translates only for MQTT clients: in AMQP its `/` is `.` and its `+` is `*`.";

/// A key or pattern with slashes between its words, or `+` for one, as AMQP spells it.
pub fn from_mqtt(topic: &str) -> Option<String> {
    let words = topic
        .split(['/', '.'])
        .map(|word| if word == "+" { "*" } else { word });
    Some(words.collect::<Vec<_>>().join(".")).filter(|spelled| spelled != topic)
}

/// Whether some key matches both patterns.
pub fn overlap(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|pattern| pattern_words(pattern, Dialect::default()));
    // For the words of `a` so far, whether each start of `b` can stand for the same key.
    let mut row = vec![false; b.len() + 1];
    for i in 0..=a.len() {
        let (above, word) = (row.clone(), i.checked_sub(1).map(|at| a[at]));
        for j in 0..=b.len() {
            let other = j.checked_sub(1).map(|at| b[at]);
            row[j] = match (word, other) {
                (None, None) => true,
                (Some("#"), _) | (_, Some("#")) => above[j] || j > 0 && row[j - 1],
                (Some(word), Some(other)) => {
                    above[j - 1] && (word == other || word == "*" || other == "*")
                }
                _ => false,
            };
        }
    }
    row[b.len()]
}
