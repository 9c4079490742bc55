//! Eight lanes, with AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::Lanes;
use crate::simd::tokens::Avx2;

/// For each set of lanes that are left out, the numbers of the others. AVX2 cannot compress.
/// They are bytes, so that the table leaves the first cache to the nodes.
static SOURCES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut left_out = 0;
    while left_out < 256 {
        let (mut lane, mut kept) = (0, 0);
        while lane < 8 {
            if left_out >> lane & 1 == 0 {
                table[left_out][kept] = lane as u8;
                kept += 1;
            }
            lane += 1;
        }
        left_out += 1;
    }
    table
};

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    type Vector = __m256i;
    /// Zero in the lanes that are left out, and anything else in the others.
    type Mask = __m256i;
    type Packing = __m256i;

    #[inline(always)]
    fn splat(self, value: u32) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi32(value as i32) }
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the slice holds a whole vector.
        unsafe { _mm256_loadu_si256(from[..8].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m256i, to: &mut [u32]) {
        // SAFETY: `self` proves AVX2, and the slice holds a whole vector.
        unsafe { _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn without(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_andnot_si256(b, a) }
    }

    #[inline(always)]
    fn decrement(self, a: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_sub_epi32(a, self.splat(1)) }
    }

    #[inline(always)]
    fn shift_up(self, a: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_slli_epi32::<1>(a) }
    }

    #[inline(always)]
    fn shift_down(self, a: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_srli_epi32::<1>(a) }
    }

    #[inline(always)]
    fn shift_left(self, a: __m256i, by: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_sllv_epi32(a, by) }
    }

    #[inline(always)]
    fn shift_right(self, a: __m256i, by: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_srlv_epi32(a, by) }
    }

    #[inline(always)]
    fn nonzero(self, a: __m256i) -> __m256i {
        a
    }

    #[inline(always)]
    fn both(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_min_epu32(a, b) }
    }

    #[inline(always)]
    fn packing(self, mask: __m256i) -> (__m256i, usize) {
        // SAFETY: `self` proves AVX2.
        let left_out = unsafe {
            let zeros = _mm256_cmpeq_epi32(mask, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(zeros)) as u8
        };
        let bytes = i64::from_le_bytes(SOURCES[usize::from(left_out)]);
        // SAFETY: `self` proves AVX2.
        let sources = unsafe { _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes)) };
        (sources, left_out.count_zeros() as usize)
    }

    #[inline(always)]
    fn pack(self, a: __m256i, sources: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_permutevar8x32_epi32(a, sources) }
    }

    #[inline(always)]
    fn zip(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (low, high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            [
                _mm256_permute2x128_si256::<0x20>(low, high),
                _mm256_permute2x128_si256::<0x31>(low, high),
            ]
        }
    }
}
