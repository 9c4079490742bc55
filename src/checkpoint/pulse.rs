//! The line that a run keeps in its lock file, to say where it runs and how far it is.
//!
//! It is no part of the checkpoint format: a reader that does not understand it does without.

use std::time::Duration;

use crate::event::Progress;

/// Each line covers the one before it, so that the file is never seen empty.
const LINE_WIDTH: usize = 160;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pulse {
    pub fraction: f64,
    pub remaining: Option<Duration>,
    pub process: u32,
    pub host: String,
}

impl Pulse {
    pub fn new(progress: &Progress) -> Pulse {
        let Progress { fraction, remaining, .. } = *progress;
        Pulse { fraction, remaining, process: std::process::id(), host: plain(&this_host()) }
    }

    pub(super) fn is_from_here(&self) -> bool {
        self.host == plain(&this_host())
    }

    pub(super) fn line(&self) -> String {
        let Pulse { fraction, remaining, process, host } = self;
        let seconds = remaining.map_or("-".into(), |left| format!("{:.3}", left.as_secs_f64()));
        format!("{:LINE_WIDTH$}\n", format!("{fraction:.12} {seconds} {process} {host}"))
    }

    pub(super) fn parse(line: &str) -> Option<Pulse> {
        let mut fields = line.strip_suffix('\n')?.splitn(4, ' ');
        let fraction = fields.next()?.parse().ok().filter(|done| (0.0..=1.0).contains(done))?;
        let seconds = fields.next()?.parse().ok();
        Some(Pulse {
            fraction,
            remaining: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            process: fields.next()?.parse().ok()?,
            host: plain(fields.next()?),
        })
    }
}

/// Only what a host's name may hold, so that it is safe to print in a terminal or a table.
fn plain(name: &str) -> String {
    let name = name.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    name.chars().filter(|&letter| letter.is_alphanumeric() || ".-_".contains(letter)).collect()
}

#[cfg(unix)]
fn this_host() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

#[cfg(not(unix))]
fn this_host() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}
