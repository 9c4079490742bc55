//! Checkpoints: text files that hold each finished unit's count, so that a run can go on, be
//! joined with others, and be checked. docs/checkpoint-format.md defines the format.
//!
//! A file only ever grows, apart from the removal of a torn last line. No failure half way through
//! a save can therefore harm what was saved before.

mod format;
mod input;
mod journal;
mod ledger;
mod lock;
mod outline;
mod pulse;
mod read;

pub(crate) use format::{Header, Record};
pub(crate) use journal::Journal;
pub(crate) use ledger::Ledger;
pub(crate) use lock::Holder;
pub(crate) use outline::{Outline, only_shard};

#[cfg(test)]
mod tests;
