//! Lists of nodes, and the step that gives each node one more queen.

use std::array::from_fn;

use super::Ranks;
use super::moves::{BATCH, Moves, parent_and_column};
use crate::engine::split::audit::sets::Set;
use crate::simd::fields::{Fields, Sixteen};

/// Partial placements. Each is only the open squares of its last `SIDES` sides, and the odd
/// columns that it has taken.
#[derive(Default)]
pub(super) struct Nodes<const SIDES: usize> {
    /// Both vectors are longer than `len`, so that a step can write a child before it has judged it.
    open: Vec<[Sixteen; SIDES]>,
    taken: Vec<Set>,
    len: usize,
}

/// Up to [`BATCH`] nodes. The arrays are whole, so that a byte can index them unchecked.
pub(super) struct Batch<'a, const SIDES: usize> {
    pub open: &'a [[Sixteen; SIDES]; BATCH],
    pub taken: &'a [Set; BATCH],
    pub len: usize,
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
    pub fn sort_from(&mut self, nodes: &Self, ranks: &Ranks, starts: &mut Vec<u32>) {
        let rank = |taken: Set| ranks.of(taken);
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

    /// Adds the children of `parents`, or with `PRUNES` only those that leave enough room.
    #[inline(always)]
    pub fn extend<F: Fields, const PRUNES: bool>(
        &mut self,
        fields: F,
        parents: &Batch<'_, SIDES>,
        step: &Step<'_, SIDES>,
        moves: &mut Moves,
    ) {
        let moves = moves.list(fields, parents, step.row);
        self.make_room(moves.len());
        let open = &mut self.open[self.len..][..moves.len()];
        let taken = &mut self.taken[self.len..][..moves.len()];
        let (mut kept, room) = (0, step.room);
        for &one in moves {
            let (parent, column) = parent_and_column(one);
            let mut has_room = true;
            for side in 0..SIDES {
                let spared = &step.spared[column][2 - SIDES + side];
                let child = fields.common(&parents.open[parent][side], spared);
                has_room &=
                    !PRUNES || fields.count_empty(&child, &room[side].rows) <= room[side].spare;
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

impl<const SIDES: usize> Step<'_, SIDES> {
    /// Whether to test each child for room, which pays only where many will lack it.
    pub fn prunes(&self) -> bool {
        self.room.iter().any(|room| room.spare <= 3)
    }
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
