//! A directory as the job: cut anew at any moment, damaged, watched, and counted by many at once.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, signed};

/// The last line of `status`, which is the whole.
fn whole(sandbox: &Sandbox) -> Value {
    let lines = sandbox.result("status q --format json");
    serde_json::from_str(lines.lines().last().unwrap()).unwrap()
}

fn units_counted(sandbox: &Sandbox, args: &str) -> u64 {
    sandbox.run(&format!("{args} --format json")).exits(0).json()["units_counted"].as_u64().unwrap()
}

/// The unit of each line in all files, in order.
fn saved_units(sandbox: &Sandbox) -> Vec<u32> {
    let lines = sandbox.files_in("q", "ckpt").into_iter().flat_map(|file| sandbox.records(&file));
    let mut units =
        Vec::from_iter(lines.map(|line| line.split(' ').next().unwrap().parse().unwrap()));
    units.sort_unstable();
    units
}

#[test]
fn work_that_is_cut_anew_is_never_counted_twice() {
    for job in ["14", "13 --leaper 1,2", "10 --by square", "11 --by depth", "12 --place b4"] {
        let sandbox = Sandbox::new();
        let mut counted = units_counted(&sandbox, &format!("{job} --campaign q --shard 2/4"));
        counted += units_counted(&sandbox, "--campaign q --shard 2/3");
        sandbox.run("merge q").exits(3);
        let missing = sandbox.result("status q --missing 7");
        assert!((1..7).contains(&missing.lines().count()), "{job}: {missing}");
        for shard in missing.lines() {
            let more = units_counted(&sandbox, &format!("--campaign q --shard {shard}/7"));
            assert!(more > 0, "{job}: shard {shard} lacked nothing");
            counted += more;
        }

        assert_eq!(sandbox.result("status q --missing 1000"), "");
        assert_eq!(saved_units(&sandbox), Vec::from_iter(0..counted as u32), "{job}");
        let files = sandbox.list("q");
        for command in ["merge q", "--campaign q"] {
            assert_eq!(sandbox.result(command), sandbox.result(job), "{job}");
        }
        assert_eq!(sandbox.list("q"), files, "a run with nothing to count writes nothing");
    }
}

#[test]
fn any_checkpoint_that_is_copied_in_takes_part_and_gives_the_plan() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("q")).unwrap();
    sandbox.result("12 --prefix-rows 3 --shard 1/2 --checkpoint q/old.ckpt");
    let old = sandbox.read("q/old.ckpt");
    let report = sandbox.run("12 --campaign q --format json").exits(0).json();
    assert_eq!(json!([report["count"], report["plan"]]), json!(["14200", "backtrack-1/3"]));
    assert_eq!(report["units_total"], saved_units(&sandbox).len());
    assert_eq!(sandbox.read("q/old.ckpt"), old);
}

#[test]
fn a_directory_of_another_job_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.run("--campaign q").refuses("no campaign");
    sandbox.run("12 --campaign q --begin").exits(0).prints("");
    let files = sandbox.list("q");
    assert_eq!((files.len(), &whole(&sandbox)["units_done"]), (1, &json!(0)));
    for other in ["11", "11 --begin", "12 --torus", "12 --by depth", "12 --engine reference"] {
        sandbox.run(&format!("{other} --campaign q")).refuses("another job");
    }
    sandbox.result("12 --campaign q --begin");
    assert_eq!(sandbox.list("q"), files);

    sandbox.result("11 --checkpoint q/stray.ckpt");
    for command in ["12 --campaign q", "--campaign q", "merge q", "status q --missing 2"] {
        sandbox.run(command).refuses("another job");
    }
    assert_eq!(sandbox.list("q").len(), 2);
}

#[test]
fn a_damaged_half_copied_or_growing_file_costs_only_its_own_bad_lines() {
    let sandbox = Sandbox::new();
    for index in 1..=4 {
        sandbox.result(&format!("12 --campaign q --shard {index}/4"));
    }
    let files = sandbox.files_in("q", "ckpt");
    let text = |index: usize| sandbox.read(&files[index]);
    sandbox.write("q/half.ckpt", &text(0)[..40]);
    sandbox.write("q/zeros.ckpt", [0; 512]);
    sandbox.write("q/empty.ckpt", "");
    sandbox.write(&files[0], text(0).replace("n 12", "n 1?"));
    sandbox.write(&files[1], &text(1)[..text(1).len() - 5]);
    let victim = format!("\n{}\n", sandbox.records(&files[2])[1]);
    sandbox.write(&files[2], text(2).replace(&victim, "\n17 noise\n"));

    let ended =
        sandbox.run("--campaign q --format json").exits(0).tells("half.ckpt").tells("zeros.ckpt");
    assert_eq!(json!([ended.json()["count"], ended.json()["units_counted"]]), json!(["14200", 2]));
    assert!(!ended.stderr.contains(&files[1]), "a growing file is no news: {ended:?}");
}

#[test]
fn the_only_file_of_a_campaign_outlives_its_header_if_the_command_gives_the_job() {
    for (sound, damaged) in [("cost", "cast"), ("checkpoint 2", "checkpoint 3")] {
        let sandbox = Sandbox::new();
        sandbox.result("12 --campaign q");
        let file = sandbox.files_in("q", "ckpt").remove(0);
        sandbox.write(&file, sandbox.read(&file).replace(sound, damaged));
        assert_eq!(units_counted(&sandbox, "12 --campaign q"), 0);
        assert_eq!(sandbox.result("merge q"), "14200\n");
    }
}

#[test]
fn a_later_stage_is_shown_while_unfinished_and_its_disputes_hold_up_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.result("12 --unique --campaign q");
    let file = sandbox.files_in("q", "ckpt").remove(0);
    let text = sandbox.read(&file);
    sandbox.write(&file, &text[..text.len() - 5]);
    let status = sandbox.result("status q");
    assert!(
        status.contains("not up to symmetry") && status.contains("--campaign q --unique"),
        "{status}"
    );

    let line = text.lines().find(|line| line.starts_with("half-turn")).unwrap();
    let start = Vec::from_iter(line.split(' ').take(3)).join(" ");
    sandbox.write("q/copy.ckpt", text.clone() + &signed(&text, &format!("{start} 999 0")));
    assert_eq!(sandbox.result("merge q"), "14200\n");
    sandbox.run("merge q --unique").refuses(&start);
}

#[test]
fn two_counts_for_one_unit_are_named_with_their_runs_and_hold_up_only_the_total() {
    let sandbox = Sandbox::new();
    sandbox.result("12 --campaign q --shard 1/2");
    let first = sandbox.files_in("q", "ckpt").remove(0);
    sandbox.write("q/second.ckpt", sandbox.read(&first));
    sandbox.rename_host(&first, "alpha");
    sandbox.rename_host("q/second.ckpt", "beta");
    sandbox.forge("q/second.ckpt", 3, 2);

    sandbox.run("--campaign q --shard 2/2").exits(0).tells("unit 3 is in dispute");
    for command in ["merge q", "--campaign q -q", "publish q --output public"] {
        sandbox.run(command).tells("counted on alpha").tells("counted on beta").refuses("unit 3 ");
    }
    assert_eq!(whole(&sandbox)["units_in_doubt"], 1);
    sandbox.run("mend q").exits(0);
    assert_eq!(sandbox.result("merge q"), "14200\n");
}

#[test]
fn a_merged_file_keeps_the_run_of_each_unit() {
    let sandbox = Sandbox::new();
    for (index, host) in [(1, "alpha"), (2, "beta")] {
        sandbox.result(&format!("12 --shard {index}/2 --threads 1 --checkpoint {host}"));
        sandbox.rename_host(host, host);
    }
    sandbox.result("merge alpha beta --output all");
    for host in ["alpha", "beta"] {
        let report = sandbox.run(&format!("verify all --counted-on {host} --format json")).json();
        let unit = |line: &String| line.split(' ').next().unwrap().parse::<u32>().unwrap();
        let own = BTreeSet::from_iter(sandbox.records(host).iter().map(unit));
        assert_eq!(report["checked_units"], json!(own));
    }
    let all = sandbox.read("all");
    let run = all.lines().find(|line| line.starts_with("run ")).unwrap();
    assert!(
        run.contains(&format!(" {} alpha ", nq_par::VERSION)) && run.contains(nq_par::cpu_name())
    );
}

#[test]
fn status_ends_with_the_whole_in_one_screen() {
    let sandbox = Sandbox::new();
    for index in 1..=40 {
        nq_par::Count::new(12)
            .campaign(sandbox.path("q"))
            .shard(format!("{index}/50").parse().unwrap())
            .run()
            .unwrap();
    }
    let (text, whole) = (sandbox.result("status q"), whole(&sandbox));
    assert!(text.lines().count() < 8 && text.contains("core-hours done"), "{text}");
    assert_eq!(
        json!([whole["units_done"], whole["finished"]]),
        json!([saved_units(&sandbox).len(), false])
    );
    assert!((whole["fraction_done"].as_f64().unwrap() - 0.8).abs() < 0.03, "{whole}");

    let csv = sandbox.result("status q --format csv");
    assert_eq!(csv.lines().count(), 2 + sandbox.list("q").len());
    assert_eq!(BTreeSet::from_iter(csv.lines().map(|line| line.matches(',').count())).len(), 1);
}

#[cfg(unix)]
mod with_processes {
    use std::thread::sleep;
    use std::time::Duration;

    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::running::{ENDLESS, Running, wait_until};

    #[test]
    fn status_shows_a_live_run_and_the_end_at_its_pace() {
        let sandbox = Sandbox::new();
        let _run =
            Running::start(&mut sandbox.command(&format!("{ENDLESS} --campaign q --shard 2/3 -q")));
        wait_until(|| {
            !saved_units(&sandbox).is_empty() && whole(&sandbox)["seconds_left"].is_f64()
        });
        let text = sandbox.result("status q");
        assert!(text.starts_with("running on ") && text.contains("shard 2/3"), "{text}");
        assert!(text.contains("1 live run") && text.contains("it ends in"), "{text}");
    }

    #[test]
    fn overlapping_shards_of_changing_divisions_are_killed_at_random_and_the_total_is_right() {
        let (sandbox, mut random) = (Sandbox::new(), Xoshiro256PlusPlus::seed_from_u64(20));
        let job = "16 --engine backtrack --threads 1 --campaign q";
        for _ in 0..12 {
            let start = |_| {
                let of = random.random_range(1..=9);
                let shard = format!("{}/{of}", random.random_range(1..=of));
                Running::start(&mut sandbox.command(&format!("{job} --shard {shard}")))
            };
            let runs = Vec::from_iter((0..3).map(start));
            for run in runs {
                sleep(Duration::from_micros(1 << random.random_range(8..18)));
                assert!(matches!(run.kill().status, None | Some(0)));
            }
        }
        sandbox.result(&format!("{job} --begin"));
        let before = whole(&sandbox);
        let missing =
            before["units_total"].as_u64().unwrap() - before["units_done"].as_u64().unwrap();
        assert_eq!(units_counted(&sandbox, job), missing);
        assert_eq!(sandbox.result("merge q"), "14772512\n");
    }
}
