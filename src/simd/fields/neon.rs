//! NEON.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Counters, Fields, Picker, Sixteen};
use crate::simd::tokens::{Neon, Portable};

impl Fields for Neon {
    #[inline(always)]
    fn common(self, a: &Sixteen, b: &Sixteen) -> Sixteen {
        let [a, b]: [[uint16x8_t; 2]; 2] = cast([*a, *b]);
        // SAFETY: `self` proves NEON.
        cast(unsafe { [vandq_u16(a[0], b[0]), vandq_u16(a[1], b[1])] })
    }

    #[inline(always)]
    fn count_empty(self, a: &Sixteen, among: &Sixteen) -> u32 {
        let [a, among]: [[uint16x8_t; 2]; 2] = cast([*a, *among]);
        // SAFETY: `self` proves NEON.
        let minus = unsafe {
            let low = vandq_u16(vceqzq_u16(a[0]), among[0]);
            vaddvq_u16(vaddq_u16(low, vandq_u16(vceqzq_u16(a[1]), among[1])))
        };
        minus.wrapping_neg().into()
    }

    #[inline(always)]
    fn keep_nonempty(self, words: [u32; 8], to: &mut [u32; 8]) -> usize {
        Portable.keep_nonempty(words, to)
    }

    #[inline(always)]
    fn tally<const FIELDS: usize>(
        self,
        a: Sixteen,
        picker: &Picker<FIELDS>,
        counters: &mut Counters<FIELDS>,
    ) -> bool {
        let ([low, high], [from_low, from_high]): ([uint8x16_t; 2], [uint8x16_t; 2]) =
            (cast(a), cast(picker.sources));
        // The bit that each byte of the first vector counts.
        let mut bits = cast(std::array::from_fn::<u8, 16, _>(|byte| 1 << (byte / 2 / FIELDS)));
        // SAFETY: `self` proves NEON.
        unsafe {
            let picked = vorrq_u8(vqtbl1q_u8(low, from_low), vqtbl1q_u8(high, from_high));
            let mut any = vdupq_n_u8(0);
            for planes in counters.as_vectors() {
                // A byte that has the bit tests as all ones, which is -1.
                *planes = vsubq_u8(*planes, vtstq_u8(picked, bits));
                any = vorrq_u8(any, *planes);
                bits = vshlq_u8(bits, vdupq_n_s8(8 / FIELDS as i8));
            }
            vmaxvq_u8(any) >= 128
        }
    }
}
