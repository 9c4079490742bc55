//! Gathers the row sets of a Y side into families.
//!
//! A *family* is a *stem* of rows, and row sets that each add two rows to it. The choice changes the
//! time and never the count. It is seeded and uses only exactly rounded arithmetic, so that every
//! machine takes the same steps.
//!
//! | file | its job |
//! |---|---|
//! | `links.rs` | which stems each row set has |
//! | `cost.rs` | what a family with some stem is expected to cost |
//! | `search.rs` | chooses cheap stems, among which every row set has one |
//! | `seats.rs` | gives each row set to one of those, in few batches |

mod cost;
mod links;
mod search;
mod seats;

use super::colour::Colour;
use crate::simd::planes::PAIRS;
use cost::Costs;
use links::Links;

/// The most batches in a family. The cells of a tile grow with its square.
pub(super) const MOST_BATCHES: usize = 3;

/// The search may take one move for so many cycles of the fills, so that it is a small part of them.
const CYCLES_FOR_A_MOVE: f64 = 500_000.0;

/// More moves for each row set gain little, and every probe of an estimate would pay for them.
const MOST_MOVES_EACH: usize = 24;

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
pub(super) fn cover(colour: Colour, sets: &[u32], fills: usize) -> Vec<Family> {
    let groups = if colour.queens[1] <= 2 || sets.is_empty() {
        vec![(0, (0..sets.len()).collect())]
    } else {
        group_by_stem(colour, sets, fills)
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
fn group_by_stem(colour: Colour, sets: &[u32], fills: usize) -> Vec<(u32, Vec<usize>)> {
    let (links, costs) = (Links::new(colour.rows(1), sets), Costs::new(colour));
    let expected = |(&rows, sets): (&u32, &Vec<u16>)| costs.family(rows, sets.len());
    let cycles: Vec<f64> = links.rows.iter().zip(&links.sets_of).map(expected).collect();
    let moves = |first_cover: f64| {
        let all_fills = first_cover * (fills * colour.buckets()) as f64;
        ((all_fills / CYCLES_FOR_A_MOVE) as usize).min(MOST_MOVES_EACH * sets.len())
    };
    let mut stems = search::choose(&links, &cycles, moves);
    stems.sort_by(|&a, &b| costs.batch(links.rows[a]).total_cmp(&costs.batch(links.rows[b])));
    let seated = seats::seat(&links, &stems);
    stems.iter().map(|&stem| links.rows[stem]).zip(seated).collect()
}
