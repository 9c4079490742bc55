//! One audit from start to end: choose the method, the seed and the units, count those again, and
//! count a third time where two counts differ.

use std::collections::BTreeSet;

use super::decision::{Decision, decide, third_pass};
use super::report::{Audited, Verified};
use super::sample::{Chosen, Which, draw, has_mended};
use super::settings::Verify;
use crate::checkpoint::{AuditRequest, Digest, Draw, DrawSize, Ledger, Loader, Pass, Request};
use crate::error::Error;
use crate::event::{Event, Observer, Stage};
use crate::job::{Engine, Method, Shard};
use crate::run::forecast::fresh_seed;
use crate::run::options::{Destination, Options, Resources};
use crate::run::planned::Planned;
use crate::run::runner::{Assignment, CountedBy, Runner, Saved};
use crate::simd::Simd;

/// All that is known before any unit is counted again.
struct Prepared {
    counts: Ledger,
    planned: Planned,
    digest: Digest,
    method: Method,
    /// The method that shares no code with the count. It makes the third counts.
    independent: Method,
    saved: Saved,
    draw: Draw,
    chosen: Chosen,
}

impl Verify {
    /// Checks in silence.
    pub fn run(&self) -> Result<Verified, Error> {
        self.run_with(|_| {})
    }

    /// Checks, and tells `observe` of progress, of saving and of damaged lines, on the calling
    /// thread.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Verified, Error> {
        self.options.run(|resources| Ok(self.audit(resources, &mut observe)?.report()))
    }

    /// Checks nothing, but tells which of so many shards of a [`campaign`](Self::campaign)'s audit
    /// have work left.
    pub fn missing(&self, shards: u32) -> Result<Vec<Shard>, Error> {
        Shard::new(1, shards)?;
        // The machine that asks may not be one that will count.
        let options = Options { simd: None, ..self.options.clone() };
        let Prepared { counts, planned, saved, chosen, .. } =
            self.prepare(&options.resources()?, &mut |_| {})?;
        let is_decided = |unit| {
            let decision = saved.ledger.as_ref().map(|audit| decide(unit, counts.main(), audit));
            matches!(decision, Some(Decision::Right(_)))
        };
        let left = BTreeSet::from_iter(chosen.units.iter().copied().filter(|&it| !is_decided(it)));
        let owners = chosen.owners_in_long_runs(shards, &planned).into_iter();
        let lacking = owners.filter(|(_, unit)| left.contains(unit)).map(|(owner, _)| owner);
        Ok(BTreeSet::from_iter(lacking).into_iter().collect())
    }

    fn audit(&self, resources: &Resources, observe: Observer) -> Result<Audited, Error> {
        let Prepared { counts, planned, digest, method, independent, saved, draw, mut chosen } =
            self.prepare(resources, observe)?;
        let in_campaign = self.options.destination.is_campaign();
        if let Some(shard) = self.shard {
            chosen.keep_shard(shard, in_campaign || method == Method::Rerun, &planned);
        }
        let time_to_fill = if let Which::Timed(time) = self.which { Some(time) } else { None };
        if method == Method::Rerun && time_to_fill.is_none() {
            // The kernel counts neighbouring units together.
            chosen.units.sort_unstable();
        }

        let runner = Runner::new(resources, saved, &planned.header.with_audit(Some(method)));
        let (stored, third) = (&runner.ledger, third_pass(&runner.ledger));
        // Where even three counts differ, the second and the third are both made anew.
        let needs_no_second = |unit| match decide(unit, counts.main(), stored) {
            Decision::Unchecked => false,
            Decision::Open => !stored.results(third).has(unit),
            Decision::Right(_) => true,
        };
        let units = || chosen.units.iter().copied();
        let seconds =
            Assignment::new(Stage::Verify, Pass::Main, &planned, units(), needs_no_second);
        let seconds = Assignment { counted_by: CountedBy::Audit(method), time_to_fill, ..seconds };
        runner.check(&seconds)?;

        let audit =
            AuditRequest { draw, units: seconds.units_total(), left: seconds.pending.len() };
        let request =
            Request { shard: self.shard, in_campaign, audit: Some(audit), ..Request::default() };
        let (mut counted_now, mut finished) = (BTreeSet::new(), false);
        let ended = runner.run(request, observe, |runner, observe| {
            let has_all_seconds =
                runner.count_watched(&seconds, observe, |unit, result, observe| {
                    counted_now.insert(unit);
                    if counts.main().all_of(unit).any(|recorded| recorded.result[..] != *result) {
                        observe(Event::Differs { unit: unit as usize });
                    }
                })?;
            if !has_all_seconds {
                return Ok(());
            }
            let is_open =
                |&unit: &u32| matches!(decide(unit, counts.main(), &runner.ledger), Decision::Open);
            let thirds =
                Assignment::new(Stage::Decide, third, &planned, units().filter(is_open), |_| false);
            let thirds = Assignment { counted_by: CountedBy::Audit(independent), ..thirds };
            finished = runner
                .count_watched(&thirds, observe, |unit, _, _| _ = counted_now.insert(unit))?;
            Ok(())
        })?;
        let (shard, elapsed) = (self.shard, resources.started.elapsed());
        Ok(Audited {
            counts,
            planned,
            digest,
            method,
            shard,
            draw,
            chosen,
            counted_now,
            finished,
            elapsed,
            ended,
        })
    }

    fn prepare(&self, resources: &Resources, observe: Observer) -> Result<Prepared, Error> {
        let counts = Loader::new(&resources.stop, observe).counts(&self.paths)?;
        let (planned, digest) = (Planned::of(&counts)?, Digest::of(&counts));
        let (method, independent) = self.methods(&planned, resources.simd)?;
        let saved =
            Saved::of_an_audit(&planned.header.with_audit(Some(method)), resources, observe)?;
        let draw = self.draw(digest, saved.ledger.as_ref(), &counts, &planned);
        let chosen = Chosen::new(&self.which, draw.seed, &counts, &planned)?;
        Ok(Prepared { counts, planned, digest, method, independent, saved, draw, chosen })
    }

    /// The method of the second counts, and that of the third.
    fn methods(&self, planned: &Planned, simd: Simd) -> Result<(Method, Method), Error> {
        let Planned { header, plan } = planned;
        let auditor = plan.auditor(Method::Search, simd);
        if auditor.units() != header.units {
            return Err(Error::PlanMisread { counted: header.units, audited: auditor.units() });
        }
        let independent = auditor.method();
        let method = self.method.unwrap_or(independent);
        if method == Method::Search && independent != Method::Search {
            return Err(match header.plan.engine() {
                Engine::Split => Error::SearchCounted,
                _ => Error::NoSearch(header.plan.to_string()),
            });
        }
        if method == Method::Plain && self.options.simd.is_some_and(|simd| simd != Simd::Portable) {
            return Err(Error::Incompatible("the plain method uses no vector instructions"));
        }
        Ok((method, independent))
    }

    /// The user's seed, or the one that the audit's files keep, or else that of the digest.
    fn draw(
        &self,
        digest: Digest,
        stored: Option<&Ledger>,
        counts: &Ledger,
        planned: &Planned,
    ) -> Draw {
        let size = self.which.size();
        let with = |seed, is_default| Draw { size, seed, is_default };
        if let Some(seed) = self.seed {
            return with(seed, false);
        }
        let kept = match (&self.options.destination, stored) {
            (Destination::Campaign(_), Some(stored)) => {
                campaigns_draw(digest, stored, counts, planned)
            }
            (Destination::Checkpoint(_), Some(stored)) => match stored.history.request {
                Some(request) => request.audit.map(|audit| audit.draw),
                // A file of format 1 keeps no seed, and its release drew with 0.
                None => Some(with(0, false)),
            },
            (Destination::Nowhere | Destination::Autosave(..), _)
                if size == DrawSize::Timed && self.shard.is_none() =>
            {
                Some(with(fresh_seed(), false))
            }
            _ => None,
        };
        kept.map_or(with(digest.seed(), true), |kept| with(kept.seed, kept.is_default))
    }
}

/// The default sample that a campaign has begun. It stays while the campaign grows, so that all
/// shards agree, but one that has met a wrong unit is spent.
fn campaigns_draw(
    digest: Digest,
    stored: &Ledger,
    counts: &Ledger,
    planned: &Planned,
) -> Option<Draw> {
    let size = |kept: &Draw| match kept.size {
        DrawSize::Sample(units) if kept.is_default => Some(units),
        _ => None,
    };
    let samples = || stored.history.draws.iter().filter(|kept| size(kept).is_some());
    let is_spent = |seed| {
        let largest = samples().filter(|kept| kept.seed == seed).filter_map(size).max();
        seed != digest.seed()
            && has_mended(&draw(largest.unwrap_or(0), seed, counts, planned), counts)
    };
    samples()
        .filter(|kept| !is_spent(kept.seed))
        .max_by_key(|kept| kept.seed == digest.seed())
        .copied()
}
