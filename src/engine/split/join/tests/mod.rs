//! The join at the edges of its design. `split/tests` holds its counts to the other engines.

mod limits;
mod mirror;
mod widths;

use super::Prepared;
use crate::engine::split::plan::split_1::Units;
use crate::job::Problem;
use crate::simd::AnyBackend;
use crate::stop::Stop;

fn whole(n: usize) -> Prepared {
    let problem = Problem::whole(n);
    Prepared::new(&problem, Units::new(&problem))
}
