//! The plan `split-2`, for whole boards. docs/plan-split-2.md defines it.
//!
//! Of the four sets A, B, X and Y, a symmetry of the board can always bring one of the highest rank
//! to the place of X. So X *leads*: a unit has the X of one rank, and the other sets up to that
//! rank. The units of a lead share out its row sets.

mod half;
mod level;
mod rank;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::ops::Range;

use super::sizes::Sizes;
use level::Level;
#[cfg(test)]
pub(crate) use level::short_half;
pub(crate) use rank::{key, outside_in, twin};

/// A set of lines of the even colour, with its part in the weight of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weighted {
    pub set: u32,
    pub weight: u8,
}

/// An A or a B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RowHalf {
    pub set: u32,
    weight: u8,
    /// Whether it has the rank of the lead, and not a lower one.
    ties: bool,
}

impl RowHalf {
    /// The part of a row set in the weight of a term.
    pub fn weight_with(self, other: RowHalf) -> u8 {
        (self.weight * other.weight) << u8::from(!self.ties && !other.ties)
    }
}

/// The sum of `E * O * weight` over all choices of one set from each of four lists.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub sizes: Sizes,
    /// A, then B.
    pub rows: [Vec<RowHalf>; 2],
    /// Which part it has of each of those two lists of its lead.
    pub parts: [usize; 2],
    /// One set, or on a board of even size a set and its twin.
    pub xs: Vec<Weighted>,
    pub ys: Vec<Weighted>,
}

/// The X of one rank in one level.
struct Lead {
    level: usize,
    rank: u32,
    /// Into how many parts the two halves of the rows are cut, in the order of [`Level::unit`].
    parts: [usize; 2],
    first_unit: usize,
    unit_cost: u64,
}

impl Lead {
    fn units(&self) -> usize {
        self.parts[0] * self.parts[1]
    }
}

/// The units of one lead. They differ only in their parts of its two lists of row sets.
pub(crate) struct Neighbours {
    pub units: Range<usize>,
    short_parts: usize,
}

/// Which part a unit has of its lead's short list, and which of the long one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Parts {
    pub short: usize,
    pub long: usize,
}

impl Neighbours {
    pub fn parts(&self, unit: usize) -> Parts {
        let index = unit - self.units.start;
        Parts { short: index % self.short_parts, long: index / self.short_parts }
    }
}

/// A kernel gains from long lists of row sets, and most for the heavy colour. So the light colour's
/// list is cut first, into up to this many parts.
const MOST_PARTS: usize = 100;

pub(crate) struct Units {
    n: usize,
    levels: Vec<Level>,
    leads: Vec<Lead>,
    len: usize,
}

/// The least number of units. Up to n = 30 it keeps a unit within about ten minutes.
fn units_wanted(n: usize) -> u128 {
    match n {
        ..=22 => 1,
        23..=24 => 4_000,
        25..=27 => 24_000,
        28 => 36_000,
        29 => 400_000,
        30 => 1_200_000,
        _ => 2_000_000,
    }
}

impl Units {
    pub fn new(n: usize) -> Units {
        Units::cut(n, units_wanted(n), MOST_PARTS)
    }

    /// The plan with other numbers of units and parts, which lets a test cut small boards finely.
    pub fn cut(n: usize, units_wanted: u128, most_parts: usize) -> Units {
        let is_used = |sizes: &Sizes| n % 2 == 1 || 4 * sizes.even >= n;
        let levels: Vec<Level> =
            Sizes::all(n).into_iter().filter(is_used).map(Level::new).collect();
        let costs: Vec<_> = (levels.iter().enumerate())
            .flat_map(|(index, level)| {
                level.ranks().map(move |rank| (index, rank, level.cost(rank)))
            })
            .collect();
        let total: u128 = costs.iter().map(|&(.., cost)| u128::from(cost)).sum();

        let lead = |&(level, rank, cost): &(usize, u32, u64)| {
            let wanted = (u128::from(cost) * units_wanted).div_ceil(total) as usize;
            let long = wanted.div_ceil(most_parts);
            let short = wanted.div_ceil(long);
            let unit_cost = cost.div_ceil((short * long) as u64);
            Lead { level, rank, parts: [short, long], first_unit: 0, unit_cost }
        };
        let mut leads: Vec<Lead> = costs.iter().map(lead).collect();
        leads.sort_by_key(|lead| {
            (Reverse(lead.unit_cost), levels[lead.level].sizes.even, lead.rank)
        });
        let mut len = 0;
        for lead in &mut leads {
            lead.first_unit = len;
            len += lead.units();
        }
        Units { n, levels, leads, len }
    }

    pub fn n(&self) -> usize {
        self.n
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn levels(&self) -> impl Iterator<Item = Sizes> {
        self.levels.iter().map(|level| level.sizes)
    }

    /// The first unit of each lead of a level.
    #[cfg(test)]
    pub fn first_units(&self, sizes: Sizes) -> Vec<usize> {
        let own = self.leads.iter().filter(|lead| self.levels[lead.level].sizes == sizes);
        own.map(|lead| lead.first_unit).collect()
    }

    fn lead(&self, unit: usize) -> &Lead {
        &self.leads[self.leads.partition_point(|lead| lead.first_unit <= unit) - 1]
    }

    pub fn cost(&self, unit: usize) -> u64 {
        self.lead(unit).unit_cost
    }

    pub fn unit(&self, unit: usize) -> Unit {
        let Lead { level, rank, parts: [shorts, longs], .. } = *self.lead(unit);
        let Parts { short, long } = self.neighbours(unit).parts(unit);
        self.levels[level].unit(rank, [(short, shorts), (long, longs)])
    }

    pub fn neighbours(&self, unit: usize) -> Neighbours {
        let lead = self.lead(unit);
        let units = lead.first_unit..lead.first_unit + lead.units();
        Neighbours { units, short_parts: lead.parts[0] }
    }

    /// The unit at `position`, in [0, 1), along the plan's cost, and the inverse of its share.
    pub fn unit_at(&self, position: f64) -> (usize, f64) {
        let cost = |lead: &Lead| lead.unit_cost * lead.units() as u64;
        let total: u64 = self.leads.iter().map(cost).sum();
        let mut rest = ((position * total as f64) as u64).min(total - 1);
        let mut leads = self.leads.iter();
        loop {
            let lead = leads.next().expect("the leads' costs add up to the total");
            if rest < cost(lead) {
                let unit = lead.first_unit + (rest / lead.unit_cost) as usize;
                return (unit, total as f64 / lead.unit_cost as f64);
            }
            rest -= cost(lead);
        }
    }
}
