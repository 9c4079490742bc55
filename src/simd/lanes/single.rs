//! One lane, in a plain word, for the back ends that have no wider form of this trait.

use super::Lanes;
use crate::simd::tokens::{self, Token};

trait SingleLane: Token {}

impl SingleLane for tokens::Portable {}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
impl SingleLane for tokens::Neon {}

impl<T: SingleLane> Lanes for T {
    const WIDTH: usize = 1;
    type Vector = u32;
    type Mask = bool;
    type Packing = ();

    #[inline(always)]
    fn splat(self, value: u32) -> u32 {
        value
    }

    #[inline(always)]
    fn load(self, from: &[u32]) -> u32 {
        from[0]
    }

    #[inline(always)]
    fn store(self, vector: u32, to: &mut [u32]) {
        to[0] = vector;
    }

    #[inline(always)]
    fn and(self, a: u32, b: u32) -> u32 {
        a & b
    }

    #[inline(always)]
    fn or(self, a: u32, b: u32) -> u32 {
        a | b
    }

    #[inline(always)]
    fn without(self, a: u32, b: u32) -> u32 {
        a & !b
    }

    #[inline(always)]
    fn decrement(self, a: u32) -> u32 {
        a.wrapping_sub(1)
    }

    #[inline(always)]
    fn shift_up(self, a: u32) -> u32 {
        a << 1
    }

    #[inline(always)]
    fn shift_down(self, a: u32) -> u32 {
        a >> 1
    }

    #[inline(always)]
    fn shift_left(self, a: u32, by: u32) -> u32 {
        a << by
    }

    #[inline(always)]
    fn shift_right(self, a: u32, by: u32) -> u32 {
        a >> by
    }

    #[inline(always)]
    fn nonzero(self, a: u32) -> bool {
        a != 0
    }

    #[inline(always)]
    fn both(self, a: bool, b: bool) -> bool {
        a & b
    }

    #[inline(always)]
    fn packing(self, mask: bool) -> ((), usize) {
        ((), mask.into())
    }

    #[inline(always)]
    fn pack(self, a: u32, (): ()) -> u32 {
        a
    }

    #[inline(always)]
    fn zip(self, a: u32, b: u32) -> [u32; 2] {
        [a, b]
    }
}
