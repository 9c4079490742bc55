//! The lines after a checkpoint's header, written and parsed.
//!
//! ```text
//! asked shard=1/2 <checksum>
//! shard 1/2 <checksum>
//! run 2026-12-30T08:00:00Z 0.1.0+c21c6cc node7 avx2 16 0 AMD EPYC 7543 <checksum>
//! 0 2 0 <checksum>
//! half-turn backtrack-1/2 7 16 0 <checksum>
//! ```
//!
//! Each line's checksum goes on from the header's, so a line of another job is never accepted.

use std::time::Duration;

use smallvec::SmallVec;

use super::header::{Header, NEWEST_FORMAT};
use super::request::Request;
use super::run_line;
use crate::job::{PlanName, Shard};
use crate::origin::Run;

/// Far above any real unit, and low enough that no sum of units overflows.
const COUNT_LIMIT: u128 = 1 << 96;

/// A unit's result. It is one number, except in a table by depth.
pub(crate) type Numbers = SmallVec<[u128; 1]>;

/// One series of units in a job. Most jobs have only the main one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    /// The units of the plan that the header names.
    Main,
    /// Further work of the same job, in the units of a plan of its own.
    Extra(Purpose, PlanName),
}

/// What an extra pass is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    HalfTurn,
    QuarterTurn,
    CrossCheck,
    /// In an audit, the count that decides between two that differ.
    ThirdCount,
}

impl Purpose {
    const ALL: [Purpose; 4] =
        [Purpose::HalfTurn, Purpose::QuarterTurn, Purpose::CrossCheck, Purpose::ThirdCount];

    pub(super) fn word(self) -> &'static str {
        match self {
            Purpose::HalfTurn => "half-turn",
            Purpose::QuarterTurn => "quarter-turn",
            Purpose::CrossCheck => "cross-check",
            Purpose::ThirdCount => "third-count",
        }
    }
}

/// A line after the header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Unit {
        pass: Pass,
        unit: u32,
        result: Numbers,
        time: Duration,
    },
    /// A run of this shard has used the file, so a merge can say which shards are missing.
    Shard(Shard),
    /// What the run that writes from here on was asked to do.
    Asked(Request),
    /// The run that counted the units from here on, or `None` if that is not known.
    Run(Option<Run>),
}

/// Writes and reads the entries under one header.
#[derive(Clone)]
pub(super) struct Codec {
    /// The header's checksum in each version of the format, the file's own first. The others are
    /// for files of different versions that were joined end to end.
    seeds: Vec<u32>,
    units: usize,
    numbers_in_result: usize,
}

impl Codec {
    pub fn new(header: &Header, format: u64) -> Codec {
        let formats = [format].into_iter().chain((1..=NEWEST_FORMAT).filter(|&it| it != format));
        Codec {
            seeds: formats.map(|format| header.checksum(format)).collect(),
            units: header.units,
            numbers_in_result: header.problem.numbers_in_result(),
        }
    }

    /// With its line feed.
    pub fn line(&self, entry: &Entry) -> String {
        let text = match entry {
            Entry::Unit { pass, unit, result, time } => {
                let milliseconds = ((time.as_micros() + 500) / 1000).min(u32::MAX.into());
                let text = format!("{unit} {} {milliseconds}", spell(result));
                match pass {
                    Pass::Main => text,
                    Pass::Extra(purpose, plan) => format!("{} {plan} {text}", purpose.word()),
                }
            }
            Entry::Shard(shard) => format!("shard {shard}"),
            Entry::Asked(request) => format!("asked {}", request.spell()),
            Entry::Run(run) => format!("run {}", run_line::spell(run.as_ref())),
        };
        format!("{text} {:08x}\n", checksum(self.seeds[0], &text))
    }

    /// `None` for a line that is damaged in any way.
    pub fn parse(&self, line: &str) -> Option<Entry> {
        let (text, written) = line.rsplit_once(' ').filter(|(_, written)| written.len() == 8)?;
        let written = u32::from_str_radix(written, 16).ok()?;
        self.seeds.iter().find(|&&seed| checksum(seed, text) == written)?;
        if text.starts_with(|letter: char| letter.is_ascii_digit()) {
            return self.parse_unit(Pass::Main, text);
        }
        match text.split_once(' ')? {
            ("shard", shard) => shard.parse().ok().map(Entry::Shard),
            ("asked", words) => Request::parse(words).map(Entry::Asked),
            ("run", words) => run_line::parse(words).map(Entry::Run),
            (word, rest) => {
                let purpose = Purpose::ALL.into_iter().find(|purpose| purpose.word() == word)?;
                let (plan, rest) = rest.split_once(' ')?;
                self.parse_unit(Pass::Extra(purpose, plan.parse().ok()?), rest)
            }
        }
    }

    fn parse_unit(&self, pass: Pass, text: &str) -> Option<Entry> {
        let (unit, rest) = text.split_once(' ')?;
        let (result, milliseconds) = rest.split_once(' ')?;
        let unit: u32 = unit.parse().ok()?;
        let number = |text: &str| text.parse().ok().filter(|&count| count < COUNT_LIMIT);
        let result: Numbers = result.split(',').map(number).collect::<Option<_>>()?;
        let time = Duration::from_millis(milliseconds.parse::<u32>().ok()?.into());
        // The header does not say how many units an extra pass has. Only those of its plan are
        // ever looked up.
        let exists = pass != Pass::Main || (unit as usize) < self.units;
        (exists && result.len() == self.numbers_in_result).then_some(Entry::Unit {
            pass,
            unit,
            result,
            time,
        })
    }
}

/// A result as a checkpoint has it: its numbers, with commas between them.
pub(super) fn spell(result: &[u128]) -> String {
    Vec::from_iter(result.iter().map(u128::to_string)).join(",")
}

fn checksum(seed: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(text.as_bytes());
    hasher.finalize()
}
