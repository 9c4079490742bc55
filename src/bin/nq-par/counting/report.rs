//! A tally in words and in fields. `count` and `merge` both end here, so they print alike.

use nq_par::{Check, Quantity, Stage, Tally, Verdict};

use super::job::SetIf;
use super::table::Row;
use crate::human::{self, counted, grouped};
use crate::streams;

/// The text result. Only a finished, whole count is a bare number.
pub fn text(tally: &Tally) -> String {
    let partial = tally.partial;
    if !tally.is_finished() {
        return format!("unfinished: {}", what_is_done(tally));
    }
    match tally.unique.map(|unique| unique.classes) {
        None if tally.shard.is_some() => format!("partial {partial}"),
        None => partial.to_string(),
        Some(Some(classes)) => classes.to_string(),
        Some(None) => format!("inconsistent: {partial} solutions in all"),
    }
}

fn what_is_done(tally: &Tally) -> String {
    match tally.stopped_in {
        Some(Stage::CrossCheck) => "counted, but not cross-checked".into(),
        Some(_) => "counted, but not up to symmetry".into(),
        None => format!(
            "{} of {} units, {} of the work",
            tally.units_done,
            tally.units_total,
            human::percent(tally.fraction_done())
        ),
    }
}

/// The fields that every tally has, up to the engine's name, and then any rules.
pub fn row(tally: &Tally) -> Row {
    let count = tally.count().filter(|_| tally.is_finished());
    Row::default()
        .with("n", tally.n())
        .with_count("count", count)
        .with_count("partial", count.is_none().then_some(tally.partial))
        .with("complete", count.is_some())
        .with("check", tally.verdict().to_string())
        .with("engine", tally.engine.to_string())
        .set_if(tally.rules().leaper, |row, leaper| row.with("leaper", leaper.to_string()))
        .set_if(tally.rules().torus.then_some(true), |row, torus| row.with("torus", torus))
        .set_if(tally.symmetric(), |row, turn| row.with("symmetric", turn.to_string()))
}

pub fn with_units(row: Row, tally: &Tally) -> Row {
    row.with("plan", tally.plan.as_str())
        .with("units_done", tally.units_done)
        .with("units_total", tally.units_total)
        .with_seconds("core_seconds", tally.core_time.as_secs_f64())
}

pub fn with_unique(row: Row, tally: &Tally) -> Row {
    row.with_count("unique", tally.unique.and_then(|unique| unique.classes))
        .with_count("half_turn", tally.unique.map(|unique| unique.half_turn))
        .with_count("quarter_turn", tally.unique.map(|unique| unique.quarter_turn))
}

/// What was counted, such as `n = 26, shard 3/8`.
pub fn subject(tally: &Tally) -> String {
    let mut subject = format!("n = {}", tally.n());
    subject.extend(tally.is_constrained().then_some(" with constraints"));
    subject.extend(tally.rules().leaper.map(|leaper| format!(", leaper {leaper}")));
    subject.extend(tally.rules().torus.then_some(", torus"));
    subject.extend(tally.symmetric().map(|turn| format!(", symmetric by a {turn}")));
    subject.extend(tally.row_set().map(|rows| format!(", row set {rows:#x}")));
    subject.extend(tally.shard.map(|shard| format!(", shard {shard}")));
    subject
}

/// The result for a person, with `how` it was reached.
pub fn summary(tally: &Tally, how: &str) -> String {
    let checks = tally.checks();
    let result = match tally.count() {
        Some(count) => counted(count, "solution") + &agreement(&checks, Quantity::Count),
        None if tally.is_finished() => format!("partial sum {}", grouped(tally.partial)),
        None => format!("unfinished, {}", what_is_done(tally)),
    };
    let mut summary = format!("{}: {result} ({how})", subject(tally));
    if let Some(unique) = tally.unique {
        let lines = [
            (unique.classes, "up to symmetry", Quantity::Unique),
            (Some(unique.half_turn), "unchanged by a half turn", Quantity::HalfTurn),
            (Some(unique.quarter_turn), "unchanged by a quarter turn", Quantity::QuarterTurn),
        ];
        summary.extend(lines.into_iter().filter_map(|(count, kind, quantity)| {
            Some(format!("\n  {} {kind}{}", grouped(count?), agreement(&checks, quantity)))
        }));
    }
    summary
}

pub fn agreement(checks: &[Check], quantity: Quantity) -> String {
    let relevant = checks.iter().filter(|check| check.quantity == quantity);
    let verb = |check: &Check| if check.passed() { "matches" } else { "DOES NOT MATCH" };
    let words: String =
        relevant.map(|check| format!(", {} {}", verb(check), check.source)).collect();
    if words.is_empty() { ", no published value to compare with".into() } else { words }
}

pub fn raise_failed(n: usize, checks: &[Check], remedy: &str) {
    for Check { quantity, computed, expected, source, .. } in
        checks.iter().filter(|check| !check.passed())
    {
        streams::error(format_args!(
            "MISMATCH at n = {n}: {quantity} is {computed}, but {source} gives {expected}\n{remedy}"
        ));
    }
}

/// Reports every failed check as an error, and says whether there was one.
pub fn raise_mismatches(tally: &Tally) -> bool {
    let n = tally.n();
    let remedy =
        "do not use this result; `nq-par verify --all` finds the wrong units of a checkpoint";
    raise_failed(n, &tally.checks(), remedy);
    if tally.unique.is_some_and(|unique| unique.classes.is_none()) {
        streams::error(format_args!(
            "MISMATCH at n = {n}: the sum in Burnside's lemma does not divide by 8, so a count is \
             wrong"
        ));
    }
    tally.verdict() == Verdict::Mismatch
}
