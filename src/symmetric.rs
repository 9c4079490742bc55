//! The count up to symmetry, from the solutions that a turn of the board leaves unchanged.

use rayon::prelude::*;

use crate::engine::Wanted;
use crate::job::{Problem, Rules, Turn};
use crate::simd::Simd;
use crate::stop::{Stop, Stopped};

/// How many solutions `turn` leaves unchanged. Runs on the current pool.
pub(crate) fn count(n: usize, rules: Rules, turn: Turn, stop: &Stop) -> Result<u128, Stopped> {
    let problem = Problem::whole(n).under(rules, Some(turn));
    let plan = Wanted::Any.best_plan(&problem).build(&problem).expect("a default is never refused");
    let threads = rayon::current_num_threads();
    let counter = plan.counter(Simd::best(), threads, plan.memory(threads));
    // This search reserves no memory, so only a stop can halt it.
    let count_unit = |unit| counter.count(unit, &stop.into()).map_err(|_| Stopped);
    (0..plan.units()).into_par_iter().map(count_unit).sum()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::MAX_N;

    fn half_turn(n: usize, stop: &Stop) -> Result<u128, Stopped> {
        count(n, Rules::default(), Turn::Half, stop)
    }

    fn quarter_turn(n: usize, stop: &Stop) -> Result<u128, Stopped> {
        count(n, Rules::default(), Turn::Quarter, stop)
    }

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
    fn quarter_turns_match_past_the_width_of_a_lane() {
        for n in 21..=35 {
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
