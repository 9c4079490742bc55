//! AVX2 and AVX-512. They differ only in the tally, where all else fits 256 bits.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut};

use super::{Counters, Eight, Fields, Picker, Sixteen};
use crate::simd::tokens::{Avx2, Avx512};

impl Fields for Avx2 {
    #[inline(always)]
    fn common(self, a: &Sixteen, b: &Sixteen) -> Sixteen {
        // SAFETY: `self` proves AVX2.
        cast(unsafe { _mm256_and_si256(cast(*a), cast(*b)) })
    }

    #[inline(always)]
    fn count_empty(self, a: &Sixteen, among: &Sixteen) -> u32 {
        // SAFETY: `self` proves AVX2.
        let bytes = unsafe {
            let empty = _mm256_cmpeq_epi16(cast(*a), _mm256_setzero_si256());
            _mm256_movemask_epi8(_mm256_and_si256(empty, cast(*among)))
        };
        bytes.count_ones() / 2
    }

    #[inline(always)]
    fn pick(self, a: &Sixteen, picker: &Picker) -> Eight {
        let ([low, high], [from_low, from_high]): ([__m128i; 2], [__m128i; 2]) =
            (cast(*a), cast(picker.sources));
        // SAFETY: `self` proves AVX2.
        cast(unsafe {
            _mm_or_si128(_mm_shuffle_epi8(low, from_low), _mm_shuffle_epi8(high, from_high))
        })
    }

    #[inline(always)]
    fn tally(self, a: Eight, b: &Eight, counters: &mut Counters) -> bool {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let twice = _mm256_broadcastsi128_si256(_mm_and_si128(cast(a), cast(*b)));
            let mut bits = _mm256_srlv_epi64(twice, _mm256_setr_epi64x(0, 0, 1, 1));
            let mut any = _mm256_setzero_si256();
            for planes in cast_mut::<_, [__m256i; 4]>(counters) {
                *planes = _mm256_add_epi8(*planes, _mm256_and_si256(bits, _mm256_set1_epi8(1)));
                any = _mm256_or_si256(any, *planes);
                bits = _mm256_srli_epi64::<2>(bits);
            }
            _mm256_movemask_epi8(any) != 0
        }
    }
}

impl<const POPCOUNT: bool> Fields for Avx512<POPCOUNT> {
    #[inline(always)]
    fn common(self, a: &Sixteen, b: &Sixteen) -> Sixteen {
        self.avx2().common(a, b)
    }

    #[inline(always)]
    fn count_empty(self, a: &Sixteen, among: &Sixteen) -> u32 {
        self.avx2().count_empty(a, among)
    }

    #[inline(always)]
    fn pick(self, a: &Sixteen, picker: &Picker) -> Eight {
        self.avx2().pick(a, picker)
    }

    #[inline(always)]
    fn tally(self, a: Eight, b: &Eight, counters: &mut Counters) -> bool {
        // SAFETY: `self` proves AVX-512 F and BW.
        unsafe {
            let four_times = _mm512_broadcast_i32x4(_mm_and_si128(cast(a), cast(*b)));
            let mut bits = _mm512_srlv_epi64(four_times, _mm512_setr_epi64(0, 0, 1, 1, 2, 2, 3, 3));
            let mut any = _mm512_setzero_si512();
            for planes in cast_mut::<_, [__m512i; 2]>(counters) {
                *planes = _mm512_add_epi8(*planes, _mm512_and_si512(bits, _mm512_set1_epi8(1)));
                any = _mm512_or_si512(any, *planes);
                bits = _mm512_srli_epi64::<4>(bits);
            }
            _mm512_movepi8_mask(any) != 0
        }
    }
}
