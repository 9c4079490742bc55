//! Some units that are counted together, in parts that threads can share.

use super::{Halt, Watch};

/// The work of one or more units, cut into independent parts.
pub(crate) trait Block: Send + Sync {
    /// At least 1. Threads take the parts in order, so the long ones should come first.
    fn parts(&self) -> usize;

    /// What one part adds to the result of each unit, with the unit's symmetry weights. The
    /// results stand one after the other, each with [`Problem::numbers_in_result`] numbers. A long
    /// part tells `watch` how far it is, every few seconds or more often.
    ///
    /// [`Problem::numbers_in_result`]: crate::job::Problem::numbers_in_result
    fn count(&self, part: usize, watch: &Watch) -> Result<Vec<u128>, Halt>;
}

/// The block of a single unit, which one thread counts alone.
pub(crate) fn in_one_part<'a>(
    count: impl Fn(&Watch) -> Result<u128, Halt> + Send + Sync + 'a,
) -> Box<dyn Block + 'a> {
    Box::new(OnePart(count))
}

struct OnePart<F>(F);

impl<F: Fn(&Watch) -> Result<u128, Halt> + Send + Sync> Block for OnePart<F> {
    fn parts(&self) -> usize {
        1
    }

    fn count(&self, _part: usize, watch: &Watch) -> Result<Vec<u128>, Halt> {
        Ok(vec![self.0(watch)?])
    }
}
