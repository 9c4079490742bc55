//! The state of a campaign: its live runs, its audits, and then the whole.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, SystemTime};

use nq_par::{AuditStatus, CampaignStatus, Sample, Status};
use os_display::Quotable;

use super::file;
use crate::command_line::CommandLine;
use crate::counting::report;
use crate::counting::rows::{Row, Rows};
use crate::exit::Failure;
use crate::human::{self, counted, grouped};
use crate::streams;

/// With the lines of the whole, this fills a screen of 24.
const MOST_LIVE_RUNS_SHOWN: usize = 12;

/// A directory of no more files than this is shown file by file, if they are not a campaign's own.
const FEW_FILES: usize = 3;

/// A person gets one screen. A program gets a line for each file and each audit before the whole.
pub fn print(directory: &Path, status: &CampaignStatus, rows: &mut Rows) -> Result<(), Failure> {
    if rows.is_text() {
        return streams::print(lines(directory, status).join("\n"));
    }
    for (path, file_status) in &status.files {
        rows.print("", file::row(path, file_status))?;
    }
    let directory = path::absolute(directory).unwrap_or_else(|_| directory.into());
    for audit in &status.audits {
        rows.print("", audit_row(&directory, status, audit))?;
    }
    rows.print("", whole_row(&directory, status))
}

fn live_runs(status: &CampaignStatus) -> Vec<&Status> {
    status.files.iter().map(|(_, file)| file).filter(|file| file.running.is_some()).collect()
}

fn lines(directory: &Path, status: &CampaignStatus) -> Vec<String> {
    let (tally, live) = (&status.tally, live_runs(status));
    let mut lines = Vec::new();
    if status.files.len() <= FEW_FILES && status.files.iter().all(|(_, file)| !file.in_campaign) {
        lines.extend(status.files.iter().map(|(path, file)| file::text(path, file)));
    } else {
        lines.extend(live.iter().take(MOST_LIVE_RUNS_SHOWN).map(|file| live_run(file)));
        let more = live.len().saturating_sub(MOST_LIVE_RUNS_SHOWN);
        lines.extend(
            (more > 0).then(|| format!("and {} more, which --format json lists", grouped(more))),
        );
    }
    lines.extend(unfinished_stages(status));
    lines.extend(status.audits.iter().map(|audit| {
        let (done, total) = (grouped(audit.units_done), grouped(audit.units_total));
        format!("{}: {done} of {total} counted again", file::audit_in_words(audit))
    }));

    let state = if tally.is_finished() { "finished" } else { "unfinished" };
    let (files, live) = (counted(status.files.len(), "file"), counted(live.len(), "live run"));
    lines.push(format!(
        "{}: {}, {state}, {files}, {live}",
        directory.maybe_quote(),
        report::subject(tally)
    ));
    if !status.units_in_doubt.is_empty() {
        let mend = CommandLine::of("mend").with_file(directory);
        lines.push(format!(
            "  {} in doubt; to settle that: {mend}",
            counted(status.units_in_doubt.len(), "unit")
        ));
    }
    if !tally.is_finished() {
        lines
            .push(format!("  to go on: {}", CommandLine::of_a_count().with("campaign", directory)));
    }
    if let Some((left, end)) = status.remaining.zip(end_time(status)) {
        lines.push(format!(
            "  at the pace of the live runs it ends in {}, at {end}",
            human::roughly(left)
        ));
    }
    let left = status.core_time_left.map(|left| format!(", and about {} left", core_hours(left)));
    lines.push(format!(
        "  {}; {} core-hours done{}",
        file::units_in_words(tally.fraction_done(), tally),
        core_hours(tally.core_time),
        left.unwrap_or_default()
    ));
    lines
}

/// The later stages of `--unique` and `--cross-check` that a run has left unfinished, each once.
fn unfinished_stages(status: &CampaignStatus) -> BTreeSet<String> {
    let stopped = status.files.iter().filter(|(_, file)| file.tally.stopped_in.is_some());
    let line = |(path, file): &(PathBuf, Status)| {
        let command =
            file::resume_command(path, file).map(|command| format!("; to go on: {command}"));
        report::what_is_done(&file.tally) + &command.unwrap_or_default()
    };
    stopped.map(line).collect()
}

fn live_run(status: &Status) -> String {
    let host =
        status.running.as_ref().and_then(|run| run.host.as_deref()).unwrap_or("some machine");
    let work = status
        .audit
        .as_ref()
        .map_or("counting".into(), |audit| format!("auditing by {}", audit.method));
    let shard = status.tally.shard.map_or("the whole".into(), |shard| format!("shard {shard}"));
    let left = file::time_left(status).map(|left| format!(", {} left", human::roughly(left)));
    let done = human::percent(file::fraction_done(status));
    format!("running on {host}: {work} {shard}, {done}{}", left.unwrap_or_default())
}

fn core_hours(time: Duration) -> String {
    match time.as_secs_f64() / 3600.0 {
        hours @ ..100.0 => format!("{hours:.2}"),
        hours => grouped(format_args!("{hours:.0}")),
    }
}

/// In UTC. `None` if it is unknown, or past the years that a date can show.
fn end_time(status: &CampaignStatus) -> Option<String> {
    const A_THOUSAND_YEARS: Duration = Duration::from_secs(1000 * 365 * 86_400);
    let left = status.remaining.filter(|&left| left < A_THOUSAND_YEARS)?;
    Some(humantime::format_rfc3339_seconds(SystemTime::now() + left).to_string())
}

fn audit_row(directory: &Path, status: &CampaignStatus, audit: &AuditStatus) -> Row {
    let AuditStatus { units_done, units_total, .. } = *audit;
    let sample = if let Some(Sample::Random(units)) = audit.sample { Some(units) } else { None };
    file::blank_row(&status.tally)
        .with("campaign", directory.to_string_lossy())
        .with("method", audit.method.to_string())
        .with("sample", sample)
        .with("seed", sample.and(audit.seed))
        .with("units_done", units_done)
        .with("units_total", units_total)
        .with(
            "fraction_done",
            if units_total == 0 { 1.0 } else { units_done as f64 / units_total as f64 },
        )
        .with("finished", units_done == units_total)
        .with("core_seconds", ())
}

fn whole_row(directory: &Path, status: &CampaignStatus) -> Row {
    let is_finished = status.tally.is_finished();
    let core_time_left = status.core_time_left.or(is_finished.then_some(Duration::ZERO));
    let resume = CommandLine::of_a_count().with("campaign", directory);
    file::blank_row(&status.tally)
        .with("campaign", directory.to_string_lossy())
        .with("files", status.files.len())
        .with("live_runs", live_runs(status).len())
        .with("units_in_doubt", status.units_in_doubt.len())
        .with_seconds("core_seconds_left", core_time_left.map(|left| left.as_secs_f64()))
        .with_seconds("seconds_left", status.remaining.map(|left| left.as_secs_f64()))
        .with("ends_at", end_time(status))
        .with("resume", (!is_finished).then(|| resume.to_string()))
}
