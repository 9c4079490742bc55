//! The bit-sliced side of a join: placements grouped by their first queens, 512 to a block.
//!
//! A list has a word for each placement, with a bit for each diagonal. A block turns that round: it
//! has a slab for each diagonal, with a bit for each placement. That bit's position is the
//! placement's *slot*.

use super::diagonals::Diagonals;
use super::placement::{Placement, column, label};
use super::shape::Shape;
use super::sort::sort_into;
use super::tuning::{Density, Tuning};
use crate::simd::slabs::Slab;
use crate::stop::{Stop, Stopped};

pub(super) const SLOTS: usize = 512;

/// Slots to a byte. A dense block starts each label on a fresh byte, so that the bits of a byte can
/// be counted together.
const BYTE: usize = 8;

/// Up to 512 patterns, one in each slot.
#[derive(Clone)]
pub(super) struct Block {
    /// For each diagonal, the slots that hold a pattern which leaves it free.
    pub free: [Slab; 64],
    pub labels: [u16; SLOTS],
}

/// The patterns that share their first `depth` queens. Groups are stored parents first.
pub(super) struct Group {
    pub depth: usize,
    /// The diagonals of the shared queens.
    pub shared: u64,
    /// Empty if the group is divided further.
    pub blocks: Box<[Block]>,
}

pub(super) struct Patterns {
    pub density: Density,
    pub groups: Vec<Group>,
    /// About what share of the queries reaches a block.
    pub survival: f64,
}

impl Patterns {
    /// `placements` are sorted by label.
    pub fn new(
        shape: &Shape,
        placements: &[Placement],
        tuning: &Tuning,
        stop: &Stop,
    ) -> Result<Patterns, Stopped> {
        let diagonals = Diagonals::of_patterns(shape);
        let mut builder = Builder { diagonals, tuning, stop, groups: Vec::new() };
        builder.group(placements, 0, 0)?;
        let groups = builder.groups;
        let blocks: usize = groups.iter().map(|group| group.blocks.len()).sum();
        let reached = |group: &Group| group.blocks.len() as f64 * tuning.survival(group.depth);
        let survival = groups.iter().map(reached).sum::<f64>() / blocks.max(1) as f64;
        Ok(Patterns { density: tuning.density, groups, survival })
    }

    pub fn bytes(&self) -> usize {
        self.groups.iter().map(|group| size_of::<Group>() + size_of_val(&*group.blocks)).sum()
    }
}

struct Builder<'a> {
    diagonals: Diagonals,
    tuning: &'a Tuning,
    stop: &'a Stop,
    groups: Vec<Group>,
}

impl Builder<'_> {
    fn group(&mut self, members: &[Placement], depth: usize, shared: u64) -> Result<(), Stopped> {
        self.stop.check()?;
        if members.is_empty() {
            return Ok(());
        }
        let blocks = self.blocks_for(members);
        if depth < self.diagonals.queens() && blocks > 1 {
            let mut sorted = vec![0; members.len()];
            let ends = sort_into(members, &mut sorted, 16, |p| column(p, depth), self.stop)?;
            let part = |c: usize| &sorted[if c == 0 { 0 } else { ends[c - 1] }..ends[c]];
            let parts: [usize; 16] = std::array::from_fn(|c| self.blocks_for(part(c)));
            if self.tuning.should_divide(depth, blocks, &parts) {
                self.groups.push(Group { depth, shared, blocks: Box::default() });
                return (0..16).try_for_each(|c| {
                    self.group(part(c), depth + 1, shared | self.diagonals.mask(depth, c))
                });
            }
        }
        let blocks = self.slice(members, blocks);
        self.groups.push(Group { depth, shared, blocks });
        Ok(())
    }

    /// Calls `visit` with the slot of each member, and returns how many slots they span.
    #[inline(always)]
    fn lay_out(&self, members: &[Placement], mut visit: impl FnMut(usize, Placement)) -> usize {
        let slack = if self.tuning.density == Density::Dense { BYTE - 1 } else { 0 };
        let (mut slot, mut last_label) = (0, 0);
        for &member in members {
            let slack = slack * usize::from(label(member) != last_label);
            slot = (slot + slack) & !slack;
            visit(slot, member);
            (slot, last_label) = (slot + 1, label(member));
        }
        slot
    }

    fn blocks_for(&self, members: &[Placement]) -> usize {
        let slots = match self.tuning.density {
            Density::Dense => self.lay_out(members, |_, _| {}),
            Density::Sparse => members.len(),
        };
        slots.div_ceil(SLOTS)
    }

    fn slice(&self, members: &[Placement], blocks: usize) -> Box<[Block]> {
        let mut masks = vec![0; members.len()];
        self.diagonals.of_each(members, &mut masks);
        let mut masks = masks.iter();

        // An empty byte adds zero to the cells of whatever label it has. If all had one label, each
        // of those additions would wait for the one before.
        let mut empty = Block { free: [Slab::default(); 64], labels: [0; SLOTS] };
        for (byte, member) in members.iter().step_by(members.len().div_ceil(64)).enumerate() {
            empty.labels[BYTE * (63 - byte)] = label(*member) as u16;
        }
        let mut blocks = vec![empty; blocks];
        self.lay_out(members, |slot, member| {
            let (block, slot) = (&mut blocks[slot / SLOTS], slot % SLOTS);
            block.free[slot % 64].0[slot / 64] = masks.next().map_or(0, |mask| !mask);
            block.labels[slot] = label(member) as u16;
        });
        blocks.iter_mut().for_each(|block| transpose_bits(&mut block.free));
        blocks.into()
    }
}

/// Transposes eight matrices of 64 x 64 bits, one in each word position of the slabs.
fn transpose_bits(slabs: &mut [Slab; 64]) {
    let (mut size, mut left) = (32, u64::MAX >> 32);
    while size > 0 {
        for square in slabs.chunks_exact_mut(2 * size) {
            let (upper, lower) = square.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                for (upper, lower) in upper.0.iter_mut().zip(&mut lower.0) {
                    let swapped = (*upper >> size ^ *lower) & left;
                    *upper ^= swapped << size;
                    *lower ^= swapped;
                }
            }
        }
        size /= 2;
        left ^= left << size;
    }
}
