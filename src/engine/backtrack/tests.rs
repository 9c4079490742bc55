use super::*;
use crate::engine::reference;

fn total(plan: &dyn Plan, simd: Simd) -> u128 {
    let counter = plan.counter(simd, 1, plan.memory(1));
    (0..plan.units()).map(|unit| counter.count(unit, &Stop::new()).unwrap()).sum()
}

#[test]
fn small_boards_are_right_at_every_prefix_depth() {
    for (n, published) in [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680].into_iter().enumerate() {
        let problem = Problem::whole(n);
        assert_eq!(reference::count(&problem), published);
        assert_eq!(total(&reference::ReferencePlan::new(&problem), Simd::Portable), published);
        for rows in 1..=MAX_PREFIX_ROWS {
            let plan = BacktrackPlan::new(&problem, Some(rows)).unwrap();
            for simd in Simd::testable() {
                assert_eq!(total(&plan, simd), published, "n = {n}, {rows} rows, {simd}");
            }
        }
    }
}
