//! A tally in words and in fields. `count` and `merge` both end here, so they print alike.

use std::collections::BTreeSet;

use nq_par::{Check, Problem, Quantity, Stage, Tally, VERSION};

use super::rows::Row;
use super::set_if::SetIf;
use crate::human::{self, counted, grouped};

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

pub fn what_is_done(tally: &Tally) -> String {
    let (done, total) = tally.stage_units.unwrap_or_default();
    match tally.stopped_in {
        Some(Stage::CrossCheck) => {
            format!("counted, but not cross-checked: {done} of {total} units")
        }
        Some(_) => format!("counted, but not up to symmetry: {done} of {total} units of a turn"),
        None => format!(
            "{} of {} units, {} of the work",
            tally.units_done,
            tally.units_total,
            human::percent(tally.fraction_done())
        ),
    }
}

/// The first fields of every tally.
pub fn row(tally: &Tally) -> Row {
    let count = tally.count().filter(|_| tally.is_finished());
    let row = Row::default()
        .with("n", tally.n())
        .with_count("count", count)
        .with_count("partial", count.is_none().then_some(tally.partial))
        .with("complete", count.is_some())
        .with("check", tally.verdict().to_string())
        .with("engine", tally.engine.to_string());
    with_rules(row, tally.problem())
}

fn with_rules(row: Row, problem: &Problem) -> Row {
    row.set_if(problem.rules().leaper, |row, leaper| row.with("leaper", leaper.to_string()))
        .set_if(problem.rules().torus.then_some(true), |row, torus| row.with("torus", torus))
        .set_if(problem.turn(), |row, turn| row.with("symmetric", turn.to_string()))
}

/// The fields with which every report ends: its problem's, and the program's version.
pub fn with_problem(row: Row, problem: &Problem) -> Row {
    with_problem_only(row, problem).with("version", VERSION)
}

/// All that sets a problem apart from the plain board. A field that the row has keeps its place.
pub fn with_problem_only(row: Row, problem: &Problem) -> Row {
    with_rules(row, problem)
        .set_if(problem.row_set(), |row, rows| row.with("row_set", format!("{rows:#x}")))
        .set_if(problem.by(), |row, by| row.with("by", by.to_string()))
        .set_if(problem.constraints_in_hex(), |row, open| row.with("open", open))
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

/// Such as `n = 26, torus`.
pub fn problem_in_words(problem: &Problem) -> String {
    let mut words = format!("n = {}", problem.n());
    words.extend(problem.constraints_in_hex().map(|_| " with constraints"));
    words.extend(problem.rules().leaper.map(|leaper| format!(", leaper {leaper}")));
    words.extend(problem.rules().torus.then_some(", torus"));
    words.extend(problem.turn().map(|turn| format!(", symmetric by a {turn}")));
    words.extend(problem.row_set().map(|rows| format!(", row set {rows:#x}")));
    words.extend(problem.by().map(|by| format!(", by {by}")));
    words
}

/// What was counted, such as `n = 26, shard 3/8`.
pub fn subject(tally: &Tally) -> String {
    let shard = tally.shard.map(|shard| format!(", shard {shard}"));
    problem_in_words(tally.problem()) + &shard.unwrap_or_default()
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
    if tally.problem().by().is_some() && checks.iter().all(Check::passed) {
        let others = checks.iter().filter(|check| check.quantity != Quantity::Count);
        let lines = others.map(|check| format!("\n  {} matches {}", check.quantity, check.source));
        summary.extend(BTreeSet::from_iter(lines));
    }
    summary
}

fn agreement(checks: &[Check], quantity: Quantity) -> String {
    let relevant = checks.iter().filter(|check| check.quantity == quantity);
    let verb = |check: &Check| if check.passed() { "matches" } else { "DOES NOT MATCH" };
    let words: String =
        relevant.map(|check| format!(", {} {}", verb(check), check.source)).collect();
    if words.is_empty() { ", no published value to compare with".into() } else { words }
}

/// An error's message for every check that the tally fails.
pub fn failed_checks(tally: &Tally) -> Vec<String> {
    let (n, checks) = (tally.n(), tally.checks());
    let failed = checks.iter().filter(|check| !check.passed());
    let failed = failed.map(|Check { quantity, computed, expected, source, .. }| {
        format!(
            "MISMATCH at n = {n}: {quantity} is {computed}, but {source} gives {expected}\n\
             do not use this result; `nq-par verify --all` finds the wrong units of a checkpoint's count"
        )
    });
    let indivisible = tally.unique.filter(|unique| unique.classes.is_none()).map(|_| {
        format!("MISMATCH at n = {n}: the sum in Burnside's lemma does not divide by 8, so a count is wrong")
    });
    failed.chain(indivisible).collect()
}
