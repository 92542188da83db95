//! AMQP Playground: a model of RabbitMQ's routing and queues, and a page that draws it.
//!
//! Each module uses only those declared before it. `docs/architecture.md` is the map.

// Only wasm with both features has every caller, so that is the build that reports dead code.
#![cfg_attr(
    not(all(target_arch = "wasm32", feature = "page", feature = "tools")),
    allow(dead_code, unused_imports)
)]

use amqp_playground_broker::{self as broker, order, random};

mod pattern;

mod document;

mod topology;

mod analysis;

mod interop;

mod sim;

mod explain;

mod lesson;

mod api;

mod tools;

#[cfg(feature = "page")]
mod editor;

#[cfg(feature = "page")]
mod course;

#[cfg(all(target_arch = "wasm32", feature = "page"))]
mod ui;

#[cfg(target_arch = "wasm32")]
mod js;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../docs/api.md")]
struct Manual;

pub use api::*;
