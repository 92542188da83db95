//! The wasm with the tools and no page, which is also the npm package's engine.

use amqp_playground as _;

fn main() {}
