//! Names the lists that a join needs, and gets them from the cache or builds them.

use std::ops::Range;
use std::time::Duration;

use super::Prepared;
use super::cache::{Cache, Entry};
use super::list::List;
use super::memory;
use super::patterns::Patterns;
use super::placement::MAX_QUEENS;
use super::schedule::{self, Scheduled};
use super::shape::Shape;
use super::tuning::Tuning;
use super::twins::Twins;
use crate::bits::low_bits;
use crate::engine::Halt;
use crate::engine::split::plan::sets::halves;
use crate::engine::split::plan::spread;
use crate::stop::Stop;

/// Names a list in the cache. Two sub-boards with the same key have the same placements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ListKey {
    pub shape: Shape,
    level: u8,
    colour: u8,
    /// Whose labels it has: 0 for those of X, 1 for those of Y.
    side: u8,
}

impl ListKey {
    pub fn twins(self, plan: &Prepared) -> Option<&Twins> {
        plan.labels[usize::from(self.level)].twins(self.colour.into())
    }
}

/// Names the join of one colour. A term that has the key of the term before keeps its cells.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct JoinKey {
    pub queries: ListKey,
    pub patterns: ListKey,
    /// The row of each query's queens, counted from the patterns' first row.
    pub query_rows: [i8; MAX_QUEENS],
    /// The labels of X.
    pub xs: Range<usize>,
    /// Y has the labels below this.
    pub ys: usize,
}

impl JoinKey {
    /// The joins of a term's two colours; none if one of them can have no placement.
    pub fn of_term(plan: &Prepared, level: usize, scheduled: &Scheduled) -> Option<[JoinKey; 2]> {
        let Scheduled { term, mirrored } = scheduled;
        let n = plan.n;
        let rows = [term.rows, term.rows ^ low_bits(n)];
        if !rows.iter().all(|&rows| spread::may_fit(n, rows)) {
            return None;
        }
        let shares_lists = plan.labels[level].twins(0).is_some();
        Some([0, 1].map(|colour| {
            // The rows in which this colour has its squares on even columns.
            let on_even_columns = 0x5555_5555 << (colour ^ usize::from(*mirrored));
            let sub_board = |side: usize, own: u32| {
                let (shape, frame) = Shape::of(rows[colour] & own, &plan.open[side]);
                let side = if shares_lists { 0 } else { side as u8 };
                (ListKey { shape, level: level as u8, colour: colour as u8, side }, frame)
            };
            let (queries, query_frame) = sub_board(0, on_even_columns);
            let (patterns, pattern_frame) = sub_board(1, !on_even_columns);
            let query_rows = queries.shape.rows_seen_from(query_frame, pattern_frame);
            JoinKey { queries, patterns, query_rows, xs: term.xs.clone(), ys: term.ys }
        }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    List(ListKey),
    Patterns { list: ListKey, ys: usize },
}

enum Item {
    List(List),
    Patterns(Patterns),
}

/// What it took to build the queries, the patterns' list and its slices, whenever that was.
pub(super) type BuildTimes = [Duration; 3];

pub(super) struct Supply<'a> {
    plan: &'a Prepared,
    cache: Cache<Key, Item>,
    /// Whether the lists of a level stay until its end.
    pub keeps_all_lists: bool,
}

impl<'a> Supply<'a> {
    pub fn new(plan: &'a Prepared, memory: u64) -> Self {
        let keep = plan.needs.worth_keeping();
        let keeps_all_lists = plan.needs.all_lists <= 2 * keep.min(memory);
        Supply { plan, cache: Cache::new(keep, memory), keeps_all_lists }
    }

    /// Lends the queries and the patterns of a join to `work`.
    pub fn lend<R>(
        &self,
        key: &JoinKey,
        stop: &Stop,
        work: impl FnOnce(&List, &Patterns) -> Result<R, Halt>,
    ) -> Result<(R, BuildTimes), Halt> {
        let sliced = Key::Patterns { list: key.patterns, ys: key.ys };
        let keys = [Key::List(key.queries), Key::List(key.patterns), sliced];
        let held = self.cache.hold(keys, |key| self.needs(key), stop)?;
        let [queries, unsliced, sliced] = &held.entries;

        // Build what no other thread is building before waiting for one that is.
        if !queries.is_being_built() {
            self.list(key.queries, queries, stop)?;
        }
        let (unsliced, listing) = self.list(key.patterns, unsliced, stop)?;
        let sliced = self.cache.fill(sliced, || {
            let placements = unsliced.labelled(0..key.ys);
            let tuning = self.tuning(key.patterns, key.ys);
            let patterns = Patterns::new(&key.patterns.shape, placements, &tuning, stop)?;
            let bytes = patterns.bytes();
            Ok((Item::Patterns(patterns), bytes))
        })?;
        let Item::Patterns(patterns) = &sliced.value else {
            unreachable!("the key is that of patterns")
        };
        let (queries, listing_queries) = self.list(key.queries, queries, stop)?;
        Ok((work(queries, patterns)?, [listing_queries, listing, sliced.took]))
    }

    /// Over all threads.
    pub fn build_time(&self) -> Duration {
        self.cache.build_time()
    }

    fn needs(&self, key: &Key) -> u64 {
        let widths = halves(self.plan.n);
        match *key {
            Key::List(list) => memory::for_list(&list.shape, widths[usize::from(list.side)]),
            Key::Patterns { list, ys } => {
                let placements = memory::MARGIN * list.shape.expected_placements(widths[1]);
                memory::for_patterns(placements as usize, self.tuning(list, ys).density)
            }
        }
    }

    fn list<'s>(
        &self,
        key: ListKey,
        entry: &'s Entry<Item>,
        stop: &Stop,
    ) -> Result<(&'s List, Duration), Halt> {
        let built = self.cache.fill(entry, || {
            let labels = &self.plan.labels[usize::from(key.level)];
            let labels = labels.of_sets(key.side.into(), key.colour.into());
            let list = List::new(&key.shape, labels, stop)?;
            let bytes = list.bytes();
            Ok((Item::List(list), bytes))
        })?;
        let Item::List(list) = &built.value else { unreachable!("the key is that of a list") };
        Ok((list, built.took))
    }

    fn tuning(&self, patterns: ListKey, ys: usize) -> Tuning {
        let level = usize::from(patterns.level);
        let queens = self.plan.units.levels()[level].sizes.queens(patterns.colour.into());
        Tuning::new(self.plan.n, queens, schedule::usual_xs(&self.plan.units, level, ys))
    }
}
