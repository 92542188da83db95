//! Which destinations of a topic exchange share keys, decided over all keys.

use crate::broker::{Destination, ExchangeId, Map, Routes};
use crate::document::{code, count};
use crate::order::Order;
use crate::pattern::{Comparison, Keys, Relation, TooComplex};

#[derive(Clone, Debug, PartialEq)]
pub struct Overlap {
    pub relation: Relation,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlaps {
    pub pairs: Vec<Overlap>,
    pub has_more: bool,
    /// What holds for the pairs that are not listed. Empty if there are none.
    pub rest: String,
}

/// Up to `most` pairs. Each destination stands for all of its patterns together.
pub fn overlaps(routes: &Routes, exchange: ExchangeId, known: &[&str], most: usize) -> Overlaps {
    let mut places: Map<Destination, usize> = Map::default();
    let mut destinations: Vec<(String, Vec<&str>)> = Vec::new();
    let (mut patterns, mut owners) = (Vec::new(), Vec::new());
    for id in routes.bindings_from(exchange) {
        let (binding, to) = (routes.binding(id), routes.binding_ends(id).1);
        let place = *places.entry(to).or_insert(destinations.len());
        if place == destinations.len() {
            destinations.push((code(&binding.destination), Vec::new()));
        }
        destinations[place].1.push(&binding.routing_key);
        patterns.push(&*binding.routing_key);
        owners.push(place);
    }

    let keys = Keys {
        dialect: routes.dialect(),
        like: known,
    };
    let mut found: Vec<(usize, usize)> = Vec::new();
    let mut searched = keys.search(&patterns, &mut |class| {
        let patterns = class.patterns.iter();
        let mut sharing: Vec<usize> = patterns.map(|pattern| owners[*pattern]).collect();
        sharing.order();
        sharing.dedup();
        for (at, second) in sharing.iter().enumerate() {
            for first in &sharing[..at] {
                if !found.contains(&(*first, *second)) {
                    found.push((*first, *second));
                }
                if found.len() > most {
                    return false;
                }
            }
        }
        true
    });
    let has_more = found.len() > most;
    found.truncate(most);
    found.order();

    let mut pairs = Vec::new();
    for (first, second) in found {
        let (a, b) = (&destinations[first], &destinations[second]);
        match keys.compare(&a.1, &b.1) {
            Ok(comparison) => pairs.push(worded(&a.0, &b.0, comparison)),
            Err(bound) => searched = Err(bound),
        }
    }
    let all = destinations.len() as u64;
    let rest = match searched {
        Err(TooComplex) => format!("{TooComplex} There may be overlaps that are not shown."),
        Ok(()) if has_more => "There are more overlaps than these.".into(),
        Ok(()) if pairs.len() as u64 == all * all.saturating_sub(1) / 2 => String::new(),
        Ok(()) if pairs.is_empty() => {
            format!("No key reaches two of its {}.", count(all, "destination"))
        }
        Ok(()) => "No key reaches any other two.".into(),
    };
    Overlaps {
        pairs,
        has_more,
        rest,
    }
}

fn worded(a: &str, b: &str, comparison: Comparison) -> Overlap {
    let both = code(&comparison.both.unwrap_or_default());
    let covers = |wide: &str, narrow: &str, only: &str| {
        format!(
            "{wide} gets all that {narrow} gets, such as {both}, and more, such as {}.",
            code(only)
        )
    };
    let text = match (comparison.only_a, comparison.only_b) {
        (None, None) => format!("{a} and {b} get exactly the same keys, such as {both}."),
        (Some(only), None) => covers(a, b, &only),
        (None, Some(only)) => covers(b, a, &only),
        (Some(only_a), Some(only_b)) => format!(
            "{both} reaches both {a} and {b}. Of the two, {} reaches only the first and {} only the second.",
            code(&only_a),
            code(&only_b)
        ),
    };
    Overlap {
        relation: comparison.relation,
        text,
    }
}
