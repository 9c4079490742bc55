//! The result of a join: for each pair of labels (X, Y), how many placements one colour has.
//!
//! Cells are 16 bits wide, since that is where the speed is. They cannot wrap: a cell is below
//! [`CARRY`] between additions, no addition is as large as that, and a cell that reaches it moves
//! that much into an exact side table.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{cast_ref, cast_slice, cast_slice_mut};

use crate::simd::lines::{Backend, Line};

/// How many X share a line of cells.
pub(super) const STRIP: usize = 32;

pub(super) const CARRY: u16 = 1 << 15;

#[derive(Default)]
pub(super) struct Cells {
    /// One line for each Y, strip after strip.
    lines: Vec<Line>,
    strips: Range<usize>,
    ys: usize,
    carried: BTreeMap<usize, u64>,
}

impl Cells {
    pub fn clear(&mut self, xs: &Range<usize>, ys: usize) {
        self.strips = xs.start / STRIP..xs.end.div_ceil(STRIP);
        self.ys = ys;
        self.lines.clear();
        self.lines.reserve_exact(self.strips.len() * ys);
        self.lines.resize(self.strips.len() * ys, Line::default());
        self.carried.clear();
    }

    /// Where the cells of `x` begin. That of `y` is `y * STRIP` further on.
    #[inline(always)]
    pub fn start_of(&self, x: usize) -> usize {
        (x / STRIP - self.strips.start) * self.ys * STRIP + x % STRIP
    }

    /// The lines of one strip. Call [`carry`](Self::carry) if a cell reaches [`CARRY`].
    #[inline(always)]
    pub fn strip_mut(&mut self, strip: usize) -> &mut [Line] {
        &mut self.lines[(strip - self.strips.start) * self.ys..][..self.ys]
    }

    /// All cells. Call [`carry`](Self::carry) if one reaches [`CARRY`].
    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [u16] {
        cast_slice_mut(&mut self.lines)
    }

    #[cold]
    pub fn carry(&mut self, strips: Range<usize>) {
        let cells: &mut [u16] = cast_slice_mut(&mut self.lines);
        let at = |strip| (strip - self.strips.start) * self.ys * STRIP;
        for index in at(strips.start)..at(strips.end) {
            if cells[index] >= CARRY {
                cells[index] -= CARRY;
                *self.carried.entry(index).or_default() += u64::from(CARRY);
            }
        }
    }

    fn narrow(&self, index: usize) -> u64 {
        u64::from(cast_slice::<_, u16>(&self.lines)[index])
    }

    fn exact(&self, index: usize) -> u64 {
        self.narrow(index) + self.carried.get(&index).unwrap_or(&0)
    }

    /// The sum over all cells of `self * other * weight`. The weight of (X, Y) is the first of
    /// `weights(X)` for Y below `y_below`, and otherwise the second.
    pub fn dot<B: Backend>(
        &self,
        backend: B,
        other: &Cells,
        y_below: usize,
        weights: impl Fn(usize) -> [u8; 2],
    ) -> u128 {
        let mut total = 0;
        for (number, strip) in self.strips.clone().enumerate() {
            for (side, ys) in [0..y_below, y_below..self.ys].into_iter().enumerate() {
                let lines = number * self.ys + ys.start..number * self.ys + ys.end;
                let sums = products(backend, &self.lines[lines.clone()], &other.lines[lines]);
                for (x, sum) in (strip * STRIP..).zip(sums).filter(|&(_, sum)| sum != 0) {
                    total += u128::from(sum) * u128::from(weights(x)[side]);
                }
            }
        }

        let only_there = other.carried.keys().filter(|index| !self.carried.contains_key(index));
        for &index in self.carried.keys().chain(only_there) {
            let (strip, y) = (self.strips.start + index / STRIP / self.ys, index / STRIP % self.ys);
            let weight = weights(strip * STRIP + index % STRIP)[usize::from(y >= y_below)];
            let exact = u128::from(self.exact(index)) * u128::from(other.exact(index));
            let counted = u128::from(self.narrow(index) * other.narrow(index));
            total += (exact - counted) * u128::from(weight);
        }
        total
    }
}

/// For each X of a strip, the sum over Y of the cells' products. A product is below 2^30, so four
/// fit 32 bits, and the 2^16 that labels allow fit 64.
fn products<B: Backend>(backend: B, a: &[Line], b: &[Line]) -> [u64; STRIP] {
    backend.enable(
        #[inline(always)]
        || {
            let mut sums = [0; STRIP];
            for (a, b) in a.chunks(4).zip(b.chunks(4)) {
                let mut few = [0; STRIP];
                for (a, b) in a.iter().zip(b) {
                    let (a, b): (&[u16; STRIP], &[u16; STRIP]) = (cast_ref(a), cast_ref(b));
                    for x in 0..STRIP {
                        few[x] += u32::from(a[x]) * u32::from(b[x]);
                    }
                }
                for x in 0..STRIP {
                    sums[x] += u64::from(few[x]);
                }
            }
            sums
        },
    )
}
