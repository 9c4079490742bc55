//! A slab in two AVX2 registers.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut};

use super::{Quarter, Slab, Slabs, transpose_by_interleaving};
use crate::simd::tokens::Avx2;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only AVX2, which `detect` found before it made `self`.
        unsafe { $($code)* }
    };
}

/// Applies an intrinsic to both registers of its operands.
macro_rules! both {
    ($intrinsic:expr, $($v:expr),+) => {
        registers!([$intrinsic($($v[0]),+), $intrinsic($($v[1]),+)])
    };
}

/// For each choice of four words, the 32-bit indices that bring them to the front.
static GATHER_KEPT: [[u32; 8]; 16] = {
    let mut orders = [[0; 8]; 16];
    let mut choice = 0;
    while choice < 16 {
        let (mut rest, mut at) = (choice as u32, 0);
        while rest != 0 {
            orders[choice][at] = 2 * rest.trailing_zeros();
            orders[choice][at + 1] = 2 * rest.trailing_zeros() + 1;
            (rest, at) = (rest & (rest - 1), at + 2);
        }
        choice += 1;
    }
    orders
};

type Pair = [__m256i; 2];

impl Slabs for Avx2 {
    type V = Pair;

    const TWO_SLABS: bool = false;
    const NATIVE_POPCOUNT: bool = false;

    #[inline(always)]
    fn load(self, slab: &Slab) -> Pair {
        cast(*slab)
    }

    #[inline(always)]
    fn store(self, v: Pair) -> Slab {
        cast(v)
    }

    #[inline(always)]
    fn and(self, a: Pair, b: Pair) -> Pair {
        both!(_mm256_and_si256, a, b)
    }

    #[inline(always)]
    fn or(self, a: Pair, b: Pair) -> Pair {
        both!(_mm256_or_si256, a, b)
    }

    #[inline(always)]
    fn xor(self, a: Pair, b: Pair) -> Pair {
        both!(_mm256_xor_si256, a, b)
    }

    #[inline(always)]
    fn popcount_bytes(self, v: Pair) -> Pair {
        let of_nibble = [registers!(_mm256_broadcastsi128_si256(_mm_setr_epi8(
            0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4
        ))); 2];
        let nibble = self.splat(0x0f0f_0f0f_0f0f_0f0f);
        let (low, high) = (self.and(v, nibble), self.and(both!(_mm256_srli_epi16::<4>, v), nibble));
        let low = both!(_mm256_shuffle_epi8, of_nibble, low);
        let high = both!(_mm256_shuffle_epi8, of_nibble, high);
        both!(_mm256_add_epi8, low, high)
    }

    #[inline(always)]
    fn add_bytes(self, a: Pair, b: Pair) -> Pair {
        both!(_mm256_adds_epu8, a, b)
    }

    #[inline(always)]
    fn max_bytes(self, a: Pair, b: Pair) -> Pair {
        both!(_mm256_max_epu8, a, b)
    }

    #[inline(always)]
    fn add_halves(self, a: Pair, b: Pair) -> Pair {
        both!(_mm256_add_epi16, a, b)
    }

    #[inline(always)]
    fn split_halves(self, v: Pair) -> [Pair; 2] {
        [self.and(v, self.splat(0x00ff_00ff_00ff_00ff)), both!(_mm256_srli_epi16::<8>, v)]
    }

    #[inline(always)]
    fn transpose_halves(self, slabs: &mut [Slab; 8]) {
        transpose_by_interleaving::<__m256i, 2>(
            cast_mut(slabs),
            #[inline(always)]
            |a, b| registers!([_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)]),
        );
    }

    #[inline(always)]
    fn load_quarters(self, [a, b, c, d]: [&Quarter; 4]) -> Self::V {
        registers!([_mm256_set_m128i(cast(*b), cast(*a)), _mm256_set_m128i(cast(*d), cast(*c))])
    }

    #[inline(always)]
    fn nonzero_words(self, v: Pair) -> u8 {
        let [low, high] = self.zero_words(v);
        !(low | high << 4) as u8
    }

    #[inline(always)]
    fn any(self, v: Pair) -> bool {
        registers! {
            let either = _mm256_or_si256(v[0], v[1]);
            _mm256_testz_si256(either, either) == 0
        }
    }

    #[inline(always)]
    fn keep_words(self, words: &Slab, masks: &Slab, taken: u64, out: &mut [u64; 8]) -> usize {
        let keep = self.zero_words(self.and(self.load(masks), self.splat(taken)));
        let order = self.load(&cast([GATHER_KEPT[keep[0]], GATHER_KEPT[keep[1]]]));
        let Slab(kept) = self.store(both!(_mm256_permutevar8x32_epi32, self.load(words), order));
        let low = keep[0].count_ones() as usize;
        out[..4].copy_from_slice(&kept[..4]);
        out[low..][..4].copy_from_slice(&kept[4..]);
        low + keep[1].count_ones() as usize
    }
}

impl Avx2 {
    /// Four bits for each register.
    #[inline(always)]
    fn zero_words(self, v: Pair) -> [usize; 2] {
        let zero = self.splat(0);
        let is_zero = both!(_mm256_cmpeq_epi64, v, zero);
        let is_zero = both!(_mm256_castsi256_pd, is_zero);
        let [low, high] = both!(_mm256_movemask_pd, is_zero);
        [low as usize & 15, high as usize & 15]
    }
}
