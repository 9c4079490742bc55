//! Lists of nodes, and the step that gives each node one more queen.

use std::array::from_fn;

use crate::engine::split::audit::sets::Set;
use crate::simd::fields::{Fields, Sixteen};

/// How many nodes have their moves listed at once.
pub(super) const BATCH: usize = 256;

/// The most moves of a batch.
const MOST_MOVES: usize = 16 * BATCH;

/// Partial placements. Each is only the open squares of its last `SIDES` sides, and the odd
/// columns that it has taken.
#[derive(Default)]
pub(super) struct Nodes<const SIDES: usize> {
    /// Both are longer than `len`, so that a step can write a child before it has judged it.
    open: Vec<[Sixteen; SIDES]>,
    taken: Vec<Set>,
    len: usize,
}

/// Up to [`BATCH`] nodes. The arrays are whole, so that a byte can index them unchecked.
pub(super) struct Batch<'a, const SIDES: usize> {
    pub open: &'a [[Sixteen; SIDES]; BATCH],
    pub taken: &'a [Set; BATCH],
    len: usize,
}

impl<const SIDES: usize> Nodes<SIDES> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn open(&self) -> &[[Sixteen; SIDES]] {
        &self.open[..self.len]
    }

    /// Adds a node with no queen on an odd column.
    pub fn push(&mut self, open: [Sixteen; SIDES]) {
        self.make_room(1);
        (self.open[self.len], self.taken[self.len]) = (open, 0);
        self.len += 1;
    }

    fn make_room(&mut self, more: usize) {
        let room = self.len + more + BATCH;
        if self.open.len() < room {
            self.open.resize(room, [Sixteen::default(); SIDES]);
            self.taken.resize(room, 0);
        }
    }

    #[inline(always)]
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_, SIDES>> {
        let batches = self.open.as_chunks().0.iter().zip(self.taken.as_chunks().0);
        let lens = (0..self.len).step_by(BATCH).map(|first| BATCH.min(self.len - first));
        batches.zip(lens).map(|((open, taken), len)| Batch { open, taken, len })
    }

    /// Becomes `nodes`, in the order of their taken columns, so that their descendants reach the
    /// same few counters one after the other.
    pub fn sort_from(&mut self, nodes: &Self, ranks: &[u16], starts: &mut Vec<u32>) {
        let rank = |taken: Set| usize::from(ranks[usize::from(taken)]);
        let taken = &nodes.taken[..nodes.len];
        starts.clear();
        starts.resize(taken.iter().max().map_or(0, |&last| rank(last) + 1), 0);
        taken.iter().for_each(|&taken| starts[rank(taken)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.clear();
        self.make_room(nodes.len);
        for (open, &taken) in nodes.open.iter().zip(taken) {
            let place = &mut starts[rank(taken)];
            (self.open[*place as usize], self.taken[*place as usize]) = (*open, taken);
            *place += 1;
        }
        self.len = nodes.len;
    }

    /// Adds the children of `parents` that leave enough room.
    #[inline(always)]
    pub fn extend<F: Fields>(
        &mut self,
        fields: F,
        parents: &Batch<'_, SIDES>,
        step: &Step<'_, SIDES>,
        moves: &mut Moves,
    ) {
        let moves = moves.list(parents, step.row);
        self.make_room(moves.len());
        let open = &mut self.open[self.len..][..moves.len()];
        let taken = &mut self.taken[self.len..][..moves.len()];
        let (mut kept, room) = (0, step.room);
        for &one in moves {
            let (parent, column) = one.parent_and_column();
            let mut has_room = true;
            for side in 0..SIDES {
                let spared = &step.spared[column][2 - SIDES + side];
                let child = fields.common(&parents.open[parent][side], spared);
                has_room &= fields.count_empty(&child, &room[side].rows) <= room[side].spare;
                open[kept][side] = child;
            }
            taken[kept] = if SIDES == 1 { parents.taken[parent] | 1 << column } else { 0 };
            kept += usize::from(has_room);
        }
        self.len += kept;
    }
}

/// A queen for one row of the nodes' first side.
pub(super) struct Step<'a, const SIDES: usize> {
    pub row: u8,
    pub spared: &'a [[Sixteen; 2]; 16],
    pub room: [Room; SIDES],
}

/// What a child must leave open on one side.
#[derive(Clone, Copy)]
pub(super) struct Room {
    rows: Sixteen,
    /// So many of the rows may be without an open square.
    spare: u32,
}

impl Room {
    /// Room for `queens` in some of `rows`.
    pub fn new(rows: Set, queens: usize) -> Room {
        let spare = rows.count_ones() - queens as u32;
        Room { rows: Sixteen(from_fn(|row| (rows >> row & 1) * u16::MAX)), spare }
    }
}

/// A node of a batch in the high byte, and an open column of it in the low one.
#[derive(Clone, Copy)]
pub(super) struct Move(u16);

impl Move {
    #[inline(always)]
    pub fn parent_and_column(self) -> (usize, usize) {
        (usize::from(self.0 >> 8), usize::from(self.0 & 15))
    }
}

/// For each byte, the places of its set bits.
static PLACES: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut found) = (byte, 0);
        while rest != 0 {
            table[byte][found] = rest.trailing_zeros() as u16;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        byte += 1;
    }
    table
};

/// Lists open squares with no branch on how many a node has, which no CPU could predict.
pub(super) struct Moves(Box<[Move; MOST_MOVES + 8]>);

impl Moves {
    pub fn new() -> Moves {
        Moves(Box::new([Move(0); MOST_MOVES + 8]))
    }

    #[inline(always)]
    pub fn list<const SIDES: usize>(&mut self, batch: &Batch<'_, SIDES>, row: u8) -> &[Move] {
        let (moves, mut len) = (&mut *self.0, 0);
        let mut first = [0u16; 8];
        for open in &batch.open[..batch.len] {
            let bytes = open[0].0[usize::from(row % 16)].to_le_bytes();
            for (byte, step) in bytes.into_iter().zip([8, 248]) {
                let places = PLACES[usize::from(byte)];
                let found: [Move; 8] = from_fn(|at| Move(first[at] | places[at]));
                moves[len % MOST_MOVES..][..8].copy_from_slice(&found);
                len += byte.count_ones() as usize;
                first = from_fn(|at| first[at].wrapping_add(step));
            }
        }
        &moves[..len]
    }
}
