use super::*;
use crate::engine::reference;

#[test]
fn small_boards_match_the_reference() {
    for n in 0..=10 {
        let (problem, stop) = (Problem::whole(n), Stop::new());
        let plan = SplitPlan::new(&problem);
        let counter = plan.counter(Simd::best(), 1, u64::MAX);
        let total: u128 = (0..plan.units()).map(|unit| counter.count(unit, &stop).unwrap()).sum();
        assert_eq!(total, reference::count(&problem));
    }
}
