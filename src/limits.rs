//! The limits that input is held to. They lie below the errors, whose messages quote them.

/// The largest board that can be counted.
pub const MAX_N: usize = 32;

/// The largest board whose symmetric solutions can be counted.
pub const MAX_SYMMETRIC_N: usize = 64;

/// The most threads that a job may use.
pub const MAX_THREADS: usize = 4096;

/// The most shards into which a job may be divided.
pub(crate) const MAX_SHARDS: u32 = 100_000;

/// The most rows that a prefix task of the backtrack engine may fix.
pub(crate) const MAX_PREFIX_ROWS: usize = 8;

/// The most units of a table, and of any plan that is free to choose their number. Frozen plans
/// rest on it.
pub(crate) const MOST_UNITS: usize = 2_000_000;

/// The largest checkpoint: more than twice the finished file of the largest plan.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 30;
