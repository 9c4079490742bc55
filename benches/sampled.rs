//! Times a fixed, seeded sample of the boards that take hours, and extrapolates to the whole.
//!
//! Long runs live at these sizes, and a kernel that is tuned on small boards can be slow here. With
//! the same seed and number of probes, two builds do the same pieces of work. Their steps then
//! differ only if the method or the back end does.
//!
//! `cargo bench --bench sampled -- --output results/sampled.json` writes what the chart reads.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use nq_par::{Count, Engine, Estimate, Measured, Sampling, Simd};
use serde_json::{Value, json};

/// Extrapolates the time of large boards from a fixed sample
#[derive(Parser)]
#[command(name = "sampled")]
struct Flags {
    /// The boards
    #[arg(long, num_args = 1.., default_values_t = [22, 23, 24, 25, 26, 27, 28, 29, 30])]
    n: Vec<usize>,
    /// Probes for each board [default: fewer as the board grows]
    #[arg(long)]
    probes: Option<usize>,
    /// Which sample
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The threads that the count would have, which decide the size of its blocks
    #[arg(long, default_value_t = 64)]
    threads: usize,
    /// The engines
    #[arg(long, num_args = 1.., default_values = ["split", "backtrack"])]
    engine: Vec<Sampled>,
    /// avx512, avx2, neon or portable [default: the best]
    #[arg(long)]
    simd: Option<Simd>,
    /// Also write the figures to this file, as JSON
    #[arg(long)]
    output: Option<PathBuf>,
    /// `cargo bench` passes this, and `cargo test --benches` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Sampled {
    Split,
    Backtrack,
}

impl Sampled {
    fn engine(self) -> Engine {
        match self {
            Sampled::Split => Engine::Split,
            Sampled::Backtrack => Engine::Backtrack,
        }
    }

    /// The name of the measured series that the chart continues with these figures.
    fn counter(self) -> &'static str {
        match self {
            Sampled::Split => "nq-par",
            Sampled::Backtrack => "nq-par backtrack",
        }
    }

    /// Enough for errors of about 10% or less in the time. All the boards take a few minutes.
    fn probes(self, n: usize) -> usize {
        match (self, n) {
            (Sampled::Backtrack, _) => 512,
            (Sampled::Split, ..=28) => 600,
            (Sampled::Split, 29..) => 300,
        }
    }
}

fn cpu_name() -> Option<String> {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = cpuinfo.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(": ")?.1.to_owned())
}

fn with_error(measured: Measured) -> String {
    format!("{:.3e} +-{:4.1}%", measured.value, 100.0 * measured.error / measured.value)
}

fn print_row(n: usize, estimate: &Estimate) {
    println!(
        "{:<9} {:<8} {n:>2} {:>6} {:>17} {:>5.1}% {:>17} {:>8.3} {:>17}",
        estimate.engine,
        estimate.simd,
        estimate.probes,
        with_error(estimate.core_seconds),
        100.0 * estimate.list_seconds.value / estimate.core_seconds.value,
        with_error(estimate.steps),
        1e9 * estimate.core_seconds.value / estimate.steps.value,
        with_error(estimate.count),
    );
}

fn json_row(sampled: Sampled, n: usize, estimate: &Estimate) -> Value {
    let mut row = json!({
        "n": n,
        "counter": sampled.counter(),
        "plan": estimate.plan,
        "simd": estimate.simd.to_string(),
        "units": estimate.units,
        "probes": estimate.probes,
        "seed": estimate.seed,
    });
    for (name, measured) in [
        ("core_seconds", estimate.core_seconds),
        ("list_seconds", estimate.list_seconds),
        ("steps", estimate.steps),
        ("count", estimate.count),
    ] {
        row[name] = measured.value.into();
        row[format!("{name}_error")] = measured.error.into();
    }
    row
}

fn main() -> Result<(), Box<dyn Error>> {
    let flags = Flags::parse();
    if !flags.bench {
        return Ok(());
    }
    println!("Extrapolated to the whole board, with one standard error:");
    println!(
        "{:<9} {:<8} {:>2} {:>6} {:>17} {:>6} {:>17} {:>8} {:>17}",
        "engine", "simd", "n", "probes", "core seconds", "lists", "steps", "ns/step", "count"
    );
    let mut rows = Vec::new();
    for &sampled in &flags.engine {
        for &n in &flags.n {
            let simd = flags.simd.unwrap_or_else(Simd::best);
            let count = Count::new(n).engine(sampled.engine()).simd(simd).threads(flags.threads);
            let probes = Sampling::Probes(flags.probes.unwrap_or_else(|| sampled.probes(n)));
            let estimate = count.estimate(probes, Some(flags.seed))?;
            print_row(n, &estimate);
            rows.push(json_row(sampled, n, &estimate));
        }
    }
    if let Some(path) = flags.output {
        let document = json!({
            "method": "Extrapolated, not measured: each figure is the mean of seeded probes, scaled \
                       up to the whole board. An error is one standard error.",
            "threads": flags.threads,
            "program": concat!("nq-par ", env!("CARGO_PKG_VERSION")),
            "machine": { "cpu": cpu_name() },
            "rows": rows,
        });
        if let Some(directory) = path.parent() {
            fs::create_dir_all(directory)?;
        }
        fs::write(path, format!("{document:#}\n"))?;
    }
    Ok(())
}
