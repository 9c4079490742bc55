//! Counts the solutions that `check` has seen before, in bounded memory.

use std::collections::HashSet;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use nq_par::board::{Board, Square};

use crate::human::grouped;

/// Their fingerprints fill about 140 MB.
const MAX_REMEMBERED: usize = 5_000_000;

const BITS_A_ROW: usize = 5;
const MAX_PACKED_SIZE: usize = u128::BITS as usize / BITS_A_ROW;

#[derive(Default)]
pub(super) struct Repeats {
    pub count: u64,
    /// The first solution waits for a second, so that one huge board is never hashed.
    first: Option<Board>,
    /// The standard hash would take a sixth of the time that small boards take to check.
    seen: HashSet<u128, foldhash::fast::RandomState>,
    keys: [RandomState; 2],
    has_forgotten: bool,
}

impl Repeats {
    pub fn add(&mut self, solution: Board) {
        if self.seen.is_empty() && self.first.is_none() {
            self.first = Some(solution);
            return;
        }
        for board in self.first.take().into_iter().chain([solution]) {
            let fingerprint = self.fingerprint(&board);
            if self.seen.len() < MAX_REMEMBERED {
                self.count += u64::from(!self.seen.insert(fingerprint));
            } else if self.seen.contains(&fingerprint) {
                self.count += 1;
            } else {
                self.has_forgotten = true;
            }
        }
    }

    /// A small solution is its own fingerprint. That of a large one is two hashes under random keys,
    /// so that two solutions do not share one by chance.
    fn fingerprint(&self, solution: &Board) -> u128 {
        if solution.n() <= MAX_PACKED_SIZE {
            let bits = |queen: &Square| (queen.column() as u128 + 1) << (BITS_A_ROW * queen.row());
            return solution.queens().iter().map(bits).sum();
        }
        let columns = solution.columns();
        let [high, low] = self.keys.each_ref().map(|key| u128::from(key.hash_one(&columns)));
        high << u64::BITS | low
    }
}

impl fmt::Display for Repeats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            1 => write!(f, "1 solution is a repeat")?,
            count => write!(f, "{count} solutions are repeats")?,
        }
        if self.has_forgotten {
            write!(f, " of the first {} different ones", grouped(MAX_REMEMBERED))?;
        }
        Ok(())
    }
}
