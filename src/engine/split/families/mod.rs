//! The kernel of large boards. Its cost goes by the placement, and it keeps no shared lists.
//!
//! Fix a colour's rows and columns on the X side. Row sets of the Y side that differ in two rows
//! share all their placements but the last two queens, and those are counted in bulk. The
//! pseudocode heads `fill.rs`, and docs/engines.md works through an example.
//!
//! | file | its job |
//! |---|---|
//! | `colour.rs` | the two sides of one colour, and their diagonals |
//! | `images.rs` | pairs a unit's row sets with their twins |
//! | `cover/` | gathers row sets into families |
//! | `grow.rs` | places the queens of the X side and of a stem |
//! | `nodes.rs` | keeps the nodes that several phases start from |
//! | `buckets.rs` | files finished nodes by their odd columns |
//! | `columns.rs` | numbers the sets of odd columns, and knows which lead to a wanted Y |
//! | `last_two.rs` | counts the last two queens, for a whole batch of row sets at once |
//! | `cells.rs` | the sums, narrow and wide, with their bounds and their products |
//! | `fill.rs` | the cells of one family, for every Y |
//! | `tile.rs` | fills both colours for two families, and multiplies their cells |
//! | `counter.rs` | takes a unit through its tiles, or samples one |

mod buckets;
mod cells;
mod colour;
mod columns;
mod counter;
mod cover;
mod fill;
mod grow;
mod images;
mod last_two;
mod nodes;
#[cfg(test)]
mod tests;
mod tile;

pub(super) use counter::{FamilyCounter, thread_memory};
