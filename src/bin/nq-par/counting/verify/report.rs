//! What an audit prints.

use nq_par::{Verified, WrongUnit};

use crate::counting::table::Row;
use crate::human::{self, counted, grouped};
use crate::streams;

/// Each once, although the files may hold several wrong counts for one.
fn wrong_units(verified: &Verified) -> Vec<usize> {
    let mut units = Vec::from_iter(verified.wrong.iter().map(|wrong| wrong.unit));
    units.dedup();
    units
}

pub fn name_faults(verified: &Verified) {
    for WrongUnit { unit, recorded, recounted, path, right_in, .. } in &verified.wrong {
        let remedy = match right_in {
            Some(right) => format!("that count, in {right:?}, is right, so delete the other line"),
            None => "delete its line, and resume the count".into(),
        };
        streams::error(format_args!(
            "unit {unit} is {recorded} in {path:?}, but {recounted} when counted again; {remedy}"
        ));
    }
    if let Some(first) = verified.undecided.first() {
        streams::warn(format_args!(
            "the files hold two counts for {} that this run did not check, from unit {first} on",
            counted(verified.undecided.len(), "unit")
        ));
    }
}

pub fn text(verified: &Verified, is_finished: bool) -> String {
    let mut text = format!(
        "{}{} checked, {} wrong, seed {}",
        if is_finished { "" } else { "unfinished: " },
        counted(verified.units_checked, "unit"),
        grouped(wrong_units(verified).len()),
        verified.seed
    );
    text.extend(verified.wrong.iter().map(|WrongUnit { unit, recorded, recounted, .. }| {
        format!("\nunit {unit}: recorded {recorded}, recounted {recounted}")
    }));
    text
}

/// How much was checked, and what that rules out.
pub fn coverage(verified: &Verified) -> String {
    let share = |share: f64| human::percent_showing(share, share / 10.0);
    let mut text = format!(
        "checked {} of {} in {}; the job has {}",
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
    match verified.ruled_out_share {
        Some(0.0) => text += "\nevery recorded unit is confirmed",
        Some(fault) => {
            // Rounded up, to two digits, so that it claims no more than was shown.
            let decimals = (-(100.0 * fault).log10().floor() + 1.0).max(0.0);
            let percent = (100.0 * fault * 10f64.powf(decimals)).ceil() / 10f64.powf(decimals);
            text += &format!(
                "\na fault in {percent:.*}% of that work would have been seen with 95% confidence",
                decimals as usize
            );
        }
        None => {}
    }
    text
}

pub fn why_nothing(verified: &Verified) -> &'static str {
    match (verified.units_recorded, verified.finished) {
        (0, _) => "nothing was checked: the files hold no finished unit",
        (_, true) => "nothing was checked: this shard has no units, so use fewer shards",
        (_, false) => "nothing was checked: the audit was stopped before its first unit was done",
    }
}

pub fn row(verified: &Verified, is_finished: bool) -> Row {
    let wrong = wrong_units(verified);
    Row::default()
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
}
