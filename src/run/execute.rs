//! One count from start to end: choose or resume a plan, refuse what cannot work, count the
//! pending units, and then make the checks that were asked for.

use std::path::Path;
use std::time::Instant;
use std::{fs, thread};

use rayon::ThreadPool;

use super::count::{Count, Outcome, Saving, Setup};
use super::deal::units_of;
use super::drive::drive;
use super::forecast::Stretches;
use super::meter::{Desks, Finished, Meter};
use super::needs::{Needs, holds_records};
use super::saver::{Kept, Saver};
use super::scout::Scout;
use super::tally::{CrossCheck, Tally};
use crate::checkpoint::{Header, Journal, Ledger, Outline, Record};
use crate::engine::{Plan, Stopwatch, Work};
use crate::error::Error;
use crate::event::{Event, Observer, Stage};
use crate::job::{Engine, Shard};
use crate::pool::{thread_pool, useful_threads};
use crate::simd::Simd;
use crate::stop::Stop;

/// The bytes of `0 0 0 CHECKSUM` and its line feed.
const SHORTEST_RECORD: u64 = 15;

pub(super) fn run(count: &Count, stop: &Stop, observe: Observer) -> Result<Outcome, Error> {
    let started = Instant::now();
    let setup = count.setup()?;
    let (journal, ledger) = match &count.saving {
        Saving::Always(path) => {
            check_size(path, count.shard, &setup, stop)?;
            Journal::open(path, stop, observe).map(|(j, ledger)| (Some(j), ledger))?
        }
        Saving::Never | Saving::After(..) => (None, None),
    };
    let (header, plan) = choose_plan(&setup, ledger.as_ref())?;
    let pass = Pass::new(Stage::Count, &header, plan, count.shard, ledger.as_ref(), &setup)?;
    let second_pass =
        count.cross_check.then(|| second_pass(&setup, header.plan.engine())).transpose()?;

    let has_more_stages = count.unique || count.cross_check;
    let pool = thread_pool(if has_more_stages { setup.threads } else { pass.workers.max(1) })?;

    // A finished checkpoint is only read, so it gives its answer wherever it lies.
    let is_resumed = ledger.is_some();
    let is_finished = is_resumed && pass.pending.is_empty();
    let mut saver = match (&count.saving, journal) {
        (Saving::After(wait, path), _) => {
            Some(Saver::new(Journal::new(path), &header, count.shard, Vec::new()).after(*wait))
        }
        (_, Some(journal)) if !is_finished => {
            let records = ledger.map(Ledger::into_records).unwrap_or_default();
            let mut saver = Saver::new(journal, &header, count.shard, records);
            saver.write(observe)?;
            Some(saver)
        }
        _ => None,
    };
    let given_path = if let Saving::Always(path) = &count.saving { Some(path) } else { None };
    if let Some(path) = given_path.filter(|_| is_resumed) {
        let Tally { units_done, units_total, .. } = pass.tally;
        observe(Event::Resumed { path, units_done, units_total });
    }

    let counted = pass.run(&setup, &pool, saver.as_mut(), stop, observe);
    let kept = match saver {
        Some(saver) => saver.finish(&count.rescue_paths, observe),
        None => Kept { path: given_path.cloned(), ..Kept::default() },
    };
    // Only now, so that a failure leaves the finished units saved.
    let (mut tally, simd, work) = counted?;

    if count.unique {
        tally.count_unique(&pool, stop, observe);
    }
    if let Some(second_pass) = second_pass.filter(|_| tally.is_finished()) {
        let (second, ..) = second_pass.run(&setup, &pool, None, stop, observe)?;
        match second.count() {
            Some(count) => tally.cross_check = Some(CrossCheck { engine: second.engine, count }),
            None => tally.stopped_in = Some(Stage::CrossCheck),
        }
    }
    Ok(Outcome {
        tally,
        simd,
        threads: setup.threads,
        elapsed: started.elapsed(),
        steps: work.steps,
        list_time: work.list_time,
        checkpoint: kept.path,
        save_error: kept.error,
        rescued: kept.rescued,
    })
}

/// A checkpoint's own plan, unless the settings rule it out; then the file is refused.
pub(super) fn choose_plan(
    setup: &Setup,
    ledger: Option<&Ledger>,
) -> Result<(Header, Box<dyn Plan>), Error> {
    let suits = |found: &Header| found.job == setup.job && setup.wanted.accepts(found.plan);
    if let Some(ledger) = ledger.filter(|ledger| suits(&ledger.header)) {
        return Ok((ledger.header.clone(), ledger.plan()?));
    }
    let problem = setup.job.problem();
    let plan = setup.wanted.best_plan(&problem).build(&problem)?;
    let header = Header::new(&setup.job, &*plan);
    ledger.map_or(Ok(()), |ledger| ledger.expect(&header))?;
    Ok((header, plan))
}

fn second_pass(setup: &Setup, first: Engine) -> Result<Pass, Error> {
    let problem = setup.job.problem();
    let plan = first.second_opinion(&problem).best_plan(&problem).build(&problem)?;
    let header = Header::new(&setup.job, &*plan);
    Pass::new(Stage::CrossCheck, &header, plan, None, None, setup)
}

/// Refuses a checkpoint whose records alone would overrun the budget, before they are read.
fn check_size(path: &Path, shard: Option<Shard>, setup: &Setup, stop: &Stop) -> Result<(), Error> {
    let bytes = fs::metadata(path).ok().filter(|file| file.is_file()).map_or(0, |file| file.len());
    if holds_records(setup, (bytes / SHORTEST_RECORD) as usize) {
        return Ok(());
    }
    let outline = Outline::read(path, stop)?.filter(|file| !holds_records(setup, file.records));
    let Some(Outline { header, records, .. }) = outline else { return Ok(()) };
    let plan = header.rebuild_plan().map_err(|fault| fault.at(path))?;
    let own = own_units(&*plan, shard).len();
    let needs = Needs { plan: &*plan, units: header.units.min(own + records), setup };
    Err(needs.refusal(useful_threads(setup.threads).min(own).max(1)))
}

fn own_units(plan: &dyn Plan, shard: Option<Shard>) -> Vec<u32> {
    match shard {
        Some(shard) => units_of(shard, plan).collect(),
        None => (0..plan.units() as u32).collect(),
    }
}

/// The units of one plan that are still to count, with all that is needed to count them.
pub(super) struct Pass {
    stage: Stage,
    plan: Box<dyn Plan>,
    tally: Tally,
    stretches: Stretches,
    pending: Vec<u32>,
    /// The units whose records it holds in the end. A shard's file may have those of others.
    units_kept: usize,
    /// No more than the pending units.
    workers: usize,
}

impl Pass {
    pub fn new(
        stage: Stage,
        header: &Header,
        plan: Box<dyn Plan>,
        shard: Option<Shard>,
        ledger: Option<&Ledger>,
        setup: &Setup,
    ) -> Result<Pass, Error> {
        let mut pending = own_units(&*plan, shard);
        let mut tally = Tally::new(header, shard, pending.len(), cost_of(&*plan, &pending));
        if let Some(ledger) = ledger {
            pending.retain(|&unit| {
                let Some(record) = ledger.get(unit) else { return true };
                tally.add(record.count, plan.cost(unit as usize), record.time());
                false
            });
        }

        let workers = useful_threads(setup.threads).min(pending.len());
        let units_kept = pending.len() + ledger.map_or(0, |ledger| ledger.records().len());
        let needs = Needs { plan: &*plan, units: units_kept, setup };
        if workers > 0 && needs.least(workers) > setup.memory {
            return Err(needs.refusal(workers));
        }
        let stretches = Stretches::new(header, &*plan);
        Ok(Pass { stage, plan, tally, stretches, pending, units_kept, workers })
    }

    pub fn run(
        self,
        setup: &Setup,
        pool: &ThreadPool,
        mut saver: Option<&mut Saver>,
        stop: &Stop,
        observe: Observer,
    ) -> Result<(Tally, Simd, Work), Error> {
        let Pass { stage, plan, mut tally, stretches, pending, units_kept, workers } = self;
        if pending.is_empty() {
            return Ok((tally, setup.simd, Work::default()));
        }
        observe(Event::Began(stage));
        let needs = Needs { plan: &*plan, units: units_kept, setup };
        let (memory, for_scout) = needs.divide(workers);
        let counter = plan.counter(setup.simd, workers, memory);

        let desks = Desks::new(pool);
        let count_unit = |task: usize| {
            stop.check()?;
            let (unit, began, stopwatch) = (pending[task], Instant::now(), Stopwatch::start());
            let cost = plan.cost(unit as usize);
            let count = desks.work(cost, stop, |watch| counter.count(unit as usize, watch))?;
            Ok(Finished { unit, count, time: stopwatch.elapsed(), wall_time: began.elapsed() })
        };
        let mut meter = Meter::new(stage, &stretches, &tally, workers);

        thread::scope(|scope| {
            let mut scout = Scout::new(&*plan, &pending, setup.simd, for_scout, stop);
            drive(pool, workers, pending.len(), count_unit, |finished| {
                for unit in finished {
                    let cost = plan.cost(unit.unit as usize);
                    tally.add(unit.count, cost, unit.time);
                    meter.finish(&unit, cost);
                    if let Some(saver) = &mut saver {
                        saver.push(Record::new(unit.unit, unit.count, unit.time));
                    }
                }
                let progress = meter.read(&tally, &desks, scout.pace(meter.units_done()));
                scout.steer(scope, &progress, meter.needs_no_sample());
                if let Some(saver) = &mut saver {
                    if stop.is_requested() {
                        saver.hurry();
                    }
                    saver.save_if_due(observe);
                    saver.post(&progress);
                }
                observe(Event::Progress(progress));
            })
        })?;
        Ok((tally, counter.simd(), counter.work()))
    }
}

fn cost_of(plan: &dyn Plan, units: &[u32]) -> u64 {
    units.iter().map(|&unit| plan.cost(unit as usize)).sum()
}
