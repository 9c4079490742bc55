//! The default plans of large boards, and the parts of long units.

use super::*;
use crate::job::By;
use crate::limits::MOST_UNITS;

fn torus(n: usize) -> Problem {
    Problem::whole(n).under(Rules::default().on_torus(), None)
}

fn half_turn(n: usize) -> Problem {
    Problem::whole(n).under(Rules::default(), Some(Turn::Half))
}

fn superqueens(n: usize) -> Problem {
    Problem::whole(n).under(leaper(1, 2), None)
}

/// No prefix of eight rows can divide this board, since its first nine have one square each.
fn given_at_the_top(n: usize) -> Problem {
    let open = (0..n).map(|row| if row < 9 { 1 << (3 * row) } else { u32::MAX });
    Problem::with_open(open.collect()).under(leaper(5, 6), None)
}

#[test]
fn default_units_are_short_or_as_many_as_may_be() {
    let quarter_turn = Problem::whole(64).under(Rules::default(), Some(Turn::Quarter));
    for (problem, name, is_overlong) in [
        (Problem::whole(20), "backtrack-1/3", false),
        (Problem::whole(25), "backtrack-1/5", false),
        (Problem::whole(26), "backtrack-1/5", true),
        (torus(29), "backtrack-1/5", false),
        (superqueens(26), "backtrack-1/5", false),
        (superqueens(28), "backtrack-1/5", true),
        (half_turn(38), "backtrack-2", false),
        (half_turn(41), "backtrack-2", true),
        (quarter_turn, "backtrack-2", false),
        (given_at_the_top(32), "backtrack-2", false),
        (Problem::whole(24).in_table(Some(By::Depth)), "backtrack-1/5", false),
    ] {
        let plan = PlanName(default_plan(&problem)).build(&problem).unwrap();
        let found = (plan.name().to_string(), plan.overlong_unit().is_some());
        assert_eq!(found, (name.to_string(), is_overlong), "{problem:x?}");
        assert!(plan.units() <= MOST_UNITS && (!is_overlong || plan.units() > MOST_UNITS / 2));
    }
}

/// The parts are those of a model that takes these boards for slow ones.
#[test]
fn the_parts_of_a_long_unit_add_up_to_it() {
    let by_depth = Problem::whole(10).in_table(Some(By::Depth));
    let stop = Stop::new();
    for problem in [Problem::whole(12), torus(13), half_turn(16), by_depth] {
        let short = plan(&problem, 1);
        let long = BacktrackPlan { model: short.model.slowed(1e9), ..plan(&problem, 1) };
        let counters = [&short, &long].map(|plan| counter(plan, Simd::best()));
        for unit in 0..short.units() as u32 {
            let [whole, cut] =
                counters.each_ref().map(|counter| counter.open(&[unit], &stop).unwrap());
            assert!(whole.parts() == 1 && cut.parts() > 16, "{} parts", cut.parts());
            assert_eq!(whole.count_alone(&(&stop).into()), cut.count_alone(&(&stop).into()));
        }
    }
}

#[test]
fn a_unit_of_seconds_has_many_parts() {
    let plan = plan(&Problem::whole(22), 3);
    let parts = counter(&plan, Simd::best()).open(&[0], &Stop::new()).unwrap().parts();
    assert!(parts >= 192, "{parts}");
}

#[test]
fn the_model_is_near_the_real_steps() {
    for (problem, seconds_per_step) in [(Problem::whole(14), 0.8e-9), (superqueens(16), 2e-9)] {
        let plan = plan(&problem, 2);
        let counter = counter(&plan, Simd::best());
        counts_by(&*counter, &plan);
        let modelled = plan.model.mean_below(2) / seconds_per_step * plan.units() as f64;
        let ratio = modelled / counter.work().steps as f64;
        assert!((0.7..1.4).contains(&ratio), "{ratio}");
    }
}

/// The digests come from a separate program that follows docs/plan-backtrack.md. If one changes,
/// old checkpoints no longer mean what they say: give the plan a new name instead.
#[test]
fn the_pieces_are_frozen() {
    for (n, units, counts) in [(7, 574, 0xd6e8_403c_5fc0_f560), (8, 2200, 0x1a1b_45eb_67c0_0334)] {
        let problem = Problem::whole(n);
        let plan = BacktrackPlan::of_pieces(&problem);
        let found = unit_counts(&plan, Simd::best()).into_iter().map(|count| count as u64);
        assert_eq!((plan.units(), digest(found)), (units, counts), "{problem:x?}");
    }
    let plan = BacktrackPlan::of_pieces(&half_turn(41));
    assert_eq!((plan.tasks.depth, plan.tasks.pieces), (4, 4));
}
