//! The count up to symmetry, from the solutions that a turn of the board leaves unchanged.

use super::check::{Check, Quantity};
use crate::job::{Problem, Turn};
use crate::known;

/// The solutions up to symmetry, and the symmetric ones from which that number follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unique {
    /// Solutions up to rotation and reflection (OEIS A002562). `None` if Burnside's lemma gives no
    /// whole number, which proves a count wrong.
    pub classes: Option<u128>,
    /// Solutions that a half turn leaves unchanged (OEIS A032522).
    pub half_turn: u128,
    /// Solutions that a quarter turn leaves unchanged (OEIS A033148).
    pub quarter_turn: u128,
}

impl Unique {
    /// By Burnside's lemma, the number of classes is the mean, over the eight symmetries of the
    /// square, of the solutions that each leaves unchanged.
    pub(in crate::run) fn new(
        n: usize,
        total: u128,
        half_turn: u128,
        quarter_turn: u128,
    ) -> Unique {
        // A queen attacks its own mirror image, and two queens on the mirror's axis attack each other.
        let reflection = u128::from(n <= 1);
        let fixed = total + half_turn + 2 * quarter_turn + 4 * reflection;
        Unique { classes: fixed.is_multiple_of(8).then_some(fixed / 8), half_turn, quarter_turn }
    }

    /// The comparisons of its three numbers with published ones.
    pub(super) fn checks(self, problem: &Problem) -> Vec<Check> {
        let symmetric = |turn| known::count(&problem.clone().under(problem.rules(), Some(turn)));
        let numbers = [
            (known::unique(problem), Quantity::Unique, self.classes),
            (symmetric(Turn::Half), Quantity::HalfTurn, Some(self.half_turn)),
            (symmetric(Turn::Quarter), Quantity::QuarterTurn, Some(self.quarter_turn)),
        ];
        let check = |(published, quantity, computed): (Option<_>, _, Option<_>)| {
            Some(Check::against(published?, quantity, computed?))
        };
        numbers.into_iter().filter_map(check).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_empty_board_is_one_class() {
        assert_eq!(Unique::new(0, 1, 1, 1).classes, Some(1));
    }

    #[test]
    fn a_wrong_total_fails_the_division() {
        assert_eq!(Unique::new(8, 92, 4, 0).classes, Some(12));
        assert!((93..100).all(|total| Unique::new(8, total, 4, 0).classes.is_none()));
    }
}
