//! Leapers, the torus, symmetric solutions and tables, as docs/other-counts.md has them.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// The columns of each solution that `list` prints, from 0.
fn listed(sandbox: &Sandbox, args: &str) -> Vec<Vec<usize>> {
    let lines = numbers(&sandbox.result(&format!("list {args}")));
    lines.iter().map(|line| line.iter().map(|column| column - 1).collect()).collect()
}

fn numbers(text: &str) -> Vec<Vec<usize>> {
    let parse = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    text.lines().map(parse).collect()
}

/// Whether no two queens are so many rows and columns apart that `attacks` holds.
fn is_safe(columns: &[usize], attacks: impl Fn(usize, usize) -> bool) -> bool {
    let is_hit = |a: usize| (0..a).any(|b| attacks(a - b, columns[a].abs_diff(columns[b])));
    !(0..columns.len()).any(is_hit)
}

#[test]
fn the_first_terms_of_each_sequence_match() {
    let sandbox = Sandbox::new();
    for (args, sequence) in [
        ("1..13 --leaper 1,2", "A051223"),
        ("1..12 --leaper 1,3", "A189864"),
        ("1..12 --leaper 5,1", "A189866"),
        ("1..12 --leaper 1,4", "A189865"),
        ("1..12 --leaper 2,3", "A189867"),
        ("1..12 --leaper 2,5", "A189869"),
        ("1..12 --leaper 3,4", "A189870"),
        ("1..13 --leaper 1,2 --unique", "A051224"),
        ("1..12 --leaper 2,4", "A189868"),
        ("1..12 --leaper 3,5", "A189871"),
        ("1..13 --torus", "A051906"),
        ("1..17 --symmetric half-turn", "A032522"),
        ("0..33 --symmetric quarter-turn", "A033148"),
        ("1..11 --by first-row", "A059963"),
        ("0..11 --by depth", "A319283"),
        ("0..8 --by depth --engine reference", "A319283"),
        ("0..8 --by square", "A000170"),
        ("0..8 --leaper 0,3", "A000170"),
    ] {
        let ended = sandbox.run(&format!("{args} --format json")).exits(0);
        for line in ended.tells(&format!("matches OEIS {sequence}")).stdout.lines() {
            assert_eq!(serde_json::from_str::<Value>(line).unwrap()["check"], "match", "{line}");
        }
    }
}

#[test]
fn counts_lists_and_checks_agree_with_a_filter_over_all_solutions() {
    let (sandbox, n) = (Sandbox::new(), 11);
    sandbox.write("all", sandbox.result("list 11"));
    let all = listed(&sandbox, "11");
    for (a, b, torus) in [(2, 3, false), (4, 6, false), (0, 1, true), (1, 2, true), (1, 13, true)] {
        let attacks = |rows: usize, columns: usize| {
            let spans = |d: usize, by: usize| d == by || torus && [d, n - d].contains(&(by % n));
            let leaps = |a, b| spans(rows, a) && spans(columns, b);
            spans(rows, columns) || leaps(a, b) || leaps(b, a)
        };
        let kept = Vec::from_iter(all.iter().filter(|queens| is_safe(queens, attacks)).cloned());
        let rules = format!("--leaper {a},{b} {}", if torus { "--torus" } else { "" });
        assert!(!kept.is_empty() && kept.len() < all.len(), "{rules}");
        assert_eq!(listed(&sandbox, &format!("11 {rules}")), kept, "{rules}");

        let split = (!torus && (a + b) % 2 == 0).then_some("split");
        for engine in ["backtrack", "reference"].into_iter().chain(split) {
            let count = sandbox.result(&format!("11 {rules} --engine {engine}"));
            assert_eq!(count, format!("{}\n", kept.len()), "{rules}, {engine}");
        }
        let classes = listed(&sandbox, &format!("11 {rules} --unique")).len();
        assert_eq!(sandbox.result(&format!("11 {rules} --unique")), format!("{classes}\n"));

        let verdicts = sandbox.run(&format!("check all -q {rules}")).exits(1).stdout;
        let valid = all.iter().zip(verdicts.lines()).filter(|(_, line)| line.starts_with("valid"));
        assert!(valid.map(|(queens, _)| queens).eq(&kept), "{rules}");
    }
}

#[test]
fn a_check_names_and_draws_the_attack_that_a_rule_adds() {
    let sandbox = Sandbox::new();
    sandbox.write("board", "2 4 1 3\n");
    sandbox.run("check board --leaper 1,2").exits(1).tells("are a leap apart");
    sandbox.run("check board --torus").exits(1).tells("wraps around");
    assert!(sandbox.run("check board --torus --format svg").stdout.contains(r#"class="attack""#));
}

#[test]
fn a_table_by_square_counts_the_listed_queens() {
    let sandbox = Sandbox::new();
    sandbox.write("corners", format!("X......X\n{}X......X\n", "........\n".repeat(6)));
    for args in ["8", "9 --place c4", "--board corners", "9 --leaper 1,5", "7 --torus"] {
        let solutions = listed(&sandbox, args);
        let n = solutions[0].len();
        let mut expected = vec![vec![0; n]; n];
        for (row, &column) in solutions.iter().flat_map(|queens| queens.iter().enumerate()) {
            expected[row][column] += 1;
        }
        assert_eq!(numbers(&sandbox.result(&format!("{args} --by square"))), expected, "{args}");
        assert_eq!(numbers(&sandbox.result(&format!("{args} --by first-row"))), expected[..1]);
        let depths = sandbox.result(&format!("{args} --by depth"));
        assert_eq!(depths, sandbox.result(&format!("{args} --by depth --engine reference")));
        assert_eq!(numbers(&depths)[0][n], solutions.len());
    }
    assert!(sandbox.result("8 --by square --format svg").contains("<title>d8: 18</title>"));
    assert!(sandbox.result("8 --by depth --format csv").contains("\n8,depth,2,42,match\n"));
}

#[test]
fn shards_under_rules_merge_verify_and_resume() {
    for (job, plan) in [
        ("11 --torus", "backtrack-1/2 with torus"),
        ("11 --leaper 2,1", "backtrack-1/2 with leaper 1,2"),
        ("12 --leaper 1,5 --plan split-1", "split-1 with leaper 1,5"),
        ("14 --symmetric half-turn", "backtrack-1/2 with symmetric half-turn"),
        ("8 --leaper 3,5 --engine reference", "reference-1 with leaper 3,5"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.result(&format!("{job} --shard 1/2 --checkpoint a"));
        sandbox.result(&format!("{job} --shard 2/2 --checkpoint b"));
        assert!(sandbox.read("a").contains(&format!("\nplan {plan}\n")), "{job}");
        let count = sandbox.result(job);
        sandbox.run("merge a b --output all").exits(0).prints(&count).tells("matches OEIS");
        sandbox.result("verify all --all");
        sandbox.run("verify all --method search").refuses("use the plain method");
        sandbox.result("--checkpoint a");
        let n = job.split(' ').next().unwrap();
        sandbox.run(&format!("{n} --checkpoint a")).refuses("another job");
        sandbox.forge("all", 3, 2);
        sandbox.run("verify all --all").exits(1);
        let estimate = sandbox.run(&format!("estimate {job} --probes 64 --seed 1 --format json"));
        assert!(estimate.exits(0).json()["count"].as_f64().unwrap() > 0.0, "{job}");
    }
}

#[test]
fn a_time_limit_ends_the_widest_board_and_a_table() {
    let sandbox = Sandbox::new();
    sandbox
        .run("64 --symmetric quarter-turn --prefix-rows 1 --time-limit 200ms --checkpoint a")
        .exits(3);
    sandbox.run("--checkpoint a --time-limit 200ms").exits(3);
    for by in ["square", "depth"] {
        let ended = sandbox.run(&format!("24 --by {by} --time-limit 200ms")).exits(3);
        assert!(ended.stdout.starts_with("unfinished: "), "{ended:?}");
    }
}

#[test]
fn what_makes_no_sense_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for (args, reason) in [
        ("8 --leaper 0,0", "not both 0"),
        ("8 --leaper -1,2", "whole numbers"),
        ("list 8 --leaper 3", "A,B"),
        ("4..33 --torus", "n = 32"),
        ("65 --symmetric half-turn", "64"),
        ("40 --symmetric half-turn --place a2", "constraints"),
        ("40 --symmetric half-turn --row-set 5", "row set"),
        ("40 --symmetric half-turn --by square", "n = 32"),
        ("8 --symmetric half-turn --unique", "only some"),
        ("8 --symmetric half-turn --by depth", "from the top"),
        ("8 --symmetric half-turn --engine split", "split engine"),
        ("8 --leaper 1,2 --engine split", "split engine"),
        ("8 --torus --plan split-2", "split engine"),
        ("8 --by depth --engine split", "split engine"),
        ("8 --by square --shard 1/2 --format svg", "no shard"),
        ("8 --by square --cross-check", "a table has many"),
        ("8 --by square --unique", "every solution"),
        ("8 --format svg", "--by square"),
        ("4..8 --by square --format svg", "one size"),
    ] {
        sandbox.run(&format!("{args} -q")).refuses(reason);
    }
    assert!(sandbox.list(".").is_empty());
}
