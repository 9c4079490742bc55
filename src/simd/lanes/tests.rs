//! Each operation of each back end against its definition, lane by lane.

use std::array::from_fn;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Lanes, MAX_WIDTH};
use crate::simd::{AnyBackend, Backend, OnBackend};

struct Definitions([[u32; MAX_WIDTH]; 2]);

impl OnBackend for Definitions {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        check(backend, self.0);
    }
}

fn check<L: Lanes>(lanes: L, [x, y]: [[u32; MAX_WIDTH]; 2]) {
    let words = |vector| {
        let mut words = vec![0; L::WIDTH];
        lanes.store(vector, &mut words);
        words
    };
    let each = |op: fn(u32, u32) -> u32| Vec::from_iter((0..L::WIDTH).map(|i| op(x[i], y[i])));
    let (a, b) = (lanes.load(&x), lanes.load(&y));
    assert_eq!(words(lanes.splat(x[0])), vec![x[0]; L::WIDTH]);
    assert_eq!(words(lanes.and(a, b)), each(|a, b| a & b));
    assert_eq!(words(lanes.or(a, b)), each(|a, b| a | b));
    assert_eq!(words(lanes.without(a, b)), each(|a, b| a & !b));
    assert_eq!(words(lanes.decrement(a)), each(|a, _| a.wrapping_sub(1)));
    assert_eq!(words(lanes.shift_up(a)), each(|a, _| a << 1));
    assert_eq!(words(lanes.shift_down(a)), each(|a, _| a >> 1));
    let by = lanes.and(b, lanes.splat(31));
    assert_eq!(words(lanes.shift_left(a, by)), each(|a, b| a << (b % 32)));
    assert_eq!(words(lanes.shift_right(a, by)), each(|a, b| a >> (b % 32)));
    let by_turns = Vec::from_iter((0..L::WIDTH).flat_map(|i| [x[i], y[i]]));
    assert_eq!(lanes.zip(a, b).map(words).concat(), by_turns);

    let wanted = Vec::from_iter((0..L::WIDTH).filter(|&i| x[i] != 0 && y[i] != 0).map(|i| x[i]));
    let (packing, kept) = lanes.packing(lanes.both(lanes.nonzero(a), lanes.nonzero(b)));
    assert_eq!(words(lanes.pack(a, packing))[..kept], wanted);
}

#[test]
fn every_operation_meets_its_definition() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..300 {
        let words = from_fn(|_| from_fn(|_| if random.random() { random.random() } else { 0 }));
        AnyBackend::testable().for_each(|backend| backend.run(Definitions(words)));
    }
}
