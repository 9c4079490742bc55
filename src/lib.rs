//! Counts the solutions of the N-Queens problem, exactly and in parallel.

pub mod board;
mod engine;
mod simd;
mod stop;

pub use simd::Simd;
pub use stop::Stop;
