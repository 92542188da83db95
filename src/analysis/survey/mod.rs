//! Ways to read a drawing that is too large to take in: in groups, and as tables.

mod groups;
mod table;
#[cfg(test)]
mod tests;

pub use groups::{Group, groups};
pub use table::{Row, Sheet};

use crate::broker::Map;
use crate::document::{Document, Id};
use crate::order::Order;

/// The exchanges that have bindings, each with how many, and those with the most first.
pub fn busiest(document: &Document) -> Vec<(Id, u64)> {
    let mut bound: Map<Id, usize> = Map::default();
    for binding in document.bindings.values() {
        *bound.entry(binding.source).or_default() += 1;
    }
    let counted = |id: Id| Some((id, *bound.get(&id)? as u64));
    let mut exchanges: Vec<(Id, u64)> = document
        .exchanges()
        .filter_map(|it| counted(it.0))
        .collect();
    exchanges.order_by_score(|it| -(it.1 as f64));
    exchanges
}
