//! Counting as its users meet it: through the library's public surface, and through the binary.

#![cfg(feature = "cli")]

mod checkpoints;
mod command_line;
mod library;
mod released;
mod sandbox;
mod shards;
#[cfg(unix)]
mod survival;
