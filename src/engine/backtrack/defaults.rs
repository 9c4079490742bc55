//! How deep the prefixes go when nobody has said. A stop loses the units that are unfinished, so
//! they should be short. Each unit is a line of a checkpoint, so they should also be few.

use super::model::TimeModel;
use super::prefixes::{Prefixes, can_shift};
use super::tasks::MAX_TASKS;
use super::tree::Tree;
use crate::job::{Named, Problem, Turn};
use crate::limits::{MAX_PREFIX_ROWS, MOST_UNITS};

/// The aim for the longest unit. It is half of the ten minutes that are promised, since the model
/// is rough and cores differ.
const LONGEST_SECONDS: f64 = 300.0;

/// A unit of a table has a few prefixes, so each of them should take only this long.
const SECONDS_IN_A_TABLE: f64 = 10.0;

/// The plan for a count or for a table by depth. It is never refused.
pub(in crate::engine) fn default_plan(problem: &Problem) -> Named {
    let mut rows = usual_rows(problem);
    // So small a board needs no model.
    if problem.n() < 20 {
        return Named::Backtrack1 { prefix_rows: rows };
    }
    let prefixes = Prefixes::new(problem);
    let model = TimeModel::new(problem, &prefixes.tree);
    rows = prefixes.deepest_within(rows, MAX_TASKS).max(1);
    while model.longest_below(rows) > LONGEST_SECONDS {
        let deeper_fits = prefixes.count_within(rows + 1, MOST_UNITS).is_some();
        if deeper_fits && rows < MAX_PREFIX_ROWS {
            rows += 1;
            continue;
        }
        let can_be_cut = prefixes.count_within(rows, MOST_UNITS / 2).is_some();
        if (deeper_fits || can_be_cut) && problem.by().is_none() {
            return Named::Backtrack2;
        }
        break;
    }
    Named::Backtrack1 { prefix_rows: rows }
}

/// The plan for a table by first row or by square. `squares` are the counts of a few of its squares.
pub(in crate::engine) fn default_plan_for_squares(table: &Problem, squares: &[Problem]) -> Named {
    let depth =
        |square| TimeModel::new(square, &Tree::new(square)).depth_within(SECONDS_IN_A_TABLE);
    // The squares give threads enough to share. Under a turn most slices of a deeper prefix would
    // be empty, since their number takes no account of the squares that images close.
    let least = if table.turn().is_some() { 2 } else { usual_rows(table).min(3) };
    match squares.iter().map(depth).fold(least, usize::max) {
        prefix_rows @ ..=MAX_PREFIX_ROWS => Named::Backtrack1 { prefix_rows },
        _ => Named::Backtrack2,
    }
}

/// A depth that gives many threads several units each. On an ordinary board it also keeps a unit
/// under ten minutes up to n = 24 without vector instructions.
fn usual_rows(problem: &Problem) -> usize {
    match (problem.turn(), problem.n()) {
        (None, ..=13) | (Some(_), ..=16) => 2,
        // The first queen of a whole torus has no choice.
        (None, _) if can_shift(problem) => 4,
        (None, 24..) if !problem.has_rules() => 5,
        (None, 23..) | (Some(Turn::Half), 29..=40) => 4,
        _ => 3,
    }
}
