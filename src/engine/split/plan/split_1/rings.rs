//! The units of a whole board of even size: row sets that are rotations of each other.
//!
//! Move the last row of the board to the top. The colour that had no queen in it only slides down
//! by one row, so its cells stay as they were. A walk once around the ring of n rotations therefore
//! needs n joins in place of 2n. docs/engines.md works through an example.
//!
//! Transposing the board exchanges the row set and the column set. So a row set is counted only
//! with the column sets that rank below it, twice, and with those that tie with it, once. All row
//! sets of a ring must take the same column sets, or they could not share cells. Sets are therefore
//! compared by their *class*, which rotation does not change.

use super::{Level, Term, cost_of_cells};
use crate::bits::low_bits;
use crate::engine::split::plan::sets::{interleave, reverse, rotate, subsets};
use crate::engine::split::plan::sizes::Sizes;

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

/// The same for all images of a set.
fn class_of(set: u32, width: usize) -> u32 {
    images(set, width).min().unwrap_or(set)
}

struct Ring {
    /// The row set whose rotations these are.
    rows: u32,
    level: u8,
    /// How many rings reversal and complement make of this one.
    weight: u8,
    /// The first rank of its class, and the one after the last. Of the classes of the row set's
    /// even and odd rows, that is the higher.
    class: [u16; 2],
}

pub(crate) struct Rings {
    n: usize,
    pub levels: Vec<Level>,
    /// For each level, how many sets each class has. A term takes whole classes, and weighs all
    /// sets of a class alike.
    pub class_sizes: Vec<Vec<usize>>,
    rings: Vec<Ring>,
}

impl Rings {
    pub fn new(n: usize) -> Rings {
        let mut all = Rings { n, levels: Vec::new(), class_sizes: Vec::new(), rings: Vec::new() };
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
            for (rank, &odd_rows) in odd_rows[..end].iter().enumerate().rev() {
                let rows = even_rows | odd_rows;
                // A shortcut for most rings. If no symmetry keeps the even rows, and the odd rows
                // are of a lower class, no other image has these even rows, so `weight` gives 4.
                let weight = if even_is_plain && rank < start { Some(4) } else { weight(rows, n) };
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

        self.class_sizes.push(ranked.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect());
        let x_weights = vec![1; sets.len()];
        self.levels.push(Level { sizes, columns: [sets.clone(), sets], x_weights });
    }

    pub fn len(&self) -> usize {
        self.rings.len()
    }

    pub fn cost(&self, unit: usize) -> u64 {
        let ring = &self.rings[unit];
        let cells = u64::from(ring.class[1]).pow(2) * self.n as u64;
        cost_of_cells(cells, self.levels[usize::from(ring.level)].sizes)
    }

    pub fn terms(&self, unit: usize) -> (usize, Vec<Term>) {
        let ring = &self.rings[unit];
        let [start, end] = ring.class.map(usize::from);
        let term = |rows| Term {
            rows,
            xs: 0..end,
            ys: end,
            doubled_below: [start; 2],
            weight: ring.weight,
        };
        (ring.level.into(), rotations(ring.rows, self.n).map(term).collect())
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
