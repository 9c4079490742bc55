//! The plans of tables, which are made of the plans of counts. docs/plan-tables.md defines them.
//!
//! By first row and by square, a table is one count for each square, with a queen given there. By
//! depth it is one search, which counts the nodes at each depth.
//!
//! | here | its job | may it change? |
//! |---|---|---|
//! | `squares.rs` | which squares are counted, and how each count is cut into units | never, once released |
//! | `by_square.rs` | the plan by first row and by square, with its probes and its auditor | freely |
//! | `slices.rs` | counts its units, and keeps the plans of the squares that are under way | freely |
//! | `by_depth.rs` | the plan by depth | all but its units |

mod by_depth;
mod by_square;
mod slices;
mod squares;
#[cfg(test)]
mod tests;

pub(super) use by_depth::DepthPlan;
pub(super) use by_square::SquaresPlan;

use crate::job::Problem;

/// The counts of a few squares, spread over a table, by which to choose its plan.
pub(super) fn some_squares(table: &Problem) -> Vec<Problem> {
    const WANTED: usize = 4;
    let all = squares::Squares::new(table);
    let step = all.len().div_ceil(WANTED).max(1);
    (step / 2..all.len()).step_by(step).map(|index| all.problem(index)).collect()
}
