//! Which plan counts a problem.
//!
//! The choice depends on the problem alone, so that shards started on different machines agree.
//!
//! | here | its job |
//! |---|---|
//! | `mod.rs` | chooses an engine, and then one of its plans |
//! | `faster.rs` | predicts which of two engines or kernels is faster |
//! | `build.rs` | makes the plan behind a name, or says why it cannot count the problem |

mod build;
mod faster;

use faster::{REFERENCE_SLOWNESS, families_are_faster, split_is_faster};

use super::{backtrack, split, tables, theorem};
use crate::job::{By, Engine, Named, PlanName, Problem};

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
            Wanted::Any if theorem::covers(problem) => Engine::Theorem.best_plan(problem),
            Wanted::Any => Engine::best_search(problem).best_plan(problem),
            Wanted::Engine(engine) => engine.best_plan(problem),
            Wanted::Plan(plan) => plan,
        }
    }
}

impl Engine {
    /// The fastest of the engines that really count.
    fn best_search(problem: &Problem) -> Engine {
        if split_is_faster(problem, 1.0) { Engine::Split } else { Engine::Backtrack }
    }

    /// The engine that checks this one's count: the fastest of the others, and never a theorem.
    pub(crate) fn second_opinion(self, problem: &Problem) -> Engine {
        match self {
            Engine::Split => Engine::Backtrack,
            Engine::Backtrack if split_is_faster(problem, REFERENCE_SLOWNESS) => Engine::Split,
            Engine::Backtrack => Engine::Reference,
            Engine::Reference | Engine::Theorem => Engine::best_search(problem),
        }
    }

    /// The engine's fastest plan for this problem.
    pub(crate) fn best_plan(self, problem: &Problem) -> PlanName {
        PlanName(match (self, problem.by()) {
            (Engine::Split, None) => best_split_plan(problem),
            (Engine::Split, Some(_)) => Named::Split1,
            (Engine::Backtrack, Some(By::FirstRow | By::Square)) => {
                backtrack::default_plan_for_squares(problem, &tables::some_squares(problem))
            }
            (Engine::Backtrack, _) => backtrack::default_plan(problem),
            (Engine::Reference, _) => Named::Reference1,
            (Engine::Theorem, _) => Named::Polya1,
        })
    }
}

fn best_split_plan(problem: &Problem) -> Named {
    if problem.has_rules() && !problem.has_closed_squares() {
        split::default_plan_for_leapers(problem.n())
    } else if families_are_faster(problem) {
        Named::Split2
    } else {
        Named::Split1
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngCore, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn whole_boards_go_to_the_split_engine_from_13_on() {
        for n in 0..=crate::MAX_N {
            let expected = if n >= 13 { Engine::Split } else { Engine::Backtrack };
            assert_eq!(Engine::best_search(&Problem::whole(n)), expected, "n = {n}");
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
        assert_eq!(Engine::best_search(&with_blocks(2)), Engine::Backtrack);
        assert_eq!(Engine::best_search(&with_blocks(8)), Engine::Split);
    }
}
