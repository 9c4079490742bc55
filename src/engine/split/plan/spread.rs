//! Rules out queens that stand too close together to have diagonals of their own.
//!
//! The spread of m numbers is the sum of their squared distances from their mean. For m queens of
//! one colour, the numbers r - c differ by at least 2, so their spread is at least m (m² - 1) / 3.
//! So is that of r + c. Together those two spreads are twice the spread of the rows plus twice that
//! of the columns, wherever the queens stand.

use crate::bits::{low_bits, members};

/// The spread of a set of lines, times their number.
fn spread(lines: u32) -> usize {
    let (sum, squares) =
        members(lines).fold((0, 0), |(sum, squares), i| (sum + i, squares + i * i));
    lines.count_ones() as usize * squares - sum * sum
}

/// The `count` lines of the board that are spread the widest.
pub(crate) fn outermost(n: usize, count: usize) -> u32 {
    low_bits(n) & !(low_bits(n - count) << (count / 2))
}

/// False if no placement on one colour can use exactly these rows.
pub(crate) fn may_fit(n: usize, rows: u32) -> bool {
    let m = rows.count_ones() as usize;
    3 * (spread(rows) + spread(outermost(n, m))) + m * m >= m.pow(4)
}
