//! The operations of the family kernel, on nodes that have been turned over into bit planes.
//!
//! A node is a u64 with a bit for each diagonal that it has taken. Turned over, each diagonal has a
//! *plane*, with a bit for each node. A *word* holds the bits of a few nodes sixteen times: once
//! for each row of a sub-board, or once for each lane. The sixteen lanes come in eight pairs.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use bytemuck::Pod;

use super::slabs::{Slab, Slabs};

/// The pairs of lanes in a word.
pub(crate) const PAIRS: usize = 8;

pub(crate) trait Planes: Slabs {
    type Word: Pod;

    /// The slabs of eight nodes in a word: 1 or 4.
    const SLABS: usize;

    /// How many words a loop can keep in registers, beside those that it works with.
    const KEPT_WORDS: usize;

    /// How many words a sum has room for.
    const SUM_WORDS: usize;

    /// Writes the planes of one word of nodes. Each of the two takes [`SLABS`](Self::SLABS) slabs.
    fn turn_over(self, nodes: &[Slab], planes: &mut [Slab]);

    /// For each row r of 16, the nodes of one word that have neither bit `31 - falling - r` nor bit
    /// `32 + rising + r`. Both numbers are at most 16.
    fn spare(self, planes: &[Slab], falling: usize, rising: usize) -> Self::Word;

    /// What makes [`pick`](Self::pick) give each pair's two lanes these two rows.
    fn picker(self, rows: [[u8; 2]; PAIRS]) -> Self::Word;

    /// Turns a word of rows into a word of lanes.
    fn pick(self, rows: Self::Word, picker: Self::Word) -> Self::Word;

    /// Adds to each lane of `sum` the nodes that are in both `a` and `b`. A sum starts as zeros,
    /// and has room for [`SUM_WORDS`](Self::SUM_WORDS) words.
    fn count_common(self, sum: Self::Word, a: Self::Word, b: Self::Word) -> Self::Word;

    /// What makes [`add`](Self::add) heed only these lanes.
    fn gate(self, lanes: [[bool; 2]; PAIRS]) -> Self::Word;

    /// Adds both lanes of each pair to its cell, which may wrap.
    fn add(self, cells: &mut [u32; PAIRS], sum: Self::Word, gate: Self::Word);

    /// Adds the first lane of each pair to one list of cells, and the second lane to the other. Each
    /// list has a gate, which heeds none of the other's lanes.
    #[inline(always)]
    fn add_apart(self, cells: &mut [[u32; PAIRS]; 2], sum: Self::Word, gates: [Self::Word; 2]) {
        self.add(&mut cells[0], sum, gates[0]);
        self.add(&mut cells[1], sum, gates[1]);
    }

    #[inline(always)]
    fn transpose(self, rows: [[u32; PAIRS]; PAIRS]) -> [[u32; PAIRS]; PAIRS] {
        std::array::from_fn(|column| rows.map(|row| row[column]))
    }
}

/// The first of each pair, and then the second of each.
#[inline(always)]
fn lanes_of<T: Copy>(pairs: [[T; 2]; PAIRS]) -> [T; 2 * PAIRS] {
    std::array::from_fn(|lane| pairs[lane % PAIRS][lane / PAIRS])
}
