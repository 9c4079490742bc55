//! Numbers the column sets of a level. A set's number is its *label*, and indexes the cells.
//!
//! Labels are the plan's ranks, but for the order within a class of a ring, on which no term
//! depends. There they follow [`twins::chain`].

use super::placement::NO_LABEL;
use super::twins::{self, Twins};
use crate::bits::low_bits;
use crate::engine::split::plan::sets::{halves, reverse};
use crate::engine::split::plan::split_1::Units;

/// The labels of one level.
pub(super) enum Labels {
    /// Indexed by side (X or Y), by colour, and then by that colour's own column set.
    Ranks([[Vec<u16>; 2]; 2]),
    /// Those of a ring, for each colour. Its sets Y are read from the right-hand edge, which lets
    /// them share the labels of the sets X.
    Twins([Twins; 2]),
}

impl Labels {
    /// If `is_reversed`, the lists number the columns of each side from the right.
    pub fn new(units: &Units, level: usize, is_reversed: bool) -> Labels {
        let columns = &units.levels()[level].columns;
        let widths = halves(units.levels()[level].sizes.n);
        match units {
            Units::Bands(_) => {
                Labels::Ranks([0, 1].map(|side| ranks(&columns[side], widths[side], is_reversed)))
            }
            Units::Rings(rings) => {
                let mut chained = Vec::new();
                for &size in &rings.class_sizes[level] {
                    chained.extend(twins::chain(&columns[0][chained.len()..][..size], widths[0]));
                }
                Labels::Twins([0, 1].map(|colour| Twins::new(&chained, widths[0], colour)))
            }
        }
    }

    /// The label of each column set of one sub-board, or [`NO_LABEL`] if no list holds the set.
    pub fn of_sets(&self, side: usize, colour: usize) -> &[u16] {
        match self {
            Labels::Ranks(ranks) => &ranks[side][colour],
            Labels::Twins(twins) => &twins[colour].labels,
        }
    }

    pub fn twins(&self, colour: usize) -> Option<&Twins> {
        match self {
            Labels::Ranks(_) => None,
            Labels::Twins(twins) => Some(&twins[colour]),
        }
    }
}

/// `sets` are those of the even colour. The odd colour takes their complements.
fn ranks(sets: &[u32], width: usize, is_reversed: bool) -> [Vec<u16>; 2] {
    [0, low_bits(width)].map(|complement| {
        let mut labels = vec![NO_LABEL; 1 << width];
        for (rank, &set) in sets.iter().enumerate() {
            let set = if is_reversed { reverse(set, width) } else { set };
            labels[(set ^ complement) as usize] = rank as u16;
        }
        labels
    })
}
