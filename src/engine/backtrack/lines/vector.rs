//! The sweep with one node in each lane of a vector, written once for AVX-512 and AVX2.
//!
//! ```text
//! for each vector of parents:
//!     others = untried & (untried - 1)
//!     queen  = untried & !others
//!     pack the lanes where others != 0 back into this pile
//!     free, falling, rising = free & !queen, (falling | queen) << 1, (rising | queen) >> 1
//!     safe[k] = open[k] & free & !(falling << k | rising >> k), for each row k of the lookahead
//!     pack the lanes where no safe[k] is 0 on to the next pile, with safe[0] untried
//! ```
//!
//! Lanes have 32 bits. A falling diagonal that is shifted out has left the board, even at n = 32.
//! Lanes are packed in a register and the whole vector is stored, because some CPUs are slow at
//! compressing straight to memory.

use super::attacks::Attacks;
use super::{PILE_LIMIT, Pile, Sweeper};
use crate::simd::lanes::{Lanes, MAX_WIDTH};

/// A whole vector may be stored at the end of the fullest pile.
const CAPACITY: usize = PILE_LIMIT + MAX_WIDTH;

/// The four masks of several nodes: of a vector's worth, or of a whole pile.
#[derive(Clone, Copy)]
struct Masks<T> {
    /// Columns without a queen.
    free: T,
    falling: T,
    rising: T,
    untried: T,
}

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Stored(Masks<[u32; CAPACITY]>);

impl Stored {
    #[inline(always)]
    fn load<L: Lanes>(&self, lanes: L, at: usize) -> Masks<L::Vector> {
        // One check in place of one for each mask.
        assert!(at <= PILE_LIMIT);
        Masks {
            free: lanes.load(&self.0.free[at..]),
            falling: lanes.load(&self.0.falling[at..]),
            rising: lanes.load(&self.0.rising[at..]),
            untried: lanes.load(&self.0.untried[at..]),
        }
    }

    /// Stores the nodes of `keep` from `*len` on, and adds them to `len`. It may spoil the rest of
    /// one vector's room.
    #[inline(always)]
    fn push<L: Lanes>(
        &mut self,
        lanes: L,
        len: &mut usize,
        nodes: Masks<L::Vector>,
        keep: L::Mask,
    ) {
        let at = *len;
        assert!(at <= PILE_LIMIT);
        let (packing, kept) = lanes.packing(keep);
        lanes.store(lanes.pack(nodes.free, packing), &mut self.0.free[at..]);
        lanes.store(lanes.pack(nodes.falling, packing), &mut self.0.falling[at..]);
        lanes.store(lanes.pack(nodes.rising, packing), &mut self.0.rising[at..]);
        lanes.store(lanes.pack(nodes.untried, packing), &mut self.0.untried[at..]);
        *len += kept;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<L>(pub L);

impl<L: Lanes> Sweeper for Vectors<L> {
    type Nodes = Stored;

    fn nodes(first: Attacks, untried: u64) -> Stored {
        Stored(Masks {
            free: [!first.columns as u32; CAPACITY],
            falling: [first.falling as u32; CAPACITY],
            rising: [first.rising as u32; CAPACITY],
            untried: [untried as u32; CAPACITY],
        })
    }

    #[inline(always)]
    fn sweep<const AHEAD: usize>(
        self,
        parents: &mut Pile<Stored>,
        start: usize,
        children: &mut Pile<Stored>,
        ahead: [u32; AHEAD],
    ) {
        let Vectors(lanes) = self;
        let end = parents.len;
        if !(end - start).is_multiple_of(L::WIDTH) {
            // Fill the last vector with nodes that neither stay nor have a live child.
            lanes.store(lanes.splat(0), &mut parents.nodes.0.untried[end..]);
            lanes.store(lanes.splat(0), &mut parents.nodes.0.free[end..]);
        }

        let (mut parents_len, mut children_len) = (start, children.len);
        for at in (start..end).step_by(L::WIDTH) {
            let parent = parents.nodes.load(lanes, at);
            // Subtracting 1 clears the lowest untried square, and leaves the higher ones.
            let borrowed = lanes.decrement(parent.untried);
            let others = lanes.and(parent.untried, borrowed);
            // `parents_len` never passes `at`, so this spoils no parent that is yet to be read.
            let kept = Masks { untried: others, ..parent };
            parents.nodes.push(lanes, &mut parents_len, kept, lanes.nonzero(others));

            let queen = lanes.without(parent.untried, borrowed);
            let (child, alive) = place(lanes, parent, queen, ahead);
            children.nodes.push(lanes, &mut children_len, child, alive);
        }
        (parents.len, children.len) = (parents_len, children_len);
    }
}

/// The children with `queen` placed, and which of them have a safe square in each row `ahead`.
#[inline(always)]
fn place<L: Lanes, const AHEAD: usize>(
    lanes: L,
    parent: Masks<L::Vector>,
    queen: L::Vector,
    ahead: [u32; AHEAD],
) -> (Masks<L::Vector>, L::Mask) {
    let placed = Masks {
        free: lanes.without(parent.free, queen),
        falling: lanes.or(parent.falling, queen),
        rising: lanes.or(parent.rising, queen),
        ..parent
    };
    let child = one_row_down(lanes, placed, ahead[0]);
    let mut alive = lanes.nonzero(child.untried);
    let mut lower = child;
    for &open in &ahead[1..] {
        lower = one_row_down(lanes, lower, open);
        alive = lanes.both(alive, lanes.nonzero(lower.untried));
    }
    (child, alive)
}

/// The same queens as seen from the next row, with its safe squares untried.
#[inline(always)]
fn one_row_down<L: Lanes>(lanes: L, nodes: Masks<L::Vector>, open: u32) -> Masks<L::Vector> {
    let falling = lanes.shift_up(nodes.falling);
    let rising = lanes.shift_down(nodes.rising);
    let unattacked = lanes.without(nodes.free, lanes.or(falling, rising));
    Masks { free: nodes.free, falling, rising, untried: lanes.and(unattacked, lanes.splat(open)) }
}
