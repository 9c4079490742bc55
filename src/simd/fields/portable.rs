//! Plain words.

use std::array::from_fn;

use super::{Counters, Fields, Picker, Sixteen};
use crate::simd::tokens::Portable;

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
    fn keep_nonempty(self, words: [u32; 8], to: &mut [u32; 8]) -> usize {
        let mut kept = 0;
        for word in words {
            to[kept % 8] = word;
            kept += usize::from(word as u16 != 0);
        }
        kept
    }

    #[inline(always)]
    fn tally<const FIELDS: usize>(
        self,
        a: Sixteen,
        picker: &Picker<FIELDS>,
        counters: &mut Counters<FIELDS>,
    ) -> bool {
        let picked = picker.fields.map(|field| a.0[usize::from(field % 16)]);
        let mut any = 0;
        for (shift, plane) in counters.planes.iter_mut().enumerate() {
            for (pair, field) in plane.iter_mut().zip(picked) {
                *pair += field >> shift & 0x0101;
                any |= *pair;
            }
        }
        any & 0x8080 != 0
    }
}
