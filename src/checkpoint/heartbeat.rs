//! The line that a run keeps in its lock file, to say where it runs and how far it is.
//!
//! It is no part of the checkpoint format: a reader that does not understand it does without.

use std::time::Duration;

use crate::origin::{plain_word, this_host};

/// Each line covers the one before it, so that the file is never seen empty.
const LINE_WIDTH: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Heartbeat {
    pub fraction: f64,
    pub remaining: Option<Duration>,
    pub process: u32,
    pub host: String,
}

impl Heartbeat {
    pub(super) fn new(fraction: f64, remaining: Option<Duration>) -> Heartbeat {
        Heartbeat { fraction, remaining, process: std::process::id(), host: this_host().into() }
    }

    pub(super) fn is_from_here(&self) -> bool {
        self.host == this_host()
    }

    pub(super) fn line(&self) -> String {
        let Heartbeat { fraction, remaining, process, host } = self;
        let seconds = remaining.map_or("-".into(), |left| format!("{:.3}", left.as_secs_f64()));
        format!("{:LINE_WIDTH$}\n", format!("{fraction:.12} {seconds} {process} {host}"))
    }

    pub(super) fn parse(line: &str) -> Option<Heartbeat> {
        let mut fields = line.strip_suffix('\n')?.splitn(4, ' ');
        let fraction = fields.next()?.parse().ok().filter(|done| (0.0..=1.0).contains(done))?;
        let seconds = fields.next()?.parse().ok();
        Some(Heartbeat {
            fraction,
            remaining: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            process: fields.next()?.parse().ok()?,
            host: plain_word(fields.next()?),
        })
    }
}
