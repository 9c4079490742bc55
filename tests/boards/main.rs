//! Listing, solving, reading and drawing boards. One binary holds them all, since linking is slow.

#[cfg(feature = "cli")]
mod awkward;
#[cfg(feature = "cli")]
mod commands;
mod layouts;
mod named_squares;
mod reader;
mod search;
mod spoiled;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1848), failure_persistence: None, ..Config::default() }
}
