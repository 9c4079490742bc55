//! `nq-par count --by`: prints a table of counts.

use std::collections::BTreeSet;

use clap::ValueEnum;
use nq_par::{Breakdown, By, Quantity, Verdict};
use serde_json::Value;

use super::report;
use super::table::{Format, Row, Table};
use crate::exit::Failure;
use crate::human::{self, counted};
use crate::streams;

/// The formats of every command that counts, and one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum CountFormat {
    Text,
    Json,
    Csv,
    Svg,
}

impl CountFormat {
    pub fn table(self, by: Option<By>, is_range: bool) -> Result<Table, Failure> {
        let format = match self {
            CountFormat::Svg if by != Some(By::Square) || is_range => {
                return Err(Failure::new(
                    "--format svg is the heat map of one board\n\
                     give one size and --by square, or choose text, json or csv",
                ));
            }
            CountFormat::Text | CountFormat::Svg => Format::Text,
            CountFormat::Json => Format::Json,
            CountFormat::Csv => Format::Csv,
        };
        Ok(Table::new(format, is_range))
    }

    pub fn print(self, breakdown: &Breakdown, table: &mut Table) -> Result<(), Failure> {
        let Breakdown { by, n, rows, .. } = breakdown;
        let start = || Row::default().with("n", *n).with("by", by.to_string());
        let check = breakdown.verdict().to_string();
        let words = |row: &Vec<u128>| Vec::from_iter(row.iter().map(u128::to_string));
        match self {
            CountFormat::Svg => streams::write_results(|out| breakdown.write_svg(out)),
            CountFormat::Text => {
                rows.iter().try_for_each(|row| streams::print(words(row).join(" ")))
            }
            CountFormat::Json => {
                let counts: Value = if *by == By::Square {
                    rows.iter().map(words).collect()
                } else {
                    words(&rows[0]).into()
                };
                let row = start().with("counts", counts).with_count("count", breakdown.count());
                let row = row.with("complete", true).with("check", check);
                table.print("", row.with_seconds("seconds", breakdown.elapsed.as_secs_f64()))
            }
            // A line for each number, which is what a spreadsheet can pivot.
            CountFormat::Csv => rows.iter().zip(1..).try_for_each(|(counts, row)| {
                counts.iter().enumerate().try_for_each(|(index, &count)| {
                    let place = match by {
                        By::Depth => start().with("depth", index),
                        _ => start().with("row", row).with("column", index + 1),
                    };
                    table.print("", place.with_count("count", count).with("check", &*check))
                })
            }),
        }
    }
}

/// Reports every failed check as an error, and says whether there was one.
pub fn raise_mismatches(breakdown: &Breakdown) -> bool {
    report::raise_failed(breakdown.n, &breakdown.checks, "do not use this table");
    breakdown.verdict() == Verdict::Mismatch
}

/// The table for a person.
pub fn summary(breakdown: &Breakdown) -> String {
    let Breakdown { by, n, checks, elapsed, .. } = breakdown;
    let result =
        counted(breakdown.count(), "solution") + &report::agreement(checks, Quantity::Count);
    let mut summary = format!("n = {n}, by {by}: {result} ({})", human::time(*elapsed));
    if breakdown.verdict() != Verdict::Mismatch {
        let others = checks.iter().filter(|check| check.quantity != Quantity::Count);
        let lines = others.map(|check| format!("\n  {} matches {}", check.quantity, check.source));
        summary.extend(lines.collect::<BTreeSet<_>>());
    }
    summary
}
