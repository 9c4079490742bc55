//! The words of a `run` line: `TIME VERSION HOST BACK-END THREADS MENDING CPU`, or `unknown`.

use crate::origin::{Machine, Run, plain_word, plain_words};

const UNKNOWN: &str = "unknown";

pub(super) fn spell(run: Option<&Run>) -> String {
    let Some(run) = run else { return UNKNOWN.into() };
    let Run { version, simd, threads, mending, .. } = run;
    let started = humantime::format_rfc3339_seconds(run.started);
    format!("{started} {version} {} {simd} {threads} {mending} {}", run.host(), run.cpu())
}

/// The outer `None` is for words that make no sense.
pub(super) fn parse(words: &str) -> Option<Option<Run>> {
    if words == UNKNOWN {
        return Some(None);
    }
    let words = Vec::from_iter(words.splitn(7, ' '));
    let [started, version, host, simd, threads, mending, cpu] = words[..] else { return None };
    Some(Some(Run {
        version: plain_word(version),
        started: humantime::parse_rfc3339(started).ok()?,
        simd: simd.parse().ok()?,
        threads: threads.parse().ok()?,
        machine: Some(Machine { host: plain_word(host), cpu: plain_words(cpu) }),
        mending: mending.parse().ok()?,
    }))
}
