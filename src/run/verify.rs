//! Counts recorded units again, by plain code that the counters do not share.
//!
//! A checksum shows that a line is as it was written. Only this shows that it was right.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::drive::drive;
use super::estimate::fresh_seed;
use crate::checkpoint::{Ledger, Record};
use crate::engine::Auditor;
use crate::error::Error;
use crate::event::{Event, Progress, Stage};
use crate::job::Method;
use crate::pool::{available_threads, thread_pool};
use crate::simd::Simd;
use crate::stop::Stop;

/// Which units to verify.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sample {
    /// Random units until this time is up, and at least one.
    Timed(Duration),
    /// This many random units, or all if there are fewer.
    Random(usize),
    /// Every recorded unit.
    All,
    /// The unit with this number.
    Unit(usize),
}

/// Checks the counts in checkpoints of one job, by counting units again in another way.
///
/// ```
/// use nq_par::{Count, Sample, Verify};
///
/// let directory = tempfile::tempdir()?;
/// let file = directory.path().join("10.ckpt");
/// Count::new(10).checkpoint(&file).run()?;
/// let verified = Verify::new([&file]).sample(Sample::All).run()?;
/// assert!(verified.finished && verified.wrong.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Verify {
    paths: Vec<PathBuf>,
    sample: Sample,
    seed: Option<u64>,
    threads: Option<usize>,
    stop: Stop,
}

/// What a [`Verify`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The seed that ordered the units.
    pub seed: u64,
    /// The units that were counted again.
    pub units_checked: usize,
    /// The units that the files hold.
    pub units_recorded: usize,
    /// The units that the whole job has.
    pub units_total: usize,
    /// The units whose counts differ, in order.
    pub wrong: Vec<WrongUnit>,
    /// Whether the whole sample was checked before any [`Stop`].
    pub finished: bool,
    /// The time taken.
    pub elapsed: Duration,
}

/// A unit whose second count is not the recorded one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongUnit {
    /// The unit's number.
    pub unit: usize,
    /// The count in the file.
    pub recorded: u128,
    /// The second count.
    pub recounted: u128,
    /// The first file that holds the unit.
    pub path: PathBuf,
}

impl Verify {
    /// A check of these files, for about a minute.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Verify {
        Verify {
            paths: paths.into_iter().map(Into::into).collect(),
            sample: Sample::Timed(Duration::from_secs(60)),
            seed: None,
            threads: None,
            stop: Stop::new(),
        }
    }

    /// Which units to check.
    pub fn sample(mut self, sample: Sample) -> Self {
        self.sample = sample;
        self
    }

    /// The same seed and files give the same random units. The default is a fresh seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// The default is [`available_threads`].
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Lets `stop` end the check early, with what it has found so far.
    pub fn stop(mut self, stop: &Stop) -> Self {
        self.stop = stop.clone();
        self
    }

    /// Checks in silence.
    pub fn run(&self) -> Result<Verified, Error> {
        self.run_with(|_| {})
    }

    /// Checks, and tells `observe` of progress and of damaged lines, on the calling thread.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Verified, Error> {
        let ledger = Ledger::read(&self.paths, &self.stop, &mut observe)?;
        let plan = ledger.plan()?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let chosen = self.choose(&ledger, seed)?;
        let auditor = plan.auditor(Method::Search, Simd::best());
        let _ = auditor.method();
        assert_eq!(auditor.units(), plan.units(), "the audit reads the plan differently");
        let parts = Parts::new(&*auditor, &chosen);
        let pool = thread_pool(self.threads.unwrap_or_else(available_threads))?;

        observe(Event::Began(Stage::Verify));
        let started = Instant::now();
        let mut audit = Audit::default();
        // The sample's own time also ends the work, and that must not raise the caller's flag.
        let enough = Stop::new();
        let recount = |task| {
            let (index, part) = parts.locate(task);
            Ok((index, auditor.recount(chosen[index].unit as usize).count(part, &enough)?))
        };
        drive(&pool, pool.current_num_threads(), parts.total(), recount, |results| {
            for (index, count) in results {
                audit.add(index, count, &chosen[index], parts.of(index));
            }
            let elapsed = started.elapsed();
            let fraction = self.fraction_done(&audit, &parts, elapsed);
            if self.stop.is_requested() || fraction >= 1.0 {
                enough.request();
            }
            let units = (audit.units_checked, chosen.len());
            observe(Event::Progress(Progress::steady(Stage::Verify, units, fraction, elapsed)));
        })?;

        let elapsed = started.elapsed();
        let finished = self.fraction_done(&audit, &parts, elapsed) >= 1.0;
        audit.wrong.sort_by_key(|(record, _)| record.unit);
        let wrong = audit.wrong.iter().map(|(record, recounted)| WrongUnit {
            unit: record.unit as usize,
            recorded: record.count,
            recounted: *recounted,
            path: ledger.source(record).into(),
        });
        Ok(Verified {
            seed,
            units_checked: audit.units_checked,
            units_recorded: ledger.records().len(),
            units_total: plan.units(),
            wrong: wrong.collect(),
            finished,
            elapsed,
        })
    }

    /// The records to check, in the order in which to check them.
    fn choose(&self, ledger: &Ledger, seed: u64) -> Result<Vec<Record>, Error> {
        if let Sample::Unit(unit) = self.sample {
            let record = u32::try_from(unit).ok().and_then(|unit| ledger.get(unit));
            return Ok(vec![record.ok_or(Error::UnitNotRecorded(unit))?]);
        }
        let mut records: Vec<_> = ledger.records().collect();
        records.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        if let Sample::Random(units) = self.sample {
            records.truncate(units);
        }
        Ok(records)
    }

    fn fraction_done(&self, audit: &Audit, parts: &Parts, elapsed: Duration) -> f64 {
        if audit.parts_done == parts.total() {
            return 1.0;
        }
        let of_all = audit.parts_done as f64 / parts.total() as f64;
        let Sample::Timed(time) = self.sample else { return of_all };
        let of_one_unit = match audit.units_checked {
            0 => audit.open.get(&0).map_or(0, |&(_, done)| done) as f64 / parts.of(0) as f64,
            _ => 1.0,
        };
        of_all.max(of_one_unit.min(elapsed.div_duration_f64(time)))
    }
}

/// Numbers the parts of all chosen units in one row, so that all threads can share one unit.
struct Parts {
    /// Each unit's first task, and then the number of tasks.
    starts: Vec<usize>,
}

impl Parts {
    fn new(auditor: &dyn Auditor, records: &[Record]) -> Parts {
        let mut starts = vec![0];
        for (index, record) in records.iter().enumerate() {
            starts.push(starts[index] + auditor.recount(record.unit as usize).parts());
        }
        Parts { starts }
    }

    fn total(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    fn of(&self, index: usize) -> usize {
        self.starts[index + 1] - self.starts[index]
    }

    /// Which of the chosen units a task belongs to, and which part of it it is.
    fn locate(&self, task: usize) -> (usize, usize) {
        let index = self.starts.partition_point(|&start| start <= task) - 1;
        (index, task - self.starts[index])
    }
}

/// Adds up parts as they come in, and judges each unit at its last.
#[derive(Default)]
struct Audit {
    /// For each unit in flight, the sum and the number of its finished parts.
    open: HashMap<usize, (u128, usize)>,
    parts_done: usize,
    units_checked: usize,
    wrong: Vec<(Record, u128)>,
}

impl Audit {
    fn add(&mut self, index: usize, count: u128, record: &Record, parts: usize) {
        self.parts_done += 1;
        let (sum, done) = self.open.entry(index).or_default();
        *sum += count;
        *done += 1;
        if *done == parts {
            if *sum != record.count {
                self.wrong.push((*record, *sum));
            }
            self.units_checked += 1;
            self.open.remove(&index);
        }
    }
}
