//! `list`, `solve` and `check`, as a script sees them: their streams and exit statuses.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_nq-par");
const TEXT_FORMATS: [&str; 5] = ["columns", "lines", "grid", "algebraic", "json"];

/// Two solutions have this queen, and the blocked squares rule out one of them.
const PUZZLE: &str = "Q....\n..X..\n.....\n...X.\n.....\n";

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    fn result(&self) -> (i32, &str) {
        (self.status, &self.stdout)
    }
}

fn run_on(input: &str, arguments: &str) -> Run {
    let mut command = assert_cmd::Command::new(PROGRAM);
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/boards"));
    let output = command.args(arguments.split(' ')).write_stdin(input).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|t| String::from_utf8(t).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

pub fn run(arguments: &str) -> Run {
    run_on("", arguments)
}

#[test]
fn each_format_spells_the_boards_as_promised() {
    for (format, first, rest) in [
        ("columns", "2 4 1 3\n", "3 1 4 2\n"),
        ("lines", "2\n4\n1\n3\n", "\n3\n1\n4\n2\n"),
        ("grid", ".Q..\n...Q\nQ...\n..Q.\n", "\n..Q.\nQ...\n...Q\n.Q..\n"),
        ("algebraic", "b4 d3 a2 c1\n", "c4 a3 d2 b1\n"),
        ("json", "{\"n\":4,\"columns\":[2,4,1,3]}\n", "{\"n\":4,\"columns\":[3,1,4,2]}\n"),
    ] {
        assert_eq!(run(&format!("solve 4 --format {format}")).result(), (0, first));
        assert_eq!(run(&format!("list 4 --limit 1 --format {format}")).result(), (0, first));
        assert_eq!(run(&format!("list --n 4 --format {format}")).stdout, [first, rest].concat());
    }
}

#[test]
fn the_list_of_twelve_reads_back_as_14200_different_solutions_in_each_format() {
    let verdicts = TEXT_FORMATS.map(|format| {
        let listed = run(&format!("list --n 12 --format {format}"));
        let checked = run_on(&listed.stdout, "check --format json");
        assert_eq!((listed.status, checked.status), (0, 0), "{format}");
        checked.stdout
    });
    assert_eq!(verdicts[0].lines().count(), 14_200);
    assert_eq!(verdicts[0].lines().collect::<BTreeSet<_>>().len(), 14_200);
    assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]));
}

#[test]
fn a_closed_pipe_ends_a_list_of_billions_quietly() {
    let mut command = Command::new(PROGRAM);
    command.args(["list", "--n", "20"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first + "\n", run("solve 20 --method first").stdout);
    let end = child.wait_with_output().unwrap();
    assert_eq!((end.status.code(), end.stderr), (Some(0), Vec::new()));
}

#[test]
fn no_solution_is_an_empty_list_but_a_no_from_solve() {
    for n in [2, 3] {
        assert_eq!(run(&format!("list {n}")).result(), (0, ""));
        for method in ["auto", "local", "first", "formula"] {
            let solved = run(&format!("solve {n} --method {method}"));
            assert_eq!(solved.result(), (1, ""));
            assert!(solved.stderr.contains("no solution"), "{solved:?}");
        }
    }
}

#[test]
fn the_reported_seed_gives_the_same_board_again() {
    let first = run("solve 1000");
    let seed = first.stderr.split_whitespace().last().unwrap();
    let again = run(&format!("solve 1000 --seed {seed} --quiet"));
    assert_eq!((&again.stdout, &*again.stderr), (&first.stdout, ""));
    assert_eq!(run_on(&again.stdout, "check").result(), (0, "valid: a solution for n = 1000\n"));
}

#[test]
fn a_search_that_meets_its_time_limit_is_unfinished() {
    let solved = run("solve 64 --method first --time-limit 10ms");
    assert_eq!(solved.result(), (3, ""));
    assert!(solved.stderr.contains("time limit"), "{solved:?}");
}

#[test]
fn count_list_and_solve_take_the_same_constraints() {
    assert_eq!(run("count 8 --place b4,d5").result(), (0, "2\n"));
    assert_eq!(run("list 8 --place b4 --place d5").stdout.lines().count(), 2);
    assert_eq!(run("solve 8 --place b4,d5 --method first").result(), (0, "5 1 8 4 2 7 3 6\n"));
    assert_eq!(run_on(PUZZLE, "count --board -").result(), (0, "1\n"));
    for command in ["list", "solve"] {
        assert_eq!(run_on(PUZZLE, &format!("{command} --board -")).result(), (0, "1 4 2 5 3\n"));
    }
}

#[test]
fn given_queens_that_attack_each_other_are_named() {
    for (command, result) in [("count", (0, "0\n")), ("list", (0, "")), ("solve", (1, ""))] {
        let ran = run(&format!("{command} 8 --place a1,h8 --quiet"));
        assert_eq!(ran.result(), result);
        assert!(["warning", "a1", "h8"].iter().all(|word| ran.stderr.contains(word)), "{ran:?}");
    }
}

#[test]
fn check_gives_a_verdict_on_each_board_until_a_line_is_unreadable() {
    let checked = run_on("2 4 1 3\n1 2 3 4\n4 3 2 1\nb4 d3 c1\n", "check --format json");
    let verdicts: Vec<Value> = checked.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(verdicts[0], json!({"valid": true, "n": 4, "columns": [2, 4, 1, 3]}));
    let validity: Vec<_> = verdicts.iter().map(|verdict| verdict["valid"] == true).collect();
    assert_eq!((checked.status, validity), (1, vec![true, false, false, false]));
    assert_eq!(verdicts[3]["reason"], "row 3 has no queen");

    let damaged = run_on("2 4 1 3\n3 1 four 2\n", "check");
    assert_eq!(damaged.result(), (2, "valid: a solution for n = 4\n"));
    assert!(damaged.stderr.contains("line 2"), "{damaged:?}");
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("solve", "give the size"),
        ("solve 100000001", "up to n = 100000000"),
        ("solve 65 --method first", "up to n = 64"),
        ("solve 10001 --format grid", "up to n = 10000"),
        ("solve 8 --method formula --place a1", "the formula cannot"),
        ("solve 8 --method first --seed 1", "seed"),
        ("solve 8 --place i1", "i1 is off the 8 x 8 board"),
        ("solve 8 --place 4b", "not a square"),
        ("list 65", "up to n = 64"),
        ("list 8 --unique --place a1", "--unique"),
        ("list 10 --format svg --limit 401", "up to 400 boards"),
        ("list --board no-such-file", "cannot read no-such-file"),
        ("check", "no board found"),
    ] {
        let refused = run(arguments);
        assert_eq!(refused.result(), (2, ""), "{arguments}");
        assert!(refused.stderr.contains(cause), "{arguments}: {refused:?}");
        assert!(refused.stderr.lines().count() <= 2, "{arguments}: {refused:?}");
    }
}

#[test]
fn pictures_show_each_queen_and_each_mark() {
    let queens = |picture: &Run| picture.stdout.matches("<use ").count();
    let has = |picture: &Run, class: &str| picture.stdout.contains(&format!("class=\"{class}\""));

    let puzzle = run_on(PUZZLE, "solve --board - --format svg");
    assert!(queens(&puzzle) == 5 && has(&puzzle, "given") && has(&puzzle, "blocked"));

    let wrong = run_on("a1 b2 d4", "check --format svg");
    assert!(wrong.status == 1 && has(&wrong, "attack") && has(&wrong, "empty"));
    let right = run_on("2 4 1 3", "check --format svg");
    assert!(right.status == 0 && !has(&right, "attack") && !has(&right, "empty"));

    assert_eq!(queens(&run("list 8 --format svg")), 92 * 8);
    let cut_short = run("list 10 --format svg");
    assert!(queens(&cut_short) == 400 * 10 && cut_short.stderr.contains("first 400"));

    let scatter = run("solve 200000 --method formula --format svg");
    assert_eq!((queens(&scatter), scatter.stdout.matches("h.01").count()), (0, 100_000));
    assert!(scatter.stdout.contains("100000 of the 200000 queens"));
}

#[test]
fn the_summary_says_what_was_read() {
    let summary = "puzzle: n = 5, 1 given queen (a5), 2 blocked squares (c4, d2)\n";
    for command in ["count", "list", "solve"] {
        assert!(run_on(PUZZLE, &format!("{command} --board -")).stderr.contains(summary));
        assert_eq!(run_on(PUZZLE, &format!("{command} --board - --quiet")).stderr, "");
    }
}

#[test]
fn check_takes_several_files_and_says_where_each_board_is() {
    let files = "samples/grid-titled.txt missing.txt - samples/fen.txt";
    let checked = run_on("2 4 1 3\n\n1 2 3 4\n", &format!("check --format json {files}"));
    let place = |line: &str| {
        let verdict: Value = line.parse().unwrap();
        format!("{} {} {}", verdict["file"].as_str().unwrap(), verdict["line"], verdict["valid"])
    };
    assert_eq!(
        checked.stdout.lines().map(place).collect::<Vec<_>>(),
        ["samples/grid-titled.txt 3 true", "- 1 true", "- 3 false", "samples/fen.txt 1 true"]
    );
    assert_eq!(checked.status, 2);
    for remark in [
        "samples/grid-titled.txt, line 3: valid",
        "standard input, line 3: invalid",
        "cannot read missing.txt",
        "3 of 4 boards are solutions\n1 solution is a repeat\n",
    ] {
        assert!(checked.stderr.contains(remark), "{checked:?}");
    }
}

#[test]
fn check_holds_each_board_to_a_size_and_a_puzzle() {
    for (board, flags, verdict) in [
        ("2 4 1 3", "--n 4", "valid: a solution for n = 4"),
        ("2 4 1 3", "--n 5", "invalid: for n = 4, the board should have n = 5"),
        ("b4 d3 a2 c1", "--n 5", "invalid: for n = 5, row 1 has no queen"),
        ("1 3 5 2", "--n 5", "invalid: for n = 5, row 5 has no queen"),
        ("1 2 4 1 3", "--n 5", "invalid: for n = 5, the queens on a5"),
        ("2 4 1 3", "--n 4 --place b4", "valid"),
        ("2 4 1 3", "--n 4 --place c4", "invalid: for n = 4, the given queen on c4 is missing"),
        ("5 3 1 6 4 2", "--board awkward/blocked.param", "valid"),
        (
            "2 4 6 1 3 5",
            "--board awkward/blocked.param",
            "invalid: for n = 6, a queen stands on b6",
        ),
    ] {
        let checked = run_on(board, &format!("check {flags}"));
        assert!(checked.stdout.starts_with(verdict), "{checked:?}");
        assert_eq!(checked.status, i32::from(verdict.starts_with("invalid")));
    }
    let drawn = run_on("2 4 6 1 3 5", "check --board awkward/blocked.param --format svg");
    assert!(drawn.status == 1 && drawn.stdout.contains("class=\"blocked\""));
    assert_eq!(run_on(PUZZLE, "check --board -").result(), (2, ""));
}

#[test]
fn the_input_format_is_that_of_the_boards_in_check_and_of_the_puzzle_elsewhere() {
    let flat = "1 5 2 3 3 1 4 6 5 4 6 2";
    assert_eq!(run_on(flat, "check").status, 2);
    let checked = run_on(flat, "check --input-format pairs --board awkward/blocked.param");
    assert_eq!(checked.result(), (0, "valid: a solution for n = 6\n"));
    assert_eq!(run_on("5 2 4 4 8 6", "count 8 --board -").status, 2);
    assert_eq!(
        run_on("5 2 4 4 8 6", "list 8 --board - --input-format pairs").stdout,
        "5 1 8 4 2 7 3 6\n"
    );
    assert!(run("count 8 --input-format grid").stderr.contains("--board"));
}

#[test]
fn repeats_are_found_among_small_and_large_boards() {
    for n in [8, 25, 26] {
        let boards = [1, 2, 1].map(|seed| run(&format!("solve {n} --seed {seed}")).stdout);
        assert_ne!(boards[0], boards[1]);
        assert!(run_on(&boards.concat(), "check").stderr.ends_with("1 solution is a repeat\n"));
    }
}
