//! The row sets of a block of units, each paired with its twin so that a fill can serve both.
//!
//! On a board of even size, turn the rows from 1 on upside down. That takes an A to its twin and
//! reverses a B, and the colour that has no queen in row 0 keeps all its cells. So the kernel goes
//! through half the A, and takes each row set in two *images*: as it is, and turned.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::colour::Colour;
use super::cover::{Budget, Family, families};
use crate::engine::split::plan::sets::reverse;
use crate::engine::split::plan::split_2::{RowHalf, Unit, key, twin};

/// An A or a B that the block's units have.
#[derive(Clone, Copy)]
pub(super) struct Listed {
    pub rows: RowHalf,
    /// The position in the block of the first unit that has it. A block is a rectangle, so the unit
    /// with an A and a B lies at the sum of their two positions.
    pub first_unit: usize,
}

/// An A or a B for which cells are filled.
pub(super) struct Entry {
    pub set: u32,
    /// The set as it is, and turned. Each is there if the block has it.
    pub images: [Option<Listed>; 2],
}

impl Entry {
    fn single(listed: &Listed) -> Entry {
        Entry { set: listed.rows.set, images: [Some(*listed), None] }
    }
}

/// An image of some rows of the board's even half (0) or of its odd one.
pub(super) fn image_of(rows: u32, half: usize, image: usize, n: usize) -> u32 {
    match (image, half) {
        (0, _) => rows,
        (_, 0) => twin(rows, n / 2),
        _ => reverse(rows, n / 2),
    }
}

pub(super) struct RowLists {
    /// A, then B. Each row set of the block is exactly one image of one A and one B.
    pub halves: [Vec<Entry>; 2],
    images: usize,
}

impl RowLists {
    /// The units must be a block, as [`grouping`](super::grouping) makes them.
    pub fn new(units: &[Unit]) -> RowLists {
        let first_with = |half: usize, unit: &Unit| {
            units.iter().take_while(|other| other.parts[half] != unit.parts[half]).count()
        };
        let mut listed = [Vec::new(), Vec::new()];
        let mut parts = [0, 0];
        for (at, unit) in units.iter().enumerate() {
            let firsts = [0, 1].map(|half| first_with(half, unit));
            assert_eq!(firsts[0] + firsts[1], at, "the units of a block are out of order");
            for half in (0..2).filter(|&half| firsts[half] == at) {
                let own = unit.rows[half].iter().map(|&rows| Listed { rows, first_unit: at });
                listed[half].extend(own);
                parts[half] += 1;
            }
        }
        assert_eq!(parts[0] * parts[1], units.len(), "a block lacks a unit");
        Self::with_twins(&listed, units[0].sizes.n).unwrap_or_else(|| RowLists {
            halves: listed.each_ref().map(|half| half.iter().map(Entry::single).collect()),
            images: 1,
        })
    }

    /// `None` unless each A is listed with its twin.
    fn with_twins(listed: &[Vec<Listed>; 2], n: usize) -> Option<RowLists> {
        if n == 0 || n % 2 == 1 {
            return None;
        }
        let by_set: [BTreeMap<u32, Listed>; 2] =
            listed.each_ref().map(|half| half.iter().map(|&one| (one.rows.set, one)).collect());
        let entry = |half: usize, set: u32| Entry {
            set,
            images: [0, 1].map(|image| by_set[half].get(&image_of(set, half, image, n)).copied()),
        };
        if listed[0].iter().any(|a| entry(0, a.rows.set).images[1].is_none()) {
            return None;
        }

        let one_of_two = |a: &Listed| {
            let (set, width) = (a.rows.set, n / 2);
            match key(set, width).cmp(&key(twin(set, width), width)) {
                Ordering::Less => Some(entry(0, set)),
                Ordering::Equal => Some(Entry::single(a)),
                Ordering::Greater => None,
            }
        };
        // The turned image meets the reverse of each entry for B. So a listed B whose reverse is
        // not listed needs an entry for that reverse too.
        let listed_b = || listed[1].iter().map(|b| b.rows.set);
        let unlisted = listed_b().map(|b| reverse(b, n / 2)).filter(|b| !by_set[1].contains_key(b));
        let a = listed[0].iter().filter_map(one_of_two).collect();
        let b = listed_b().chain(unlisted).map(|b| entry(1, b)).collect();
        Some(RowLists { halves: [a, b], images: 2 })
    }

    /// The families of the row sets on a colour's Y side.
    pub fn families(&self, colour: Colour, budget: Budget) -> Vec<Family> {
        let entries = &self.halves[1 - colour.parity];
        let fills = self.images * self.halves[colour.parity].len();
        let cover = |positions: Vec<usize>| {
            let own = |&at: &usize| colour.own(entries[at].set, colour.y_side.rows);
            let mut families =
                families(colour, &Vec::from_iter(positions.iter().map(own)), fills, budget);
            let members = families.iter_mut().flat_map(|family| &mut family.members);
            members.for_each(|member| *member = positions[*member]);
            families
        };
        // Row 0 decides which colour has the same cells in both images, and that must be the same
        // throughout a tile. So the A that have row 0 get families of their own.
        let is_apart =
            |&at: &usize| self.images == 2 && colour.parity == 1 && entries[at].set & 1 == 1;
        let (apart, others) = (0..entries.len()).partition(is_apart);
        [others, apart].into_iter().flat_map(cover).collect()
    }
}
