//! The fields of a count's report.

use std::path::{self, Path};

use nq_par::Outcome;

use crate::counting::job::StagesArgs;
use crate::counting::report;
use crate::counting::rows::Row;
use crate::counting::set_if::SetIf;

/// `file` is the one that holds the work once the run has ended.
pub fn row(outcome: &Outcome, stages: &StagesArgs, file: Option<&Path>) -> Row {
    let tally = &outcome.tally;
    let mut row = report::row(tally)
        .with("simd", outcome.simd.to_string())
        .with("threads", outcome.threads)
        .with_seconds("seconds", outcome.elapsed.as_secs_f64());
    if stages.unique || tally.unique.is_some() {
        row = report::with_unique(row, tally);
    }
    if stages.cross_check || tally.cross_check.is_some() {
        row = row
            .with("cross_check_engine", tally.cross_check.map(|second| second.engine.to_string()))
            .with_count("cross_check_count", tally.cross_check.map(|second| second.count));
    }
    // An absolute path cannot pass for a formula in a spreadsheet.
    let file = file.and_then(|file| path::absolute(file).ok());
    let row = report::with_units(row, tally)
        .set_if(tally.row_set(), |row, rows| row.with("row_set", format!("{rows:#x}")))
        .set_if(tally.shard, |row, shard| {
            row.with("shard", shard.index()).with("shards", shard.of())
        })
        .with("steps", outcome.steps)
        .with_seconds("list_seconds", outcome.list_time.as_secs_f64())
        .with("checkpoint", file.map(|file| file.to_string_lossy().into_owned()))
        .with("units_counted", outcome.effort.units_counted);
    report::with_problem(row, tally.problem())
}
