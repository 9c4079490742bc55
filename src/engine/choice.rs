//! Which plan counts a problem, and the plan behind each name.
//!
//! The choice depends on the problem alone, so that shards started on different machines agree.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::backtrack::{self, BacktrackDepths, BacktrackPlan, RuledPlan};
use super::reference::{ReferenceDepths, ReferencePlan};
use super::split::{LeaperPlan, Split1Plan, Split2Plan};
use super::{Depths, Plan};
use crate::error::Error;
use crate::job::{Engine, Named, PlanName, Problem, Rules};
use crate::simd::Simd;

/// How much of the choice the caller has made.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Wanted {
    Any,
    Engine(Engine),
    Plan(PlanName),
}

impl Wanted {
    /// Whether a checkpoint may go on under its own plan. Any of an engine's plans will do for it.
    pub fn accepts(self, plan: PlanName) -> bool {
        match self {
            Wanted::Any => true,
            Wanted::Engine(engine) => engine == plan.engine(),
            Wanted::Plan(wanted) => wanted == plan,
        }
    }

    /// The plan for a fresh count.
    pub fn best_plan(self, problem: &Problem) -> PlanName {
        match self {
            Wanted::Any => Engine::best_for(problem).best_plan(problem),
            Wanted::Engine(engine) => engine.best_plan(problem),
            Wanted::Plan(plan) => plan,
        }
    }

    /// What counts the ways to fill the first rows.
    pub fn depths(self, problem: &Problem, simd: Simd) -> Result<Box<dyn Depths>, Error> {
        if problem.turn().is_some() {
            return Err(Error::Incompatible(
                "a table by depth fills the rows from the top, and a symmetric count does not",
            ));
        }
        let wanted = if let Wanted::Any = self { Wanted::Engine(Engine::Backtrack) } else { self };
        Ok(match wanted.best_plan(problem).0 {
            Named::Backtrack1 { prefix_rows } => {
                Box::new(BacktrackDepths::new(problem, prefix_rows, simd)?)
            }
            Named::Reference1 => Box::new(ReferenceDepths(problem.clone())),
            _ => {
                return Err(Error::Incompatible(
                    "a table by depth fills the rows from the top, and the split engine does not",
                ));
            }
        })
    }
}

impl PlanName {
    /// The plan of this name, with the code that counts its units.
    pub(crate) fn build(self, problem: &Problem) -> Result<Box<dyn Plan>, Error> {
        Ok(match self.0 {
            Named::Split1 | Named::Split2 if problem.has_rules() => {
                allow_the_split(problem).map_err(Error::Incompatible)?;
                let ordinary = self.build(&problem.clone().under(Rules::default(), None))?;
                Box::new(LeaperPlan::new(problem, ordinary))
            }
            Named::Split1 => Box::new(Split1Plan::new(problem)),
            Named::Split2 if problem.has_closed_squares() => {
                return Err(Error::Incompatible(
                    "the plan split-2 needs the board's symmetry, which constraints and row sets break",
                ));
            }
            Named::Split2 => Box::new(Split2Plan::new(problem.n())),
            Named::Backtrack1 { prefix_rows } if problem.has_rules() => {
                Box::new(RuledPlan::new(problem, prefix_rows)?)
            }
            Named::Backtrack1 { prefix_rows } => {
                Box::new(BacktrackPlan::new(problem, prefix_rows)?)
            }
            Named::Reference1 => Box::new(ReferencePlan::new(problem)),
        })
    }
}

/// Says why the two colours cannot be counted apart, if they cannot.
fn allow_the_split(problem: &Problem) -> Result<(), &'static str> {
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

/// From this size on, the split engine counts the leapers of a whole board faster.
const LEAPERS_SPLIT_FROM: usize = 15;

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
    if problem.has_rules() {
        let is_large = problem.n() >= LEAPERS_SPLIT_FROM && !problem.has_closed_squares();
        return allow_the_split(problem).is_ok() && (is_large || slowness > 1.0);
    }
    let nodes = slowness * search_nodes(problem);
    let plan_is_cheap = || {
        let (plan, mut cost) = (Split1Plan::new(problem), 0);
        (0..plan.units()).all(|unit| {
            cost += plan.cost(unit);
            cost as f64 * NODES_PER_COST < nodes
        })
    };
    nodes > NODES_TO_START && (!problem.has_closed_squares() || plan_is_cheap())
}

/// Whether the family kernel beats the join. On smaller boards its buckets stay nearly empty, and
/// on even ones the join has its rings and twins.
fn families_are_faster(problem: &Problem) -> bool {
    let from = if problem.n() % 2 == 1 { 21 } else { 24 };
    problem.n() >= from && !problem.has_closed_squares()
}

impl Engine {
    /// The faster kind for this problem.
    fn best_for(problem: &Problem) -> Engine {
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

    /// The engine's fastest plan for this problem.
    pub(crate) fn best_plan(self, problem: &Problem) -> PlanName {
        PlanName(match self {
            // The search shares its work among the many row sets of such a unit.
            Engine::Split if problem.has_rules() && !problem.has_closed_squares() => Named::Split2,
            Engine::Split if families_are_faster(problem) => Named::Split2,
            Engine::Split => Named::Split1,
            Engine::Backtrack => {
                Named::Backtrack1 { prefix_rows: backtrack::default_prefix_rows(problem) }
            }
            Engine::Reference => Named::Reference1,
        })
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
    fn whole_boards_follow_split_2_at_21_and_from_23_on() {
        let plan = |problem: Problem| Wanted::Engine(Engine::Split).best_plan(&problem).to_string();
        for n in 0..=crate::MAX_N {
            let expected = if n == 21 || n >= 23 { "split-2" } else { "split-1" };
            assert_eq!(plan(Problem::whole(n)), expected, "n = {n}");
        }
        assert_eq!(plan(Problem::whole(26).within_row_set(0x1b_a53c)), "split-1");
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
