//! A line in one AVX-512 register. F and BW are enough; BITALG adds a native byte popcount.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Backend, Line};
use crate::simd::Simd;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512<const BITALG: bool>(());

impl<const BITALG: bool> Avx512<BITALG> {
    pub fn detect() -> Option<Self> {
        let popcount = !BITALG || is_x86_feature_detected!("avx512bitalg");
        (Simd::Avx512.is_available() && popcount).then_some(Avx512(()))
    }
}

#[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2,popcnt")]
fn with_avx512<R>(hot_loop: impl FnOnce() -> R) -> R {
    hot_loop()
}

#[target_feature(enable = "avx512f,avx512bw,avx512bitalg,bmi1,bmi2,popcnt")]
fn with_bitalg<R>(hot_loop: impl FnOnce() -> R) -> R {
    hot_loop()
}

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only the CPU's features, which `detect` found before it made `self`.
        unsafe { $($code)* }
    };
}

impl<const BITALG: bool> Backend for Avx512<BITALG> {
    type V = __m512i;

    const TWO_LINES: bool = true;
    const NATIVE_POPCOUNT: bool = BITALG;

    #[inline(always)]
    fn enable<R>(self, hot_loop: impl FnOnce() -> R) -> R {
        // SAFETY: `detect` found these features before it made `self`.
        unsafe { if BITALG { with_bitalg(hot_loop) } else { with_avx512(hot_loop) } }
    }

    #[inline(always)]
    fn load(self, line: &Line) -> __m512i {
        // SAFETY: both types are 64 bytes in which every pattern is valid.
        unsafe { transmute(*line) }
    }

    #[inline(always)]
    fn store(self, v: __m512i) -> Line {
        // SAFETY: both types are 64 bytes in which every pattern is valid.
        unsafe { transmute(v) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        registers!(_mm512_and_si512(a, b))
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        registers!(_mm512_or_si512(a, b))
    }

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        registers!(_mm512_xor_si512(a, b))
    }

    #[inline(always)]
    fn add_bits(self, a: __m512i, b: __m512i, c: __m512i) -> [__m512i; 2] {
        const PARITY: i32 = 0x96;
        const MAJORITY: i32 = 0xe8;
        registers!([
            _mm512_ternarylogic_epi64::<PARITY>(a, b, c),
            _mm512_ternarylogic_epi64::<MAJORITY>(a, b, c),
        ])
    }

    #[inline(always)]
    fn popcount_bytes(self, v: __m512i) -> __m512i {
        if BITALG {
            return registers!(_mm512_popcnt_epi8(v));
        }
        registers! {
            let of_nibble = _mm512_broadcast_i32x4(
                _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4),
            );
            let low = _mm512_and_si512(v, _mm512_set1_epi8(15));
            let high = _mm512_and_si512(_mm512_srli_epi16::<4>(v), _mm512_set1_epi8(15));
            _mm512_add_epi8(_mm512_shuffle_epi8(of_nibble, low), _mm512_shuffle_epi8(of_nibble, high))
        }
    }

    #[inline(always)]
    fn add_bytes(self, a: __m512i, b: __m512i) -> __m512i {
        registers!(_mm512_adds_epu8(a, b))
    }

    #[inline(always)]
    fn max_bytes(self, a: __m512i, b: __m512i) -> __m512i {
        registers!(_mm512_max_epu8(a, b))
    }

    #[inline(always)]
    fn add_halves(self, a: __m512i, b: __m512i) -> __m512i {
        registers!(_mm512_add_epi16(a, b))
    }

    #[inline(always)]
    fn split_halves(self, v: __m512i) -> [__m512i; 2] {
        registers!([_mm512_and_si512(v, _mm512_set1_epi16(255)), _mm512_srli_epi16::<8>(v)])
    }

    #[inline(always)]
    fn interleave_halves(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        registers!([_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)])
    }

    #[inline(always)]
    fn transpose_quarters(self, [a, b, c, d]: [__m512i; 4]) -> [__m512i; 4] {
        const EVEN: i32 = 0b10_00_10_00;
        const ODD: i32 = 0b11_01_11_01;
        registers! {
            let (ab_even, ab_odd) = (_mm512_shuffle_i64x2::<EVEN>(a, b), _mm512_shuffle_i64x2::<ODD>(a, b));
            let (cd_even, cd_odd) = (_mm512_shuffle_i64x2::<EVEN>(c, d), _mm512_shuffle_i64x2::<ODD>(c, d));
            [
                _mm512_shuffle_i64x2::<EVEN>(ab_even, cd_even),
                _mm512_shuffle_i64x2::<EVEN>(ab_odd, cd_odd),
                _mm512_shuffle_i64x2::<ODD>(ab_even, cd_even),
                _mm512_shuffle_i64x2::<ODD>(ab_odd, cd_odd),
            ]
        }
    }

    #[inline(always)]
    fn nonzero_words(self, v: __m512i) -> u8 {
        registers!(_mm512_test_epi64_mask(v, v))
    }

    #[inline(always)]
    fn any(self, v: __m512i) -> bool {
        registers!(_mm512_test_epi32_mask(v, v) != 0)
    }

    #[inline(always)]
    fn compress_words(self, line: &Line, keep: u8, out: &mut [u64; 8]) {
        // In a register, since Zen 4 is slow at compressing to memory.
        *out = self.store(registers!(_mm512_maskz_compress_epi64(keep, self.load(line)))).0;
    }
}
