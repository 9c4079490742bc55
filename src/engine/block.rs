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

    /// The sum of all parts, on this thread.
    fn count_alone(&self, watch: &Watch) -> Result<Vec<u128>, Halt> {
        let parts = self.parts();
        let mut sums = self.count(0, &watch.part(0, parts))?;
        for part in 1..parts {
            let numbers = self.count(part, &watch.part(part, parts))?;
            sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
        }
        Ok(sums)
    }

    /// The first number of that sum.
    #[cfg(test)]
    fn total(&self) -> u128 {
        self.count_alone(&(&crate::stop::Stop::new()).into()).unwrap()[0]
    }
}

/// A block whose parts are counted by a function of the part's number.
pub(crate) fn in_parts<'a>(
    parts: usize,
    count: impl Fn(usize, &Watch) -> Result<Vec<u128>, Halt> + Send + Sync + 'a,
) -> Box<dyn Block + 'a> {
    Box::new(Parts { parts, count })
}

/// The block of a single unit, which one thread counts alone.
pub(crate) fn in_one_part<'a>(
    count: impl Fn(&Watch) -> Result<u128, Halt> + Send + Sync + 'a,
) -> Box<dyn Block + 'a> {
    in_parts(1, move |_, watch| Ok(vec![count(watch)?]))
}

/// The block of a unit whose count is the sum of those of `blocks`. It has the parts of them all.
pub(crate) fn sum_of<'a>(blocks: Vec<Box<dyn Block + 'a>>) -> Box<dyn Block + 'a> {
    if blocks.is_empty() {
        return in_one_part(|_| Ok(0));
    }
    let mut first_parts = Vec::with_capacity(blocks.len());
    let mut parts = 0;
    for block in &blocks {
        first_parts.push(parts);
        parts += block.parts();
    }
    in_parts(parts, move |part, watch| {
        let index = first_parts.partition_point(|&first| first <= part) - 1;
        blocks[index].count(part - first_parts[index], watch)
    })
}

struct Parts<F> {
    parts: usize,
    count: F,
}

impl<F: Fn(usize, &Watch) -> Result<Vec<u128>, Halt> + Send + Sync> Block for Parts<F> {
    fn parts(&self) -> usize {
        self.parts
    }

    fn count(&self, part: usize, watch: &Watch) -> Result<Vec<u128>, Halt> {
        (self.count)(part, watch)
    }
}
