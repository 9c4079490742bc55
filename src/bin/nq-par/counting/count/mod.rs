//! `nq-par count`, which is also what a bare size runs.

mod command;
mod flags;
mod places;
mod row;

pub use flags::CountArgs;
