//! The second opinion on a unit of a split plan.
//!
//! It imports nothing from the plans or from the kernels that count them. Its sets and weights are
//! written from the plans' pages in docs/, so a fault on either side shows as a difference.
//!
//! | here | its job |
//! |---|---|
//! | `sets.rs`, `rings.rs`, `bands.rs`, `leads.rs`, `quarters.rs` | read the plans: each unit becomes [`Terms`] |
//! | `search/` | counts terms, fast |
//! | `plain.rs` | counts terms by their definition |

mod bands;
mod leads;
mod plain;
mod quarters;
mod rings;
mod search;
mod sets;
mod terms;
#[cfg(test)]
mod tests;

use bands::Bands;
use leads::Leads;
use plain::Plain;
use quarters::Quarters;
use rings::Rings;
pub(super) use search::SearchTables;
pub(super) use sets::Set;
use terms::Reading;
pub(super) use terms::{Terms, Weights};

use crate::engine::{Auditor, Block, sum_of};
use crate::job::{Method, Problem};
use crate::simd::AnyBackend;

pub(super) struct Audit {
    problem: Problem,
    reading: Box<dyn Reading>,
    /// None for the plain method.
    search: Option<SearchTables>,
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

    /// `problem` is a whole board. The search counts leapers, so the plain method audits them.
    pub fn of_leapers_by_split_2(problem: &Problem, backend: AnyBackend) -> Audit {
        Audit::new(problem, Box::new(Leads::new(problem.n())), Method::Plain, backend)
    }

    /// The same, for the plan `split-2/4`.
    pub fn of_leapers_by_quarters(problem: &Problem, backend: AnyBackend) -> Audit {
        Audit::new(problem, Box::new(Quarters(Leads::new(problem.n()))), Method::Plain, backend)
    }

    fn new(
        problem: &Problem,
        reading: Box<dyn Reading>,
        method: Method,
        backend: AnyBackend,
    ) -> Audit {
        let search = (method == Method::Search).then(|| SearchTables::new(problem, backend));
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

    fn recount(&self, unit: usize) -> Box<dyn Block + '_> {
        let all = self.reading.terms(unit);
        if let Some(search) = &self.search {
            return search.tiles(all);
        }
        let plain = |terms| Box::new(Plain { problem: &self.problem, terms }) as Box<dyn Block>;
        sum_of(all.into_iter().filter(|terms| !terms.is_empty()).map(plain).collect())
    }
}
