//! Pairs a unit's row sets with their twins, so that a fill can serve both.
//!
//! On a board of even size, turn the rows from 1 on upside down. That takes an A to its twin and
//! reverses a B, and the colour that has no queen in row 0 keeps all its cells. So the kernel goes
//! through half the A, and takes each row set in two *images*: as it is, and turned.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::colour::Colour;
use super::cover::{Family, cover};
use crate::engine::split::plan::sets::reverse;
use crate::engine::split::plan::split_2::{RowHalf, Unit, key, twin};

/// An A or a B.
pub(super) struct Entry {
    pub set: u32,
    /// Each is there if the unit has it.
    pub images: [Option<RowHalf>; 2],
}

impl Entry {
    fn single(rows: &RowHalf) -> Entry {
        Entry { set: rows.set, images: [Some(*rows), None] }
    }
}

/// An image of some rows of the board's even half (0) or of its odd one.
pub(super) fn image_of(rows: u32, half: usize, image: usize, n: usize) -> u32 {
    if image == 0 { rows } else { [twin, reverse][half](rows, n / 2) }
}

pub(super) struct RowLists {
    /// A, then B. Each row set of the unit is exactly one image of one A and one B.
    pub halves: [Vec<Entry>; 2],
    images: usize,
}

impl RowLists {
    pub fn new(unit: &Unit) -> RowLists {
        let n = unit.sizes.n;
        let listed: [BTreeMap<u32, RowHalf>; 2] =
            unit.rows.each_ref().map(|half| half.iter().map(|&rows| (rows.set, rows)).collect());
        let entry = |half: usize, set: u32| Entry {
            set,
            images: [0, 1].map(|image| listed[half].get(&image_of(set, half, image, n)).copied()),
        };
        let has_twin = |a: &RowHalf| entry(0, a.set).images[1].is_some();
        if n == 0 || n % 2 == 1 || !unit.rows[0].iter().all(has_twin) {
            let halves = unit.rows.each_ref().map(|half| half.iter().map(Entry::single).collect());
            return RowLists { halves, images: 1 };
        }

        let one_of_two = |a: &RowHalf| match key(a.set, n / 2).cmp(&key(twin(a.set, n / 2), n / 2))
        {
            Ordering::Less => Some(entry(0, a.set)),
            Ordering::Equal => Some(Entry::single(a)),
            Ordering::Greater => None,
        };
        // The twin of an A also meets each B whose reverse is of too high a rank to be listed.
        let own = || unit.rows[1].iter().map(|b| b.set);
        let others = own().map(|b| reverse(b, n / 2)).filter(|b| !listed[1].contains_key(b));
        let a = unit.rows[0].iter().filter_map(one_of_two).collect();
        RowLists { halves: [a, own().chain(others).map(|b| entry(1, b)).collect()], images: 2 }
    }

    /// For each colour, the families of the row sets on its Y side.
    pub fn families(&self, colours: [Colour; 2]) -> [Vec<Family>; 2] {
        colours.map(|colour| {
            let (parity, entries) = (colour.parity, &self.halves[1 - colour.parity]);
            let cover = |positions: Vec<usize>| {
                let own = |&at: &usize| colour.own_lines(entries[at].set, colour.rows(1));
                let sets: Vec<u32> = positions.iter().map(own).collect();
                let mut families = cover(colour, &sets, self.images * self.halves[parity].len());
                let members = families.iter_mut().flat_map(|family| &mut family.members);
                members.for_each(|member| *member = positions[*member]);
                families
            };
            // All A of a tile with two images must give row 0 to the same colour.
            let is_apart =
                |&at: &usize| self.images == 2 && parity == 1 && entries[at].set & 1 == 1;
            let (apart, others) = (0..entries.len()).partition(is_apart);
            [others, apart].into_iter().flat_map(cover).collect()
        })
    }
}
