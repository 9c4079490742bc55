//! Shards, and the merge that adds them up.

use nq_par::{Count, Engine, Shard};
use serde_json::json;

use crate::sandbox::{ENGINES, Sandbox};

#[test]
fn any_number_of_shards_adds_up_even_past_the_number_of_units() {
    for engine in [Engine::Split, Engine::Backtrack, Engine::Reference] {
        for (n, expected) in [(0, 1), (1, 1), (3, 0), (7, 40), (11, 2680)] {
            for of in [1, 2, 3, 7, 64] {
                let partial = |index| {
                    let shard = Shard::new(index, of).unwrap();
                    let outcome =
                        Count::new(n).engine(engine).threads(1).shard(shard).run().unwrap();
                    assert!(outcome.tally.is_finished() && outcome.count().is_none());
                    outcome.tally.partial
                };
                assert_eq!((1..=of).map(partial).sum::<u128>(), expected, "{engine} {n} / {of}");
            }
        }
    }
}

#[test]
fn shards_do_about_the_same_work() {
    for (engine, n) in [(Engine::Split, 16), (Engine::Split, 17), (Engine::Backtrack, 14)] {
        let steps = [1, 2, 3, 4].map(|index| {
            Count::new(n).engine(engine).shard(Shard::new(index, 4).unwrap()).run().unwrap().steps
        });
        let mean = steps.iter().sum::<u64>() / 4;
        assert!(steps.iter().all(|&steps| steps.abs_diff(mean) < mean / 10), "{engine}: {steps:?}");
    }
}

#[test]
fn a_shard_never_passes_for_the_whole_count() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.result("8 --shard 1/1"), "partial 92\n");
    let found = sandbox.run("8 --shard 1/1 --format json").json();
    let facts = json!([found["partial"], found["complete"], found["check"], found.get("count")]);
    assert_eq!(facts, json!(["92", false, "unknown", null]));
}

#[test]
fn merge_says_which_shards_are_missing_until_none_is() {
    let sandbox = Sandbox::new();
    for engine in ENGINES {
        let run = |index| {
            sandbox.result(&format!(
                "12 --engine {engine} --shard {index}/5 --checkpoint {engine}{index}"
            ))
        };
        run(2);
        run(5);
        let some = format!("merge {engine}2 {engine}5");
        let text = sandbox.run(&some).exits(3).stdout;
        assert!(text.starts_with("unfinished: ") && text.contains("time left"), "{text}");
        assert!(text.contains("shards to run again: 1,3-4 of 5"), "{text}");
        let found = sandbox.run(&format!("{some} --format json")).exits(3).json();
        assert_eq!(json!([found["missing_shards"], found["complete"]]), json!([[1, 3, 4], false]));

        [1, 3, 4].into_iter().for_each(|index| _ = run(index));
        let all = format!("{some} {engine}1 {engine}3 {engine}4");
        sandbox.run(&all).exits(0).prints("14200\n").tells("matches OEIS A000170");
    }
}

#[test]
fn merge_takes_overlaps_other_divisions_and_empty_files() {
    let sandbox = Sandbox::new();
    for (shard, file) in [("1/2", "a"), ("2/2", "b"), ("2/3", "c"), ("9999/9999", "d")] {
        sandbox.result(&format!("12 --shard {shard} --checkpoint {file}"));
    }
    sandbox.write("empty", "");
    assert_eq!(sandbox.result("merge c a empty a d b"), "14200\n");
    sandbox.run("merge empty").refuses("empty");
    sandbox.result("11 --checkpoint other");
    sandbox.run("merge a other").refuses("another job");
}

#[test]
fn two_values_for_one_unit_name_the_unit_and_both_files() {
    let sandbox = Sandbox::new();
    sandbox.result("12 --checkpoint first");
    sandbox.write("second", sandbox.read("first"));
    sandbox.forge("second", 3, 1);
    let ended = sandbox.run("merge first second --output both");
    ended.tells("\"first\"").tells("\"second\"").refuses("unit 3 ");
    assert_eq!(sandbox.list(""), ["first", "second"]);
}

#[test]
fn a_count_goes_on_from_a_merged_file_which_never_loses_units() {
    let sandbox = Sandbox::new();
    for index in 1..=3 {
        sandbox.result(&format!("12 --shard {index}/4 --checkpoint part{index}"));
    }
    sandbox.run("merge part1 part2 --output all").exits(3);
    let text = sandbox.run("merge part2 part3 --output all").exits(3).stdout;
    assert!(text.contains("again: 4 of 4"), "{text}");
    let parts = ["part1", "part2", "part3"].map(|part| sandbox.records(part).len());
    assert_eq!(sandbox.records("all").len(), parts.iter().sum::<usize>());

    let steps =
        |args: &str| sandbox.run(&format!("12 {args} --format json")).json()["steps"].take();
    assert_eq!(steps("--checkpoint all"), steps("--shard 4/4"));
    assert_eq!(sandbox.result("merge all --output all"), "14200\n");

    sandbox.write("notes", "buy milk\n");
    sandbox.run("merge all --output notes").refuses("not an nq-par checkpoint");
    assert_eq!(sandbox.read("notes"), "buy milk\n");
}
