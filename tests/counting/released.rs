//! Checkpoints that each plan's first release wrote. Every later one must read and finish them, so the
//! files in `format-1` are never made again.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::json;

use crate::sandbox::{Ended, Sandbox};

/// Each has a finished file, and one with `-half` in its name.
const JOBS: [(&str, &str, &str); 14] = [
    ("split-14", "14", "365596"),
    ("split-13", "13", "73712"),
    ("split-2-14", "14", "365596"),
    ("split-2-13", "13", "73712"),
    ("split-12-b4", "12 --place b4", "1275"),
    ("split-14-row-set", "14 --row-set 0x1e1e", "244"),
    ("backtrack-11", "11", "2680"),
    ("reference-7", "7", "40"),
    ("torus-11", "11 --torus", "88"),
    ("torus-reference-7", "7 --torus", "28"),
    ("leaper-11", "11 --leaper 1,2", "44"),
    ("leaper-split-13", "13 --leaper 1,3", "1932"),
    ("half-turn-12", "12 --symmetric half-turn", "80"),
    ("quarter-turn-17", "17 --symmetric quarter-turn", "128"),
];

fn sandbox_with(names: &[&str]) -> Sandbox {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/counting/format-1");
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name, fs::read(directory.join(format!("{name}.ckpt"))).unwrap());
    }
    sandbox
}

/// Each unit with its count.
fn counts(sandbox: &Sandbox, name: &str) -> BTreeSet<Vec<String>> {
    let fields = |line: &String| line.split(' ').take(2).map(String::from).collect();
    sandbox.records(name).iter().map(fields).collect()
}

#[test]
fn a_finished_file_gives_its_answer_and_passes_verify() {
    for (name, args, count) in JOBS {
        let sandbox = sandbox_with(&[name]);
        let found = sandbox.run(&format!("{args} --checkpoint {name} --format json")).json();
        assert_eq!(json!([found["count"], found["steps"]]), json!([count, 0]), "{name}");
        assert_eq!(sandbox.result(&format!("merge {name}")).trim(), count);
        sandbox.run(&format!("verify {name} --all")).exits(0);
    }
}

#[test]
fn a_half_finished_file_is_finished_with_the_same_units() {
    for (name, args, count) in JOBS {
        let half = format!("{name}-half");
        let sandbox = sandbox_with(&[name, &half]);
        sandbox.run(&format!("merge {half}")).exits(3);
        assert_eq!(sandbox.result(&format!("{args} --checkpoint {half}")).trim(), count);
        assert_eq!(counts(&sandbox, &half), counts(&sandbox, name), "{name}");
    }
}

#[test]
fn the_published_run_of_23_adds_up() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("results/q23.ckpt");
    let merged: Ended = Sandbox::new().command("merge").arg(path).output().unwrap().into();
    merged.exits(0).prints("24233937684440\n");
}

#[test]
fn a_shard_fits_the_shards_of_this_release() {
    let sandbox = sandbox_with(&["split-14-shard"]);
    for index in 1..=3 {
        sandbox.result(&format!("14 --engine split --shard {index}/3 --checkpoint new{index}"));
    }
    assert_eq!(counts(&sandbox, "new2"), counts(&sandbox, "split-14-shard"));
    assert_eq!(sandbox.result("merge new1 split-14-shard new3"), "365596\n");
}
