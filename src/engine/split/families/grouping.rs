//! Says which pending units are counted together, as a *block*.
//!
//! A unit has one part of its lead's short list of row sets, and one of its long list. The more of a
//! list the kernel has at once, the larger its families are. So a block is a rectangle: it has a
//! unit for each of some short parts with each of some long ones. It takes all the long parts first,
//! because they make the families of the colour that costs more.

use crate::engine::split::plan::split_2::{Parts, Units};

/// Puts the units of each short part of a lead side by side. The leads keep their order.
pub(super) fn arrange(units: &Units, pending: &mut [u32]) {
    pending.sort_by_cached_key(|&unit| {
        let neighbours = units.neighbours(unit as usize);
        (neighbours.units.start, neighbours.parts(unit as usize))
    });
}

/// How many of the first `pending` units are a block, of at most `most` units but at least one.
pub(super) fn first_block_len(units: &Units, pending: &[u32], most: usize) -> usize {
    let neighbours = units.neighbours(pending[0] as usize);
    let of_lead = pending.iter().take_while(|&&unit| neighbours.units.contains(&(unit as usize)));
    let parts = Vec::from_iter(of_lead.map(|&unit| neighbours.parts(unit as usize)));

    let mut by_short_part = parts.chunk_by(|a, b| a.short == b.short);
    let first = by_short_part.next().expect("the first unit is of its own lead");
    if first.len() > most {
        return equal_share(first.len(), most.max(1));
    }
    let has_same_long_parts = |other: &&[Parts]| {
        other.iter().map(|parts| parts.long).eq(first.iter().map(|parts| parts.long))
    };
    let short_parts = 1 + by_short_part.take_while(has_same_long_parts).count();
    equal_share(short_parts, most / first.len()) * first.len()
}

/// The block that has this unit, in a count of the whole board.
pub(super) fn block_around(units: &Units, unit: usize, most: usize) -> Vec<u32> {
    let mut pending = Vec::from_iter(units.neighbours(unit).units.map(|unit| unit as u32));
    arrange(units, &mut pending);
    loop {
        let block = Vec::from_iter(pending.drain(..first_block_len(units, &pending, most)));
        if block.contains(&(unit as u32)) {
            return block;
        }
    }
}

/// The blocks of a lead are of equal size, so that none is left with a few units and small families.
fn equal_share(len: usize, most: usize) -> usize {
    len.div_ceil(len.div_ceil(most))
}
