//! Cells that are mirror images of each other, on a whole board of even size.
//!
//! Mirroring a placement about one of the board's columns keeps each queen's row and colour. A
//! placement that leaves column 0 empty has room for that: c -> n - c maps the columns 1 to n - 1
//! on to themselves. So its column set has the same cell as the mirrored one, its *twin*:
//!
//! ```text
//! cell(X, Y) = cell(twin X, rev Y)      if X lacks its first column
//! ```
//!
//! where `rev` reverses a set, and `twin` reverses all of it but the first column. The same holds
//! at the right-hand edge, with X and Y exchanged. To make the two edges alike, Y is counted from
//! the right. docs/engines.md works through an example.
//!
//! The lists leave out one set of each two twins, which spares a join about 40% of its pairs. The
//! cells are filled in afterwards. Labels are ordered so that `rev` and `twin` lead to a neighbour,
//! which makes that a single pass of shifted copies.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cells::STRIP;
use super::placement::NO_LABEL;
use crate::bits::low_bits;
use crate::engine::split::plan::sets::{reverse, rotate};
use crate::simd::slabs::Slab;

fn twin(set: u32, width: usize) -> u32 {
    rotate(reverse(set, width), width)
}

/// Orders the sets of a class so that each is followed by its reverse or its twin, if it can be.
/// The two take turns, since each undoes itself.
pub(super) fn chain(sets: &[u32], width: usize) -> Vec<u32> {
    let mut left = sets.to_vec();
    // A set that is its own reverse or twin needs only one neighbour, so it starts a chain. A chain
    // without such a set is a circle, and must be cut between two twins. Only the colour that
    // leaves column 0 empty could have used those. The last key makes that the even, lighter one.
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
    /// The label of each of the colour's own column sets. Those that the lists leave out have none.
    pub labels: Vec<u16>,
    /// The labels that the lists leave out. The twin of each has the label just before.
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
