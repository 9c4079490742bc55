//! The state of one file, in words and in fields.

use std::path::{self, Path};
use std::time::Duration;

use nq_par::{AuditStatus, Sample, Status, Tally};
use os_display::Quotable;

use crate::command_line::CommandLine;
use crate::counting::report;
use crate::counting::rows::Row;
use crate::counting::saving::for_any_size;
use crate::human::{self, counted, grouped};

/// A live run also knows of its units in flight.
pub fn fraction_done(status: &Status) -> f64 {
    // What it says is of its present stage, which may be a later one.
    let live = status.running.as_ref().and_then(|run| run.fraction);
    status.tally.fraction_done().max(live.unwrap_or(0.0))
}

/// Zero, if the file server's clock is ahead of ours.
fn age(status: &Status) -> Duration {
    status.saved.elapsed().unwrap_or_default()
}

pub fn time_left(status: &Status) -> Option<Duration> {
    status.running.as_ref()?.remaining
}

/// Such as `the rerun audit of 3,000 units`.
pub fn audit_in_words(audit: &AuditStatus) -> String {
    let units = match (audit.sample, audit.seed) {
        (Some(Sample::All), _) => " of all units".into(),
        (Some(Sample::Random(units)), Some(seed)) => {
            format!(" of {} with seed {seed}", counted(units, "unit"))
        }
        _ => String::new(),
    };
    format!("the {} audit{units}", audit.method)
}

/// Such as `12.5%, 3 of 24 units`.
pub fn units_in_words(fraction: f64, tally: &Tally) -> String {
    let percent = human::percent_showing(fraction, fraction / 10.0);
    format!("{percent}, {} of {}", grouped(tally.units_done), counted(tally.units_total, "unit"))
}

pub fn text(file: &Path, status: &Status) -> String {
    let tally = &status.tally;
    let state = match &status.running {
        Some(run) => match (&run.host, run.process) {
            (Some(host), Some(process)) => format!("running on {host} as process {process}"),
            _ => "running".into(),
        },
        None if tally.is_finished() => "finished, not running".into(),
        None => "not running".into(),
    };
    let audit = status.audit.as_ref().map(|audit| format!(", {}", audit_in_words(audit)));
    let mut text = format!(
        "{}: {}{}, {state}\n  {}, last saved {} ago",
        file.maybe_quote(),
        report::subject(tally),
        audit.unwrap_or_default(),
        units_in_words(fraction_done(status), tally),
        human::time(age(status)),
    );
    if tally.stopped_in.is_some() {
        text += &format!("\n  {}", report::what_is_done(tally));
    }
    match (time_left(status), status.core_time_left) {
        (Some(left), _) => text += &format!("\n  time left: {}", human::roughly(left)),
        (_, Some(left)) => {
            text += &format!("\n  time left: {} on one thread", human::roughly(left))
        }
        (None, None) => {}
    }
    if !tally.is_finished() {
        let when = if status.running.is_some() { " once it has stopped" } else { "" };
        let how = resume_command(file, status).map_or_else(
            || match status.in_campaign {
                true => "copy this file into its campaign, and go on there".into(),
                false => "give this file as --checkpoint to the same verify".into(),
            },
            |command| command.to_string(),
        );
        text += &format!("\n  to resume{when}: {how}");
    }
    text
}

/// `None` where the file does not know enough: which files an audit is of, or from which campaign
/// some work was rescued.
pub fn resume_command(file: &Path, status: &Status) -> Option<CommandLine> {
    let (tally, problem) = (&status.tally, status.tally.problem());
    let with_request = |command: CommandLine| {
        (command.with_any("shard", tally.shard))
            .with_switch("unique", status.unique)
            .with_switch("cross-check", status.cross_check)
    };
    if status.in_campaign {
        let stem = status.audit.as_ref().map_or("count".into(), |audit| audit.method.to_string());
        let is_in_place = file.file_name()?.to_string_lossy().starts_with(&stem);
        let directory = file.parent().filter(|_| is_in_place)?;
        let directory = if directory.as_os_str().is_empty() { Path::new(".") } else { directory };
        let command = match &status.audit {
            None => CommandLine::of_a_count(),
            Some(audit) => audit_command(audit)?,
        };
        return Some(with_request(command.with("campaign", directory)));
    }
    if status.audit.is_some() {
        return None;
    }
    // The flags of a range have to name the problem of its later sizes, and the file does not say
    // which queens were given.
    let range =
        status.last_size.filter(|_| !tally.is_constrained()).zip(for_any_size(file, tally.n()));
    let Some((last, name)) = range else {
        return Some(CommandLine::of_a_count().with("checkpoint", file));
    };
    let command = (CommandLine::of_a_count().with("n", format!("{}..{last}", tally.n())))
        .with_any("leaper", problem.rules().leaper)
        .with_switch("torus", problem.rules().torus)
        .with_any("symmetric", problem.turn())
        .with_any("row-set", problem.row_set().map(|rows| format!("{rows:#x}")))
        .with_any("by", problem.by());
    Some(with_request(command).with("checkpoint", name))
}

fn audit_command(audit: &AuditStatus) -> Option<CommandLine> {
    let command = CommandLine::of("verify").with("method", audit.method.to_string());
    Some(match audit.sample? {
        Sample::Random(units) => {
            command.with("sample", units.to_string()).with_any("seed", audit.seed)
        }
        _ => command.with_switch("all", true),
    })
}

pub fn row(file: &Path, status: &Status) -> Row {
    let (tally, run) = (&status.tally, status.running.as_ref());
    // An absolute path cannot pass for a formula in a spreadsheet.
    let file = path::absolute(file).unwrap_or_else(|_| file.into());
    let resume = resume_command(&file, status).filter(|_| !tally.is_finished());
    blank_row(tally)
        .with("checkpoint", file.to_string_lossy())
        .with("running", run.is_some())
        .with("host", run.and_then(|run| run.host.clone()))
        .with("process", run.and_then(|run| run.process))
        .with("fraction_done", fraction_done(status))
        .with_seconds("seconds_since_save", age(status).as_secs_f64())
        .with_seconds("seconds_left", time_left(status).map(|left| left.as_secs_f64()))
        .with_seconds("core_seconds_left", status.core_time_left.map(|left| left.as_secs_f64()))
        .with("resume", resume.map(|command| command.to_string()))
        .with("method", status.audit.as_ref().map(|audit| audit.method.to_string()))
        .with("seed", status.audit.as_ref().and_then(|audit| audit.seed))
}

/// Every field that a line of `status` can have, in one order, since CSV has one header for all.
/// Those that a tally gives are filled in.
pub fn blank_row(tally: &Tally) -> Row {
    const FIELDS: &str = "checkpoint n row_set shard shards running host process finished \
        fraction_done seconds_since_save seconds_left core_seconds_left plan units_done units_total \
        core_seconds resume leaper torus symmetric by open stage_units_done stage_units_total method \
        seed sample campaign files live_runs ends_at units_in_doubt";
    let blank = FIELDS.split_whitespace().fold(Row::default(), |row, name| row.with(name, ()));
    let row = (blank.with("n", tally.n()))
        .with("shard", tally.shard.map(|shard| shard.index()))
        .with("shards", tally.shard.map(|shard| shard.of()))
        .with("finished", tally.is_finished())
        .with("fraction_done", tally.fraction_done())
        .with("stage_units_done", tally.stage_units.map(|(done, _)| done))
        .with("stage_units_total", tally.stage_units.map(|(_, total)| total));
    report::with_problem(report::with_units(row, tally), tally.problem())
}
