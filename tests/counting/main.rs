//! Counting as its users meet it: through the library's public surface, and through the binary.

#[cfg(feature = "cli")]
mod audits;
#[cfg(feature = "cli")]
mod campaigns;
#[cfg(feature = "cli")]
mod checkpoints;
#[cfg(feature = "cli")]
mod command_line;
#[cfg(feature = "cli")]
mod double_checks;
mod library;
#[cfg(all(target_os = "linux", feature = "cli"))]
mod limits;
#[cfg(all(unix, feature = "cli"))]
mod long_jobs;
#[cfg(feature = "cli")]
mod other_counts;
#[cfg(feature = "cli")]
mod plans;
#[cfg(feature = "cli")]
mod released;
#[cfg(feature = "cli")]
mod reports;
#[cfg(all(unix, feature = "cli"))]
mod running;
#[cfg(feature = "cli")]
mod sandbox;
#[cfg(feature = "cli")]
mod shards;
#[cfg(all(unix, feature = "cli"))]
mod survival;
#[cfg(all(unix, feature = "cli"))]
mod watching;
