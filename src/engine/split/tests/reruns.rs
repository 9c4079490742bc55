//! The rerun of `split-1`, and its word on long units.

use super::*;
use crate::simd::Simd;

#[test]
fn a_rerun_gives_each_unit_its_count() {
    let lopsided = |n: u32| Problem::with_open((0..n).map(|row| !(1 << (row * row % n))).collect());
    for problem in (0..=15).flat_map(|n| [Problem::whole(n), lopsided(n as u32)]) {
        let (plan, stop) = (Split1Plan::new(&problem), Stop::new());
        let rerun = plan.rerun(Simd::best(), 1, u64::MAX);
        let count = |unit| rerun.count(unit, &(&stop).into()).unwrap();
        let reruns = Vec::from_iter((0..plan.units()).map(count));
        assert_eq!(reruns, unit_counts(&plan, AnyBackend::new(Simd::best())), "{problem:x?}");
    }
}

#[test]
fn only_the_largest_boards_have_overlong_units() {
    let with_a_block = |n| Problem::with_open((0..n).map(|row| !u32::from(row == 3)).collect());
    assert_eq!(Split1Plan::new(&with_a_block(27)).overlong_unit(), None);
    assert!(Split1Plan::new(&with_a_block(31)).overlong_unit().is_some());
    let one_row_set = Problem::whole(30).within_row_set(0x1696_c5a6);
    assert_eq!(Split1Plan::new(&one_row_set).overlong_unit(), None);
}
