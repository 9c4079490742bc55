//! Counts the solutions of the N-Queens problem, exactly and in parallel.

pub mod board;
mod engine;
mod error;
mod run;
mod simd;
mod stop;
mod symmetric;

pub use error::Error;
pub use run::{MAX_THREADS, available_threads};
pub use simd::Simd;
pub use stop::Stop;
