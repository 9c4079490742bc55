//! Files that the first release of each format and plan wrote. Every later one must read and finish
//! them, so the files in `format-1` and `format-2` are never made again.

use std::collections::BTreeSet;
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
    let sandbox = Sandbox::new();
    names.iter().for_each(|name| sandbox.copy_fixture(&format!("format-1/{name}.ckpt"), name));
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
fn the_real_runs_of_23_and_24_add_up() {
    let sandbox = sandbox_with(&["q23", "q24"]);
    sandbox.run("merge q23").exits(0).prints("24233937684440\n");
    sandbox.run("merge q24").exits(0).prints("227514171973736\n");
}

#[test]
fn an_audit_goes_on_with_the_same_sample() {
    for (name, method, which) in
        [("split-13", "search", "--sample 30"), ("backtrack-11", "plain", "--all")]
    {
        let sandbox = sandbox_with(&[name]);
        sandbox.copy_fixture(&format!("format-1/{name}-{method}.audit"), "whole");
        sandbox.copy_fixture(&format!("format-1/{name}-{method}-half.audit"), "half");
        for file in ["whole", "half"] {
            let held = sandbox.records(file).len();
            sandbox.result(&format!("status {file}"));
            let found =
                sandbox.run(&format!("verify {name} {which} --checkpoint {file} --format json"));
            assert_eq!(found.exits(0).json()["units_reused"], held, "{name}");
        }
        assert_eq!(counts(&sandbox, "half"), counts(&sandbox, "whole"));
    }
}

#[test]
fn a_shards_file_that_went_on_to_the_whole_count_is_finished_as_that() {
    let sandbox = sandbox_with(&["split-14-shard-then-whole", "split-14-shard"]);
    assert_eq!(sandbox.result("--checkpoint split-14-shard-then-whole"), "365596\n");
    assert!(sandbox.result("--checkpoint split-14-shard").starts_with("partial "));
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

/// Each finished file of format 2, and the first line of its answer.
const FORMAT_2: [(&str, &str); 15] = [
    ("split-1", "14200"),
    ("split-2", "14200"),
    ("quarters", "4"),
    ("backtrack-1", "352"),
    ("backtrack-2", "4"),
    ("reference-1", "4"),
    ("polya-1", "0"),
    ("unique", "46"),
    ("shard", "partial 4916"),
    ("first-row-split", "2760 3799 5508 6023 7346 7385 8070 7385 7346 6023 5508 3799 2760"),
    ("first-row-reference", "2 2 2 2 2"),
    ("square-backtrack", "28 30 47 44 54 44 47 30 28"),
    ("square-backtrack-2", "28 30 47 44 54 44 47 30 28"),
    ("depth-backtrack", "1 8 42 140 344 568 550 312 92"),
    ("depth-reference", "1 5 12 14 12 10"),
];

#[test]
fn a_file_of_format_2_gives_its_answer_and_its_first_half_is_finished_alike() {
    for (name, answer) in FORMAT_2 {
        let sandbox = Sandbox::new();
        sandbox.copy_fixture(&format!("format-2/{name}.ckpt"), "whole");
        let text = sandbox.read("whole");
        let half = 11 + (text.lines().count() - 11) / 2;
        sandbox.write("half", text.split_inclusive('\n').take(half).collect::<String>());

        for file in ["whole", "half"] {
            let ended = sandbox.run(&format!("--checkpoint {file} --quiet")).exits(0);
            assert_eq!((ended.stdout.lines().next(), &*ended.stderr), (Some(answer), ""), "{name}");
        }
        assert_eq!(sandbox.read("whole"), text, "{name} lacked nothing");
        assert_eq!(counts(&sandbox, "half"), counts(&sandbox, "whole"), "{name}");
        sandbox.result("verify whole --all");
    }
}

#[test]
fn a_mended_campaign_and_the_audits_of_format_2_are_read_whole() {
    let sandbox = Sandbox::new();
    sandbox.copy_fixture("format-2/split-2.ckpt", "q");
    sandbox.copy_fixture("format-2/split-2.audit", "a");
    let audit = sandbox.run("verify q --sample 10 --checkpoint a --format json").exits(0).json();
    assert_eq!(json!([audit["units_reused"], audit["seed"]]), json!([10, 150_933_375_165_703u64]));

    let campaign = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/counting/format-2/campaign");
    let mut publish = sandbox.command("publish --output public --format json");
    let report = Ended::from(publish.arg(campaign).output().unwrap()).exits(0).json();
    let facts =
        ["count", "units_mended", "counted_twice_share", "digest"].map(|name| &report[name]);
    let digest = "057be27a09fb279cb3d1af9d1ab3bc2333f72b442564999fd73dc6c7efe93c0b";
    assert_eq!(json!(facts), json!(["352", 1, 1.0, digest]));
}
