//! Prints the answer of `count` or `merge`: a number, a table, or how far it has got.

use clap::ValueEnum;
use nq_par::{Breakdown, By, Tally};
use serde_json::Value;

use super::report;
use super::rows::{Format, Row, Rows};
use crate::exit::Failure;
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
    pub fn check(self, by: Option<By>, is_one_whole_board: bool) -> Result<(), Failure> {
        if self == CountFormat::Svg && (by != Some(By::Square) || !is_one_whole_board) {
            return Err(Failure::new(
                "--format svg is the heat map of one board\n\
                 give one size and --by square, with no shard, or choose text, json or csv",
            ));
        }
        Ok(())
    }
}

/// The answers of one command: one for each size.
pub struct Answers {
    format: CountFormat,
    is_range: bool,
    rows: Rows,
}

impl Answers {
    pub fn new(format: CountFormat, is_range: bool) -> Answers {
        let of_rows = match format {
            CountFormat::Text | CountFormat::Svg => Format::Text,
            CountFormat::Json => Format::Json,
            CountFormat::Csv => Format::Csv,
        };
        Answers { format, is_range, rows: Rows::new(of_rows, is_range) }
    }

    /// `remarks` follow the text of an answer that is no whole table.
    pub fn print(&mut self, tally: &Tally, remarks: &str, row: Row) -> Result<(), Failure> {
        if let Some(table) = tally.table() {
            return self.print_table(&table, tally, row);
        }
        // A line that is not part of a table would spoil a picture, or the columns of earlier sizes.
        let would_spoil = self.format == CountFormat::Svg || self.rows.has_columns();
        if tally.problem().by().is_some() && tally.shard.is_none() && would_spoil {
            return Ok(());
        }
        let is_a_term = tally.is_finished() && tally.shard.is_none();
        self.rows.print(&self.line(&(report::text(tally) + remarks), tally.n(), is_a_term), row)
    }

    /// For a count that a stop ended before it knew anything.
    pub fn print_stopped_reading(&mut self, n: usize) {
        if !self.rows.has_columns() && self.format != CountFormat::Svg {
            let text = self.line("unfinished: stopped while reading the checkpoint", n, false);
            let _ = self.rows.print(&text, Row::default().with("n", n).with("complete", false));
        }
    }

    /// A range prints a b-file, in which a size without its whole value is a comment.
    fn line(&self, result: &str, n: usize, is_a_term: bool) -> String {
        match (self.is_range, is_a_term) {
            (false, _) => result.into(),
            (true, true) => format!("{n} {result}"),
            (true, false) => format!("# {n} {result}"),
        }
    }

    fn print_table(&mut self, table: &Breakdown, tally: &Tally, row: Row) -> Result<(), Failure> {
        let words = |row: &Vec<u128>| Vec::from_iter(row.iter().map(u128::to_string));
        match self.format {
            CountFormat::Svg => streams::write_results(|out| table.write_svg(out)),
            CountFormat::Text => {
                table.rows.iter().try_for_each(|row| streams::print(words(row).join(" ")))
            }
            CountFormat::Json => {
                let counts: Value = match table.by {
                    By::Square => table.rows.iter().map(words).collect(),
                    _ => words(&table.rows[0]).into(),
                };
                self.rows.print("", row.with("counts", counts))
            }
            CountFormat::Csv => self.print_each_number(table, tally),
        }
    }

    /// A line for each number is what a spreadsheet can pivot.
    fn print_each_number(&mut self, table: &Breakdown, tally: &Tally) -> Result<(), Failure> {
        let check = table.verdict().to_string();
        for (counts, row) in table.rows.iter().zip(1..) {
            for (index, &count) in counts.iter().enumerate() {
                let start = Row::default().with("n", table.n).with("by", table.by.to_string());
                let place = match table.by {
                    By::Depth => start.with("depth", index),
                    _ => start.with("row", row).with("column", index + 1),
                };
                let line = place.with_count("count", count).with("check", &*check);
                self.rows.print("", report::with_problem_only(line, tally.problem()))?;
            }
        }
        Ok(())
    }
}
