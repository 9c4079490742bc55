//! The join's choices, from a small model of its costs. They change its speed, never its result.
//!
//! The costs are in cycles, roughly. They are the same for every back end, so that work counts
//! are too, and halving or doubling one moves the time by only a few percent.

/// The cost of testing one query against a group's shared queen.
const FILTER: f64 = 0.8;
/// The cost of testing one query against a block.
const STEP: f64 = 2.5;
/// What each label of the queries costs a dense block, however few queries have it.
const RUN: f64 = 28.0;
/// The cost of filling a block's table.
const TABLE: f64 = 800.0;

/// Hits are rare enough to visit once a colour has this share of the queens.
const SPARSE_FROM: f64 = 0.635;

/// How many queries of a chunk should reach a block, to make up for filling its table.
const REACHING: f64 = 4000.0;
/// The bounds keep a thread's sieve within a core's share of the cache.
const MIN_CHUNK: usize = 1 << 14;
pub(super) const MAX_CHUNK: usize = 1 << 18;

/// How a join turns the slabs of compatible patterns into counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Density {
    /// Counts bits byte by byte, for all labels at once. Costs the same for any number of hits.
    Dense,
    /// Visits each hit. Needs no padding between labels, so the patterns can be grouped deeper.
    Sparse,
}

/// How many queries to take through all the groups together, if `survival` is the share of them
/// that reaches a block.
pub(super) fn chunk(survival: f64) -> usize {
    ((REACHING / survival) as usize).clamp(MIN_CHUNK, MAX_CHUNK)
}

pub(super) struct Tuning {
    pub density: Density,
    /// The share of the queries that one more shared queen leaves.
    per_queen: f64,
    queries: f64,
    query_labels: f64,
}

impl Tuning {
    /// `queens` are those of a query and of a pattern.
    pub fn new(n: usize, queens: [usize; 2], query_labels: usize) -> Tuning {
        // The chances that two queens spare each other: in one sub-board, and in the two.
        let within = 1.0 - 4.0 / (3.0 * n.div_ceil(2).max(2) as f64);
        let across = (1.0 - 4.5 / n as f64).max(0.1);
        let orders: f64 = (1..=queens[0]).map(|i| i as f64).product();
        let pairs = queens[0] * queens[0].saturating_sub(1) / 2;
        let sparse = (queens[0] + queens[1]) as f64 >= SPARSE_FROM * n as f64;
        Tuning {
            density: if sparse { Density::Sparse } else { Density::Dense },
            per_queen: power(across, queens[0]),
            queries: query_labels as f64 * orders * power(within, pairs),
            query_labels: query_labels as f64,
        }
    }

    /// The share of the queries that `depth` shared queens leave.
    pub fn survival(&self, depth: usize) -> f64 {
        power(self.per_queen, depth)
    }

    fn block_cost(&self, depth: usize) -> f64 {
        let runs = if self.density == Density::Dense { self.query_labels } else { 0.0 };
        let chunks = (self.queries / chunk(self.survival(depth)) as f64).max(1.0);
        self.queries * self.survival(depth) * STEP + runs * RUN + chunks * TABLE
    }

    /// Whether a group of `blocks` costs more than its `parts`, which share one more queen.
    pub fn should_divide(&self, depth: usize, blocks: usize, parts: &[usize]) -> bool {
        let filter = self.queries * self.survival(depth) * FILTER;
        let divided = |&blocks: &usize| filter + blocks as f64 * self.block_cost(depth + 1);
        let divided: f64 = parts.iter().filter(|&&blocks| blocks > 0).map(divided).sum();
        divided < blocks as f64 * self.block_cost(depth)
    }
}

/// Unlike `powi`, the same on every platform, so that work counts are too.
fn power(base: f64, exponent: usize) -> f64 {
    (0..exponent).map(|_| base).product()
}
