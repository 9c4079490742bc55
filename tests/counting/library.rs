//! The library's count: the same answer by every engine and on any number of threads.

use std::thread;
use std::time::Duration;

use nq_par::board::{self, Constraints, Square};
use nq_par::{Count, Engine, Error, Event, PlanName, Sampling, Simd, Stage, Stop, Verdict};

const ENGINES: [Engine; 3] = [Engine::Split, Engine::Backtrack, Engine::Reference];

#[track_caller]
fn count(count: Count) -> u128 {
    count.run().unwrap().count().unwrap()
}

#[test]
fn small_boards_are_right_in_every_engine_and_mode() {
    for (n, expected) in [1, 1, 0, 0, 2, 10, 4, 40].into_iter().enumerate() {
        for engine in ENGINES {
            let plain = Count::new(n).engine(engine);
            assert_eq!(count(plain.clone()), expected, "n = {n}, {engine}");

            let checked = plain.clone().cross_check(true).unique(true).run().unwrap().tally;
            let second = checked.cross_check.unwrap();
            assert_ne!(second.engine, engine);
            assert_eq!((second.count, checked.verdict()), (expected, Verdict::Match));

            let row_sets = (0..1 << n).map(|rows| count(plain.clone().threads(1).row_set(rows)));
            assert_eq!(row_sets.sum::<u128>(), expected, "n = {n}, {engine}");
        }
    }
}

#[test]
fn unique_counts_are_right_where_burnsides_short_form_fails() {
    for (n, expected) in [(0, 1), (1, 1), (2, 0), (4, 1), (5, 2), (6, 1), (8, 12), (12, 1787)] {
        let unique = Count::new(n).unique(true).run().unwrap().tally.unique.unwrap();
        assert_eq!(unique.classes, Some(expected), "n = {n}");
    }
}

#[test]
fn neither_the_count_nor_the_work_depends_on_the_threads() {
    for engine in ENGINES {
        let results = [1, 2, 3, 7, 64].map(|threads| {
            let outcome = Count::new(11).engine(engine).threads(threads).run().unwrap();
            (outcome.count(), outcome.steps)
        });
        assert_eq!(results, [(Some(2680), results[0].1); 5], "{engine}");
    }
}

#[test]
fn nothing_is_left_over_between_counts_and_the_global_pool_stays_free() {
    for engine in ENGINES {
        let of = |n| count(Count::new(n).engine(engine).unique(true));
        assert_eq!([8, 9, 8].map(of), [92, 352, 92]);
        let together = thread::scope(|scope| {
            [10, 11].map(|n| scope.spawn(move || of(n))).map(|count| count.join().unwrap())
        });
        assert_eq!(together, [724, 2680]);
    }
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
}

#[test]
fn completions_of_one_row_add_up_to_the_whole() {
    for engine in ENGINES {
        let through = |column| {
            let given = Constraints::new(9).unwrap().place([Square::new(3, column)]).unwrap();
            count(Count::completions(given).engine(engine))
        };
        assert_eq!((0..9).map(through).sum::<u128>(), 352, "{engine}");
    }
}

#[test]
fn the_default_engine_suits_the_problem() {
    let stop = Stop::new();
    stop.request();
    let engine_for = |job: Count| job.threads(1).stop(&stop).run().unwrap().tally.engine;
    let with_queens = |queens| {
        let knights_moves = (0..queens).map(|row| Square::new(row, 2 * row));
        Count::completions(Constraints::new(22).unwrap().place(knights_moves).unwrap())
    };
    for open in [Count::new(16), Count::new(18).row_set(0x0f0f3), with_queens(2)] {
        assert_eq!(engine_for(open), Engine::Split);
    }
    for narrow in [Count::new(8), with_queens(9)] {
        assert_eq!(engine_for(narrow), Engine::Backtrack);
    }
}

#[test]
fn progress_only_grows_and_ends_at_the_whole() {
    let mut seen = Vec::new();
    let observe = |event: Event| {
        if let Event::Progress(progress) = event {
            seen.push((progress.fraction, progress.units_done));
        }
    };
    let outcome = Count::new(12).engine(Engine::Reference).run_with(observe).unwrap();
    assert!(seen.is_sorted());
    assert_eq!(seen.last(), Some(&(1.0, outcome.tally.units_total)));
}

#[test]
fn a_stop_ends_a_count_that_would_take_years() {
    for engine in ENGINES {
        let stop = Stop::new();
        let years = Count::new(26).engine(engine).threads(2).stop(&stop);
        let years = if engine == Engine::Backtrack { years.prefix_rows(2) } else { years };
        let outcome = years.run_with(|event| {
            if matches!(event, Event::Progress(_)) {
                stop.request();
            }
        });
        let tally = outcome.unwrap().tally;
        assert_eq!((tally.count(), tally.verdict()), (None, Verdict::Unknown), "{engine}");
    }
}

#[test]
fn a_stop_in_a_later_stage_keeps_the_count_but_is_not_finished() {
    let stop = Stop::new();
    let outcome = Count::new(12).cross_check(true).stop(&stop).run_with(|event| {
        if matches!(event, Event::Began(Stage::CrossCheck)) {
            stop.request();
        }
    });
    let tally = outcome.unwrap().tally;
    assert_eq!((tally.count(), tally.stopped_in), (Some(14_200), Some(Stage::CrossCheck)));
    assert!(!tally.is_finished());
}

#[test]
fn a_time_limit_ends_a_count_and_leaves_the_callers_stop_alone() {
    let stop = Stop::new();
    let limited = |n, limit| Count::new(n).threads(1).stop(&stop).time_limit(limit).run().unwrap();
    assert_eq!(limited(24, Duration::from_millis(20)).count(), None);
    assert!(!stop.is_requested());
    assert_eq!(limited(8, Duration::MAX).count(), Some(92));
    stop.request();
    assert_eq!(limited(24, Duration::MAX).count(), None);
}

#[test]
fn names_are_read_as_they_are_written() {
    for &engine in Engine::ALL {
        assert_eq!(engine.to_string().parse::<Engine>().unwrap(), engine);
    }
    for &simd in Simd::ALL {
        assert_eq!(simd.to_string().parse::<Simd>().unwrap(), simd);
    }
    for (name, engine) in ["split-1", "backtrack-1/8", "reference-1"].into_iter().zip(ENGINES) {
        let plan: PlanName = name.parse().unwrap();
        assert_eq!((plan.to_string().as_str(), plan.engine()), (name, engine));
    }
    for name in ["", "split", "backtrack-1", "backtrack-1/0", "backtrack-1/9", "backtrack-1/03"] {
        assert!(matches!(name.parse::<PlanName>(), Err(Error::UnknownName { .. })), "{name}");
    }
}

#[test]
fn every_engine_takes_the_best_instructions() {
    for engine in ENGINES {
        assert_eq!(count(Count::new(8).engine(engine).simd(Simd::best())), 92);
    }
}

#[test]
fn a_boards_error_converts_and_keeps_its_message() {
    let off_board = || Square::parse("z9", 8).unwrap_err();
    let error = Error::from(off_board());
    assert_eq!(error.to_string(), off_board().to_string());
    assert!(matches!(error, Error::Board(inner) if inner.is::<board::Error>()));
    assert!(matches!(Error::from(board::Error::Stopped), Error::Stopped));
}

#[test]
fn bad_settings_are_typed_errors() {
    assert!(matches!(Count::new(usize::MAX).run(), Err(Error::BoardTooLarge(_))));
    assert!(matches!(Count::new(8).threads(0).run(), Err(Error::ThreadsOutOfRange(0))));
    assert!(matches!(Count::new(8).threads(4097).run(), Err(Error::ThreadsOutOfRange(4097))));
    assert!(matches!(Count::new(8).prefix_rows(0).run(), Err(Error::PrefixRowsOutOfRange(0))));
    assert!(matches!(Count::new(8).row_set(0x100).run(), Err(Error::RowSetOffBoard { .. })));
}

#[test]
fn the_memory_that_a_refusal_names_is_enough() {
    for engine in ENGINES {
        let job = Count::new(11).engine(engine).threads(3);
        let Err(Error::NotEnoughMemory { needed, .. }) = job.clone().memory(1).run() else {
            panic!("{engine} fits in one byte");
        };
        assert!(job.clone().memory(needed - 1).run().is_err());
        assert_eq!(count(job.memory(needed)), 2680);
    }
}

#[test]
fn a_refusal_names_the_most_threads_that_fit() {
    let refusal = |threads, memory| match Count::new(16).threads(threads).memory(memory).run() {
        Err(Error::NotEnoughMemory { needed, threads_that_fit, .. }) => (needed, threads_that_fit),
        other => panic!("{other:?}"),
    };
    let (for_three, none) = refusal(3, 1);
    assert_eq!((none, refusal(8, for_three).1), (None, Some(3)));
}

#[test]
fn an_estimates_error_bars_cover_the_count_and_the_work() {
    for engine in ENGINES {
        let job = Count::new(12).engine(engine);
        let steps = job.run().unwrap().steps as f64;
        for seed in 0..3 {
            let estimate = job.estimate(Sampling::Probes(320), Some(seed)).unwrap();
            for (measured, truth) in [(estimate.count, 14_200.0), (estimate.steps, steps)] {
                let miss = (measured.value - truth).abs();
                assert!(miss <= 5.0 * measured.error + 1e-6, "{engine}: {measured:?}, {truth}");
                assert!(measured.error < 0.2 * truth, "{engine}: {measured:?}, {truth}");
            }
        }
    }
}

#[test]
fn a_seed_repeats_an_estimate_on_any_threads() {
    let of = |threads, seed| {
        let job = Count::new(13).threads(threads);
        job.estimate(Sampling::Probes(40), Some(seed)).unwrap().count.value
    };
    assert!((of(1, 7) / of(2, 7) - 1.0).abs() < 1e-12);
    assert_ne!(of(1, 7), of(1, 8));
}
