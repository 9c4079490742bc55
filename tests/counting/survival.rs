//! Runs that are signalled, killed, starved of disk, or started without a checkpoint.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread::sleep;
use std::time::Duration;

use nq_par::{Count, Engine, Event, Stop};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

use crate::running::{ENDLESS, Running, saving_at_once, wait_until};
use crate::sandbox::{BINARY, Ended, Sandbox, back_ends};

#[test]
fn each_signal_saves_all_finished_work_however_often_it_comes() {
    // A child inherits an ignored HUP, but not a handled one.
    signal_hook::flag::register_conditional_default(SIGHUP, Arc::new(AtomicBool::new(true)))
        .unwrap();
    let hangup = cfg!(target_os = "linux").then_some(SIGHUP);

    let sandbox = Sandbox::new();
    let mut saved = Vec::new();
    let signals = [SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGALRM];
    for signal in signals.into_iter().chain(hangup) {
        let run = Running::start(
            &mut sandbox.command(&format!("{ENDLESS} --checkpoint q --format json")),
        );
        wait_until(|| sandbox.records("q").len() > saved.len());
        (0..3).for_each(|_| run.signal(signal));
        let found = run.end().exits(128 + signal).tells("--checkpoint q").json();

        let now = sandbox.records("q");
        assert!(now.starts_with(&saved));
        assert_eq!(found["units_done"], now.len());
        assert_eq!(found["complete"], false);
        saved = now;
    }
}

#[test]
fn a_signal_stops_the_largest_board() {
    for engine in ["split", "reference"] {
        let sandbox = Sandbox::new();
        let args = format!("32 --engine {engine} --threads 1 --memory 1T --checkpoint q");
        let run = Running::start(&mut sandbox.command(&args));
        wait_until(|| !sandbox.list("").is_empty());
        run.signal(SIGTERM);
        run.end().exits(128 + SIGTERM);
    }
}

#[test]
fn a_hangup_under_nohup_stays_ignored() {
    let sandbox = Sandbox::new();
    let mut nohup = sandbox.program("nohup");
    let mut run =
        Running::start(nohup.arg(BINARY).args(ENDLESS.split(' ')).args(["--checkpoint", "q"]));
    for _ in 0..3 {
        let saved = sandbox.records("q").len();
        wait_until(|| sandbox.records("q").len() > saved || run.has_ended());
        run.signal(SIGHUP);
    }
    assert!(!run.has_ended());
    run.signal(SIGTERM);
    run.end().exits(128 + SIGTERM);
}

#[test]
fn sixty_kills_with_changing_threads_and_back_ends_leave_the_count_right() {
    let jobs = [("17 --engine split", "95815104\n"), ("15 --engine backtrack", "2279184\n")];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let mut kills = 0;
    for (job, count) in jobs.into_iter().cycle() {
        let sandbox = Sandbox::new();
        let last = loop {
            let (threads, simd) =
                (random.random_range(1..=5), *back_ends().choose(&mut random).unwrap());
            let saved = sandbox.records("q").len();
            let args = format!("{job} --threads {threads} --simd {simd} --checkpoint q");
            let mut run = Running::start(&mut sandbox.command(&args));
            // Some kills come during start-up, and the others during or after a save.
            if random.random_ratio(1, 3) {
                wait_until(|| sandbox.records("q").len() > saved || run.has_ended());
            }
            sleep(Duration::from_micros(1 << random.random_range(6..17)));
            match if kills < 60 { run.kill() } else { run.end() } {
                Ended { status: None, .. } => kills += 1,
                finished => break finished,
            }
        };
        last.exits(0).prints(count);
        assert_eq!(sandbox.result("merge q"), count);
        if kills >= 60 {
            break;
        }
    }
}

#[test]
fn the_printed_command_resumes_whatever_the_file_is_called() {
    for name in ["it's a $(touch oops) `file`", "-dash;ü *"] {
        let sandbox = Sandbox::new();
        let mut first =
            sandbox.command(&format!("{ENDLESS} --place a1 --time-limit 300ms --quiet"));
        let first =
            Ended::from(first.arg(format!("--checkpoint={name}")).output().unwrap()).exits(3);
        let line = first.stderr.lines().last().unwrap();
        let before = sandbox.read(name);

        let second =
            Ended::from(sandbox.program("sh").args(["-c", line]).output().unwrap()).exits(3);
        assert_eq!(second.stderr.lines().last(), Some(line));
        assert_eq!(sandbox.list(""), [name]);
        assert!(sandbox.read(name).starts_with(&before));
    }
}

#[test]
fn a_disk_that_stays_full_costs_the_file_but_not_the_result() {
    let sandbox = Sandbox::new();
    let script = "ulimit -f 1; exec \"$0\" 12 --prefix-rows 3 --checkpoint q --quiet";
    let ended = Ended::from(sandbox.program("sh").args(["-c", script, BINARY]).output().unwrap());
    ended.exits(2).prints("14200\n").tells("last save failed");
    assert_eq!(sandbox.run("12 --checkpoint q --quiet").prints("14200\n").stderr, "");
}

#[test]
fn saving_is_retried_until_the_disk_is_back() {
    let (sandbox, stop) = (Sandbox::new(), Stop::new());
    let (disk, away) = (sandbox.path("disk"), sandbox.path("away"));
    fs::create_dir(&disk).unwrap();
    let mut failures = 0;
    let job = Count::new(19).prefix_rows(4).threads(1).checkpoint(disk.join("q")).stop(&stop);
    let outcome = job.run_with(|event| match event {
        Event::Began(_) => fs::rename(&disk, &away).unwrap(),
        Event::SaveFailed(_) if failures == 0 => failures += 1,
        Event::SaveFailed(_) => fs::rename(&away, &disk).unwrap(),
        Event::SaveRecovered => stop.request(),
        _ => {}
    });
    let outcome = outcome.unwrap();
    assert!(outcome.save_error.is_none());
    assert_eq!(sandbox.records("disk/q").len(), outcome.tally.units_done);
}

#[test]
#[cfg(target_os = "linux")]
fn the_file_is_closed_between_saves() {
    let sandbox = Sandbox::new();
    let mut looks = 0;
    let job = Count::new(10).engine(Engine::Reference).checkpoint(sandbox.path("q"));
    let outcome = job.run_with(|_| {
        let file = sandbox.path("q").canonicalize().unwrap();
        let mut open = fs::read_dir("/proc/self/fd").unwrap().flatten();
        assert!(!open.any(|link| fs::read_link(link.path()).is_ok_and(|target| target == file)));
        looks += 1;
    });
    assert!(outcome.is_ok() && looks >= 2);
}

#[test]
fn an_autosave_is_removed_only_after_a_count_that_matches_a_published_one() {
    let cases = [("12", 0), ("12 --no-checkpoint", 0), ("12 --shard 1/2", 1), ("12 --place a2", 1)];
    for (args, files_kept) in cases {
        let sandbox = Sandbox::new();
        let ended = Ended::from(saving_at_once(&sandbox, args).output().unwrap()).exits(0);
        assert_eq!(ended.stderr.contains("now saves to"), !args.contains("--no-checkpoint"));
        assert_eq!(sandbox.list("state/nq-par").len(), files_kept, "{args}");
    }
}

#[test]
fn an_autosave_is_resumed_by_the_printed_command_and_never_unasked() {
    let sandbox = Sandbox::new();
    for (sizes, files) in [("19", 1), ("19..20", 2)] {
        let args = format!("{} --time-limit 500ms", ENDLESS.replace("19", sizes));
        let first = Ended::from(saving_at_once(&sandbox, &args).output().unwrap()).exits(3);
        assert!(!first.stderr.contains(" holds "), "{first:?}");
        assert_eq!(first.stderr.contains("an earlier run"), files == 2, "{first:?}");
        let mut shell = sandbox.program("sh");
        shell.args(["-c", first.stderr.lines().last().unwrap()]);
        Ended::from(shell.output().unwrap()).exits(3).tells(" holds ");
        assert_eq!(sandbox.list("state/nq-par").len(), files);
    }
}

#[test]
fn a_state_directory_that_cannot_be_written_never_costs_a_result() {
    let sandbox = Sandbox::new();
    sandbox.write("state", "a file in the way");
    for (args, result) in [("12", "14200\n"), ("8 --place b4", "8\n")] {
        let ended = Ended::from(saving_at_once(&sandbox, args).output().unwrap());
        ended.exits(0).prints(result).tells("NOT BEING SAVED");
    }
}

#[test]
fn a_count_that_starts_again_names_the_file_of_the_same_count_only() {
    let sandbox = Sandbox::new();
    saving_at_once(&sandbox, "12 --shard 1/2").output().unwrap();
    let file = &sandbox.list("state/nq-par")[0];
    sandbox.run("12 --shard 1/2").exits(0).tells(file);
    for other in ["12", "12 --shard 2/2", "11 --shard 1/2", "12 --shard 1/2 --place a2"] {
        assert!(!sandbox.run(other).stderr.contains(file), "{other}");
    }
}

#[test]
fn a_state_directory_that_is_mended_is_made_by_the_next_save_for_its_owner_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("state", "a file in the way");
    let job = Count::new(19).prefix_rows(4).threads(1).time_limit(Duration::from_secs(60));
    let stop = Stop::new();
    let job = job.autosave(sandbox.path("state/nq-par/q"), Duration::ZERO).stop(&stop);
    let outcome = job.run_with(|event| match event {
        Event::SaveFailed(_) => fs::remove_file(sandbox.path("state")).unwrap(),
        Event::SaveRecovered => stop.request(),
        _ => {}
    });
    assert!(stop.is_requested());
    assert_eq!(sandbox.records("state/nq-par/q").len(), outcome.unwrap().tally.units_done);
    for directory in ["state", "state/nq-par"] {
        assert_eq!(fs::metadata(sandbox.path(directory)).unwrap().mode() & 0o777, 0o700);
    }
}

#[test]
fn when_the_last_save_fails_the_work_goes_to_the_next_place_that_takes_it() {
    for (state_is_blocked, sizes) in [(false, "19"), (true, "19"), (false, "19..20")] {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("disk")).unwrap();
        if state_is_blocked {
            sandbox.write("state", "a file in the way");
        }
        let args = ENDLESS.replace("19", sizes) + " --checkpoint disk/q{n} --format json";
        let run = Running::start(&mut sandbox.command(&args));
        wait_until(|| !sandbox.records("disk/q19").is_empty());
        fs::rename(sandbox.path("disk"), sandbox.path("gone")).unwrap();
        run.signal(SIGTERM);
        let ended = run.end().exits(2).tells("last save failed");

        let found = ended.json();
        let file = found["checkpoint"].as_str().unwrap();
        assert_eq!(file.contains("state/nq-par"), !state_is_blocked);
        assert_eq!(found["units_done"], sandbox.records(file).len());
        let again = format!("{} --time-limit 1ms", ended.stderr.lines().last().unwrap());
        let again = Ended::from(sandbox.program("sh").args(["-c", &again]).output().unwrap());
        again.exits(3).tells(&format!("{file:?} holds"));
    }
}

#[test]
fn a_lock_that_is_in_the_way_is_named() {
    let sandbox = Sandbox::new();
    let lock = fs::File::create(sandbox.path(".q.lock")).unwrap();
    lock.lock().unwrap();
    sandbox.run("8 --checkpoint q").refuses(".q.lock");
    fs::create_dir(sandbox.path(".r.lock")).unwrap();
    sandbox.run("8 --checkpoint r").refuses(".r.lock");
}
