//! Every kind of long job saves, stops and resumes in the same way.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nq_par::{Count, Event, Stop};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};
use signal_hook::consts::SIGTERM;

use crate::running::{ENDLESS, Running, saving_at_once, wait_until};
use crate::sandbox::{BINARY, Ended, Sandbox, has_tool};

/// The fields of a report that depend on neither the time nor the runs that it took.
fn lasting_fields(report: &Value) -> Value {
    let names = "count counts unique half_turn quarter_turn cross_check_count check complete \
        units_done units_total checked_units wrong_units seed digest";
    names.split_whitespace().map(|name| (name.to_owned(), report[name].clone())).collect()
}

/// Cuts a file off within its last pass, as a kill would have.
fn drop_last_lines(sandbox: &Sandbox, name: &str, lines: usize) {
    let text = sandbox.read(name);
    let kept = text.lines().count() - lines;
    sandbox.write(name, text.split_inclusive('\n').take(kept).collect::<String>());
}

#[test]
fn each_kind_of_job_gives_the_same_result_however_often_it_is_killed() {
    let jobs = [
        "15 --engine backtrack",
        "16 --leaper 1,2",
        "15 --by first-row",
        "13 --by square",
        "14 --by depth",
        "17 --torus --unique",
        "15 --cross-check",
        "verify counted --all",
        "verify counted --sample 150 --method plain",
        "verify counted --all --method rerun",
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(19);
    let sandbox = Sandbox::new();
    sandbox.result("16 --checkpoint counted");
    for job in jobs {
        let unbroken = sandbox.run(&format!("{job} --threads 1 --format json")).exits(0).json();
        let seconds = unbroken["seconds"].as_f64().unwrap();
        let mut kills = 0;
        // A job may end before its kill comes, and then it starts afresh for the next ones.
        while kills < 4 {
            let _ = fs::remove_file(sandbox.path("saved"));
            let resumed = loop {
                let threads = random.random_range(1..=3);
                let args = format!("{job} --threads {threads} --checkpoint saved --format json");
                let run = Running::start(&mut sandbox.command(&args));
                if kills >= 4 {
                    break run.end();
                }
                sleep(Duration::from_secs_f64(seconds * random.random::<f64>()));
                match run.kill() {
                    Ended { status: None, .. } => kills += 1,
                    finished => break finished,
                }
            };
            assert_eq!(
                lasting_fields(&resumed.exits(0).json()),
                lasting_fields(&unbroken),
                "{job}"
            );
        }
    }
}

#[test]
fn each_stage_goes_on_with_only_its_missing_units() {
    let jobs = ["10 --by square", "10 --by depth", "12 --unique", "12 --cross-check"];
    for job in jobs {
        let sandbox = Sandbox::new();
        let whole = sandbox.run(&format!("{job} --checkpoint q --format json")).exits(0).json();
        drop_last_lines(&sandbox, "q", 2);
        let status = sandbox.run("status q --format json").exits(0).json();
        assert_eq!(status["finished"], false, "{job}");

        let resumed = sandbox.run("--checkpoint q --format json").exits(0).json();
        assert_eq!(lasting_fields(&resumed), lasting_fields(&whole), "{job}");
        assert_eq!(resumed["units_counted"], 2, "{job}");
        assert_eq!(sandbox.run("status q --format json").json()["finished"], true, "{job}");
    }
}

#[test]
fn a_merge_saves_its_search_for_the_unique_count() {
    let sandbox = Sandbox::new();
    sandbox.result("12 --checkpoint q");
    assert_eq!(sandbox.result("merge q --unique --output all"), "1787\n");
    let resumed = sandbox.run("--checkpoint all --format json").exits(0).json();
    assert_eq!(json!([resumed["unique"], resumed["units_counted"]]), json!(["1787", 0]));
}

#[test]
fn a_table_goes_through_shards_merge_and_verify() {
    for table in ["9 --by first-row", "13 --by square", "9 --leaper 1,4 --by depth"] {
        let sandbox = Sandbox::new();
        for index in 1..=3 {
            let part = sandbox.result(&format!("{table} --shard {index}/3 --checkpoint {index}"));
            assert!(part.starts_with("partial "), "{part}");
        }
        sandbox.run("merge 1 2").exits(3);
        assert_eq!(sandbox.result("merge 1 2 3 --output all"), sandbox.result(table));
        for method in ["auto", "rerun"] {
            sandbox.result(&format!("verify all --all --method {method}"));
        }
        sandbox.forge("all", 2, 1);
        let found = sandbox.run("verify all --all --format json").exits(1).json();
        assert_eq!(found["wrong_units"], json!([2]), "{table}");
    }
}

#[test]
fn an_estimate_covers_every_stage() {
    let sandbox = Sandbox::new();
    let estimate = |flags: &str| {
        sandbox
            .run(&format!("estimate 13 {flags} --probes 64 --seed 1 --format json"))
            .exits(0)
            .json()
    };
    let probes = ["", "--cross-check", "--unique"].map(|flags| estimate(flags)["probes"].take());
    assert_eq!(probes, [64, 128, 192]);
    let table = estimate("--by square");
    let off_by = (table["count"].as_f64().unwrap() - 73_712.0).abs();
    assert!(
        table["by"] == "square" && off_by < 5.0 * table["count_error"].as_f64().unwrap(),
        "{table}"
    );
}

#[test]
fn a_run_that_is_stopped_in_its_first_minute_saves_its_finished_units() {
    let (sandbox, stop) = (Sandbox::new(), Stop::new());
    let count = Count::new(19).prefix_rows(4).threads(1).stop(&stop);
    let outcome = count.autosave(sandbox.path("q"), Duration::from_secs(3600)).run_with(|event| {
        if matches!(event, Event::Progress(progress) if progress.units_done > 0) {
            stop.request();
        }
    });
    let outcome = outcome.unwrap();
    assert_eq!(outcome.checkpoint, Some(sandbox.path("q")));
    assert_eq!(sandbox.records("q").len(), outcome.effort.units_counted);
}

#[test]
fn a_stop_says_what_it_saved_and_lost_and_when_its_limit_is_too_short() {
    let sandbox = Sandbox::new();
    let run = Running::start(&mut sandbox.command(&format!("{ENDLESS} --checkpoint q")));
    wait_until(|| !sandbox.records("q").is_empty());
    run.signal(SIGTERM);
    let ended =
        run.end().exits(128 + SIGTERM).tells("of processor time on unfinished ones is lost");
    let saved = ended.stderr.split("stopped and saved ").nth(1).unwrap().split(' ').next().unwrap();
    assert_eq!(saved.replace(',', ""), sandbox.records("q").len().to_string());

    let args = "24 --prefix-rows 1 --threads 1 --checkpoint long --time-limit 200ms";
    let ended = sandbox.run(args).exits(3).tells("too short for a unit");
    assert!(!ended.stderr.contains("stopped and saved"), "{ended:?}");
    assert!(ended.stderr.ends_with("--checkpoint long\n"), "{ended:?}");
}

#[test]
fn a_run_whose_units_take_over_ten_minutes_says_so_at_its_start() {
    let sandbox = Sandbox::new();
    sandbox.run("24 --prefix-rows 1 --time-limit 50ms -q").exits(3).tells("a unit takes up to");
    let short = sandbox.run("24 --engine backtrack --time-limit 50ms -q").exits(3);
    assert!(!short.stderr.contains("a unit takes"), "{short:?}");
}

/// An unmounted disk leaves another, empty directory under the same name.
#[test]
fn nothing_is_saved_under_a_mount_that_has_gone_away() {
    let (sandbox, stop) = (Sandbox::new(), Stop::new());
    fs::create_dir(sandbox.path("mount")).unwrap();
    let count = Count::new(19).prefix_rows(4).threads(1).checkpoint(sandbox.path("mount/q"));
    let outcome =
        count.rescue_to([sandbox.path("rescued")]).stop(&stop).run_with(|event| match event {
            Event::Began(_) => {
                fs::rename(sandbox.path("mount"), sandbox.path("disk")).unwrap();
                fs::create_dir(sandbox.path("mount")).unwrap();
            }
            Event::SaveFailed(_) => stop.request(),
            _ => {}
        });
    let outcome = outcome.unwrap();
    assert!(outcome.save_error.is_some() && sandbox.list("mount").is_empty());
    assert_eq!(sandbox.records("rescued").len(), outcome.tally.units_done);
}

#[test]
fn a_file_knows_what_its_last_run_was_asked_to_do() {
    let sandbox = Sandbox::new();
    sandbox.result("12 --shard 1/5 --checkpoint q");
    sandbox.result("12 --checkpoint q");
    drop_last_lines(&sandbox, "q", 3);
    let status = sandbox.run("status q --format json").json();
    assert_eq!(json!([status["finished"], status["shard"]]), json!([false, null]));
    assert_eq!(sandbox.result("--checkpoint q"), "14200\n");

    sandbox.result("12 --shard 1/5 --checkpoint a");
    sandbox.result("12 --shard 2/5 --checkpoint b");
    sandbox.write("joined", sandbox.read("a") + &sandbox.read("b"));
    assert_eq!(sandbox.result("--checkpoint joined"), "14200\n");
}

#[test]
fn the_state_directory_is_the_named_one_even_without_a_home() {
    let sandbox = Sandbox::new();
    let mut command = saving_at_once(&sandbox, "12 --place a2");
    Ended::from(command.env_remove("HOME").output().unwrap()).exits(0);
    assert_eq!(sandbox.list("state/nq-par").len(), 1);

    // Only a user whom the system does not know has no home at all.
    let mut stranger = sandbox.program("unshare");
    stranger.args(["--user", "--map-user=54321", BINARY, "status", "--format", "json"]);
    match stranger.env_remove("HOME").output().map(Ended::from) {
        Ok(ended) if !ended.stderr.starts_with("unshare") => {
            assert_eq!(ended.exits(0).json()["n"], 12)
        }
        _ => _ = writeln!(std::io::stderr(), "a test was left out, since it needs user namespaces"),
    }
}

#[test]
fn a_checkpoint_of_zero_bytes_is_refused_for_that() {
    let sandbox = Sandbox::new();
    for length in [1, 300, 4096] {
        sandbox.write("q", vec![0; length]);
        sandbox.run("8 --checkpoint q").refuses("power cut");
    }
}

#[test]
fn a_pipe_in_a_directory_is_not_waited_for() {
    let sandbox = Sandbox::new();
    assert!(Command::new("mkfifo").arg(sandbox.path("x.ckpt")).status().unwrap().success());
    let run = |args| Running::start(&mut sandbox.command(args)).end().exits(0);
    run("status .");
    sandbox.result("8 --checkpoint q.ckpt");
    run("status .").tells("x.ckpt");
    run("merge .").prints("92\n");
}

/// Pastes a command into an interactive shell that has a history to expand.
fn paste(sandbox: &Sandbox, command: &str) -> Ended {
    let mut shell = sandbox.program("bash");
    shell.args(["--norc", "-i"]).env("HISTFILE", "").stdin(Stdio::piped());
    let mut shell = shell.spawn().unwrap();
    write!(shell.stdin.take().unwrap(), "true earlier\n{command}\nexit\n").unwrap();
    shell.wait_with_output().unwrap().into()
}

#[test]
fn a_pasted_resume_command_goes_on_with_the_same_work() {
    if !has_tool("bash") {
        return;
    }
    for name in ["a!!.ckpt", "it's!x.ckpt", "x{n}.ckpt", "tab\t!!.ckpt"] {
        let sandbox = Sandbox::new();
        sandbox.result("10 --checkpoint q");
        drop_last_lines(&sandbox, "q", 2);
        fs::rename(sandbox.path("q"), sandbox.path(name)).unwrap();
        let status = sandbox.command("status --format json").arg(name).output().unwrap();
        let command = Ended::from(status).json()["resume"].as_str().unwrap().to_owned();
        paste(&sandbox, &command).prints("724\n").tells(" holds ");
        assert_eq!(sandbox.list(""), [name]);
    }
}

#[test]
fn the_resume_command_of_a_board_from_a_pipe_does_not_wait_for_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "board",
        format!("X{}\n", ".".repeat(11)) + &format!("{}\n", ".".repeat(12)).repeat(11),
    );
    let mut first = sandbox.command("--board - --checkpoint q{n} --time-limit 1ns");
    let first = first.stdin(fs::File::open(sandbox.path("board")).unwrap()).output().unwrap();
    let first = Ended::from(first).exits(3);
    let again = sandbox.program("sh").args(["-c", first.stderr.lines().last().unwrap()]).output();
    Ended::from(again.unwrap()).exits(0).prints("13700\n").tells("\"q12\" holds");
}

#[test]
fn the_resume_command_of_a_range_goes_on_to_its_end() {
    let sandbox = Sandbox::new();
    sandbox.result("10..12 --leaper 1,2 --checkpoint q{n}.ckpt");
    fs::remove_file(sandbox.path("q12.ckpt")).unwrap();
    drop_last_lines(&sandbox, "q11.ckpt", 1);
    let command = sandbox.run("status q11.ckpt --format json").json()["resume"].take();
    let again = sandbox.program("sh").args(["-c", command.as_str().unwrap()]).output();
    Ended::from(again.unwrap()).exits(0).prints("11 44\n12 156\n").tells("q11.ckpt\" holds");

    saving_at_once(&sandbox, "10 --shard 1/2").output().unwrap();
    sandbox.run("10..11 --shard 1/2").exits(0).tells("--n 10..11 --checkpoint ");
}
