//! The family kernel with none of its tricks for speed. Read this first.
//!
//! The tests hold the fast kernel to this one. It also fills the colours that are too small to
//! have a stem.

use std::collections::BTreeMap;

use super::colour::{Colour, Side};
use super::cover::Family;
use crate::bits::members;

/// Some queens of one colour.
#[derive(Clone, Copy, Default)]
struct Placement {
    /// A bit for each diagonal that they have taken.
    node: u64,
    /// The columns that they have taken on the side that was filled last.
    columns: u32,
}

/// Every way to add a queen on each of these rows of a side, within these columns.
fn placements(node: u64, side: Side, rows: u32, columns: u32) -> Vec<Placement> {
    members(rows).fold(vec![Placement { node, columns: 0 }], |so_far, row| {
        let mut longer = Vec::new();
        for placement in so_far {
            for column in members(columns & !placement.columns) {
                let queen = side.queen(row, column);
                if placement.node & queen == 0 {
                    let columns = placement.columns | 1 << column;
                    longer.push(Placement { node: placement.node | queen, columns });
                }
            }
        }
        longer
    })
}

/// For each row set of a family, its cell for each set of odd columns. A *cell* is the number of
/// ways to place a colour's queens on given rows and columns.
pub(super) fn fill(
    colour: Colour,
    x_rows: u32,
    x_columns: u32,
    family: &Family,
) -> Vec<BTreeMap<u32, u32>> {
    let (y_side, odd_columns) = (colour.y_side, colour.y_side.columns.all());

    // The row sets of a family share all their rows but two, so all other queens are placed just
    // once. Nodes that take the same odd columns share a bucket.
    let mut buckets: BTreeMap<u32, Vec<u64>> = BTreeMap::new();
    for on_x_side in placements(0, colour.x_side, x_rows, x_columns) {
        for with_stem in placements(on_x_side.node, y_side, family.stem, odd_columns) {
            buckets.entry(with_stem.columns).or_default().push(with_stem.node);
        }
    }

    // The last two queens are never added to a node. It is enough to count the nodes that have
    // room for them, which the fast kernel does for 32 nodes and eight row sets at once.
    let cells_of = |&last_rows: &u32| {
        let mut cells = BTreeMap::new();
        for (taken, nodes) in &buckets {
            for last in placements(0, y_side, last_rows, odd_columns & !taken) {
                let with_room = nodes.iter().filter(|&node| node & last.node == 0).count();
                *cells.entry(taken | last.columns).or_default() += with_room as u32;
            }
        }
        cells
    };
    family.added.iter().map(cells_of).collect()
}

/// The count of a unit: the sum of `even cell * odd cell * weight` over its four lists.
#[cfg(test)]
pub(super) fn count(unit: &crate::engine::split::plan::split_2::Unit) -> u128 {
    use super::colour::Way;
    use super::cover::{Budget, families};

    let [a_list, b_list] = &unit.rows;
    let mut sum = 0;
    for x in &unit.xs {
        // The even colour has the rows A on its X side, and B on its Y side. The odd colour has
        // the rows that B leaves on its X side, and those that A leaves on its Y side.
        let [even, odd] = [0, 1].map(|parity| {
            let colour = Colour::new(unit.sizes, parity, Way::Usual);
            let (on_x_side, on_y_side) = (&unit.rows[parity], &unit.rows[1 - parity]);
            let sets = on_y_side.iter().map(|rows| colour.own(rows.set, colour.y_side.rows));
            let mut cells = BTreeMap::new();
            for family in families(colour, &Vec::from_iter(sets), 1, Budget::QUICK) {
                for rows in on_x_side {
                    let x_rows = colour.own(rows.set, colour.x_side.rows);
                    let x_columns = colour.own(x.set, colour.x_side.columns);
                    let filled = fill(colour, x_rows, x_columns, &family);
                    for (&member, by_columns) in family.members.iter().zip(filled) {
                        cells.insert((rows.set, on_y_side[member].set), by_columns);
                    }
                }
            }
            move |on_x_side: u32, on_y_side: u32, y: u32| {
                let columns = colour.own(y, colour.y_side.columns);
                cells[&(on_x_side, on_y_side)].get(&columns).map_or(0, |&cell| u128::from(cell))
            }
        });
        for a in a_list {
            for b in b_list {
                for y in &unit.ys {
                    let weight = u128::from(x.weight * y.weight * a.weight_with(*b));
                    sum += even(a.set, b.set, y.set) * odd(b.set, a.set, y.set) * weight;
                }
            }
        }
    }
    sum
}
