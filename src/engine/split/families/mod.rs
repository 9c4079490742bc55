//! The kernel of large whole boards.
//!
//! Fix a colour's rows and columns on its X side. Row sets of the Y side that differ in two rows
//! share all their queens but the last two, and those are counted in bulk. Such row sets are a
//! *family*, and the rows that they share are its *stem*. A *node* is a placement of the X side and the
//! stem. Nodes that have taken the same columns share a *bucket*, and are counted together. A *phase*
//! makes the nodes of a few hundred buckets, which is as many as the core's own caches hold.
//!
//! Read `plain.rs` first: it is the whole method in a hundred lines. docs/engines.md works through
//! an example. The other files, from the top down:
//!
//! | file | its job |
//! |---|---|
//! | `counter.rs` | sizes the blocks, and hands out their tiles |
//! | `grouping.rs` | says which units are counted together, as a block |
//! | `sample.rs` | estimates a block from a few fills |
//! | `tile_times.rs` | times real tiles, for a benchmark |
//! | `block.rs` | cuts a block into tiles |
//! | `rows.rs` | lists a block's row sets, each with its twin |
//! | `lead.rs` | knows a block's column sets, and which cells of the two colours belong together |
//! | `cover/` | gathers row sets into families |
//! | `tile.rs` | fills both colours for two families |
//! | `multiply.rs` | multiplies their cells, and gives each product to its unit |
//! | `fill.rs` | makes the cells of one family, for every Y |
//! | `columns.rs` | lists the phases of a fill, their buckets, and the cells that each feeds |
//! | `layers.rs` | places the stem's queens that stand in central columns |
//! | `grow.rs` | places all other queens but the last two |
//! | `buckets.rs` | files finished nodes by their columns |
//! | `last_two.rs` | counts the last two queens, for all of a family's row sets at once |
//! | `layout.rs` | gives each of those row sets its lanes |
//! | `cells.rs` | has the widths of cells and of their products |
//! | `colour.rs` | has the two sides of one colour, and their diagonals |

mod block;
mod buckets;
mod cells;
mod colour;
mod columns;
mod counter;
mod cover;
mod fill;
mod grouping;
mod grow;
mod last_two;
mod layers;
mod layout;
mod lead;
mod multiply;
mod plain;
mod rows;
mod sample;
#[cfg(test)]
mod tests;
mod tile;
mod tile_times;

pub(super) use colour::Way;
pub(super) use counter::{FamilyCounter, thread_memory};
pub use tile_times::tile_times;
