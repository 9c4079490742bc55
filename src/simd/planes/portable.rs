//! 32 nodes in a word, which is an array with a u32 for each lane.

use std::array::from_fn;

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::{PAIRS, Planes, lanes_of};
use crate::simd::slabs::Slab;
use crate::simd::tokens::Portable;

type Word = [u32; 2 * PAIRS];

impl Planes for Portable {
    type Word = Word;

    const SLABS: usize = 4;
    const KEPT_WORDS: usize = 12;
    const SUM_WORDS: usize = 24;

    /// Transposes two matrices of 32 x 32 bits side by side. Each u64 ends up with the plane of a
    /// falling diagonal in its low half, and that of a rising one in its high half.
    #[inline(always)]
    fn turn_over(self, nodes: &[Slab], planes: &mut [Slab]) {
        let mut rows: [u64; 32] = pod_read_unaligned(cast_slice(&nodes[..4]));
        for shift in [16, 8, 4, 2, 1] {
            let low = u64::MAX / ((1 << shift) + 1);
            for both in rows.chunks_exact_mut(2 * shift) {
                let (upper, lower) = both.split_at_mut(shift);
                for (a, b) in upper.iter_mut().zip(lower) {
                    let differ = (*a >> shift ^ *b) & low;
                    (*a, *b) = (*a ^ differ << shift, *b ^ differ);
                }
            }
        }
        planes[..4].copy_from_slice(&cast::<_, [Slab; 4]>(rows));
    }

    #[inline(always)]
    fn spare(self, planes: &[Slab], falling: usize, rising: usize) -> Word {
        let planes: &[[u32; 2]] = cast_slice(&planes[..4]);
        from_fn(|row| !(planes[31 - falling - row][0] | planes[rising + row][1]))
    }

    #[inline(always)]
    fn picker(self, rows: [[u8; 2]; PAIRS]) -> Word {
        lanes_of(rows).map(u32::from)
    }

    #[inline(always)]
    fn pick(self, rows: Word, picker: Word) -> Word {
        from_fn(|lane| rows[picker[lane] as usize % rows.len()])
    }

    /// Each byte of a lane has a sum of its own, which spares every count its last steps.
    #[inline(always)]
    fn count_common(self, sum: Word, a: Word, b: Word) -> Word {
        from_fn(|lane| {
            let ones = a[lane] & b[lane];
            let twos = ones - (ones >> 1 & 0x5555_5555);
            let fours = (twos & 0x3333_3333) + (twos >> 2 & 0x3333_3333);
            sum[lane] + ((fours + (fours >> 4)) & 0x0f0f_0f0f)
        })
    }

    #[inline(always)]
    fn gate(self, lanes: [[bool; 2]; PAIRS]) -> Word {
        lanes_of(lanes).map(|heeded| if heeded { 0x00ff_00ff } else { 0 })
    }

    #[inline(always)]
    fn add(self, cells: &mut [u32; PAIRS], sum: Word, gate: Word) {
        for (pair, cell) in cells.iter_mut().enumerate() {
            let halves = |lane: usize| (sum[lane] & gate[lane]) + (sum[lane] >> 8 & gate[lane]);
            let both = halves(pair) + halves(PAIRS + pair);
            *cell = cell.wrapping_add((both & 0xffff) + (both >> 16));
        }
    }
}
