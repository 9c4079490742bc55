//! The plan `split-2/4`, which cuts each unit of `split-2` in four. docs/plan-leapers.md defines it.

use super::split_2::{Unit, Units};

pub(crate) const QUARTERS: usize = 4;

pub(crate) struct Quarters {
    pub whole: Units,
}

impl Quarters {
    pub fn new(n: usize) -> Quarters {
        Quarters { whole: Units::new(n) }
    }

    pub fn cost(&self, unit: usize) -> u64 {
        self.whole.cost(unit / QUARTERS).div_ceil(QUARTERS as u64)
    }

    /// A quarter of the longer list of row sets, with all of the other lists.
    pub fn unit(&self, unit: usize) -> Unit {
        let (mut cut, quarter) = (self.whole.unit(unit / QUARTERS), unit % QUARTERS);
        let longer = usize::from(cut.rows[1].len() > cut.rows[0].len());
        let list = &mut cut.rows[longer];
        list.sort_unstable_by_key(|half| half.set);
        *list =
            list[list.len() * quarter / QUARTERS..list.len() * (quarter + 1) / QUARTERS].to_vec();
        cut
    }
}
