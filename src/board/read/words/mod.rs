//! What the words around a board say, and what words that are not understood may hide.

pub mod label;
pub mod title;
pub mod tokens;
mod vocabulary;
