//! AVX2 and AVX-512. They differ only in the tally, where all else fits 256 bits.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Counters, Fields, Picker, Sixteen};
use crate::simd::tokens::{Avx2, Avx512};

/// For each set of eight words, the places of its members.
static PLACES: [[u32; 8]; 256] = {
    let (mut table, mut set) = ([[0; 8]; 256], 0);
    while set < 256 {
        let (mut rest, mut found) = (set, 0);
        while rest != 0 {
            table[set][found] = rest.trailing_zeros();
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        set += 1;
    }
    table
};

/// The picked fields, over and over.
#[inline(always)]
fn picked<const FIELDS: usize>(_: Avx2, a: Sixteen, picker: &Picker<FIELDS>) -> __m256i {
    // SAFETY: the token proves AVX2.
    unsafe {
        let halves = _mm256_shuffle_epi8(cast(a), cast(picker.sources));
        _mm256_or_si256(halves, _mm256_permute2x128_si256::<1>(halves, halves))
    }
}

/// Which plane each 64-bit word of a vector of counters belongs to.
#[inline(always)]
fn planes_of<const WORDS: usize, const FIELDS: usize>(vector: usize) -> [u64; WORDS] {
    std::array::from_fn(|word| ((vector * WORDS + word) * 4 / FIELDS) as u64)
}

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
    fn keep_nonempty(self, words: [u32; 8], to: &mut [u32; 8]) -> usize {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let low_fields = _mm256_and_si256(cast(words), _mm256_set1_epi32(0xffff));
            let nonempty = _mm256_cmpgt_epi32(low_fields, _mm256_setzero_si256());
            let kept = _mm256_movemask_ps(cast(nonempty)) as u8;
            *to = cast(_mm256_permutevar8x32_epi32(cast(words), cast(PLACES[usize::from(kept)])));
            kept.count_ones() as usize
        }
    }

    #[inline(always)]
    fn tally<const FIELDS: usize>(
        self,
        a: Sixteen,
        picker: &Picker<FIELDS>,
        counters: &mut Counters<FIELDS>,
    ) -> bool {
        let picked = picked(self, a, picker);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let mut any = _mm256_setzero_si256();
            for (vector, counts) in counters.as_vectors().iter_mut().enumerate() {
                let bits = _mm256_srlv_epi64(picked, cast(planes_of::<4, FIELDS>(vector)));
                *counts = _mm256_add_epi8(*counts, _mm256_and_si256(bits, _mm256_set1_epi8(1)));
                any = _mm256_or_si256(any, *counts);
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
    fn keep_nonempty(self, words: [u32; 8], to: &mut [u32; 8]) -> usize {
        self.avx2().keep_nonempty(words, to)
    }

    #[inline(always)]
    fn tally<const FIELDS: usize>(
        self,
        a: Sixteen,
        picker: &Picker<FIELDS>,
        counters: &mut Counters<FIELDS>,
    ) -> bool {
        let picked = picked(self.avx2(), a, picker);
        // SAFETY: `self` proves AVX-512 F and BW.
        unsafe {
            let (picked, mut any) = (_mm512_broadcast_i64x4(picked), _mm512_setzero_si512());
            for (vector, counts) in counters.as_vectors().iter_mut().enumerate() {
                let bits = _mm512_srlv_epi64(picked, cast(planes_of::<8, FIELDS>(vector)));
                *counts = _mm512_add_epi8(*counts, _mm512_and_si512(bits, _mm512_set1_epi8(1)));
                any = _mm512_or_si512(any, *counts);
            }
            _mm512_movepi8_mask(any) != 0
        }
    }
}
