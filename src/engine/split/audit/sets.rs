//! The notation of the plans' pages: sets of lines, and levels.

use std::cmp::Reverse;

/// Some of the up to 16 lines of a half: the even or the odd rows, or columns.
pub(crate) type Set = u16;

/// How many lines of a board of size `n` have this parity: p for 0, and q for 1.
pub(super) fn half(n: usize, parity: usize) -> usize {
    (n + 1 - parity) / 2
}

/// Every line of `width`.
pub(super) fn all(width: usize) -> Set {
    ((1u32 << width) - 1) as Set
}

/// The sets of `size` among `width` lines, in rising order.
pub(super) fn sets_of(size: usize, width: usize) -> Vec<Set> {
    (0..=all(width)).filter(|set| set.count_ones() as usize == size).collect()
}

/// The lines of a set, lowest first.
pub(super) fn lines(set: Set) -> impl Iterator<Item = usize> {
    (0..16).filter(move |line| set >> line & 1 == 1)
}

/// A set turned end over end within `width` lines.
pub(super) fn reversed(set: Set, width: usize) -> Set {
    (u32::from(set.reverse_bits()) >> (16 - width)) as Set
}

/// The numbers a of the levels that can hold a solution, in the order of the plans.
pub(super) fn levels(n: usize) -> Vec<usize> {
    let most_queens = |a: usize| (2 * a - n % 2).max(n + n % 2 - 2 * a);
    let has_room = |&a: &usize| {
        let m = most_queens(a);
        let outermost = || (0..m / 2).chain(n - m.div_ceil(2)..n);
        let (sum, squares): (usize, usize) =
            (outermost().sum(), outermost().map(|line| line * line).sum());
        6 * (m * squares - sum * sum) + m.pow(2) >= m.pow(4)
    };
    let mut levels = Vec::from_iter((n % 2..=half(n, 0)).filter(has_room));
    levels.sort_by_key(|&a| (Reverse(most_queens(a)), a));
    levels
}
