//! Puts a unit of a split plan into the form that the search takes: lists of sets, and weights.

use std::collections::HashMap;

use super::view::View;
use crate::engine::split::audit::{Set, Terms, Weights};
use crate::engine::split::plan::quarters::{QUARTERS, Quarters};
use crate::engine::split::plan::sets::{halves, lines_of_parity};
use crate::engine::split::plan::split_1::{self, Level, Term};
use crate::engine::split::plan::split_2::{self, RowHalf};
use crate::job::{Named, Problem};

pub(super) enum Units {
    Split1(split_1::Units),
    Split2(split_2::Units),
    Quarters(Quarters),
}

impl Units {
    pub fn new(name: Named, problem: &Problem) -> Units {
        match name {
            Named::Split2 => Units::Split2(split_2::Units::new(problem.n())),
            Named::Split2Quarters => Units::Quarters(Quarters::new(problem.n())),
            _ => Units::Split1(split_1::Units::new(problem)),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Units::Split1(units) => units.len(),
            Units::Split2(units) => units.len(),
            Units::Quarters(quarters) => QUARTERS * quarters.whole.len(),
        }
    }

    pub fn cost(&self, unit: usize) -> u64 {
        match self {
            Units::Split1(units) => units.cost(unit),
            Units::Split2(units) => units.cost(unit),
            Units::Quarters(quarters) => quarters.cost(unit),
        }
    }

    /// The terms whose sum is the unit's count, with their sets as `view` sees them.
    pub fn terms(&self, unit: usize, view: View) -> Vec<Terms<'_>> {
        match self {
            Units::Split1(units) => {
                let (level, terms) = units.terms(unit);
                // The search shares its work among row sets that have the same odd rows.
                let is_alike = |s: &Term, t: &Term| lines_of_parity(s.rows ^ t.rows, 1) == 0;
                let level = &units.levels()[level];
                terms.chunk_by(is_alike).map(|band| of_split_1(level, band, view)).collect()
            }
            Units::Split2(units) => vec![of_split_2(&units.unit(unit), view)],
            Units::Quarters(quarters) => vec![of_split_2(&quarters.unit(unit), view)],
        }
    }
}

fn in_view<'a>(
    view: View,
    [a_sets, b_sets, x_sets]: [Vec<u32>; 3],
    weights: impl Weights + 'a,
) -> Terms<'a> {
    let rows =
        |parity, sets: Vec<u32>| sets.into_iter().map(|set| view.rows(parity, set)).collect();
    let (mut a_sets, mut b_sets) = (rows(0, a_sets), rows(1, b_sets));
    if view.exchanges_rows() {
        std::mem::swap(&mut a_sets, &mut b_sets);
    }
    let mut x_sets = Vec::from_iter(x_sets.into_iter().map(|x| view.columns(0, x)));
    x_sets.sort_unstable();
    Terms { a_sets, b_sets, x_sets, weights: Box::new(weights) }
}

/// `terms` all have the same odd rows.
fn of_split_1<'a>(level: &'a Level, terms: &[Term], view: View) -> Terms<'a> {
    let widths = halves(level.sizes.n);
    let ranks = [0, 1].map(|parity| {
        let mut ranks = vec![u16::MAX; 1 << widths[parity]];
        for (rank, &set) in level.columns[parity].iter().enumerate() {
            ranks[usize::from(view.columns(parity, set))] = rank as u16;
        }
        ranks
    });
    let a_sets = Vec::from_iter(terms.iter().map(|term| lines_of_parity(term.rows, 0)));
    let b_sets = vec![lines_of_parity(terms[0].rows, 1)];
    // The ranges of X all begin alike, and the last is the longest.
    let x_sets = level.columns[0][terms[terms.len() - 1].xs.clone()].to_vec();
    let terms = a_sets.iter().copied().zip(terms.iter().cloned()).collect();
    in_view(view, [a_sets, b_sets, x_sets], Split1Weights { view, level, terms, ranks })
}

struct Split1Weights<'a> {
    view: View,
    level: &'a Level,
    /// By their upright A.
    terms: HashMap<u32, Term>,
    /// The rank of each X and of each Y, by the set in the view. One that the level leaves out has
    /// a rank past all others.
    ranks: [Vec<u16>; 2],
}

impl Weights for Split1Weights<'_> {
    fn fill(&self, [a, b, x]: [Set; 3], y_sets: &[Set], weights: &mut [u8]) {
        let term = &self.terms[&self.view.upright_rows([a, b])[0]];
        let x = usize::from(self.ranks[0][usize::from(x)]);
        let single = if term.xs.contains(&x) { term.weight * self.level.x_weights[x] } else { 0 };
        let doubled_below = if x < term.doubled_below[0] { term.doubled_below[1] } else { 0 };
        for (weight, &y) in weights.iter_mut().zip(y_sets) {
            let y = usize::from(self.ranks[1][usize::from(y)]);
            *weight = single * (u8::from(y < term.ys) + u8::from(y < doubled_below));
        }
    }
}

fn of_split_2(unit: &split_2::Unit, view: View) -> Terms<'static> {
    let widths = halves(unit.sizes.n);
    let columns = [0, 1].map(|parity| {
        let mut weights = vec![0; 1 << widths[parity]];
        for listed in [&unit.xs, &unit.ys][parity] {
            weights[usize::from(view.columns(parity, listed.set))] = listed.weight;
        }
        weights
    });
    let [a_sets, b_sets] =
        unit.rows.each_ref().map(|all| all.iter().map(|half| half.set).collect());
    let x_sets = unit.xs.iter().map(|x| x.set).collect();
    let rows = unit.rows.each_ref().map(|all| all.iter().map(|&half| (half.set, half)).collect());
    in_view(view, [a_sets, b_sets, x_sets], Split2Weights { view, rows, columns })
}

struct Split2Weights {
    view: View,
    /// The sets A and the sets B, upright.
    rows: [HashMap<u32, RowHalf>; 2],
    /// The weight of each X and of each Y, by the set in the view.
    columns: [Vec<u8>; 2],
}

impl Weights for Split2Weights {
    fn fill(&self, [a, b, x]: [Set; 3], y_sets: &[Set], weights: &mut [u8]) {
        let [a, b] = self.view.upright_rows([a, b]);
        let common =
            self.rows[0][&a].weight_with(self.rows[1][&b]) * self.columns[0][usize::from(x)];
        for (weight, &y) in weights.iter_mut().zip(y_sets) {
            *weight = common * self.columns[1][usize::from(y)];
        }
    }
}
