//! Each operation of each back end against its definition, field by field.

use std::array::from_fn;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Counters, Eight, Fields, Picker, Sixteen};
use crate::simd::{AnyBackend, Backend, Kernel};

struct Definitions(u64);

impl Kernel for Definitions {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.0);
        check_nodes(backend, &mut random);
        check_tally(backend, &mut random);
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

    let wanted =
        Vec::from_iter((0..random.random_range(0..=8)).map(|_| random.random_range(0..16)));
    let picked =
        from_fn(|place| wanted.get(place).map_or(0, |&field: &u8| b.0[usize::from(field)]));
    assert_eq!(fields.pick(&b, &Picker::new(&wanted)).0, picked);
}

/// Tallies until the first counter is full.
fn check_tally<F: Fields>(fields: F, random: &mut impl Rng) {
    let (mut counters, mut expected) = (Counters::default(), [[0; 8]; 16]);
    while expected.as_flattened().iter().all(|&count| count < 128) {
        let [a, b] =
            from_fn(|_| Eight(from_fn(|_| random.random::<u16>() | random.random::<u16>())));
        for (bit, counts) in expected.iter_mut().enumerate() {
            (0..8).for_each(|field| counts[field] += (a.0[field] & b.0[field]) >> bit & 1);
        }
        assert_eq!(fields.tally(a, &b, &mut counters), expected.as_flattened().contains(&128));
    }
    assert_eq!(from_fn(|bit| counters.of_bit(bit)), expected);
}

#[test]
fn every_operation_meets_its_definition() {
    for seed in 0..300 {
        AnyBackend::testable().for_each(|backend| backend.run(Definitions(seed)));
    }
}
