//! One audit from start to end: choose the units, go on from its checkpoint, and count the rest.

use std::time::Instant;

use super::Verify;
use super::findings::{Findings, Verified};
use super::queue::{InFlight, Queue};
use super::sample::{Chosen, Which};
use crate::checkpoint::{Header, Journal, Ledger};
use crate::engine::{Auditor, Plan};
use crate::error::Error;
use crate::event::{Event, Observer, Progress, Stage};
use crate::job::{Engine, Method};
use crate::pool::{available_threads, check_threads, thread_pool};
use crate::run::count::Saving;
use crate::run::drive::drive;
use crate::run::estimate::fresh_seed;
use crate::run::saver::{Kept, Saver};
use crate::simd::Simd;

/// The time left goes by the pace so far, once that rests on so many units or on this share of
/// the work. The units come in random order, so the first ones are typical.
const UNITS_FOR_A_PACE: usize = 8;
const SHARE_FOR_A_PACE: f64 = 0.05;

pub(super) fn run(verify: &Verify, observe: Observer) -> Result<Verified, Error> {
    let threads = check_threads(verify.threads.unwrap_or_else(available_threads))?;
    let ledger = Ledger::read_with_disputes(&verify.paths, &verify.stop, observe)?;
    let plan = ledger.plan()?;
    let auditor = auditor(verify, &*plan)?;
    // Shards must draw the same sample, and so must a run that goes on from its checkpoint.
    let must_repeat = verify.shard.is_some() || matches!(verify.saving, Saving::Always(_));
    let seed = verify.seed.unwrap_or_else(|| if must_repeat { 0 } else { fresh_seed() });
    let chosen = Chosen::new(&verify.which, verify.shard, seed, &ledger, &*plan)?;

    let started = Instant::now();
    let header = Header { audit: Some(auditor.method()), ..ledger.header.clone() };
    let mut findings = Findings::new(&ledger, &*plan);
    let mut saver = resume(verify, &header, &chosen, &mut findings, observe)?;
    let pass = Pass { verify, plan: &*plan, chosen: &chosen, auditor: &*auditor, threads };
    let finished = pass.run(&mut findings, saver.as_mut(), observe);
    let kept = match (saver, &verify.saving) {
        (Some(saver), _) => saver.finish(&verify.rescue_paths, observe),
        (None, Saving::Always(path)) => Kept { path: Some(path.clone()), ..Kept::default() },
        (None, _) => Kept::default(),
    };

    let wrong = Vec::from_iter(findings.units().flat_map(|unit| findings.wrong(unit)));
    let undecided = ledger.disputed_units().filter(|&unit| !findings.has(unit));
    Ok(Verified {
        // Only now, so that a failure leaves the finished units saved.
        finished: finished?,
        n: header.job.n(),
        plan: header.plan,
        method: auditor.method(),
        shard: verify.shard,
        seed,
        units_checked: findings.units().len(),
        checked: findings.units().map(|unit| unit as usize).collect(),
        cost_share: findings.cost_share(),
        count_share: findings.count_share(),
        ruled_out_share: findings.ruled_out_share(&chosen).filter(|_| wrong.is_empty()),
        units_recorded: ledger.records().len(),
        units_total: plan.units(),
        wrong,
        undecided: undecided.map(|unit| unit as usize).collect(),
        elapsed: started.elapsed(),
        core_time: findings.core_time,
        checkpoint: kept.path,
        save_error: kept.error.map(|error| error.to_string()),
        rescued: kept.rescued,
    })
}

fn auditor<'a>(verify: &Verify, plan: &'a dyn Plan) -> Result<Box<dyn Auditor + 'a>, Error> {
    if verify.method == Some(Method::Search) && plan.name().engine() != Engine::Split {
        return Err(Error::NoSearch(plan.name().to_string()));
    }
    let simd = verify.simd.unwrap_or_else(Simd::best);
    if !simd.is_available() {
        return Err(Error::SimdUnavailable(simd));
    }
    let auditor = plan.auditor(verify.method.unwrap_or_default(), simd);
    if verify.method.is_some_and(|method| method != auditor.method()) {
        return Err(Error::SearchCounted);
    }
    if auditor.method() == Method::Plain && verify.simd.is_some_and(|simd| simd != Simd::Portable) {
        return Err(Error::Incompatible("the plain method uses no vector instructions"));
    }
    if auditor.units() != plan.units() {
        return Err(Error::PlanMisread { counted: plan.units(), audited: auditor.units() });
    }
    Ok(auditor)
}

/// Takes over what the audit's checkpoint holds of the chosen units. One that holds them all is
/// only read, so it gives its answer wherever it lies.
fn resume(
    verify: &Verify,
    header: &Header,
    chosen: &Chosen,
    findings: &mut Findings<'_>,
    observe: Observer,
) -> Result<Option<Saver>, Error> {
    let saver = |journal, records| Saver::new(journal, header, verify.shard, records);
    let path = match &verify.saving {
        Saving::Never => return Ok(None),
        Saving::After(wait, path) => {
            return Ok(Some(saver(Journal::new(path), Vec::new()).after(*wait)));
        }
        Saving::Always(path) => path,
    };
    let (journal, earlier) = Journal::open(path, &verify.stop, observe)?;
    if let Some(earlier) = &earlier {
        earlier.expect(header)?;
        chosen
            .units
            .iter()
            .filter_map(|&unit| earlier.get(unit))
            .for_each(|unit| findings.add(unit));
        let (units_done, units_total) = (findings.units().len(), chosen.units.len());
        observe(Event::Resumed { path, units_done, units_total });
        if units_done == units_total {
            return Ok(None);
        }
    }
    let mut saver = saver(journal, earlier.map(Ledger::into_records).unwrap_or_default());
    saver.write(observe)?;
    Ok(Some(saver))
}

struct Pass<'a> {
    verify: &'a Verify,
    plan: &'a dyn Plan,
    chosen: &'a Chosen,
    auditor: &'a dyn Auditor,
    threads: usize,
}

impl Pass<'_> {
    /// Counts the chosen units that `findings` lacks, and tells whether it got to the end.
    fn run(
        &self,
        findings: &mut Findings<'_>,
        mut saver: Option<&mut Saver>,
        observe: Observer,
    ) -> Result<bool, Error> {
        let pending =
            Vec::from_iter(self.chosen.units.iter().copied().filter(|&unit| !findings.has(unit)));
        let pool = thread_pool(if pending.is_empty() { 1 } else { self.threads })?;
        let cost_left = pending.iter().map(|&unit| self.plan.cost(unit as usize)).sum();
        let start = Start {
            time: Instant::now(),
            units: findings.units().len(),
            cost: findings.cost,
            cost_left,
        };
        let (queue, mut in_flight) = (Queue::new(self.auditor, &pending), InFlight::default());
        // The sample's own time also ends the work, and that must not raise the caller's flag.
        let (enough, mut finished) = (self.verify.stop.inner(), false);

        observe(Event::Began(Stage::Verify));
        let work = |_| queue.work(&enough);
        drive(&pool, pool.current_num_threads(), usize::MAX / 2, work, |parts| {
            for recount in parts.into_iter().filter_map(|parts| in_flight.add(parts)) {
                findings.add(recount);
                if findings.wrong(recount.unit).next().is_some() {
                    observe(Event::Differs { unit: recount.unit as usize });
                }
                saver.iter_mut().for_each(|saver| saver.push(recount));
            }
            let progress = self.progress(&start, findings, &in_flight);
            finished = progress.fraction >= 1.0;
            if finished {
                enough.request();
            }
            if let Some(saver) = &mut saver {
                if enough.is_requested() {
                    saver.hurry();
                }
                saver.save_if_due(observe);
                saver.post(&progress);
            }
            observe(Event::Progress(progress));
        })?;
        Ok(finished)
    }

    /// Its fraction is 1 only when the audit is finished.
    fn progress(&self, start: &Start, findings: &Findings<'_>, in_flight: &InFlight) -> Progress {
        let (units, elapsed) =
            ((findings.units().len(), self.chosen.units.len()), start.time.elapsed());
        if units.0 == units.1 {
            return Progress::steady(Stage::Verify, units, 1.0, elapsed);
        }
        let begun =
            in_flight.fractions().map(|(unit, done)| done * self.plan.cost(unit as usize) as f64);
        let gained = (findings.cost - start.cost) as f64 + begun.sum::<f64>();
        let of_this_run = gained / start.cost_left as f64;
        let mut progress = Progress::steady(Stage::Verify, units, of_this_run.min(1.0), elapsed);
        let of_all = (start.cost as f64 + gained) / (start.cost + start.cost_left) as f64;
        progress.fraction = of_all.min(1f64.next_down());
        if units.0 - start.units < UNITS_FOR_A_PACE && of_this_run < SHARE_FOR_A_PACE {
            progress.remaining = None;
        }
        let Which::Drawn(_, Some(time)) = self.verify.which else { return progress };
        let of_one_unit = match units.0 - start.units {
            0 => in_flight.fractions().map(|(_, done)| done).fold(0.0, f64::max),
            _ => 1.0,
        };
        let of_time = if elapsed < time { elapsed.div_duration_f64(time) } else { 1.0 };
        match of_one_unit.min(of_time) {
            timed if timed > progress.fraction => {
                Progress::steady(Stage::Verify, units, timed, elapsed)
            }
            _ => progress,
        }
    }
}

/// Where this run began.
struct Start {
    time: Instant,
    units: usize,
    cost: u64,
    cost_left: u64,
}
