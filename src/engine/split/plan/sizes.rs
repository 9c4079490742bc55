//! The ways in which a solution's queens can be shared among the four sub-boards.

use super::spread;

/// How many queens the even colour has on even lines and on odd lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sizes {
    pub n: usize,
    pub even: usize,
    pub odd: usize,
}

impl Sizes {
    /// All that [`spread`] does not rule out, from the most lopsided to the most balanced.
    pub fn all(n: usize) -> Vec<Sizes> {
        let fits = |queens| spread::may_fit(n, spread::outermost(n, queens));
        let mut all: Vec<_> = (n % 2..=n.div_ceil(2))
            .map(|even| Sizes { n, even, odd: even - n % 2 })
            .filter(|sizes| fits(sizes.most_queens()))
            .collect();
        all.sort_by_key(|sizes| std::cmp::Reverse(sizes.most_queens()));
        all
    }

    /// The queens of the colour that has more.
    pub fn most_queens(self) -> usize {
        (self.even + self.odd).max(self.n - self.even - self.odd)
    }

    /// A colour's queens on even columns and on odd columns.
    pub fn queens(self, colour: usize) -> [usize; 2] {
        if colour == 0 { [self.even, self.odd] } else { [self.n.div_ceil(2) - self.even; 2] }
    }
}
