//! Times one count on more and more threads.

use super::run::Outcome;
use super::settings::Count;
use crate::error::Error;
use crate::event::Event;
use crate::run::answer::Verdict;
use crate::run::options::Destination;

/// One count of a bench.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scaling {
    /// The count, with its threads and its time.
    pub outcome: Outcome,
    /// How many times faster it was than one thread. If the first count had more than one, they are
    /// supposed to have scaled perfectly.
    pub speed_up: f64,
    /// The speed-up for each thread.
    pub efficiency: f64,
    /// The count's own verdict, and a mismatch too if it differs from the first count.
    pub verdict: Verdict,
}

impl Count {
    /// Makes this count once for each number of `threads`, as the iterator is advanced. Nothing is
    /// saved or resumed. A stop or a time limit gives [`Error::Stopped`].
    ///
    /// ```
    /// for scaling in nq_par::Count::new(12).bench([1, 2]) {
    ///     let scaling = scaling?;
    ///     assert_eq!(scaling.verdict, nq_par::Verdict::Match);
    ///     println!("{} threads: {:.2}", scaling.outcome.threads, scaling.speed_up);
    /// }
    /// # Ok::<(), nq_par::Error>(())
    /// ```
    pub fn bench(
        self,
        threads: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = Result<Scaling, Error>> {
        self.bench_with(threads, |_| {})
    }

    /// Benches, and tells `observe` what happens in each count.
    pub fn bench_with(
        self,
        threads: impl IntoIterator<Item = usize>,
        mut observe: impl FnMut(Event<'_>),
    ) -> impl Iterator<Item = Result<Scaling, Error>> {
        let count = self.saving_to(Destination::Nowhere).forecast(false);
        let mut first = None;
        threads.into_iter().map(move |threads| {
            let outcome = count.clone().threads(threads).run_with(&mut observe)?;
            if !outcome.tally.is_finished() {
                return Err(Error::Stopped);
            }
            let (seconds, sum) = (outcome.elapsed.as_secs_f64(), outcome.tally.partial);
            let thread_seconds = seconds * threads as f64;
            let &mut (first_seconds, first_sum) = first.get_or_insert((thread_seconds, sum));
            let efficiency = first_seconds / thread_seconds;
            Ok(Scaling {
                speed_up: efficiency * threads as f64,
                efficiency,
                verdict: if sum == first_sum { outcome.tally.verdict() } else { Verdict::Mismatch },
                outcome,
            })
        })
    }
}
