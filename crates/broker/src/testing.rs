//! What the property tests of both crates share.

use proptest::test_runner::{Config, RngSeed};

/// A fixed seed, so that a failure repeats.
pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(5672),
        failure_persistence: None,
        ..Config::default()
    }
}
