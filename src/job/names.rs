//! The names of engines and plans, as flags and checkpoints spell them.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::limits::MAX_PREFIX_ROWS;
use crate::simd::Simd;

/// A method of counting. The engines share no search code, so each can check the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Counts the queens on each colour apart and joins them. The fastest on large boards.
    Split,
    /// Bitmask backtracking below prefixes of a few rows.
    Backtrack,
    /// The textbook search over boolean arrays: slow, and plainly right.
    Reference,
    /// No search at all: a theorem gives the answer. It is chosen wherever one applies.
    Theorem,
}

impl Engine {
    /// Every engine that can be asked for by name.
    pub const ALL: &[Engine] = &[Engine::Split, Engine::Backtrack, Engine::Reference];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Engine::Split => "split",
            Engine::Backtrack => "backtrack",
            Engine::Reference => "reference",
            Engine::Theorem => "theorem",
        })
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Engine, Error> {
        find(text, "engine", Engine::ALL.iter().copied())
    }
}

// Not in `simd`, which lies below `Error`.
impl FromStr for Simd {
    type Err = Error;

    fn from_str(text: &str) -> Result<Simd, Error> {
        find(text, "set of vector instructions", Simd::ALL.iter().copied())
    }
}

/// The name of a plan, which fixes how a problem is cut into units. Checkpoints and shards fit
/// together only if they follow the same plan.
///
/// ```
/// use nq_par::{Count, Engine, PlanName};
///
/// let plan: PlanName = "backtrack-1/3".parse()?;
/// assert_eq!(plan.engine(), Engine::Backtrack);
/// assert_eq!(Count::new(8).plan(plan).run()?.tally.plan, "backtrack-1/3");
/// # Ok::<(), nq_par::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PlanName(pub(crate) Named);

/// The plans. Checkpoints hold their names, so one that has been released stays here for good.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Named {
    Split1,
    Split2,
    Split2Quarters,
    Backtrack1 { prefix_rows: usize },
    Backtrack2,
    Reference1,
    Polya1,
}

impl PlanName {
    fn all() -> impl Iterator<Item = PlanName> + Clone {
        let backtrack = (1..=MAX_PREFIX_ROWS).map(|prefix_rows| Named::Backtrack1 { prefix_rows });
        [Named::Split1, Named::Split2, Named::Split2Quarters]
            .into_iter()
            .chain(backtrack)
            .chain([Named::Backtrack2, Named::Reference1, Named::Polya1])
            .map(PlanName)
    }

    /// The engine that counts its units.
    pub fn engine(self) -> Engine {
        match self.0 {
            Named::Split1 | Named::Split2 | Named::Split2Quarters => Engine::Split,
            Named::Backtrack1 { .. } | Named::Backtrack2 => Engine::Backtrack,
            Named::Reference1 => Engine::Reference,
            Named::Polya1 => Engine::Theorem,
        }
    }

    /// The theorem that gives the answer, if the plan counts nothing.
    pub fn theorem(self) -> Option<&'static str> {
        (self.0 == Named::Polya1).then_some("Pólya's theorem")
    }
}

impl fmt::Display for PlanName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Named::Split1 => f.pad("split-1"),
            Named::Split2 => f.pad("split-2"),
            Named::Split2Quarters => f.pad("split-2/4"),
            Named::Backtrack1 { prefix_rows } => f.pad(&format!("backtrack-1/{prefix_rows}")),
            Named::Backtrack2 => f.pad("backtrack-2"),
            Named::Reference1 => f.pad("reference-1"),
            Named::Polya1 => f.pad("polya-1"),
        }
    }
}

impl fmt::Debug for PlanName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for PlanName {
    type Err = Error;

    fn from_str(text: &str) -> Result<PlanName, Error> {
        find(text, "plan", PlanName::all())
    }
}

/// The value that is displayed as `text`, so that each has just one spelling.
pub(super) fn find<T: fmt::Display>(
    text: &str,
    kind: &'static str,
    all: impl Iterator<Item = T> + Clone,
) -> Result<T, Error> {
    all.clone().find(|value| value.to_string() == text).ok_or_else(|| {
        let known: Vec<String> = all.map(|value| value.to_string()).collect();
        Error::UnknownName { kind, name: text.into(), known: known.join(", ") }
    })
}
