//! Numbers a colour's sets of odd columns, and knows which of them lead to a wanted Y.

use std::ops::Range;

use super::colour::Colour;
use crate::bits::low_bits;
use crate::engine::split::plan::sets::subsets;
use crate::engine::split::plan::split_2::outside_in;

/// The columns that a stem leaves free, and what is wanted of them.
#[derive(Clone)]
pub(super) struct Free {
    pub set: u16,
    /// Its columns from the edges inwards, four bits each. The wanted Y are those of low rank, and
    /// central columns decide a rank. So in this order they lie close together.
    pub order: u64,
    /// Each wanted Y has its later column at one of these turns.
    pub turns: Range<u8>,
}

pub(super) struct Columns {
    width: usize,
    /// One for each set of as many columns as a stem has rows.
    pub free: Vec<Free>,
    /// By [`index`] of the columns that a Y leaves free: its *label*, which numbers its cell. All
    /// that are not wanted share the last label.
    pub labels: Box<[u16; 1 << 15]>,
    wanted: usize,
}

/// Tells apart the sets of one size, in a table that is half as large as all sets would need.
#[inline(always)]
pub(super) fn index(set: u16) -> usize {
    usize::from(set >> 1)
}

impl Columns {
    /// `wanted` may repeat.
    pub fn new(colour: Colour, wanted: impl Iterator<Item = u32>) -> Columns {
        let (width, queens) = (colour.columns(1), colour.queens[1]);
        let mut indices: Vec<usize> = wanted.map(|y| index((y ^ low_bits(width)) as u16)).collect();
        indices.sort_unstable();
        indices.dedup();
        // There are at most 12,870 sets of one size.
        let unwanted = indices.len() as u16;
        let mut labels: Box<[u16; 1 << 15]> =
            vec![unwanted; 1 << 15].try_into().expect("the lengths agree");
        (0..).zip(&indices).for_each(|(label, &index)| labels[index] = label);

        let free = |set: u32| {
            let order = outside_in(width).map(|line| width - 1 - line);
            let order: Vec<usize> = order.filter(|column| set >> column & 1 == 1).collect();
            let is_needed = |&turn: &usize| {
                let left = |other: &usize| (set ^ 1 << order[turn] ^ 1 << other) as u16;
                order[..turn].iter().any(|other| labels[index(left(other))] != unwanted)
            };
            let first = (0..order.len()).find(is_needed).unwrap_or(0);
            let end = (0..order.len()).rfind(is_needed).map_or(0, |last| last + 1);
            let order = order.iter().rfold(0, |order, &column| order << 4 | column as u64);
            Free { set: set as u16, order, turns: first as u8..end as u8 }
        };
        let free = subsets(width, width - queens.saturating_sub(2)).map(free).collect();
        Columns { width, free, labels, wanted: indices.len() }
    }

    /// How many labels there are.
    pub fn cells(&self) -> usize {
        self.wanted + 1
    }

    pub fn label(&self, y: u32) -> u16 {
        self.labels[index((y ^ low_bits(self.width)) as u16)]
    }
}
