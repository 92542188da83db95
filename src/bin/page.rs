//! The page's wasm. It only links the library, whose `js` module has the exports.

use amqp_playground as _;

fn main() {}
