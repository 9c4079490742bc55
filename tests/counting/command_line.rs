//! The contract of the counting commands: flags, outputs and exit statuses.

use std::io::{BufReader, Read};

use nq_par::Simd;
use serde_json::{Value, json};

use crate::sandbox::{ENGINES, Ended, Sandbox, back_ends};

#[test]
fn the_size_can_be_given_in_every_way() {
    let sandbox = Sandbox::new();
    for args in ["8", "--n 8", "-n 8", "--n=8", "count 8", "count --n 8", "-t 1 8", "8 --threads 1"]
    {
        assert_eq!(sandbox.result(args), "92\n", "{args}");
    }
    assert_eq!(sandbox.list(""), [""; 0], "a short run saves nothing");
}

#[test]
fn a_range_prints_a_b_file() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.result("--n 0..5"), "0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n");
    assert_eq!(sandbox.result("8..8"), "8 92\n");
    assert_eq!(sandbox.result("4..6 --unique"), "4 1\n5 2\n6 1\n");
}

#[test]
fn the_summary_says_what_was_found_and_how_unless_quiet() {
    let sandbox = Sandbox::new();
    let ended = sandbox.run("12 --engine backtrack --simd portable --threads 1").prints("14200\n");
    ended.tells("14,200 solutions, matches OEIS A000170").tells("backtrack, portable, 1 thread)");
    assert_eq!(sandbox.run("12 --quiet").prints("14200\n").stderr, "");
}

#[test]
fn json_has_the_promised_fields_with_counts_as_strings() {
    let found =
        Sandbox::new().run("8 --engine split --simd portable -t 1 --unique --format json").json();
    let expected = json!({
        "n": 8, "count": "92", "complete": true, "check": "match", "engine": "split",
        "simd": "portable", "threads": 1, "unique": "12", "half_turn": "4", "quarter_turn": "0",
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&found[name], value, "{name}");
    }
    assert!(found["seconds"].is_f64() && found.get("partial").is_none());
}

#[test]
fn csv_has_the_json_fields_under_one_header() {
    let sandbox = Sandbox::new();
    let json = sandbox.run("8 --format json").json();
    let names: Vec<_> = json.as_object().unwrap().keys().cloned().collect();
    assert_eq!(sandbox.result("8 --format csv").lines().next().unwrap(), names.join(","));

    let table = sandbox.result("7..8 --format csv");
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.iter().map(|row| row[1]).collect::<Vec<_>>(), ["count", "40", "92"]);
    assert!(rows.iter().all(|row| row.len() == rows[0].len()));

    let quoted = sandbox.result("8 --format csv --checkpoint =a,b");
    assert!(quoted.contains("=a,b\",") && !quoted.contains("\"="), "{quoted}");
}

#[test]
fn a_row_set_has_nothing_published_to_match() {
    let sandbox = Sandbox::new();
    for engine in ENGINES {
        for mask in ["0x5a", "5A"] {
            let found =
                sandbox.run(&format!("8 --row-set {mask} --engine {engine} --format json")).json();
            assert_eq!((&found["count"], &found["check"]), (&json!("5"), &json!("unknown")));
        }
    }
    assert_eq!(sandbox.run("8 --row-set 5a --cross-check --format json").json()["check"], "match");
}

#[test]
fn queens_and_blocked_squares_narrow_the_count() {
    let sandbox = Sandbox::new();
    sandbox.write("board", ".X..\n....\n....\n....\n");
    for engine in ENGINES {
        assert_eq!(sandbox.result(&format!("8 --place b4,d5 --engine {engine}")), "2\n");
        assert_eq!(sandbox.result(&format!("--board board --engine {engine}")), "1\n");
        let clash = sandbox.run(&format!("8 --place a1,c3 --engine {engine} --quiet"));
        clash.exits(0).prints("0\n").tells("warning").tells("a1").tells("c3");
    }
    assert_eq!(sandbox.result("4..6 --place a2"), "4 1\n5 2\n6 1\n");
    sandbox.run("4..6 --board board").refuses("5");
    sandbox.run("--n 5 --board board").refuses("4");
}

#[test]
fn bad_flags_are_refused_in_a_line_or_two() {
    let sandbox = Sandbox::new();
    let cases = [
        ("count", "size"),
        ("33", "32"),
        ("--n -1", "0 to 32"),
        ("--n 99999999999999999999999", "0 to 32"),
        ("--n 8.5", "0 to 32"),
        ("--n 4..", "range"),
        ("9..4", "4..9"),
        ("8 --n 8", "cannot be used"),
        ("mrege", "command"),
        ("--threads 2 estimate 8", "before all flags"),
        ("8 9", "range"),
        ("8 --threads 0", "1 to 4096"),
        ("8 --threads 4097", "1 to 4096"),
        ("8 --thread 2", "--threads"),
        ("8 --engine fast", "backtrack"),
        ("8 --prefix-rows 9", "1 to 8"),
        ("8 --prefix-rows 2 --engine split", "backtrack"),
        ("8 --row-set 0x100", "row 8"),
        ("8 --row-set xyz", "hex"),
        ("8 --row-set 0x5a --unique", "symmetry"),
        ("8 --place b4 --unique", "symmetry"),
        ("8 --place i9", "i9"),
        ("8 --shard 0/2", "I/K"),
        ("8 --shard 3/2", "I/K"),
        ("8 --shard 1/100001", "100000"),
        ("8 --shard 1/2 --unique", "merging"),
        ("8 --shard 1/2 --cross-check", "shard"),
        ("8 --time-limit 10", "unit"),
        ("8 --time-limit 0s", "above zero"),
        ("8 --memory lots", "16G"),
        ("16 --memory 1K", "needs"),
        ("8 --quiet --progress bar", "only one"),
        ("8 --format svg", "json"),
        ("4..8 --checkpoint q.ckpt", "{n}"),
        ("8 --checkpoint q.ckpt --no-checkpoint", "cannot be used"),
        ("merge", "FILE"),
        ("merge absent.ckpt", "absent.ckpt"),
        ("merge q.ckpt --threads 2", "--unique"),
        ("verify q.ckpt --all --sample 2", "cannot be used"),
        ("verify q.ckpt --sample 0", "--sample"),
        ("estimate 16 --memory 1K", "to sample"),
        ("estimate 8 --shard 1/2", "--shard"),
    ];
    for (args, phrase) in cases {
        sandbox.run(args).refuses(phrase);
    }
    assert_eq!(sandbox.list(""), [""; 0]);
}

#[test]
fn a_back_end_is_used_or_refused_but_never_ignored() {
    let sandbox = Sandbox::new();
    for simd in [Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable] {
        let ended = sandbox.run(&format!("12 --engine split --simd {simd} --format json"));
        if back_ends().contains(&simd) {
            assert_eq!(ended.exits(0).json()["simd"], simd.to_string());
        } else {
            ended.refuses("lacks");
        }
    }
    sandbox.run("8 --engine reference --simd avx2").refuses("vector");
}

#[test]
fn an_estimate_has_the_promised_numbers_for_any_board() {
    let sandbox = Sandbox::new();
    let lines = sandbox.result("estimate 0..12 --threads 4096 --probes 32 --seed 1 --format json");
    assert_eq!(lines.lines().count(), 13);
    for line in lines.lines() {
        let found: Value = serde_json::from_str(line).unwrap();
        let names =
            "n threads seconds core_seconds core_seconds_error memory_bytes count count_error";
        assert!(names.split(' ').all(|name| found[name].is_number()), "{line}");
    }
    assert!(sandbox.result("estimate 16 --sample-time 50ms").contains("memory"));
}

#[test]
fn a_bare_call_prints_help_with_examples() {
    let help = Sandbox::new().result("");
    assert!(help.contains("Examples:") && help.contains("nq-par --n 18 --threads 32"));
    assert!(help.contains("{n}"), "{help}");
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.result(&format!("completions {shell}"));
        assert!(script.contains("prefix-rows") && !script.contains('\x1b'), "{shell}");
    }
    let page = sandbox.result("man");
    assert!(page.contains("prefix\\-rows") && page.contains("{n}"));
    sandbox.result("man --output pages");
    assert!(sandbox.read("pages/nq-par-verify.1").contains("sample"));
}

#[test]
fn a_time_limit_leaves_no_bare_count() {
    let ended = Sandbox::new().run("24 --prefix-rows 3 -t 1 --time-limit 200ms").exits(3);
    assert!(ended.stdout.starts_with("unfinished: 0 of "), "{ended:?}");
    ended.tells("nothing saved");
}

/// What an endless command writes on standard error, up to and including `phrase`.
fn told_up_to(args: &str, phrase: &str) -> String {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(args).spawn().unwrap();
    let mut told = String::new();
    let bytes = BufReader::new(child.stderr.take().unwrap()).take(1000).bytes();
    let was_told = bytes.map(Result::unwrap).any(|byte| {
        told.push(byte.into());
        told.ends_with(phrase)
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(was_told, "no {phrase:?} in {told:?}");
    told
}

#[test]
fn without_a_terminal_progress_is_a_log_of_plain_lines() {
    let told = told_up_to("22 --prefix-rows 3 -t 1 --shard 2/3 --time-limit 2m", "\n");
    assert!(told.starts_with("n = 22, shard 2/3: 0.") && told.contains(" units in "), "{told}");
    assert!(!told.contains(['\r', '\x1b']), "{told:?}");
}

#[test]
fn a_bar_that_is_asked_for_is_drawn() {
    let told = told_up_to("22 --prefix-rows 3 -t 1 --time-limit 2m --progress bar", " units, ");
    assert!(told.contains("n = 22 [") && !told.contains('\n'), "{told:?}");
    told_up_to("estimate 20 --engine backtrack --probes 1000000 --progress bar", " probes, ");
}

#[test]
fn more_threads_than_cpus_draw_one_warning() {
    let ended = Sandbox::new().run("4..6 --threads 4096 --quiet").exits(0).tells("4096 threads");
    assert_eq!(ended.stderr.lines().count(), 1);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn threads_that_cannot_start_are_a_clear_error() {
    // No system maps such a stack, and unlike a process limit this also binds root.
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("10");
    command.env("RUST_MIN_STACK", (1u64 << 62).to_string());
    Ended::from(command.output().unwrap()).refuses("cannot start");
}

#[test]
fn a_closed_pipe_is_quiet_and_a_closed_standard_error_is_harmless() {
    let sandbox = Sandbox::new();
    let closed = || std::io::pipe().unwrap().1;
    for args in ["0..32", "", "completions bash", "estimate 0..32 --probes 2"] {
        let ended = Ended::from(sandbox.command(args).stdout(closed()).output().unwrap());
        assert_eq!(ended.exits(0).stderr, "", "{args}");
    }
    sandbox.result("10 --checkpoint q");
    sandbox.forge("q", 0, 1);
    for args in ["10 --checkpoint q", "merge q", "verify q"] {
        Ended::from(sandbox.command(args).stdout(closed()).output().unwrap()).exits(1);
    }
    let ended = sandbox.command("12 --engine reference --progress bar").stderr(closed()).output();
    Ended::from(ended.unwrap()).exits(0).prints("14200\n");
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use crate::sandbox::{BINARY, has_tool};

    #[test]
    fn a_result_that_cannot_be_written_is_an_error_that_keeps_it() {
        let full = std::fs::File::create("/dev/full").unwrap();
        let ended = Sandbox::new().command("12 --quiet").stdout(full).output();
        Ended::from(ended.unwrap()).exits(2).tells("standard output").tells("14,200");
    }

    #[test]
    fn bash_completes_commands_and_their_flags() {
        if has_tool("bash") {
            let sandbox = Sandbox::new();
            sandbox.write("script", sandbox.result("completions bash"));
            let press_tab = r#"source ./script
                COMP_WORDS=(nq-par "$@") COMP_CWORD=$#
                function=$(complete -p nq-par | sed 's/.*-F //; s/ .*//')
                "$function" nq-par "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
                echo "${COMPREPLY[@]}""#;
            for (typed, offered) in
                [("est", "estimate"), ("merge --o", "--output"), ("count --engine b", "backtrack")]
            {
                let mut bash = sandbox.program("bash");
                bash.args(["-c", press_tab, "bash"]).args(typed.split(' '));
                Ended::from(bash.output().unwrap()).prints(&format!("{offered}\n"));
            }
        }
    }

    #[test]
    fn the_default_threads_follow_the_affinity_mask() {
        if has_tool("taskset") {
            let status = std::fs::read_to_string("/proc/self/status").unwrap();
            let allowed = status.split("Cpus_allowed_list:").nth(1).unwrap().trim_start();
            let cpu = allowed.split(|c: char| !c.is_ascii_digit()).next().unwrap();
            let sandbox = Sandbox::new();
            let mut pinned = sandbox.program("taskset");
            pinned.args(["-c", cpu, BINARY, "8", "--format", "json"]);
            assert_eq!(Ended::from(pinned.output().unwrap()).json()["threads"], 1);
        }
    }

    #[test]
    #[cfg(all(target_arch = "x86_64", not(target_feature = "popcnt")))]
    fn the_same_binary_runs_on_an_old_cpu() {
        if has_tool("qemu-x86_64") {
            let sandbox = Sandbox::new();
            let emulate = |args: &str| {
                let mut qemu = sandbox.program("qemu-x86_64");
                qemu.args(["-cpu", "core2duo", BINARY]).args(args.split(' '));
                Ended::from(qemu.output().unwrap())
            };
            let checked = emulate("11 --engine split --cross-check --unique --checkpoint old");
            checked.exits(0).prints("341\n").tells("portable");
            emulate("11 --simd avx2").exits(2).tells("lacks avx2");
        }
    }
}
