//! Every back end against the definition, one node at a time.

use std::array::from_fn;

use bytemuck::{Zeroable, cast, cast_slice};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{PAIRS, Planes};
use crate::simd::slabs::Slab;
use crate::simd::{AnyBackend, Backend, OnBackend};

#[derive(Clone, Copy, Debug)]
struct Case {
    nodes: [u64; 32],
    /// The first falling and the first rising diagonal of two columns.
    columns: [[usize; 2]; 2],
    rows: [[u8; 2]; PAIRS],
    heeded: [[bool; 2]; PAIRS],
}

impl Case {
    fn random(random: &mut impl Rng) -> Case {
        let thinning = random.random_range(0..6);
        let mut node = || (0..thinning).fold(u64::MAX, |bits, _| bits & random.random::<u64>());
        Case {
            nodes: [(); 32].map(|()| if thinning == 5 { 0 } else { node() }),
            columns: [(); 2].map(|()| [(); 2].map(|()| random.random_range(0..=16))),
            rows: [(); PAIRS].map(|()| [(); 2].map(|()| random.random_range(0..16))),
            heeded: [(); PAIRS].map(|()| [(); 2].map(|()| random.random_ratio(3, 4))),
        }
    }

    /// The nodes with room for two queens, one in each column and one in each row of the pair. The
    /// lane says which row has the first column.
    fn expected(&self, nodes: &[u64], pair: usize, lane: usize) -> u32 {
        let spares = |node: u64, column: usize, order: usize| {
            let (row, [falling, rising]) =
                (usize::from(self.rows[pair][order]), self.columns[column]);
            (node >> (31 - falling - row) | node >> (32 + rising + row)) & 1 == 0
        };
        let has_room = |&&node: &&u64| spares(node, 0, lane) && spares(node, 1, 1 - lane);
        u32::from(self.heeded[pair][lane]) * nodes.iter().filter(has_room).count() as u32
    }

    fn check<B: Planes>(&self, b: B) {
        let square = cast::<_, [[u32; PAIRS]; PAIRS]>(self.nodes);
        assert_eq!(b.transpose(square), from_fn(|i| square.map(|row| row[i])));
        let pickers = [b.picker(self.rows), b.picker(self.rows.map(|[a, b]| [b, a]))];
        for word in cast::<_, [Slab; 4]>(self.nodes).chunks(B::SLABS) {
            let (nodes, planes) = (cast_slice(word), &mut [Slab::zeroed(); 4][..B::SLABS]);
            b.turn_over(word, planes);
            let [first, second] = [0, 1].map(|i| {
                b.pick(b.spare(planes, self.columns[i][0], self.columns[i][1]), pickers[i])
            });
            let add_again = |sum, _| b.count_common(sum, first, second);
            let sum = (0..B::SUM_WORDS).fold(B::Word::zeroed(), add_again);
            let added = |pair, lane| B::SUM_WORDS as u32 * self.expected(nodes, pair, lane);

            let mut cells = [1000; PAIRS];
            b.add(&mut cells, sum, b.gate(self.heeded));
            assert_eq!(cells, from_fn(|pair| 1000 + added(pair, 0) + added(pair, 1)), "{self:?}");

            let gate =
                |lane| b.gate(self.heeded.map(|pair| from_fn(|own| own == lane && pair[own])));
            let mut cells = [[1000; PAIRS]; 2];
            b.add_apart(&mut cells, sum, from_fn(gate));
            assert_eq!(cells, from_fn(|lane| from_fn(|pair| 1000 + added(pair, lane))), "{self:?}");
        }
    }
}

impl OnBackend for Case {
    type Output = ();

    fn run<B: Backend>(self, backend: B) {
        self.check(backend);
    }
}

#[test]
fn planes_count_the_nodes_with_room_for_two_queens() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for backend in AnyBackend::testable() {
        (0..300).for_each(|_| backend.run(Case::random(&mut random)));
    }
}
