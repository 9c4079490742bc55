//! The second opinion on a unit, by code that the count does not share.

use super::{Block, Counter, Halt};
use crate::job::Method;
use crate::simd::Simd;
use crate::stop::Stop;

/// Counts the units of one plan again, on any number of threads at once.
pub(crate) trait Auditor: Sync + Send {
    /// The method that it really uses.
    fn method(&self) -> Method;

    /// How many units it takes the plan to have.
    fn units(&self) -> usize;

    /// Prepares the second count of a unit, which takes a fraction of a second at most.
    fn recount(&self, unit: usize) -> Box<dyn Block + '_>;
}

/// Lets an auditor stand wherever a counter is wanted.
pub(crate) struct Recounter<'a> {
    auditor: Box<dyn Auditor + 'a>,
    simd: Simd,
}

impl<'a> Recounter<'a> {
    /// `simd` is what the auditor was made with.
    pub fn new(auditor: Box<dyn Auditor + 'a>, simd: Simd) -> Self {
        Recounter { auditor, simd }
    }
}

impl Counter for Recounter<'_> {
    fn simd(&self) -> Simd {
        if self.auditor.method() == Method::Plain { Simd::Portable } else { self.simd }
    }

    fn open(&self, units: &[u32], _stop: &Stop) -> Result<Box<dyn Block + '_>, Halt> {
        Ok(self.auditor.recount(units[0] as usize))
    }
}
