//! Cuts terms into parts whose cells fit in memory, and multiplies the two colours.
//!
//! With X fixed, the even colour has A on its X side and B on its Y side. The odd colour has
//! not-B on its X side and not-A on its Y side. So a *tile*, some A by some B, takes one walk over
//! its B for each A, and one over its not-A for each B.

use super::SearchTables;
use super::tree::{Path, Tree, paths};
use super::walk::Walk;
use crate::engine::split::audit::sets::{Set, all, half, reversed, sets_of};
use crate::engine::split::audit::terms::Terms;
use crate::engine::{Block, Halt, Watch, reserve};
use crate::simd::fields::Fields;
use crate::simd::{Backend, OnBackend};
use crate::stop::Stop;

/// The most cells that a tile keeps, of four bytes each.
const TILE_CELLS: usize = 1 << 23;

/// A part takes more sets X, while it has fewer cells than this.
const PART_CELLS: usize = 1 << 21;

/// Sets X for which one colour has the same cells.
#[derive(Clone, Copy)]
struct Twins {
    shared_colour: usize,
    x: Set,
    twin: Option<Set>,
}

pub(super) struct Tiles<'a> {
    search: &'a SearchTables,
    terms: Terms<'a>,
    y_sets: Vec<Set>,
    /// The row sets of each colour's Y side, each with its order of rows. Those of the even colour
    /// are the sets B, and those of the odd colour the complements of the sets A.
    paths: [Vec<Path>; 2],
    twins: Vec<Twins>,
    /// Into how many pieces the two lists of paths are cut, and the list of twins.
    cuts: [usize; 3],
}

impl<'a> Tiles<'a> {
    /// No list of `terms` may be empty.
    pub fn new(search: &'a SearchTables, terms: Terms<'a>) -> Tiles<'a> {
        let [p, q] = [0, 1].map(|parity| half(search.n, parity));
        let y_sets = sets_of(terms.b_sets[0].count_ones() as usize, q);
        let not_a = Vec::from_iter(terms.a_sets.iter().map(|a| a ^ all(p)));
        let paths = [paths(&search.colours[0], &terms.b_sets), paths(&search.colours[1], &not_a)];
        let twins = pair_up(search, &terms.x_sets);

        // Tiles are square where both lists are long, so that both walks share as much as they can.
        let row_sets = TILE_CELLS / y_sets.len();
        let lens = [paths[0].len(), paths[1].len()];
        let shorter = usize::from(lens[1] < lens[0]);
        let mut cuts = [1; 3];
        cuts[shorter] = lens[shorter].div_ceil(row_sets.isqrt());
        let breadth = lens[shorter].div_ceil(cuts[shorter]);
        cuts[1 - shorter] = lens[1 - shorter].div_ceil(row_sets / breadth);
        let cells = breadth * lens[1 - shorter].div_ceil(cuts[1 - shorter]) * y_sets.len();
        cuts[2] = twins.len().div_ceil((PART_CELLS / cells).max(1));
        Tiles { search, terms, y_sets, paths, twins, cuts }
    }

    fn count_with<F: Fields>(&self, fields: F, part: usize, stop: &Stop) -> Result<u128, Halt> {
        let (search, cuts, run) = (self.search, self.cuts, self.y_sets.len());
        let [p, q] = [0, 1].map(|parity| half(search.n, parity));
        let paths = [
            piece(&self.paths[0], part % cuts[0], cuts[0]),
            piece(&self.paths[1], part / cuts[0] % cuts[1], cuts[1]),
        ];
        let trees = paths.map(Tree::new);
        let mut walks = [0, 1].map(|colour| {
            Walk::new(fields, &search.colours[colour], &trees[colour], (&search.ranks, q), stop)
        });
        // The X side of one colour has the rows that the Y side of the other leaves.
        let x_side = |colour: usize, path: &Path| path.set ^ all([p, q][colour]);
        let columns = |colour: usize, x: Set| x ^ [0, all(p)][colour];

        let (mut kept, mut passing) = (Vec::new(), Vec::new());
        reserve(&mut kept, paths[0].len() * paths[1].len() * run)?;
        kept.resize(paths[0].len() * paths[1].len() * run, 0);
        let (mut weights, mut total) = (vec![0; run], 0);
        for twins in piece(&self.twins, part / cuts[0] / cuts[1], cuts[2]) {
            let (first, second) = (twins.shared_colour, 1 - twins.shared_colour);
            let stride = paths[first].len() * run;
            for (path, cells) in paths[second].iter().zip(kept.chunks_mut(stride)) {
                walks[first].fill(x_side(first, path), columns(first, twins.x), cells)?;
            }
            passing.resize(paths[second].len() * run, 0);
            for (x, is_twin) in [(twins.x, false)].into_iter().chain(twins.twin.map(|x| (x, true)))
            {
                let places = self.places(first, is_twin);
                for (i, own) in paths[first].iter().enumerate() {
                    walks[second].fill(x_side(second, own), columns(second, x), &mut passing)?;
                    for (j, other) in paths[second].iter().enumerate() {
                        let [b, not_a] = if first == 0 { [own, other] } else { [other, own] };
                        let a_b_x = [not_a.set ^ all(p), b.set, x];
                        self.terms.weights.fill(a_b_x, &self.y_sets, &mut weights);
                        let cells =
                            [&kept[j * stride + i * run..][..run], &passing[j * run..][..run]];
                        total += weighted_products(cells, &places, &weights);
                    }
                }
            }
        }
        Ok(total)
    }

    /// For each Y, the place of its cell in a run of the colour `first`, and in one of the other.
    fn places(&self, first: usize, is_twin: bool) -> Vec<[u16; 2]> {
        let q = half(self.search.n, 1);
        let place = |colour: usize, y: Set| self.search.ranks.of(y ^ [0, all(q)][colour]) as u16;
        let places = |&y: &Set| {
            [place(first, if is_twin { reversed(y, q) } else { y }), place(1 - first, y)]
        };
        self.y_sets.iter().map(places).collect()
    }
}

impl Block for Tiles<'_> {
    fn parts(&self) -> usize {
        self.cuts.iter().product()
    }

    fn count(&self, part: usize, watch: &Watch) -> Result<Vec<u128>, Halt> {
        struct Part<'a>(&'a Tiles<'a>, usize, &'a Stop);
        impl OnBackend for Part<'_> {
            type Output = Result<u128, Halt>;

            fn run<B: Backend>(self, backend: B) -> Self::Output {
                self.0.count_with(backend, self.1, self.2)
            }
        }
        Ok(vec![self.search.backend.run(Part(self, part, watch.stop))?])
    }
}

/// On a whole board of even size, the colour that lacks column 0 lives on the columns 1 to n - 1.
/// Their mirror takes column c to n - c, which keeps each square's colour and each row. It takes
/// the even column 2i to 2(p - i), and reverses the odd ones. `x_sets` are in rising order.
fn pair_up(search: &SearchTables, x_sets: &[Set]) -> Vec<Twins> {
    let p = half(search.n, 0);
    let twin_of = |x: Set| {
        let twin = x & 1 | reversed(x >> 1, p.checked_sub(1)?) << 1;
        (search.has_twins && twin != x && x_sets.binary_search(&twin).is_ok()).then_some(twin)
    };
    let twins = |&x: &Set| Twins { shared_colour: usize::from(x & 1), x, twin: twin_of(x) };
    x_sets.iter().map(twins).filter(|pair| pair.twin.is_none_or(|twin| pair.x < twin)).collect()
}

/// Piece `index` of `pieces` of about the same length.
fn piece<T>(items: &[T], index: usize, pieces: usize) -> &[T] {
    &items[items.len() * index / pieces..items.len() * (index + 1) / pieces]
}

fn weighted_products(cells: [&[u32]; 2], places: &[[u16; 2]], weights: &[u8]) -> u128 {
    let term = |(&[first, second], &weight): (&[u16; 2], &u8)| {
        let weighted = u64::from(cells[0][usize::from(first)]) * u64::from(weight);
        u128::from(weighted) * u128::from(cells[1][usize::from(second)])
    };
    places.iter().zip(weights).map(term).sum()
}
