//! `nq-par bench`: how this machine scales over threads.

use clap::Args;
use nq_par::{Scaling, Verdict, available_threads, cpu_name};

use super::job::{JobArgs, Jobs};
use super::progress::Reporter;
use super::report;
use super::rows::{FormatArg, Row};
use crate::args::{ProgressArgs, parse_threads, warn_of_crowding};
use crate::exit::{Exit, Failure, Status};
use crate::human::counted;
use crate::streams;

/// Some seconds on one thread.
const DEFAULT_SIZE: usize = 20;

/// Much of a count that is shorter than this goes into starting and ending.
const SHORT_SECONDS: f64 = 0.5;

#[derive(Args, Debug)]
#[command(mut_arg("n", |arg| arg.help("The size of the board, 0 to 32 [default: 20]")))]
pub struct BenchArgs {
    #[command(flatten)]
    job: JobArgs,

    /// The numbers of threads, such as 1,2,4,8 [default: doubling up to this process's CPUs]
    #[arg(short, long, value_name = "LIST", value_delimiter = ',', value_parser = parse_threads)]
    #[arg(allow_negative_numbers = true)]
    threads: Vec<usize>,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    progress: ProgressArgs,
}

impl BenchArgs {
    pub fn run(&self) -> Exit {
        let Jobs { mut counts, is_range } = self.job.jobs_or(DEFAULT_SIZE, &self.progress.quiet)?;
        let Some((n, count)) = counts.pop().filter(|_| !is_range) else {
            return Err(Failure::new("bench takes one size, not a range"));
        };
        let (cpu, cpus) = (cpu_name(), available_threads());
        let mut threads =
            if self.threads.is_empty() { doubling(cpus) } else { self.threads.clone() };
        threads.sort_unstable();
        threads.dedup();
        warn_of_crowding(threads[threads.len() - 1]);

        let mut reporter = Reporter::new(&self.progress, format_args!("n = {n}"))?;
        let mut rows = self.format.rows(true);
        let (mut status, mut shortest) = (Status::Done, f64::INFINITY);
        for (index, scaling) in count.bench_with(threads, |event| reporter.show(event)).enumerate()
        {
            let scaling = scaling?;
            let tally = &scaling.outcome.tally;
            if scaling.verdict == Verdict::Mismatch {
                status = Status::No;
                let failed_checks = report::failed_checks(tally);
                failed_checks.iter().for_each(streams::error);
                if failed_checks.is_empty() {
                    streams::error("MISMATCH: one count gave two results; suspect this machine");
                }
            }
            let heading = (index == 0).then(|| heading(&scaling, cpu, cpus));
            let text = heading.unwrap_or_default() + &line(&scaling);
            match rows.print(&text, row(&scaling, cpu, cpus)) {
                Err(Failure::ClosedPipe) => return Ok(status),
                printed => printed?,
            }
            shortest = shortest.min(scaling.outcome.elapsed.as_secs_f64());
        }
        if shortest < SHORT_SECONDS {
            self.progress.quiet.note("a count that short understates the speed-up; try a larger n");
        }
        Ok(status)
    }
}

/// 1, 2, 4 and so on, and `cpus` itself.
fn doubling(cpus: usize) -> Vec<usize> {
    (0..=cpus.ilog2()).map(|power| 1 << power).chain([cpus]).collect()
}

fn heading(Scaling { outcome, .. }: &Scaling, cpu: &str, cpus: usize) -> String {
    format!(
        "{} by {} on {cpu} ({}, {})\nthreads   seconds  core seconds  speed-up  efficiency  check\n",
        report::subject(&outcome.tally),
        outcome.tally.plan,
        counted(cpus, "CPU"),
        outcome.simd,
    )
}

fn line(Scaling { outcome, speed_up, efficiency, verdict, .. }: &Scaling) -> String {
    format!(
        "{:7} {:9.3} {:13.3} {speed_up:9.2} {:10.0}%  {verdict}",
        outcome.threads,
        outcome.elapsed.as_secs_f64(),
        outcome.tally.core_time.as_secs_f64(),
        100.0 * efficiency,
    )
}

fn row(scaling: &Scaling, cpu: &str, cpus: usize) -> Row {
    let (outcome, tally) = (&scaling.outcome, &scaling.outcome.tally);
    let row = Row::default()
        .with("n", tally.n())
        .with("threads", outcome.threads)
        .with_seconds("seconds", outcome.elapsed.as_secs_f64())
        .with_seconds("core_seconds", tally.core_time.as_secs_f64())
        .with("speed_up", scaling.speed_up)
        .with("efficiency", scaling.efficiency)
        .with_count("count", tally.count())
        .with("check", scaling.verdict.to_string())
        .with("engine", tally.engine.to_string())
        .with("plan", tally.plan.as_str())
        .with("simd", outcome.simd.to_string())
        .with("cpu", cpu)
        .with("cpus", cpus);
    report::with_problem(row, tally.problem())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_default_threads_end_at_the_cpus() {
        assert_eq!(super::doubling(12), [1, 2, 4, 8, 12]);
    }
}
