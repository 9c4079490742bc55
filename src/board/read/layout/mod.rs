//! Bytes into rows. This layer knows how text is laid out, and nothing of what it means.

mod brackets;
mod comments;
mod json;
mod lines;
mod prefix;
pub mod row;
pub mod rows;
mod rules;
