//! Eight nodes in a word: four in each half of the register, with a byte for each lane.
//!
//! AVX2 counts bits by looking up four at a time. Planes are split into such nibbles once, when
//! they are read, and not again for each of the many counts that they take part in.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref, pod_read_unaligned};

use super::{PAIRS, Planes};
use crate::simd::slabs::Slab;
use crate::simd::tokens::Avx2;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only AVX2, which `self` proves.
        unsafe { $($code)* }
    };
}

impl Avx2 {
    /// One of the three steps of turning over. A byte starts with eight diagonals of one node, and
    /// each step leaves it half as many diagonals of twice as many nodes.
    ///
    /// It swaps the bits `low` of each byte of `b` with those that lie `BY` higher in `a`, and
    /// then interleaves their bytes within each half.
    #[inline(always)]
    fn merge<const BY: i32>(self, [a, b]: [__m256i; 2], low: i8) -> [__m256i; 2] {
        registers! {
            let differ = _mm256_xor_si256(_mm256_srli_epi64::<BY>(a), b);
            let differ = _mm256_and_si256(differ, _mm256_set1_epi8(low));
            let a = _mm256_xor_si256(a, _mm256_slli_epi64::<BY>(differ));
            let b = _mm256_xor_si256(b, differ);
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
    }

    /// Brings the four bytes of each pair in a sum together: the first lane's two, then the second's.
    /// A byte gains at most 4 from each of 48 words, so four of them add up within 16 bits.
    #[inline(always)]
    fn by_pair(self, sum: __m256i) -> __m256i {
        let by_turns = cast([[0u8, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15]; 2]);
        registers!(_mm256_shuffle_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(sum), by_turns))
    }
}

impl Planes for Avx2 {
    type Word = __m256i;

    const SLABS: usize = 1;
    const KEPT_WORDS: usize = 12;
    const SUM_WORDS: usize = 48;

    /// A slab of nodes becomes a slab of planes, with a byte for each diagonal. The first 32 are in
    /// reverse.
    #[inline(always)]
    fn turn_over(self, nodes: &[Slab], planes: &mut [Slab]) {
        let [a, b] = self.merge::<2>(self.merge::<4>(cast(nodes[0]), 0x0f), 0x33);
        // Each half now has four nodes. The last merge needs each four in a register of their own.
        let fours = registers! {
            let [a, b] = [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)];
            [_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)]
        };
        let [falling, rising] = self.merge::<1>(fours, 0x55);
        let backwards = cast([[15u8, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]; 2]);
        let [low, high]: [__m128i; 2] = cast(registers!(_mm256_shuffle_epi8(falling, backwards)));
        planes[0] = cast([cast([high, low]), rising]);
    }

    #[inline(always)]
    fn spare(self, planes: &[Slab], falling: usize, rising: usize) -> __m256i {
        let bytes: &[u8; 64] = cast_ref(&planes[0]);
        let falling = pod_read_unaligned(&bytes[falling..][..16]);
        let rising = pod_read_unaligned(&bytes[32 + rising..][..16]);
        registers! {
            let falling = _mm256_broadcastsi128_si256(falling);
            let taken = _mm256_or_si256(falling, _mm256_broadcastsi128_si256(rising));
            let nibbles = _mm256_srlv_epi64(taken, _mm256_setr_epi64x(0, 0, 4, 4));
            _mm256_andnot_si256(nibbles, _mm256_set1_epi8(0x0f))
        }
    }

    #[inline(always)]
    fn picker(self, rows: [[u8; 2]; PAIRS]) -> __m256i {
        cast([rows; 2])
    }

    #[inline(always)]
    fn pick(self, rows: __m256i, picker: __m256i) -> __m256i {
        registers!(_mm256_shuffle_epi8(rows, picker))
    }

    #[inline(always)]
    fn count_common(self, sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
        let of_nibble = cast([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
        registers!(_mm256_add_epi8(sum, _mm256_shuffle_epi8(of_nibble, _mm256_and_si256(a, b))))
    }

    #[inline(always)]
    fn gate(self, lanes: [[bool; 2]; PAIRS]) -> __m256i {
        cast(lanes.map(|pair| pair.map(|heeded| [u8::from(heeded); 2])))
    }

    #[inline(always)]
    fn add(self, cells: &mut [u32; PAIRS], sum: __m256i, gate: __m256i) {
        registers! {
            let lanes = _mm256_maddubs_epi16(self.by_pair(sum), gate);
            let both = _mm256_madd_epi16(lanes, _mm256_set1_epi16(1));
            *cells = cast(_mm256_add_epi32(cast(*cells), both));
        }
    }

    #[inline(always)]
    fn add_apart(self, cells: &mut [[u32; PAIRS]; 2], sum: __m256i, gates: [__m256i; 2]) {
        let sum = self.by_pair(sum);
        registers! {
            let first = _mm256_maddubs_epi16(sum, gates[0]);
            let second = _mm256_srli_epi32::<16>(_mm256_maddubs_epi16(sum, gates[1]));
            cells[0] = cast(_mm256_add_epi32(cast(cells[0]), first));
            cells[1] = cast(_mm256_add_epi32(cast(cells[1]), second));
        }
    }

    #[inline(always)]
    fn transpose(self, rows: [[u32; PAIRS]; PAIRS]) -> [[u32; PAIRS]; PAIRS] {
        let mut v: [__m256i; 8] = cast(rows);
        for i in 0..4 {
            [v[i], v[i + 4]] = registers!([
                _mm256_permute2x128_si256::<0x20>(v[i], v[i + 4]),
                _mm256_permute2x128_si256::<0x31>(v[i], v[i + 4]),
            ]);
        }
        // Within each half, two rounds of interleaving transpose four registers.
        for four in v.as_chunks_mut().0 {
            for _ in 0..2 {
                let [a, b, c, d] = *four;
                *four = registers!([
                    _mm256_unpacklo_epi32(a, c),
                    _mm256_unpackhi_epi32(a, c),
                    _mm256_unpacklo_epi32(b, d),
                    _mm256_unpackhi_epi32(b, d),
                ]);
            }
        }
        cast(v)
    }
}
