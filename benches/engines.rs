//! Times a whole count with each engine and back end, on one thread.
//!
//! `cargo bench --bench engines -- split/avx2` runs one of them.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use nq_par::{Count, Engine, Simd, Verdict};

/// Each engine with the back ends that it has, on a board that takes it a fraction of a second.
const CASES: [(Engine, usize, &[Simd]); 3] = [
    (Engine::Split, 18, &[Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable]),
    (Engine::Backtrack, 15, &[Simd::Avx512, Simd::Avx2, Simd::Portable]),
    (Engine::Reference, 12, &[Simd::Portable]),
];

fn engines(criterion: &mut Criterion) {
    for (engine, n, back_ends) in CASES {
        let mut group = criterion.benchmark_group(engine.to_string());
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        group.warm_up_time(Duration::from_secs(1));
        for &simd in back_ends {
            if !simd.is_available() {
                eprintln!("{engine}/{simd} is not measured, since this CPU lacks it");
                continue;
            }
            let count = Count::new(n).engine(engine).simd(simd).threads(1);
            group.bench_function(BenchmarkId::new(simd.to_string(), n), |bencher| {
                bencher.iter(|| assert_eq!(count.run().unwrap().tally.verdict(), Verdict::Match));
            });
        }
        group.finish();
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    engines(&mut criterion);
    criterion.final_summary();
}
