//! Counts the solutions that `check` has seen before, in bounded memory.

use std::collections::HashSet;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use nq_par::board::Board;

use crate::human::grouped;

/// Their fingerprints fill about 140 MB.
const MAX_REMEMBERED: usize = 5_000_000;

#[derive(Default)]
pub(super) struct Repeats {
    pub count: u64,
    /// The first solution waits for a second, so that one huge board is never hashed.
    first: Option<Board>,
    /// 128 bits each, under random keys, so that two solutions do not share one by chance.
    seen: HashSet<[u64; 2]>,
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
            let columns = board.columns();
            let fingerprint = self.keys.each_ref().map(|key| key.hash_one(&columns));
            if self.seen.len() < MAX_REMEMBERED {
                self.count += u64::from(!self.seen.insert(fingerprint));
            } else if self.seen.contains(&fingerprint) {
                self.count += 1;
            } else {
                self.has_forgotten = true;
            }
        }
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
