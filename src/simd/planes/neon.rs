//! Eight nodes in a word, with a byte for each lane.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_ref, pod_read_unaligned};

use super::{PAIRS, Planes, lanes_of};
use crate::simd::slabs::Slab;
use crate::simd::tokens::Neon;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only NEON, which the target has.
        unsafe { $($code)* }
    };
}

impl Neon {
    /// One of the three steps of turning over. A byte starts with eight diagonals of one node, and
    /// each step leaves it half as many diagonals of twice as many nodes.
    ///
    /// It swaps the bits `low` of each byte of `b` with those that lie `by` higher in `a`, and
    /// then interleaves their bytes.
    #[inline(always)]
    fn merge(self, [a, b]: [uint8x16_t; 2], by: i8, low: u8) -> [uint8x16_t; 2] {
        registers! {
            let (raised, lowered) = (vshlq_u8(b, vdupq_n_s8(by)), vshlq_u8(a, vdupq_n_s8(-by)));
            let low = vdupq_n_u8(low);
            let (a, b) = (vbslq_u8(low, a, raised), vbslq_u8(low, lowered, b));
            [vzip1q_u8(a, b), vzip2q_u8(a, b)]
        }
    }
}

impl Planes for Neon {
    type Word = uint8x16_t;

    const SLABS: usize = 1;
    const KEPT_WORDS: usize = 24;
    const SUM_WORDS: usize = 24;

    /// A slab of nodes becomes a slab of planes, with a byte for each diagonal. The first 32
    /// are in reverse.
    #[inline(always)]
    fn turn_over(self, nodes: &[Slab], planes: &mut [Slab]) {
        let [a, b, c, d] = cast(nodes[0]);
        let [[a, c], [b, d]] =
            [[a, c], [b, d]].map(|four| self.merge(self.merge(four, 4, 0x0f), 2, 0x33));
        let (falling, rising) = (self.merge([a, b], 1, 0x55), self.merge([c, d], 1, 0x55));
        let backwards = cast([15u8, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
        let [low, high] = falling.map(|half| registers!(vqtbl1q_u8(half, backwards)));
        planes[0] = cast([[high, low], rising]);
    }

    #[inline(always)]
    fn spare(self, planes: &[Slab], falling: usize, rising: usize) -> uint8x16_t {
        let bytes: &[u8; 64] = cast_ref(&planes[0]);
        let falling = pod_read_unaligned(&bytes[falling..][..16]);
        let rising = pod_read_unaligned(&bytes[32 + rising..][..16]);
        registers!(vmvnq_u8(vorrq_u8(falling, rising)))
    }

    #[inline(always)]
    fn picker(self, rows: [[u8; 2]; PAIRS]) -> uint8x16_t {
        cast(lanes_of(rows))
    }

    #[inline(always)]
    fn pick(self, rows: uint8x16_t, picker: uint8x16_t) -> uint8x16_t {
        registers!(vqtbl1q_u8(rows, picker))
    }

    #[inline(always)]
    fn count_common(self, sum: uint8x16_t, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t {
        registers!(vaddq_u8(sum, vcntq_u8(vandq_u8(a, b))))
    }

    #[inline(always)]
    fn gate(self, lanes: [[bool; 2]; PAIRS]) -> uint8x16_t {
        cast(lanes_of(lanes).map(u8::from))
    }

    #[inline(always)]
    fn add(self, cells: &mut [u32; PAIRS], sum: uint8x16_t, gate: uint8x16_t) {
        let [first, second]: [uint32x4_t; 2] = cast(*cells);
        registers! {
            let both = vmlal_high_u8(vmull_u8(vget_low_u8(sum), vget_low_u8(gate)), sum, gate);
            *cells = cast([vaddw_u16(first, vget_low_u16(both)), vaddw_high_u16(second, both)]);
        }
    }
}
