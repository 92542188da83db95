//! The public types, the page and the tools, bound for JavaScript.

mod broker;
#[cfg(feature = "tools")]
mod command;
#[cfg(feature = "tools")]
mod convert;
#[cfg(feature = "page")]
mod page;
#[cfg(feature = "tools")]
mod tools;
mod topology;
