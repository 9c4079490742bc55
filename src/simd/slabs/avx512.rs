//! A slab in one AVX-512 register. F and BW are enough; BITALG adds a native byte popcount.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut};

use super::{Quarter, Slab, Slabs, transpose_by_interleaving};
use crate::simd::tokens::Avx512;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only the CPU's features, which `detect` found before it made `self`.
        unsafe { $($code)* }
    };
}

impl<const POPCOUNT: bool> Slabs for Avx512<POPCOUNT> {
    type V = __m512i;

    const TWO_SLABS: bool = true;
    const NATIVE_POPCOUNT: bool = POPCOUNT;

    #[inline(always)]
    fn load(self, slab: &Slab) -> __m512i {
        cast(*slab)
    }

    #[inline(always)]
    fn store(self, v: __m512i) -> Slab {
        cast(v)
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
        if POPCOUNT {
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
    fn transpose_halves(self, slabs: &mut [Slab; 8]) {
        transpose_by_interleaving::<__m512i, 1>(
            cast_mut(slabs),
            #[inline(always)]
            |a, b| registers!([_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)]),
        );
    }

    #[inline(always)]
    fn load_quarters(self, [a, b, c, d]: [&Quarter; 4]) -> Self::V {
        registers! {
            let first_two = _mm512_castsi256_si512(_mm256_set_m128i(cast(*b), cast(*a)));
            _mm512_inserti32x4::<3>(_mm512_inserti32x4::<2>(first_two, cast(*c)), cast(*d))
        }
    }

    #[inline(always)]
    fn nonzero_words(self, v: __m512i) -> u8 {
        registers!(_mm512_test_epi64_mask(v, v))
    }

    #[inline(always)]
    fn byte_times<const SLABS: usize>(self, word: u64, index: usize) -> usize {
        // One instruction in place of three. Some CPUs without AVX-512 are very slow at it.
        let scale = 8 * SLABS as u64;
        let picked = registers!(_pext_u64(
            word.wrapping_mul(scale),
            (255 << (8 * index)) * scale + scale - 1
        ));
        (picked % (256 * scale)) as usize
    }

    #[inline(always)]
    fn any(self, v: __m512i) -> bool {
        registers!(_mm512_test_epi32_mask(v, v) != 0)
    }

    #[inline(always)]
    fn keep_words(self, words: &Slab, masks: &Slab, taken: u64, out: &mut [u64; 8]) -> usize {
        let keep = !self.nonzero_words(self.and(self.load(masks), self.splat(taken)));
        // In a register, since Zen 4 is slow at compressing to memory.
        *out = self.store(registers!(_mm512_maskz_compress_epi64(keep, self.load(words)))).0;
        keep.count_ones() as usize
    }
}
