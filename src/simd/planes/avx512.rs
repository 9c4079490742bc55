//! 32 nodes in a word, with 32 bits for each lane.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::{PAIRS, Planes, lanes_of};
use crate::simd::slabs::{Slab, Slabs};
use crate::simd::tokens::Avx512;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only the features that `self` proves.
        unsafe { $($code)* }
    };
}

/// A register with the value of an expression for each of its lanes, which have 32 bits unless a
/// type is given.
macro_rules! each_lane {
    ($lane:ident => $value:expr) => {
        each_lane!($lane: u32 => $value)
    };
    ($lane:ident: $width:ty => $value:expr) => {
        cast::<[$width; 64 / size_of::<$width>()], __m512i>(
            const {
                let (mut lanes, mut $lane) = ([0; 64 / size_of::<$width>()], 0 as $width);
                while ($lane as usize) < lanes.len() {
                    lanes[$lane as usize] = $value;
                    $lane += 1;
                }
                lanes
            },
        )
    };
}

impl<const POPCOUNT: bool> Avx512<POPCOUNT> {
    /// The count of each lane that a gate heeds, and zero in the others.
    #[inline(always)]
    fn through_gate(self, sum: __m512i, gate: __m512i) -> __m512i {
        registers!(match POPCOUNT {
            true => _mm512_and_si512(sum, gate),
            false => _mm512_madd_epi16(_mm512_maddubs_epi16(sum, gate), _mm512_set1_epi16(1)),
        })
    }

    /// One step of a transposition: each lane swaps half its bits with the lane that is `BY` away.
    #[inline(always)]
    fn exchange<const BY: u32>(self, v: __m512i) -> __m512i {
        let turn = each_lane!(lane => if lane & BY == 0 { BY } else { 32 - BY });
        let kept = each_lane!(lane => (u32::MAX / ((1 << BY) + 1)) << (lane & BY));
        let other = registers!(_mm512_permutexvar_epi32(each_lane!(lane => lane ^ BY), v));
        self.select(kept, v, registers!(_mm512_rolv_epi32(other, turn)))
    }

    /// Transposes two matrices of 32 x 32 bits, one for each kind of diagonal, and reverses the
    /// planes of the first.
    #[inline(always)]
    fn turn_over_by_bits(self, [a, b, c, d]: [__m512i; 4]) -> [__m512i; 4] {
        let mut planes = [a; 4];
        let halves = [each_lane!(lane => 2 * lane), each_lane!(lane => 2 * lane + 1)];
        for (planes, half) in planes.chunks_exact_mut(2).zip(halves) {
            let low = self.splat(0x0000_ffff_0000_ffff);
            registers! {
                let first = _mm512_permutex2var_epi32(a, half, b);
                let second = _mm512_permutex2var_epi32(c, half, d);
                planes[0] = self.select(low, first, _mm512_slli_epi32::<16>(second));
                planes[1] = self.select(low, _mm512_srli_epi32::<16>(first), second);
            }
        }
        for v in &mut planes {
            *v = self.exchange::<1>(self.exchange::<2>(self.exchange::<4>(self.exchange::<8>(*v))));
        }
        let backwards = each_lane!(lane => 15 - lane);
        [planes[0], planes[1]] = registers!([
            _mm512_permutexvar_epi32(backwards, planes[1]),
            _mm512_permutexvar_epi32(backwards, planes[0]),
        ]);
        planes
    }

    /// Turns over each slab by itself, as eight matrices of 8 x 8 bits, and then interleaves the
    /// bytes of the four. Only for `POPCOUNT`, which proves VBMI and GFNI.
    #[inline(always)]
    fn turn_over_by_bytes(self, mut slabs: [__m512i; 4]) -> [__m512i; 4] {
        assert!(POPCOUNT);
        // The falling diagonals come out in reverse, both the bytes and the bits of each.
        let by_byte = each_lane!(i: u8 => i % 8 * 8 + if i < 32 { 3 - i / 8 } else { i / 8 });
        let bit = each_lane!(i: u8 => if i < 32 { 128 >> (i % 8) } else { 1 << (i % 8) });
        for slab in &mut slabs {
            let matrices = registers!(_mm512_permutexvar_epi8(by_byte, *slab));
            *slab = registers!(_mm512_gf2p8affine_epi64_epi8::<0>(bit, matrices));
        }
        let bytes =
            [each_lane!(i: u8 => i % 2 * 64 + i / 2), each_lane!(i: u8 => i % 2 * 64 + i / 2 + 32)];
        let words = [
            each_lane!(i: u16 => i % 2 * 32 + i / 2),
            each_lane!(i: u16 => i % 2 * 32 + i / 2 + 16),
        ];
        let [a, b, c, d] = slabs;
        for (planes, bytes) in slabs.chunks_exact_mut(2).zip(bytes) {
            registers! {
                let first = _mm512_permutex2var_epi8(a, bytes, b);
                let second = _mm512_permutex2var_epi8(c, bytes, d);
                planes[0] = _mm512_permutex2var_epi16(first, words[0], second);
                planes[1] = _mm512_permutex2var_epi16(first, words[1], second);
            }
        }
        slabs
    }
}

impl<const POPCOUNT: bool> Planes for Avx512<POPCOUNT> {
    type Word = __m512i;

    const SLABS: usize = 4;
    const KEPT_WORDS: usize = 24;
    const SUM_WORDS: usize = 24;

    #[inline(always)]
    fn turn_over(self, nodes: &[Slab], planes: &mut [Slab]) {
        let nodes = pod_read_unaligned(cast_slice(&nodes[..4]));
        let turned = match POPCOUNT {
            true => self.turn_over_by_bytes(nodes),
            false => self.turn_over_by_bits(nodes),
        };
        planes[..4].copy_from_slice(cast_slice(&turned));
    }

    #[inline(always)]
    fn spare(self, planes: &[Slab], falling: usize, rising: usize) -> __m512i {
        let planes: &[u32] = cast_slice(&planes[..4]);
        let falling = pod_read_unaligned(cast_slice(&planes[falling..][..16]));
        let rising = pod_read_unaligned(cast_slice(&planes[32 + rising..][..16]));
        self.xor(self.or(falling, rising), self.splat(u64::MAX))
    }

    #[inline(always)]
    fn picker(self, rows: [[u8; 2]; PAIRS]) -> __m512i {
        cast(lanes_of(rows).map(u32::from))
    }

    #[inline(always)]
    fn pick(self, rows: __m512i, picker: __m512i) -> __m512i {
        registers!(_mm512_permutexvar_epi32(picker, rows))
    }

    /// Without native counts, each byte of a lane has a sum of its own.
    #[inline(always)]
    fn count_common(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        let both = self.and(a, b);
        registers! {
            let ones = if POPCOUNT { _mm512_popcnt_epi32(both) } else { self.popcount_bytes(both) };
            _mm512_add_epi32(sum, ones)
        }
    }

    #[inline(always)]
    fn gate(self, lanes: [[bool; 2]; PAIRS]) -> __m512i {
        let open = if POPCOUNT { u32::MAX } else { 0x0101_0101 };
        cast(lanes_of(lanes).map(|heeded| u32::from(heeded) * open))
    }

    #[inline(always)]
    fn add(self, cells: &mut [u32; PAIRS], sum: __m512i, gate: __m512i) {
        let [first, second]: [__m256i; 2] = cast(self.through_gate(sum, gate));
        *cells = cast(registers!(_mm256_add_epi32(cast(*cells), _mm256_add_epi32(first, second))));
    }

    #[inline(always)]
    fn add_apart(self, cells: &mut [[u32; PAIRS]; 2], sum: __m512i, gates: [__m512i; 2]) {
        let lanes = self.through_gate(sum, self.or(gates[0], gates[1]));
        *cells = cast(registers!(_mm512_add_epi32(cast(*cells), lanes)));
    }

    #[inline(always)]
    fn transpose(self, rows: [[u32; PAIRS]; PAIRS]) -> [[u32; PAIRS]; PAIRS] {
        self.avx2().transpose(rows)
    }
}
