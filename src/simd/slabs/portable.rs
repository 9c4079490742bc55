//! A slab in plain integers, for any CPU.
//!
//! Each operation is a short loop over a quarter of the slab, which the compiler turns into
//! whatever 128-bit instructions the target always has.

use bytemuck::{Pod, cast};

use super::{Quarter, Slab, Slabs};
use crate::simd::tokens::Portable;

type Quarters = [Quarter; 4];

/// Combines two slabs lane by lane, with `LANES` lanes of type `T` to a quarter.
#[inline(always)]
fn lanewise<T: Pod, const LANES: usize>(
    a: Quarters,
    b: Quarters,
    op: impl Fn(T, T) -> T,
) -> Quarters
where
    [T; LANES]: Pod,
{
    let mut out = a;
    for quarter in 0..4 {
        let (mut a, b): ([T; LANES], [T; LANES]) = (cast(a[quarter]), cast(b[quarter]));
        for lane in 0..LANES {
            a[lane] = op(a[lane], b[lane]);
        }
        out[quarter] = cast(a);
    }
    out
}

impl Slabs for Portable {
    type V = Quarters;

    const TWO_SLABS: bool = false;
    const NATIVE_POPCOUNT: bool = false;

    #[inline(always)]
    fn load(self, slab: &Slab) -> Quarters {
        cast(*slab)
    }

    #[inline(always)]
    fn store(self, v: Quarters) -> Slab {
        cast(v)
    }

    #[inline(always)]
    fn and(self, a: Quarters, b: Quarters) -> Quarters {
        lanewise::<u64, 2>(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, a: Quarters, b: Quarters) -> Quarters {
        lanewise::<u64, 2>(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, a: Quarters, b: Quarters) -> Quarters {
        lanewise::<u64, 2>(a, b, |a, b| a ^ b)
    }

    #[inline(always)]
    fn popcount_bytes(self, v: Quarters) -> Quarters {
        lanewise::<u64, 2>(v, v, |bits, _| {
            let twos = bits - (bits >> 1 & 0x5555_5555_5555_5555);
            let fours = (twos & 0x3333_3333_3333_3333) + (twos >> 2 & 0x3333_3333_3333_3333);
            (fours + (fours >> 4)) & 0x0f0f_0f0f_0f0f_0f0f
        })
    }

    #[inline(always)]
    fn add_bytes(self, a: Quarters, b: Quarters) -> Quarters {
        lanewise::<u8, 16>(a, b, u8::saturating_add)
    }

    #[inline(always)]
    fn max_bytes(self, a: Quarters, b: Quarters) -> Quarters {
        lanewise::<u8, 16>(a, b, u8::max)
    }

    #[inline(always)]
    fn add_halves(self, a: Quarters, b: Quarters) -> Quarters {
        lanewise::<u16, 8>(a, b, u16::wrapping_add)
    }

    #[inline(always)]
    fn split_halves(self, v: Quarters) -> [Quarters; 2] {
        [lanewise::<u16, 8>(v, v, |v, _| v & 255), lanewise::<u16, 8>(v, v, |v, _| v >> 8)]
    }

    #[inline(always)]
    fn transpose_halves(self, slabs: &mut [Slab; 8]) {
        for (apart, low) in [(1, 0x0000_ffff_0000_ffff), (2, 0x0000_0000_ffff_ffff)] {
            for square in slabs.chunks_exact_mut(2 * apart) {
                let (upper, lower) = square.split_at_mut(apart);
                for (upper, lower) in upper.iter_mut().zip(lower) {
                    let (a, b, shift) = (self.load(upper), self.load(lower), 16 * apart);
                    let swapped = lanewise::<u64, 2>(a, b, |a, b| (a >> shift ^ b) & low);
                    *upper = self.store(lanewise::<u64, 2>(a, swapped, |a, s| a ^ s << shift));
                    *lower = self.store(self.xor(b, swapped));
                }
            }
        }
        let (upper, lower) = slabs.split_at_mut(4);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            for word in [0, 2, 4, 6] {
                std::mem::swap(&mut upper.0[word + 1], &mut lower.0[word]);
            }
        }
    }

    #[inline(always)]
    fn load_quarters(self, [a, b, c, d]: [&Quarter; 4]) -> Quarters {
        [*a, *b, *c, *d]
    }

    #[inline(always)]
    fn nonzero_words(self, v: Quarters) -> u8 {
        v.as_flattened().iter().rev().fold(0, |bits, &word| bits << 1 | u8::from(word != 0))
    }

    #[inline(always)]
    fn any(self, v: Quarters) -> bool {
        v.as_flattened().iter().fold(0, |all, word| all | word) != 0
    }
}
