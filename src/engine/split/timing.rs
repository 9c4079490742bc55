//! About how long the units of a split plan take on one core, from their modelled costs.
//!
//! The figures are fitted to estimates of n = 20 to 30 on an AMD EPYC with AVX-512, and are good to
//! a factor of about two.

use crate::bits::low_bits;
use crate::engine::Plan;
use crate::job::{Named, Problem};

/// How much longer than its cost says the longest unit takes.
const UNEVENNESS: f64 = 2.0;

/// Costs change slowly along a plan, so this many show the highest well enough.
const SAMPLED_COSTS: usize = 256;

pub(super) fn longest_unit_seconds(plan: &dyn Plan, seconds_per_cost: f64) -> f64 {
    let sampled = (0..plan.units()).step_by(plan.units() / SAMPLED_COSTS + 1);
    UNEVENNESS * sampled.map(|unit| plan.cost(unit)).max().unwrap_or(0) as f64 * seconds_per_cost
}

/// For the family kernel.
pub(super) fn family_seconds_per_cost(n: usize) -> f64 {
    4.5e-7 * 2f64.powi(n.div_ceil(2) as i32 - 12)
}

/// For the join. Costs go by cells, and a cell of a larger board has more placements.
pub(super) fn join_seconds_per_cost(problem: &Problem) -> f64 {
    4e-6 * 1.75f64.powi(problem.n() as i32 - 25) * saving_by_closed_squares(problem)
}

/// For the search that counts leapers, under the plan of this name.
pub(super) fn search_seconds_per_cost(problem: &Problem, plan: Named) -> f64 {
    let n = problem.n();
    // A leap saves time as far as it stays on the board.
    let on_board = |length: u32| (1.0 - f64::from(length) / n.max(1) as f64).max(0.0);
    let leaps =
        problem.rules().leaper.map_or(0.0, |leap| leap.lengths().map(on_board).iter().product());
    let by_plan = if plan == Named::Split1 { 4.0 * saving_by_closed_squares(problem) } else { 1.0 };
    3.5e-6 * 2.7f64.powi(n.div_ceil(2) as i32 - 13) * (1.0 - 0.6 * leaps) * by_plan
}

/// Closed squares shorten the lists of placements. Where a row has lost a whole colour, the plan
/// has fewer units instead, so that does not count here.
fn saving_by_closed_squares(problem: &Problem) -> f64 {
    let colours = [0x5555_5555, 0xaaaa_aaaa].map(|colour| colour & low_bits(problem.n()));
    let open_share = |&row: &u32| {
        let used: u32 = colours.iter().filter(|&&colour| row & colour != 0).sum();
        f64::from(row.count_ones()) / f64::from(used.count_ones().max(1))
    };
    problem.open().iter().map(open_share).product::<f64>().powf(0.25)
}
