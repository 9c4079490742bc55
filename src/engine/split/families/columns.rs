//! The sets of odd columns that a colour needs, and the order in which its fills reach them.
//!
//! A lead wants cells only for some Y. Each gets a *label*, which numbers its cell. A *bucket* holds
//! the nodes whose stem has taken the same columns, and feeds each Y that has two columns more. The
//! buckets that agree in a few central columns make up a *phase*.

use std::ops::Range;

use super::colour::{Colour, choose};
use crate::bits::members;
use crate::engine::split::plan::sets::subsets;

/// The most buckets in a phase.
pub(super) const MOST_BUCKETS: usize = 1024;

/// The cells of a pair are fetched so many pairs before they are needed.
pub(super) const AHEAD: usize = 6;

/// The columns that a bucket leaves free take turns, and each makes a pair with every earlier one.
pub(super) struct Bucket {
    /// The free columns that are not central.
    pub free_outer: u32,
    /// The free columns, from the edges inwards. Central columns decide whether a Y is wanted, so in
    /// this order the turns with wanted pairs lie together.
    pub free: [u8; 16],
    /// No other turn has a wanted pair.
    pub turns: Range<u8>,
    /// Where the pairs of those turns begin in [`Columns::pairs`].
    pub first_pair: usize,
}

/// Two free columns of a bucket.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// Of the Y that they complete.
    pub label: u16,
    /// How far apart they are.
    pub gap: u8,
}

pub(super) struct Labels {
    /// By Y. All that are not wanted share the last label, whose cell is never read.
    by_set: Vec<u16>,
    unwanted: u16,
}

impl Labels {
    /// `wanted` may repeat.
    pub fn new(colour: Colour, wanted: impl Iterator<Item = u32>) -> Labels {
        let mut wanted: Vec<u32> = wanted.collect();
        wanted.sort_unstable();
        wanted.dedup();
        // There are at most 12,870 sets of one size.
        let unwanted = wanted.len() as u16;
        let mut by_set = vec![unwanted; 1 << colour.y_side.columns.count];
        (0..).zip(&wanted).for_each(|(label, &y)| by_set[y as usize] = label);
        Labels { by_set, unwanted }
    }

    pub fn len(&self) -> usize {
        usize::from(self.unwanted) + 1
    }

    pub fn of(&self, y: u32) -> u16 {
        self.by_set[y as usize]
    }
}

pub(super) struct Phase {
    /// The central columns that its stems have taken.
    pub taken: u32,
    /// There are none if no wanted Y can come of them.
    pub buckets: Vec<Bucket>,
}

pub(super) struct Columns {
    pub labels: Labels,
    /// The few central columns whose use tells the phases apart. They are neighbours.
    pub central: u32,
    /// Each comes after the one that lacks its highest central column.
    pub phases: Vec<Phase>,
    /// Those of all buckets, and then [`AHEAD`] more that mean nothing.
    pub pairs: Vec<Pair>,
}

impl Columns {
    pub fn new(colour: Colour, labels: Labels) -> Columns {
        let (lines, central) = (colour.y_side.columns, central_columns(colour));
        let mut columns = Columns { labels, central, phases: Vec::new(), pairs: Vec::new() };
        let outer_first: Vec<usize> = colour.central_first(lines.all(), lines).rev().collect();
        let stems: Vec<u32> = subsets(lines.count, colour.stem_queens()).collect();
        let mut phases: Vec<u32> = (0..=central).filter(|taken| taken & !central == 0).collect();
        phases.sort_by_cached_key(|&taken| Vec::from_iter(members(taken)));
        for taken in phases {
            let own = stems.iter().filter(|&stem| stem & central == taken);
            let mut buckets = Vec::from_iter(own.map(|&stem| columns.bucket(stem, &outer_first)));
            if buckets.iter().all(|bucket| bucket.turns.is_empty()) {
                buckets.clear();
            }
            columns.phases.push(Phase { taken, buckets });
        }
        columns.pairs.extend([Pair { label: 0, gap: 0 }; AHEAD]);
        columns
    }

    /// Makes the bucket of the stems that have taken these columns, and lists its pairs.
    fn bucket(&mut self, taken: u32, outer_first: &[usize]) -> Bucket {
        let (mut free, mut count, mut free_set) = ([0; 16], 0, 0);
        for &column in outer_first.iter().filter(|&column| taken >> column & 1 == 0) {
            free[usize::from(count)] = column as u8;
            (count, free_set) = (count + 1, free_set | 1 << column);
        }
        let labels = &self.labels;
        let pairs_of = |turn: u8| {
            let (column, earlier) = (free[usize::from(turn)], &free[..usize::from(turn)]);
            earlier.iter().map(move |&other| Pair {
                label: labels.of(taken | 1 << column | 1 << other),
                gap: column.abs_diff(other),
            })
        };
        let is_needed = |&turn: &u8| pairs_of(turn).any(|pair| pair.label != labels.unwanted);
        let first_turn = (0..count).find(is_needed).unwrap_or(0);
        let turns = first_turn..(0..count).rfind(is_needed).map_or(0, |last| last + 1);
        let first_pair = self.pairs.len();
        turns.clone().for_each(|turn| self.pairs.extend(pairs_of(turn)));
        Bucket { free_outer: free_set & !self.central, free, turns, first_pair }
    }
}

/// As few as leave a phase so few buckets that they stay in the core's own caches.
fn central_columns(colour: Colour) -> u32 {
    let (lines, stem) = (colour.y_side.columns, colour.stem_queens());
    // A crowded colour spends its time on dead ends, which each further phase meets again.
    let is_crowded = colour.queens() >= 18 || 5 * colour.queens() >= 3 * colour.n;
    let most_buckets = if is_crowded { MOST_BUCKETS } else { 256 };
    let is_too_many = |&outer: &usize| choose(outer, stem.min(outer / 2)) > most_buckets;
    let count = (0..=lines.count).rev().take_while(is_too_many).count();
    colour.central_first(lines.all(), lines).take(count).map(|column| 1 << column).sum()
}
