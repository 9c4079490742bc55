//! Solutions that a turn of the board leaves unchanged, and from them the count up to symmetry.
//!
//! In such a solution each queen comes with its images under the turn, so the search places a
//! whole orbit of two or four queens at a time and is a half or a quarter as deep as a full one.

use rayon::prelude::*;

use crate::bits::low_bits;
use crate::board::{Square, ones};
use crate::limits::MAX_N;
use crate::stop::{Stop, Stopped};

/// The first orbits are tried in parallel, which gives thousands of tasks on large boards.
const PARALLEL_ORBITS: usize = 3;

/// With fewer free rows than this, a search ends too soon to be worth stopping.
const STOPPABLE_ROWS: u32 = 12;

/// How many solutions a half turn leaves unchanged (OEIS A032522). Runs on the current pool.
pub(crate) fn half_turn(n: usize, stop: &Stop) -> Result<u128, Stopped> {
    count_fixed(n, 2, stop)
}

/// How many solutions a quarter turn leaves unchanged (OEIS A033148). Runs on the current pool.
pub(crate) fn quarter_turn(n: usize, stop: &Stop) -> Result<u128, Stopped> {
    count_fixed(n, 4, stop)
}

/// The number of solutions up to rotation and reflection (OEIS A002562), by Burnside's lemma: the
/// mean, over the eight symmetries of the square, of the solutions that each leaves unchanged.
///
/// `None` if that mean is not a whole number, which proves one of the three counts wrong.
pub(crate) fn unique(n: usize, total: u128, half_turn: u128, quarter_turn: u128) -> Option<u128> {
    // A queen attacks its own mirror image, and two queens on the mirror's axis attack each other.
    let reflection = u128::from(n <= 1);
    let fixed = total.checked_add(half_turn + 2 * quarter_turn + 4 * reflection)?;
    (fixed % 8 == 0).then_some(fixed / 8)
}

/// The lines that some queens take, a bit for each.
#[derive(Clone, Copy, Default)]
struct Lines {
    rows: u64,
    columns: u64,
    falling: u64,
    rising: u64,
}

impl Lines {
    fn through(square: Square, n: usize) -> Lines {
        Lines {
            rows: 1 << square.row(),
            columns: 1 << square.column(),
            falling: 1 << square.falling(n),
            rising: 1 << square.rising(),
        }
    }

    fn with(self, other: Lines) -> Lines {
        Lines {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            falling: self.falling | other.falling,
            rising: self.rising | other.rising,
        }
    }
}

fn count_fixed(n: usize, orbit_size: usize, stop: &Stop) -> Result<u128, Stopped> {
    assert!(n <= MAX_N);
    // Only the centre square is its own image. Every other queen is one of a whole orbit.
    if n % orbit_size > 1 {
        return Ok(0);
    }
    if n <= 1 {
        return Ok(1);
    }
    // A queen on a long diagonal would attack its image, unless it is the one in the centre.
    let mut taken = Lines { falling: 1 << (n - 1), rising: 1 << (n - 1), ..Lines::default() };
    if n % 2 == 1 {
        taken = Lines::through(Square::new(n / 2, n / 2), n);
    }
    let orbits = (0..n * n).map(|index| orbit(Square::new(index / n, index % n), n, orbit_size));
    let search = Search { n, orbits: orbits.collect(), stop };
    // Mirror images pair the solutions off: count those whose first queen is in the left half.
    Ok(2 * u128::from(search.in_parallel(taken, low_bits(n / 2).into(), PARALLEL_ORBITS)?))
}

/// The lines taken by a queen and its images.
fn orbit(queen: Square, n: usize, orbit_size: usize) -> Lines {
    let turned = |square: &Square| Some(Square::new(square.column(), n - 1 - square.row()));
    let images = std::iter::successors(Some(queen), turned).take(4).step_by(4 / orbit_size);
    images.map(|image| Lines::through(image, n)).fold(Lines::default(), Lines::with)
}

struct Search<'a> {
    n: usize,
    /// For each square, in reading order.
    orbits: Vec<Lines>,
    stop: &'a Stop,
}

impl Search<'_> {
    /// The free row nearest the centre, where queens rule out the most, and its free columns.
    #[inline]
    fn next_row(&self, taken: Lines) -> Option<(usize, u64)> {
        let row = (!taken.rows & u64::from(low_bits(self.n / 2))).checked_ilog2()? as usize;
        let attacked = taken.columns | taken.falling >> (self.n - 1 - row) | taken.rising >> row;
        Some((row, !attacked & u64::from(low_bits(self.n))))
    }

    #[inline]
    fn place(&self, taken: Lines, row: usize, column: usize) -> Lines {
        taken.with(self.orbits[row * self.n + column])
    }

    fn in_parallel(&self, taken: Lines, allowed: u64, levels: usize) -> Result<u64, Stopped> {
        self.stop.check()?;
        let Some((row, free)) = self.next_row(taken).filter(|_| levels > 0) else {
            return self.in_sequence(taken, self.n as u32 - taken.rows.count_ones());
        };
        let columns: Vec<usize> = ones(free & allowed).collect();
        columns
            .into_par_iter()
            .map(|column| self.in_parallel(self.place(taken, row, column), u64::MAX, levels - 1))
            .sum()
    }

    /// `free_rows` may be too high; it only decides how often to look at the stop flag.
    fn in_sequence(&self, taken: Lines, free_rows: u32) -> Result<u64, Stopped> {
        if free_rows >= STOPPABLE_ROWS {
            self.stop.check()?;
        }
        let Some((row, free)) = self.next_row(taken) else { return Ok(1) };
        let mut count = 0;
        for column in ones(free) {
            count += self.in_sequence(self.place(taken, row, column), free_rows - 2)?;
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn published(sequence: &str, n: usize) -> u128 {
        crate::known::term(sequence, n).unwrap().value
    }

    #[test]
    fn all_three_sequences_match_the_oeis() {
        for n in 1..=20 {
            let half = half_turn(n, &Stop::new()).unwrap();
            let quarter = quarter_turn(n, &Stop::new()).unwrap();
            assert_eq!((half, quarter), (published("A032522", n), published("A033148", n)), "{n}");
            let classes = unique(n, published("A000170", n), half, quarter);
            assert_eq!(classes, Some(published("A002562", n)), "{n}");
        }
    }

    #[test]
    fn quarter_turns_match_up_to_the_largest_board() {
        for n in 21..=MAX_N {
            assert_eq!(quarter_turn(n, &Stop::new()), Ok(published("A033148", n)), "{n}");
        }
    }

    #[test]
    fn the_empty_board_is_one_class() {
        assert_eq!((half_turn(0, &Stop::new()), quarter_turn(0, &Stop::new())), (Ok(1), Ok(1)));
        assert_eq!(unique(0, 1, 1, 1), Some(1));
    }

    #[test]
    fn a_wrong_total_fails_the_division() {
        assert!((93..100).all(|total| unique(8, total, 4, 0).is_none()));
        assert_eq!(unique(8, u128::MAX, 4, 0), None);
    }

    #[test]
    fn a_stop_ends_a_search_of_hours() {
        let stop = Stop::new();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        std::thread::scope(|scope| {
            let search = scope.spawn(|| pool.install(|| half_turn(MAX_N, &stop)));
            std::thread::sleep(std::time::Duration::from_millis(20));
            stop.request();
            assert_eq!(search.join().unwrap(), Err(Stopped));
        });
    }
}
