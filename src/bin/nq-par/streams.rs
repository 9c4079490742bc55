//! Results go to standard output, and all else to standard error.
//!
//! `println!` and `eprintln!` panic when their stream is closed, so nothing here uses them.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use crate::exit::Failure;

pub type Results = BufWriter<StdoutLock<'static>>;

/// Lends standard output to `write`, and flushes it afterwards.
pub fn write_results<T>(write: impl FnOnce(&mut Results) -> io::Result<T>) -> Result<T, Failure> {
    let mut results = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = write(&mut results).and_then(|value| results.flush().map(|()| value));
    written.map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::new(format_args!("cannot write the result to standard output: {error}")),
    })
}

/// Prints one line of results.
pub fn print(line: impl Display) -> Result<(), Failure> {
    write_results(|results| writeln!(results, "{line}"))
}

/// Prints one line on standard error, in one piece, since shards often share a log.
pub fn tell(line: impl Display) {
    // Losing a remark is no reason to lose a count.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    tell(format_args!("error: {message}"));
}
