//! The lexicographically first solution.
//!
//! Backtracking row by row spends nearly all its time below early queens that have no completion.
//! The order of the rows matters only to the answer, though, and not to the proof that a queen is
//! hopeless. So each row takes its leftmost queen that the exact search can complete.

use super::effort::Effort;
use super::exact::{self, Expect, Geometry};
use crate::board::ones;
use crate::stop::Stopped;

pub(super) fn search(
    mut open: Vec<u64>,
    geometry: &impl Geometry,
    effort: &mut Effort,
) -> Result<Option<Vec<u32>>, Stopped> {
    let Some(mut best) = exact::complete(&open, geometry, Expect::Solution, 0, effort)? else {
        return Ok(None);
    };
    for row in 0..open.len() {
        effort.progress.rows = row;
        let further_left = open[row] & ((1 << best[row]) - 1);
        for column in ones(further_left) {
            open[row] = 1 << column;
            if let Some(better) = exact::complete(&open, geometry, Expect::Nothing, 0, effort)? {
                best = better;
                break;
            }
        }
        open[row] = 1 << best[row];
    }
    Ok(Some(best))
}
