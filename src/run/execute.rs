//! One count from start to end: choose or resume a plan, refuse what cannot work, count the
//! pending units, and then make the checks that were asked for.

use std::time::Instant;

use rayon::ThreadPool;

use super::count::{Count, Outcome, Saving, Setup};
use super::deal::units_of;
use super::drive::drive;
use super::meter::Meter;
use super::saver::Saver;
use super::tally::{CrossCheck, Tally};
use crate::checkpoint::{Header, Journal, Ledger, Record};
use crate::engine::{Gauge, Plan, Watch, Work};
use crate::error::Error;
use crate::event::{Event, Observer, Progress, Stage};
use crate::job::{Engine, Shard};
use crate::pool::thread_pool;
use crate::simd::Simd;
use crate::stop::Stop;

/// What the run itself keeps for a unit: its place in the queue, and its record in a vector that
/// grows by doubling.
const BYTES_PER_UNIT: u64 = (size_of::<u32>() + 2 * size_of::<Record>()) as u64;

/// The program itself, its buffers and the allocator's slack.
const FIXED_BYTES: u64 = 8 << 20;

pub(super) fn run(count: &Count, stop: &Stop, observe: Observer) -> Result<Outcome, Error> {
    let started = Instant::now();
    let setup = count.setup()?;
    let (journal, ledger) = match &count.saving {
        Saving::Always(path) => {
            Journal::open(path, observe).map(|(j, ledger)| (Some(j), ledger))?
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
    let is_finished = ledger.is_some() && pass.pending.is_empty();
    let mut saver = match (&count.saving, journal) {
        (Saving::After(wait, path), _) => {
            Some(Saver::new(Journal::new(path), &header, count.shard, Vec::new()).after(*wait))
        }
        (_, Some(journal)) if !is_finished => {
            let records = ledger.iter().flat_map(Ledger::records).collect();
            let mut saver = Saver::new(journal, &header, count.shard, records);
            saver.write(observe)?;
            Some(saver)
        }
        _ => None,
    };
    let given_path = if let Saving::Always(path) = &count.saving { Some(path) } else { None };
    if let (Some(path), Some(_)) = (given_path, ledger) {
        let Tally { units_done, units_total, .. } = pass.tally;
        observe(Event::Resumed { path, units_done, units_total });
    }

    let counted = pass.run(&setup, &pool, saver.as_mut(), stop, observe);
    let (checkpoint, save_error) =
        saver.map_or((given_path.cloned(), None), |saver| saver.finish(observe));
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
        checkpoint,
        save_error,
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

/// The memory that a run of `units` units takes besides its engine's.
pub(super) fn overhead(units: usize) -> u64 {
    FIXED_BYTES + units as u64 * BYTES_PER_UNIT
}

/// The least memory with which `threads` threads count `units` units of a plan.
pub(super) fn memory_needed(plan: &dyn Plan, threads: usize, units: usize) -> u64 {
    plan.memory(threads).saturating_add(overhead(units))
}

/// Says what `threads` threads would need, and how many would do with what is `allowed`.
fn refusal(plan: &dyn Plan, threads: usize, units: usize, allowed: u64) -> Error {
    let needed = memory_needed(plan, threads, units);
    let threads_that_fit =
        (1..threads).rfind(|&fewer| memory_needed(plan, fewer, units) <= allowed);
    Error::NotEnoughMemory { needed, allowed, threads, threads_that_fit }
}

/// The units of one plan that are still to count, with all that is needed to count them.
pub(super) struct Pass {
    stage: Stage,
    plan: Box<dyn Plan>,
    tally: Tally,
    pending: Vec<u32>,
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
        let mut pending: Vec<u32> = match shard {
            Some(shard) => units_of(shard, &*plan).collect(),
            None => (0..plan.units() as u32).collect(),
        };
        let mut tally = Tally::new(header, shard, pending.len(), cost_of(&*plan, &pending));
        if let Some(ledger) = ledger {
            pending.retain(|&unit| {
                let Some(record) = ledger.get(unit) else { return true };
                tally.add(record.count, plan.cost(unit as usize), record.time());
                false
            });
        }

        let workers = setup.threads.min(pending.len());
        if workers > 0 && memory_needed(&*plan, workers, tally.units_total) > setup.memory {
            return Err(refusal(&*plan, workers, tally.units_total, setup.memory));
        }
        Ok(Pass { stage, plan, tally, pending, workers })
    }

    pub fn run(
        self,
        setup: &Setup,
        pool: &ThreadPool,
        mut saver: Option<&mut Saver>,
        stop: &Stop,
        observe: Observer,
    ) -> Result<(Tally, Simd, Work), Error> {
        let Pass { stage, plan, mut tally, pending, workers } = self;
        if pending.is_empty() {
            return Ok((tally, setup.simd, Work::default()));
        }
        observe(Event::Began(stage));
        let memory = setup.memory - overhead(tally.units_total);
        let counter = plan.counter(setup.simd, workers, memory);

        let count_unit = |task: usize| {
            stop.check()?;
            let (unit, began) = (pending[task], Instant::now());
            Ok((
                unit,
                counter.count(unit as usize, &Watch::new(stop, &Gauge::default()))?,
                began.elapsed(),
            ))
        };
        // Each finished unit lets its worker begin the next one in the queue.
        let (first, rest) = pending.split_at(workers);
        let mut queue = rest.iter().map(|&unit| plan.cost(unit as usize));
        let (cost, cost_begun) = (cost_of(&*plan, &pending), cost_of(&*plan, first));
        let mut meter = Meter { workers, cost, cost_begun, ..Meter::default() };
        let started = Instant::now();

        drive(pool, workers, pending.len(), count_unit, |finished| {
            for (unit, count, time) in finished {
                let cost = plan.cost(unit as usize);
                tally.add(count, cost, time);
                meter.cost_begun += queue.next().unwrap_or(0);
                meter.finish(cost, count, time);
                if let Some(saver) = &mut saver {
                    saver.push(Record::new(unit, count, time));
                }
            }
            let elapsed = started.elapsed();
            if let Some(saver) = &mut saver {
                saver.save_if_due(observe);
            }
            observe(Event::Progress(Progress {
                stage,
                units_done: tally.units_done,
                units_total: tally.units_total,
                fraction: tally.fraction_done(),
                elapsed,
                remaining: meter.remaining(elapsed),
                remaining_at_least: meter.remaining_at_least(elapsed),
            }));
        })?;
        Ok((tally, counter.simd(), counter.work()))
    }
}

fn cost_of(plan: &dyn Plan, units: &[u32]) -> u64 {
    units.iter().map(|&unit| plan.cost(unit as usize)).sum()
}
