//! The report of a published count, for a program. Counts are strings, because many JSON readers
//! round numbers above 2^53.
//!
//! This uses miniserde, because serde_json adds comparisons to the integer types, and that can
//! break type inference in any crate that uses this library.

use std::collections::BTreeMap;

use miniserde::Serialize;

use super::facts::{AuditFacts, Contribution, Published, SampleFacts};
use crate::origin::VERSION;
use crate::run::answer::Check;

#[derive(Default)]
struct Fields(BTreeMap<&'static str, Box<dyn Serialize>>);

impl Fields {
    fn with(mut self, name: &'static str, value: impl Serialize + 'static) -> Fields {
        self.0.insert(name, Box::new(value));
        self
    }

    /// A field that does not apply is left out.
    fn with_any(self, name: &'static str, value: Option<impl Serialize + 'static>) -> Fields {
        value.into_iter().fold(self, |fields, value| fields.with(name, value))
    }

    fn with_list(self, name: &'static str, items: impl Iterator<Item = Fields>) -> Fields {
        self.with(name, Vec::from_iter(items.map(|item| item.0)))
    }
}

impl Published {
    /// The text of `report.json`, which is one line.
    pub fn to_json(&self) -> String {
        let (tally, problem) = (&self.tally, self.tally.problem());
        let strings = |row: &Vec<u128>| Vec::from_iter(row.iter().map(u128::to_string));
        let fields = (Fields::default().with("n", problem.n()))
            .with_any("leaper", problem.rules().leaper.map(|leaper| leaper.to_string()))
            .with_any("torus", problem.rules().torus.then_some(true))
            .with_any("symmetric", problem.turn().map(|turn| turn.to_string()))
            .with_any("by", problem.by().map(|by| by.to_string()))
            .with_any("row_set", problem.row_set().map(|rows| format!("{rows:#x}")))
            .with_any("open", problem.constraints_in_hex())
            .with("count", tally.partial.to_string())
            .with_any("table", tally.table().map(|it| Vec::from_iter(it.rows.iter().map(strings))))
            .with_any("unique", tally.unique.and_then(|it| Some(it.classes?.to_string())))
            .with_any("theorem", tally.theorem())
            .with("complete", true)
            .with("digest", self.digest.to_string())
            .with("check", tally.verdict().to_string())
            .with_list("checks", tally.checks().iter().map(check))
            .with("engine", tally.engine.to_string())
            .with("plan", tally.plan.clone())
            .with("units_total", tally.units_total)
            .with("units_mended", self.units_mended)
            .with("core_seconds", tally.core_time.as_secs_f64())
            .with("counted_twice_share", self.counted_twice_share)
            .with("other_machine_share", self.other_machine_share)
            .with_list("audits", self.audits.iter().map(audit))
            .with_list("machines", self.contributions.iter().map(contribution))
            .with("version", VERSION);
        miniserde::json::to_string(&fields.0)
    }
}

fn check(check: &Check) -> Fields {
    (Fields::default().with("quantity", check.quantity.to_string()))
        .with("computed", check.computed.to_string())
        .with("expected", check.expected.to_string())
        .with("source", check.source.clone())
}

fn audit(audit: &AuditFacts) -> Fields {
    (Fields::default().with("method", audit.method.to_string()))
        .with("units_confirmed", audit.units)
        .with("units_overruled", audit.units_overruled)
        .with("cost_share", audit.share)
        .with("other_machine_share", audit.other_machine_share)
        .with("core_seconds", audit.core_time.as_secs_f64())
        .with_list("samples", audit.samples.iter().map(sample))
}

fn sample(sample: &SampleFacts) -> Fields {
    (Fields::default().with("seed", sample.seed))
        .with("seed_follows_digest", sample.follows_digest)
        .with("draws", sample.draws)
        .with_any("ruled_out_share", sample.ruled_out_share)
}

fn contribution(contribution: &Contribution) -> Fields {
    let worker = contribution.worker.as_ref();
    (Fields::default().with("work", contribution.audit.map_or("count".into(), |it| it.to_string())))
        .with_any("machine", worker.map(|worker| worker.machine.clone()))
        .with_any("cpu", worker.map(|worker| worker.cpu.clone()))
        .with_any("simd", worker.map(|worker| worker.simd.clone()))
        .with_any("version", worker.map(|worker| worker.version.clone()))
        .with("units", contribution.units)
        .with("core_seconds", contribution.core_time.as_secs_f64())
}
