//! What finished units add up to, and every check that can be made of that.

mod check;
mod table;
mod tally;
mod unique;

pub use check::{Check, Quantity, Verdict};
pub use table::Breakdown;
pub use tally::{CrossCheck, Tally};
pub use unique::Unique;
