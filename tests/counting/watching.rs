//! Seeing what goes on: `status`, `bench`, the time left, and resuming from a file alone.

use std::time::Duration;

use nq_par::{Count, Event, Stop};
use serde_json::{Value, json};
use signal_hook::consts::SIGTERM;

use crate::running::{ENDLESS, Running, saving_at_once, wait_until};
use crate::sandbox::{Ended, Sandbox, record_line};

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn status_says_running_during_a_count_and_not_after_a_stop_or_a_kill() {
    let sandbox = Sandbox::new();
    let status = || sandbox.run("status q --format json").exits(0).json();
    for is_killed in [false, true, false] {
        let saved = sandbox.records("q").len();
        let run = Running::start(&mut sandbox.command(&format!("{ENDLESS} --checkpoint q")));
        wait_until(|| sandbox.records("q").len() > saved);
        wait_until(|| status()["process"].is_u64());
        assert_eq!(status()["running"], true);
        if is_killed {
            run.kill();
        } else {
            run.signal(SIGTERM);
            run.end().exits(128 + SIGTERM);
        }
        let (files, found) = (sandbox.list(""), status());
        assert_eq!(
            json!([found["running"], found["finished"], found["n"]]),
            json!([false, false, 19])
        );
        assert_eq!(found["units_done"], sandbox.records("q").len());
        assert!(
            found["fraction_done"].as_f64() > Some(0.0) && found["seconds_since_save"].is_f64()
        );
        assert_eq!(sandbox.list(""), files);
    }
    assert!(sandbox.result("status q").ends_with(" --checkpoint q\n"));
}

#[test]
fn status_measures_each_shard_by_its_own_units_and_passes_over_a_bad_file() {
    let sandbox = Sandbox::new();
    for shard in [10, 9] {
        sandbox.result(&format!("12 --shard {shard}/10 --checkpoint {shard}.ckpt"));
    }
    sandbox.result("8 --checkpoint other-job.ckpt");
    let rows = json_lines(&sandbox.result("status . --format json"));
    let facts: Vec<_> =
        rows.iter().map(|row| json!([row["shard"], row["fraction_done"]])).collect();
    assert_eq!(json!(facts), json!([[9, 1.0], [10, 1.0], [null, 1.0]]));

    sandbox.write("bad", "a shopping list");
    let ended = sandbox.run("status bad 9.ckpt").exits(2).tells("not an nq-par checkpoint");
    assert!(ended.stdout.starts_with("9.ckpt: n = 12, shard 9/10, finished"), "{ended:?}");
}

#[test]
fn status_alone_shows_the_runs_that_saved_themselves() {
    let sandbox = Sandbox::new();
    sandbox.run("status").exits(0).prints("").tells("no run has saved");
    saving_at_once(&sandbox, "12 --place a2").output().unwrap();
    assert_eq!(sandbox.run("status --format json").exits(0).json()["n"], 12);
}

#[test]
fn a_checkpoint_alone_says_what_to_count() {
    let jobs = [
        "11",
        "11 --place a2",
        "12 --row-set 0x996",
        "13 --plan split-1",
        "11 --prefix-rows 3 --shard 2/3",
    ];
    for job in jobs {
        let sandbox = Sandbox::new();
        let result = sandbox.result(&format!("{job} --checkpoint q"));
        let (whole, units) = (sandbox.read("q"), sandbox.records("q").len());
        sandbox.write("q", &whole[..whole.trim_end().rfind('\n').unwrap()]);
        assert_eq!(sandbox.result("--checkpoint q"), result, "{job}");
        assert_eq!(sandbox.records("q").len(), units, "{job}");
    }
    let sandbox = Sandbox::new();
    sandbox.run("--checkpoint q").refuses("give the size");
    sandbox.result("11 --shard 1/3 --checkpoint q");
    sandbox.run("--checkpoint q --engine reference").refuses("another job");
    let second = sandbox.result("--checkpoint q --shard 2/3");
    assert!(second.starts_with("partial") && sandbox.result("--checkpoint q") == second);
    assert_eq!(sandbox.result("11 --checkpoint q"), "2680\n");
}

#[test]
fn bench_checks_a_count_for_each_number_of_threads() {
    let sandbox = Sandbox::new();
    let rows = json_lines(&sandbox.result("bench 13 --threads 3,1 --format json"));
    let facts: Vec<_> = rows.iter().map(|row| json!([row["threads"], row["check"]])).collect();
    assert_eq!(json!(facts), json!([[1, "match"], [3, "match"]]));
    let number = |row: usize, name: &str| rows[row][name].as_f64().unwrap();
    let ratio = number(0, "seconds") / number(1, "seconds");
    assert!((number(1, "speed_up") / ratio - 1.0).abs() < 0.01);
    assert!((3.0 * number(1, "efficiency") / ratio - 1.0).abs() < 0.01);

    let text = sandbox.result("bench 13 --threads 1");
    assert!(["cpu", "simd"].iter().all(|name| text.contains(rows[0][name].as_str().unwrap())));
    sandbox.run("bench 4..6").refuses("one size");
    sandbox.run("bench 8 --threads 1,0").refuses("from 1 to");
}

#[test]
fn an_unfinished_size_is_a_comment_in_the_b_file() {
    let ended = Sandbox::new().run("--n 24..25 --prefix-rows 3 -t 1 --time-limit 50ms").exits(3);
    assert!(ended.stdout.starts_with("# 24 unfinished: "), "{ended:?}");
}

#[test]
fn a_file_of_untypical_units_gives_no_time_left() {
    let sandbox = Sandbox::new();
    sandbox.run("24 --plan split-1 --time-limit 1ns --checkpoint q").exits(3);
    let header = sandbox.read("q");
    let gives_time_left = |units: Vec<usize>| {
        let records: String = units.iter().map(|&unit| record_line(&header, unit, 5)).collect();
        sandbox.write("q", header.clone() + &records);
        ["merge", "status"].map(|command| {
            let Ended { stdout, .. } = sandbox.run(&format!("{command} q"));
            stdout.contains("time left")
        })
    };
    assert_eq!(gives_time_left((0..100).collect()), [false; 2]);
    assert_eq!(gives_time_left((0..100).map(|unit| 280 * unit).collect()), [true; 2]);
}

#[test]
fn a_long_count_moves_and_knows_its_time_left_before_a_unit_ends() {
    let (stop, mut fractions, mut known) = (Stop::new(), Vec::new(), None);
    let job = Count::new(22).prefix_rows(1).threads(1).time_limit(Duration::from_secs(300));
    let outcome = job.stop(&stop).run_with(|event| {
        if let Event::Progress(progress) = event {
            fractions.push(progress.fraction);
            known = known.or(progress.remaining);
            if known.is_some() && progress.fraction > 0.0 {
                stop.request();
            }
        }
    });
    assert!(stop.is_requested() && fractions.is_sorted());
    assert_eq!(outcome.unwrap().tally.units_done, 0);
}
