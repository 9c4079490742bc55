//! `nq-par status`: whether each run is alive, how far it is, and how to go on with it.

mod campaign;
mod command;
mod file;

pub use command::StatusArgs;
