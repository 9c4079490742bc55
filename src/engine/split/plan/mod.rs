//! The frozen plans, one module for each name, and the arithmetic that they share.
//!
//! Checkpoints hold the units that these modules define, so no released plan may change its units,
//! their order, their costs or their counts. A plan says only what is to be summed. It imports no
//! kernel, and scripts/checks/layers.py sees to that.

pub(super) mod quarters;
pub(super) mod sets;
pub(super) mod sizes;
pub(super) mod split_1;
pub(super) mod split_2;
pub(super) mod spread;
