//! Lists the open squares of one row in many nodes, with no branch on how many a node has, which
//! no CPU could predict.
//!
//! A *move* is a word with a node's place in its batch in the high byte, and the squares that it has
//! yet to try in the low field. It stands for the lowest of them. The first round lists each node
//! that has an open square, and each later round what the round before has left untried.

use std::array::from_fn;

use super::nodes::Batch;
use crate::simd::fields::Fields;

/// How many nodes have their moves listed at once.
pub(super) const BATCH: usize = 256;

const MOST_MOVES: usize = 16 * BATCH;

#[inline(always)]
pub(super) fn parent_and_column(one: u32) -> (usize, usize) {
    (one as usize >> 24, one.trailing_zeros() as usize % 16)
}

/// With room for the last eight words that are read or written.
pub(super) struct Moves(Box<[u32; MOST_MOVES + 16]>);

impl Moves {
    pub fn new() -> Moves {
        Moves(Box::new([0; MOST_MOVES + 16]))
    }

    #[inline(always)]
    pub fn list<F: Fields, const SIDES: usize>(
        &mut self,
        fields: F,
        batch: &Batch<'_, SIDES>,
        row: u8,
    ) -> &[u32] {
        let (mut len, mut places) = (0, from_fn::<u32, 8, _>(|at| (at as u32) << 24));
        let eights = batch.open.as_chunks::<8>().0;
        for (first, nodes) in (0..batch.len).step_by(8).zip(eights) {
            let squares: [u16; 8] = from_fn(|at| nodes[at][0].0[usize::from(row % 16)]);
            let words = from_fn(|at| places[at] | u32::from(squares[at]));
            len += fields.keep_nonempty(only_first(words, batch.len - first), self.eight(len));
            places = from_fn(|at| places[at].wrapping_add(8 << 24));
        }
        let mut round = 0..len;
        while !round.is_empty() {
            for first in round.clone().step_by(8) {
                let words = only_first(*self.eight(first), round.end - first);
                let untried = from_fn(|at| words[at] & words[at].wrapping_sub(1));
                len += fields.keep_nonempty(untried, self.eight(len));
            }
            round = round.end..len;
        }
        &self.0[..len]
    }

    #[inline(always)]
    fn eight(&mut self, first: usize) -> &mut [u32; 8] {
        self.0[first..].first_chunk_mut().expect("a node has at most 16 moves")
    }
}

/// Clears all but the first `count` words.
#[inline(always)]
fn only_first(words: [u32; 8], count: usize) -> [u32; 8] {
    from_fn(|at| if (at as i32) < count as i32 { words[at] } else { 0 })
}
