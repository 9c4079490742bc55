//! Adds queens on some rows of one side to some nodes, in every way, with a node in each lane.
//!
//! The nodes that it starts from are its *seeds*. Nodes wait in a *pile* for each row. A *sweep* takes
//! the newest ones of a pile, and gives each a queen on its lowest untried square. The children go
//! to the next pile, and the parents that have further squares to try stay. No branch depends on a
//! single node, and the piles stay in the core's own caches however many placements there are.

use super::colour::{Colour, Side};
use super::layers::List;
use crate::simd::lanes::{Lanes, MAX_WIDTH};

/// The most nodes in a sweep. A pile that has so many is swept before it gets more.
pub(super) const SWEEP: usize = 1024;
/// A pile has fewer nodes than this.
const PILE: usize = 2 * SWEEP;

/// Nodes that wait for a queen in the same row, with an array for each field.
#[derive(Clone)]
#[repr(C, align(64))]
struct Pile {
    /// The diagonals that are taken.
    falling: [u32; PILE + MAX_WIDTH],
    rising: [u32; PILE + MAX_WIDTH],
    /// The free columns of the side in the high half, and the row's untried squares in the low half.
    columns: [u32; PILE + MAX_WIDTH],
    len: usize,
}

impl Pile {
    const EMPTY: Pile = Pile {
        falling: [0; PILE + MAX_WIDTH],
        rising: [0; PILE + MAX_WIDTH],
        columns: [0; PILE + MAX_WIDTH],
        len: 0,
    };

    /// The remainder changes no position. It spares the hot loop its bounds checks.
    #[inline(always)]
    fn load<L: Lanes>(&self, l: L, at: usize) -> [L::Vector; 3] {
        let at = at % PILE;
        [l.load(&self.falling[at..]), l.load(&self.rising[at..]), l.load(&self.columns[at..])]
    }

    #[inline(always)]
    fn store<L: Lanes>(&mut self, l: L, at: usize, [falling, rising, columns]: [L::Vector; 3]) {
        let at = at % PILE;
        l.store(falling, &mut self.falling[at..]);
        l.store(rising, &mut self.rising[at..]);
        l.store(columns, &mut self.columns[at..]);
    }

    /// Stores the lanes of `keep` from `at` on, and returns where they end.
    #[inline(always)]
    fn pack<L: Lanes>(
        &mut self,
        l: L,
        at: usize,
        [a, b, c]: [L::Vector; 3],
        keep: L::Mask,
    ) -> usize {
        let (packing, kept) = l.packing(keep);
        self.store(l, at, [l.pack(a, packing), l.pack(b, packing), l.pack(c, packing)]);
        at + kept
    }

    /// Gives each of the newest nodes a queen on its lowest untried square, and returns how many they
    /// are. `take` gets the place of each vector of children, with their diagonals and free columns.
    #[inline(always)]
    fn place_one_queen<L: Lanes>(
        &mut self,
        l: L,
        row: [u32; 2],
        mut take: impl FnMut(usize, [L::Vector; 3]),
    ) -> usize {
        let (start, end) = (self.len.saturating_sub(SWEEP), self.len);
        // The lanes behind the last parent get no column, so nothing comes of them.
        self.columns[end..][..L::WIDTH].fill(0);
        let (half, low_half, by, mut kept) = (l.splat(16), l.splat(0xffff), shifts(l, row), start);
        for at in (start..end).step_by(L::WIDTH) {
            let [falling, rising, columns] = self.load(l, at);
            let queen = l.without(columns, l.decrement(columns));
            let rest = l.without(columns, queen);
            kept = self.pack(l, kept, [falling, rising, rest], l.nonzero(l.and(rest, low_half)));

            let falling = l.or(falling, l.shift_left(queen, by[0]));
            let rising = l.or(rising, l.shift_left(queen, by[1]));
            take(at - start, [falling, rising, l.without(l.shift_right(columns, half), queen)]);
        }
        self.len = kept;
        end - start
    }
}

/// What takes the finished nodes of one sweep.
pub(super) trait Finished {
    /// Takes the nodes from place `at` on, which is below [`SWEEP`]: their falling diagonals, their
    /// rising ones, and their free columns.
    fn put<L: Lanes>(&mut self, l: L, at: usize, nodes: [L::Vector; 3]);
}

#[derive(Default)]
pub(super) struct Grower {
    /// The diagonals through the first square of each row.
    rows: Vec<[u32; 2]>,
    columns: u32,
    /// One for each row.
    piles: Vec<Pile>,
    /// Nodes move from stage to stage. Stage 0 is the seeds, and stage i + 1 is pile i. All stages
    /// before this one are empty for good.
    first: usize,
    /// The stage to take from next.
    stage: usize,
}

impl Grower {
    /// Prepares to put a queen on each of these rows of a side, within these columns.
    pub fn start(&mut self, colour: Colour, side: Side, rows: u32, columns: u32) {
        self.rows.clear();
        self.rows.extend(colour.central_first(rows, side.rows).map(|row| side.diagonals(row)));
        self.piles.resize(self.piles.len().max(self.rows.len()), Pile::EMPTY);
        self.piles.iter_mut().for_each(|pile| pile.len = 0);
        (self.columns, self.first, self.stage) = (columns, 0, 0);
    }

    /// Gives `finished` some more nodes that descend from `seeds`. Returns how many, or nothing after
    /// the last.
    #[inline(always)]
    pub fn next<L: Lanes>(
        &mut self,
        l: L,
        seeds: &mut List,
        finished: &mut impl Finished,
    ) -> Option<usize> {
        while self.first <= self.rows.len() {
            let stage = self.stage;
            let (earlier, later) = self.piles.split_at_mut(stage);
            // Small sweeps are wasteful, so a pile waits for more nodes as long as more can come.
            let is_ready = earlier.last().map_or(!seeds.falling.is_empty(), |parents| {
                parents.len >= if stage == self.first { 1 } else { SWEEP }
            });
            if !is_ready {
                self.first += usize::from(stage == self.first);
                self.stage = self.first.max(stage.saturating_sub(1));
                continue;
            }
            match (earlier.last_mut(), self.rows.get(stage)) {
                (None, None) => return Some(pass_on(l, seeds, self.columns, finished)),
                (None, Some(&next)) => sow(l, seeds, &mut later[0], self.columns, next),
                (Some(parents), None) => {
                    return Some(last_sweep(l, parents, self.rows[stage - 1], finished));
                }
                (Some(parents), Some(&next)) => {
                    sweep(l, parents, &mut later[0], self.rows[stage - 1], next)
                }
            }
            self.stage += usize::from(later[0].len >= SWEEP);
        }
        None
    }
}

/// How far to shift a set of columns to get its diagonals in a row.
///
/// The remainder changes no shift. It spares the hot loops a test for one that is too long.
#[inline(always)]
fn shifts<L: Lanes>(l: L, row: [u32; 2]) -> [L::Vector; 2] {
    [l.splat(row[0] % 32), l.splat(row[1] % 32)]
}

/// The squares among `columns` of a row that no queen attacks.
#[inline(always)]
pub(super) fn open<L: Lanes>(
    l: L,
    [falling, rising]: [L::Vector; 2],
    row: [u32; 2],
    columns: L::Vector,
) -> L::Vector {
    let by = shifts(l, row);
    let attacked = l.or(l.shift_right(falling, by[0]), l.shift_right(rising, by[1]));
    l.without(columns, attacked)
}

/// Moves some seeds to the first pile: those with an open square in the `next` row.
#[inline(always)]
fn sow<L: Lanes>(l: L, seeds: &mut List, pile: &mut Pile, columns: u32, next: [u32; 2]) {
    let (some, mut made) = (seeds.split_off(SWEEP), pile.len);
    for (falling, rising) in some.vectors::<L>() {
        let (falling, rising) = (l.load(falling), l.load(rising));
        let open = open(l, [falling, rising], next, l.splat(columns));
        let seeds = [falling, rising, l.or(l.splat(columns << 16), open)];
        made = pile.pack(l, made, seeds, l.nonzero(open));
    }
    pile.len = made;
}

/// Where there is no row to fill, some seeds are finished as they are, but for the dead ones.
#[inline(always)]
fn pass_on<L: Lanes>(l: L, seeds: &mut List, columns: u32, finished: &mut impl Finished) -> usize {
    let mut made = 0;
    for (falling, rising) in seeds.split_off(SWEEP).vectors::<L>() {
        let (falling, rising) = (l.load(falling), l.load(rising));
        let (packing, alive) = l.packing(l.nonzero(l.without(l.splat(u32::MAX), falling)));
        finished.put(
            l,
            made,
            [l.pack(falling, packing), l.pack(rising, packing), l.splat(columns)],
        );
        made += alive;
    }
    made
}

/// Makes one child of each of the newest parents, and keeps those with an open square in the `next`
/// row.
#[inline(always)]
fn sweep<L: Lanes>(l: L, parents: &mut Pile, children: &mut Pile, row: [u32; 2], next: [u32; 2]) {
    let mut made = children.len;
    parents.place_one_queen(
        l,
        row,
        #[inline(always)]
        |_, [falling, rising, free]| {
            let open = open(l, [falling, rising], next, free);
            let child = [falling, rising, l.or(l.shift_left(free, l.splat(16)), open)];
            made = children.pack(l, made, child, l.nonzero(open));
        },
    );
    children.len = made;
}

#[inline(always)]
fn last_sweep<L: Lanes>(
    l: L,
    parents: &mut Pile,
    row: [u32; 2],
    finished: &mut impl Finished,
) -> usize {
    parents.place_one_queen(
        l,
        row,
        #[inline(always)]
        |at, children| finished.put(l, at, children),
    )
}
