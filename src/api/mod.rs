//! The public `Broker` and `Topology`, with their own boundary types.

mod broker;
#[cfg(feature = "tools")]
mod convert;
mod error;
#[cfg(test)]
mod examples;
mod open;
mod outcome;
mod step;
mod topology;

pub use broker::Broker;
#[cfg(feature = "tools")]
pub(crate) use convert::read_forms;
#[cfg(feature = "tools")]
pub use convert::{Converted, SourceLine, convert};
pub use error::Error;
pub(crate) use open::{Whole, read_whole};
pub(crate) use step::{read_draft, read_message};
pub use topology::{
    Backlog, Capacity, ExchangeLoad, Explanation, Figure, Finding, Severity, TestResult, Topology,
    Waste,
};
#[cfg(feature = "tools")]
pub use topology::{Change, Diff, Part, Recreation, RoutingChange, SettingChange, Unfinished};
