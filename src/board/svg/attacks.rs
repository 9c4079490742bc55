//! All that is wrong with a board, where a check names only the first fault.

use std::collections::HashMap;

use crate::board::check::{further_attacks, lines_through};
use crate::board::{BitSet, Board, Square};
use crate::job::Rules;

/// A picture with more marks of one kind shows nothing more.
const MAX_MARKS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub(super) struct Attacks {
    /// Each queen with the one before it on the same line, so that k queens make k - 1 pairs.
    pub pairs: Vec<[Square; 2]>,
    pub empty_rows: Vec<usize>,
}

impl Attacks {
    pub fn on(board: &Board, rules: Rules) -> Attacks {
        let n = board.n();
        let lines = || {
            let with_lines = |&queen| lines_through(queen, n).map(|line| (line, queen));
            board.queens().iter().flat_map(with_lines)
        };
        // Two passes, so that only the few contested lines need to remember a queen.
        let mut taken = BitSet::new(6 * n);
        let contested = lines().filter(|&(line, _)| !taken.insert(line));
        let mut last_queen: HashMap<usize, Option<Square>> = HashMap::new();
        for (line, _) in contested {
            if last_queen.len() < MAX_MARKS {
                last_queen.insert(line, None);
            }
        }
        let pair = |(line, queen)| Some([last_queen.get_mut(&line)?.replace(queen)?, queen]);
        let further = further_attacks(n, board.queens(), rules).map(|attack| attack.queens());
        Attacks {
            pairs: lines().filter_map(pair).chain(further).take(MAX_MARKS).collect(),
            empty_rows: (0..n).filter(|&row| !taken.contains(row)).take(MAX_MARKS).collect(),
        }
    }
}
