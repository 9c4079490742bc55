//! The units of `split-1` on whole boards of even size, from docs/plan-split.md alone.

use std::cmp::Ordering;

use super::sets::{Set, all, levels, lines, sets_of};
use super::terms::{Reading, Terms};

pub(super) struct Rings {
    n: usize,
    /// The class of each set of a half.
    classes: Vec<Set>,
    /// The (A, B) of each unit.
    units: Vec<[Set; 2]>,
}

impl Rings {
    pub fn new(n: usize) -> Rings {
        let class = |set: Set| images(set.into(), n / 2).min().map_or(set, |least| least as Set);
        let classes = Vec::from_iter((0..=all(n / 2)).map(class));
        let mut units = Vec::new();
        for size in levels(n).into_iter().filter(|size| 4 * size <= n) {
            let mut ranked = sets_of(size, n / 2);
            ranked.sort_by_key(|&set| (classes[usize::from(set)], set));
            let mut end = ranked.len();
            for class in ranked.chunk_by(|&s, &t| classes[s as usize] == classes[t as usize]).rev()
            {
                let a = class[0];
                let even_rows = interleaved([a, 0]);
                let row_sets = ranked[..end].iter().rev().map(|&b| [a, b]);
                units.extend(row_sets.filter(|&halves| {
                    let rows = interleaved(halves);
                    !images(rows, n).any(|image| image < rows && image & EVEN == even_rows)
                }));
                end -= class.len();
            }
        }
        Rings { n, classes, units }
    }

    fn class(&self, set: Set) -> Set {
        self.classes[usize::from(set)]
    }
}

impl Reading for Rings {
    fn units(&self) -> usize {
        self.units.len()
    }

    fn terms(&self, unit: usize) -> Vec<Terms<'_>> {
        let [a, _] = self.units[unit];
        let (rows, k) = (interleaved(self.units[unit]), self.class(a));
        let w = 4 / images(rows, self.n).filter(|&image| image == rows).count() as u8;
        let weight = move |[_, _, x]: [Set; 3], y| match self.class(x).max(self.class(y)).cmp(&k) {
            Ordering::Less => 2 * w,
            Ordering::Equal => w,
            Ordering::Greater => 0,
        };
        let mut x_sets = sets_of(a.count_ones() as usize, self.n / 2);
        x_sets.retain(|&x| self.class(x) <= k);
        let terms = |rotation| Terms {
            a_sets: vec![even_lines(rotation)],
            b_sets: vec![even_lines(rotation >> 1)],
            x_sets: x_sets.clone(),
            weights: Box::new(weight),
        };
        rotations(rows, self.n).map(terms).collect()
    }
}

const EVEN: u64 = 0x5555_5555;

fn interleaved([even, odd]: [Set; 2]) -> u64 {
    let spread = |set| lines(set).map(|line| 1 << (2 * line)).sum::<u64>();
    spread(even) | spread(odd) << 1
}

fn even_lines(set: u64) -> Set {
    (0..16).map(|line| ((set >> (2 * line)) as Set & 1) << line).sum()
}

/// The distinct rotations of a set within `width` lines.
fn rotations(set: u64, width: usize) -> impl Iterator<Item = u64> {
    let rotated = move |from: u64| (from << 1 | from << 1 >> width) & ((1 << width) - 1);
    std::iter::successors(Some(set), move |&from| Some(rotated(from)).filter(|&next| next != set))
}

fn images(set: u64, width: usize) -> impl Iterator<Item = u64> {
    let all = (1 << width) - 1;
    rotations(set, width).flat_map(move |rotation| {
        let reversed = rotation.reverse_bits() >> 32 >> (32 - width);
        [rotation, reversed, rotation ^ all, reversed ^ all]
    })
}
