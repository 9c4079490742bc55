//! Comparisons of computed numbers with those from elsewhere, and what they come to.

use std::fmt;

use crate::known;

/// A comparison of a computed number with one from elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// Which number.
    pub quantity: Quantity,
    /// Our value.
    pub computed: u128,
    /// The other value.
    pub expected: u128,
    /// Where that comes from, such as `OEIS A000170`.
    pub source: String,
}

/// A number that can be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// [`Tally::count`](crate::Tally::count).
    Count,
    /// [`Unique::classes`](crate::Unique::classes).
    Unique,
    /// [`Unique::half_turn`](crate::Unique::half_turn).
    HalfTurn,
    /// [`Unique::quarter_turn`](crate::Unique::quarter_turn).
    QuarterTurn,
    /// A number in the top row of a [`Breakdown`](crate::Breakdown).
    FirstRow,
    /// The sum of a row or a column of a table by square.
    Line,
    /// The sum of a table by depth.
    Nodes,
}

/// The outcome of all checks together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The count agrees with a published one or with a second engine, and no check failed.
    Match,
    /// A check failed.
    Mismatch,
    /// There is nothing to compare the count with.
    Unknown,
}

impl Verdict {
    pub(super) fn on(checks: &[Check]) -> Verdict {
        if !checks.iter().all(Check::passed) {
            Verdict::Mismatch
        } else if checks.iter().any(|check| check.quantity == Quantity::Count) {
            Verdict::Match
        } else {
            Verdict::Unknown
        }
    }
}

impl Check {
    pub(super) fn against(
        published: known::Published,
        quantity: Quantity,
        computed: u128,
    ) -> Check {
        Check { quantity, computed, expected: published.value, source: published.source }
    }

    /// Whether the two values are equal.
    pub fn passed(&self) -> bool {
        self.computed == self.expected
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Quantity::Count => "the count",
            Quantity::Unique => "the unique count",
            Quantity::HalfTurn => "the half-turn count",
            Quantity::QuarterTurn => "the quarter-turn count",
            Quantity::FirstRow => "the top row",
            Quantity::Line => "the sum of a row or column",
            Quantity::Nodes => "the sum over all depths",
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Match => "match",
            Verdict::Mismatch => "mismatch",
            Verdict::Unknown => "unknown",
        })
    }
}
