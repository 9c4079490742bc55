//! Which engine counts a problem, and how a plan is found again from its name.
//!
//! The choice depends on the problem alone, so that shards started on different machines agree.

use std::fmt;

use super::backtrack::{BacktrackPlan, MAX_PREFIX_ROWS};
use super::reference::ReferencePlan;
use super::split::SplitPlan;
use super::{Plan, Problem};
use crate::error::Error;

/// A method of counting. The engines share no search code, so each can check the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Counts the queens on each colour apart and joins them. The fastest on large boards.
    Split,
    /// Bitmask backtracking below prefixes of a few rows.
    Backtrack,
    /// The textbook search over boolean arrays: slow, and plainly right.
    Reference,
}

/// From this [`breadth`] on, the split engine was measured to be faster than backtracking.
const SPLIT_BEATS_BACKTRACK: u32 = 13;

/// The same, against the reference engine.
const SPLIT_BEATS_REFERENCE: u32 = 10;

/// The mean number of open squares in the rows that offer a choice; n on a whole board.
///
/// A search gains from every closed square, but the split engine still visits every set of rows.
/// The exception is a row of one colour, which halves those sets, and so counts double.
fn breadth(problem: &Problem) -> u32 {
    let choices = problem.open().iter().filter(|row| row.count_ones() > 1);
    let squares = choices.clone().map(|row| {
        let has_one_colour = row & 0x5555_5555 == 0 || row & 0xaaaa_aaaa == 0;
        row.count_ones() << u32::from(has_one_colour)
    });
    squares.sum::<u32>().checked_div(choices.count() as u32).unwrap_or(0)
}

impl Engine {
    /// The faster kind for this problem.
    pub(crate) fn best_for(problem: &Problem) -> Engine {
        if breadth(problem) >= SPLIT_BEATS_BACKTRACK { Engine::Split } else { Engine::Backtrack }
    }

    /// The engine that checks this one's count: the fastest of the others.
    pub(crate) fn second_opinion(self, problem: &Problem) -> Engine {
        match self {
            Engine::Split => Engine::Backtrack,
            Engine::Backtrack if breadth(problem) >= SPLIT_BEATS_REFERENCE => Engine::Split,
            Engine::Backtrack => Engine::Reference,
            Engine::Reference => Engine::best_for(problem),
        }
    }

    /// The engine's newest plan. Only `Backtrack` heeds `prefix_rows`.
    pub(crate) fn plan(
        self,
        problem: &Problem,
        prefix_rows: Option<usize>,
    ) -> Result<Box<dyn Plan>, Error> {
        Ok(match self {
            Engine::Split => Box::new(SplitPlan::new(problem)),
            Engine::Reference => Box::new(ReferencePlan::new(problem)),
            Engine::Backtrack => {
                Box::new(BacktrackPlan::new(problem, prefix_rows).map_err(|refusal| {
                    Error::TooManyTasks {
                        n: refusal.n,
                        prefix_rows: refusal.prefix_rows,
                        most_rows: refusal.most_rows,
                    }
                })?)
            }
        })
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Engine::Split => "split",
            Engine::Backtrack => "backtrack",
            Engine::Reference => "reference",
        })
    }
}

/// The engine and prefix rows behind a plan's name. Checkpoints hold such names, so one that has
/// been released stays here for good.
pub(crate) fn parse_plan_name(name: &str) -> Option<(Engine, Option<usize>)> {
    match name.split_once('/') {
        None if name == "split-1" => Some((Engine::Split, None)),
        None if name == "reference-1" => Some((Engine::Reference, None)),
        Some(("backtrack-1", rows)) => {
            let rows = rows.parse().ok().filter(|rows| (1..=MAX_PREFIX_ROWS).contains(rows))?;
            Some((Engine::Backtrack, Some(rows)))
        }
        _ => None,
    }
}
