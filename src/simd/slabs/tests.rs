//! Each operation of each back end against its definition, lane by lane.

use std::array::from_fn;

use bytemuck::cast;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Slab, Slabs};
use crate::simd::{AnyBackend, Backend, OnBackend};

struct Definitions([Slab; 8]);

impl OnBackend for Definitions {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let slabs = self.0;
        backend.enable(
            #[inline(always)]
            || {
                on_words(backend, slabs);
                on_bytes_and_halves(backend, slabs);
                across_slabs(backend, slabs);
            },
        );
    }
}

#[inline(always)]
fn on_words<B: Slabs>(b: B, [Slab(x), Slab(y), Slab(z), ..]: [Slab; 8]) {
    let (vx, vy, vz) = (b.load_words(&x), b.load_words(&y), b.load_words(&z));
    assert_eq!(b.store(b.splat(x[0])).0, [x[0]; 8]);
    assert_eq!(b.store(b.and(vx, vy)).0, from_fn(|i| x[i] & y[i]));
    assert_eq!(b.store(b.or(vx, vy)).0, from_fn(|i| x[i] | y[i]));
    assert_eq!(b.store(b.xor(vx, vy)).0, from_fn(|i| x[i] ^ y[i]));
    assert_eq!(b.store(b.select(vx, vy, vz)).0, from_fn(|i| x[i] & y[i] | !x[i] & z[i]));
    let [sum, carry] = b.add_bits(vx, vy, vz);
    assert_eq!(b.store(sum).0, from_fn(|i| x[i] ^ y[i] ^ z[i]));
    assert_eq!(b.store(carry).0, from_fn(|i| x[i] & y[i] | x[i] & z[i] | y[i] & z[i]));

    assert_eq!(b.any(vx), x != [0; 8]);
    assert_eq!(b.nonzero_words(vx), (0..8).map(|i| u8::from(x[i] != 0) << i).sum());
    let wanted: Vec<u64> = (0..8).filter(|&i| y[i] & z[0] == 0).map(|i| x[i]).collect();
    let mut out = [0; 8];
    let kept = b.keep_words(&Slab(x), &Slab(y), z[0], &mut out);
    assert_eq!(out[..kept], wanted);

    for (index, &byte) in x[0].to_le_bytes()[..7].iter().enumerate() {
        assert_eq!(b.byte_times::<1>(x[0], index), 8 * usize::from(byte));
        assert_eq!(b.byte_times::<2>(x[0], index), 16 * usize::from(byte));
    }
}

#[inline(always)]
fn on_bytes_and_halves<B: Slabs>(b: B, [x, y, ..]: [Slab; 8]) {
    let (vx, vy) = (b.load(&x), b.load(&y));
    let bytes = cast::<Slab, [u8; 64]>;
    let (p, q) = (bytes(x), bytes(y));
    assert_eq!(bytes(b.store(b.popcount_bytes(vx))), p.map(|byte| byte.count_ones() as u8));
    assert_eq!(bytes(b.store(b.add_bytes(vx, vy))), from_fn(|i| p[i].saturating_add(q[i])));
    assert_eq!(bytes(b.store(b.max_bytes(vx, vy))), from_fn(|i| p[i].max(q[i])));

    let halves = cast::<Slab, [u16; 32]>;
    let (p, q) = (halves(x), halves(y));
    assert_eq!(halves(b.store(b.add_halves(vx, vy))), from_fn(|i| p[i].wrapping_add(q[i])));
    let [low, high] = b.split_halves(vx);
    assert_eq!(halves(b.store(low)), p.map(|half| half % 256));
    assert_eq!(halves(b.store(high)), p.map(|half| half / 256));
}

#[inline(always)]
fn across_slabs<B: Slabs>(b: B, mut slabs: [Slab; 8]) {
    let gathered = b.store(b.load_quarters(from_fn(|i| slabs[i].quarter(3 - i))));
    assert_eq!(gathered.0, from_fn(|word| slabs[word / 2].0[6 - word / 2 * 2 + word % 2]));

    let before: [[[u16; 8]; 4]; 8] = cast(slabs);
    b.transpose_halves(&mut slabs);
    let after: [[[u16; 8]; 4]; 8] = cast(slabs);
    assert_eq!(after, from_fn(|i| from_fn(|quarter| from_fn(|j| before[j][quarter][i]))));
}

#[test]
fn every_operation_meets_its_definition() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..600 {
        // From slabs that are mostly empty to slabs that are full.
        let mut word = || match random.random_range(0..=round % 12) {
            0..=2 => u64::from(random.random_ratio(1, 8)) << random.random_range(0..64),
            3..=9 => random.random(),
            _ => u64::MAX,
        };
        let slabs = from_fn(|_| Slab(from_fn(|_| word())));
        AnyBackend::testable().for_each(|backend| backend.run(Definitions(slabs)));
    }
}
