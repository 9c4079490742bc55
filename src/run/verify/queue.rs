//! Hands out the parts of one unit after the other, so that all threads share each unit.

use std::collections::HashMap;
use std::ops::Range;
use std::slice;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::checkpoint::Record;
use crate::engine::{Auditor, Block, Halt, Stopwatch};
use crate::stop::Stop;

pub(super) struct Queue<'a> {
    auditor: &'a dyn Auditor,
    state: Mutex<(slice::Iter<'a, u32>, Option<Current<'a>>)>,
}

struct Current<'a> {
    unit: u32,
    recount: Arc<dyn Block + 'a>,
    parts_left: Range<usize>,
}

/// Some finished parts of one unit.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    unit: u32,
    done: usize,
    of: usize,
    count: u128,
    time: Duration,
}

impl<'a> Queue<'a> {
    pub fn new(auditor: &'a dyn Auditor, units: &'a [u32]) -> Self {
        Queue { auditor, state: Mutex::new((units.iter(), None)) }
    }

    /// Counts the next part. With none left it halts, as a stop would.
    pub fn work(&self, stop: &Stop) -> Result<Parts, Halt> {
        stop.check()?;
        let stopwatch = Stopwatch::start();
        let (unit, recount, part) = self.take().ok_or(Halt::Stopped)?;
        let count = recount.count(part, &stop.into())?[0];
        Ok(Parts { unit, done: 1, of: recount.parts(), count, time: stopwatch.elapsed() })
    }

    fn take(&self) -> Option<(u32, Arc<dyn Block + 'a>, usize)> {
        let (units, current) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            if let Some(Current { unit, recount, parts_left }) = current
                && let Some(part) = parts_left.next()
            {
                return Some((*unit, Arc::clone(recount), part));
            }
            let unit = *units.next()?;
            let recount = Arc::<dyn Block>::from(self.auditor.recount(unit as usize));
            *current = Some(Current { unit, parts_left: 0..recount.parts(), recount });
        }
    }
}

/// The units of which some parts are done, but not all.
#[derive(Default)]
pub(super) struct InFlight(HashMap<u32, Parts>);

impl InFlight {
    /// Gives the unit's second count with its last part.
    pub fn add(&mut self, mut parts: Parts) -> Option<Record> {
        if let Some(earlier) = self.0.remove(&parts.unit) {
            parts.done += earlier.done;
            parts.count += earlier.count;
            parts.time += earlier.time;
        }
        if parts.done < parts.of {
            self.0.insert(parts.unit, parts);
            return None;
        }
        Some(Record::new(parts.unit, parts.count, parts.time))
    }

    /// Each of them, with the fraction of it that is done.
    pub fn fractions(&self) -> impl Iterator<Item = (u32, f64)> {
        self.0.values().map(|parts| (parts.unit, parts.done as f64 / parts.of as f64))
    }
}
