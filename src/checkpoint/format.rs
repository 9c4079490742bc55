//! The lines of a checkpoint, written and parsed. Version 1 is a lasting promise.
//!
//! ```text
//! nq-par checkpoint 1
//! n 5
//! row-set any
//! open all
//! engine backtrack
//! plan backtrack-1/1
//! units 3
//! cost 37
//! columns unit count milliseconds checksum
//! checksum <of the lines above>
//! shard 1/2 <checksum>
//! 0 2 0 <checksum>
//! ```
//!
//! Each line's checksum goes on from the header's, so a line of another job is never accepted.

use std::fmt;
use std::time::Duration;

use crate::engine::Plan;
use crate::error::CheckpointFault;
use crate::job::{Job, Method, PlanName, Problem, Rules, Shard, Turn};
use crate::limits::{MAX_N, MAX_SYMMETRIC_N};

pub(super) const MAGIC: &str = "nq-par checkpoint ";
const VERSION: u64 = 1;
pub(super) const HEADER_LINES: usize = 10;

/// In an audit's file, the engine is this and the method.
const AUDIT: &str = "audit/";

/// Far above any real unit, and low enough that no sum of units overflows.
const COUNT_LIMIT: u128 = 1 << 96;

/// What a checkpoint counts, and by which plan. Files belong together if their headers are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub job: Job,
    pub plan: PlanName,
    pub units: usize,
    /// The cost of all units, which tells apart two plans that wrongly share a name.
    pub cost: u64,
    /// The method of the audit whose second counts the file holds. `None` for a count's own.
    pub audit: Option<Method>,
}

/// One finished unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub unit: u32,
    pub count: u128,
    pub milliseconds: u32,
}

/// A line after the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Unit(Record),
    /// A run of this shard has used the file, so a merge can say which shards are missing.
    Shard(Shard),
}

impl Record {
    pub fn new(unit: u32, count: u128, time: Duration) -> Record {
        let milliseconds = u32::try_from((time.as_micros() + 500) / 1000).unwrap_or(u32::MAX);
        Record { unit, count, milliseconds }
    }

    pub fn time(&self) -> Duration {
        Duration::from_millis(self.milliseconds.into())
    }
}

impl Header {
    pub fn new(job: &Job, plan: &dyn Plan) -> Header {
        let cost = (0..plan.units()).map(|unit| plan.cost(unit)).sum();
        Header { job: job.clone(), plan: plan.name(), units: plan.units(), cost, audit: None }
    }

    /// The plan that the header names, provided that it has the units that the header says.
    pub fn rebuild_plan(&self) -> Result<Box<dyn Plan>, CheckpointFault> {
        if self.audit.is_some() {
            return Err(CheckpointFault::OfAnAudit);
        }
        (self.plan.build(&self.job.problem()).ok())
            .filter(|plan| Header::new(&self.job, &**plan) == *self)
            .ok_or_else(|| CheckpointFault::UnknownPlan(self.plan.to_string()))
    }

    /// Refuses a file with this header where `wanted` is at hand.
    pub fn expect(&self, wanted: &Header) -> Result<(), CheckpointFault> {
        if self == wanted {
            Ok(())
        } else if self.audit.is_some() && wanted.audit.is_none() {
            Err(CheckpointFault::OfAnAudit)
        } else if (&self.job, self.plan, self.audit) == (&wanted.job, wanted.plan, wanted.audit) {
            Err(CheckpointFault::UnknownPlan(self.plan.to_string()))
        } else {
            Err(CheckpointFault::OtherJob { found: self.to_string(), wanted: wanted.to_string() })
        }
    }

    /// The lines that the header's checksum covers.
    fn fields(&self) -> String {
        let Header { job, plan, units, cost, audit } = self;
        // The rules stand in the plan's line, so that a release that lacks one refuses the file.
        let (n, rules) = (job.n(), job.board.rules_in_words());
        let engine = audit.map_or(plan.engine().to_string(), |method| format!("{AUDIT}{method}"));
        let row_set = job.row_set.map_or("any".into(), |rows| format!("{rows:#x}"));
        let open = if job.board.has_closed_squares() { job.open_in_hex() } else { "all".into() };
        format!(
            "{MAGIC}{VERSION}\nn {n}\nrow-set {row_set}\nopen {open}\n\
             engine {engine}\nplan {plan}{rules}\nunits {units}\ncost {cost}\n\
             columns unit count milliseconds checksum\n"
        )
    }

    pub(super) fn text(&self) -> String {
        format!("{}checksum {:08x}\n", self.fields(), self.codec().seed)
    }

    pub(super) fn codec(&self) -> Codec {
        Codec { seed: crc32fast::hash(self.fields().as_bytes()), units: self.units }
    }

    /// Parses the first [`HEADER_LINES`] lines of a file that are not blank, or as many as it has.
    pub(super) fn parse(lines: &[String]) -> Result<Header, CheckpointFault> {
        let first = lines.first().ok_or(CheckpointFault::NotACheckpoint)?;
        Header::check_version(first)?;
        let [fields @ .., checksum] =
            <&[String; HEADER_LINES]>::try_from(lines).map_err(|_| CheckpointFault::CutHeader)?;

        let text: String = fields.iter().flat_map(|line| [line, "\n"]).collect();
        let expected = format!("checksum {:08x}", crc32fast::hash(text.as_bytes()));
        if *checksum != expected {
            return Err(CheckpointFault::DamagedHeader);
        }

        let [_, n, row_set, open, engine, plan, units, cost, _] =
            fields.each_ref().map(|line| line.split_once(' ').map_or("", |(_, value)| value));
        let (plan, rules, turn) =
            parse_plan(plan).ok_or_else(|| CheckpointFault::UnknownPlan(plan.into()))?;
        let header = || {
            let job = parse_job(n, row_set, open, rules, turn)?;
            let (units, cost) = (units.parse().ok()?, cost.parse().ok()?);
            let audit = engine.strip_prefix(AUDIT).and_then(|method| method.parse().ok());
            Some(Header { job, plan, units, cost, audit })
        };
        // Writing it out again checks the keys, and that every value has its one spelling.
        header().filter(|header| header.fields() == text).ok_or(CheckpointFault::DamagedHeader)
    }

    /// Tells from a file's first line whether this release can read the rest.
    pub(super) fn check_version(line: &str) -> Result<(), CheckpointFault> {
        match line.strip_prefix(MAGIC).map(str::parse) {
            Some(Ok(VERSION)) => Ok(()),
            Some(Ok(version)) if version > VERSION => Err(CheckpointFault::NewerFormat(version)),
            Some(_) => Err(CheckpointFault::DamagedHeader),
            None => Err(CheckpointFault::NotACheckpoint),
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(method) = self.audit {
            write!(f, "the {method} audit of ")?;
        }
        write!(f, "{} by {}", self.job, self.plan)
    }
}

fn parse_plan(text: &str) -> Option<(PlanName, Rules, Option<Turn>)> {
    let mut parts = text.split(" with ");
    let (plan, mut rules, mut turn) = (parts.next()?.parse().ok()?, Rules::default(), None);
    for rule in parts {
        match rule.split_once(' ') {
            Some(("leaper", leap)) => rules.leaper = Some(leap.parse().ok()?),
            Some(("symmetric", name)) => turn = Some(name.parse().ok()?),
            None if rule == "torus" => rules.torus = true,
            _ => return None,
        }
    }
    Some((plan, rules, turn))
}

fn parse_job(n: &str, row_set: &str, open: &str, rules: Rules, turn: Option<Turn>) -> Option<Job> {
    let hex = |text| u32::from_str_radix(text, 16).ok();
    let n =
        n.parse().ok().filter(|&n| n <= if turn.is_some() { MAX_SYMMETRIC_N } else { MAX_N })?;
    let row_set = if row_set == "any" { None } else { Some(hex(row_set.strip_prefix("0x")?)?) };
    let board = if open == "all" {
        Problem::whole(n)
    } else {
        let rows: Vec<u32> = open.split(' ').map(hex).collect::<Option<_>>()?;
        (rows.len() == n).then(|| Problem::with_open(rows))?
    };
    Job::new(board.under(rules, turn), row_set).ok()
}

/// Writes and reads the entries under one header.
#[derive(Clone, Copy)]
pub(super) struct Codec {
    seed: u32,
    units: usize,
}

impl Codec {
    fn checksum(self, text: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.seed);
        hasher.update(text.as_bytes());
        hasher.finalize()
    }

    /// With its line feed.
    pub fn line(self, entry: Entry) -> String {
        let text = match entry {
            Entry::Unit(Record { unit, count, milliseconds }) => {
                format!("{unit} {count} {milliseconds}")
            }
            Entry::Shard(shard) => format!("shard {shard}"),
        };
        format!("{text} {:08x}\n", self.checksum(&text))
    }

    /// `None` for a line that is damaged in any way.
    pub fn parse(self, line: &str) -> Option<Entry> {
        let (text, checksum) = line.rsplit_once(' ')?;
        if checksum.len() != 8 || u32::from_str_radix(checksum, 16) != Ok(self.checksum(text)) {
            return None;
        }
        let (first, rest) = text.split_once(' ')?;
        if first == "shard" {
            return rest.parse().ok().map(Entry::Shard);
        }
        let (count, milliseconds) = rest.split_once(' ')?;
        Some(Entry::Unit(Record {
            unit: first.parse().ok().filter(|&unit| (unit as usize) < self.units)?,
            count: count.parse().ok().filter(|&count| count < COUNT_LIMIT)?,
            milliseconds: milliseconds.parse().ok()?,
        }))
    }
}
