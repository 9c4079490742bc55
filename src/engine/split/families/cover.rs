//! Gathers the row sets of a Y side into families.
//!
//! A *family* is a *stem* of rows, and row sets that each add two rows to it. The choice changes the
//! time and never the count. It is greedy, by a model that uses only exactly rounded arithmetic, so
//! that every machine takes the same steps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::colour::Colour;
use crate::bits::{low_bits, members};
use crate::simd::planes::PAIRS;

/// The most batches in a family. The cells of a tile grow with its square.
pub(super) const MOST_BATCHES: usize = 3;

/// Processor cycles for making a node, for filing and turning over one of the last row, and for
/// counting that in one batch. A bucket costs a batch as much as [`BUCKET`] more nodes would.
const MAKE: f64 = 2.5;
const FILE: f64 = 9.0;
const BATCH: f64 = 8.0;
const BUCKET: f64 = 20.0;

#[derive(Debug)]
pub(super) struct Family {
    pub stem: u32,
    /// Its row sets, as positions in the list that was covered. Each [`PAIRS`] are a *batch*.
    pub members: Vec<usize>,
    /// The rows that each of them adds to the stem.
    pub added: Vec<u32>,
}

impl Family {
    pub fn batches(&self) -> usize {
        self.members.len().div_ceil(PAIRS)
    }
}

/// Puts each of `sets`, which are distinct row sets of the colour's Y side, into one family.
pub(super) fn cover(colour: Colour, sets: &[u32]) -> Vec<Family> {
    if colour.queens[1] < 2 {
        let family = |(index, added): (usize, &[u32])| {
            let members = (index * PAIRS..).take(added.len()).collect();
            Family { stem: 0, members, added: added.to_vec() }
        };
        return sets.chunks(PAIRS).enumerate().map(family).collect();
    }

    let (mut greedy, mut families) = (Greedy::new(colour, sets), Vec::new());
    let stems = 0..=low_bits(colour.rows(1));
    let mut offers: BinaryHeap<_> =
        stems.filter_map(|stem| greedy.offer(stem)).map(Reverse).collect();
    // An offer only ever gets worse, so one that still stands when it comes up is the best.
    while let Some(Reverse(old)) = offers.pop() {
        if greedy.offer(old.stem) == Some(old) {
            families.push(greedy.accept(old));
        }
        offers.extend(greedy.offer(old.stem).map(Reverse));
    }
    families
}

/// A family that could be made. The cheapest for each row set sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    /// The bits of a positive f64, which sort as it does.
    cycles_each: u64,
    stem: u32,
    size: usize,
}

/// The state of the cover. Its tables are indexed by sets of rows.
struct Greedy {
    colour: Colour,
    /// The nodes that a bucket is expected to get, if the stem has these rows.
    nodes: Vec<f64>,
    /// The cycles that it takes to make those.
    making: Vec<f64>,
    /// The position of each row set that is in no family yet.
    waiting: Vec<Option<u16>>,
    /// How many of those have this stem.
    uncovered: Vec<u8>,
}

fn pairs(rows: u32) -> impl Iterator<Item = u32> {
    members(rows).flat_map(move |i| members(rows & low_bits(i)).map(move |j| 1 << i | 1 << j))
}

impl Greedy {
    fn new(colour: Colour, sets: &[u32]) -> Greedy {
        let all = 1 << colour.rows(1);
        let (nodes, making) = expected_work(colour);
        let (mut waiting, mut uncovered) = (vec![None; all], vec![0; all]);
        // There are at most 12,870 sets, and at most 120 have one stem.
        for (position, &set) in sets.iter().enumerate() {
            waiting[set as usize] = Some(position as u16);
            pairs(set).for_each(|pair| uncovered[(set ^ pair) as usize] += 1);
        }
        Greedy { colour, nodes, making, waiting, uncovered }
    }

    fn offer(&self, stem: u32) -> Option<Offer> {
        let uncovered = usize::from(self.uncovered[stem as usize]);
        let offer = |batches: usize| {
            let nodes = self.nodes[stem as usize];
            let counting = BATCH * batches as f64 * (nodes + BUCKET);
            let cycles = self.making[stem as usize] + FILE * nodes + counting;
            let size = uncovered.min(batches * PAIRS);
            Offer { cycles_each: (cycles / size as f64).to_bits(), stem, size }
        };
        (1..=uncovered.div_ceil(PAIRS).min(MOST_BATCHES)).map(offer).min()
    }

    fn accept(&mut self, Offer { stem, size, .. }: Offer) -> Family {
        let free_rows = low_bits(self.colour.rows(1)) ^ stem;
        let is_waiting = |pair: &u32| self.waiting[(stem | pair) as usize].is_some();
        let mut added: Vec<u32> = pairs(free_rows).filter(is_waiting).collect();
        if added.len() > size {
            // Leave out the row sets that have the best chance of another good family.
            let chance =
                |stem: u32| f64::from(self.uncovered[stem as usize]) / self.nodes[stem as usize];
            added.sort_by_cached_key(|&own| {
                let others = pairs(stem | own).filter(|&pair| pair != own);
                others.map(|pair| chance((stem | own) ^ pair).to_bits()).max()
            });
            added.truncate(size);
        }
        let take = |&pair: &u32| {
            let set = stem | pair;
            pairs(set).for_each(|pair| self.uncovered[(set ^ pair) as usize] -= 1);
            self.waiting[set as usize].take().map(usize::from)
        };
        Family { stem, members: added.iter().filter_map(take).collect(), added }
    }
}

/// [`Greedy::nodes`] and [`Greedy::making`], for every set of rows up to the size of a stem.
///
/// A square is open if both its diagonals are, and queens have in effect about 3 n / 4 diagonals
/// of each kind to choose from. Two queens meet less often if their rows lie far apart.
fn expected_work(colour: Colour) -> (Vec<f64>, Vec<f64>) {
    let (n, rows) = (colour.n as f64, colour.rows(1));
    let apart = |gap: f64| 1.0 + 6.0 * (gap - n / 3.0) / (n * n);
    let beside_x_side = |row: usize| {
        let from_centre = colour.board_row(1, row) as f64 - (n - 1.0) / 2.0;
        let mean_gap = n / 4.0 + from_centre * from_centre / n;
        (0..colour.queens[0]).map(|_| apart(mean_gap)).product()
    };
    let beside_x_side: Vec<f64> = (0..rows).map(beside_x_side).collect();
    let order: Vec<usize> = colour.central_first(1, low_bits(rows)).collect();

    let spare = |queens: usize| (1.0 - queens as f64 / (0.75 * n)).max(0.15);
    let on_x_side = |placed| (colour.queens[0] - placed) as f64 * spare(placed) * spare(placed);
    let per_bucket =
        (0..colour.queens[0]).map(on_x_side).product::<f64>() / colour.buckets() as f64;
    let (mut nodes, mut making) =
        (vec![per_bucket; 1 << rows], vec![3.0 * MAKE * per_bucket; 1 << rows]);
    for set in (1..=low_bits(rows)).filter(|set| set.count_ones() as usize + 2 <= colour.queens[1])
    {
        let row = *order.iter().rfind(|&row| set >> row & 1 == 1).expect("the set is not empty");
        let earlier = set ^ 1 << row;
        let placed = earlier.count_ones() as usize;
        let spare = spare(colour.queens[0] + placed);
        let beside_y_side = members(earlier).map(|other| apart(2.0 * other.abs_diff(row) as f64));
        let open = spare * spare * beside_x_side[row] * beside_y_side.product::<f64>();
        nodes[set as usize] = nodes[earlier as usize] * (colour.columns(1) - placed) as f64 * open;
        making[set as usize] = making[earlier as usize] + nodes[set as usize] * MAKE;
    }
    (nodes, making)
}
