//! Plain words.

use std::array::from_fn;

use bytemuck::{cast, cast_mut, cast_ref};

use super::{Counters, Eight, Fields, Picker, Sixteen};
use crate::simd::tokens::Portable;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

impl Fields for Portable {
    #[inline(always)]
    fn common(self, a: &Sixteen, b: &Sixteen) -> Sixteen {
        Sixteen(from_fn(|field| a.0[field] & b.0[field]))
    }

    #[inline(always)]
    fn count_empty(self, a: &Sixteen, among: &Sixteen) -> u32 {
        let is_empty = |field: usize| u16::from(a.0[field] == 0) & among.0[field];
        (0..16).map(is_empty).sum::<u16>().into()
    }

    #[inline(always)]
    fn pick(self, a: &Sixteen, picker: &Picker) -> Eight {
        Eight(from_fn(|place| match picker.sources.map(|half| usize::from(half[2 * place])) {
            [128, 128] => 0,
            [128, byte] => a.0[8 + byte / 2 % 8],
            [byte, _] => a.0[byte / 2 % 8],
        }))
    }

    #[inline(always)]
    fn tally(self, a: Eight, b: &Eight, counters: &mut Counters) -> bool {
        let (a, b): ([u64; 2], &[u64; 2]) = (cast(a), cast_ref(b));
        let mut any = 0;
        for (shift, plane) in cast_mut::<_, [[u64; 2]; 8]>(counters).iter_mut().enumerate() {
            for half in 0..2 {
                plane[half] += (a[half] & b[half]) >> shift & LOW_BITS;
                any |= plane[half];
            }
        }
        any & LOW_BITS << 7 != 0
    }
}
