//! The units of `split-2/4`, from docs/plan-leapers.md alone.

use super::leads::Leads;
use super::terms::{Reading, Terms};

pub(super) struct Quarters(pub Leads);

impl Reading for Quarters {
    fn units(&self) -> usize {
        4 * self.0.units()
    }

    fn terms(&self, unit: usize) -> Vec<Terms<'_>> {
        let mut all = self.0.terms(unit / 4);
        for Terms { a_sets, b_sets, .. } in &mut all {
            let list = if a_sets.len() >= b_sets.len() { a_sets } else { b_sets };
            let [first, end] = [0, 1].map(|next| list.len() * (unit % 4 + next) / 4);
            list.sort_unstable();
            list.truncate(end);
            list.drain(..first);
        }
        all
    }
}
