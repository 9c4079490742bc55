//! How many queens stand on each diagonal, for local search.
//!
//! Nearly every counter is 0 or 1, and on a huge board each look at one is a random access. So a
//! counter is one bit, which keeps ten million queens in cache, with the rare excess in a map.

use std::collections::BTreeMap;

use crate::board::{BitSet, Square};

pub(super) struct Diagonals {
    n: usize,
    occupied: BitSet,
    /// The queens beyond the first.
    excess: BTreeMap<usize, u32>,
}

impl Diagonals {
    pub fn new(n: usize, queens: &[Square]) -> Diagonals {
        let mut diagonals = Diagonals { n, occupied: BitSet::new(4 * n), excess: BTreeMap::new() };
        queens.iter().for_each(|&queen| diagonals.add(queen));
        diagonals
    }

    #[inline]
    fn through(&self, square: Square) -> [usize; 2] {
        [square.falling(self.n), 2 * self.n + square.rising()]
    }

    /// How many of the two diagonals through a square hold a queen.
    #[inline]
    pub fn occupied_through(&self, square: Square) -> u32 {
        self.through(square).iter().map(|&line| u32::from(self.occupied.contains(line))).sum()
    }

    /// Whether a queen that has been added shares a diagonal with another.
    pub fn is_attacked(&self, queen: Square) -> bool {
        self.through(queen).iter().any(|line| self.excess.contains_key(line))
    }

    #[inline]
    pub fn add(&mut self, queen: Square) {
        for line in self.through(queen) {
            if !self.occupied.insert(line) {
                *self.excess.entry(line).or_default() += 1;
            }
        }
    }

    pub fn remove(&mut self, queen: Square) {
        for line in self.through(queen) {
            match self.excess.remove(&line) {
                None => self.occupied.remove(line),
                Some(1) => {}
                Some(excess) => _ = self.excess.insert(line, excess - 1),
            }
        }
    }
}
