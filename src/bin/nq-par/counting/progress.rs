//! Shows a job's events on standard error: a bar or a log for progress, and lines for the rest.

use std::fmt::Display;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use nq_par::{Counted, Error, Event, Progress, Stage};

use super::rows::Row;
use crate::args::{ProgressArgs, ProgressMode, QuietArg};
use crate::exit::Failure;
use crate::human::{self, counted, grouped};
use crate::streams;

/// The log's lines start this early, and their gaps double up to [`LONGEST_LOG_GAP`].
const FIRST_LOG_LINE: Duration = Duration::from_secs(2);
const LONGEST_LOG_GAP: Duration = Duration::from_secs(600);

/// An estimate of the usual length logs nothing.
const FIRST_ESTIMATE_LINE: Duration = Duration::from_secs(15);

/// A run that will outlast this says so, once it has run for [`FORECAST_AFTER`].
const LONG_RUN: Duration = Duration::from_secs(3600);
const FORECAST_AFTER: Duration = Duration::from_secs(20);

/// A run says so if it gets less than this share of its cores.
const CROWDED: f64 = 0.7;

/// The percentage has enough decimals not to stand still for longer.
const STILL: Duration = Duration::from_secs(5);

const JSON_GAP: Duration = Duration::from_secs(1);

const SAVE_WARNING_GAP: Duration = Duration::from_secs(60);

const BAR_STEPS: u64 = 10_000;

pub struct Reporter<'a> {
    mode: ProgressMode,
    quiet: &'a QuietArg,
    /// What is being worked on, such as `n = 20`.
    subject: String,
    /// Made at the first report of unfinished work, so that a short job never flickers.
    bar: Option<ProgressBar>,
    next_log_line: Duration,
    has_forecast: bool,
    has_told_of_crowding: bool,
    last_save_warning: Option<Instant>,
    created: Instant,
}

impl<'a> Reporter<'a> {
    pub fn new(args: &'a ProgressArgs, subject: impl Display) -> Result<Self, Failure> {
        Ok(Reporter {
            mode: args.mode()?,
            quiet: &args.quiet,
            subject: subject.to_string(),
            bar: None,
            next_log_line: FIRST_LOG_LINE,
            has_forecast: false,
            has_told_of_crowding: false,
            last_save_warning: None,
            created: Instant::now(),
        })
    }

    pub fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Began(stage) => self.begin(stage),
            Event::Progress(progress) => self.advance(&progress),
            Event::Resumed { path, units_done, units_total, .. } => self.note(format_args!(
                "{path:?} holds {} of {}",
                grouped(units_done),
                counted(units_total, "unit")
            )),
            Event::Damaged { path, lines, first_line, .. } => self.warn(format_args!(
                "{path:?} has {}, from line {first_line}; a unit without a sound line counts as \
                 missing",
                counted(lines, "torn or damaged line")
            )),
            Event::Unlocked { path, .. } => self.warn(format_args!(
                "the file system cannot lock {path:?}; see that no other run saves to it"
            )),
            Event::Autosaving { path, .. } => {
                self.note(format_args!("this is a long run, so it now saves to {path:?}"));
            }
            Event::Differs { unit, .. } if self.created.elapsed() >= FIRST_LOG_LINE => {
                self.warn(format_args!(
                    "unit {unit} differs when counted again; the audit goes on"
                ));
            }
            Event::PassedOver { path, fault, .. } => {
                self.warn(format_args!("passing over {path:?}, which {fault}"));
            }
            Event::Disputed { unit, counts, .. } => {
                for Counted { count, path, run, .. } in counts {
                    let run = run
                        .as_ref()
                        .map_or("a machine that it does not name".into(), |run| run.to_string());
                    self.warn(format_args!(
                        "unit {unit} is in dispute: {path:?} has {count}, counted on {run}"
                    ));
                }
            }
            Event::LongUnits { longest, .. } => self.warn(format!(
                "{}: a unit takes up to {} on one core, and a stop loses the unfinished ones",
                self.subject,
                human::roughly(longest)
            )),
            Event::SaveFailed(error) => self.warn_of_failed_save(error),
            Event::SaveRecovered => {
                self.last_save_warning = None;
                self.warn("saving works again, and all finished work is saved");
            }
            _ => {}
        }
    }

    fn warn_of_failed_save(&mut self, error: &Error) {
        if self.last_save_warning.is_none_or(|last| last.elapsed() >= SAVE_WARNING_GAP) {
            self.last_save_warning = Some(Instant::now());
            self.warn(format_args!(
                "WORK IS NOT BEING SAVED: {error}\n\
                 the work goes on, and saves it all as soon as that is mended"
            ));
        }
    }

    fn begin(&mut self, stage: Stage) {
        self.clear();
        self.next_log_line = match (self.mode, stage) {
            (ProgressMode::Json, _) => Duration::ZERO,
            (_, Stage::Estimate) => FIRST_ESTIMATE_LINE,
            _ => FIRST_LOG_LINE,
        };
        self.has_forecast = false;
    }

    fn advance(&mut self, progress: &Progress) {
        if self.mode == ProgressMode::Json {
            return self.advance_in_json(progress);
        }
        if progress.fraction >= 1.0 {
            return self.clear();
        }
        let label = match progress.stage {
            Stage::CrossCheck | Stage::Symmetric | Stage::Decide => {
                format!("{}, {}", self.subject, stage_name(progress.stage))
            }
            _ => self.subject.clone(),
        };
        if let Some(left) = long_forecast(progress).filter(|_| !self.has_forecast) {
            self.has_forecast = true;
            self.note(format_args!("{label} will take a long time: {}", human::roughly(left)));
        }
        if let Some(share) = crowding(progress).filter(|_| !self.has_told_of_crowding) {
            self.has_told_of_crowding = true;
            self.note(format_args!(
                "{label} gets {:.0}% of its cores' time, but the time left supposes all of it",
                100.0 * share
            ));
        }
        match self.mode {
            ProgressMode::Bar => {
                let bar = self.bar.get_or_insert_with(|| new_bar(label));
                bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
                bar.set_message(beside_bar(progress));
            }
            ProgressMode::Log if progress.elapsed >= self.next_log_line => {
                self.next_log_line = progress.elapsed + progress.elapsed.min(LONGEST_LOG_GAP);
                streams::tell(format_args!("{label}: {}", log_line(progress)));
            }
            _ => {}
        }
    }

    /// A line each second, and one at the end of the stage.
    fn advance_in_json(&mut self, progress: &Progress) {
        let is_first_at_the_end = progress.fraction >= 1.0 && self.next_log_line != Duration::MAX;
        if progress.elapsed < self.next_log_line && !is_first_at_the_end {
            return;
        }
        self.next_log_line =
            if progress.fraction >= 1.0 { Duration::MAX } else { progress.elapsed + JSON_GAP };
        let row = (Row::default().with("subject", &*self.subject))
            .with("stage", stage_name(progress.stage))
            .with("fraction_done", progress.fraction)
            .with("units_done", progress.units_done)
            .with("units_total", progress.units_total)
            .with_seconds("seconds", progress.elapsed.as_secs_f64())
            .with_seconds("seconds_left", progress.remaining.map(|left| left.as_secs_f64()));
        streams::tell(row.into_json());
    }

    pub fn note(&mut self, line: impl Display) {
        self.clear();
        self.quiet.note(line);
    }

    fn warn(&mut self, message: impl Display) {
        self.clear();
        streams::warn(message);
    }

    /// Takes the bar off the screen, until the next report of progress.
    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Reporter<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}

fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::CrossCheck => "cross-check",
        Stage::Symmetric => "symmetric",
        Stage::Verify => "verify",
        Stage::Decide => "third count",
        Stage::Estimate => "estimate",
        _ => "count",
    }
}

fn new_bar(label: String) -> ProgressBar {
    // `ProgressDrawTarget::stderr` would hide a bar that was asked for where there is no terminal.
    let target =
        ProgressDrawTarget::term_like_with_hz(Box::new(console::Term::buffered_stderr()), 20);
    let style = ProgressStyle::with_template("{prefix} [{wide_bar}] {msg}")
        .expect("the template is valid")
        .progress_chars("=> ");
    ProgressBar::with_draw_target(Some(BAR_STEPS), target).with_style(style).with_prefix(label)
}

/// The time left of a run that should announce it.
fn long_forecast(progress: &Progress) -> Option<Duration> {
    progress.remaining.filter(|&left| progress.elapsed >= FORECAST_AFTER && left > LONG_RUN)
}

/// The share of its cores that a run gets, if that makes its time left too short by much.
fn crowding(progress: &Progress) -> Option<f64> {
    let is_shown = progress.elapsed >= FORECAST_AFTER && progress.remaining.is_some();
    progress.share_of_cores.filter(|&share| is_shown && share < CROWDED)
}

/// Short, so that a run of days still fits in 80 columns.
fn beside_bar(progress: &Progress) -> String {
    let left = progress.remaining.map(|left| format!(", ETA {}", human::time(left)));
    let elapsed = human::time(progress.elapsed);
    format!("{}, {elapsed}{}", what_is_done(progress), left.unwrap_or_default())
}

fn log_line(progress: &Progress) -> String {
    let left = progress.remaining.map(|left| format!(", {} left", human::roughly(left)));
    let elapsed = human::time(progress.elapsed);
    format!("{} in {elapsed}{}", what_is_done(progress), left.unwrap_or_default())
}

fn what_is_done(progress: &Progress) -> String {
    let Progress { fraction, units_done, units_total, elapsed, remaining, .. } = *progress;
    let noun = if progress.stage == Stage::Estimate { "probes" } else { "units" };
    // The first is too large for a resumed run, and the second for one that shares its cores.
    let so_far = fraction * STILL.div_duration_f64(elapsed);
    let ahead = remaining.map_or(1.0, |left| (1.0 - fraction) * STILL.div_duration_f64(left));
    let step = so_far.min(ahead);
    format!("{}, {units_done}/{units_total} {noun}", human::percent_showing(fraction, step))
}

#[cfg(test)]
mod tests {
    use nq_par::{Count, Stop};

    use super::*;

    /// Only the library can make a report of progress.
    fn after(seconds: u64, remaining: Option<Duration>, at_least: Duration) -> Progress {
        let (stop, mut seen) = (Stop::new(), None);
        stop.request();
        let observe = |event: Event| {
            if let Event::Progress(progress) = event {
                seen = Some(progress);
            }
        };
        Count::new(8).stop(&stop).run_with(observe).unwrap();
        let mut progress = seen.unwrap();
        progress.elapsed = Duration::from_secs(seconds);
        (progress.remaining, progress.remaining_at_least) = (remaining, at_least);
        progress
    }

    #[test]
    fn a_run_of_hours_is_announced_in_its_first_minute() {
        let (hours, minutes) = (Duration::from_secs(7200), Duration::from_secs(600));
        assert_eq!(long_forecast(&after(59, Some(hours), minutes)), Some(hours));
        assert_eq!(long_forecast(&after(59, Some(minutes), minutes)), None);
        assert_eq!(long_forecast(&after(1, Some(hours), hours)), None);
    }

    #[test]
    fn a_mere_bound_on_the_time_left_is_never_shown() {
        let progress = after(59, None, Duration::from_secs(7200));
        assert_eq!(long_forecast(&progress), None);
        assert!(
            log_line(&progress).ends_with("in 59.0 s") && beside_bar(&progress).ends_with("59.0 s")
        );
    }
}
