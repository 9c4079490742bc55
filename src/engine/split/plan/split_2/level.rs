//! The leads of one level, their modelled costs, and their units.

use super::half::{Entry, Half, USUAL_LOAD, even_colour_is_heavy};
use super::rank::key;
use super::{RowHalf, Unit, Weighted};
use crate::engine::split::plan::sizes::Sizes;

/// Whether A (0) or B (1) is the short list, which the light colour has on its odd columns.
pub(crate) fn short_half(sizes: Sizes) -> usize {
    usize::from(!even_colour_is_heavy(sizes))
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

    /// A unit of a lead. `cuts` has its part, from 0, and the number of parts: first for the short
    /// list, and then for the long one.
    pub fn unit(&self, rank: u32, mut cuts: [(usize, usize); 2]) -> Unit {
        cuts.rotate_left(short_half(self.sizes));
        let weighted = |entry: Entry| RowHalf {
            set: entry.set,
            weight: entry.mirrored,
            ties: entry.rank == Some(rank),
        };
        let rows = [0, 1].map(|parity| {
            let (part, parts) = cuts[parity];
            self.halves[parity].part(rank, part, parts).map(weighted).collect()
        });
        let xs = self.xs(rank).map(|x| Weighted { set: x.set, weight: x.mirrored }).collect();
        let weighted = |y: Entry| Weighted {
            set: y.set,
            weight: 1 + u8::from(y.rank.is_some_and(|own| own < rank)),
        };
        let ys = self.halves[1].up_to(rank).map(weighted).collect();
        Unit { sizes: self.sizes, rows, parts: cuts.map(|(part, _)| part), xs, ys }
    }
}
