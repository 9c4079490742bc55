//! The result of a join: for each pair of labels (X, Y), how many placements one colour has.
//!
//! Cells are 16 bits wide, since that is where the speed is. They cannot wrap: a cell is below
//! [`CARRY`] between additions, no addition is as large as that, and a cell that reaches it moves
//! that much into an exact side table.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{cast_ref, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::twins::Twins;
use crate::simd::slabs::{Slab, Slabs};

/// A slab holds the cells of this many neighbouring labels X, which are called a *strip*.
pub(super) const STRIP: usize = 32;

pub(super) const CARRY: u16 = 1 << 15;

#[derive(Default)]
pub(super) struct Cells {
    /// A row for each Y, with a slab for each strip.
    slabs: Vec<Slab>,
    strips: Range<usize>,
    xs: Range<usize>,
    ys: usize,
    /// What has been carried out of the narrow cells, by the labels Y and X.
    carried: BTreeMap<(usize, usize), u64>,
}

impl Cells {
    pub fn clear(&mut self, xs: Range<usize>, ys: usize) {
        self.strips = xs.start / STRIP..xs.end.div_ceil(STRIP);
        (self.xs, self.ys) = (xs, ys);
        self.slabs.clear();
        self.slabs.reserve_exact(self.strips.len() * ys);
        self.slabs.resize(self.strips.len() * ys, Slab::default());
        self.carried.clear();
    }

    #[inline(always)]
    fn index(&self, y: usize, x: usize) -> usize {
        y * self.strips.len() * STRIP + x - self.strips.start * STRIP
    }

    #[inline(always)]
    pub fn increment(&mut self, y: usize, x: usize) {
        let index = self.index(y, x);
        let cell: &mut u16 = &mut cast_slice_mut(&mut self.slabs)[index];
        *cell += 1;
        if *cell == CARRY {
            self.carry(y..y + 1, x..x + 1);
        }
    }

    /// The slabs from a strip's first on, and the step from one Y to the next. Whoever adds to them
    /// calls [`carry_strip`](Self::carry_strip) if a cell reaches [`CARRY`].
    #[inline(always)]
    pub fn strip_mut(&mut self, strip: usize) -> (&mut [Slab], usize) {
        (&mut self.slabs[strip - self.strips.start..], self.strips.len())
    }

    pub fn carry_strip(&mut self, strip: usize) {
        self.carry(0..self.ys, strip * STRIP..(strip + 1) * STRIP);
    }

    #[cold]
    fn carry(&mut self, ys: Range<usize>, xs: Range<usize>) {
        for (y, x) in ys.flat_map(|y| xs.clone().map(move |x| (y, x))) {
            let index = self.index(y, x);
            let cell: &mut u16 = &mut cast_slice_mut(&mut self.slabs)[index];
            if *cell >= CARRY {
                *cell -= CARRY;
                *self.carried.entry((y, x)).or_default() += u64::from(CARRY);
            }
        }
    }

    fn narrow(&self, y: usize, x: usize) -> u16 {
        cast_slice(&self.slabs)[self.index(y, x)]
    }

    pub fn get(&self, y: usize, x: usize) -> u64 {
        u64::from(self.narrow(y, x)) + self.carried.get(&(y, x)).unwrap_or(&0)
    }

    #[cfg(test)]
    pub fn set(&mut self, y: usize, x: usize, value: u64) {
        let (index, narrow) = (self.index(y, x), value % u64::from(CARRY));
        cast_slice_mut(&mut self.slabs)[index] = narrow as u16;
        self.carried.extend((value > narrow).then_some(((y, x), value - narrow)));
    }

    /// Fills in the cells of the labels that the lists left out. They are zero so far.
    ///
    /// ```text
    /// for each Y in order:
    ///     if Y is left out:  cell(X, Y) = cell(rev X, Y - 1)      for every X
    ///     otherwise:         cell(X, Y) = cell(X - 1, rev Y)      for each X that is left out
    /// ```
    pub fn add_twins<B: Slabs>(&mut self, b: B, twins: &Twins) {
        assert_eq!(self.xs, 0..self.ys);
        let width = self.strips.len();
        let [left_out, before, after] =
            [&twins.left_out, &twins.reverse_at[0], &twins.reverse_at[1]]
                .map(|set| &set.0[..width]);
        let mut padded = vec![Slab::default(); width + 2];
        b.enable(
            #[inline(always)]
            || {
                for y in 0..self.ys {
                    let source = &self.slabs[twins.source_row(y) * width..][..width];
                    padded[1..][..width].copy_from_slice(source);
                    let whole_row = twins.left_out.has(y);
                    for (i, slab) in self.slabs[y * width..][..width].iter_mut().enumerate() {
                        let around: &[u16] = cast_slice(&padded[i..i + 3]);
                        let from = |x: usize| pod_read_unaligned(cast_slice(&around[x..x + STRIP]));
                        let (previous, next) = (b.load(&from(STRIP - 1)), b.load(&from(STRIP + 1)));
                        *slab = b.store(if whole_row {
                            let same = b.load(&padded[i + 1]);
                            b.select(
                                b.load(&before[i]),
                                previous,
                                b.select(b.load(&after[i]), next, same),
                            )
                        } else {
                            b.select(b.load(&left_out[i]), previous, b.load(slab))
                        });
                    }
                }
            },
        );
        if !self.carried.is_empty() {
            self.add_twins_of_carries(twins);
        }
    }

    #[cold]
    fn add_twins_of_carries(&mut self, twins: &Twins) {
        for y in 0..self.ys {
            let source = twins.source_row(y);
            let image = |x: usize| match twins.left_out.has(y) {
                true => Some(twins.reverse(x)),
                false => twins.left_out.has(x + 1).then_some(x + 1),
            };
            let copies: Vec<_> = (self.carried.range((source, 0)..(source + 1, 0)))
                .filter_map(|(&(_, x), &carried)| Some(((y, image(x)?), carried)))
                .collect();
            self.carried.extend(copies);
        }
    }

    /// The sum over all cells of `self * other * weight`. The weight of (X, Y) is the first of
    /// `weights(X)` for Y below `y_below`, and otherwise the second.
    pub fn dot<B: Slabs>(
        &self,
        backend: B,
        other: &Cells,
        y_below: usize,
        weights: impl Fn(usize) -> [u8; 2],
    ) -> u128 {
        let mut total = 0;
        for (side, ys) in [0..y_below, y_below..self.ys].into_iter().enumerate() {
            let sums = self.products(backend, other, ys);
            for (x, &sum) in self.xs.clone().zip(&sums[self.xs.start % STRIP..]) {
                total += u128::from(sum) * u128::from(weights(x)[side]);
            }
        }

        let only_there = other.carried.keys().filter(|cell| !self.carried.contains_key(cell));
        for &(y, x) in self.carried.keys().chain(only_there) {
            let exact = u128::from(self.get(y, x)) * u128::from(other.get(y, x));
            let counted = u128::from(self.narrow(y, x)) * u128::from(other.narrow(y, x));
            total += (exact - counted) * u128::from(weights(x)[usize::from(y >= y_below)]);
        }
        total
    }

    /// For each X, the sum over `ys` of the products of the narrow cells. A product is below 2^30,
    /// so four fit 32 bits, and the 2^16 that labels allow fit 64.
    fn products<B: Slabs>(&self, backend: B, other: &Cells, ys: Range<usize>) -> Vec<u64> {
        let mut sums = vec![[0u64; STRIP]; self.strips.len()];
        backend.enable(
            #[inline(always)]
            || {
                let width = sums.len();
                let [a, b] =
                    [self, other].map(|cells| &cells.slabs[ys.start * width..ys.end * width]);
                for (a, b) in a.chunks(4 * width).zip(b.chunks(4 * width)) {
                    for (strip, sums) in sums.iter_mut().enumerate() {
                        let (mut few, mut at) = ([0u32; STRIP], strip);
                        while let (Some(a), Some(b)) = (a.get(at), b.get(at)) {
                            let (a, b): (&[u16; STRIP], &[u16; STRIP]) = (cast_ref(a), cast_ref(b));
                            (0..STRIP).for_each(|x| few[x] += u32::from(a[x]) * u32::from(b[x]));
                            at += width;
                        }
                        (0..STRIP).for_each(|x| sums[x] += u64::from(few[x]));
                    }
                }
            },
        );
        sums.into_flattened()
    }
}
