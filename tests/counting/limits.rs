//! Runs under `ulimit`, and on input that is endless or larger than their memory.

use std::process::Command;

use nq_par::{Count, Error};
use signal_hook::consts::SIGXCPU;

use crate::running::{ENDLESS, Running};
use crate::sandbox::{BINARY, Ended, Sandbox, record_line};

fn under(sandbox: &Sandbox, limit: &str, args: &str) -> Ended {
    let script = format!("ulimit {limit}; exec \"$0\" {args}");
    Running::start(sandbox.program("sh").args(["-c", &script, BINARY])).end()
}

#[test]
fn with_few_addresses_a_run_counts_or_names_the_amount() {
    let sandbox = Sandbox::new();
    under(&sandbox, "-v 400000", "16 -t 32").exits(0).prints("14772512\n");
    under(&sandbox, "-v 60000", "16 -t 32").refuses("cut the threads to");
}

#[test]
fn a_budget_beyond_the_addresses_ends_in_an_error_and_not_an_abort() {
    let sandbox = Sandbox::new();
    // The first of these fails in a list, and the second where it cannot fail softly.
    for job in ["28 --plan split-1 -t 4", "18 --prefix-rows 7 -t 1"] {
        let ended = under(&sandbox, "-v 50000", &format!("{job} --memory 1T --time-limit 1m"));
        ended.exits(2).tells("the system refused");
    }
}

#[test]
fn a_limit_on_processor_time_leads_to_a_save() {
    let sandbox = Sandbox::new();
    let ended = under(&sandbox, "-t 2", &format!("{ENDLESS} --checkpoint q --format json"));
    assert_eq!(ended.exits(128 + SIGXCPU).json()["units_done"], sandbox.records("q").len());
}

#[test]
fn a_pipe_is_read_but_cannot_outlast_the_time_limit() {
    let sandbox = Sandbox::new();
    assert!(Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
    Running::start(&mut sandbox.command("verify pipe --time-limit 10ms")).end().exits(3);
    sandbox.run("--checkpoint pipe").refuses("not a regular file");

    sandbox.result("8 --checkpoint q");
    let merge = Running::start(&mut sandbox.command("merge pipe"));
    sandbox.write("pipe", sandbox.read("q"));
    merge.end().exits(0).prints("92\n");
}

#[test]
fn the_records_of_a_checkpoint_count_against_the_budget_even_if_they_are_another_shards() {
    let sandbox = Sandbox::new();
    sandbox.run("17 --prefix-rows 6 --time-limit 1ns --checkpoint q").exits(3);
    let header = sandbox.read("q");
    let records: String = (0..150_000).map(|unit| record_line(&header, unit, 0)).collect();
    sandbox.write("q", header + &records);

    let job = Count::new(17).prefix_rows(6).threads(1).shard("9/1000".parse().unwrap());
    let needed = |job: Count| match job.memory(1).run() {
        Err(Error::NotEnoughMemory { needed, .. }) => needed,
        other => panic!("{other:?}"),
    };
    let resumed = job.clone().checkpoint(sandbox.path("q"));
    let enough = needed(resumed.clone());
    assert!(enough > needed(job) + 150_000 * 32);
    assert!(resumed.memory(enough).run().unwrap().tally.is_finished());
}
