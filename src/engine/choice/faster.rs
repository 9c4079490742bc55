//! Predicts which of two engines, or of two kernels, counts a problem faster.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::engine::split::{self, Split1Plan};
use crate::engine::{Plan, tables};
use crate::job::{By, Problem};

/// From this size on, the split engine counts the leapers of a whole board faster.
const LEAPERS_SPLIT_FROM: usize = 15;

/// From this size on, it counts the tables of a whole board faster.
const TABLES_SPLIT_FROM: usize = 17;

/// In the time that the split engine takes to start, backtracking visits about this many nodes.
const NODES_TO_START: f64 = 2e6;
/// The same, for each unit of its plan's cost. Measured on constrained boards of n = 18 to 22.
const NODES_PER_COST: f64 = 200.0;
/// How many times longer than the backtrack engine the reference takes for a node, roughly.
pub(super) const REFERENCE_SLOWNESS: f64 = 50.0;

/// Whether the split engine beats a search that is `slowness` times slower than backtracking.
///
/// A search gains from every closed square, but the split engine visits every cell all the same.
pub(super) fn split_is_faster(problem: &Problem, slowness: f64) -> bool {
    let is_whole = !problem.has_closed_squares();
    if problem.by() == Some(By::Depth) || split::allows(problem).is_err() {
        return false;
    }
    if problem.has_rules() {
        let is_large = problem.n() >= LEAPERS_SPLIT_FROM && is_whole && problem.by().is_none();
        return is_large || slowness > 1.0;
    }
    match problem.by() {
        None if is_whole => slowness * search_nodes(problem) > NODES_TO_START,
        None => split_costs_less(std::slice::from_ref(problem), slowness),
        Some(_) if is_whole && problem.n() >= TABLES_SPLIT_FROM => true,
        Some(_) if is_whole && slowness == 1.0 => false,
        Some(_) => split_costs_less(&tables::some_squares(problem), slowness),
    }
}

/// Whether the family kernel beats the join. On smaller boards its buckets stay nearly empty, and
/// on even ones the join has its rings and twins.
pub(super) fn families_are_faster(problem: &Problem) -> bool {
    let from = if problem.n() % 2 == 1 { 21 } else { 24 };
    problem.n() >= from && !problem.has_closed_squares()
}

/// Whether `split-1` counts all these boards, which have closed squares, sooner than a search.
fn split_costs_less(problems: &[Problem], slowness: f64) -> bool {
    let nodes = slowness * problems.iter().map(search_nodes).sum::<f64>();
    let mut cost = 0;
    let stays_cheaper = |problem| {
        let plan = Split1Plan::new(problem);
        (0..plan.units()).all(|unit| {
            cost += plan.cost(unit);
            cost as f64 * NODES_PER_COST < nodes
        })
    };
    nodes > NODES_TO_START * problems.len() as f64 && problems.iter().all(stays_cheaper)
}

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
