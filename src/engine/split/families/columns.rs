//! Numbers a colour's sets of odd columns, and knows which of them lead to a wanted Y.

use std::ops::Range;

use super::colour::{Colour, choose};
use crate::bits::{low_bits, members};
use crate::engine::split::plan::sets::subsets;
use crate::engine::split::plan::split_2::outside_in;

/// The most buckets in a phase.
pub(super) const MOST_BUCKETS: usize = 2048;

/// The columns that a stem leaves free, and what is wanted of them.
#[derive(Clone)]
pub(super) struct Free {
    /// Without the central ones.
    pub set: u16,
    /// Its columns from the edges inwards, four bits each. The wanted Y are those of low rank, and
    /// central columns decide a rank. So in this order they lie close together.
    pub order: u64,
    /// Each wanted Y has its later column at one of these turns.
    pub turns: Range<u8>,
    /// Where its pairs begin: those of each of these turns with each earlier one.
    pub first_pair: u32,
}

/// Two free columns.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// Of the Y that they complete.
    pub label: u16,
    pub gap: u8,
}

/// The stems that take the same central columns.
pub(super) struct Phase {
    pub taken: u32,
    /// One for each bucket, or none if no wanted Y can come of them.
    pub free: Vec<Free>,
}

pub(super) struct Columns {
    /// The few central columns whose use tells the phases apart.
    pub central: u32,
    /// Each comes after the one that lacks its last central column.
    pub phases: Vec<Phase>,
    pub pairs: Vec<Pair>,
    /// The *label* of each Y, which numbers its cell. All that are not wanted share the last one.
    labels: Vec<u16>,
    wanted: u16,
}

impl Columns {
    /// `wanted` may repeat.
    pub fn new(colour: Colour, wanted: impl Iterator<Item = u32>) -> Columns {
        let (width, queens) = (colour.columns(1), colour.queens[1]);
        let mut wanted: Vec<u32> = wanted.collect();
        wanted.sort_unstable();
        wanted.dedup();
        // There are at most 12,870 sets of one size.
        let unwanted = wanted.len() as u16;
        let mut labels = vec![unwanted; 1 << width];
        (0..).zip(&wanted).for_each(|(label, &y)| labels[y as usize] = label);

        let central = central_columns(colour);
        let (mut pairs, mut order) = (Vec::new(), Vec::new());
        let mut free = |stem: u32| {
            order.clear();
            let from_the_edges = outside_in(width).map(|line| width - 1 - line);
            order.extend(from_the_edges.filter(|column| stem >> column & 1 == 0));
            let pairs_of = |turn: usize| {
                let (column, labels) = (order[turn], &labels);
                order[..turn].iter().map(move |&other| Pair {
                    label: labels[stem as usize | 1 << column | 1 << other],
                    gap: column.abs_diff(other) as u8,
                })
            };
            let is_needed = |&turn: &usize| pairs_of(turn).any(|pair| pair.label != unwanted);
            let first = (0..order.len()).find(is_needed).unwrap_or(0);
            let end = (0..order.len()).rfind(is_needed).map_or(0, |last| last + 1);
            let first_pair = pairs.len() as u32;
            (first..end).for_each(|turn| pairs.extend(pairs_of(turn)));
            Free {
                set: (low_bits(width) & !stem & !central) as u16,
                order: order.iter().rfold(0, |order, &column| order << 4 | column as u64),
                turns: first as u8..end as u8,
                first_pair,
            }
        };
        let stems: Vec<u32> = subsets(width, queens.saturating_sub(2)).collect();
        let mut patterns: Vec<u32> = (0..=central).filter(|taken| taken & !central == 0).collect();
        patterns.sort_by_cached_key(|&taken| members(taken).collect::<Vec<_>>());
        let phase = |taken| {
            let own = stems.iter().filter(|&stem| stem & central == taken);
            let mut free: Vec<Free> = own.map(|&stem| free(stem)).collect();
            if free.iter().all(|free| free.turns.is_empty()) {
                free.clear();
            }
            Phase { taken, free }
        };
        let phases = patterns.into_iter().map(phase).collect();
        Columns { central, phases, pairs, labels, wanted: unwanted }
    }

    /// How many labels there are.
    pub fn cells(&self) -> usize {
        usize::from(self.wanted) + 1
    }

    pub fn label(&self, y: u32) -> u16 {
        self.labels[y as usize]
    }
}

/// As few as make the buckets of a phase fit the second cache: 512 of them take up to 544 KiB.
fn central_columns(colour: Colour) -> u32 {
    let (width, stem) = (colour.columns(1), colour.queens[1].saturating_sub(2));
    // A crowded colour spends its time on dead ends, which each further phase meets again.
    let is_crowded = 20 * (colour.queens[0] + colour.queens[1]) > 13 * colour.n;
    let most_buckets = if is_crowded { MOST_BUCKETS } else { 512 };
    let is_too_many = |&outer: &usize| choose(outer, stem.min(outer / 2)) > most_buckets;
    let count = (0..=width).rev().take_while(is_too_many).count();
    outside_in(width).rev().take(count).map(|line| 1 << (width - 1 - line)).sum()
}
