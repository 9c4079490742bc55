//! The audit's search under the rules of chess. Its diagonals have fixed numbers, where the
//! backtrack engine shifts them from row to row.

use crate::stop::{Stop, Stopped};

/// Square (r, c) lies on column c, on rising diagonal r + c and on falling diagonal 31 - r + c.
#[derive(Clone, Copy, Default)]
struct Taken {
    columns: u64,
    rising: u64,
    falling: u64,
}

impl Taken {
    fn with_queen(self, row: usize, column: usize) -> Taken {
        Taken {
            columns: self.columns | 1 << column,
            rising: self.rising | 1 << (row + column),
            falling: self.falling | 1 << (31 - row + column),
        }
    }
}

/// Adds each position that begins with queens in these `columns` to `ways`, by its number of
/// queens. It goes as deep as `ways` is long.
pub(super) fn search(
    open: &[u32],
    columns: impl Iterator<Item = usize>,
    ways: &mut [u128],
    stop: &Stop,
) -> Result<(), Stopped> {
    let (mut taken, mut row) = (Taken::default(), 0);
    for column in columns {
        taken = taken.with_queen(row, column);
        row += 1;
    }
    search_from(open, row, taken, ways, stop)
}

fn search_from(
    open: &[u32],
    row: usize,
    taken: Taken,
    ways: &mut [u128],
    stop: &Stop,
) -> Result<(), Stopped> {
    ways[row] += 1;
    if row + 1 == ways.len() {
        return Ok(());
    }
    stop.check()?;
    let attacked = taken.columns | taken.rising >> row | taken.falling >> (31 - row);
    let mut untried = u64::from(open[row]) & !attacked;
    while untried != 0 {
        let column = untried.trailing_zeros() as usize;
        untried &= untried - 1;
        search_from(open, row + 1, taken.with_queen(row, column), ways, stop)?;
    }
    Ok(())
}
