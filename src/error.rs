//! Why a count could not be made. Each message names the cause and, where there is one, the remedy.

use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use crate::limits::{
    MAX_FILE_BYTES, MAX_N, MAX_PREFIX_ROWS, MAX_SHARDS, MAX_SYMMETRIC_N, MAX_THREADS,
};
use crate::paths::lock_of;
use crate::simd::Simd;

/// What can go wrong with a count, an estimate or a checkpoint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_N`].
    #[error("n = {0} is too large to count; the largest board is n = {MAX_N}")]
    BoardTooLarge(usize),

    /// The board is larger than [`MAX_SYMMETRIC_N`], or than [`MAX_N`] with some squares closed.
    #[error(
        "n = {0} is too large; symmetric solutions are counted up to n = {MAX_SYMMETRIC_N}, and \
         with constraints or a row set up to n = {MAX_N}"
    )]
    SymmetricBoardTooLarge(usize),

    /// The text or the numbers do not name a leap.
    #[error("a leap is A,B: two whole numbers that are not both 0, such as 1,2 for a knight's")]
    BadLeaper,

    /// The row set names a row that the board does not have.
    #[error(
        "row set {row_set:#x} names row {}, which is off the {n} x {n} board; rows count from 0",
        row_set.ilog2()
    )]
    RowSetOffBoard {
        /// The row set.
        row_set: u32,
        /// The size of the board.
        n: usize,
    },

    /// The number of prefix rows is 0, or above 8.
    #[error("{0} is not a usable number of prefix rows; choose 1 to {MAX_PREFIX_ROWS}")]
    PrefixRowsOutOfRange(usize),

    /// So deep a prefix makes more tasks than a plan may hold.
    #[error("{prefix_rows} prefix rows make too many tasks at n = {n}; use at most {most_rows}")]
    TooManyTasks {
        /// The size of the board.
        n: usize,
        /// The depth that was asked for.
        prefix_rows: usize,
        /// The deepest prefix that would do.
        most_rows: usize,
    },

    /// The text or the numbers do not name a shard.
    #[error("a shard is I/K, with I from 1 to K and K at most {MAX_SHARDS}, such as 3/8")]
    BadShard,

    /// The text is not the name of an engine, a plan or a set of vector instructions.
    #[error("there is no {kind} {name:?}; choose one of {known}")]
    #[non_exhaustive]
    UnknownName {
        /// What was to be named, such as `plan`.
        kind: &'static str,
        /// The text.
        name: String,
        /// The names that there are, with commas between them.
        known: String,
    },

    /// Two settings cannot apply together. The text says which, and why.
    #[error("{0}; leave one of them out")]
    Incompatible(&'static str),

    /// The CPU lacks the instructions that were asked for.
    #[error("this CPU lacks {0}; the best that it has is {best}", best = Simd::best())]
    SimdUnavailable(Simd),

    /// The job does not fit in the memory that it may use.
    #[error(
        "this job needs {} of memory on {threads} thread{}, but may use only {}\n\
         allow it more memory{}",
        ByteSize(*needed),
        if *threads == 1 { "" } else { "s" },
        ByteSize(*allowed),
        threads_that_fit.map_or(String::new(), |fewer| format!(", or cut the threads to {fewer}")),
    )]
    #[non_exhaustive]
    NotEnoughMemory {
        /// The least that would do, in bytes.
        needed: u64,
        /// The budget, in bytes.
        allowed: u64,
        /// The threads that would have shared it.
        threads: usize,
        /// The most threads that the budget has room for, if any.
        threads_that_fit: Option<usize>,
    },

    /// The system refused memory during the work. A checkpoint keeps the finished units.
    #[error(
        "the system refused {} more of memory\nuse fewer threads, or a smaller memory budget",
        ByteSize(*bytes)
    )]
    #[non_exhaustive]
    OutOfMemory {
        /// What was asked for at once.
        bytes: u64,
    },

    /// The number of threads is 0, or above [`MAX_THREADS`].
    #[error("{0} is not a usable number of threads; choose 1 to {MAX_THREADS}")]
    ThreadsOutOfRange(usize),

    /// The system would not start the threads.
    #[error("cannot start {threads} threads: {reason}\nuse fewer, or raise ulimit -u or -v")]
    ThreadsRefused {
        /// How many were asked for.
        threads: usize,
        /// What the system said.
        reason: String,
    },

    /// A [`Stop`](crate::Stop) came before there was anything to report.
    #[error("stopped before there was a result")]
    Stopped,

    /// A checkpoint cannot be read, written or used.
    #[error("{path:?} {fault}{}", fault.advice(path))]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: CheckpointFault,
    },

    /// None of the files holds a checkpoint yet.
    #[error("there is no checkpoint to read: every file is empty")]
    NoCheckpoint,

    /// One unit has two counts, so at least one computation went wrong.
    #[error(
        "unit {unit} counts {} in {:?} but {} in {:?}\n\
         `nq-par verify --unit {unit}` with these files says which is right; delete the other line, or in a \
         campaign run `nq-par mend`",
        counts[0], paths[0], counts[1], paths[1]
    )]
    Conflict {
        /// The unit's number.
        unit: usize,
        /// The two counts.
        counts: [u128; 2],
        /// The file that holds each.
        paths: [PathBuf; 2],
    },

    /// A unit was asked for that the checkpoints do not hold.
    #[error("no file holds a count for unit {0}; a record's first field is its unit")]
    UnitNotRecorded(usize),

    /// The audit's search was asked for, but the plan is not of the split engine.
    #[error(
        "the search audits only the split engine, and these files follow {0}; use the plain method"
    )]
    NoSearch(String),

    /// The audit's search was asked for, but it made the count, as it does for leapers.
    #[error("the search counted these leapers, and cannot audit itself; use the plain method")]
    SearchCounted,

    /// The audit, which reads a plan's definition for itself, finds another number of units.
    #[error(
        "the count cuts this job into {counted} units, but the audit into {audited}\n\
         that is a fault in nq-par: please report it, and do not trust this count"
    )]
    #[non_exhaustive]
    PlanMisread {
        /// The units of the count.
        counted: usize,
        /// Those of the audit.
        audited: usize,
    },

    /// A [`board::Error`](crate::board::Error) that `?` converted. `downcast_ref` gives it back.
    #[error(transparent)]
    Board(Box<dyn std::error::Error + Send + Sync>),

    /// A directory was to give the job, but holds no checkpoint.
    #[error(
        "there is no campaign in {0:?}: it holds no checkpoint\n\
         check the name, or count with a size and --campaign to begin one"
    )]
    NoCampaign(PathBuf),

    /// Only a whole count can be published.
    #[error("only {units_done} of {units_total} units are counted; finish the count first")]
    #[non_exhaustive]
    Unfinished {
        /// The units that the files hold.
        units_done: usize,
        /// The units of the job.
        units_total: usize,
    },

    /// A count cannot be published, since one of its checks fails. The text says which.
    #[error("this count cannot be published: {0}")]
    InDoubt(String),

    /// A unit of a unique count's search or of a cross-check has two counts.
    #[error(
        "the lines that begin with {line:?} in {paths:?} give two counts for one unit\n\
         delete those lines, and it is counted again"
    )]
    #[non_exhaustive]
    ConflictInPass {
        /// The pass, its plan and the unit, as the lines of a checkpoint begin.
        line: String,
        /// The file that holds each count.
        paths: Vec<PathBuf>,
    },
}

/// What is wrong with a checkpoint file. A file that is refused is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointFault {
    /// Reading failed.
    #[error("cannot be read: {0}")]
    Read(io::Error),

    /// Writing failed.
    #[error("cannot be written: {0}")]
    Write(io::Error),

    /// It is a directory, a device or a pipe, where work cannot be kept.
    #[error("is not a regular file; name a file to save to")]
    NotAFile,

    /// It is some other kind of file.
    #[error("is not an nq-par checkpoint; check the name")]
    NotACheckpoint,

    /// An editor or a shell has saved it again in another encoding.
    #[error("has been saved as UTF-16, but a checkpoint is ASCII; save it again as UTF-8")]
    Utf16,

    /// It is larger than any checkpoint.
    #[error("is larger than {}, which no checkpoint is; check the name", ByteSize(MAX_FILE_BYTES))]
    TooLarge,

    /// Its format is newer than this release.
    #[error("has format version {0}, which this release cannot read; use a newer nq-par")]
    NewerFormat(u64),

    /// It ends inside its header.
    #[error("ends inside its header, so it holds no counts; copy it again, or delete it")]
    CutHeader,

    /// Its header fails its checksum, or makes no sense.
    #[error("has a damaged header, so its job is unknown; restore a copy, or use another file")]
    DamagedHeader,

    /// This release has no plan of that name, or one with other units.
    #[error("follows a plan {0:?} that this release does not have; use the nq-par that wrote it")]
    UnknownPlan(String),

    /// It belongs to another problem or plan.
    #[error("belongs to another job; use another file\nit holds {found}, not {wanted}")]
    OtherJob {
        /// The job in the file.
        found: String,
        /// The job at hand.
        wanted: String,
    },

    /// Another process is saving to it.
    #[error("is in use by another run; wait for that one, or use another file")]
    InUse,

    /// It holds the second counts of an audit, where those of a count are wanted.
    #[error(
        "is the checkpoint of an audit, not of a count; give it to `verify --checkpoint` or `status`"
    )]
    OfAnAudit,

    /// It has zero bytes in place of its header.
    #[error(
        "holds zero bytes where its header should be, as a power cut can leave a new file; \
         restore a copy, or delete it to start afresh"
    )]
    Zeroed,

    /// It is a directory with files in it, where a new one is to be written.
    #[error("is not empty; name a new directory")]
    NotEmpty,
}

impl CheckpointFault {
    /// The part of the remedy that depends on the file's name.
    fn advice(&self, path: &Path) -> String {
        let CheckpointFault::InUse = self else { return String::new() };
        format!(
            "\nif that run's machine has crashed, as NFS may not see, delete {:?}",
            lock_of(path)
        )
    }

    pub(crate) fn at(self, path: impl Into<PathBuf>) -> Error {
        Error::Checkpoint { path: path.into(), fault: self }
    }
}
