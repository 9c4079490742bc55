//! `verify` as a long run: lists, samples, shards, its own checkpoint, and disputed units.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn counted(args: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.result(&format!("{args} --checkpoint q"));
    sandbox
}

#[track_caller]
fn report(sandbox: &Sandbox, args: &str) -> Value {
    sandbox.run(&format!("verify {args} --format json")).exits(0).json()
}

fn checked(report: &Value) -> Vec<u64> {
    report["checked_units"].as_array().unwrap().iter().map(|unit| unit.as_u64().unwrap()).collect()
}

#[test]
fn both_methods_name_a_forged_unit_of_either_plan() {
    for plan in ["split-1", "split-2"] {
        let sandbox = counted(&format!("12 --plan {plan}"));
        for method in ["search", "plain"] {
            let all = report(&sandbox, &format!("q --all --method {method}"));
            let fields = ["n", "plan", "method", "cost_share", "count_share", "ruled_out_share"];
            assert_eq!(
                json!(fields.map(|name| &all[name])),
                json!([12, plan, method, 1.0, 1.0, 0.0])
            );
        }
        sandbox.forge("q", 3, 8);
        for method in ["search", "plain"] {
            let found = sandbox.run(&format!("verify q --all --method {method} --format json"));
            let found = found.exits(1).json();
            assert_eq!(json!([found["wrong_units"], found["ruled_out_share"]]), json!([[3], null]));
        }
    }
}

#[test]
fn a_flag_that_cannot_apply_is_refused() {
    let sandbox = counted("8 --engine backtrack");
    assert_eq!(report(&sandbox, "q")["method"], "plain");
    sandbox.run("verify q --method search").refuses("use the plain method");
    for list in ["3..1", "1,,2", "1-3", "1.."] {
        sandbox.run(&format!("verify q --unit {list}")).refuses("5,17,100..200");
    }
    sandbox.run("verify q --unit 0..18446744073709551615").refuses("no file holds");
}

#[test]
fn a_list_checks_each_of_its_units_once_and_claims_nothing_of_others() {
    let listed = report(&counted("13"), "q --unit 17,5,4..6 --unit 20..21");
    assert_eq!(checked(&listed), [4, 5, 6, 17, 20, 21]);
    assert_eq!(listed["ruled_out_share"], Value::Null);
}

#[test]
fn a_sample_is_drawn_by_cost_and_says_what_it_rules_out() {
    let sandbox = counted("15");
    let sample = report(&sandbox, "q --sample 59 --seed 1");
    let share = |name: &str| sample[name].as_f64().unwrap();
    assert!(share("cost_share") > 59.0 / share("units_recorded"));

    let count_of = |line: &String| line.split(' ').nth(1).unwrap().parse::<f64>().unwrap();
    let is_checked =
        |line: &&String| checked(&sample).iter().any(|unit| line.starts_with(&format!("{unit} ")));
    let count: f64 = sandbox.records("q").iter().filter(is_checked).map(count_of).sum();
    assert!((share("count_share") - count / 2_279_184.0).abs() < 1e-12);
    sandbox.run("verify q --sample 59").exits(0).tells("a fault in 5.0% of that work");
}

#[test]
fn three_shards_cover_each_unit_once_and_their_files_join() {
    for which in ["--all", "--sample 20"] {
        let sandbox = counted("14");
        let shard =
            |i| checked(&report(&sandbox, &format!("q {which} --shard {i}/3 --checkpoint a{i}")));
        let shards = [1, 2, 3].map(shard);
        assert!(shards.iter().all(|units| units.len() >= 5));
        let mut units = shards.concat();
        units.sort_unstable();
        assert_eq!(units, checked(&report(&sandbox, &format!("q {which}"))));

        sandbox.write("a", ["a1", "a2", "a3"].map(|file| sandbox.read(file)).concat());
        let joined = sandbox.run(&format!("verify q {which} --checkpoint a")).exits(0);
        joined.tells(&format!("holds {0} of {0} units", units.len()));
    }
}

#[test]
fn an_audit_that_checked_nothing_says_so() {
    let sandbox = counted("13");
    sandbox.run("verify q --sample 1 --shard 2/2").exits(3).tells("nothing was checked");
    sandbox.write("none", sandbox.read("q").split_inclusive('\n').take(10).collect::<String>());
    sandbox.run("verify none --all --quiet").exits(3).tells("nothing was checked");
}

#[test]
fn the_files_of_a_count_and_of_an_audit_cannot_pass_for_each_other() {
    let sandbox = counted("13");
    let count = sandbox.read("q");
    sandbox.run("verify q --all --checkpoint q").refuses("not the search audit");
    sandbox.run("verify q --all --checkpoint a").exits(0);
    let audit = sandbox.read("a");
    sandbox.run("verify q --all --checkpoint a --method plain").refuses("not the plain audit");
    for args in ["verify a", "verify q a", "merge a", "13 --checkpoint a", "--checkpoint a"] {
        sandbox.run(args).refuses("of an audit");
    }
    assert_eq!((sandbox.read("q"), sandbox.read("a")), (count, audit));
}

#[test]
fn saved_second_counts_are_held_against_the_files_as_they_are_now() {
    let sandbox = counted("13");
    sandbox.run("verify q --all --checkpoint a").exits(0);
    sandbox.forge("q", 7, 1);
    sandbox.run("verify q --all --checkpoint a").exits(1).tells("unit 7 is");
}

#[test]
fn of_two_counts_for_one_unit_the_right_one_is_named() {
    let sandbox = counted("13");
    sandbox.write("bad", sandbox.read("q"));
    sandbox.forge("bad", 40, 4);
    sandbox.write("both", sandbox.read("bad") + &sandbox.read("q"));
    sandbox.run("merge q bad").refuses("verify --unit 40");
    for args in ["q bad --unit 40", "bad q --sample 1", "bad q --all"] {
        let ended = sandbox.run(&format!("verify {args}")).exits(1);
        ended.tells("in \"bad\", but").tells("in \"q\", is right");
    }
    sandbox.run("verify both --sample 1").exits(1).tells("in \"both\", is right");
    let elsewhere = sandbox.run("verify q bad --unit 1 --format json").exits(1);
    assert_eq!(elsewhere.tells("two counts for 1 unit").json()["disputed_units"], json!([40]));

    sandbox.forge("q", 40, 1);
    let neither = sandbox.run("verify q bad --all --format json").exits(1);
    assert_eq!(neither.tells("in \"bad\", but").tells("in \"q\", but").json()["units_wrong"], 1);
}

#[cfg(unix)]
mod interrupted {
    use signal_hook::consts::SIGTERM;

    use super::*;
    use crate::running::{Running, saving_at_once, wait_until};

    /// Takes about a second, in hundreds of units.
    const SLOW: &str = "verify q --all --method plain --threads 1";

    #[test]
    fn a_killed_audit_goes_on_and_a_finished_one_is_only_read() {
        let (sandbox, args) = (counted("16"), format!("{SLOW} --checkpoint a"));
        let running = Running::start(&mut sandbox.command(&args));
        wait_until(|| !sandbox.records("a").is_empty());
        running.kill();
        let (saved, units) = (sandbox.records("a"), sandbox.records("q").len());
        assert!(saved.len() < units);

        sandbox.run(&args).exits(0).tells(&format!("of {units} units"));
        let finished = sandbox.records("a");
        assert_eq!((finished.len(), &finished[0]), (units, &saved[0]));
        sandbox.run(&args).exits(0).tells(&format!("holds {units} of {units} units"));
        assert_eq!(sandbox.records("a"), finished);
    }

    #[test]
    fn a_long_audit_saves_itself_and_says_how_to_go_on() {
        let sandbox = counted("18");
        let running = Running::start(&mut saving_at_once(&sandbox, SLOW));
        let has_saved = |file: &String| !sandbox.records(file).is_empty();
        wait_until(|| sandbox.files_in("state/nq-par", "audit").iter().any(has_saved));
        running.signal(SIGTERM);
        let stopped = running.end().exits(128 + SIGTERM);
        let stopped = stopped.tells("stopped and saved").tells(".audit q\n");
        assert!(stopped.stdout.starts_with("unfinished"));
    }
}
