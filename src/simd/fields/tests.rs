//! Each operation of each back end against its definition, field by field.

use std::array::from_fn;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Counters, Fields, Picker, Sixteen};
use crate::simd::{AnyBackend, Backend, OnBackend};

struct Definitions(u64);

impl OnBackend for Definitions {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.0);
        check_nodes(backend, &mut random);
        check_tally::<B, 4>(backend, &mut random);
        check_tally::<B, 8>(backend, &mut random);
    }
}

fn check_nodes<F: Fields>(fields: F, random: &mut impl Rng) {
    let [a, b] =
        from_fn(|_| Sixteen(from_fn(|_| random.random::<u16>() >> random.random_range(0..16))));
    assert_eq!(fields.common(&a, &b).0, from_fn(|field| a.0[field] & b.0[field]));

    let a = Sixteen(a.0.map(|field| if random.random() { field << 8 } else { field & b.0[0] }));
    let among = Sixteen(from_fn(|_| if random.random() { u16::MAX } else { 0 }));
    let empty = (0..16).filter(|&field| a.0[field] == 0 && among.0[field] != 0);
    assert_eq!(fields.count_empty(&a, &among) as usize, empty.count());

    let words = from_fn(|at| u32::from(b.0[at]) << 16 | u32::from(a.0[at]));
    let mut to = [0; 8];
    let kept = fields.keep_nonempty(words, &mut to);
    assert_eq!(to[..kept], Vec::from_iter(words.into_iter().filter(|word| word & 0xffff != 0)));
}

/// Tallies until the first counter is full.
fn check_tally<F: Fields, const FIELDS: usize>(fields: F, random: &mut impl Rng) {
    let picked: [u8; FIELDS] = from_fn(|_| random.random_range(0..16));
    let (mut counters, mut expected) = (Counters::ZERO, [[0; FIELDS]; 16]);
    while !expected.as_flattened().contains(&128) {
        let a = Sixteen(random.random());
        for (bit, counts) in expected.iter_mut().enumerate() {
            (0..FIELDS).for_each(|at| counts[at] += a.0[usize::from(picked[at])] >> bit & 1);
        }
        let is_full = fields.tally(a, &Picker::new(picked), &mut counters);
        assert_eq!(is_full, expected.as_flattened().contains(&128));
    }
    assert_eq!(from_fn(|bit| counters.of_bit(bit)), expected);
}

#[test]
fn every_operation_meets_its_definition() {
    for seed in 0..300 {
        AnyBackend::testable().for_each(|backend| backend.run(Definitions(seed)));
    }
}
