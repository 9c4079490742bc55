//! Gathers the row sets of a Y side into families.
//!
//! A row set's *stems* are its subsets with two rows fewer, and a *cover* is a choice of stems among
//! which each row set has one. The choice changes the time and never the count. It is seeded and
//! uses only exactly rounded arithmetic, so that every machine makes the same one.
//!
//! | file | its job |
//! |---|---|
//! | `links.rs` | which stems each set has |
//! | `cost.rs` | what a stem is expected to cost |
//! | `search.rs` | chooses a cheap cover |
//! | `seats.rs` | gives each row set to one of its chosen stems, in few batches |

mod cost;
mod links;
mod search;
mod seats;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::colour::{Colour, Way};
use crate::simd::planes::PAIRS;
use cost::Costs;
use links::Links;

/// The most batches in a family. The cells of a tile grow with its square.
pub(super) const MOST_BATCHES: usize = 3;

/// How long the search for families may take.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// For each row set.
    most_moves: usize,
}

impl Budget {
    /// For a count. More moves gain little, and threads may be waiting for the block.
    pub const FULL: Budget = Budget { most_moves: 64 };

    /// For a sample, which fills only a few of the families. They then take a few percent longer
    /// than a count's.
    pub const QUICK: Budget = Budget { most_moves: 12 };

    /// A move may be made for so many cycles of the fills, so that the search is a small part of them.
    const CYCLES_FOR_A_MOVE: f64 = 500_000.0;

    /// For a cover of so many sets, whose fills take so many cycles.
    fn moves(self, sets: usize, cycles: f64) -> usize {
        let affordable = (cycles / Self::CYCLES_FOR_A_MOVE) as usize;
        affordable.min(self.most_moves * sets)
    }
}

/// A stem of rows, and row sets that each add two rows to it.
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

    /// The family with its rows in other places.
    pub fn moved(&self, to: impl Fn(u32) -> u32) -> Family {
        let added = self.added.iter().map(|&rows| to(rows)).collect();
        Family { stem: to(self.stem), members: self.members.clone(), added }
    }
}

/// Puts each of `sets`, which are distinct row sets of the colour's Y side, into one family. Each
/// family is to be filled `fills` times.
pub(super) fn families(colour: Colour, sets: &[u32], fills: usize, budget: Budget) -> Vec<Family> {
    let groups = if colour.stem_queens() == 0 || sets.is_empty() {
        vec![(0, (0..sets.len()).collect())]
    } else {
        group_by_stem(colour, sets, fills, budget)
    };
    let family = |stem: u32, members: &[usize]| Family {
        stem,
        members: members.to_vec(),
        added: members.iter().map(|&member| sets[member] ^ stem).collect(),
    };
    let most = MOST_BATCHES * PAIRS;
    groups.iter().flat_map(|(stem, all)| all.chunks(most).map(|few| family(*stem, few))).collect()
}

/// Each stem that is used, with the positions of its row sets.
fn group_by_stem(
    colour: Colour,
    sets: &[u32],
    fills: usize,
    budget: Budget,
) -> Vec<(u32, Vec<usize>)> {
    let (links, costs) = (Links::new(colour.y_side.rows.count, sets), Costs::new(colour));
    let expected = |(&stem, sets): (&u32, &Vec<u16>)| costs.family(stem, sets.len());
    let mut cycles: Vec<f64> = links.stems.iter().zip(&links.sets_of).map(expected).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(colour.way as u64);
    if colour.way == Way::Other {
        // Another seed alone would still find the stems that are plainly the best.
        cycles.iter_mut().for_each(|cycles| *cycles *= random.random_range(0.8..1.2));
    }
    let moves = |cycles: f64| budget.moves(sets.len(), cycles * (fills * colour.buckets()) as f64);
    let mut chosen = search::choose(&links, &cycles, random, moves);
    chosen.sort_by(|&a, &b| costs.batch(links.stems[a]).total_cmp(&costs.batch(links.stems[b])));
    let seated = seats::seat(&links, &chosen);
    chosen.iter().map(|&stem| links.stems[stem]).zip(seated).collect()
}
