//! Adds queens on some rows of one side to some nodes, in every way, with a node in each lane.
//!
//! The nodes that it starts from are its *seeds*. Nodes wait in a *pile* for each row. A *sweep* takes
//! the newest ones of a pile, and gives each a queen on its lowest untried square. The children go
//! to the next pile, and the parents that have further squares to try stay. No branch depends on a single node, and the piles stay in
//! the first cache however many placements there are.

use super::colour::{Colour, Side};
use super::layers::List;
use crate::simd::lanes::{Lanes, MAX_WIDTH};

/// The most nodes in a sweep. A pile that has so many is swept before it gets more.
pub(super) const SWEEP: usize = 512;
/// A pile has fewer nodes than this.
const PILE: usize = 2 * SWEEP;

/// Nodes that wait for a queen in the same row, with an array for each field.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Pile {
    /// The diagonals that are taken.
    pub falling: [u32; PILE + MAX_WIDTH],
    pub rising: [u32; PILE + MAX_WIDTH],
    /// The free columns of the side in the high half, and the row's untried squares in the low half.
    /// A finished node has only its free columns, in the low half.
    pub columns: [u32; PILE + MAX_WIDTH],
    pub len: usize,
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
    pub fn load<L: Lanes>(&self, l: L, at: usize) -> [L::Vector; 3] {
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
}

#[derive(Default)]
pub(super) struct Grower {
    /// The diagonals through the first square of each row.
    rows: Vec<[u32; 2]>,
    columns: u32,
    /// One for each row, and one for the finished nodes.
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
        self.piles.resize(self.piles.len().max(self.rows.len() + 1), Pile::EMPTY);
        self.piles.iter_mut().for_each(|pile| pile.len = 0);
        (self.columns, self.first, self.stage) = (columns, 0, 0);
    }

    /// Some more finished nodes that descend from `seeds`, or nothing after the last.
    #[inline(always)]
    pub fn next<L: Lanes>(&mut self, lanes: L, seeds: &mut List) -> Option<&Pile> {
        let last = self.rows.len();
        while self.first <= last {
            let stage = self.stage;
            let (earlier, [children, ..]) = self.piles.split_at_mut(stage) else { unreachable!() };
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
                (None, next) => sow(lanes, seeds, children, self.columns, next.copied()),
                (Some(parents), None) => {
                    sweep(lanes, parents, children, self.rows[stage - 1], None)
                }
                (Some(parents), Some(&next)) => {
                    sweep(lanes, parents, children, self.rows[stage - 1], Some(next))
                }
            }
            if stage == last {
                return Some(&self.piles[last]);
            }
            self.stage += usize::from(children.len >= SWEEP);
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

/// Moves some seeds to the first pile: those with an open square in the `next` row, if there is one.
#[inline(always)]
fn sow<L: Lanes>(l: L, seeds: &mut List, pile: &mut Pile, columns: u32, next: Option<[u32; 2]>) {
    let (some, mut made) = (seeds.split_off(SWEEP), next.map_or(0, |_| pile.len));
    for (falling, rising) in
        some.falling.chunks_exact(L::WIDTH).zip(some.rising.chunks_exact(L::WIDTH))
    {
        let (falling, rising) = (l.load(falling), l.load(rising));
        let (columns, is_alive) = match next {
            Some(next) => {
                let open = open(l, [falling, rising], next, l.splat(columns));
                (l.or(l.splat(columns << 16), open), open)
            }
            None => (l.splat(columns), l.without(l.splat(u32::MAX), falling)),
        };
        made = pile.pack(l, made, [falling, rising, columns], l.nonzero(is_alive));
    }
    pile.len = made;
}

/// Makes one child of each of the newest parents. A child is kept if it has an open square in the
/// `next` row, or if there is no such row.
#[inline(always)]
fn sweep<L: Lanes>(
    l: L,
    parents: &mut Pile,
    children: &mut Pile,
    row: [u32; 2],
    next: Option<[u32; 2]>,
) {
    let (start, end) = (parents.len.saturating_sub(SWEEP), parents.len);
    // The lanes behind the last parent get no column, so nothing comes of them.
    parents.columns[end..][..L::WIDTH].fill(0);
    let (half, low_half, by) = (l.splat(16), l.splat(0xffff), shifts(l, row));
    let (mut kept, mut made) = (start, children.len);
    for at in (start..end).step_by(L::WIDTH) {
        let [falling, rising, columns] = parents.load(l, at);
        let queen = l.without(columns, l.decrement(columns));
        let rest = l.without(columns, queen);
        kept = parents.pack(l, kept, [falling, rising, rest], l.nonzero(l.and(rest, low_half)));

        let falling = l.or(falling, l.shift_left(queen, by[0]));
        let rising = l.or(rising, l.shift_left(queen, by[1]));
        let free = l.without(l.shift_right(columns, half), queen);
        let Some(next) = next else {
            children.store(l, at - start, [falling, rising, free]);
            continue;
        };
        let open = open(l, [falling, rising], next, free);
        let child = [falling, rising, l.or(l.shift_left(free, half), open)];
        made = children.pack(l, made, child, l.nonzero(open));
    }
    (parents.len, children.len) = (kept, if next.is_some() { made } else { end - start });
}
