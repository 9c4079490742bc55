//! Files that are easy to misread. Each is a small rewrite of a format from CSPLib's problems 79
//! and 80, a Prolog or ASP system, pandas, numpy or a programming contest.

use serde_json::Value;

use crate::commands::run;

/// The line and the cause that each file which may be refused is refused with.
const CAUSES: [(&str, &str); 6] = [
    ("numbered-solutions.txt", "line 4: this may hold a serial number"),
    ("solutions-then-total.txt", "line 4: a lone number is no board"),
    ("star-reserved.txt", "line 1: cannot tell what * stands for"),
    ("completion-from-zero.param", "line 2: these pairs may count from 0 or from 1"),
    ("excluded-diagonals.param", "line 3: cannot tell what \"diags"),
    ("zero-for-empty-row.txt", "line 1: 0 may be the first column or an empty row"),
];

fn valid_columns(verdict: &str) -> String {
    let verdict: Value = verdict.parse().unwrap();
    assert_eq!(verdict["valid"], true, "{verdict}");
    let columns = verdict["columns"].as_array().unwrap();
    columns.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_file_gives_the_right_answer_or_its_true_cause() {
    let cases: Vec<&str> = include_str!("awkward/expected.tsv").lines().skip(1).collect();
    assert_eq!(cases.len(), 14);
    for case in cases {
        let [file, command, right, may_refuse] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}");
        };
        let flag = if command == "check" { "--format json" } else { "--board" };
        let ran = run(&format!("{command} {flag} awkward/{file}"));
        if let Some((_, cause)) = CAUSES.iter().find(|(refused, _)| *refused == file) {
            assert!(
                may_refuse == "yes" && ran.status == 2 && ran.stderr.contains(cause),
                "{ran:?}"
            );
            continue;
        }
        let answer = match command {
            "check" => ran.stdout.lines().map(valid_columns).collect::<Vec<_>>().join("; "),
            _ => ran.stdout.trim().into(),
        };
        assert_eq!((ran.status, &*answer), (0, right), "{file}: {ran:?}");
    }
}

#[test]
fn six_rows_of_65_are_proved_to_have_no_completion() {
    let solved = run("solve --board awkward/no-completion-65.txt --time-limit 1m");
    assert!(solved.status == 1 && solved.stderr.contains("has no solution"), "{solved:?}");
}
