//! Where a count came from: the program, the machine and the time of the run that made it.

use std::fmt;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::SystemTime;

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::simd::Simd;

/// This release, and after a `+` its commit where the build knew it.
pub const VERSION: &str = env!("NQ_PAR_VERSION");

/// Long enough for any real name, and short enough for all of them to fit in a checkpoint's line.
const LONGEST_NAME: usize = 128;

/// A run that counted some units.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The [`VERSION`] of its program.
    pub version: String,
    /// When it began.
    pub started: SystemTime,
    /// The vector instructions that it used.
    pub simd: Simd,
    /// Its threads.
    pub threads: usize,
    /// `None` for the machine of this process. Asking a large server for the name of its CPU takes
    /// longer than a small count, so that waits until the name is needed.
    pub(crate) machine: Option<Machine>,
    /// 0 for an ordinary run. The counts that `mend` writes have a higher number, and replace all
    /// counts of their units that have a lower one.
    pub(crate) mending: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Machine {
    pub host: String,
    pub cpu: String,
}

/// One count of a unit, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counted {
    /// The count. In a table by depth, it is the first of the unit's numbers that is in dispute.
    pub count: u128,
    /// The first file that holds it.
    pub path: PathBuf,
    /// The run that counted it, if the file says.
    pub run: Option<Run>,
}

impl Run {
    /// A run that begins now, on this machine.
    pub(crate) fn here(simd: Simd, threads: usize) -> Run {
        let (version, started) = (VERSION.into(), SystemTime::now());
        Run { version, started, simd, threads, machine: None, mending: 0 }
    }

    /// The name of its machine.
    pub fn host(&self) -> &str {
        self.machine.as_ref().map_or_else(|| this_host(), |machine| &machine.host)
    }

    /// The model of that machine's CPU.
    pub fn cpu(&self) -> &str {
        self.machine.as_ref().map_or_else(|| cpu_name(), |machine| &machine.cpu)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Run { version, simd, threads, .. } = self;
        let (host, cpu) = (self.host(), self.cpu());
        let started = humantime::format_rfc3339_seconds(self.started);
        let plural = if *threads == 1 { "" } else { "s" };
        write!(f, "{host} ({cpu}, {simd}, {threads} thread{plural}, nq-par {version}, {started})")
    }
}

/// The model of this machine's CPU.
pub fn cpu_name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let names_only = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(names_only);
        let name = system.cpus().first().map(|cpu| plain_words(cpu.brand()));
        name.filter(|name| !name.is_empty()).unwrap_or(std::env::consts::ARCH.into())
    });
    &NAME
}

pub(crate) fn this_host() -> &'static str {
    static NAME: LazyLock<String> =
        LazyLock::new(|| plain_word(&System::host_name().unwrap_or_default()));
    &NAME
}

/// Keeps only what is safe to print in a terminal, a spreadsheet or a page of Markdown. Names come
/// from other people's files.
pub(crate) fn plain_words(text: &str) -> String {
    let is_safe = |letter: &char| letter.is_ascii_alphanumeric() || " .-_+@()".contains(*letter);
    let text = text.trim_start_matches(|letter: char| !letter.is_ascii_alphanumeric());
    let safe: String = text.chars().filter(is_safe).take(LONGEST_NAME).collect();
    Vec::from_iter(safe.split_whitespace()).join(" ")
}

/// The same, without spaces.
pub(crate) fn plain_word(text: &str) -> String {
    plain_words(text).replace(' ', "_")
}
