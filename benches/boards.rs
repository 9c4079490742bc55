//! Times finding, listing and checking boards, on one thread.
//!
//! `cargo bench --bench boards -- first` runs the ones with that word in their name.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use nq_par::board::{Boards, Constraints, Format, Method, Solutions, Solve, Square};

const HUGE: usize = 10_000_000;

fn open(n: usize) -> Constraints {
    Constraints::new(n).unwrap()
}

/// A search, its check and its output, as `nq-par solve` does them.
fn solved(puzzle: &Constraints, method: Method) -> Vec<u8> {
    let solution = Solve::new(puzzle).method(method).run().unwrap().unwrap();
    let mut text = Vec::new();
    Format::Columns.write(&solution, &mut text).unwrap();
    text
}

/// Three squares in four are blocked, which is about where solutions run out.
fn mostly_blocked(n: usize) -> Constraints {
    let kept: Vec<Square> = Solve::new(&open(n)).run().unwrap().unwrap().queens().collect();
    let squares = (0..n * n).map(|index| Square::new(index / n, index % n));
    let hash = |square: &Square| crc32fast::hash(square.name(n).to_string().as_bytes());
    open(n)
        .block(squares.filter(|square| hash(square) % 100 < 75 && !kept.contains(square)))
        .unwrap()
}

/// The yardstick for `Method::First`: row by row, over arrays of flags.
struct Textbook {
    n: usize,
    columns: [bool; 64],
    rising: [bool; 128],
    falling: [bool; 128],
}

impl Textbook {
    fn solves(n: usize) -> bool {
        Textbook { n, columns: [false; 64], rising: [false; 128], falling: [false; 128] }.fills(0)
    }

    fn fills(&mut self, row: usize) -> bool {
        for column in 0..self.n {
            let (rising, falling) = (row + column, row + self.n - column);
            if !self.columns[column] && !self.rising[rising] && !self.falling[falling] {
                (self.columns[column], self.rising[rising], self.falling[falling]) =
                    (true, true, true);
                if row + 1 == self.n || self.fills(row + 1) {
                    return true;
                }
                (self.columns[column], self.rising[rising], self.falling[falling]) =
                    (false, false, false);
            }
        }
        false
    }
}

fn boards(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("boards");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_secs(1));

    for (name, puzzle, method) in [
        ("first/30", open(30), Method::First),
        ("local/1000000", open(HUGE / 10), Method::Local),
        ("local/10000000", open(HUGE), Method::Local),
        ("formula/10000000", open(HUGE), Method::Formula),
        ("mostly-blocked/28", mostly_blocked(28), Method::Auto),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| solved(&puzzle, method)));
    }
    group.bench_function("first-by-textbook/30", |bencher| {
        bencher.iter(|| assert!(Textbook::solves(std::hint::black_box(30))));
    });
    group.bench_function("list/14", |bencher| {
        bencher.iter(|| assert_eq!(Solutions::new(&open(14)).unwrap().count(), 365_596));
    });
    group.bench_function("check/10000000", |bencher| {
        let text = solved(&open(HUGE), Method::Formula);
        bencher.iter(|| assert_eq!(Boards::new(&text[..]).next().unwrap().unwrap().fault(), None));
    });
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    boards(&mut criterion);
    criterion.final_summary();
}
