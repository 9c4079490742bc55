//! Checkpoints that are resumed, damaged, foreign or forged.

use std::fs;

use nq_par::{Count, Engine, Error, Event};
use serde_json::json;

use crate::sandbox::{ENGINES, Sandbox, record_line};

/// Resumes from `bytes`. The count must be right, or the file refused and left as it was.
/// Tells whether it was accepted.
#[track_caller]
fn resumes_or_is_refused(sandbox: &Sandbox, bytes: &[u8]) -> bool {
    sandbox.write("q", bytes);
    let job = Count::new(5).prefix_rows(2).threads(1).checkpoint(sandbox.path("q"));
    match job.run() {
        Ok(outcome) => assert_eq!(outcome.count(), Some(10)),
        Err(Error::Checkpoint { .. }) => {
            assert_eq!(fs::read(sandbox.path("q")).unwrap(), bytes);
            return false;
        }
        Err(other) => panic!("{other}"),
    }
    let again = job.run().unwrap();
    assert_eq!((again.count(), again.steps), (Some(10), 0), "all of it is now saved");
    true
}

#[test]
fn a_file_cut_at_any_byte_resumes_unless_its_header_is_cut() {
    let sandbox = Sandbox::new();
    sandbox.result("5 --prefix-rows 2 --checkpoint whole");
    let whole = sandbox.read("whole");
    let header_end = whole.find("\nchecksum ").unwrap() + "\nchecksum 01234567".len();
    for length in 0..=whole.len() {
        let is_accepted = resumes_or_is_refused(&sandbox, &whole.as_bytes()[..length]);
        assert_eq!(is_accepted, length == 0 || length >= header_end, "cut at {length}");
    }
}

#[test]
fn a_file_changed_in_any_byte_gives_no_wrong_total() {
    let sandbox = Sandbox::new();
    sandbox.result("5 --prefix-rows 2 --checkpoint whole");
    let whole = sandbox.read("whole").into_bytes();
    let accepted = (0..whole.len()).filter(|&position| {
        let mut changed = whole.clone();
        changed[position] ^= 1;
        resumes_or_is_refused(&sandbox, &changed)
    });
    let header_bytes: usize =
        sandbox.read("whole").split_inclusive('\n').take(10).map(str::len).sum();
    assert_eq!(accepted.count(), whole.len() - header_bytes);
}

#[test]
fn damage_is_reported_and_a_torn_tail_is_mended() {
    let sandbox = Sandbox::new();
    sandbox.result("10 --checkpoint q");
    let whole = sandbox.read("q");
    sandbox.write("q", &whole[..whole.len() - 3]);
    let last_line = format!("line {}", whole.lines().count());
    sandbox.run("10 --checkpoint q --quiet").exits(0).prints("724\n").tells(&last_line);
    assert_eq!(sandbox.run("10 --checkpoint q --quiet").prints("724\n").stderr, "");
}

#[test]
fn windows_line_ends_change_nothing() {
    let sandbox = Sandbox::new();
    sandbox.result("10 --shard 1/2 --checkpoint q");
    sandbox.write("q", sandbox.read("q").replace('\n', "\r\n"));
    for args in ["10 --checkpoint q --quiet", "merge q --quiet"] {
        assert_eq!(sandbox.run(args).exits(0).prints("724\n").stderr, "");
    }
}

#[test]
fn a_finished_file_gives_its_answer_again_and_again_untouched() {
    let sandbox = Sandbox::new();
    for (n, count) in [(0, "1"), (2, "0"), (10, "724")] {
        for engine in ENGINES {
            let file = format!("{engine}{n}");
            sandbox.result(&format!("{n} --engine {engine} --checkpoint {file}"));
            let saved = sandbox.read(&file);
            for _ in 0..2 {
                let found = sandbox.run(&format!("{n} --checkpoint {file} --format json")).json();
                let facts = json!([found["count"], found["engine"], found["steps"]]);
                assert_eq!(facts, json!([count, engine, 0]));
                assert_eq!(sandbox.read(&file), saved);
            }
        }
    }
    assert_eq!(sandbox.list("").len(), 9, "no lock file is left");
}

#[test]
fn a_range_keeps_a_file_for_each_size() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.result("5..6 --checkpoint q{n}.ckpt"), "5 10\n6 4\n");
    assert_eq!(sandbox.list(""), ["q5.ckpt", "q6.ckpt"]);
    assert_eq!(sandbox.result("merge q6.ckpt"), "4\n");
}

#[test]
fn files_of_other_jobs_and_kinds_are_refused_untouched() {
    let sandbox = Sandbox::new();
    sandbox.result("8 --prefix-rows 2 --place b4 --checkpoint placed");
    sandbox.result("8 --prefix-rows 2 --checkpoint whole");
    sandbox.write("newer", sandbox.read("whole").replace("checkpoint 2", "checkpoint 3"));
    sandbox.write("notes", "buy milk\n");
    let cases = [
        ("whole", "9", "another job"),
        ("whole", "8 --engine split", "backtrack-1/2"),
        ("whole", "8 --prefix-rows 3", "backtrack-1/3"),
        ("whole", "8 --row-set 5a", "row set 0x5a"),
        ("whole", "8 --place b4", "constraints"),
        ("placed", "8", "constraints"),
        ("placed", "8 --place b5", "another job"),
        ("newer", "8", "newer"),
        ("notes", "8", "not an nq-par checkpoint"),
    ];
    for (file, args, phrase) in cases {
        let before = sandbox.read(file);
        sandbox.run(&format!("{args} --checkpoint {file}")).refuses(phrase);
        assert_eq!(sandbox.read(file), before);
    }
    assert_eq!(sandbox.result("8 --place b4 --checkpoint placed"), "8\n");
    assert_eq!(sandbox.result("merge placed"), "8\n");
    sandbox.run("merge placed --unique").refuses("symmetry");
}

#[test]
fn a_path_that_cannot_be_written_fails_before_the_work() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    for path in ["absent/q", "file/q", "."] {
        sandbox.run(&format!("24 --prefix-rows 2 --checkpoint {path}")).refuses(path);
    }
}

#[test]
fn a_second_process_is_refused_while_merge_may_read() {
    let sandbox = Sandbox::new();
    let first = Count::new(10).engine(Engine::Reference).checkpoint(sandbox.path("q"));
    let outcome = first.run_with(|event| {
        if matches!(event, Event::Began(_)) {
            sandbox.run("10 --checkpoint q").refuses("in use");
            sandbox.run("merge q --output q").refuses("in use");
            sandbox.run("merge q").exits(3);
        }
    });
    assert_eq!(outcome.unwrap().count(), Some(724));
    assert_eq!(sandbox.result("10 --checkpoint q"), "724\n");
}

#[test]
fn verify_names_a_unit_that_was_forged_with_a_fitting_checksum() {
    let sandbox = Sandbox::new();
    for engine in ENGINES {
        sandbox.result(&format!("11 --engine {engine} --checkpoint {engine}"));
        let units = sandbox.records(engine).len();
        let sound = sandbox.run(&format!("verify {engine} --all --format json")).exits(0).json();
        assert_eq!(json!([sound["units_checked"], sound["units_wrong"]]), json!([units, 0]));

        sandbox.forge(engine, 2, 1 << 32);
        let found = sandbox.run(&format!("verify {engine} --all --format json")).exits(1);
        assert_eq!(found.tells("unit 2 is").json()["wrong_units"], json!([2]));
        sandbox.run(&format!("verify {engine} --unit 2")).exits(1);
        sandbox.run(&format!("verify {engine} --unit 1")).exits(0);
        sandbox.run(&format!("verify {engine} --unit {units}")).refuses("no file holds");

        for args in ["merge", "11 --quiet --checkpoint"] {
            let total = sandbox.run(&format!("{args} {engine} --format json")).exits(1);
            assert_eq!(total.tells("MISMATCH").tells("A000170").json()["check"], "mismatch");
        }
    }
}

#[test]
fn verify_prints_a_seed_that_repeats_its_sample() {
    let sandbox = Sandbox::new();
    sandbox.result("8 --engine reference --checkpoint q");
    (0..64).for_each(|unit| sandbox.forge("q", unit, 1));
    let sample =
        |seed: &str| sandbox.run(&format!("verify q --sample 8 --format json {seed}")).json();
    let first = sample("");
    assert_eq!(first["units_checked"], 8);
    assert_eq!(
        sample(&format!("--seed {} -t 1", first["seed"]))["wrong_units"],
        first["wrong_units"]
    );
    assert_ne!(sample("--seed 1")["wrong_units"], sample("--seed 2")["wrong_units"]);
    assert_eq!(sandbox.run("verify q --format json").json()["units_checked"], 64);
}

/// A finished checkpoint of the reference engine that gives all of `total` to its first unit.
fn invent(sandbox: &Sandbox, n: usize, total: u128) {
    sandbox.run(&format!("{n} --engine reference --checkpoint q --time-limit 1ns")).exits(3);
    let header: String = sandbox.read("q").split_inclusive('\n').take(10).collect();
    let count_of = |unit| if unit == 0 { total } else { 0 };
    let records: String =
        (0..n * n).map(|unit| record_line(&header, unit, count_of(unit))).collect();
    sandbox.write("q", header + &records);
}

#[test]
fn a_total_past_64_bits_is_printed_whole_and_compared_with_the_record() {
    let (sandbox, claimed) = (Sandbox::new(), 28_898_919_943_828_158_328);
    invent(&sandbox, 29, claimed);
    sandbox.run("merge q").exits(0).prints(&format!("{claimed}\n")).tells("matches pnqueens");
    assert_eq!(sandbox.run("29 --checkpoint q --format json").json()["count"], claimed.to_string());
}

#[test]
fn verify_that_runs_out_of_time_is_unfinished() {
    let sandbox = Sandbox::new();
    invent(&sandbox, 29, 0);
    for args in ["--all", "--seed 1"] {
        let ended = sandbox.run(&format!("verify q {args} --time-limit 200ms")).exits(3);
        assert!(ended.stdout.starts_with("unfinished"));
    }
}

#[test]
fn merge_unique_catches_a_total_that_burnsides_lemma_rules_out() {
    let sandbox = Sandbox::new();
    sandbox.result("10 --engine reference --checkpoint q");
    assert_eq!(sandbox.result("merge q --unique"), "92\n");
    sandbox.forge("q", 0, 2);
    let ended = sandbox.run("merge q --unique").exits(1).tells("does not divide by 8");
    assert!(ended.stdout.starts_with("inconsistent"));
}
