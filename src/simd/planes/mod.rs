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

    /// Gives the planes of each word in the place of its nodes.
    fn turn_over(self, nodes: [Slab; 4]) -> [Slab; 4];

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

/// Turns over the eight nodes that each 64-bit lane has in these registers. Register i then has, in
/// each 128 bits, the planes of bits 16 i to 16 i + 15 of the first lane, and register 4 + i those
/// of the second lane.
///
/// `exchange(a, b, shift, low)` swaps the bits `low` of each byte of `b` with those that lie
/// `shift` higher in `a`. `zip(a, b, bytes)` interleaves pieces of that size.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
#[inline(always)]
fn turn_over_bytes<R: Copy>(
    mut v: [R; 8],
    exchange: impl Fn(R, R, u8, u8) -> [R; 2],
    zip: impl Fn(R, R, usize) -> [R; 2],
) -> [R; 8] {
    // Written out, since the compiler would keep these loops, and the registers in memory.
    macro_rules! exchanges {
        ($shift:literal, $low:literal: $($i:literal)*) => {
            $([v[$i], v[$i + $shift]] = exchange(v[$i], v[$i + $shift], $shift, $low);)*
        };
    }
    exchanges!(4, 0x0f: 0 1 2 3);
    exchanges!(2, 0x33: 0 1 4 5);
    exchanges!(1, 0x55: 0 2 4 6);
    // Register j now has bit j of every byte.
    macro_rules! zips {
        ($($bytes:literal)*) => {$(
            let [a, b] = [zip(v[0], v[1], $bytes), zip(v[2], v[3], $bytes)];
            let [c, d] = [zip(v[4], v[5], $bytes), zip(v[6], v[7], $bytes)];
            v = [a[0], b[0], c[0], d[0], a[1], b[1], c[1], d[1]];
        )*};
    }
    zips!(1 2 4);
    [v[0], v[4], v[2], v[6], v[1], v[5], v[3], v[7]]
}

/// The first of each pair, and then the second of each.
#[inline(always)]
fn lanes_of<T: Copy>(pairs: [[T; 2]; PAIRS]) -> [T; 2 * PAIRS] {
    std::array::from_fn(|lane| pairs[lane % PAIRS][lane / PAIRS])
}
