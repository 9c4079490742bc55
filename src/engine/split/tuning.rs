//! The join's choices, from a small model of its costs. They change its speed, never its result.

/// How a join turns the lines of compatible patterns into counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tally {
    /// Counts bits byte by byte, for all labels at once. Costs the same for any number of hits.
    Dense,
    /// Visits each hit. Needs no padding between labels, so the patterns can be grouped deeper.
    Sparse,
}

const FILTER: f64 = 0.5;
const STEP: f64 = 2.5;
const RUN: f64 = 16.0;
const TABLE: f64 = 800.0;
const SPARSE: f64 = 2.0;
const CHUNK: f64 = 4000.0;

pub(super) const MAX_CHUNK: usize = 1 << 18;

/// How many queries to take through all the groups together.
pub(super) fn chunk(survival: f64) -> usize {
    ((CHUNK / survival) as usize).clamp(1 << 14, MAX_CHUNK)
}

pub(super) struct Tuning {
    pub tally: Tally,
    /// The share of the queries that one more shared queen leaves.
    per_queen: f64,
    queries: f64,
    query_labels: f64,
}

impl Tuning {
    pub fn new(n: usize, queens: [usize; 2], query_labels: usize) -> Tuning {
        let (width, k) = (n.div_ceil(2).max(2) as f64, queens[0]);
        let orders: f64 = (1..=k).map(|i| i as f64).product();
        let queries = query_labels as f64
            * orders
            * power(1.0 - 4.0 / (3.0 * width), k * k.saturating_sub(1) / 2);
        let per_pair = (1.0 - 4.5 / n as f64).max(0.1);
        let sparse = (queens[0] + queens[1]) as f64 >= n as f64 / 2.0 + SPARSE;
        Tuning {
            tally: if sparse { Tally::Sparse } else { Tally::Dense },
            per_queen: power(per_pair, queens[0]),
            queries,
            query_labels: query_labels as f64,
        }
    }

    pub fn survival(&self, depth: usize) -> f64 {
        power(self.per_queen, depth)
    }

    fn block_cost(&self, depth: usize) -> f64 {
        let runs = if self.tally == Tally::Dense { self.query_labels } else { 0.0 };
        let chunks = (self.queries / chunk(self.survival(depth)) as f64).max(1.0);
        self.queries * self.survival(depth) * STEP + runs * RUN + chunks * TABLE
    }

    pub fn may_divide(&self, _depth: usize, blocks: usize) -> bool {
        blocks > 1
    }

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
