//! All that the files of a whole count show. The page and the report say nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::hosts::are_apart;
use crate::checkpoint::{Digest, Draw, DrawSize, Ledger, Record};
use crate::job::Method;
use crate::run::answer::Tally;
use crate::run::planned::Planned;
use crate::run::verify::{decide, draw, has_mended, ruled_out_by, unbroken};

/// What a [`Publish`](crate::Publish) wrote of a count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Published {
    /// The whole count, and its checks.
    pub tally: Tally,
    /// Names its units' counts.
    pub digest: Digest,
    /// The share of the work, by modelled cost, that some audit has confirmed.
    pub counted_twice_share: f64,
    /// The share of the work that was confirmed on another machine than the one that counted it.
    pub other_machine_share: f64,
    /// The units whose first count was wrong, and was replaced.
    pub(super) units_mended: usize,
    pub(super) audits: Vec<AuditFacts>,
    pub(super) contributions: Vec<Contribution>,
}

/// What the audit by one method has confirmed.
#[derive(Clone, Debug)]
pub(super) struct AuditFacts {
    pub method: Method,
    pub units: usize,
    /// The units for which it holds a second count that proved wrong.
    pub units_overruled: usize,
    pub share: f64,
    pub other_machine_share: f64,
    pub core_time: Duration,
    pub samples: Vec<SampleFacts>,
}

#[derive(Clone, Debug)]
pub(super) struct SampleFacts {
    pub seed: u64,
    /// Whether the seed is that of the digest, so that nobody could know the sample beforehand.
    pub follows_digest: bool,
    /// How many draws were confirmed, from the first on.
    pub draws: usize,
    /// `None` if it holds a unit that may have been mended after it was drawn.
    pub ruled_out_share: Option<f64>,
}

/// What one machine did for one file, with one program and back end.
#[derive(Clone, Debug)]
pub(super) struct Contribution {
    /// `None` for the count itself.
    pub audit: Option<Method>,
    /// `None` for units whose file did not say who counted them.
    pub worker: Option<Worker>,
    pub units: usize,
    pub core_time: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Worker {
    pub machine: String,
    pub cpu: String,
    pub simd: String,
    pub version: String,
}

/// The units that an audit has confirmed, and those of them that it counted on another machine.
#[derive(Default)]
struct Confirmed {
    units: BTreeSet<u32>,
    elsewhere: BTreeSet<u32>,
}

impl Published {
    pub(super) fn new(tally: Tally, counts: &Ledger, audits: &[Ledger], planned: &Planned) -> Self {
        let digest = Digest::of(counts);
        let share = |units: &BTreeSet<u32>| {
            planned.cost_of(units.iter().copied()) as f64 / planned.header.cost.max(1) as f64
        };
        let (mut by_any, mut facts) = (Confirmed::default(), Vec::new());
        for audit in audits {
            let Some(method) = audit.header.audit else { continue };
            let confirmed = Confirmed::by(audit, counts);
            let sample = |&chosen: &Draw| SampleFacts::of(chosen, audit, digest, counts, planned);
            let is_overruled = |first: &&Record| {
                audit.main().all_of(first.unit).any(|second| second.result != first.result)
            };
            facts.push(AuditFacts {
                method,
                units: confirmed.units.len(),
                units_overruled: counts.main().records().filter(is_overruled).count(),
                share: share(&confirmed.units),
                other_machine_share: share(&confirmed.elsewhere),
                core_time: audit.main().records().map(Record::time).sum(),
                samples: largest_of_each_seed(audit.history.draws.iter().filter_map(sample)),
            });
            by_any.units.extend(confirmed.units);
            by_any.elsewhere.extend(confirmed.elsewhere);
        }
        let is_mended = |record: &&Record| has_mended(&[record.unit], counts);
        Published {
            tally,
            digest,
            counted_twice_share: share(&by_any.units),
            other_machine_share: share(&by_any.elsewhere),
            units_mended: counts.main().records().filter(is_mended).count(),
            audits: facts,
            contributions: [counts].into_iter().chain(audits).flat_map(contributions).collect(),
        }
    }
}

impl Confirmed {
    fn by(audit: &Ledger, counts: &Ledger) -> Confirmed {
        let mut confirmed = Confirmed::default();
        for first in counts.main().records() {
            let decision = decide(first.unit, counts.main(), audit);
            // A unit that only the third count confirmed was not confirmed by this method.
            let second = audit.main().all_of(first.unit).find(|it| it.result == first.result);
            let Some(second) = second.filter(|_| decision.confirms(first.unit, counts.main()))
            else {
                continue;
            };
            confirmed.units.insert(first.unit);
            let runs = counts.run_of(first).zip(audit.run_of(second));
            if runs.is_some_and(|(first, second)| are_apart(first, second)) {
                confirmed.elsewhere.insert(first.unit);
            }
        }
        confirmed
    }
}

impl SampleFacts {
    fn of(
        chosen: Draw,
        audit: &Ledger,
        digest: Digest,
        counts: &Ledger,
        planned: &Planned,
    ) -> Option<SampleFacts> {
        let most = match chosen.size {
            DrawSize::Sample(units) => units,
            DrawSize::Timed => usize::MAX,
            DrawSize::All | DrawSize::Listed => return None,
        };
        let drawn = draw(most, chosen.seed, counts, planned);
        let sample = unbroken(&drawn, |unit| {
            decide(unit, counts.main(), audit).confirms(unit, counts.main())
        });
        let follows_digest = chosen.seed == digest.seed();
        let is_spent = !follows_digest && has_mended(sample, counts);
        let ruled_out_share = Some(ruled_out_by(sample.len())?).filter(|_| !is_spent);
        Some(SampleFacts {
            seed: chosen.seed,
            follows_digest,
            draws: sample.len(),
            ruled_out_share,
        })
    }
}

/// A smaller sample with the same seed is only the beginning of a larger one.
fn largest_of_each_seed(samples: impl Iterator<Item = SampleFacts>) -> Vec<SampleFacts> {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by_key(|sample| (sample.seed, std::cmp::Reverse(sample.draws)));
    samples.dedup_by_key(|sample| sample.seed);
    samples
}

fn contributions(ledger: &Ledger) -> Vec<Contribution> {
    let mut sums = BTreeMap::<_, (usize, Duration)>::new();
    for record in ledger.main().records() {
        let worker = ledger.run_of(record).map(|run| Worker {
            machine: run.host().into(),
            cpu: run.cpu().into(),
            simd: run.simd.to_string(),
            version: run.version.clone(),
        });
        let (units, time) = sums.entry(worker).or_default();
        *units += 1;
        *time += record.time();
    }
    let audit = ledger.header.audit;
    sums.into_iter()
        .map(|(worker, (units, core_time))| Contribution { audit, worker, units, core_time })
        .collect()
}
