//! The sets of one level on the board's even lines, or on its odd ones: their order, their ranks
//! and their loads.

use super::rank::{key, key_with_twin, rank};
use crate::bits::{low_bits, members};
use crate::engine::split::plan::sets::{halves, reverse, subsets};
use crate::engine::split::plan::sizes::Sizes;

/// The load of an average set.
pub(super) const USUAL_LOAD: u128 = 16;
const LEAST_LOAD: u128 = 13;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub set: u32,
    /// `None` for a set that every lead takes.
    pub rank: Option<u32>,
    /// How many sets a mirror makes of it.
    pub mirrored: u8,
    /// Its factor in the modelled cost of a cell.
    pub load: u64,
    /// Lists are cut in this order, and never between two sets with the same place.
    place: u32,
}

pub(super) struct Half {
    pub by_place: Vec<Entry>,
    /// By rank: each set's rank, and the load of the sets up to it.
    loads: Vec<(Option<u32>, u64)>,
}

impl Half {
    pub fn new(sizes: Sizes, parity: usize) -> Half {
        let lines = Lines { sizes, parity, width: halves(sizes.n)[parity] };
        let mut sets: Vec<u32> = subsets(lines.width, sizes.queens(0)[parity]).collect();
        sets.sort_by_cached_key(|&set| (lines.place(set), key(lines.as_read(set), lines.width)));
        let entry = |(&set, load)| lines.entry(set, load);
        let by_place: Vec<Entry> = sets.iter().zip(lines.loads(&sets)).filter_map(entry).collect();

        let mut loads: Vec<_> = by_place.iter().map(|entry| (entry.rank, entry.load)).collect();
        loads.sort_unstable();
        (1..loads.len()).for_each(|i| loads[i].1 += loads[i - 1].1);
        Half { by_place, loads }
    }

    /// The list of the lead with this rank.
    pub fn up_to(&self, rank: u32) -> impl Iterator<Item = Entry> {
        self.by_place.iter().copied().filter(move |entry| entry.rank <= Some(rank))
    }

    pub fn load_up_to(&self, rank: u32) -> u64 {
        self.loads[self.loads.partition_point(|&(own, _)| own <= Some(rank)) - 1].1
    }

    /// One of so many parts of a lead's list, which have about the same load.
    pub fn part(&self, rank: u32, part: usize, parts: usize) -> impl Iterator<Item = Entry> {
        let total = self.load_up_to(rank);
        let (mut load_so_far, mut place, mut part_of_place) = (0, None, 0);
        self.up_to(rank).filter(move |entry| {
            if place.replace(entry.place) != Some(entry.place) {
                part_of_place = load_so_far * parts as u64 / total;
            }
            load_so_far += entry.load;
            part_of_place == part as u64
        })
    }
}

/// The even lines of the board, or the odd ones, in one level.
#[derive(Clone, Copy)]
struct Lines {
    sizes: Sizes,
    parity: usize,
    width: usize,
}

impl Lines {
    /// Odd lines are read from the far edge, as a half turn of an even board would show them.
    fn as_read(self, set: u32) -> u32 {
        if self.parity == 1 { reverse(set, self.width) } else { set }
    }

    fn place(self, set: u32) -> u32 {
        let width = self.width;
        match (keeps_twins(self.sizes.n), self.parity) {
            (false, _) => key(self.as_read(set), width),
            (true, 0) => (set & 1) << width | key_with_twin(set, width),
            (true, _) => key(set, width).min(key(reverse(set, width), width)),
        }
    }

    /// `None` for a set that its mirror image stands for.
    fn entry(self, set: u32, load: u64) -> Option<Entry> {
        let own = rank(self.as_read(set), self.width, self.sizes);
        let mirror = key(reverse(set, self.width), self.width);
        let (rank, mirrored) = match (self.sizes.n % 2, self.parity) {
            (0, _) => (Some(own), 1),
            (_, 0) if own <= mirror => (Some(own), 1 + u8::from(own < mirror)),
            (_, 0) => return None,
            _ => (None, 1),
        };
        Some(Entry { set, rank, mirrored, load, place: self.place(set) })
    }

    /// The load of each of `sets`, which are all that the level has.
    fn loads(self, sets: &[u32]) -> Vec<u64> {
        let total: u128 = sets.iter().map(|&set| self.reach(set)).sum();
        // Lines that are cheap for the heavy colour are dear for the light one. That tells where
        // it has nearly as many queens.
        let least = if self.has_twins() && self.crowding() <= 1 { LEAST_LOAD } else { 1 };
        let load = |set| (USUAL_LOAD * sets.len() as u128 * self.reach(set)).div_ceil(total);
        sets.iter().map(|&set| load(set).max(least) as u64).collect()
    }

    /// The colour with more queens takes most of the time, and more where its lines lie apart.
    fn reach(self, set: u32) -> u128 {
        let heavy = if even_colour_is_heavy(self.sizes) { set } else { set ^ low_bits(self.width) };
        let from_centre = |line: usize| (4 * line + 2 * self.parity + 1).abs_diff(self.sizes.n);
        let spread: u128 = members(heavy).map(|line| from_centre(line).pow(2) as u128).sum();
        // A colour that leaves line 0 empty is filled once for two twins.
        let fills = if self.has_twins() { 2 + u128::from(heavy & 1) } else { 1 };
        fills * (1 + spread).pow(self.crowding())
    }

    /// From 0 to 3: how far the heavy colour's queens exceed half of all.
    fn crowding(self) -> u32 {
        ((2 * self.sizes.most_queens() - self.sizes.n + 2) / 4).min(3) as u32
    }

    fn has_twins(self) -> bool {
        keeps_twins(self.sizes.n) && self.parity == 0
    }
}

/// Whether lists are cut so that a row set stays with its twin. Those of smaller boards are too
/// short to gain from it.
fn keeps_twins(n: usize) -> bool {
    n >= 26 && n.is_multiple_of(2)
}

pub(super) fn even_colour_is_heavy(sizes: Sizes) -> bool {
    sizes.even + sizes.odd == sizes.most_queens()
}
