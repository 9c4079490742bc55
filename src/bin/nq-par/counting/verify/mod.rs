//! `nq-par verify`: counts recorded units again, and names those that differ.

mod command;
mod report;

pub use command::VerifyArgs;
