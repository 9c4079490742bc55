//! Places the queens of a stem that stand in central columns, which gives each phase its seeds.
//!
//! The first *layer* has the X side's placements. Each further layer adds a queen in one central
//! column, in any row of the stem. So a layer has a list of nodes for each set of rows that those
//! queens can stand in. Phases that begin with the same columns share those layers.

use std::ops::Range;

use super::colour::Side;
use super::grow::{Finished, Grower, SWEEP, open};
use crate::bits::members;
use crate::simd::lanes::{Lanes, MAX_WIDTH};

/// Nodes in whole vectors. Those that fill up the last one have taken every diagonal.
#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    pub falling: &'a [u32],
    pub rising: &'a [u32],
}

impl<'a> List<'a> {
    pub const EMPTY_BOARD: List<'static> = {
        const ONE_NODE: [u32; MAX_WIDTH] = {
            let mut nodes = [u32::MAX; MAX_WIDTH];
            nodes[0] = 0;
            nodes
        };
        List { falling: &ONE_NODE, rising: &ONE_NODE }
    };

    /// Takes away up to so many nodes from the front.
    #[inline(always)]
    pub fn split_off(&mut self, most: usize) -> List<'a> {
        let (taken, falling, rising);
        taken = most.min(self.falling.len());
        ((falling, self.falling), (rising, self.rising)) =
            (self.falling.split_at(taken), self.rising.split_at(taken));
        List { falling, rising }
    }

    /// The falling and the rising diagonals of each vector of nodes.
    #[inline(always)]
    pub fn vectors<L: Lanes>(self) -> impl Iterator<Item = (&'a [u32], &'a [u32])> {
        self.falling.chunks_exact(L::WIDTH).zip(self.rising.chunks_exact(L::WIDTH))
    }
}

#[derive(Default)]
struct Layer {
    /// These only grow, and are used up to `len`.
    falling: Vec<u32>,
    rising: Vec<u32>,
    len: usize,
    /// In rising order: the rows of the stem that are taken, and where the nodes lie.
    lists: Vec<(u32, Range<usize>)>,
}

impl Layer {
    fn clear(&mut self) {
        self.len = 0;
        self.lists.clear();
    }

    fn make_room(&mut self, more: usize) {
        let len = self.falling.len().max(self.len + more + MAX_WIDTH);
        self.falling.resize(len, 0);
        self.rising.resize(len, 0);
    }

    /// Makes a list of the nodes since the last one.
    fn end_list(&mut self, rows: u32) {
        let start = self.lists.last().map_or(0, |(_, nodes)| nodes.end);
        self.make_room(0);
        self.falling[self.len..][..MAX_WIDTH].fill(u32::MAX);
        self.rising[self.len..][..MAX_WIDTH].fill(u32::MAX);
        self.len = self.len.next_multiple_of(MAX_WIDTH);
        self.lists.push((rows, start..self.len));
    }

    fn list(&self, nodes: &Range<usize>) -> List<'_> {
        List { falling: &self.falling[nodes.clone()], rising: &self.rising[nodes.clone()] }
    }

    /// Becomes the nodes of `parents`, each with one more queen in this column and a row of the stem.
    #[inline(always)]
    fn follow<L: Lanes>(&mut self, l: L, parents: &Layer, side: Side, stem: u32, column: u32) {
        // Each set of rows comes up once: when its highest row is added to the others.
        let with_higher_row = |&(rows, _): &(u32, _)| {
            members(stem).filter(move |row| 1 << row > rows).map(move |row| rows | 1 << row)
        };
        let mut sets: Vec<u32> = parents.lists.iter().flat_map(with_higher_row).collect();
        sets.sort_unstable();
        self.clear();
        for rows in sets {
            for row in members(rows) {
                let at = parents.lists.partition_point(|(own, _)| *own < rows ^ 1 << row);
                self.extend(l, parents.list(&parents.lists[at].1), side.diagonals(row), column);
            }
            self.end_list(rows);
        }
    }

    /// Adds the `parents` that have room for a queen in this row and column, with that queen.
    #[inline(always)]
    fn extend<L: Lanes>(&mut self, l: L, parents: List, row: [u32; 2], column: u32) {
        self.make_room(parents.falling.len());
        let queen = [l.splat(column << row[0]), l.splat(column << row[1])];
        let (all_falling, all_rising, mut len) =
            (&mut self.falling[..], &mut self.rising[..], self.len);
        for (falling, rising) in parents.vectors::<L>() {
            let [falling, rising] = [l.load(falling), l.load(rising)];
            let (packing, kept) =
                l.packing(l.nonzero(open(l, [falling, rising], row, l.splat(column))));
            l.store(l.pack(l.or(falling, queen[0]), packing), &mut all_falling[len..]);
            l.store(l.pack(l.or(rising, queen[1]), packing), &mut all_rising[len..]);
            len += kept;
        }
        self.len = len;
    }
}

impl Finished for Layer {
    #[inline(always)]
    fn put<L: Lanes>(&mut self, l: L, at: usize, [falling, rising, _]: [L::Vector; 3]) {
        l.store(falling, &mut self.falling[self.len + at..]);
        l.store(rising, &mut self.rising[self.len + at..]);
    }
}

/// By the number of central columns that are taken.
#[derive(Default)]
pub(super) struct Layers(Vec<Layer>);

impl Layers {
    /// Takes about `most` placements from the X side's search. Returns whether there were any.
    pub fn take_roots<L: Lanes>(
        &mut self,
        l: L,
        x_side: &mut Grower,
        seeds: &mut List,
        most: usize,
    ) -> bool {
        self.0.resize_with(self.0.len().max(1), Layer::default);
        let roots = &mut self.0[0];
        roots.clear();
        l.enable(
            #[inline(always)]
            || {
                while roots.len < most {
                    roots.make_room(SWEEP);
                    let Some(more) = x_side.next(l, seeds, roots) else { break };
                    roots.len += more;
                }
            },
        );
        roots.end_list(0);
        roots.len > 0
    }

    /// The lists with a queen in each of `columns`, each with the rows of the stem that it leaves.
    /// The last call with one column fewer must have been for these without their highest.
    pub fn with_columns<L: Lanes>(
        &mut self,
        l: L,
        side: Side,
        stem: u32,
        columns: u32,
    ) -> impl Iterator<Item = (u32, List<'_>)> {
        let depth = columns.count_ones() as usize;
        self.0.resize_with(self.0.len().max(depth + 1), Layer::default);
        if let [.., parents, children] = &mut self.0[..=depth] {
            l.enable(
                #[inline(always)]
                || children.follow(l, parents, side, stem, 1 << columns.ilog2()),
            );
        }
        let layer = &self.0[depth];
        layer.lists.iter().map(move |(rows, nodes)| (stem ^ rows, layer.list(nodes)))
    }
}
