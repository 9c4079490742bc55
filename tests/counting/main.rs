//! Counting as its users meet it: through the library's public surface, and through the binary.

#[cfg(feature = "cli")]
mod checkpoints;
#[cfg(feature = "cli")]
mod command_line;
mod library;
#[cfg(feature = "cli")]
mod plans;
#[cfg(feature = "cli")]
mod released;
#[cfg(feature = "cli")]
mod sandbox;
#[cfg(feature = "cli")]
mod shards;
#[cfg(all(unix, feature = "cli"))]
mod survival;
