//! The units of `split-1` on odd boards and on those with closed squares, from docs/plan-split.md
//! alone.

use super::sets::{Set, all, half, levels, lines, reversed, sets_of};
use super::terms::{Reading, Terms};
use crate::job::Problem;

pub(super) struct Bands {
    n: usize,
    is_whole: bool,
    /// The most sets A in a band.
    band: usize,
    levels: Vec<Level>,
}

struct Level {
    a_sets: Vec<Set>,
    b_sets: Vec<Set>,
    x_sets: Vec<Set>,
    parts: usize,
}

impl Bands {
    pub fn new(problem: &Problem) -> Bands {
        let (n, is_whole) = (problem.n(), !problem.has_closed_squares());
        let is_open = |row: usize, column: usize| problem.open()[row] >> column & 1 == 1;
        let is_open_across = |column, row| is_open(row, column);
        let level = |a: usize| {
            let b = a - n % 2;
            let mut a_sets = usable_sets(n, a, 0, is_open);
            let mut x_sets = usable_sets(n, a, 0, is_open_across);
            let (b_sets, y_sets) =
                (usable_sets(n, b, 1, is_open), usable_sets(n, b, 1, is_open_across));
            for sets in [&mut a_sets, &mut x_sets] {
                sets.retain(|&set| !is_whole || set <= reversed(set, half(n, 0)));
            }
            let is_empty = [&a_sets, &b_sets, &x_sets, &y_sets].iter().any(|sets| sets.is_empty());
            (!is_empty).then_some(Level { a_sets, b_sets, x_sets, parts: 1 })
        };
        let levels = levels(n).into_iter().filter_map(level).collect();
        let mut bands = Bands { n, is_whole, band: 16 << (n.saturating_sub(26) / 2), levels };
        let pairs = bands.units();
        for level in bands.levels.iter_mut().filter(|_| !is_whole) {
            level.parts = 256usize.div_ceil(pairs).min(64).min((level.x_sets.len() / 32).max(1));
        }
        bands
    }

    fn units_of(&self, level: &Level) -> usize {
        level.a_sets.len().div_ceil(self.band) * level.b_sets.len() * level.parts
    }

    /// A unit's level, and its number within that.
    fn locate(&self, mut unit: usize) -> (&Level, usize) {
        for level in &self.levels {
            match unit.checked_sub(self.units_of(level)) {
                Some(later) => unit = later,
                None => return (level, unit),
            }
        }
        panic!("the plan has no such unit")
    }

    fn whole_weight(&self, a: Set, x: Set) -> u8 {
        let u = |set| if set == reversed(set, half(self.n, 0)) { 1 } else { 2 };
        u(a) * u(x) * (u8::from(x <= a) + u8::from(x < a))
    }
}

impl Reading for Bands {
    fn units(&self) -> usize {
        self.levels.iter().map(|level| self.units_of(level)).sum()
    }

    fn terms(&self, unit: usize) -> Vec<Terms<'_>> {
        let (Level { a_sets, b_sets, x_sets, parts }, unit) = self.locate(unit);
        let (pair, part) = (unit / parts, unit % parts);
        let end = a_sets.len() - pair / b_sets.len() * self.band;
        let a_sets = a_sets[end.saturating_sub(self.band)..end].to_vec();
        let x_sets = match self.is_whole {
            // The lists of A and X are the same, so these are the X up to the band's largest A.
            true => &x_sets[..end],
            false => &x_sets[x_sets.len() * part / parts..x_sets.len() * (part + 1) / parts],
        };
        let weight =
            |[a, _, x]: [Set; 3], _| if self.is_whole { self.whole_weight(a, x) } else { 1 };
        let b_sets = vec![b_sets[pair % b_sets.len()]];
        vec![Terms { a_sets, b_sets, x_sets: x_sets.to_vec(), weights: Box::new(weight) }]
    }
}

/// The sets of `size` lines of one parity in which each line has an open even square, and whose
/// complement has an open odd square in each. `is_open` takes a line and a place along it.
fn usable_sets(
    n: usize,
    size: usize,
    parity: usize,
    is_open: impl Fn(usize, usize) -> bool,
) -> Vec<Set> {
    let everything = all(half(n, parity));
    let [no_even, no_odd] = [0, 1].map(|colour| {
        let is_closed = |&index: &usize| {
            let line = 2 * index + parity;
            !(0..n).any(|place| (line + place) % 2 == colour && is_open(line, place))
        };
        lines(everything).filter(is_closed).map(|index| 1 << index).sum::<Set>()
    });
    let mut sets = sets_of(size, half(n, parity));
    sets.retain(|set| set & no_even == 0 && !set & no_odd == 0);
    sets
}
