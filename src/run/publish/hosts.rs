//! Puts numbers in place of the names of machines.
//!
//! A published folder can be audited further and published again. A machine of that later work may
//! be one of the earlier ones, and nothing tells any more. So each publication numbers its machines
//! in a series of its own: `machine-1`, `machine-2`, and the next time `machine-2.1`, `machine-2.2`.

use std::collections::HashMap;

use crate::checkpoint::Ledger;
use crate::origin::{Machine, Run};

const PREFIX: &str = "machine-";

/// The series of a name that is hidden already.
fn series_of(host: &str) -> Option<u32> {
    let number = host.strip_prefix(PREFIX)?;
    let (series, number) = number.split_once('.').unwrap_or(("1", number));
    number.parse::<u32>().ok().and(series.parse().ok())
}

/// A machine gets the same number in all the ledgers.
pub(super) fn hide_hosts<'a>(ledgers: impl Iterator<Item = &'a mut Ledger>) {
    let runs = Vec::from_iter(ledgers.flat_map(Ledger::runs_mut));
    let series = match runs.iter().filter_map(|run| series_of(run.host())).max() {
        Some(last) => format!("{}.", last.saturating_add(1)),
        None => String::new(),
    };
    let mut numbers = HashMap::new();
    for run in runs.into_iter().filter(|run| series_of(run.host()).is_none()) {
        let next = numbers.len() + 1;
        let number = numbers.entry(run.host().to_owned()).or_insert(next);
        let host = format!("{PREFIX}{series}{number}");
        run.machine = Some(Machine { host, cpu: run.cpu().into() });
    }
}

/// Whether two runs, whose hosts are hidden, are known to have had different machines.
pub(super) fn are_apart(first: &Run, second: &Run) -> bool {
    first.host() != second.host() && series_of(first.host()) == series_of(second.host())
}
