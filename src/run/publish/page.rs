//! The page of a published count, for a stranger who has only this folder.

use std::collections::BTreeSet;
use std::time::Duration;

use super::facts::{AuditFacts, Contribution, Published, SampleFacts};
use crate::job::{By, Method, Problem};
use crate::origin::VERSION;

pub(super) const COUNTS_FILE: &str = "counts.ckpt";

pub(super) fn audit_file(method: Method) -> String {
    format!("{method}.audit")
}

pub(super) fn text(published: &Published) -> String {
    let sections = [
        result(published),
        checks(published),
        second_counts(published),
        machines(published),
        commands(published),
    ];
    sections.map(|lines| lines.join("\n")).join("\n\n") + "\n"
}

fn result(Published { tally, digest, .. }: &Published) -> Vec<String> {
    let mut lines = vec![
        format!("# N-Queens: {}", tally.problem()),
        String::new(),
        format!("There are **{}** {}.", tally.partial, in_words(tally.problem())),
    ];
    if let Some(classes) = tally.unique.and_then(|unique| unique.classes) {
        lines.push(format!("Up to rotation and reflection there are {classes}."));
    }
    if let Some(table) = tally.table() {
        let row = |row: &Vec<u128>| Vec::from_iter(row.iter().map(u128::to_string)).join(" ");
        let subject = match table.by {
            By::FirstRow => "solutions for each column of the top row's queen",
            By::Square => "solutions with a queen on each square, top row first",
            By::Depth => "ways to fill the first k rows, for k from 0",
        };
        lines.push(format!("These are the {subject}:\n\n```text"));
        lines.extend(table.rows.iter().map(row).chain(["```".into()]));
    }
    lines.push(String::new());
    lines.push(match tally.theorem() {
        Some(theorem) => format!("That follows from {theorem}, so nothing was counted."),
        None => format!(
            "nq-par cut the problem into {} units by its plan `{}`, and counted them in {} \
             core-hours.\n`{COUNTS_FILE}` has a line for each unit.",
            tally.units_total,
            tally.plan,
            hours(tally.core_time)
        ),
    });
    lines.push(format!(
        "Anyone who follows the same plan and gets the same counts gets this digest, a SHA-256:\n\n    \
         {digest}"
    ));
    lines
}

fn in_words(problem: &Problem) -> String {
    let n = problem.n();
    let board = if problem.rules().torus { "torus" } else { "board" };
    let mut words =
        format!("ways to put {n} queens on the {n} x {n} {board} so that none attacks another");
    words.extend(
        problem.rules().leaper.map(|leap| format!(",\nwhere a queen also leaps by {leap}")),
    );
    words.extend(problem.turn().map(|turn| format!(",\nand which a {turn} leaves unchanged")));
    words.extend(problem.constraints_in_hex().map(|open| {
        format!(",\nusing in each row, from the top, only the columns of these masks: `{open}`")
    }));
    words.extend(problem.row_set().map(|rows| {
        format!(
            ",\nand whose queens on even squares stand in exactly the rows of the mask `{rows:#x}`"
        )
    }));
    words
}

fn checks(published: &Published) -> Vec<String> {
    let tally = &published.tally;
    let mut lines = vec!["## Checks\n".into(), "- Every unit has exactly one count.".into()];
    let agreements = tally
        .checks()
        .into_iter()
        .map(|check| format!("- The value of {} matches {}.", check.quantity, check.source));
    lines.extend(BTreeSet::from_iter(agreements));
    if tally.published().is_none() {
        lines.push("- nq-par knows no published value to compare the count with.".into());
    }
    if tally.unique.is_some() {
        lines.push("- The count and its symmetric solutions satisfy Burnside's lemma.".into());
    }
    if published.units_mended > 0 {
        lines.push(format!(
            "- Units whose first count proved wrong, and was replaced by one on which two counts \
             agree: {}.",
            published.units_mended
        ));
    }
    lines
}

fn second_counts(published: &Published) -> Vec<String> {
    let mut lines = vec!["## What was counted twice\n".into()];
    if published.audits.iter().all(|audit| audit.units == 0) {
        lines.push("Nothing: the folder holds no second count of any unit.".into());
        return lines;
    }
    lines.push(format!(
        "{} of the work was counted twice, with the same result. {} of the work is known to have\n\
         had its second count on another machine than its first. Shares are by the plan's model of\n\
         each unit's cost.\n",
        percent_at_most(published.counted_twice_share),
        percent_at_most(published.other_machine_share)
    ));
    lines.push(
        "| file | units | share | on another machine | core-hours | the second count |".into(),
    );
    lines.push("|---|--:|--:|--:|--:|---|".into());
    lines.extend(published.audits.iter().map(audit_row));
    for audit in &published.audits {
        if audit.units_overruled > 0 {
            lines.push(format!(
                "\nUnits whose second count in `{}` differs, and was overruled by further counts: {}.",
                audit_file(audit.method),
                audit.units_overruled
            ));
        }
        lines.extend(audit.samples.iter().map(|sample| sample_in_words(audit.method, sample)));
    }
    lines
}

fn audit_row(audit: &AuditFacts) -> String {
    let nature = match audit.method {
        Method::Rerun => {
            "the same kernel along another way; it guards against faults of hardware, not of method"
        }
        Method::Search => "a search that shares no code with the kernel",
        Method::Plain => "a plain search, one queen after the other",
    };
    format!(
        "| `{}` | {} | {} | {} | {} | {nature} |",
        audit_file(audit.method),
        audit.units,
        percent_at_most(audit.share),
        percent_at_most(audit.other_machine_share),
        hours(audit.core_time)
    )
}

fn sample_in_words(method: Method, sample: &SampleFacts) -> String {
    let SampleFacts { seed, draws, .. } = sample;
    let opening = format!(
        "\n`{}` holds a random sample of {draws} units, drawn by cost with seed {seed}.",
        audit_file(method)
    );
    let Some(share) = sample.ruled_out_share else {
        return format!(
            "{opening}\nIt holds a unit that was mended, and may have been drawn before that, so it rules nothing out."
        );
    };
    let origin = match sample.follows_digest {
        true => {
            "That seed follows from the digest, so the sample was not known before the counts were."
        }
        false => {
            "That seed does not follow from the digest. So this holds only against accidents, and only if no\n\
             count was corrected after the sample was drawn, which the files cannot show."
        }
    };
    format!(
        "{opening}\nAll agree with the counts here. A fault that this method can see would have been met \
         with 95%\nconfidence, if it spoiled {} of the work or more. A single wrong unit could escape it.\n{origin}",
        percent_at_least(share)
    )
}

fn machines(published: &Published) -> Vec<String> {
    let mut lines = vec![
        "## Machines\n".into(),
        "Machines are told apart by their host names, which are replaced by numbers here. A number with\n\
         a dot was given in a later publication, and may stand for one of the earlier machines.\n".into(),
        "| work | machine | CPU | back end | nq-par | units | core-hours |".into(),
        "|---|---|---|---|---|--:|--:|".into(),
    ];
    lines.extend(published.contributions.iter().map(
        |Contribution { audit, worker, units, core_time }| {
            let work = audit.map_or("count".into(), |method| method.to_string());
            let who = worker.as_ref().map_or("not recorded | | |".into(), |it| {
                format!("{} | `{}` | {} | `{}`", it.machine, it.cpu, it.simd, it.version)
            });
            format!("| {work} | {who} | {units} | {} |", hours(*core_time))
        },
    ));
    lines
}

fn commands(published: &Published) -> Vec<String> {
    let mut commands = vec![
        ("nq-par merge . --format json".into(), "the total and the digest, from the units' lines"),
        (
            "nq-par verify . --sample 10 --seed 12345".into(),
            "counts a sample again; choose the seed yourself",
        ),
        (
            "nq-par verify . --all --method rerun".into(),
            "counts every unit again, at the price of one count",
        ),
    ];
    if published.tally.units_total > 0 {
        commands.insert(
            1,
            ("nq-par verify . --unit 0".into(), "counts any one unit again, by other code"),
        );
    }
    commands.push((
        String::from("nq-par publish . --output ../again"),
        "makes this page again from the files",
    ));
    let width = commands.iter().map(|(command, _)| command.len()).max().unwrap_or(0);
    let mut lines = vec![
        "## Check it yourself\n".into(),
        "A file shows only what its author's machines wrote. To depend on none of them, count some\n\
         units yourself. In this folder:\n\n```sh"
            .into(),
    ];
    lines.extend(commands.iter().map(|(command, what)| format!("{command:width$}  # {what}")));
    lines.push(format!(
        "```\n\nThis page was made by nq-par `{VERSION}`, and `report.json` has the same facts. In \
         nq-par's\nmanual, `docs/checkpoint-format.md` defines the files and the digest, and the pages \
         `docs/plan-*.md`\nsay what each unit counts, so that a program of your own can do all of this too."
    ));
    lines
}

fn hours(time: Duration) -> String {
    let hours = time.as_secs_f64() / 3600.0;
    format!("{hours:.*}", if hours < 100.0 { 2 } else { 0 })
}

/// Rounded down, so that a share of confirmed work claims no more than was shown.
fn percent_at_most(share: f64) -> String {
    format!("{}%", (share * 1e4).floor() / 100.0)
}

/// Rounded up, for the same reason in the size of a fault that is ruled out.
fn percent_at_least(share: f64) -> String {
    format!("{}%", (share * 1e4).ceil() / 100.0)
}
