//! What is asked: the problem with its rules, a shard of it, and the names of engines and plans.

mod method;
mod names;
mod problem;
mod rules;
mod shard;
mod table;

pub use method::Method;
pub(crate) use names::Named;
pub use names::{Engine, PlanName};
pub use problem::Problem;
pub(crate) use rules::Reach;
pub use rules::{Leaper, Rules, Turn};
pub use shard::Shard;
pub use table::By;
