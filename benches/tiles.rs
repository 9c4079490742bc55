//! Times a few tiles of real blocks of a large board, and prints them as JSON.
//!
//! scripts/simulate.py replays them on more cores than this machine has:
//!
//! `cargo bench --bench tiles -- --n 30 --first 526300 --units 200 > results/tiles.json`

use clap::Parser;
use nq_par::Simd;
use serde_json::json;

/// Times tiles of the plan split-2, on one thread
#[derive(Parser)]
#[command(name = "tiles")]
struct Flags {
    /// The board
    #[arg(long, default_value_t = 26, value_parser = clap::value_parser!(u8).range(..=32))]
    n: u8,
    /// The first unit
    #[arg(long, default_value_t = 0)]
    first: u32,
    /// How many units, from that one on
    #[arg(long, default_value_t = 200)]
    units: u32,
    /// The threads that the blocks are sized for
    #[arg(long, default_value_t = 192)]
    threads: usize,
    /// The tiles to time in each block
    #[arg(long, default_value_t = 16)]
    samples: usize,
    /// avx512, avx2, neon or portable [default: the best]
    #[arg(long)]
    simd: Option<Simd>,
    /// `cargo bench` passes this, and `cargo test --benches` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let Flags { n, first, units, threads, samples, simd, bench } = Flags::parse();
    if !bench {
        return;
    }
    let (pending, simd) = (first..first.saturating_add(units), simd.unwrap_or_else(Simd::best));
    let blocks = nq_par::tile_times(n.into(), pending.collect(), simd, threads, samples);
    let rows = blocks.iter().map(|block| {
        json!({
            "units": block.units,
            "parts": block.parts,
            "opening_seconds": block.opening,
            "part_seconds": block.samples,
            "estimated_seconds": block.estimates,
        })
    });
    let document = json!({
        "method": "Each block was opened, and evenly spaced parts of it were counted, with \
                   probes of `estimate` between them. Times are the processor time of one thread.",
        "machine": { "cpu": nq_par::cpu_name() },
        "n": n,
        "simd": simd.to_string(),
        "threads": threads,
        "rows": Vec::from_iter(rows),
    });
    println!("{document:#}");
}
