//! Checkpoints: text files that hold each finished unit's result, so that a run can go on, be
//! joined with others, and be checked. docs/checkpoint-format.md defines the format.
//!
//! A file only ever grows, apart from the removal of a torn last line. No failure half way through
//! a save can therefore harm what was saved before.
//!
//! | here | its job |
//! |---|---|
//! | `header.rs`, `entry.rs`, `request.rs`, `run_line.rs` | spell and parse the lines |
//! | `input.rs`, `lines.rs`, `reader.rs` | read one file |
//! | `ledger.rs`, `results.rs`, `history.rs` | hold what some files say, in memory |
//! | `load.rs`, `directory.rs`, `outline.rs` | read files and directories into that |
//! | `writer.rs`, `disk.rs` | add to a file what a ledger has gained |
//! | `lock.rs`, `heartbeat.rs`, `system.rs` | keep a second run out, and show that a run is alive |
//! | `disputes.rs` | name the units that have several counts |
//! | `digest.rs` | name a ledger's counts in one line |

mod digest;
mod directory;
mod disk;
mod disputes;
mod entry;
mod header;
mod heartbeat;
mod history;
mod input;
mod ledger;
mod lines;
mod load;
mod lock;
mod outline;
mod reader;
mod request;
mod results;
mod run_line;
mod system;
#[cfg(test)]
mod tests;
mod writer;

pub use digest::Digest;
pub(crate) use directory::FileKind;
pub(crate) use entry::{Numbers, Pass, Purpose};
pub(crate) use header::Header;
pub(crate) use history::History;
pub(crate) use ledger::Ledger;
pub(crate) use load::Loader;
pub(crate) use lock::Holder;
pub(crate) use outline::Outline;
pub(crate) use request::{AuditRequest, Draw, DrawSize, Request};
pub(crate) use results::{Record, Results};
pub(crate) use writer::Writer;
