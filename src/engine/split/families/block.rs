//! A block of units as one piece of work, cut into tiles.

use super::colour::Way;
use super::cover::{Budget, Family};
use super::lead::Lead;
use super::rows::RowLists;
use crate::engine::split::plan::split_2::Unit;
use crate::simd::AnyBackend;

/// A tile, or the corner of one that a sample takes.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub backend: AnyBackend,
    pub lead: &'a Lead,
    pub rows: &'a RowLists,
    /// For each colour, the row sets of its Y side.
    pub families: [&'a Family; 2],
    /// For each colour, the row sets of its X side, as positions in `rows`. Each gets a fill. In a
    /// whole tile they are all the members of the other colour's family.
    pub filled: [&'a [usize]; 2],
}

/// Which of a block's two X and two images some cells are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Variant {
    pub x: usize,
    pub image: usize,
}

/// All tiles of a block: each family of one colour with each of the other.
pub(super) struct Tiles {
    backend: AnyBackend,
    pub units: usize,
    pub lead: Lead,
    pub rows: RowLists,
    /// For each colour, the families of the row sets on its Y side.
    pub families: [Vec<Family>; 2],
}

impl Tiles {
    pub fn new(backend: AnyBackend, way: Way, units: &[Unit], budget: Budget) -> Tiles {
        let (lead, rows) = (Lead::new(&units[0], way), RowLists::new(units));
        let families = lead.colours.map(|colour| rows.families(colour, budget));
        Tiles { backend, units: units.len(), lead, rows, families }
    }

    pub fn len(&self) -> usize {
        self.families[0].len() * self.families[1].len()
    }

    /// A cover has its cheapest stems first, so this order has the long tiles early.
    pub fn tile(&self, number: usize) -> Tile<'_> {
        let ([evens, odds], number) = (&self.families, self.len() - 1 - number);
        self.tile_of([&evens[number / odds.len()], &odds[number % odds.len()]])
    }

    /// The whole tile of a family of each colour.
    pub fn tile_of<'a>(&'a self, families @ [even, odd]: [&'a Family; 2]) -> Tile<'a> {
        let Tiles { backend, lead, rows, .. } = self;
        Tile { backend: *backend, lead, rows, families, filled: [&odd.members, &even.members] }
    }
}
