//! A slab in four NEON registers. This file is built only where the target always has NEON.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_mut};

use super::{Quarter, Slab, Slabs, transpose_by_interleaving};
use crate::simd::tokens::Neon;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only NEON, which the target has.
        unsafe { $($code)* }
    };
}

/// Evaluates an expression for each of the four registers of a slab.
macro_rules! each {
    ($i:ident => $code:expr) => {
        registers!([each!(@ $i = 0, $code), each!(@ $i = 1, $code), each!(@ $i = 2, $code), each!(@ $i = 3, $code)])
    };
    (@ $i:ident = $index:literal, $code:expr) => {{
        let $i = $index;
        $code
    }};
}

type Quad = [uint8x16_t; 4];

impl Slabs for Neon {
    type V = Quad;

    const TWO_SLABS: bool = false;
    const NATIVE_POPCOUNT: bool = true;

    #[inline(always)]
    fn load(self, slab: &Slab) -> Quad {
        cast(*slab)
    }

    #[inline(always)]
    fn store(self, v: Quad) -> Slab {
        cast(v)
    }

    #[inline(always)]
    fn and(self, a: Quad, b: Quad) -> Quad {
        each!(i => vandq_u8(a[i], b[i]))
    }

    #[inline(always)]
    fn or(self, a: Quad, b: Quad) -> Quad {
        each!(i => vorrq_u8(a[i], b[i]))
    }

    #[inline(always)]
    fn xor(self, a: Quad, b: Quad) -> Quad {
        each!(i => veorq_u8(a[i], b[i]))
    }

    #[inline(always)]
    fn popcount_bytes(self, v: Quad) -> Quad {
        each!(i => vcntq_u8(v[i]))
    }

    #[inline(always)]
    fn add_bytes(self, a: Quad, b: Quad) -> Quad {
        each!(i => vqaddq_u8(a[i], b[i]))
    }

    #[inline(always)]
    fn max_bytes(self, a: Quad, b: Quad) -> Quad {
        each!(i => vmaxq_u8(a[i], b[i]))
    }

    #[inline(always)]
    fn add_halves(self, a: Quad, b: Quad) -> Quad {
        each!(i => cast(vaddq_u16(cast(a[i]), cast(b[i]))))
    }

    #[inline(always)]
    fn split_halves(self, v: Quad) -> [Quad; 2] {
        [each!(i => vtrn1q_u8(v[i], vdupq_n_u8(0))), each!(i => vtrn2q_u8(v[i], vdupq_n_u8(0)))]
    }

    #[inline(always)]
    fn transpose_halves(self, slabs: &mut [Slab; 8]) {
        transpose_by_interleaving::<uint16x8_t, 4>(
            cast_mut(slabs),
            #[inline(always)]
            |a, b| registers!([vzip1q_u16(a, b), vzip2q_u16(a, b)]),
        );
    }

    #[inline(always)]
    fn load_quarters(self, [a, b, c, d]: [&Quarter; 4]) -> Self::V {
        [cast(*a), cast(*b), cast(*c), cast(*d)]
    }

    #[inline(always)]
    fn nonzero_words(self, v: Quad) -> u8 {
        registers! {
            // Three rounds of pairwise maxima leave one byte for each word.
            let quarters = vpmaxq_u8(vpmaxq_u8(v[0], v[1]), vpmaxq_u8(v[2], v[3]));
            let words = vget_low_u8(vpmaxq_u8(quarters, quarters));
            vaddv_u8(vand_u8(vtst_u8(words, words), vcreate_u8(0x8040_2010_0804_0201)))
        }
    }

    #[inline(always)]
    fn any(self, v: Quad) -> bool {
        registers! {
            let either = vorrq_u8(vorrq_u8(v[0], v[1]), vorrq_u8(v[2], v[3]));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpmaxq_u8(either, either))) != 0
        }
    }
}
