//! The bitmask search, one node at a time: the portable path.

use super::Tally;
use super::node::{Node, each_square};
use crate::stop::{Stop, Stopped};

/// A tree with this many rows left takes milliseconds at most, so it need not look at the flag.
const UNWATCHED_ROWS: usize = 10;

/// Counts the ways to fill the rows whose open squares are `open`, below `node`.
pub(super) fn search(node: Node, open: &[u32], stop: &Stop) -> Result<Tally, Stopped> {
    let mut tally = Tally::default();
    if open.len() <= UNWATCHED_ROWS {
        descend(node, open, &mut tally);
        return Ok(tally);
    }
    stop.check()?;
    for queen in each_square(node.safe(open[0], 0)) {
        let below = search(node.place(queen), &open[1..], stop)?;
        tally.solutions += below.solutions;
        tally.steps += below.steps + 1;
    }
    Ok(tally)
}

fn descend(node: Node, open: &[u32], tally: &mut Tally) {
    let Some((&row, below)) = open.split_first() else {
        tally.solutions += 1;
        return;
    };
    for queen in each_square(node.safe(row, 0)) {
        tally.steps += 1;
        descend(node.place(queen), below, tally);
    }
}
