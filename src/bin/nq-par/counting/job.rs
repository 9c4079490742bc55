//! The flags that say what to count and by which means, for `count`, `estimate` and `bench`.

use std::ops::RangeInclusive;

use bytesize::ByteSize;
use clap::Args;
use nq_par::{By, Count, Engine, Error, MAX_N, MAX_SYMMETRIC_N, PlanName, Simd, Turn};

use super::set_if::SetIf;
use crate::args::{OrAuto, QuietArg, RulesArgs, one_of, or_auto, parse_size};
use crate::boards::ConstraintArgs;
use crate::exit::Failure;

/// One size, or a range with both ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub range: RangeInclusive<usize>,
    /// `8..8` prints as a range does, so that a script gets one shape of output.
    pub is_range: bool,
}

#[derive(Args, Debug)]
pub struct JobArgs {
    /// The size of the board, 0 to 32, or a range with both ends such as 4..20
    #[arg(short, long, value_name = "N", value_parser = parse_sizes, allow_negative_numbers = true)]
    n: Option<Sizes>,

    /// The same as --n
    #[arg(value_name = "N", value_parser = parse_sizes, allow_negative_numbers = true)]
    #[arg(conflicts_with = "n")]
    size: Option<Sizes>,

    #[command(flatten)]
    constraints: ConstraintArgs,

    #[command(flatten)]
    rules: RulesArgs,

    /// Only the solutions that this turn of the board leaves unchanged; n may then be up to 64
    #[arg(long, value_name = "TURN", value_parser = one_of(Turn::ALL))]
    symmetric: Option<Turn>,

    /// Only solutions whose queens on even squares stand in exactly these rows: hex, bit r for
    /// row r
    #[arg(long, value_name = "MASK", value_parser = parse_row_set)]
    row_set: Option<u32>,

    /// The method of counting; auto is the checkpoint's own, or else the faster for the problem
    #[arg(long, value_parser = or_auto(Engine::ALL), default_value = "auto")]
    engine: OrAuto<Engine>,

    /// How to cut the count into units, as checkpoints name it, such as split-1 or backtrack-1/3
    /// [default: the checkpoint's own, or else the best for the problem]
    #[arg(long, value_name = "NAME")]
    plan: Option<PlanName>,

    /// Use the backtrack engine, with tasks that fix this many rows, 1 to 8
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    prefix_rows: Option<usize>,

    /// The vector instructions; auto is the best that this CPU has
    #[arg(long, value_parser = or_auto(Simd::ALL), default_value = "auto")]
    simd: OrAuto<Simd>,

    /// The memory budget, such as 16G [default: 80% of what this process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
}

/// The flags that ask for more than one number, for `count` and `estimate`.
#[derive(Args, Debug)]
pub struct StagesArgs {
    /// Count a table: the solutions by the top row's queen or by square, or the ways to fill the
    /// first rows
    #[arg(long, value_name = "WHAT", value_parser = one_of(By::ALL))]
    pub by: Option<By>,

    /// Count up to rotation and reflection
    #[arg(long)]
    pub unique: bool,

    /// Count again with a second engine, and compare
    #[arg(long)]
    pub cross_check: bool,
}

impl StagesArgs {
    /// A count that goes on from a checkpoint keeps what its last run was asked for.
    pub fn configure(&self, count: Count) -> Count {
        count
            .set_if(self.by, Count::by)
            .set_if(self.unique.then_some(true), Count::unique)
            .set_if(self.cross_check.then_some(true), Count::cross_check)
    }
}

/// A count for each size, in order.
pub struct Jobs {
    pub counts: Vec<(usize, Count)>,
    pub is_range: bool,
}

impl JobArgs {
    /// Whether the flags say which board to count.
    pub fn name_a_board(&self) -> bool {
        self.n.is_some() || self.size.is_some() || self.constraints.any()
    }

    pub fn jobs(&self, quiet: &QuietArg) -> Result<Jobs, Failure> {
        self.check_simd()?;
        let sizes = self.n.as_ref().or(self.size.as_ref());
        if self.symmetric.is_none() && sizes.is_some_and(|sizes| *sizes.range.end() > MAX_N) {
            return Err(Failure::new(too_large()));
        }
        let counts = match sizes {
            Some(sizes) => sizes.range.clone().map(|n| self.job(Some(n), quiet)).collect(),
            None => self.job(None, quiet).map(|job| vec![job]),
        };
        Ok(Jobs { counts: counts?, is_range: sizes.is_some_and(|sizes| sizes.is_range) })
    }

    /// With the whole board of size `n`, if the flags name none.
    pub fn jobs_or(&self, n: usize, quiet: &QuietArg) -> Result<Jobs, Failure> {
        if self.name_a_board() { self.jobs(quiet) } else { self.only(n, Count::new(n)) }
    }

    /// One count that is known already, by the means that the flags ask for.
    pub fn only(&self, n: usize, count: Count) -> Result<Jobs, Failure> {
        self.check_simd()?;
        Ok(Jobs { counts: vec![(n, self.configure(count))], is_range: false })
    }

    fn check_simd(&self) -> Result<(), Failure> {
        // The library would count in plain words, but a flag that cannot apply is refused.
        let engine = self.engine.or(self.plan.map(PlanName::engine));
        if engine == Some(Engine::Reference) && self.simd.is_some_and(|s| s != Simd::Portable) {
            let clash = "the reference engine uses no vector instructions, and some were asked for";
            return Err(Error::Incompatible(clash).into());
        }
        Ok(())
    }

    fn job(&self, size: Option<usize>, quiet: &QuietArg) -> Result<(usize, Count), Failure> {
        let (n, count) = match size {
            Some(n) if !self.constraints.any() => (n, Count::new(n)),
            _ => {
                let given = self.constraints.resolve(size)?;
                self.constraints.tell_what_was_read(&given, quiet);
                (given.n(), Count::completions(given))
            }
        };
        Ok((n, self.configure(count)))
    }

    fn configure(&self, count: Count) -> Count {
        count
            .set_if(Some(self.rules.get()).filter(|rules| !rules.is_ordinary()), Count::rules)
            .set_if(self.symmetric, Count::symmetric)
            .set_if(self.engine, Count::engine)
            .set_if(self.plan, Count::plan)
            .set_if(self.simd, Count::simd)
            .set_if(self.row_set, Count::row_set)
            .set_if(self.prefix_rows, Count::prefix_rows)
            .set_if(self.memory, Count::memory)
    }
}

fn parse_sizes(text: &str) -> Result<Sizes, String> {
    let ends = text.split_once("..=").or_else(|| text.split_once(".."));
    let (low, high) = ends.unwrap_or((text, text));
    if text.starts_with(char::is_alphabetic) {
        return Err("that is neither a size nor a command; a command comes before all flags".into());
    }
    let expected = |_| format!("expected a size from 0 to {MAX_N}, or a range such as 4..20");
    let (low, high) = (parse_size(low).map_err(expected)?, parse_size(high).map_err(expected)?);
    if low > high {
        return Err(format!("a range runs upwards, as in {high}..{low}"));
    }
    if high > MAX_SYMMETRIC_N {
        return Err(too_large());
    }
    Ok(Sizes { range: low..=high, is_range: ends.is_some() })
}

fn too_large() -> String {
    format!(
        "the largest board that can be counted is n = {MAX_N}, or {MAX_SYMMETRIC_N} with --symmetric"
    )
}

fn parse_row_set(text: &str) -> Result<u32, String> {
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text);
    u32::from_str_radix(digits, 16)
        .map_err(|_| "expected up to 32 bits in hex, such as 0x5a".into())
}

/// A bare K, M, G or T is binary, as in Slurm's `--mem`.
fn parse_memory(text: &str) -> Result<u64, String> {
    let is_bare = text.to_ascii_uppercase().ends_with(['K', 'M', 'G', 'T']);
    let size = format!("{text}{}", if is_bare { "iB" } else { "" }).parse::<ByteSize>();
    let bytes = size.ok().map(|size| size.as_u64()).filter(|&bytes| bytes > 0);
    bytes.ok_or_else(|| "expected an amount above zero, such as 512M or 16G".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_includes_both_ends() {
        assert_eq!(parse_sizes("4..20"), Ok(Sizes { range: 4..=20, is_range: true }));
        assert_eq!(parse_sizes("4..=20"), parse_sizes("4..20"));
        assert_eq!(parse_sizes("8"), Ok(Sizes { range: 8..=8, is_range: false }));
    }

    #[test]
    fn memory_is_read_as_slurm_writes_it() {
        assert_eq!(parse_memory("16G"), Ok(16 << 30));
        assert_eq!(parse_memory("1.5g"), Ok(3 << 29));
        assert_eq!(parse_memory("512 MiB"), Ok(512 << 20));
        assert_eq!(parse_memory("2GB"), Ok(2_000_000_000));
        assert_eq!(parse_memory("4096"), Ok(4096));
    }
}
