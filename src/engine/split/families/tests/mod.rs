//! The family kernel against published counts, against its plain version, and against a search
//! that knows none of its tricks.

mod counts;
mod parts;
mod pieces;

use super::Way;
use super::block::Tiles;
use super::cover::Budget;
use super::tile::Workspace;
use crate::engine::split::plan::split_2::Unit;
use crate::simd::AnyBackend;
use crate::stop::Stop;

const WAYS: [Way; 2] = [Way::Usual, Way::Other];

/// The count of each of some neighbouring units, from one block.
fn count_together(units: &[Unit], backend: AnyBackend, way: Way) -> Vec<u128> {
    let tiles = Tiles::new(backend, way, units, Budget::FULL);
    let (mut counts, mut space) = (vec![0; units.len()], Workspace::default());
    for tile in 0..tiles.len() {
        tiles.tile(tile).count(&mut counts, &mut space, &Stop::new(), drop).unwrap();
    }
    counts
}
