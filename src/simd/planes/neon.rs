//! Eight nodes in a word, with a byte for each lane.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_ref, pod_read_unaligned};

use super::{PAIRS, Planes, lanes_of, turn_over_bytes};
use crate::simd::slabs::Slab;
use crate::simd::tokens::Neon;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only NEON, which the target has.
        unsafe { $($code)* }
    };
}

impl Planes for Neon {
    type Word = uint8x16_t;

    const SLABS: usize = 1;
    const KEPT_WORDS: usize = 24;
    const SUM_WORDS: usize = 24;

    /// Each slab of nodes becomes a slab of planes, with a byte for each diagonal. The first 32
    /// are in reverse.
    #[inline(always)]
    fn turn_over(self, nodes: [Slab; 4]) -> [Slab; 4] {
        let mut slabs: [[[uint64x2_t; 4]; 2]; 2] = cast(nodes);
        for [one, other] in &mut slabs {
            // Register i gets node i of two slabs.
            let mut v = [one[0]; 8];
            for i in 0..4 {
                v[2 * i] = registers!(vzip1q_u64(one[i], other[i]));
                v[2 * i + 1] = registers!(vzip2q_u64(one[i], other[i]));
            }
            let v = turn_over_bytes(
                v,
                #[inline(always)]
                |a, b, shift, low| {
                    registers! {
                        let (low, shift) = (cast(vdupq_n_u8(low)), vdupq_n_s64(shift.into()));
                        let (raised, lowered) = (vshlq_u64(b, shift), vshlq_u64(a, vnegq_s64(shift)));
                        [vbslq_u64(low, a, raised), vbslq_u64(low, lowered, b)]
                    }
                },
                #[inline(always)]
                |a, b, bytes| {
                    registers!(match bytes {
                        1 => cast([vzip1q_u8(cast(a), cast(b)), vzip2q_u8(cast(a), cast(b))]),
                        2 => cast([vzip1q_u16(cast(a), cast(b)), vzip2q_u16(cast(a), cast(b))]),
                        _ => cast([vzip1q_u32(cast(a), cast(b)), vzip2q_u32(cast(a), cast(b))]),
                    })
                },
            );
            let backwards = cast([15u8, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
            let reversed = |v: uint64x2_t| cast(registers!(vqtbl1q_u8(cast(v), backwards)));
            *one = [reversed(v[1]), reversed(v[0]), v[2], v[3]];
            *other = [reversed(v[5]), reversed(v[4]), v[6], v[7]];
        }
        cast(slabs)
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
