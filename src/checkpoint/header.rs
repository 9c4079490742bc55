//! The ten lines with which a checkpoint begins. They name the job, and nothing of any run.
//!
//! ```text
//! nq-par checkpoint 2
//! n 5
//! row-set any
//! open all
//! engine backtrack
//! plan backtrack-1/1
//! units 3
//! cost 37
//! columns unit count milliseconds checksum
//! checksum <of the lines above>
//! ```

use std::fmt;

use crate::engine::Plan;
use crate::error::CheckpointFault;
use crate::job::{Method, PlanName, Problem, Rules};
use crate::limits::MAX_SYMMETRIC_N;

pub(super) const MAGIC: &str = "nq-par checkpoint ";
pub(super) const HEADER_LINES: usize = 10;

/// The version of the format that new files get. Every earlier one is read too.
pub(super) const NEWEST_FORMAT: u64 = 2;

/// In an audit's file, the engine is this and the method.
const AUDIT: &str = "audit/";

/// What a checkpoint counts, and by which plan. Files belong together if their headers are equal,
/// whatever their format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub problem: Problem,
    pub plan: PlanName,
    pub units: usize,
    /// The cost of all units, which tells apart two plans that wrongly share a name.
    pub cost: u64,
    /// The method of the audit whose second counts the file holds. `None` for a count's own.
    pub audit: Option<Method>,
}

impl Header {
    pub fn new(problem: &Problem, plan: &dyn Plan) -> Header {
        let cost = (0..plan.units()).map(|unit| plan.cost(unit)).sum();
        let problem = problem.clone();
        Header { problem, plan: plan.name(), units: plan.units(), cost, audit: None }
    }

    /// The header of the same job's count, or of its audit by a method.
    pub fn with_audit(&self, audit: Option<Method>) -> Header {
        Header { audit, ..self.clone() }
    }

    /// The plan that the header names, provided that it has the units that the header says.
    pub fn rebuild_plan(&self) -> Result<Box<dyn Plan>, CheckpointFault> {
        (self.plan.build(&self.problem).ok())
            .filter(|plan| Header::new(&self.problem, &**plan) == self.with_audit(None))
            .ok_or_else(|| CheckpointFault::UnknownPlan(self.plan.to_string()))
    }

    /// Refuses a file with this header where `wanted` is at hand.
    pub fn expect(&self, wanted: &Header) -> Result<(), CheckpointFault> {
        let names = |header: &Header| (header.problem.clone(), header.plan, header.audit);
        if self == wanted {
            Ok(())
        } else if self.audit.is_some() && wanted.audit.is_none() {
            Err(CheckpointFault::OfAnAudit)
        } else if names(self) == names(wanted) {
            Err(CheckpointFault::UnknownPlan(self.plan.to_string()))
        } else {
            Err(CheckpointFault::OtherJob { found: self.to_string(), wanted: wanted.to_string() })
        }
    }

    /// The nine lines that the header's checksum covers.
    pub(super) fn fields(&self, format: u64) -> String {
        let Header { problem, plan, units, cost, audit } = self;
        // The rules stand in the plan's line, so that a release that lacks one refuses the file.
        let (n, rules) = (problem.n(), problem.rules_in_words());
        let engine = audit.map_or(plan.engine().to_string(), |method| format!("{AUDIT}{method}"));
        let row_set = problem.row_set().map_or("any".into(), |rows| format!("{rows:#x}"));
        let open = problem.constraints_in_hex().unwrap_or("all".into());
        format!(
            "{MAGIC}{format}\nn {n}\nrow-set {row_set}\nopen {open}\n\
             engine {engine}\nplan {plan}{rules}\nunits {units}\ncost {cost}\n\
             columns unit count milliseconds checksum\n"
        )
    }

    pub(super) fn checksum(&self, format: u64) -> u32 {
        crc32fast::hash(self.fields(format).as_bytes())
    }

    pub(super) fn text(&self, format: u64) -> String {
        format!("{}checksum {:08x}\n", self.fields(format), self.checksum(format))
    }

    /// Parses the first [`HEADER_LINES`] lines of a file that are not blank, or as many as it has.
    /// Gives the version of its format too.
    pub(super) fn parse(lines: &[String]) -> Result<(Header, u64), CheckpointFault> {
        let format = format_of(lines.first().ok_or(CheckpointFault::NotACheckpoint)?)?;
        let [fields @ .., checksum] =
            <&[String; HEADER_LINES]>::try_from(lines).map_err(|_| CheckpointFault::CutHeader)?;

        let text: String = fields.iter().flat_map(|line| [line, "\n"]).collect();
        let expected = format!("checksum {:08x}", crc32fast::hash(text.as_bytes()));
        if *checksum != expected {
            return Err(CheckpointFault::DamagedHeader);
        }

        let [_, n, row_set, open, engine, plan, units, cost, _] =
            fields.each_ref().map(|line| line.split_once(' ').map_or("", |(_, value)| value));
        let squares = parse_squares(n, row_set, open).ok_or(CheckpointFault::DamagedHeader)?;
        let (plan, problem) =
            parse_plan(plan, squares).ok_or_else(|| CheckpointFault::UnknownPlan(plan.into()))?;
        let header = || {
            let problem = problem.checked().ok()?;
            let (units, cost) = (units.parse().ok()?, cost.parse().ok()?);
            let audit = engine.strip_prefix(AUDIT).and_then(|method| method.parse().ok());
            Some(Header { problem, plan, units, cost, audit })
        };
        // Writing it out again checks the keys, and that every value has its one spelling.
        let header = header().filter(|header| header.fields(format) == text);
        Ok((header.ok_or(CheckpointFault::DamagedHeader)?, format))
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(method) = self.audit {
            write!(f, "the {method} audit of ")?;
        }
        write!(f, "{} by {}", self.problem, self.plan)
    }
}

/// Tells from a file's first line whether this release can read the rest.
pub(super) fn format_of(line: &str) -> Result<u64, CheckpointFault> {
    match line.strip_prefix(MAGIC).map(str::parse) {
        Some(Ok(format @ 1..=NEWEST_FORMAT)) => Ok(format),
        Some(Ok(format)) if format > NEWEST_FORMAT => Err(CheckpointFault::NewerFormat(format)),
        Some(_) => Err(CheckpointFault::DamagedHeader),
        None => Err(CheckpointFault::NotACheckpoint),
    }
}

fn parse_squares(n: &str, row_set: &str, open: &str) -> Option<Problem> {
    let hex = |text| u32::from_str_radix(text, 16).ok();
    let n = n.parse().ok().filter(|&n| n <= MAX_SYMMETRIC_N)?;
    let board = if open == "all" {
        Problem::whole(n)
    } else {
        let rows: Vec<u32> = open.split(' ').map(hex).collect::<Option<_>>()?;
        (rows.len() == n).then(|| Problem::with_open(rows))?
    };
    if row_set == "any" {
        return Some(board);
    }
    Some(board.within_row_set(hex(row_set.strip_prefix("0x")?)?))
}

/// Reads the plan's line, whose rules and table complete the problem.
fn parse_plan(text: &str, squares: Problem) -> Option<(PlanName, Problem)> {
    let (text, by) = match text.split_once(" by ") {
        Some((text, table)) => (text, Some(table.parse().ok()?)),
        None => (text, None),
    };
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
    Some((plan, squares.under(rules, turn).in_table(by)))
}
