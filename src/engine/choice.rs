//! Which engine counts a problem, and how a plan is found again from its name.
//!
//! The choice depends on the problem alone, so that shards started on different machines agree.

use std::fmt;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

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

/// In the time that the split engine takes to start, backtracking visits about this many nodes.
const NODES_TO_START: f64 = 2e6;
/// The same, for each unit of its plan's cost. Measured on constrained boards of n = 18 to 22.
const NODES_PER_COST: f64 = 200.0;
/// How many times longer than the backtrack engine the reference takes for a node, roughly.
const REFERENCE_SLOWNESS: f64 = 50.0;

/// About how many nodes a search from the top row visits, by Knuth's random walks. They are seeded
/// and use only exactly rounded arithmetic, so every machine gets the same number.
fn search_nodes(problem: &Problem) -> f64 {
    const WALKS: u32 = 256;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut nodes = 0.0;
    for _ in 0..WALKS {
        let ([mut columns, mut falling, mut rising], mut width) = ([0u32; 3], 1.0);
        for open in problem.open() {
            let free = open & !(columns | falling | rising);
            let Some(skipped) = random.next_u32().checked_rem(free.count_ones()) else { break };
            width *= f64::from(free.count_ones());
            nodes += width;
            let rest = (0..skipped).fold(free, |rest, _| rest & (rest - 1));
            let queen = 1 << rest.trailing_zeros();
            [columns, falling, rising] =
                [columns | queen, (falling | queen) << 1, (rising | queen) >> 1];
        }
    }
    nodes / f64::from(WALKS)
}

/// Whether the split engine beats a search that is `slowness` times slower than backtracking.
///
/// A search gains from every closed square, but the split engine visits every cell all the same.
fn split_is_faster(problem: &Problem, slowness: f64) -> bool {
    let nodes = slowness * search_nodes(problem);
    let plan_is_cheap = || {
        let (plan, mut cost) = (SplitPlan::new(problem), 0);
        (0..plan.units()).all(|unit| {
            cost += plan.cost(unit);
            cost as f64 * NODES_PER_COST < nodes
        })
    };
    nodes > NODES_TO_START && (problem.is_whole() || plan_is_cheap())
}

impl Engine {
    /// The faster kind for this problem.
    pub(crate) fn best_for(problem: &Problem) -> Engine {
        if split_is_faster(problem, 1.0) { Engine::Split } else { Engine::Backtrack }
    }

    /// The engine that checks this one's count: the fastest of the others.
    pub(crate) fn second_opinion(self, problem: &Problem) -> Engine {
        match self {
            Engine::Split => Engine::Backtrack,
            Engine::Backtrack if split_is_faster(problem, REFERENCE_SLOWNESS) => Engine::Split,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_boards_go_to_the_split_engine_from_13_on() {
        for n in 0..=crate::MAX_N {
            let expected = if n >= 13 { Engine::Split } else { Engine::Backtrack };
            assert_eq!(Engine::best_for(&Problem::whole(n)), expected, "n = {n}");
        }
    }

    #[test]
    fn a_large_board_with_many_blocked_squares_is_searched() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut with_blocks = |one_in: u32| {
            let blocks = |_| (0..one_in.ilog2()).fold(u32::MAX, |all, _| all & random.next_u32());
            Problem::with_open((0..26).map(blocks).map(|blocked| !blocked).collect())
        };
        assert_eq!(Engine::best_for(&with_blocks(2)), Engine::Backtrack);
        assert_eq!(Engine::best_for(&with_blocks(8)), Engine::Split);
    }
}
