//! The sets of one level, their modelled costs, and the units that are made of them.

use super::rank::{key, rank, twin};
use super::{RowHalf, Unit, Weighted};
use crate::bits::{low_bits, members};
use crate::engine::split::plan::sets::{halves, reverse, subsets};
use crate::engine::split::plan::sizes::Sizes;

/// The load of an average set.
const USUAL_LOAD: u128 = 16;
const LEAST_LOAD: u128 = 13;

#[derive(Clone, Copy)]
struct Entry {
    set: u32,
    /// `None` for a set that every lead takes.
    rank: Option<u32>,
    /// How many sets a mirror makes of it.
    mirrored: u8,
    /// Its factor in the modelled cost of a cell.
    load: u64,
    /// Lists are cut in this order, and never between two sets with the same place.
    place: u32,
}

/// The sets of one half of the lines.
struct Half {
    by_place: Vec<Entry>,
    /// By rank: each set's rank, and the load of the sets up to it.
    loads: Vec<(Option<u32>, u64)>,
}

impl Half {
    fn new(sizes: Sizes, parity: usize) -> Half {
        let (n, width) = (sizes.n, halves(sizes.n)[parity]);
        // Odd lines are read from the far edge, as a half turn of an even board would show them.
        let seen = |set| if parity == 1 { reverse(set, width) } else { set };
        let has_twins = keeps_twins(n);
        let place = |set: u32| match (has_twins, parity) {
            (false, _) => key(seen(set), width),
            (true, 0) => (set & 1) << width | key(set, width).min(key(twin(set, width), width)),
            (true, _) => key(set, width).min(key(seen(set), width)),
        };
        let mut sets: Vec<u32> = subsets(width, sizes.queens(0)[parity]).collect();
        sets.sort_by_cached_key(|&set| (place(set), key(seen(set), width)));

        // The colour with more queens takes most of the time, and more where its lines lie apart.
        let heavy = if even_colour_is_heavy(sizes) { 0 } else { low_bits(width) };
        let square = |line: usize| (4 * line + 2 * parity + 1).abs_diff(n).pow(2) as u128;
        let power = ((2 * sizes.most_queens() - n + 2) / 4).min(3) as u32;
        // A colour that leaves line 0 empty is filled once for two twins.
        let fills =
            |lines: u32| if has_twins && parity == 0 { 2 + u128::from(lines & 1) } else { 1 };
        let reach = |set: u32| {
            fills(set ^ heavy) * (1 + members(set ^ heavy).map(square).sum::<u128>()).pow(power)
        };
        let total: u128 = sets.iter().map(|&set| reach(set)).sum();

        // Lines that are cheap for the heavy colour are dear for the light one. That tells where
        // it has nearly as many queens.
        let least = if has_twins && parity == 0 && power <= 1 { LEAST_LOAD } else { 1 };

        let entry = |&set: &u32| {
            let load =
                (USUAL_LOAD * sets.len() as u128 * reach(set)).div_ceil(total).max(least) as u64;
            let (own, mirror) = (rank(seen(set), width, sizes), key(reverse(set, width), width));
            let (rank, mirrored) = match (n % 2, parity) {
                (0, _) => (Some(own), 1),
                (_, 0) if own <= mirror => (Some(own), 1 + u8::from(own < mirror)),
                (_, 0) => return None,
                _ => (None, 1),
            };
            Some(Entry { set, rank, mirrored, load, place: place(set) })
        };
        let by_place: Vec<Entry> = sets.iter().filter_map(entry).collect();
        let mut loads: Vec<_> = by_place.iter().map(|entry| (entry.rank, entry.load)).collect();
        loads.sort_unstable();
        (1..loads.len()).for_each(|i| loads[i].1 += loads[i - 1].1);
        Half { by_place, loads }
    }

    fn up_to(&self, rank: u32) -> impl Iterator<Item = Entry> {
        self.by_place.iter().copied().filter(move |entry| entry.rank <= Some(rank))
    }

    fn load_up_to(&self, rank: u32) -> u64 {
        self.loads[self.loads.partition_point(|&(own, _)| own <= Some(rank)) - 1].1
    }
}

/// Whether lists are cut so that a row set stays with its twin. Those of smaller boards are too
/// short to gain from it.
fn keeps_twins(n: usize) -> bool {
    n >= 26 && n.is_multiple_of(2)
}

fn even_colour_is_heavy(sizes: Sizes) -> bool {
    sizes.even + sizes.odd == sizes.most_queens()
}

pub(super) struct Level {
    pub sizes: Sizes,
    /// The sets A and X, then the sets B and Y.
    halves: [Half; 2],
    /// The sets X, by rank.
    xs: Vec<Entry>,
}

impl Level {
    pub fn new(sizes: Sizes) -> Level {
        let halves = [0, 1].map(|parity| Half::new(sizes, parity));
        let mut xs = halves[0].by_place.clone();
        if sizes.n.is_multiple_of(2) && sizes.n > 0 {
            // The mirror image has the complement of X, in this level or in one that is left out.
            xs.retain(|x| 4 * sizes.even > sizes.n || x.set & 1 == 1);
            xs.iter_mut().for_each(|x| x.mirrored = 2);
        }
        xs.sort_by_cached_key(|x| (x.rank, key(x.set, sizes.n.div_ceil(2))));
        Level { sizes, halves, xs }
    }

    /// The rank of each lead.
    pub fn ranks(&self) -> impl Iterator<Item = u32> {
        self.xs.chunk_by(|a, b| a.rank == b.rank).filter_map(|lead| lead[0].rank)
    }

    fn xs(&self, rank: u32) -> impl Iterator<Item = &Entry> {
        let first = self.xs.partition_point(|x| x.rank < Some(rank));
        self.xs[first..].iter().take_while(move |x| x.rank == Some(rank))
    }

    /// The modelled cost of a whole lead.
    pub fn cost(&self, rank: u32) -> u64 {
        let [a, b] = self.halves.each_ref().map(|half| u128::from(half.load_up_to(rank)));
        let x: u128 = self.xs(rank).map(|x| u128::from(x.load)).sum();
        // Leaving out a Y saves only a part of its work.
        let y = b + 2 * u128::from(self.halves[1].load_up_to(u32::MAX));
        1 + (x * a * b * y / USUAL_LOAD.pow(4) / 128) as u64
    }

    /// A unit of a lead. `cuts` has its part, from 0, and the number of parts: first for the half
    /// of the rows that the light colour has on odd columns, then for the other half.
    pub fn unit(&self, rank: u32, mut cuts: [(usize, usize); 2]) -> Unit {
        if !even_colour_is_heavy(self.sizes) {
            cuts.reverse();
        }
        let rows = [0, 1].map(|parity| {
            let (half, (part, parts)) = (&self.halves[parity], cuts[parity]);
            let (total, mut before, mut last) = (half.load_up_to(rank), 0, None);
            let is_in_part = |entry: &Entry| {
                let kept = last.filter(|&(place, _)| place == entry.place);
                let (_, own_part) =
                    *last.insert(kept.unwrap_or((entry.place, before * parts as u64 / total)));
                before += entry.load;
                own_part == part as u64
            };
            let weighted = |entry: Entry| RowHalf {
                set: entry.set,
                weight: entry.mirrored,
                ties: entry.rank == Some(rank),
            };
            half.up_to(rank).filter(is_in_part).map(weighted).collect()
        });
        let xs = self.xs(rank).map(|x| Weighted { set: x.set, weight: x.mirrored }).collect();
        let weighted = |y: Entry| Weighted {
            set: y.set,
            weight: 1 + u8::from(y.rank.is_some_and(|own| own < rank)),
        };
        Unit { sizes: self.sizes, rows, xs, ys: self.halves[1].up_to(rank).map(weighted).collect() }
    }
}
