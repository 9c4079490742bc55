//! Plants faults in real counts, and holds the manual's table against what each check catches.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::checkpoint::Loader;
use crate::planted::{Fault, plant};
use crate::{Count, Merge, Method, Sample, Stop, Verdict, Verify};

/// Set in the process that has the test to itself.
const ALONE: &str = "NQ_PAR_PLANTS_FAULTS";

/// Each fault as the manual names it. A lost line needs no fault in the kernel.
const FAULTS: [(&str, Option<Fault>); 7] = [
    ("a flipped bit in a node", Some(Fault::BitInNode)),
    ("a flipped bit in a cell", Some(Fault::BitInCell)),
    ("a flipped bit in a unit's total", Some(Fault::BitInTotal)),
    ("a lost node", Some(Fault::LostNode)),
    ("a lost unit, saved as 0", Some(Fault::LostUnit)),
    ("a lost unit, with no line", None),
    ("a wrong weight", Some(Fault::WrongWeight)),
];

/// Counts into a new file, and gives each unit's count.
fn count_into(file: &Path) -> Vec<u128> {
    let _ = fs::remove_file(file);
    Count::new(15).plan("split-2".parse().unwrap()).threads(1).checkpoint(file).run().unwrap();
    let ledger = Loader::new(&Stop::new(), &mut |_| {}).counts(&[file.into()]).unwrap();
    ledger.main().records().map(|record| record.result[0]).collect()
}

/// Makes a count that the fault has really changed, and gives its wrong units.
fn spoil(file: &Path, fault: Option<Fault>, truth: &[u128]) -> Vec<usize> {
    let Some(fault) = fault else {
        count_into(file);
        let text = fs::read_to_string(file).unwrap();
        fs::write(file, &text[..=text.trim_end().rfind('\n').unwrap()]).unwrap();
        return Vec::new();
    };
    // Many nodes and cells add nothing to the total, so a fault there does no harm.
    let with_fault_after = |chances| {
        plant(Some((fault, chances)));
        let counts = count_into(file);
        Vec::from_iter((0..truth.len()).filter(|&unit| counts[unit] != truth[unit]))
    };
    let chances = (0..400).map(|step| step * step / 4 + step);
    chances.map(with_fault_after).find(|wrong| !wrong.is_empty()).expect("the fault never mattered")
}

fn row_of(file: &Path, wrong: &[usize]) -> String {
    let tally = Merge::new([file]).run().unwrap().tally;
    let sees = |is_seen| if is_seen { "sees it" } else { "no" };
    let audit = |method| {
        let verify = Verify::new([file]).sample(Sample::All).method(method).threads(1);
        let found = Vec::from_iter(verify.run().unwrap().wrong.iter().map(|wrong| wrong.unit));
        assert!(found.is_empty() || found == wrong, "{method} blames {found:?}, not {wrong:?}");
        if found.is_empty() { "no" } else { "locates it" }
    };
    let checks = [
        sees(!tally.is_finished()),
        sees(tally.verdict() == Verdict::Mismatch),
        audit(Method::Rerun),
        audit(Method::Search),
    ];
    assert!(checks.iter().any(|&check| check != "no"));
    checks.join(" | ")
}

#[test]
fn the_manual_says_which_check_catches_which_planted_fault() {
    // A planted fault would strike the other tests too, so this one runs in a process of its own.
    if env::var_os(ALONE).is_none() {
        let mut alone = Command::new(env::current_exe().unwrap());
        let ran = alone.arg("which_planted_fault").env(ALONE, "yes").output().unwrap();
        let said = String::from_utf8_lossy(&ran.stdout);
        assert!(ran.status.success() && said.contains("1 passed"), "{said}");
        return;
    }
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("q.ckpt");
    let truth = count_into(&file);
    let rows = FAULTS.map(|(name, fault)| {
        plant(None);
        let wrong = spoil(&file, fault, &truth);
        format!("| {name} | {} |\n", row_of(&file, &wrong))
    });
    let table = rows.concat();
    assert!(include_str!("../../../docs/audit.md").contains(&table), "the manual lacks\n{table}");
}
