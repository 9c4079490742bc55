//! Estimates a block from corners of a few of its tiles. Each fill of a corner is a real one.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::block::{Tile, Tiles};
use super::cover::Family;
use super::tile::{Done, Workspace};
use crate::engine::{Halt, Probe, Stopwatch};
use crate::stop::Stop;

pub(super) fn estimate(
    tiles: &Tiles,
    seed: u64,
    space: &mut Workspace,
    stop: &Stop,
) -> Result<Probe, Halt> {
    if tiles.len() == 0 {
        return Ok(Probe::default());
    }
    // Smaller boards take more fills, so that opening the block is not most of a probe.
    let (corners, fills) = match tiles.lead.colours[0].n {
        ..=22 => (4, 8),
        23..=24 => (12, 8),
        25..=26 => (10, 4),
        27..=28 => (16, 2),
        29..=30 => (8, 2),
        31.. => (3, 2),
    };
    let (mut mean, mut random) = (Probe::default(), Xoshiro256PlusPlus::seed_from_u64(seed));
    for _ in 0..corners {
        let one = from_corner(tiles, fills, &mut random, space, stop)?;
        mean.count += one.count / f64::from(corners);
        mean.seconds += one.seconds / f64::from(corners);
        mean.steps += one.steps / f64::from(corners);
    }
    Ok(mean)
}

/// Fills each colour of a random tile for at most so many row sets, and scales that up to the block.
fn from_corner(
    tiles: &Tiles,
    fills: usize,
    random: &mut impl Rng,
    space: &mut Workspace,
    stop: &Stop,
) -> Result<Probe, Halt> {
    let mut probe = Probe::default();
    let entries = tiles.rows.halves.each_ref().map(Vec::len);

    // A family is drawn by one of its members, so that each row set is as likely as any other to be
    // in the sample.
    let families = [0, 1].map(|parity| {
        let member = random.random_range(0..entries[1 - parity] as u32) as usize;
        let has_it = |family: &&Family| family.members.contains(&member);
        tiles.families[parity].iter().find(has_it).expect("the families cover the list")
    });
    let whole = tiles.tile_of(families);
    let [a, b] =
        whole.filled.map(|all| Vec::from_iter(all.choose_multiple(random, fills).copied()));
    let corner = Tile { filled: [&a, &b], ..whole };

    // For each colour, how many row sets of its X side each fill stands for, and how many families.
    let fills_for_one =
        [0, 1].map(|parity| entries[parity] as f64 / corner.filled[parity].len() as f64);
    let families_for_one =
        [0, 1].map(|parity| entries[1 - parity] as f64 / families[parity].members.len() as f64);

    let (mut counts, mut watch) = (vec![0; tiles.units], Stopwatch::start());
    corner.count(&mut counts, space, stop, |done| {
        let seconds = std::mem::replace(&mut watch, Stopwatch::start()).elapsed().as_secs_f64();
        match done {
            Done::Fills { parity, nodes } => {
                let scale = fills_for_one[parity] * families_for_one[parity];
                probe.seconds += scale * seconds;
                probe.steps += scale * nodes as f64;
            }
            // They take as long for a corner as for the whole tile.
            Done::Products => probe.seconds += families_for_one[0] * families_for_one[1] * seconds,
        }
    })?;
    probe.count = fills_for_one[0] * fills_for_one[1] * counts.iter().sum::<u128>() as f64;
    Ok(probe)
}
