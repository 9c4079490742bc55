//! What every report says: its problem, its version, and a failed check last of all.

use nq_par::VERSION;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn every_report_names_its_problem_and_its_version() {
    let problems = [
        ("11 --leaper 1,2", "leaper", json!("1,2"), "leaper 1,2"),
        ("7 --torus", "torus", json!(true), "torus"),
        ("12 --symmetric half-turn", "symmetric", json!("half-turn"), "half-turn"),
        ("4 --place b4", "open", json!("2 8 5 d"), "with constraints"),
        ("8 --row-set 0x5a", "row_set", json!("0x5a"), "row set 0x5a"),
        ("6 --by depth", "by", json!("depth"), "by depth"),
    ];
    for (job, field, value, words) in problems {
        let sandbox = Sandbox::new();
        let (count, estimate) =
            (format!("{job} --campaign q"), format!("estimate {job} --probes 2"));
        for command in [&*count, &estimate, "status q", "merge q", "verify q --all"] {
            let lines = sandbox.result(&format!("{command} --format json"));
            for report in lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
                assert_eq!(
                    json!([report[field], report["version"]]),
                    json!([value, VERSION]),
                    "{command}"
                );
            }
            let ended = sandbox.run(command);
            assert!((ended.stdout + &ended.stderr).contains(words), "{command}");
        }
        let published = sandbox.run("publish q --output public --format json").exits(0).json();
        assert_eq!(json!([published[field], published["version"]]), json!([value, VERSION]));
    }
    assert_eq!(Sandbox::new().result("--version"), format!("nq-par {VERSION}\n"));
}

#[test]
#[cfg(unix)]
fn a_failed_check_is_the_last_word_even_after_a_failed_save() {
    use crate::sandbox::{BINARY, Ended};

    let sandbox = Sandbox::new();
    sandbox.result("12 --prefix-rows 3 --shard 1/200 --checkpoint q");
    let unit = sandbox.records("q")[0].split(' ').next().unwrap().parse().unwrap();
    sandbox.forge("q", unit, 2);
    let script = "ulimit -f 1; exec \"$0\" 12 --checkpoint q";
    let ended = Ended::from(sandbox.program("sh").args(["-c", script, BINARY]).output().unwrap());
    let ended = ended.exits(1).tells("last save failed");
    assert!(ended.stderr.lines().nth_back(1).unwrap().contains("MISMATCH"), "{ended:?}");
    assert!(!ended.stderr.contains("is right"), "{ended:?}");
}

#[test]
fn a_shard_is_a_comment_in_the_b_file() {
    let lines = Sandbox::new().result("8..9 --shard 1/2");
    assert!(lines.starts_with("# 8 partial ") && lines.contains("\n# 9 partial "), "{lines}");
}

#[test]
fn polyas_theorem_answers_for_a_torus_unless_a_search_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.run("30 --torus").exits(0).prints("0\n").tells("by Pólya's theorem");
    sandbox.run("30 --torus --unique --checkpoint q").exits(0).prints("0\n");
    sandbox.run("merge q").exits(0).prints("0\n").tells("by Pólya's theorem");

    let named = sandbox.run("10 --torus --engine backtrack --format json").exits(0);
    assert!(!named.stderr.contains("theorem") && named.json()["steps"].as_u64() > Some(0));
    let checked = sandbox.run("10 --torus --cross-check --format json").exits(0).json();
    assert!(checked["cross_check_count"] == "0" && checked["units_counted"].as_u64() > Some(0));
    assert!(!sandbox.run("11 --torus").prints("88\n").stderr.contains("theorem"));
}

#[test]
fn progress_in_json_is_one_object_a_line() {
    let ended = Sandbox::new().run("13 --cross-check --progress json").exits(0).prints("73712\n");
    let lines = ended.stderr.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let ends = lines.filter(|line| line["fraction_done"].as_f64().unwrap() == 1.0);
    let ends = Vec::from_iter(ends.map(|line| json!([line["stage"], line["seconds_left"]])));
    assert_eq!(json!(ends), json!([["count", 0.0], ["cross-check", 0.0]]));
}
