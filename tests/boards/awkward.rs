//! Files that are easy to misread. Each is a small rewrite of a format from CSPLib's problems 79
//! and 80, a Prolog or ASP system, pandas, numpy or a programming contest.

use serde_json::Value;

use crate::commands::run;

/// The line and the cause that each file which may be refused is refused with.
const CAUSES: [(&str, &str); 9] = [
    ("solutions-then-total.txt", "line 4: a lone number is no board"),
    ("star-reserved.txt", "line 1: cannot tell what * stands for"),
    ("excluded-diagonals.param", "line 3: cannot tell what \"diags"),
    ("zero-for-empty-row.txt", "line 1: 0 may be the first column or an empty row"),
    ("time-above-puzzle.txt", "line 1: cannot read \"08:05\""),
    ("size-then-flat-pairs.txt", "line 1: these numbers may be each row's column, or a size"),
    ("nan-as-zero.csv", "line 1: cannot read \"NaN\""),
    ("empty-field.csv", "line 1: cannot read an empty field"),
    ("other-letter-skipped.txt", "line 9: cannot tell what A stands for"),
];

/// The columns of a solution, or `invalid`.
fn columns_if_valid(verdict: &str) -> String {
    let verdict: Value = verdict.parse().unwrap();
    if verdict["valid"] == false {
        return "invalid".into();
    }
    let columns = verdict["columns"].as_array().unwrap();
    columns.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_file_gives_the_right_answer_or_its_true_cause() {
    let cases: Vec<&str> = include_str!("awkward/expected.tsv").lines().skip(1).collect();
    assert_eq!(cases.len(), 24);
    for case in cases {
        let [file, command, right, may_refuse] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}");
        };
        let is_check = command.starts_with("check");
        let flag = if is_check { "--format json" } else { "--board" };
        let ran = run(&format!("{command} {flag} awkward/{file}"));
        if let Some((_, cause)) = CAUSES.iter().find(|(refused, _)| *refused == file) {
            assert!(
                may_refuse == "yes" && ran.status == 2 && ran.stderr.contains(cause),
                "{ran:?}"
            );
            continue;
        }
        let answer = if is_check {
            ran.stdout.lines().map(columns_if_valid).collect::<Vec<_>>().join("; ")
        } else {
            ran.stdout.trim().into()
        };
        let status = i32::from(right.contains("invalid"));
        assert_eq!((ran.status, &*answer), (status, right), "{file}: {ran:?}");
    }
}

#[test]
fn six_rows_of_65_are_proved_to_have_no_completion() {
    let solved = run("solve --board awkward/no-completion-65.txt --time-limit 1m");
    assert!(solved.status == 1 && solved.stderr.contains("has no solution"), "{solved:?}");
}
