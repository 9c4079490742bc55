//! Arithmetic on sets of lines, that is of rows or of columns. Bit i stands for line i.

use crate::bits::{low_bits, members};

/// How many even and how many odd lines a board has.
pub(crate) fn halves(n: usize) -> [usize; 2] {
    [n.div_ceil(2), n / 2]
}

/// The board lines of a set of even lines and a set of odd lines.
pub(crate) fn interleave(even: u32, odd: u32) -> u32 {
    let spaced = |set| members(set).fold(0, |lines: u32, i| lines | 1 << (2 * i));
    spaced(even) | spaced(odd) << 1
}

/// The even or the odd lines of a set of board lines, numbered from 0 again.
pub(crate) fn lines_of_parity(lines: u32, parity: usize) -> u32 {
    (0..16).fold(0, |set, i| set | (lines >> (2 * i + parity) & 1) << i)
}

/// A set of `width` lines, turned end over end.
pub(crate) fn reverse(set: u32, width: usize) -> u32 {
    ((u64::from(set.reverse_bits()) << width) >> 32) as u32
}

/// Moves each line of a set one further, and the last to the front.
pub(crate) fn rotate(set: u32, width: usize) -> u32 {
    let moved = u64::from(set) << 1;
    (moved | moved >> width) as u32 & low_bits(width)
}

/// The subsets of `width` lines that have `size` members, in numerical order.
pub(crate) fn subsets(width: usize, size: usize) -> impl Iterator<Item = u32> {
    (0..=low_bits(width)).filter(move |set| set.count_ones() as usize == size)
}
