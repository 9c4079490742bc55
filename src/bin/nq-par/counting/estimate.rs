//! `nq-par estimate`: what a count would take, and roughly what it would give.

use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;
use nq_par::{Error, Estimate, Measured, PlanName, Sampling, available_threads};

use super::job::{JobArgs, Jobs, StagesArgs};
use super::progress::Reporter;
use super::report;
use super::rows::{FormatArg, Row};
use crate::args::{ProgressArgs, ThreadsArg, parse_duration};
use crate::exit::{Exit, Failure, Status};
use crate::human::{self, counted};

/// A relative error above this draws the advice to sample for longer.
const ROUGH: f64 = 0.1;

#[derive(Args, Debug)]
#[command(mut_arg("threads", |arg| arg.help(
    "How many threads to predict for, 1 to 4096 [default: the CPUs that this process may use]"
)))]
pub struct EstimateArgs {
    #[command(flatten)]
    job: JobArgs,

    #[command(flatten)]
    stages: StagesArgs,

    #[command(flatten)]
    threads: ThreadsArg,

    /// Sample for up to about this long; more time gives smaller errors [default: 8s, and 1m from
    /// n = 29]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    sample_time: Option<Duration>,

    /// Make exactly this many probes instead
    #[arg(long, value_name = "K", conflicts_with = "sample_time")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=1_000_000_000))]
    probes: Option<u32>,

    /// The same seed picks the same probes [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl EstimateArgs {
    fn sampling(&self, n: usize) -> Sampling {
        // Probes grow with the board, and errors under a tenth take a few hundred of them.
        let usual_time = Duration::from_secs(if n >= 29 { 60 } else { 8 });
        match self.probes {
            Some(probes) => Sampling::Probes(probes as usize),
            None => Sampling::Timed(self.sample_time.unwrap_or(usual_time)),
        }
    }

    pub fn run(&self) -> Exit {
        let Jobs { counts, is_range } = self.job.jobs(&self.progress.quiet)?;
        let cpus = available_threads();
        let threads = self.threads.given().unwrap_or(cpus);
        let mut rows = self.format.rows(is_range);
        for (n, count) in counts {
            let mut reporter = Reporter::new(&self.progress, format_args!("n = {n}"))?;
            let count = self.stages.configure(count).threads(threads);
            let estimate =
                count.estimate_with(self.sampling(n), self.seed, |event| reporter.show(event));
            let estimate = estimate.map_err(|error| explain(n, error))?;
            drop(reporter);

            rows.print(&text(&estimate), row(n, &estimate))?;
            let is_rough = |measured: Measured| measured.error > ROUGH * measured.value;
            let is_rough = is_rough(estimate.seconds) || is_rough(estimate.count);
            self.progress.quiet.note(format_args!(
                "from {} with seed {}; each error is one standard error{}",
                counted(estimate.probes, "probe"),
                estimate.seed,
                if is_rough { ", and shrinks with a longer --sample-time" } else { "" }
            ));
        }
        if threads > cpus {
            self.progress.quiet.note(format_args!(
                "this supposes {threads} cores like the {cpus} that this process may use"
            ));
        }
        Ok(Status::Done)
    }
}

/// Probes are real pieces of the count, so they need its lists.
fn explain(n: usize, error: Error) -> Failure {
    let Error::NotEnoughMemory { needed, allowed, .. } = error else { return error.into() };
    Failure::new(format_args!(
        "n = {n} needs {} of memory even to sample it on one thread, but may use only {}\n\
         estimate it where it would run; --engine backtrack predicts the count in little memory",
        ByteSize(needed),
        ByteSize(allowed)
    ))
}

fn text(estimate: &Estimate) -> String {
    let Estimate { engine, simd, seconds, core_seconds, count, .. } = estimate;
    let subject = report::problem_in_words(&estimate.problem);
    let theorem = estimate.plan.parse().ok().and_then(PlanName::theorem);
    let method = theorem.map_or(format!("{engine}, {simd}"), |theorem| format!("by {theorem}"));
    let error = |measured: &Measured| match measured.value {
        0.0 => String::new(),
        value => format!(" +/- {:.1}%", 100.0 * measured.error / value),
    };
    let core_time = match core_seconds.value / 3600.0 {
        hours @ 48.0.. => counted(format_args!("{hours:.0}"), "hour"),
        _ => human::seconds(core_seconds.value),
    };
    let solutions = match count.value {
        ..1e6 => human::grouped(format_args!("{:.0}", count.value)),
        value => format!("{value:.3e}"),
    };
    [
        format!("{subject} on {} ({method})", counted(estimate.threads, "thread")),
        format!("  time       {}{}", human::seconds(seconds.value), error(seconds)),
        format!("  core time  {core_time}"),
        format!(
            "  memory     about {}, and at least {}",
            ByteSize(estimate.memory_bytes),
            ByteSize(estimate.least_memory_bytes)
        ),
        format!("  units      {}", human::grouped(estimate.units)),
        format!("  count      {solutions}{}", error(count)),
    ]
    .join("\n")
}

fn row(n: usize, estimate: &Estimate) -> Row {
    let measured = [
        ("seconds", estimate.seconds),
        ("core_seconds", estimate.core_seconds),
        ("count", estimate.count),
        ("list_seconds", estimate.list_seconds),
        ("steps", estimate.steps),
    ];
    let row = Row::default().with("n", n).with("threads", estimate.threads);
    let row = measured.into_iter().fold(row, |row, (name, Measured { value, error })| {
        row.with(name, value).with(&format!("{name}_error"), error)
    });
    let row = row
        .with("memory_bytes", estimate.memory_bytes)
        .with("least_memory_bytes", estimate.least_memory_bytes)
        .with("engine", estimate.engine.to_string())
        .with("simd", estimate.simd.to_string())
        .with("plan", estimate.plan.as_str())
        .with("units_total", estimate.units)
        .with("probes", estimate.probes)
        .with("seed", estimate.seed);
    report::with_problem(row, &estimate.problem)
}
