//! Which of the up to eight images of a solution stands for them all: the one that comes first.

use crate::board::MAX_BITMASK_SIZE;

/// Whether no rotation or reflection of a solution comes before it.
pub(super) fn is_canonical(columns: &[u8]) -> bool {
    let n = columns.len();
    let mut transposed = [0; MAX_BITMASK_SIZE];
    for (row, &column) in columns.iter().enumerate() {
        transposed[usize::from(column)] = row as u8;
    }
    let mirrored = |&column: &u8| n as u8 - 1 - column;
    let this = || columns.iter().copied();
    [columns, &transposed[..n]].iter().all(|image| {
        this().le(image.iter().copied())
            && this().le(image.iter().map(mirrored))
            && this().le(image.iter().rev().copied())
            && this().le(image.iter().rev().map(mirrored))
    })
}
