//! The plan `polya-1`, which has no units, because a theorem says that there is no solution.
//!
//! Pólya showed in 1918 that n queens fit on the torus only if n has no factor in common with 6.
//! Their columns, their sums r + c and their differences r - c must each take every value modulo
//! n. Adding those up fails if n is even, and adding their squares fails if 3 divides n. A leap, a
//! turn or a closed square only takes solutions away, so the theorem covers them too.

use super::{Auditor, Block, Counter, Halt, Plan, Probe, Sampler};
use crate::error::Error;
use crate::job::{By, Method, Named, PlanName, Problem};
use crate::simd::Simd;
use crate::stop::Stop;

/// Whether every number of the answer is 0. The first rows of a table by depth can still be filled.
pub(super) fn covers(problem: &Problem) -> bool {
    let n = problem.n();
    let shares_a_factor = n > 1 && (n.is_multiple_of(2) || n.is_multiple_of(3));
    problem.rules().torus && shares_a_factor && problem.by() != Some(By::Depth)
}

/// With no units to count, it is its own counter and auditor.
pub(super) struct PolyaPlan(());

impl PolyaPlan {
    pub fn new(problem: &Problem) -> Result<PolyaPlan, Error> {
        covers(problem).then_some(PolyaPlan(())).ok_or(Error::Incompatible(
            "the plan polya-1 is only for solutions on a torus whose size 2 or 3 divides, and this \
             problem asks for something else",
        ))
    }
}

impl Plan for PolyaPlan {
    fn name(&self) -> PlanName {
        PlanName(Named::Polya1)
    }

    fn units(&self) -> usize {
        0
    }

    fn cost(&self, _unit: usize) -> u64 {
        unreachable!("a theorem has no units")
    }

    fn memory(&self, _threads: usize) -> u64 {
        0
    }

    fn counter(&self, _simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Sampler + '_> {
        Box::new(PolyaPlan(()))
    }

    fn rerun(&self, _simd: Simd, _threads: usize, _memory: u64) -> Box<dyn Counter + '_> {
        Box::new(PolyaPlan(()))
    }

    fn auditor(&self, _method: Method, _simd: Simd) -> Box<dyn Auditor + '_> {
        Box::new(PolyaPlan(()))
    }
}

impl Counter for PolyaPlan {
    fn simd(&self) -> Simd {
        Simd::Portable
    }

    fn open(&self, _units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        unreachable!("a theorem has no units")
    }
}

impl Sampler for PolyaPlan {
    fn probe(&self, _position: f64, _seed: u64, _stop: &Stop) -> Result<Probe, Halt> {
        Ok(Probe::default())
    }
}

impl Auditor for PolyaPlan {
    fn method(&self) -> Method {
        Method::Plain
    }

    fn units(&self) -> usize {
        0
    }

    fn recount(&self, _unit: usize) -> Box<dyn Block + '_> {
        unreachable!("a theorem has no units")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Wanted, reference};
    use crate::job::{Engine, Leaper, Rules, Turn};

    fn torus(n: usize) -> Problem {
        Problem::whole(n).under(Rules::default().on_torus(), None)
    }

    #[test]
    fn it_covers_exactly_the_tori_on_which_a_search_finds_nothing() {
        for n in 0..=12 {
            assert_eq!(covers(&torus(n)), reference::count(&torus(n)) == 0, "n = {n}");
        }
    }

    #[test]
    fn it_answers_unless_a_search_is_named() {
        let rules = Rules::default().on_torus().with_leaper(Leaper::new(1, 2).unwrap());
        let turned = Problem::whole(64).under(rules, Some(Turn::Half));
        for problem in [torus(30), turned, torus(9).in_table(Some(By::Square))] {
            let name = Wanted::Any.best_plan(&problem);
            assert_eq!(name.theorem(), Some("Pólya's theorem"));
            assert_eq!(name.build(&problem).unwrap().units(), 0);
            assert_eq!(name.engine().second_opinion(&problem), Engine::Backtrack);
        }
        assert_eq!(Wanted::Engine(Engine::Backtrack).best_plan(&torus(12)).theorem(), None);
        assert_eq!(Engine::Reference.second_opinion(&torus(12)), Engine::Backtrack);
        assert!("theorem".parse::<Engine>().is_err());
    }

    #[test]
    fn its_plan_is_refused_for_any_other_problem() {
        let polya: PlanName = "polya-1".parse().unwrap();
        for problem in [torus(1), torus(7), Problem::whole(6), torus(6).in_table(Some(By::Depth))] {
            assert_ne!(Wanted::Any.best_plan(&problem), polya);
            assert!(matches!(polya.build(&problem), Err(Error::Incompatible(_))));
        }
    }
}
