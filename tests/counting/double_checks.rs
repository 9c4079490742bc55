//! The way of a record: reruns, third counts, digests, mending, and the published folder.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, signed};

#[track_caller]
fn report(sandbox: &Sandbox, args: &str) -> Value {
    sandbox.run(&format!("{args} --format json")).exits(0).json()
}

/// A whole campaign of n = 14, of which the machines `alpha` and `beta` each counted half. Gives
/// beta's file too.
fn campaign_of_two_machines() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    for index in 1..=2 {
        sandbox.result(&format!("14 --campaign q --shard {index}/2"));
    }
    let mut files = sandbox.files_in("q", "ckpt");
    sandbox.rename_host(&files[0], "alpha");
    sandbox.rename_host(&files[1], "beta");
    (sandbox, files.remove(1))
}

fn units_in(sandbox: &Sandbox, file: &str) -> Vec<usize> {
    let unit = |line: &String| line.split(' ').next().unwrap().parse().unwrap();
    let mut units = Vec::from_iter(sandbox.records(file).iter().map(unit));
    units.sort_unstable();
    units
}

#[test]
fn a_rerun_confirms_and_refutes_under_every_plan() {
    let jobs = [
        "13 --plan split-1",
        "14 --plan split-1",
        "14 --plan split-2",
        "12 --plan split-1 --place b4",
        "12 --leaper 1,3 --plan split-2",
        "11 --engine backtrack",
        "11 --torus",
        "14 --symmetric half-turn",
        "8 --engine reference",
    ];
    for job in jobs {
        let sandbox = Sandbox::new();
        let units = report(&sandbox, &format!("{job} --checkpoint q"))["units_total"].take();
        let all = report(&sandbox, "verify q --all --method rerun");
        assert_eq!(json!([all["method"], all["units_checked"]]), json!(["rerun", units]), "{job}");
        sandbox.forge("q", 2, 8);
        let found = sandbox.run("verify q --all --method rerun --format json").exits(1).json();
        assert_eq!(found["wrong_units"], json!([2]), "{job}");
    }
}

#[test]
fn the_digest_names_the_counts_and_nothing_else() {
    let (sandbox, _) = campaign_of_two_machines();
    let digest =
        |files: &str| sandbox.run(&format!("merge {files} --format json")).json()["digest"].take();
    sandbox.result("14 --threads 1 --checkpoint whole");
    sandbox.copy_fixture("format-1/split-14.ckpt", "old");
    assert_eq!([digest("q"), digest("old")], [digest("whole"), digest("whole")]);
    assert_eq!(report(&sandbox, "verify q --unit 0")["digest"], digest("q"));

    sandbox.forge("whole", 50, 8);
    assert_ne!(report(&sandbox, "verify whole --unit 0")["digest"], digest("q"));
}

#[test]
fn the_default_sample_follows_the_counts_and_the_audits_file_keeps_it() {
    let sandbox = Sandbox::new();
    sandbox.result("14 --checkpoint q");
    let seed = |flags: &str| {
        sandbox.run(&format!("verify q --sample 5 {flags} --format json")).json()["seed"].take()
    };
    let digest = report(&sandbox, "merge q")["digest"].take();
    let first = json!(u64::from_str_radix(&digest.as_str().unwrap()[..12], 16).unwrap());
    for flags in ["", "--shard 1/2", "--shard 2/2", "--checkpoint a"] {
        assert_eq!(seed(flags), first, "{flags}");
    }
    sandbox.forge("q", 9, 8);
    assert_ne!(seed("--checkpoint b"), first);
    assert_eq!(seed("--checkpoint a"), first);
}

#[test]
fn the_verdict_says_what_was_counted_and_what_was_only_read() {
    let sandbox = Sandbox::new();
    sandbox.result("13 --checkpoint q");
    assert_eq!(report(&sandbox, "verify q --sample 10 --checkpoint a")["units_reused"], 0);
    assert_eq!(report(&sandbox, "verify q --all --checkpoint a")["units_reused"], 10);
    let again = sandbox.run("verify q --all --checkpoint a").exits(0);
    assert!(again.stdout.contains("this run counted 0 of them"), "{again:?}");
    assert!(!again.stderr.contains("is confirmed"), "{again:?}");
    sandbox.run("verify q --all").tells("every recorded unit is confirmed");
}

#[test]
fn a_wrong_record_of_the_audit_itself_is_counted_again() {
    let sandbox = Sandbox::new();
    sandbox.result("13 --checkpoint q");
    let units =
        report(&sandbox, "verify q --all --checkpoint a")["units_checked"].as_u64().unwrap();
    sandbox.forge("a", 7, 4);
    sandbox.rename_host("a", "gamma");
    for reused in [units - 1, units] {
        let ended =
            sandbox.run("verify q --all --checkpoint a --format json").exits(0).tells("gamma");
        let found = ended.json();
        let facts =
            json!([found["wrong_units"], found["wrong_audit_units"], found["units_reused"]]);
        assert_eq!(facts, json!([[], [7], reused]));
    }

    // Once the recorded count is wrong as well, three counts differ, and the audit counts anew.
    sandbox.forge("q", 7, 8);
    let found = sandbox.run("verify q --all --checkpoint a --format json").exits(1);
    assert_eq!(found.tells("delete its line").json()["wrong_units"], json!([7]));
}

#[test]
fn an_audit_of_a_campaign_is_cut_anew_and_watched_as_its_count_is() {
    for audit in ["--all --method rerun", "--sample 30"] {
        let (sandbox, _) = campaign_of_two_machines();
        let verify = format!("verify --campaign q {audit}");
        let counted = |shard: &str| {
            let found = report(&sandbox, &format!("{verify} --shard {shard}"));
            found["units_checked"].as_u64().unwrap() - found["units_reused"].as_u64().unwrap()
        };
        let mut total = counted("2/3");
        let status = sandbox.result("status q");
        assert!(status.contains(&format!(": {total} of ")), "{status}");
        let file = sandbox.files_in("q", "audit").remove(0);
        let of_file = report(&sandbox, &format!("status {file}"));
        assert_eq!(json!([of_file["units_done"], of_file["finished"]]), json!([total, true]));

        let missing = sandbox.result(&format!("{verify} --missing 200"));
        total += missing.lines().take(3).map(|shard| counted(&format!("{shard}/200"))).sum::<u64>();
        total += counted("1/2") + counted("2/2");
        assert_eq!(sandbox.result(&format!("{verify} --missing 200")), "");
        let whole = report(&sandbox, &verify);
        assert_eq!(json!([whole["units_checked"], whole["units_reused"]]), json!([total, total]));
    }
}

#[test]
fn the_wrong_machine_is_named_with_its_other_units_and_one_command_mends_the_campaign() {
    let (sandbox, betas_file) = campaign_of_two_machines();
    let digest = report(&sandbox, "merge q")["digest"].take();
    let mut betas_units = units_in(&sandbox, &betas_file);
    let unit = betas_units.remove(5);
    sandbox.forge(&betas_file, unit, 8);
    sandbox.run("merge q --output q/merged.ckpt").exits(1);

    let verify = "verify --campaign q --all --method rerun";
    let ended = sandbox.run(&format!("{verify} --format json")).exits(1);
    let found = ended.tells("suspect the machine beta").tells(" mend q").json();
    let facts = json!([found["wrong_units"], found["suspect_hosts"], found["suspect_units"]]);
    assert_eq!(facts, json!([[unit], ["beta"], betas_units]));
    sandbox.run("publish q --output public").exits(1).tells("mend");

    let before = sandbox.read(&betas_file);
    assert_eq!(report(&sandbox, "mend q")["mended_units"], json!([unit]));
    assert_eq!(report(&sandbox, "mend q")["units_in_doubt"], 0);
    assert_eq!(sandbox.read(&betas_file), before);
    for merge in ["merge q", "merge q --output q/merged.ckpt", "merge q/merged.ckpt"] {
        assert_eq!(report(&sandbox, merge)["digest"], digest, "{merge}");
    }
    sandbox.result(verify);
    assert_eq!(report(&sandbox, "publish q --output public")["units_mended"], 1);
    assert_eq!(report(&sandbox, "merge public")["digest"], digest);
}

#[test]
fn a_sample_that_met_a_wrong_unit_rules_nothing_out_and_is_drawn_anew() {
    let (sandbox, betas_file) = campaign_of_two_machines();
    units_in(&sandbox, &betas_file)
        .into_iter()
        .for_each(|unit| sandbox.forge(&betas_file, unit, 8));
    let verify = "verify --campaign q --sample 10 --format json";
    // This smaller sample of the same seed must not keep that seed in use.
    sandbox.run("verify --campaign q --sample 1");
    let first = sandbox.run(verify).exits(1).json();
    sandbox.run("verify --campaign q --counted-on beta").exits(1);
    sandbox.result("mend q");
    let second = sandbox.run(verify).exits(0).json();
    assert_ne!(first["seed"], second["seed"]);

    let audits = report(&sandbox, "publish q --output public")["audits"].take();
    let search = audits.as_array().unwrap().iter().find(|audit| audit["method"] == "search");
    let samples = &search.unwrap()["samples"];
    for sample in samples.as_array().unwrap() {
        let is_the_second = sample["seed"] == second["seed"];
        assert_eq!(sample["ruled_out_share"].is_f64(), is_the_second, "{sample}");
    }
    assert_eq!(samples.as_array().unwrap().len(), 2);
}

#[test]
fn only_a_whole_count_is_published_and_never_over_other_files() {
    let (sandbox, betas_file) = campaign_of_two_machines();
    sandbox.run("publish q --output q").refuses("not empty");
    fs::remove_file(sandbox.path(&betas_file)).unwrap();
    sandbox.run("publish q --output public").exits(3).tells("finish the count");
    assert_eq!(sandbox.list(""), ["q"]);
}

#[test]
fn a_published_folder_claims_what_its_files_show_and_names_no_host_or_path() {
    let (sandbox, _) = campaign_of_two_machines();
    let unchecked = report(&sandbox, "publish q --output unchecked");
    assert_eq!(unchecked["counted_twice_share"], 0.0);
    assert!(sandbox.read("unchecked/README.md").contains("no second count"));

    // Alpha reruns everything, so only beta's half has its second count on another machine.
    sandbox.result("verify --campaign q --all --method rerun");
    sandbox.result("verify --campaign q --sample 20");
    sandbox.files_in("q", "audit").iter().for_each(|file| sandbox.rename_host(file, "alpha"));
    let published = report(&sandbox, "publish q --output public");
    assert_eq!(
        json!([published["count"], published["counted_twice_share"]]),
        json!(["365596", 1.0])
    );
    assert!((published["other_machine_share"].as_f64().unwrap() - 0.5).abs() < 0.03, "{published}");

    let files = ["README.md", "counts.ckpt", "report.json", "rerun.audit", "search.audit"];
    assert_eq!(sandbox.list("public"), files);
    let directory = sandbox.path("").into_os_string().into_string().unwrap();
    for text in files.map(|file| sandbox.read(&format!("public/{file}"))) {
        assert!(
            ["alpha", "beta", &directory].iter().all(|secret| !text.contains(secret)),
            "{text}"
        );
    }
    let page = sandbox.read("public/README.md");
    for fact in ["365596", published["digest"].as_str().unwrap(), "A000170", "machine-2", "13.92%"]
    {
        assert!(page.contains(fact), "no {fact} in {page}");
    }

    // The page's own commands work, and the last of them makes the same page from the folder.
    for command in page.lines().filter_map(|line| line.strip_prefix("nq-par ")?.split_once('#')) {
        let ran = sandbox.command(command.0).current_dir(sandbox.path("public")).output().unwrap();
        assert!(ran.status.success(), "{command:?}");
    }
    assert_eq!(sandbox.read("again/README.md"), page);
}

#[test]
fn a_fault_of_the_search_does_not_outvote_the_count_and_its_rerun() {
    let (sandbox, _) = campaign_of_two_machines();
    sandbox.result("verify --campaign q --unit 50");
    // A fault that repeats leaves the same wrong number as the second count and as the third.
    let audit = sandbox.files_in("q", "audit").remove(0);
    sandbox.forge(&audit, 50, 8);
    let second = sandbox.records(&audit).remove(0);
    let third = format!("third-count split-1 {}", second.rsplit_once(' ').unwrap().0);
    sandbox.write(&audit, sandbox.read(&audit) + &signed(&sandbox.read(&audit), &third));
    sandbox.run("publish q --output public").exits(1);

    let mended = report(&sandbox, "mend q");
    assert_eq!(json!([mended["units_in_doubt"], mended["mended_units"]]), json!([1, []]));
    assert_eq!(report(&sandbox, "publish q --output public")["count"], "365596");
    assert!(sandbox.read("public/README.md").contains("`search.audit` differs"));
}

#[test]
fn an_audit_objects_under_any_name_and_without_its_header() {
    for spoil in ["name", "header"] {
        let sandbox = Sandbox::new();
        sandbox.result("12 --place a2 --campaign q");
        sandbox.forge(&sandbox.files_in("q", "ckpt")[0], 1, 1);
        let file = if spoil == "name" { "q/audit.ckpt" } else { "q/a.audit" };
        sandbox.run(&format!("verify q --all --checkpoint {file}")).exits(1);
        if spoil == "header" {
            sandbox.write(file, sandbox.read(file).replace("cost", "cast"));
        }
        sandbox.run("publish q --output public").exits(1).tells("objects to unit 1");
    }
}

#[test]
fn a_folder_that_is_audited_further_claims_no_other_machine_that_it_cannot_show() {
    let sandbox = Sandbox::new();
    sandbox.result("8 --row-set 0x5a --campaign q");
    sandbox.result("publish q --output first");
    assert!(sandbox.read("first/README.md").contains("rows of the mask `0x5a`"));
    sandbox.result("verify --campaign first --all --method rerun");
    for (from, to) in [("first", "second"), ("second", "third")] {
        let published = report(&sandbox, &format!("publish {from} --output {to}"));
        let shares = json!([published["counted_twice_share"], published["other_machine_share"]]);
        assert_eq!(shares, json!([1.0, 0.0]));
    }
}
