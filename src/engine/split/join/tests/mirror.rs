//! That a rerun really joins other placements than the count did.

use super::*;
use crate::engine::split::join::list::List;
use crate::engine::split::join::schedule;
use crate::engine::split::join::supply::JoinKey;

/// The labelled queries of each of a unit's joins.
fn queries(plan: &Prepared, unit: usize) -> Vec<Vec<u64>> {
    let (level, terms) = schedule::terms(&plan.units, unit, plan.is_mirrored);
    let joins = terms.iter().filter_map(|term| JoinKey::of_term(plan, level, term));
    let list = |(colour, key): (usize, JoinKey)| {
        let labels = plan.labels[level].of_sets(0, colour);
        List::new(&key.queries.shape, labels, &Stop::new()).unwrap().labelled(key.xs).to_vec()
    };
    joins.flat_map(|both| both.into_iter().enumerate()).map(list).collect()
}

#[test]
fn a_rerun_joins_other_lists() {
    let one_block = Problem::with_open((0..14).map(|row| !u32::from(row == 3)).collect());
    for problem in [Problem::whole(13), Problem::whole(14), one_block] {
        let first = Prepared::new(&problem, Units::new(&problem));
        let second = Prepared::mirrored(&problem, Units::new(&problem));
        let has_joins = |&unit: &usize| !queries(&first, unit).is_empty();
        let units = Vec::from_iter((0..first.units.len()).filter(has_joins));
        let alike = units.iter().filter(|&&unit| queries(&first, unit) == queries(&second, unit));
        assert_eq!((alike.count(), units.is_empty()), (0, false), "{problem:x?}");
    }
}
