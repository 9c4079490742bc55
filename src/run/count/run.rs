//! One count from start to end: choose or resume a plan, and hand its passes to the runner.

use std::path::PathBuf;
use std::time::Duration;

use super::passes::{count_passes, extra_passes, tally_of};
use super::settings::Count;
use crate::engine::Wanted;
use crate::error::Error;
use crate::event::{Event, Observer};
use crate::job::{By, Problem};
use crate::run::answer::{Breakdown, Tally};
use crate::run::deal::Share;
use crate::run::options::{Options, Resources};
use crate::run::planned::Planned;
use crate::run::runner::{Effort, Runner, Saved};
use crate::simd::Simd;

/// What a [`Count`] found, and what this run did for it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The result, and its checks.
    pub tally: Tally,
    /// The instructions that were used.
    pub simd: Simd,
    /// The threads that the run could use.
    pub threads: usize,
    /// The time from start to end.
    pub elapsed: Duration,
    /// The steps of the engine's inner loop in this run. They do not depend on the machine.
    pub steps: u64,
    /// The time that this run spent building lists, over all threads.
    pub list_time: Duration,
    /// The units that this run counted itself, and the work that a stop made it lose.
    pub effort: Effort,
    /// The file that it saved to, or tried to.
    pub checkpoint: Option<PathBuf>,
    /// Why the last save failed, if it did. The tally is right all the same.
    pub save_error: Option<Error>,
    /// The file of [`Count::rescue_to`] that then took the work, if any could.
    pub rescued: Option<PathBuf>,
}

impl Outcome {
    /// The number of solutions. `None` for a shard, or a run that was stopped.
    pub fn count(&self) -> Option<u128> {
        self.tally.count()
    }
}

impl Count {
    /// Counts in silence.
    pub fn run(&self) -> Result<Outcome, Error> {
        self.clone().forecast(false).run_with(|_| {})
    }

    /// Counts, and tells `observe` what happens. It is called on this thread, which also saves the
    /// checkpoint, so it should return promptly.
    pub fn run_with(&self, mut observe: impl FnMut(Event<'_>)) -> Result<Outcome, Error> {
        self.options.run(|resources| self.run_by(resources, &mut observe))
    }

    fn run_by(&self, resources: &Resources, observe: Observer) -> Result<Outcome, Error> {
        let (problem, wanted) = self.checked()?;
        let (saved, main) = find_saved(&problem, wanted, resources, observe)?;
        let extras = extra_passes(&main.header, &self.request, saved.ledger.as_ref())?;
        let share = Share::asked_by(&self.request, &main);

        let runner = Runner::new(resources, saved, &main.header);
        // One unit in dispute must not keep a whole campaign from its other units.
        let disputes = runner.ledger.check_disputes(observe);
        let disputes = if self.request.in_campaign { disputes } else { Ok(disputes?) };
        let ended = count_passes(runner, self.request, &main, &share, &extras, observe)?;

        let tally = tally_of(&ended.ledger, &main, &share, &extras);
        if tally.count().is_some() {
            disputes?;
        }
        Ok(Outcome {
            tally,
            simd: ended.main.simd,
            threads: resources.threads,
            elapsed: resources.started.elapsed(),
            steps: ended.main.steps,
            list_time: ended.main.list_time,
            effort: ended.effort,
            checkpoint: ended.kept.path,
            save_error: ended.kept.error,
            rescued: ended.kept.rescued,
        })
    }

    /// Counts nothing, but gives a new [`campaign`](Self::campaign) or checkpoint its job and its
    /// plan, or checks that an old one is of this job. It tells what is done so far.
    pub fn begin(&self) -> Result<Tally, Error> {
        let (problem, wanted) = self.checked()?;
        // The machine that begins a campaign may not be one that will count.
        let options = Options { simd: None, memory: Some(u64::MAX), ..self.options.clone() };
        let (resources, observe) = (options.resources()?, &mut |_: Event| {});
        let (saved, main) = find_saved(&problem, wanted, &resources, observe)?;
        let ended =
            Runner::new(&resources, saved, &main.header)
                .run(self.request, observe, |_, _| Ok(()))?;
        Ok(tally_of(&ended.ledger, &main, &Share::asked_by(&self.request, &main), &[]))
    }

    /// Counts a whole table. A stop or a time limit gives [`Error::Stopped`], once any checkpoint
    /// is saved. For a shard of a table, or an account of a stopped one, use [`by`](Self::by).
    ///
    /// ```
    /// use nq_par::{By, Count};
    ///
    /// let table = Count::new(8).breakdown(By::FirstRow)?;
    /// assert_eq!(table.rows, [[4, 8, 16, 18, 18, 16, 8, 4]]);
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn breakdown(&self, by: By) -> Result<Breakdown, Error> {
        self.clone().forecast(false).breakdown_with(by, |_| {})
    }

    /// Counts a table, and tells `observe` of progress, on the calling thread.
    pub fn breakdown_with(
        &self,
        by: By,
        observe: impl FnMut(Event<'_>),
    ) -> Result<Breakdown, Error> {
        if self.request.shard.is_some() {
            return Err(Error::Incompatible(
                "a whole table comes from merging, not from one shard",
            ));
        }
        let outcome = self.clone().by(by).run_with(observe)?;
        match (outcome.tally.table(), outcome.save_error) {
            (Some(table), _) => Ok(Breakdown { elapsed: outcome.elapsed, ..table }),
            (None, error) => Err(error.unwrap_or(Error::Stopped)),
        }
    }
}

/// What earlier runs have saved, and the plan by which to go on.
fn find_saved(
    problem: &Problem,
    wanted: Wanted,
    resources: &Resources,
    observe: Observer,
) -> Result<(Saved, Planned), Error> {
    let fresh_header = || Some(Planned::choose(problem, wanted, None).ok()?.header);
    let saved = Saved::of_a_count(resources, &fresh_header, observe)?;
    let planned = Planned::choose(problem, wanted, saved.ledger.as_ref())?;
    Ok((saved, planned))
}
