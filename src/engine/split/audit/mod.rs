//! The second opinion on a unit of a split plan.
//!
//! It imports nothing from the plans or from the kernels that count them. Its sets and weights are
//! written from the plans' pages in docs/, so a fault on either side shows as a difference.
//!
//! | here | its job |
//! |---|---|
//! | `sets.rs`, `rings.rs`, `bands.rs`, `leads.rs` | read the plans: each unit becomes [`Terms`] |
//! | `search/` | counts terms, fast |
//! | `plain.rs` | counts terms by their definition |

mod bands;
mod leads;
mod plain;
mod rings;
mod search;
mod sets;
mod terms;
#[cfg(test)]
mod tests;

use bands::Bands;
use leads::Leads;
use plain::Plain;
use rings::Rings;
use search::{Search, Tiles};
use terms::{Reading, Terms};

use crate::engine::{Auditor, Halt, Recount};
use crate::job::{Method, Problem};
use crate::simd::AnyBackend;
use crate::stop::Stop;

pub(super) struct Audit {
    problem: Problem,
    reading: Box<dyn Reading>,
    /// None for the plain method.
    search: Option<Search>,
}

impl Audit {
    pub fn of_split_1(problem: &Problem, method: Method, backend: AnyBackend) -> Audit {
        let reading: Box<dyn Reading> = match problem.n() % 2 {
            0 if !problem.has_closed_squares() => Box::new(Rings::new(problem.n())),
            _ => Box::new(Bands::new(problem)),
        };
        Audit::new(problem, reading, method, backend)
    }

    pub fn of_split_2(n: usize, method: Method, backend: AnyBackend) -> Audit {
        Audit::new(&Problem::whole(n), Box::new(Leads::new(n)), method, backend)
    }

    /// `problem` is a whole board.
    pub fn of_leapers_by_split_2(problem: &Problem, method: Method, backend: AnyBackend) -> Audit {
        Audit::new(problem, Box::new(Leads::new(problem.n())), method, backend)
    }

    fn new(
        problem: &Problem,
        reading: Box<dyn Reading>,
        method: Method,
        backend: AnyBackend,
    ) -> Audit {
        let search = (method == Method::Search).then(|| Search::new(problem, backend));
        Audit { problem: problem.clone(), reading, search }
    }
}

impl Auditor for Audit {
    fn method(&self) -> Method {
        if self.search.is_some() { Method::Search } else { Method::Plain }
    }

    fn units(&self) -> usize {
        self.reading.units()
    }

    fn recount(&self, unit: usize) -> Box<dyn Recount + '_> {
        let has_terms = |terms: &Terms<'_>| {
            [&terms.a_sets, &terms.b_sets, &terms.x_sets].iter().all(|sets| !sets.is_empty())
        };
        let recount = |terms| -> Box<dyn Recount> {
            match &self.search {
                Some(search) => Box::new(Tiles::new(search, terms)),
                None => Box::new(Plain { problem: &self.problem, terms }),
            }
        };
        Box::new(Sum(self.reading.terms(unit).into_iter().filter(has_terms).map(recount).collect()))
    }
}

/// The parts of some recounts, in one row.
struct Sum<'a>(Vec<Box<dyn Recount + 'a>>);

impl Recount for Sum<'_> {
    fn parts(&self) -> usize {
        self.0.iter().map(|recount| recount.parts()).sum::<usize>().max(1)
    }

    fn count(&self, mut part: usize, stop: &Stop) -> Result<u128, Halt> {
        for recount in &self.0 {
            match part.checked_sub(recount.parts()) {
                Some(later) => part = later,
                None => return recount.count(part, stop),
            }
        }
        Ok(0)
    }
}
