//! A level: the row sets and column sets that put the same number of queens on each sub-board.

use std::ops::Range;

use super::list::{NO_LABEL, members};
use super::spread;
use super::twins::Twins;
use crate::engine::low_bits;

/// How many even and how many odd lines a board has.
pub(super) fn halves(n: usize) -> [usize; 2] {
    [n.div_ceil(2), n / 2]
}

/// The board lines of a set of even lines and a set of odd lines.
pub(super) fn interleave(even: u32, odd: u32) -> u32 {
    let spaced = |set| members(set).fold(0, |lines: u32, i| lines | 1 << (2 * i));
    spaced(even) | spaced(odd) << 1
}

/// A set of `width` lines, turned end over end.
pub(super) fn reverse(set: u32, width: usize) -> u32 {
    ((u64::from(set.reverse_bits()) << width) >> 32) as u32
}

/// Moves each line of a set one further, and the last to the front.
pub(super) fn rotate(set: u32, width: usize) -> u32 {
    let moved = u64::from(set) << 1;
    (moved | moved >> width) as u32 & low_bits(width)
}

/// The subsets of `width` lines that have `size` members, in numerical order.
pub(super) fn subsets(width: usize, size: usize) -> impl Iterator<Item = u32> {
    (0..=low_bits(width)).filter(move |set| set.count_ones() as usize == size)
}

/// How many queens the even colour has on even lines and on odd lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sizes {
    n: usize,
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

    /// The modelled cost of one cell. Frozen: shards are cut by it.
    pub fn cell_cost(self) -> u64 {
        12 + (2 * self.most_queens() - self.n).pow(2) as u64
    }
}

/// The column sets of one parity that a level uses. The label of a set is its position here.
#[derive(Debug)]
pub(super) struct Labels {
    pub sets: Vec<u32>,
    /// Indexed by colour, then by that colour's own column set.
    pub of_set: [Vec<u16>; 2],
}

impl Labels {
    /// `sets` are those of the even colour. The odd colour takes their complements.
    pub fn new(sets: Vec<u32>, width: usize) -> Labels {
        let of_set = [0, low_bits(width)].map(|complement| {
            let mut labels = vec![NO_LABEL; 1 << width];
            for (label, set) in sets.iter().enumerate() {
                labels[(set ^ complement) as usize] = label as u16;
            }
            labels
        });
        Labels { sets, of_set }
    }
}

#[derive(Debug)]
pub(super) struct Level {
    pub sizes: Sizes,
    /// X, then Y.
    pub labels: [Labels; 2],
    /// How many sets each X stands for.
    pub x_weights: Vec<u8>,
    /// Of each colour, where the board has them. X and Y then share their lists.
    pub twins: Option<[Twins; 2]>,
}

/// One row set's part of a unit: the sum of `E * O * weight` over a rectangle of labels.
#[derive(Clone, Debug)]
pub(super) struct Term {
    /// The rows of the even colour.
    pub rows: u32,
    /// Whether to count the mirror image, which has the same sum, with the colours exchanged.
    pub mirrored: bool,
    pub xs: Range<usize>,
    pub ys: usize,
    /// Cells below both of these also stand for their transposes, and count twice.
    pub doubled_below: [usize; 2],
    pub weight: u8,
}

/// How many joins a list serves once it is built. Only estimates use this.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reuse {
    /// If it stays in memory for a whole level.
    pub kept: f64,
    /// If it stays only while neighbouring units need it.
    pub passing: f64,
}

/// How a problem's terms are gathered into units.
pub(super) trait Units: Send + Sync {
    fn levels(&self) -> &[Level];
    fn len(&self) -> usize;
    fn cost(&self, unit: usize) -> u64;
    /// The unit's level, and its terms. Neighbouring terms may share the cells of one colour.
    fn terms(&self, unit: usize) -> (usize, Vec<Term>);

    /// About how many X go into one join with patterns that are cut at `ys`.
    fn usual_xs(&self, level: usize, ys: usize) -> usize;
    fn reuse(&self, level: usize) -> Reuse;
}
