//! Sixteen lanes, with AVX-512 F.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::Lanes;
use crate::simd::tokens::Avx512;

impl<const POPCOUNT: bool> Lanes for Avx512<POPCOUNT> {
    const WIDTH: usize = 16;
    type Vector = __m512i;
    type Mask = __mmask16;
    type Packing = __m512i;

    #[inline(always)]
    fn splat(self, value: u32) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_set1_epi32(value as i32) }
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> __m512i {
        // SAFETY: `self` proves AVX-512 F, and the slice holds a whole vector.
        unsafe { _mm512_loadu_si512(from[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, to: &mut [u32]) {
        // SAFETY: `self` proves AVX-512 F, and the slice holds a whole vector.
        unsafe { _mm512_storeu_si512(to[..16].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn without(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_andnot_si512(b, a) }
    }

    #[inline(always)]
    fn decrement(self, a: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_sub_epi32(a, self.splat(1)) }
    }

    #[inline(always)]
    fn shift_up(self, a: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_slli_epi32::<1>(a) }
    }

    #[inline(always)]
    fn shift_down(self, a: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_srli_epi32::<1>(a) }
    }

    #[inline(always)]
    fn shift_left(self, a: __m512i, by: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_sllv_epi32(a, by) }
    }

    #[inline(always)]
    fn shift_right(self, a: __m512i, by: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_srlv_epi32(a, by) }
    }

    #[inline(always)]
    fn nonzero(self, a: __m512i) -> __mmask16 {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_test_epi32_mask(a, a) }
    }

    #[inline(always)]
    fn both(self, a: __mmask16, b: __mmask16) -> __mmask16 {
        a & b
    }

    /// One compression of the lane numbers serves four permutations, which cost half as much.
    #[inline(always)]
    fn packing(self, mask: __mmask16) -> (__m512i, usize) {
        // SAFETY: `self` proves AVX-512 F.
        let sources = unsafe {
            let numbers = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            _mm512_mask_compress_epi32(numbers, mask, numbers)
        };
        (sources, mask.count_ones() as usize)
    }

    #[inline(always)]
    fn pack(self, a: __m512i, sources: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_permutexvar_epi32(sources, a) }
    }

    #[inline(always)]
    fn zip(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        // SAFETY: `self` proves AVX-512 F.
        unsafe {
            let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let high = _mm512_add_epi32(low, self.splat(8));
            [_mm512_permutex2var_epi32(a, low, b), _mm512_permutex2var_epi32(a, high, b)]
        }
    }
}
