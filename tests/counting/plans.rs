//! `--plan`, and how it meets the other flags, checkpoints and merges.

use crate::sandbox::Sandbox;

#[test]
fn a_plan_is_taken_by_its_name() {
    let sandbox = Sandbox::new();
    for plan in ["split-1", "backtrack-1/3", "reference-1"] {
        let counted = sandbox.run(&format!("9 --plan {plan} --format json")).json();
        assert_eq!([&counted["plan"], &counted["count"]], [plan, "352"]);
        let estimate = sandbox.run(&format!("estimate 9 --plan {plan} --probes 2 --format json"));
        assert_eq!(estimate.json()["plan"], plan);
    }
    assert_eq!(
        sandbox.result("9 --plan backtrack-1/3 --engine backtrack --prefix-rows 3"),
        "352\n"
    );
}

#[test]
fn an_unknown_plan_is_refused_with_the_known_ones() {
    let refused = Sandbox::new().run("9 --plan split-99");
    refused.tells("split-1").tells("backtrack-1/8").tells("reference-1").refuses("split-99");
}

#[test]
fn flags_that_contradict_a_plan_are_refused() {
    for flags in [
        "split-1 --engine backtrack",
        "split-1 --prefix-rows 2",
        "backtrack-1/3 --prefix-rows 2",
        "reference-1 --simd avx2",
    ] {
        Sandbox::new().run(&format!("9 --plan {flags}")).refuses("leave one of them out");
    }
}

#[test]
fn a_checkpoint_keeps_its_plan_where_its_engine_would_choose_another() {
    let sandbox = Sandbox::new();
    sandbox.result("9 --plan backtrack-1/4 --shard 1/2 --checkpoint q9");
    sandbox.run("9 --plan backtrack-1/2 --checkpoint q9").refuses("by backtrack-1/4");
    let resumed = sandbox.run("9 --engine backtrack --checkpoint q9 --format json").json();
    assert_eq!([&resumed["plan"], &resumed["count"]], ["backtrack-1/4", "352"]);
}

#[test]
fn a_merge_of_two_plans_names_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.result("9 --plan split-1 --shard 1/2 --checkpoint a");
    sandbox.result("9 --plan backtrack-1/2 --shard 2/2 --checkpoint b");
    sandbox.run("merge a b").refuses("--plan split-1");
}
