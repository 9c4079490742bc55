//! The units of a table by first row or by square.
//!
//! Each square has a count of its own, with a queen given there, and so a plan of its own. Those
//! plans would take too long to build all at once, and have too many units. So the table's units
//! are *slices*: runs of a square's own units, whose number a formula gives.
//!
//! Checkpoints and shards rest on everything here. docs/plan-tables.md defines it.

use std::ops::Range;

use crate::job::{By, Named, Problem, Reach};
use crate::limits::MOST_UNITS;

/// The plan of one square has no more prefixes than this.
const MOST_PREFIXES: usize = 1 << 22;

/// The squares of a table that must be counted. A square is known by `row * n + column`.
pub(super) struct Squares {
    table: Problem,
    reach: Reach,
    /// Each group is the table's squares that a symmetry makes alike. The first of them is counted.
    groups: Vec<Vec<usize>>,
}

impl Squares {
    pub fn new(table: &Problem) -> Squares {
        let n = table.n();
        let reach = Reach::new(table.rules(), n);
        let mut squares = Squares { table: table.clone(), reach, groups: Vec::new() };
        let in_table = if table.by() == Some(By::FirstRow) { n } else { n * n };
        let images = images_under_symmetries(table);
        let mut is_grouped = vec![false; n * n];
        for square in 0..in_table {
            // With an empty row, the square's number is 0 with no need to count.
            if is_grouped[square] || squares.open_with_queen(square).contains(&0) {
                continue;
            }
            let mut group = images(square);
            group.retain(|&image| image < in_table);
            group.sort_unstable();
            group.dedup();
            group.iter().for_each(|&image| is_grouped[image] = true);
            squares.groups.push(group);
        }
        squares
    }

    pub fn len(&self) -> usize {
        self.groups.len()
    }

    /// The squares of the table that have this count.
    pub fn group(&self, index: usize) -> &[usize] {
        &self.groups[index]
    }

    /// The count of the solutions that have a queen on the group's first square.
    pub fn problem(&self, index: usize) -> Problem {
        let open = self.open_with_queen(self.groups[index][0]);
        Problem::with_open(open).under(self.table.rules(), self.table.turn())
    }

    fn open_with_queen(&self, square: usize) -> Vec<u32> {
        let (queen_row, column) = (square / self.table.n(), square % self.table.n());
        let left_open = |(row, &open): (usize, &u32)| match row.abs_diff(queen_row) {
            0 => open & 1 << column,
            rows_away => open & !self.reach.attacked(rows_away, column) as u32,
        };
        self.table.open().iter().enumerate().map(left_open).collect()
    }

    /// How a square is counted when the table's plan has this name.
    pub fn cut(&self, index: usize, name: Named) -> Cut {
        let (problem, n) = (self.problem(index), self.table.n());
        let (plan, wanted) = match name {
            Named::Backtrack1 { prefix_rows } => {
                let fits = |&rows: &usize| bound_on_prefixes(&problem, rows) <= MOST_PREFIXES;
                let prefix_rows = (1..=prefix_rows).take_while(fits).count();
                let wanted = bound_on_prefixes(&problem, prefix_rows).div_ceil(4);
                (Named::Backtrack1 { prefix_rows }, wanted.min(1 << n.saturating_sub(8)))
            }
            Named::Backtrack2 => (name, 1 << n.saturating_sub(8)),
            Named::Reference1 => (name, n * n),
            _ => {
                // Each row that has open squares of both colours doubles the sets of rows.
                let has_both = |&&row: &&u32| row & 0x5555_5555 != 0 && row & 0xaaaa_aaaa != 0;
                let free_rows = problem.open().iter().filter(has_both).count();
                (name, 1 << free_rows.saturating_sub(11).max(n.saturating_sub(26)))
            }
        };
        Cut { plan, slices: wanted.min(MOST_UNITS / self.len()) }
    }
}

/// The plan of one square's count, and into how many slices its units are gathered.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub plan: Named,
    pub slices: usize,
}

impl Cut {
    /// Those of the square's own `units` that make up a slice. There may be none.
    pub fn slice(self, slice: usize, units: usize) -> Range<usize> {
        let start = |slice: usize| (units as u64 * slice as u64 / self.slices as u64) as usize;
        start(slice)..start(slice + 1)
    }
}

/// No search has more ways than this to make its first `depth` choices.
fn bound_on_prefixes(problem: &Problem, depth: usize) -> usize {
    let choices = |row: &u32| match problem.turn() {
        None => row.count_ones() as usize,
        Some(_) => problem.n(),
    };
    problem.open().iter().take(depth).map(choices).product()
}

/// Gives the images of a square, under each symmetry that keeps the open squares open.
fn images_under_symmetries(table: &Problem) -> impl Fn(usize) -> Vec<usize> {
    let n = table.n();
    // The three bits of a symmetry reverse the rows, reverse the columns, and exchange the two.
    let image = move |symmetry: u8, square: usize| {
        let reversed = |line: usize, bit: u8| if symmetry & bit == 0 { line } else { n - 1 - line };
        let (row, column) = (reversed(square / n, 1), reversed(square % n, 2));
        if symmetry & 4 == 0 { row * n + column } else { column * n + row }
    };
    let is_open = |square: usize| table.open()[square / n] >> (square % n) & 1 == 1;
    let holds = |&symmetry: &u8| (0..n * n).all(|at| is_open(at) == is_open(image(symmetry, at)));
    let symmetries: Vec<u8> = (0..8).filter(holds).collect();
    // A shift of a whole torus takes any square to any other. A turn pins the centre.
    let can_shift = table.rules().torus && table.turn().is_none() && !table.has_closed_squares();
    move |square| match can_shift {
        true => (0..n * n).collect(),
        false => symmetries.iter().map(|&symmetry| image(symmetry, square)).collect(),
    }
}
