//! A line in four NEON registers. This file is built only where the target always has NEON.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::portable::Portable;
use super::{Backend, Line};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only NEON, which the target has.
        unsafe { $($code)* }
    };
}

/// Evaluates an expression for each of the four registers of a line.
macro_rules! each {
    ($i:ident => $code:expr) => {
        registers!([
            {
                let $i = 0;
                $code
            },
            {
                let $i = 1;
                $code
            },
            {
                let $i = 2;
                $code
            },
            {
                let $i = 3;
                $code
            },
        ])
    };
}

/// Applies an intrinsic on 16-bit lanes to each register of two lines.
macro_rules! on_halves {
    ($intrinsic:ident, $a:expr, $b:expr) => {
        each!(i => vreinterpretq_u8_u16($intrinsic(vreinterpretq_u16_u8($a[i]), vreinterpretq_u16_u8($b[i]))))
    };
}

type Quad = [uint8x16_t; 4];

impl Backend for Neon {
    type V = Quad;

    const TWO_LINES: bool = false;
    const NATIVE_POPCOUNT: bool = true;

    #[inline(always)]
    fn enable<R>(self, hot_loop: impl FnOnce() -> R) -> R {
        Portable.enable(hot_loop)
    }

    #[inline(always)]
    fn load(self, line: &Line) -> Quad {
        // SAFETY: both types are 64 bytes in which every pattern is valid.
        unsafe { transmute(*line) }
    }

    #[inline(always)]
    fn store(self, v: Quad) -> Line {
        // SAFETY: both types are 64 bytes in which every pattern is valid.
        unsafe { transmute(v) }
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
        on_halves!(vaddq_u16, a, b)
    }

    #[inline(always)]
    fn split_halves(self, v: Quad) -> [Quad; 2] {
        [each!(i => vtrn1q_u8(v[i], vdupq_n_u8(0))), each!(i => vtrn2q_u8(v[i], vdupq_n_u8(0)))]
    }

    #[inline(always)]
    fn interleave_halves(self, a: Quad, b: Quad) -> [Quad; 2] {
        [on_halves!(vzip1q_u16, a, b), on_halves!(vzip2q_u16, a, b)]
    }

    #[inline(always)]
    fn transpose_quarters(self, [a, b, c, d]: [Quad; 4]) -> [Quad; 4] {
        std::array::from_fn(|i| [a[i], b[i], c[i], d[i]])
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

    #[inline(always)]
    fn compress_words(self, line: &Line, keep: u8, out: &mut [u64; 8]) {
        Portable.compress_words(line, keep, out);
    }
}
