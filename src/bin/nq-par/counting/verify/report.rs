//! What an audit prints.

use std::collections::BTreeSet;
use std::path::Path;

use nq_par::{Suspect, Verified, WrongUnit};

use crate::command_line::CommandLine;
use crate::counting::report::{problem_in_words, with_problem};
use crate::counting::rows::Row;
use crate::human::{self, counted, grouped};

/// A broken machine's other units can be thousands. JSON lists them all.
const LONGEST_LIST: usize = 400;

/// Each once, although the files may hold several wrong counts for one.
fn units_of(wrong: &[WrongUnit]) -> Vec<usize> {
    BTreeSet::from_iter(wrong.iter().map(|wrong| wrong.unit)).into_iter().collect()
}

/// All that speaks against the recorded counts, with the remedies.
pub fn failed_checks(verified: &Verified, campaign: Option<&Path>) -> Vec<String> {
    let mend = campaign.map(|directory| CommandLine::of("mend").with_file(directory));
    let mut failed = Vec::new();
    for WrongUnit { unit, recorded, recounted, path, right_in, run, is_decided, .. } in
        &verified.wrong
    {
        let remedy = match (is_decided, &mend, right_in) {
            (false, ..) => {
                "no third count has decided yet which is right, so run the audit again".into()
            }
            (_, Some(mend), _) => format!("to replace it, run {mend}"),
            (_, _, Some(right)) => {
                format!("that count, in {right:?}, is right, so delete the other line")
            }
            _ => "delete its line, and resume the count".into(),
        };
        let counted_on = run.as_ref().map(|run| format!("\nit was counted on {run}"));
        failed.push(format!(
            "unit {unit} is {recorded} in {path:?}, but {recounted} when counted again; {remedy}{}",
            counted_on.unwrap_or_default()
        ));
    }
    if let Some(first) = verified.undecided.first() {
        failed.push(format!(
            "the files hold two counts for {} that this run did not check, from unit {first} on",
            counted(verified.undecided.len(), "unit")
        ));
    }
    failed
}

/// The audit's own wrong counts, and the machines that were wrong.
pub fn warnings(verified: &Verified) -> Vec<String> {
    let of_the_audit = verified.wrong_in_audit.iter().map(|wrong| {
        let WrongUnit { unit, recorded, recounted, run, .. } = wrong;
        let counted_on = run.as_ref().map(|run| format!(", counted on {run},")).unwrap_or_default();
        format!("the audit's own count {recorded} of unit {unit}{counted_on} was wrong: two others agree on {recounted}")
    });
    of_the_audit.chain(verified.suspects.iter().map(suspect_in_words)).collect()
}

fn suspect_in_words(Suspect { host, path, other_units, .. }: &Suspect) -> String {
    let mut list = human::ranges(other_units);
    if list.len() > LONGEST_LIST {
        list.truncate(list[..LONGEST_LIST].rfind(',').unwrap_or(0));
        list += ",...";
    }
    let others = counted(other_units.len(), "other unit");
    match host {
        Some(host) if other_units.is_empty() => {
            format!("suspect the machine {host}, which made no other recorded count")
        }
        Some(host) => format!(
            "suspect the machine {host}, which counted {others}: {list}\n\
             `verify --counted-on {host}` checks them all"
        ),
        None => {
            format!("{path:?} does not say which machine wrote it, so suspect its {others} too")
        }
    }
}

pub fn text(verified: &Verified, is_finished: bool) -> String {
    let mut text = format!(
        "{}{} checked, {} wrong, seed {}",
        if is_finished { "" } else { "unfinished: " },
        counted(verified.units_checked, "unit"),
        grouped(units_of(&verified.wrong).len()),
        verified.seed
    );
    if verified.units_reused > 0 {
        text += &format!(
            "\nthis run counted {} of them, and only read {} from an earlier audit",
            grouped(verified.units_checked - verified.units_reused),
            grouped(verified.units_reused)
        );
    }
    text.extend(verified.wrong.iter().map(|WrongUnit { unit, recorded, recounted, .. }| {
        format!("\nunit {unit}: recorded {recorded}, recounted {recounted}")
    }));
    text
}

/// Which counts were audited, how much of them was checked, and what that rules out.
pub fn coverage(verified: &Verified) -> String {
    let share = |share: f64| human::percent_showing(share, share / 10.0);
    let mut text = format!(
        "{}: the counts with digest {}\nchecked {} of {} in {}; the job has {}",
        problem_in_words(&verified.problem),
        verified.digest,
        grouped(verified.units_checked),
        counted(verified.units_recorded, "recorded unit"),
        human::time(verified.elapsed),
        grouped(verified.units_total),
    );
    if verified.units_checked == 0 {
        return text;
    }
    text += &format!("\nthat is {} of the recorded work", share(verified.cost_share));
    text.extend(verified.count_share.map(|count| format!(" and {} of its count", share(count))));
    text += &format!(", by the {} method", verified.method);
    let is_all_counted_now = verified.units_reused == 0;
    let proviso =
        if is_all_counted_now { "" } else { "as far as the earlier audit can be trusted, " };
    match verified.ruled_out_share {
        Some(0.0) if is_all_counted_now => text += "\nevery recorded unit is confirmed",
        Some(0.0) => text += &format!("\n{proviso}no recorded unit is wrong"),
        Some(fault) => {
            // Rounded up, to two digits, so that it claims no more than was shown.
            let decimals = (-(100.0 * fault).log10().floor() + 1.0).max(0.0);
            let percent = (100.0 * fault * 10f64.powf(decimals)).ceil() / 10f64.powf(decimals);
            text += &format!(
                "\n{proviso}a fault in {percent:.*}% of that work would have been seen with 95% \
                 confidence",
                decimals as usize
            );
            if !is_all_counted_now && verified.seed != verified.digest.seed() {
                text += "\nthe seed does not follow from the digest, so the sample may have been known beforehand";
            }
        }
        None => {}
    }
    text
}

pub fn why_nothing(verified: &Verified) -> &'static str {
    match (verified.units_recorded, verified.finished, verified.shard) {
        (0, ..) => "nothing was checked: the files hold no finished unit",
        (_, true, Some(_)) => "nothing was checked: this shard has no units, so use fewer shards",
        (_, true, None) => "nothing was checked: no recorded unit was counted on that machine",
        (_, false, _) => {
            "nothing was checked: the audit was stopped before its first unit was done"
        }
    }
}

pub fn row(verified: &Verified, is_finished: bool) -> Row {
    let wrong = units_of(&verified.wrong);
    let hosts = verified.suspects.iter().filter_map(|suspect| suspect.host.clone());
    let suspect_units = verified.suspects.iter().flat_map(|suspect| suspect.other_units.clone());
    let row = Row::default()
        .with("seed", verified.seed)
        .with("units_checked", verified.units_checked)
        .with("units_wrong", wrong.len())
        .with("wrong_units", wrong)
        .with("units_recorded", verified.units_recorded)
        .with("units_total", verified.units_total)
        .with("complete", is_finished)
        .with_seconds("seconds", verified.elapsed.as_secs_f64())
        .with("n", verified.n)
        .with("plan", verified.plan.to_string())
        .with("method", verified.method.to_string())
        .with("shard", verified.shard.map(|shard| shard.index()))
        .with("shards", verified.shard.map(|shard| shard.of()))
        .with_seconds("core_seconds", verified.core_time.as_secs_f64())
        .with("cost_share", verified.cost_share)
        .with("count_share", verified.count_share)
        .with("ruled_out_share", verified.ruled_out_share)
        .with("checked_units", verified.checked.clone())
        .with("digest", verified.digest.to_string())
        .with("units_reused", verified.units_reused)
        .with("disputed_units", verified.undecided.clone())
        .with("wrong_audit_units", units_of(&verified.wrong_in_audit))
        .with("suspect_hosts", Vec::from_iter(hosts))
        .with("suspect_units", Vec::from_iter(BTreeSet::from_iter(suspect_units)));
    with_problem(row, &verified.problem)
}
