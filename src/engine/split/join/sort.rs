//! Sorts placements by a small key, in linear time, and heeds a stop on the way.

use super::placement::Placement;
use crate::stop::{Stop, Stopped};

/// A stable counting sort. Returns where the placements of each key end.
pub(super) fn sort_into(
    placements: &[Placement],
    sorted: &mut [Placement],
    keys: usize,
    key: impl Fn(Placement) -> usize,
    stop: &Stop,
) -> Result<Vec<usize>, Stopped> {
    const BETWEEN_STOPS: usize = 1 << 20;
    let mut next = vec![0; keys];
    for piece in placements.chunks(BETWEEN_STOPS) {
        stop.check()?;
        piece.iter().for_each(|&placement| next[key(placement)] += 1);
    }
    let mut start = 0;
    for slot in &mut next {
        start += std::mem::replace(slot, start);
    }
    for piece in placements.chunks(BETWEEN_STOPS) {
        stop.check()?;
        for &placement in piece {
            let slot = &mut next[key(placement)];
            sorted[*slot] = placement;
            *slot += 1;
        }
    }
    Ok(next)
}
