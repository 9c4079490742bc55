//! The loop that resumes, counts, saves and rescues. Every long job goes through it:
//!
//! 1. The job reads what is [`Saved`], and makes a [`Runner`] of that.
//! 2. Inside [`Runner::run`] it hands each of its passes to [`Runner::count`], as [`Assignment`].
//! 3. It makes its report from the ledger that comes back, which holds old and new results alike.

use std::time::Duration;
use std::{fs, thread};

use super::assignment::{Assignment, CountedBy};
use super::collector::Collector;
use super::needs::Needs;
use super::progress::Tracker;
use super::queue::Queue;
use super::resume::Saved;
use super::saver::{Kept, Saver};
use crate::checkpoint::{FileKind, Header, Ledger, Pass, Request, Writer};
use crate::error::{CheckpointFault, Error};
use crate::event::{Event, Observer};
use crate::origin::Run;
use crate::pool::thread_pool;
use crate::run::forecast::{Lookahead, Stretches};
use crate::run::options::{Destination, Resources};
use crate::run::workers::run_workers;
use crate::simd::Simd;

/// How long further work on a checkpoint that cannot be written lasts before it saves elsewhere.
const SAVE_ELSEWHERE_AFTER: Duration = Duration::from_secs(60);

pub(in crate::run) struct Runner<'a> {
    resources: &'a Resources<'a>,
    /// Every finished unit: those that were saved before, and those of this run.
    pub ledger: Ledger,
    is_resumed: bool,
    /// The locked checkpoint, until saving begins.
    writer: Option<Writer>,
    saver: Option<Saver>,
    is_cut_short: bool,
    effort: Effort,
    main: MainPass,
}

/// What one run did, as against what its files held already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The units that it counted itself, in all of its stages.
    pub units_counted: usize,
    /// The processor time that it spent on units which a stop left unfinished.
    pub lost_time: Duration,
}

/// How the main pass was counted.
#[derive(Clone, Copy)]
pub(in crate::run) struct MainPass {
    pub simd: Simd,
    pub steps: u64,
    pub list_time: Duration,
}

/// What a runner leaves.
pub(in crate::run) struct Ended {
    pub ledger: Ledger,
    pub effort: Effort,
    pub main: MainPass,
    pub kept: Kept,
}

impl<'a> Runner<'a> {
    /// `saved` is of the job that has this header.
    pub fn new(resources: &'a Resources<'a>, saved: Saved, header: &Header) -> Self {
        Runner {
            resources,
            is_resumed: saved.ledger.is_some() && !saved.lacks_a_header,
            ledger: saved.ledger.unwrap_or_else(|| Ledger::new(header.clone())),
            writer: saved.writer,
            saver: None,
            is_cut_short: false,
            effort: Effort::default(),
            main: MainPass { simd: resources.simd, steps: 0, list_time: Duration::ZERO },
        }
    }

    /// Refuses work that does not fit in the memory. A job asks this of all its passes first, so
    /// that the refusal does not come after a night.
    pub fn check(&self, work: &Assignment) -> Result<(), Error> {
        match work.pending.len() {
            0 => Ok(()),
            pending => self.needs(work).workers(pending).map(drop),
        }
    }

    /// Lets a job count its `passes`. The finished units are saved even if that fails.
    pub fn run(
        mut self,
        request: Request,
        observe: Observer,
        passes: impl FnOnce(&mut Runner, Observer) -> Result<(), Error>,
    ) -> Result<Ended, Error> {
        if request.in_campaign {
            // Those belong to the other files of the directory.
            self.ledger.history.shards.clear();
        }
        self.ledger.history.ask(request);
        // Saved work that is finished is only read, so it gives its answer wherever it lies.
        if !self.is_resumed {
            self.begin_saving(Pass::Main, observe)?;
        }
        let counted = passes(&mut self, observe);

        let leaves_work = self.effort.units_counted > 0 && (self.is_cut_short || counted.is_err());
        let rescue_paths = &self.resources.options.rescue_paths;
        let kept = match self.saver {
            Some(saver) => saver.finish(&self.ledger, leaves_work, rescue_paths, observe),
            None => Kept { path: self.writer.map(|it| it.path().into()), ..Kept::default() },
        };
        counted.map(|()| Ended { ledger: self.ledger, effort: self.effort, main: self.main, kept })
    }

    /// Counts the pending units into the ledger, and tells whether it got to the end.
    pub fn count(&mut self, work: &Assignment, observe: Observer) -> Result<bool, Error> {
        self.count_watched(work, observe, |_, _, _| {})
    }

    /// The same, and shows each new result to `look_at`, with its unit.
    pub fn count_watched(
        &mut self,
        work: &Assignment,
        observe: Observer,
        mut look_at: impl FnMut(u32, &[u128], Observer),
    ) -> Result<bool, Error> {
        if work.pending.is_empty() {
            self.tell_of_resuming(work, observe);
            return Ok(true);
        }
        let (resources, plan, needs) = (self.resources, &*work.planned.plan, self.needs(work));
        let workers = needs.workers(work.pending.len())?;
        let (memory, for_lookahead) = needs.divide(workers);
        let pool = thread_pool(workers)?;
        self.begin_saving(work.pass, observe)?;
        self.tell_of_resuming(work, observe);
        observe(Event::Began(work.stage));
        if let Some(longest) = plan.overlong_unit().filter(|_| work.counted_by == CountedBy::Kernel)
        {
            observe(Event::LongUnits { longest });
        }

        let counter = work.counter(resources.simd, workers, memory);
        self.ledger.begin(Some(Run::here(counter.simd(), workers)));
        let mut pending = work.pending.clone();
        // A sample keeps the order of its draws, on which its claim rests if it is cut short.
        if pending.is_sorted() {
            counter.arrange(&mut pending);
        }
        let queue = Queue::new(&*counter, work.planned, &pending, workers, resources.deadline());
        let mut collector = Collector::new(work.planned, &pending);
        let stretches = Stretches::new(work.planned);
        let mut tracker = Tracker::new(work, &stretches, workers);
        // The end of a timed sample also ends the work, and must not raise the caller's flag.
        let stop = resources.stop.inner();

        let ended = thread::scope(|scope| {
            // Probes time the count's own way of counting, so they cannot foretell an audit.
            let for_lookahead = for_lookahead.filter(|_| work.counted_by == CountedBy::Kernel);
            let mut lookahead =
                Lookahead::new(plan, &work.pending, resources.simd, workers, for_lookahead, &stop);
            let count_part = |worker| queue.work(worker, &stop);
            run_workers(&pool, count_part, |parts| {
                for part in parts {
                    tracker.finish_part(&part);
                    for finished in collector.add(part) {
                        tracker.finish_unit(&finished);
                        look_at(finished.unit, &finished.result, observe);
                        self.ledger.add(
                            work.pass,
                            finished.unit,
                            finished.result,
                            finished.time,
                        )?;
                    }
                }
                if tracker.is_complete() {
                    stop.request();
                }
                let sampled = lookahead.pace(tracker.units_counted);
                let progress = tracker.read(collector.cost_in_hand(), queue.in_flight(), sampled);
                lookahead.steer(scope, &progress, tracker.needs_no_sample());
                if let Some(saver) = &mut self.saver {
                    saver.tick(&self.ledger, &progress, resources.stop.is_requested(), observe);
                }
                observe(Event::Progress(progress));
                Ok(())
            })
        });

        let is_complete = tracker.is_complete();
        self.effort.units_counted += tracker.units_counted;
        if !is_complete {
            self.is_cut_short = true;
            self.effort.lost_time += queue.time_spent().saturating_sub(tracker.time_of_units());
        }
        if work.pass == Pass::Main {
            let (simd, done) = (counter.simd(), counter.work());
            self.main = MainPass { simd, steps: done.steps, list_time: done.list_time };
        }
        ended.map(|()| is_complete)
    }

    fn needs<'w>(&self, work: &'w Assignment) -> Needs<'w>
    where
        'a: 'w,
    {
        let records = self.ledger.main().len() + work.pending.len();
        Needs { plan: &*work.planned.plan, records, resources: self.resources }
    }

    fn tell_of_resuming(&self, work: &Assignment, observe: Observer) {
        let (Destination::Checkpoint(path) | Destination::Campaign(path)) =
            &self.resources.options.destination
        else {
            return;
        };
        if self.is_resumed && work.pass == Pass::Main {
            let (units_done, units_total) = (work.units_done, work.units_total());
            observe(Event::Resumed { path, units_done, units_total });
        }
    }

    /// Does nothing if saving has begun.
    fn begin_saving(&mut self, pass: Pass, observe: Observer) -> Result<(), Error> {
        if self.saver.is_some() {
            return Ok(());
        }
        let options = self.resources.options;
        let writer = match &options.destination {
            Destination::Nowhere => return Ok(()),
            Destination::Autosave(wait, path) => {
                self.saver = Some(Saver::after(*wait, path));
                return Ok(());
            }
            Destination::Checkpoint(path) => self.writer.take().unwrap_or(Writer::new(path)),
            Destination::Campaign(directory) => {
                let made = fs::create_dir_all(directory);
                made.map_err(|error| CheckpointFault::Write(error).at(directory))?;
                let header = &self.ledger.header;
                let shard = self.ledger.history.request.and_then(|request| request.shard);
                let stem = header.audit.map_or("count".into(), |method| method.to_string());
                let path = FileKind::of(header).new_file_in(directory, &stem, shard);
                Writer::of_new_records(&path, &self.ledger)
            }
        };
        self.saver = match Saver::now(writer, &self.ledger, observe) {
            // A finished count can be checked further from a place that cannot be written.
            Err(Error::Checkpoint { fault: CheckpointFault::Write(_), .. })
                if pass != Pass::Main =>
            {
                options.rescue_paths.first().map(|path| Saver::after(SAVE_ELSEWHERE_AFTER, path))
            }
            saver => Some(saver?),
        };
        Ok(())
    }
}
