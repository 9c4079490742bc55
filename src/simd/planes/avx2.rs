//! Eight nodes in a word: four in each half of the register, with a byte for each lane.
//!
//! AVX2 counts bits by looking up four at a time. Planes are split into such nibbles once, when
//! they are read, and not again for each of the many counts that they take part in.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref, pod_read_unaligned};

use super::{PAIRS, Planes, turn_over_bytes};
use crate::simd::slabs::Slab;
use crate::simd::tokens::Avx2;

/// Runs intrinsics that touch no memory.
macro_rules! registers {
    ($($code:tt)*) => {
        // SAFETY: these need only AVX2, which `self` proves.
        unsafe { $($code)* }
    };
}

impl Planes for Avx2 {
    type Word = __m256i;

    const SLABS: usize = 1;
    const KEPT_WORDS: usize = 12;
    const SUM_WORDS: usize = 48;

    /// Each slab of nodes becomes a slab of planes, with a byte for each diagonal. The first 32
    /// are in reverse.
    #[inline(always)]
    fn turn_over(self, nodes: [Slab; 4]) -> [Slab; 4] {
        let slabs: [[__m128i; 4]; 4] = cast(nodes);
        let mut v: [__m256i; 8] = cast([0u64; 32]);
        // Register i gets node i of each slab.
        for i in 0..4 {
            registers! {
                let even = _mm256_set_m128i(slabs[2][i], slabs[0][i]);
                let odd = _mm256_set_m128i(slabs[3][i], slabs[1][i]);
                v[2 * i] = _mm256_unpacklo_epi64(even, odd);
                v[2 * i + 1] = _mm256_unpackhi_epi64(even, odd);
            }
        }
        let v = turn_over_bytes(
            v,
            #[inline(always)]
            |a, b, shift, low| {
                registers! {
                    let shift = _mm_cvtsi32_si128(shift.into());
                    let differ = _mm256_xor_si256(_mm256_srl_epi64(a, shift), b);
                    let differ = _mm256_and_si256(differ, _mm256_set1_epi8(low as i8));
                    [_mm256_xor_si256(a, _mm256_sll_epi64(differ, shift)), _mm256_xor_si256(b, differ)]
                }
            },
            #[inline(always)]
            |a, b, bytes| {
                registers!(match bytes {
                    1 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
                    2 => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
                    _ => [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)],
                })
            },
        );
        let backwards = cast([[15u8, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]; 2]);
        let mut planes: [[__m256i; 2]; 4] = cast([0u64; 32]);
        for slab in 0..2 {
            registers! {
                let [a, b] = [v[4 * slab + 1], v[4 * slab]];
                let [a, b] = [_mm256_shuffle_epi8(a, backwards), _mm256_shuffle_epi8(b, backwards)];
                for (half, [a, b]) in [[a, b], [v[4 * slab + 2], v[4 * slab + 3]]].into_iter().enumerate() {
                    planes[slab][half] = _mm256_permute2x128_si256::<0x20>(a, b);
                    planes[slab + 2][half] = _mm256_permute2x128_si256::<0x31>(a, b);
                }
            }
        }
        cast(planes)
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
        cast([lanes.map(|pair| pair.map(u8::from)); 2])
    }

    #[inline(always)]
    fn add(self, cells: &mut [u32; PAIRS], sum: __m256i, gate: __m256i) {
        registers! {
            let [low, high]: [__m128i; 2] = cast(_mm256_maddubs_epi16(sum, gate));
            let both = _mm256_cvtepu16_epi32(_mm_add_epi16(low, high));
            *cells = cast(_mm256_add_epi32(cast(*cells), both));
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
