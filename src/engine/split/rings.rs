//! The units of a whole board of even size: row sets that are rotations of each other.
//!
//! Move the last row of the board to the top. The colour that had no queen in it only slides down
//! by one row, so its cells stay as they were. A walk once around the ring of n rotations therefore
//! needs n joins in place of 2n. The transposition's cut has to stay in place during that walk, so
//! sets are ranked by a class that rotation does not change.

use super::level::{
    Labels, Level, Reuse, Sizes, Term, Units, interleave, reverse, rotate, subsets,
};
use super::twins::{self, Twins};
use crate::engine::low_bits;

fn rotations(set: u32, width: usize) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(set), move |&last| {
        Some(rotate(last, width)).filter(|&next| next != set)
    })
}

/// All that rotating, reversing and complementing make of a set, each as often as the others.
fn images(set: u32, width: usize) -> impl Iterator<Item = u32> {
    rotations(set, width).flat_map(move |turned| {
        let reversed = reverse(turned, width);
        [turned, reversed, turned ^ low_bits(width), reversed ^ low_bits(width)]
    })
}

fn class_of(set: u32, width: usize) -> u32 {
    images(set, width).min().unwrap_or(set)
}

struct Ring {
    /// The row set whose rotations these are.
    rows: u32,
    level: u8,
    /// How many rings reversal and complement make of this one.
    weight: u8,
    /// The labels of the higher class of the row set's two halves.
    class: [u16; 2],
}

pub(super) struct Rings {
    n: usize,
    levels: Vec<Level>,
    rings: Vec<Ring>,
}

impl Rings {
    pub fn new(n: usize) -> Rings {
        let mut all = Rings { n, levels: Vec::new(), rings: Vec::new() };
        for sizes in Sizes::all(n).into_iter().filter(|sizes| 4 * sizes.even <= n) {
            all.add_level(sizes);
        }
        all
    }

    fn add_level(&mut self, sizes: Sizes) {
        let (n, width) = (self.n, self.n / 2);
        let mut ranked: Vec<_> =
            subsets(width, sizes.even).map(|set| (class_of(set, width), set)).collect();
        ranked.sort_unstable();
        let sets: Vec<u32> = ranked.iter().map(|&(_, set)| set).collect();
        let odd_rows: Vec<u32> = sets.iter().map(|&set| interleave(0, set)).collect();

        let level = self.levels.len() as u8;
        let mut end = ranked.len();
        for class in ranked.chunk_by(|a, b| a.0 == b.0).rev() {
            let start = end - class.len();
            let even_rows = interleave(sets[start], 0);
            let even_is_plain = images(sets[start], width).filter(|&s| s == sets[start]).count()
                == 1
                && rotations(sets[start], width).count() == width;
            for (label, &odd_rows) in odd_rows[..end].iter().enumerate().rev() {
                let rows = even_rows | odd_rows;
                // Most rings meet `even_rows` only once, and so need no search for another start.
                let weight = if even_is_plain && label < start { Some(4) } else { weight(rows, n) };
                if let Some(weight) = weight {
                    self.rings.push(Ring {
                        rows,
                        level,
                        weight,
                        class: [start as u16, end as u16],
                    });
                }
            }
            end = start;
        }

        // The order of labels within a class is no part of the plan.
        let classes = ranked.chunk_by(|a, b| a.0 == b.0);
        let chained = |class: &[(u32, u32)]| {
            twins::chain(&class.iter().map(|&(_, set)| set).collect::<Vec<_>>(), width)
        };
        let xs: Vec<u32> = classes.flat_map(chained).collect();
        let ys = xs.iter().map(|&set| reverse(set, width)).collect();
        let twins = Some([0, 1].map(|colour| Twins::new(&xs, width, colour)));
        let labels = [xs, ys].map(|sets| Labels::new(sets, width));
        self.levels.push(Level { sizes, labels, x_weights: vec![1; sets.len()], twins });
    }
}

/// How many rings the ring of `rows` stands for; none if a smaller row set with the same even rows
/// stands for it.
fn weight(rows: u32, n: usize) -> Option<u8> {
    const EVEN_ROWS: u32 = 0x5555_5555;
    let mut repeats = 0;
    for image in images(rows, n).filter(|image| (image ^ rows) & EVEN_ROWS == 0) {
        if image < rows {
            return None;
        }
        repeats += u8::from(image == rows);
    }
    // The empty board is its own complement, like its only solution.
    Some(4 / repeats)
}

impl Units for Rings {
    fn levels(&self) -> &[Level] {
        &self.levels
    }

    fn len(&self) -> usize {
        self.rings.len()
    }

    fn cost(&self, unit: usize) -> u64 {
        let ring = &self.rings[unit];
        let cells = u64::from(ring.class[1]).pow(2) * self.n as u64;
        1 + cells * self.levels[usize::from(ring.level)].sizes.cell_cost() / 1024
    }

    fn terms(&self, unit: usize) -> (usize, Vec<Term>) {
        let ring = &self.rings[unit];
        let [start, end] = ring.class.map(usize::from);
        let mut terms: Vec<Term> = (rotations(ring.rows, self.n)
            .zip([false, true].into_iter().cycle()))
        .map(|(rows, mirrored)| Term {
            rows,
            mirrored,
            xs: 0..end,
            ys: end,
            doubled_below: [start; 2],
            weight: ring.weight,
        })
        .collect();

        // Begin where the heavier colour needs a new join anyway. Neighbouring units begin at
        // different places, so that their threads do not all wait for the same list.
        let starts: Vec<usize> = (0..terms.len()).filter(|&i| terms[i].rows & 1 == 0).collect();
        terms.rotate_left(starts.get(unit % starts.len().max(1)).copied().unwrap_or(0));
        (ring.level.into(), terms)
    }

    fn usual_xs(&self, _level: usize, ys: usize) -> usize {
        ys
    }

    fn reuse(&self, level: usize) -> Reuse {
        let sets = self.levels[level].x_weights.len() as f64;
        Reuse { kept: sets / 2.0, passing: self.n as f64 }
    }
}
