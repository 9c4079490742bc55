//! The operations of the split engine's join, on slabs of 512 bits.
//!
//! Every back end works on whole slabs, in as many registers as that takes, so the join and its
//! data have one shape everywhere.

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

use bytemuck::{Pod, Zeroable};

use super::tokens::Token;

/// 512 bits, aligned to fill one cache line: 64 bytes, 32 halves of 16 bits, or 8 words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Slab(pub [u64; 8]);

pub(crate) type Quarter = [u64; 2];

impl Slab {
    #[inline(always)]
    pub fn quarter(&self, index: usize) -> &Quarter {
        &self.0.as_chunks().0[index]
    }
}

// The join reads the same slab as words, halves and bytes.
const _: () = assert!(cfg!(target_endian = "little"), "nq-par needs a little-endian CPU");

pub(crate) trait Slabs: Token {
    /// A slab in registers.
    type V: Copy;

    /// Whether there are registers enough to work on two slabs side by side.
    const TWO_SLABS: bool;
    /// Whether [`popcount_bytes`](Self::popcount_bytes) is a single instruction.
    const NATIVE_POPCOUNT: bool;

    fn load(self, slab: &Slab) -> Self::V;
    fn store(self, v: Self::V) -> Slab;

    fn and(self, a: Self::V, b: Self::V) -> Self::V;
    fn or(self, a: Self::V, b: Self::V) -> Self::V;
    fn xor(self, a: Self::V, b: Self::V) -> Self::V;

    fn popcount_bytes(self, v: Self::V) -> Self::V;
    /// Saturates at 255.
    fn add_bytes(self, a: Self::V, b: Self::V) -> Self::V;
    fn max_bytes(self, a: Self::V, b: Self::V) -> Self::V;
    /// Wraps.
    fn add_halves(self, a: Self::V, b: Self::V) -> Self::V;
    /// The low byte and the high byte of each half, both widened to halves.
    fn split_halves(self, v: Self::V) -> [Self::V; 2];
    /// Within each quarter, half j of slab i becomes half i of slab j.
    fn transpose_halves(self, slabs: &mut [Slab; 8]);
    fn load_quarters(self, quarters: [&Quarter; 4]) -> Self::V;

    /// Bit i says that word i is not zero.
    fn nonzero_words(self, v: Self::V) -> u8;

    /// Writes the `words` whose `masks` miss `taken` to the front of `out`, and anything behind
    /// them. Returns how many they are.
    #[inline(always)]
    fn keep_words(self, words: &Slab, masks: &Slab, taken: u64, out: &mut [u64; 8]) -> usize {
        let mut kept = 0;
        for (word, mask) in words.0.iter().zip(&masks.0) {
            out[kept] = *word;
            kept += usize::from(mask & taken == 0);
        }
        kept
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Self::V {
        self.load(&Slab([word; 8]))
    }

    #[inline(always)]
    fn load_words(self, words: &[u64; 8]) -> Self::V {
        self.load(&Slab(*words))
    }

    /// Byte `index` of `word`, one of its low seven, times the words in `SLABS` slabs.
    #[inline(always)]
    fn byte_times<const SLABS: usize>(self, word: u64, index: usize) -> usize {
        usize::from((word >> (8 * index)) as u8) * 8 * SLABS
    }

    #[inline(always)]
    fn any(self, v: Self::V) -> bool {
        self.nonzero_words(v) != 0
    }

    /// The bits of `set` where `mask` has ones, and those of `clear` elsewhere.
    #[inline(always)]
    fn select(self, mask: Self::V, set: Self::V, clear: Self::V) -> Self::V {
        self.xor(clear, self.and(mask, self.xor(set, clear)))
    }

    /// A full adder on each bit: `[sum, carry]`.
    #[inline(always)]
    fn add_bits(self, a: Self::V, b: Self::V, c: Self::V) -> [Self::V; 2] {
        let odd = self.xor(a, b);
        [self.xor(odd, c), self.or(self.and(a, b), self.and(odd, c))]
    }
}

/// [`Slabs::transpose_halves`] for registers of type `R`, from an instruction that makes
/// `a0 b0 a1 b1 a2 b2 a3 b3` and `a4 b4 .. a7 b7` of each quarter.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
#[inline(always)]
fn transpose_by_interleaving<R: Pod, const PARTS: usize>(
    slabs: &mut [[R; PARTS]; 8],
    interleave: impl Fn(R, R) -> [R; 2],
) {
    // One part at a time, so that all eight rows stay in registers.
    #[allow(clippy::needless_range_loop, reason = "it is the second index")]
    for part in 0..PARTS {
        let mut rows = [R::zeroed(); 8];
        for i in 0..8 {
            rows[i] = slabs[i][part];
        }
        for _ in 0..3 {
            let before = rows;
            for i in 0..4 {
                [rows[2 * i], rows[2 * i + 1]] = interleave(before[i], before[i + 4]);
            }
        }
        for i in 0..8 {
            slabs[i][part] = rows[i];
        }
    }
}
