//! The audit: counts recorded units again, in another way.
//!
//! A checksum shows that a line is as it was written. Only this shows that it was right.
//!
//! | here | its job |
//! |---|---|
//! | `settings.rs` | [`Verify`], as a caller builds it |
//! | `sample.rs` | which units are checked, and what a clean sample rules out |
//! | `audit.rs` | chooses the method and the seed, and hands the second and third counts to the runner |
//! | `decision.rs` | which of a unit's counts is right, by one audit |
//! | `standing.rs` | the same by all audits of a campaign |
//! | `report.rs` | what was found, and which machines were wrong |
//! | `mend.rs` | replaces a campaign's wrong counts |

mod audit;
mod decision;
mod mend;
mod report;
mod sample;
mod settings;
mod standing;
#[cfg(test)]
mod tests;

pub(super) use decision::decide;
pub use mend::{Mend, Mended};
pub use report::{Suspect, Verified, WrongUnit};
pub use sample::Sample;
pub(super) use sample::{draw, has_mended, ruled_out_by, unbroken};
pub use settings::Verify;
pub(super) use standing::unsettled_units;
