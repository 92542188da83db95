//! Words for why a message went where it went. `docs/explanations.md` lists the kinds of reason.
//!
//! A routing is kept with the topology of its moment. Words are made only on demand.

mod around;
mod attempt;
mod binding;
mod direct;
mod folding;
mod ghosts;
mod hash;
mod headers;
mod keys;
mod nearness;
mod notes;
mod overlaps;
mod policies;
mod reason;
mod sequence;
mod step;
mod story;
mod table;
#[cfg(test)]
mod tests;
mod topic;
mod typing;
mod why;

pub use around::{around, takers};
pub use attempt::Attempt;
pub use binding::{binding_use, header_use};
pub use direct::common_start;
pub use folding::{Moment, folded_journey};
pub use ghosts::Ghosts;
pub use hash::Share;
pub use headers::{Pair, Standing as PairStanding};
pub use overlaps::{Overlap, overlaps};
pub use policies::{PolicyReach, policy_reach, set_by_policy, winning_policy};
pub use reason::Reason;
pub use sequence::sequence;
pub use step::{Evidence, Step};
pub use story::{Tone, cause_of_death, describe, is_found, remedy, tone, underway};
pub use table::{Cell, Row, routing_table};
pub use typing::{preview, saved_keys, suggest_keys};
pub use why::{Group, Standing, Why, summary, why};

use crate::broker::{ExchangeType, QueueId, Routes, Text};
pub use crate::document::exchange_name;
use crate::document::{grouped, list};
use crate::order::Order;

#[derive(Clone, Debug, PartialEq)]
pub struct QueueReason {
    pub queue: Text,
    pub reached: bool,
    pub reason: String,
}

/// A reason for every queue, sorted by name.
pub fn reasons(why: &Why) -> Vec<QueueReason> {
    let routes = why.routes;
    let mut names: Vec<&str> = routes.queues().map(|id| &*routes.queue(id).name).collect();
    names.order();
    let queues = names.into_iter().filter_map(|name| routes.find_queue(name));
    let reasons = queues.map(|queue| why.reason(queue));
    reasons
        .map(|reason| QueueReason {
            reason: reason.sentence(),
            reached: reason.reached,
            queue: reason.queue,
        })
        .collect()
}

/// An exchange's type within a sentence.
pub fn type_name(kind: ExchangeType) -> &'static str {
    kind.name().trim_start_matches("x-")
}

/// `a and b`, or `a, b, c and 997 more`, without looking at the rest.
fn queue_names(routes: &Routes, queues: &[QueueId], spelled: fn(&str) -> String) -> String {
    let names: Vec<_> = queues
        .iter()
        .take(4)
        .map(|id| spelled(&routes.queue(*id).name))
        .collect();
    match queues.len() {
        ..=4 => list(&names),
        all => format!(
            "{} and {} more",
            names[..3].join(", "),
            grouped(all as u64 - 3)
        ),
    }
}
