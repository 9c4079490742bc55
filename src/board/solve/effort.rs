//! What every search for one solution needs besides its board: a count of its steps, which now
//! and then reports progress and looks at the stop flag, and random choices.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::stop::{Stop, Stopped};

/// A few milliseconds of the slowest kind of step.
const STEPS_PER_REPORT: u64 = 1 << 14;

/// How far a search for one solution has come. No search knows how much is left.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SolveProgress {
    /// The queens and swaps tried so far.
    pub steps: u64,
    /// The rows that have a queen in the present attempt.
    pub rows: usize,
}

pub(super) struct Effort<'a> {
    pub progress: SolveProgress,
    stop: &'a Stop,
    report: &'a mut dyn FnMut(SolveProgress),
}

impl<'a> Effort<'a> {
    pub fn new(stop: &'a Stop, report: &'a mut dyn FnMut(SolveProgress)) -> Effort<'a> {
        Effort { progress: SolveProgress::default(), stop, report }
    }

    #[inline]
    pub fn step(&mut self) -> Result<(), Stopped> {
        self.progress.steps += 1;
        if self.progress.steps.is_multiple_of(STEPS_PER_REPORT) {
            (self.report)(self.progress);
            self.stop.check()?;
        }
        Ok(())
    }
}

/// Random choices that depend on the seed alone: not on the platform, nor on how some release of
/// `rand` samples a range.
pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }
}
