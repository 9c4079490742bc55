//! The colour split.
//!
//! Queens on squares of different colour never share a diagonal, so they meet only in rows and
//! columns:
//!
//! ```text
//! Q(n) = sum over row sets R and column sets C of  E(R, C) * O(not R, not C)
//! ```
//!
//! E counts the placements on even squares that use exactly the rows R and the columns C, and O
//! does the same on odd squares. The identity is that of pnqueens and ColorSplit.
//!
//! A row set is a pair (A, B) of even and odd rows, and a column set a pair (X, Y). Each colour
//! falls into two sub-boards, one on even columns and one on odd columns.
//!
//! | here | its job | may it change? |
//! |---|---|---|
//! | `plan/` | cuts the sum into units; one module for each plan's name | never, once released |
//! | `join/` | the kernel of small and constrained boards: it computes the cells E and O, and multiplies them | freely |
//! | `families/` | the kernel of large boards | freely |
//! | `audit/` | a second opinion on a unit, which imports no plan and no kernel | freely |
//! | `split_1.rs`, `split_2.rs` | each pairs the plan of that name with its kernel and its second opinion | freely |
//! | `leapers/` | counts those plans for queens that also leap, by the audit's search | freely |
//! | `timing.rs` | about how long a unit takes | freely |

mod audit;
mod families;
mod join;
mod leapers;
mod plan;
mod split_1;
mod split_2;
#[cfg(test)]
mod tests;
mod timing;

pub use families::tile_times;
pub(super) use leapers::{LeaperPlan, default_plan_for_leapers};
pub(super) use split_1::Split1Plan;
pub(super) use split_2::Split2Plan;

use crate::job::Problem;

/// Says why the two colours cannot be counted apart, if they cannot.
pub(super) fn allows(problem: &Problem) -> Result<(), &'static str> {
    if problem.turn().is_some() {
        Err("the split engine places each queen alone, and a symmetric count places its images too")
    } else if problem.rules().torus {
        Err("the split engine needs diagonals that end at the edge, and on a torus they wrap")
    } else if !problem.rules().keeps_colour() {
        Err(
            "the split engine needs a leap that keeps to its colour, and one with A + B odd does not",
        )
    } else {
        Ok(())
    }
}
