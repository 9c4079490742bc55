//! The vector search under leaps and on the torus, with one node in each lane.
//!
//! It walks piles of nodes as `lines/` does. Three masks of lines cannot hold such attacks, so a
//! node has a mask for each row that is left. A queen's attack on a row is a few shifts of its bit,
//! whatever the rules:
//!
//! ```text
//! for each vector of parents:
//!     queen = the lowest untried square; keep the parents that have others
//!     for each row k below:  child[k] = parent[k] & !(queen | queen << s | queen >> s, s in shifts[k])
//!     push the children in which no row is empty
//! ```

use super::tree::{OpenRows, ROWS, columns};
use crate::job::{Problem, Reach};
use crate::simd::lanes::{Lanes, MAX_WIDTH};
use crate::simd::{AnyBackend, Backend, OnBackend};
use crate::stop::{Stop, Stopped};

const BATCH: usize = 128;

/// A sweep adds at most a batch, and only to a pile that holds less than one.
const PILE_LIMIT: usize = 2 * BATCH;

/// A diagonal and the two forms of a leap, each of which can go either way round a torus.
const MOST_SHIFTS: usize = 6;

/// Enough for a leap or for the torus, though not for both.
const FEW_SHIFTS: usize = 2;

/// One row's mask in each node of a pile, with room to store a whole vector at its end.
#[derive(Clone)]
#[repr(align(64))]
struct Masks([u32; PILE_LIMIT + MAX_WIDTH]);

struct Pile {
    /// First the untried squares of its own row, and then the open squares of those below.
    rows: Vec<Masks>,
    len: usize,
}

/// The memory of one search.
pub(super) fn bytes(n: usize) -> usize {
    n * (n + 1) / 2 * size_of::<Masks>()
}

/// The search of one board of up to 32 lines.
pub(super) struct RowSearch {
    n: usize,
    backend: AnyBackend,
    /// For each row below a queen's, how far to either side it attacks. Padded with zeros.
    shifts: Vec<[u32; MOST_SHIFTS]>,
    /// Whether to drop a node as soon as any row is empty, and not only the next.
    looks_ahead: bool,
}

impl RowSearch {
    /// A search for solutions.
    pub fn new(problem: &Problem, backend: AnyBackend) -> RowSearch {
        let (n, reach) = (problem.n(), Reach::new(problem.rules(), problem.n()));
        let shifts = |rows| {
            let mut shifts = [0; MOST_SHIFTS];
            for (at, by) in columns(reach.distances(rows) & !1).enumerate() {
                shifts[at] = by as u32;
            }
            shifts
        };
        let shifts = (1..n).map(shifts).collect();
        RowSearch { n, backend, shifts, looks_ahead: true }
    }

    /// A search that visits every node, the hopeless ones too.
    pub fn of_all_nodes(problem: &Problem, backend: AnyBackend) -> RowSearch {
        RowSearch { looks_ahead: false, ..RowSearch::new(problem, backend) }
    }

    /// How many queens it placed in each row that `root` leaves. Those of the last are solutions.
    ///
    /// A counter gains at most 128 in a sweep, so it would take centuries to overflow.
    pub fn placed(&self, root: &OpenRows, stop: &Stop) -> Result<Vec<u64>, Stopped> {
        let open = &root.open[self.n - root.rows.count_ones() as usize..self.n];
        self.backend.run(Walk { search: self, open, stop })
    }
}

struct Walk<'a> {
    search: &'a RowSearch,
    open: &'a [u64],
    stop: &'a Stop,
}

impl OnBackend for Walk<'_> {
    type Output = Result<Vec<u64>, Stopped>;

    fn run<B: Backend>(self, backend: B) -> Self::Output {
        backend.enable(
            #[inline(always)]
            move || self.walk(backend),
        )
    }
}

impl Walk<'_> {
    #[inline(always)]
    fn walk<L: Lanes>(self, lanes: L) -> Result<Vec<u64>, Stopped> {
        let Walk { search, open, stop } = self;
        let pile = |row| {
            let masks = |&open: &u64| Masks([open as u32; PILE_LIMIT + MAX_WIDTH]);
            let len = usize::from(row == 0 && open[0] != 0);
            Pile { rows: open[row..].iter().map(masks).collect(), len }
        };
        let mut piles: Vec<Pile> = (0..open.len()).map(pile).collect();
        let mut placed = vec![0; open.len()];
        let mut child = [lanes.splat(0); ROWS];
        let has_few_shifts = search.shifts.iter().all(|shifts| shifts[FEW_SHIFTS] == 0);

        // The piles above `highest` are empty, and those below `row` hold less than a batch.
        let (mut highest, mut row) = (0, 0);
        while let [parents, below @ ..] = &mut piles[row..] {
            if row > highest && parents.len < BATCH {
                row -= 1;
            } else if parents.len == 0 {
                (highest, row) = (highest + 1, row + 1);
            } else if let [children, ..] = below {
                stop.check()?;
                placed[row] += parents.len.min(BATCH) as u64;
                match has_few_shifts {
                    true => step::<L, FEW_SHIFTS>(lanes, search, parents, children, &mut child),
                    false => step::<L, MOST_SHIFTS>(lanes, search, parents, children, &mut child),
                }
                row += usize::from(children.len >= BATCH);
            } else {
                // One column is left for the last row, and it is open.
                placed[row] += std::mem::take(&mut parents.len) as u64;
            }
        }
        Ok(placed)
    }
}

/// Places one queen in each node of the top batch of `parents`. `child` is scratch space.
#[inline(always)]
fn step<L: Lanes, const SHIFTS: usize>(
    lanes: L,
    search: &RowSearch,
    parents: &mut Pile,
    children: &mut Pile,
    child: &mut [L::Vector; ROWS],
) {
    let [Masks(untried), below @ ..] = &mut parents.rows[..] else { return };
    let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
    // Fills the last vector with nodes that neither stay nor have a child.
    lanes.store(lanes.splat(0), &mut untried[end..]);

    let (mut parents_len, mut children_len) = (start, children.len);
    for at in (start..end).step_by(L::WIDTH) {
        // One check in place of one for each mask.
        assert!(at <= PILE_LIMIT && parents_len <= PILE_LIMIT && children_len <= PILE_LIMIT);
        let squares = lanes.load(&untried[at..]);
        let others = lanes.and(squares, lanes.decrement(squares));
        let queen = lanes.without(squares, others);
        // `parents_len` never passes `at`, so a store spoils no parent that is yet to be read.
        let (staying, stay) = lanes.packing(lanes.nonzero(others));
        lanes.store(lanes.pack(others, staying), &mut untried[parents_len..]);

        let has_queen = lanes.nonzero(queen);
        let mut alive = has_queen;
        for ((Masks(row), shifts), child) in below.iter_mut().zip(&search.shifts).zip(&mut *child) {
            let open = lanes.load(&row[at..]);
            lanes.store(lanes.pack(open, staying), &mut row[parents_len..]);
            let mut attacked = queen;
            for &by in &shifts[..SHIFTS] {
                let by = lanes.splat(by);
                let sides = lanes.or(lanes.shift_left(queen, by), lanes.shift_right(queen, by));
                attacked = lanes.or(attacked, sides);
            }
            *child = lanes.without(open, attacked);
            alive = lanes.both(alive, lanes.nonzero(*child));
        }
        if !search.looks_ahead {
            alive = lanes.both(has_queen, lanes.nonzero(child[0]));
        }
        let (living, live) = lanes.packing(alive);
        for (Masks(row), &child) in children.rows.iter_mut().zip(&*child) {
            lanes.store(lanes.pack(child, living), &mut row[children_len..]);
        }
        (parents_len, children_len) = (parents_len + stay, children_len + live);
    }
    (parents.len, children.len) = (parents_len, children_len);
}
