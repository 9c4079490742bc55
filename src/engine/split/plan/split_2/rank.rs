//! The order of the sets of one half of the board's lines.
//!
//! Central lines weigh the most. Neighbours in this order therefore differ in their outer lines,
//! which are the ones that a kernel does best to leave for last.

use crate::bits::low_bits;
use crate::engine::split::plan::sets::{reverse, rotate};
use crate::engine::split::plan::sizes::Sizes;

/// The lines of a half, from its two ends towards its middle.
pub(crate) fn outside_in(width: usize) -> impl DoubleEndedIterator<Item = usize> {
    (0..width).map(move |step| if step % 2 == 0 { step / 2 } else { width - 1 - step / 2 })
}

pub(crate) fn key(set: u32, width: usize) -> u32 {
    outside_in(width).enumerate().fold(0, |key, (place, line)| key | (set >> line & 1) << place)
}

/// The set with all lines but the first reversed.
pub(crate) fn twin(set: u32, width: usize) -> u32 {
    rotate(reverse(set, width), width)
}

/// The lesser key of a set and its twin.
pub(super) fn key_with_twin(set: u32, width: usize) -> u32 {
    key(set, width).min(key(twin(set, width), width))
}

/// The least key among the sets that must rank alike.
pub(super) fn rank(set: u32, width: usize, sizes: Sizes) -> u32 {
    let with_twin = |set| key_with_twin(set, width);
    match sizes.n {
        n if n % 2 == 1 => key(set, width),
        // A mirror maps this level onto itself, and each set onto a complement.
        n if n == 4 * sizes.even => with_twin(set).min(with_twin(set ^ low_bits(width))),
        _ => with_twin(set),
    }
}
