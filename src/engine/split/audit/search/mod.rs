//! The vector search: it counts terms by the open squares of rows, and knows no diagonals.
//!
//! | here | its job |
//! |---|---|
//! | `tiles.rs` | cuts terms into parts, and multiplies the two colours |
//! | `walk.rs` | the search of one colour; its pseudocode is there |
//! | `tree.rs` | orders the rows, so that many sets share their first ones |
//! | `moves.rs`, `nodes.rs`, `leaves.rs` | the hot loops |
//! | `colour.rs` | the squares, and how a queen attacks them |

mod colour;
mod leaves;
mod moves;
mod nodes;
#[cfg(test)]
mod tests;
mod tiles;
mod tree;
mod walk;

use colour::Colour;
use tiles::Tiles;

use super::sets::Set;
use super::terms::Terms;
use crate::engine::{Block, sum_of};
use crate::job::Problem;
use crate::simd::AnyBackend;

/// The tables of one board, which all threads share.
pub(crate) struct SearchTables {
    n: usize,
    backend: AnyBackend,
    colours: [Colour; 2],
    /// Whether a colour may be mirrored within the columns that it spans.
    has_twins: bool,
    ranks: Ranks,
}

impl SearchTables {
    pub fn new(problem: &Problem, backend: AnyBackend) -> SearchTables {
        let ranks = Ranks::new();
        let n = problem.n();
        let colours = [0, 1].map(|parity| Colour::new(problem, parity));
        SearchTables {
            n,
            backend,
            colours,
            has_twins: n.is_multiple_of(2) && !problem.has_closed_squares(),
            ranks,
        }
    }

    /// The count of some terms, in parts of up to a few million cells.
    pub fn tiles<'a>(&'a self, all: Vec<Terms<'a>>) -> Box<dyn Block + 'a> {
        let tiles = |terms| Box::new(Tiles::new(self, terms)) as Box<dyn Block>;
        sum_of(all.into_iter().filter(|terms| !terms.is_empty()).map(tiles).collect())
    }
}

/// The place of each set among those of its size, in rising order.
struct Ranks(Box<[u16; 1 << 16]>);

impl Ranks {
    fn new() -> Ranks {
        let (mut ranks, mut seen) = (Box::new([0; 1 << 16]), [0; 17]);
        for (set, rank) in ranks.iter_mut().enumerate() {
            *rank = seen[set.count_ones() as usize];
            seen[set.count_ones() as usize] += 1;
        }
        Ranks(ranks)
    }

    #[inline(always)]
    fn of(&self, set: Set) -> usize {
        self.0[usize::from(set)].into()
    }
}
