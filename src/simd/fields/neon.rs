//! NEON.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::{cast, cast_mut};

use super::{Counters, Eight, Fields, Picker, Sixteen};
use crate::simd::tokens::Neon;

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
    fn pick(self, a: &Sixteen, picker: &Picker) -> Eight {
        let ([low, high], [from_low, from_high]): ([uint8x16_t; 2], [uint8x16_t; 2]) =
            (cast(*a), cast(picker.sources));
        // SAFETY: `self` proves NEON.
        cast(unsafe { vorrq_u8(vqtbl1q_u8(low, from_low), vqtbl1q_u8(high, from_high)) })
    }

    #[inline(always)]
    fn tally(self, a: Eight, b: &Eight, counters: &mut Counters) -> bool {
        // SAFETY: `self` proves NEON.
        unsafe {
            let (bits, mut any) = (vandq_u8(cast(a), cast(*b)), vdupq_n_u8(0));
            for (shift, plane) in cast_mut::<_, [uint8x16_t; 8]>(counters).iter_mut().enumerate() {
                // A byte that has the bit tests as all ones, which is -1.
                *plane = vsubq_u8(*plane, vtstq_u8(bits, vdupq_n_u8(1 << shift)));
                any = vorrq_u8(any, *plane);
            }
            vmaxvq_u8(any) >= 128
        }
    }
}
