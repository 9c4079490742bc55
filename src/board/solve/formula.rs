//! A solution without any search, for every n but 2 and 3.
//!
//! The queens stand a knight's move apart, in two staircases. The construction is that of
//! Hoffman, Loessi and Moore (Mathematics Magazine, 1969).

use crate::board::Solution;

pub(super) fn solution(n: usize) -> Option<Solution> {
    (n != 2 && n != 3).then(|| Solution::computed(n, column))
}

fn column(n: usize, row: usize) -> usize {
    let (even, half) = (n - n % 2, n / 2);
    // Where n leaves 2 after division by 6, the plain staircases would share a diagonal.
    let shifted = |row: usize| (2 * row + half - 1) % even;
    match (row < half, even % 6 == 2) {
        // An odd board adds a corner to the even one, whose long diagonal is free.
        _ if row == even => row,
        (true, false) => 2 * row + 1,
        (false, false) => 2 * (row - half),
        (true, true) => shifted(row),
        (false, true) => even - 1 - shifted(even - 1 - row),
    }
}
