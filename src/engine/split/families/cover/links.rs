//! Which stems each row set has, and which sets have each stem.
//!
//! Both go by number. A side has at most 16 rows, so there are at most 12,870 of either, and each
//! is linked to at most 120 of the other.

use crate::bits::{low_bits, members};

pub(super) struct Links {
    /// The rows of each stem.
    pub stems: Vec<u32>,
    pub sets_of: Vec<Vec<u16>>,
    pub stems_of: Vec<Vec<u16>>,
}

fn pairs(rows: u32) -> impl Iterator<Item = u32> {
    members(rows).flat_map(move |i| members(rows & low_bits(i)).map(move |j| 1 << i | 1 << j))
}

impl Links {
    /// `sets` are chosen from `width` rows.
    pub fn new(width: usize, sets: &[u32]) -> Links {
        let (mut stems, mut sets_of) = (Vec::new(), Vec::<Vec<u16>>::new());
        let mut numbers = vec![None; 1 << width];
        let mut link = |position: u16, stem: u32| {
            let number = *numbers[stem as usize].get_or_insert_with(|| {
                stems.push(stem);
                sets_of.push(Vec::with_capacity(16));
                stems.len() as u16 - 1
            });
            sets_of[usize::from(number)].push(position);
            number
        };
        let of_set = |(position, &set)| pairs(set).map(|pair| link(position, set ^ pair)).collect();
        let stems_of = (0..).zip(sets).map(of_set).collect();
        Links { stems, sets_of, stems_of }
    }
}
