//! Cells that are mirror images of each other, on a whole board of even size.
//!
//! Reflecting a placement in an even column, or in an odd one, keeps its rows and its colour. If a
//! colour leaves the first column empty, it has room to be reflected within the other n - 1, so
//!
//! ```text
//! cell(X, Y) = cell(twin X, rev Y)      if X lacks its first line
//! ```
//!
//! where `twin` reverses all lines but the first. The same holds at the other edge, with X and Y
//! exchanged. To make the two edges alike, Y is counted from the right-hand edge.
//!
//! The lists leave out one set of each two twins, which spares a join about 40% of its pairs. The
//! cells are filled in afterwards. Labels are ordered so that `rev` and `twin` lead to a neighbour,
//! which makes that a single pass of shifted copies.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cells::STRIP;
use super::list::NO_LABEL;
use crate::bits::low_bits;
use crate::engine::split::plan::sets::{reverse, rotate};
use crate::simd::slabs::Slab;

fn twin(set: u32, width: usize) -> u32 {
    rotate(reverse(set, width), width)
}

/// Orders sets, which rotation and reversal keep among themselves, along `rev`, `twin`, `rev` ...
pub(super) fn chain(sets: &[u32], width: usize) -> Vec<u32> {
    let mut left = sets.to_vec();
    // A chain starts at an end if it has one, or else where the odd colour loses no twin by it.
    left.sort_by_key(|&set| (set != reverse(set, width), set != twin(set, width), set & 1));
    let mut chain: Vec<u32> = Vec::new();
    while !left.is_empty() {
        let find = |wanted| left.iter().position(|&set| set == wanted);
        let next =
            chain.last().and_then(|&last| find(reverse(last, width)).or(find(twin(last, width))));
        chain.push(left.remove(next.unwrap_or(0)));
    }
    chain
}

/// Some labels, laid out like a row of cells: all ones for a member, and otherwise zero.
#[derive(Debug)]
pub(super) struct Mask(pub Vec<Slab>);

impl Mask {
    fn new(labels: usize, has: impl Fn(usize) -> bool) -> Mask {
        let mut slabs = vec![Slab::default(); labels / STRIP + 1];
        for label in (0..labels).filter(|&label| has(label)) {
            cast_slice_mut(&mut slabs)[label] = u16::MAX;
        }
        Mask(slabs)
    }

    #[inline(always)]
    pub fn has(&self, label: usize) -> bool {
        cast_slice::<_, u16>(&self.0)[label] != 0
    }
}

/// One colour's twins.
#[derive(Debug)]
pub(super) struct Twins {
    /// By the colour's own column set. Sets that are left out have none.
    pub labels: Vec<u16>,
    /// The twin of each comes just before it.
    pub left_out: Mask,
    /// The sets whose reverse comes just before them, and just after. The rest are their own.
    pub reverse_at: [Mask; 2],
}

impl Twins {
    /// `sets` are the even colour's, in the order of [`chain`].
    pub fn new(sets: &[u32], width: usize, colour: usize) -> Twins {
        let own: Vec<u32> = sets.iter().map(|set| set ^ [0, low_bits(width)][colour]).collect();
        let is_at = |set: u32, at: usize, step| own.get(at.wrapping_add_signed(step)) == Some(&set);
        let left_out =
            Mask::new(own.len(), |at| own[at] & 1 == 0 && is_at(twin(own[at], width), at, -1));
        let reverse_at =
            [-1, 1].map(|step| Mask::new(own.len(), |at| is_at(reverse(own[at], width), at, step)));
        let mut labels = vec![NO_LABEL; 1 << width];
        for label in (0..own.len()).filter(|&label| !left_out.has(label)) {
            labels[own[label] as usize] = label as u16;
        }
        let twins = Twins { labels, left_out, reverse_at };
        let is_reversed = |at: usize| own[twins.reverse(at)] == reverse(own[at], width);
        assert!((0..own.len()).all(is_reversed), "a chain keeps each set beside its reverse");
        twins
    }

    /// The row of cells from which row `y` takes those that it lacks.
    #[inline(always)]
    pub fn source_row(&self, y: usize) -> usize {
        if self.left_out.has(y) { y - 1 } else { self.reverse(y) }
    }

    #[inline(always)]
    pub fn reverse(&self, label: usize) -> usize {
        label - usize::from(self.reverse_at[0].has(label))
            + usize::from(self.reverse_at[1].has(label))
    }
}
