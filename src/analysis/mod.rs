//! What can be said of a drawing without running it: its likely mistakes, what it costs, and how
//! it differs from another.

pub mod capacity;
mod chain;
mod check;
pub mod compare;
#[cfg(feature = "tools")]
pub mod diff;
pub mod expect;
mod sample;
#[cfg(test)]
pub mod sketch;
pub mod survey;

pub use capacity::{Capacity, capacity};
#[cfg(feature = "tools")]
pub use check::rule_names;
pub use check::{
    Brokers, Finding, Fix, Flaw, Outcome, Part, Severity, Written, check, check_file, only,
    plugin_of_policy_key, policy_verdict, problems,
};
