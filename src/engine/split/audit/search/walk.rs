//! The search of one colour: first the X side, and then the tree of the Y side's sets.
//!
//! ```text
//! nodes = the empty board
//! for each row of the X side, central rows first:   nodes = step(nodes, row)
//! walk(nodes, the root of the tree)
//!
//! walk(nodes, tree): for each branch:
//!     if it is a stem:   add its leaves to the cells of its sets
//!     else:              walk(step(nodes, branch.row), branch)
//!
//! step(nodes, row): for each node, and each open square of its row:
//!     child = node & what a queen there spares
//!     keep it, unless too few of the rows ahead have an open square
//! ```
//!
//! A list that is full is walked and emptied before it grows further, which bounds the memory.

use super::Ranks;
use super::colour::Colour;
use super::leaves::Leaves;
use super::moves::Moves;
use super::nodes::{Nodes, Room, Step};
use super::tree::{LAST_ROWS, Tree};
use crate::engine::split::audit::sets::{Set, lines};
use crate::simd::fields::Fields;
use crate::stop::{Stop, Stopped};

/// How many nodes fill a list of the X side, and one of the Y side. The latter are long because a
/// stem must turn its counters into cells after each list that it gets.
const FULL: [usize; 2] = [1 << 9, 1 << 16];

/// Where a set has many cells, their counters overflow the second cache. Lists are then sorted at
/// this height in the tree, so that neighbouring nodes use the same counters.
const SORTED_HEIGHT: usize = 4;
const SORTED_FROM_CELLS: usize = 2000;

pub(super) struct Walk<'a, F> {
    fields: F,
    colour: &'a Colour,
    tree: &'a Tree,
    ranks: &'a Ranks,
    stop: &'a Stop,
    /// Counters for a stem with few sets, which are nearly twice as fast, and for any stem.
    leaves: (Leaves<'a, 4>, Leaves<'a, LAST_ROWS>),
    moves: Moves,
    starts: Vec<u32>,
    /// The X side's placements that wait for the tree.
    roots: Nodes<1>,
    /// Lists that are not in use, kept for their memory.
    idle: (Vec<Nodes<2>>, Vec<Nodes<1>>),
}

impl<'a, F: Fields> Walk<'a, F> {
    pub fn new(
        fields: F,
        colour: &'a Colour,
        tree: &'a Tree,
        (ranks, width): (&'a Ranks, usize),
        stop: &'a Stop,
    ) -> Self {
        let leaves =
            (Leaves::new(ranks, tree.height, width), Leaves::new(ranks, tree.height, width));
        let (moves, (starts, roots, idle)) = (Moves::new(), Default::default());
        Walk { fields, colour, tree, ranks, stop, leaves, moves, starts, roots, idle }
    }

    /// Fills `cells` for an X side on `rows` and `columns`: a run for each path of the tree, with
    /// a cell for each set of odd columns, in rising order.
    pub fn fill(&mut self, rows: Set, columns: Set, cells: &mut [u32]) -> Result<(), Stopped> {
        cells.fill(0);
        let mut rows = Vec::from_iter(lines(rows));
        let outwardness = |&row: &usize| self.colour.outwardness(0, row).to_bits();
        rows.sort_by_key(outwardness);
        let mut empty_board = self.idle.0.pop().unwrap_or_default();
        empty_board.clear();
        empty_board.push(self.colour.open(columns));
        self.x_side(&empty_board, &rows, cells)?;
        self.idle.0.push(empty_board);
        self.walk_roots(cells)?;
        self.fields.enable(
            #[inline(always)]
            || {
                self.leaves.0.empty_into(cells);
                self.leaves.1.empty_into(cells);
            },
        );
        Ok(())
    }

    fn x_side(
        &mut self,
        nodes: &Nodes<2>,
        rows: &[usize],
        cells: &mut [u32],
    ) -> Result<(), Stopped> {
        let Some((&row, ahead)) = rows.split_first() else {
            nodes.open().iter().for_each(|&[_, y_side]| self.roots.push([y_side]));
            return if self.roots.len() < FULL[1] { Ok(()) } else { self.walk_roots(cells) };
        };
        let x_room = Room::new(ahead.iter().map(|row| 1 << row).sum(), ahead.len());
        let room = [x_room, Room::new(self.tree.rows_ahead, self.tree.height)];
        let step = Step { row: row as u8, spared: self.colour.spared(0, row as u8), room };
        let mut children = self.idle.0.pop().unwrap_or_default();
        self.step(nodes, &step, &mut children, |walk, full| walk.x_side(full, ahead, cells))?;
        self.idle.0.push(children);
        Ok(())
    }

    fn walk_roots(&mut self, cells: &mut [u32]) -> Result<(), Stopped> {
        let mut roots = std::mem::take(&mut self.roots);
        // With fewer than two rows there is no stem. Only the smallest boards have such levels.
        match self.tree.height {
            0 => cells[0] += roots.len() as u32,
            1 => {
                let width = cells.len() / self.tree.branches.len();
                for (set, cells) in self.tree.branches.iter().zip(cells.chunks_mut(width)) {
                    let squares = roots.open().iter().map(|[open]| open.0[usize::from(set.row)]);
                    squares.flat_map(lines).for_each(|column| cells[column] += 1);
                }
            }
            _ if roots.len() > 0 => self.y_side(&roots, self.tree, cells)?,
            _ => {}
        }
        roots.clear();
        self.roots = roots;
        Ok(())
    }

    fn y_side(
        &mut self,
        nodes: &Nodes<1>,
        tree: &'a Tree,
        cells: &mut [u32],
    ) -> Result<(), Stopped> {
        for branch in &tree.branches {
            if branch.height == 1 {
                self.stem(nodes, branch, cells)?;
                continue;
            }
            let room = [Room::new(branch.rows_ahead, branch.height)];
            let step = Step { row: branch.row, spared: self.colour.spared(1, branch.row), room };
            let mut children = self.idle.1.pop().unwrap_or_default();
            self.step(nodes, &step, &mut children, |walk, full| {
                let cells_of_a_set = cells.len() / walk.tree.paths.len();
                if branch.height != SORTED_HEIGHT || cells_of_a_set < SORTED_FROM_CELLS {
                    return walk.y_side(full, branch, cells);
                }
                let mut sorted = walk.idle.1.pop().unwrap_or_default();
                sorted.sort_from(full, walk.ranks, &mut walk.starts);
                walk.y_side(&sorted, branch, cells)?;
                walk.idle.1.push(sorted);
                Ok(())
            })?;
            self.idle.1.push(children);
        }
        Ok(())
    }

    fn stem(&mut self, nodes: &Nodes<1>, stem: &'a Tree, cells: &mut [u32]) -> Result<(), Stopped> {
        let Walk { fields, leaves, moves, .. } = self;
        let row = (stem.row, self.colour.spared(1, stem.row));
        for sets in stem.branches.chunks(LAST_ROWS) {
            self.stop.check()?;
            if sets.len() <= 4 {
                fields.enable(
                    #[inline(always)]
                    || leaves.0.add(*fields, nodes, row, sets, moves, cells),
                );
            } else {
                fields.enable(
                    #[inline(always)]
                    || leaves.1.add(*fields, nodes, row, sets, moves, cells),
                );
            }
        }
        Ok(())
    }

    /// Makes the children of `parents`, and hands them to `go_on` in one list or several.
    fn step<const SIDES: usize>(
        &mut self,
        parents: &Nodes<SIDES>,
        step: &Step<'_, SIDES>,
        children: &mut Nodes<SIDES>,
        mut go_on: impl FnMut(&mut Self, &Nodes<SIDES>) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let mut batches = parents.batches().peekable();
        while batches.peek().is_some() {
            self.stop.check()?;
            children.clear();
            let (fields, moves) = (self.fields, &mut self.moves);
            fields.enable(
                #[inline(always)]
                || {
                    while children.len() < FULL[2 - SIDES]
                        && let Some(batch) = batches.next()
                    {
                        match step.prunes() {
                            true => children.extend::<F, true>(fields, &batch, step, moves),
                            false => children.extend::<F, false>(fields, &batch, step, moves),
                        }
                    }
                },
            );
            if children.len() > 0 {
                go_on(self, children)?;
            }
        }
        Ok(())
    }
}
