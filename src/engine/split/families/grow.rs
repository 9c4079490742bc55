//! Places the queens of an X side and of a stem in every way, with one node in each vector lane.
//!
//! Nodes wait in a pile for each row. A sweep takes the newest ones of a pile, and gives each a
//! queen on its lowest untried square. No branch depends on a single node, and the piles stay in
//! the first cache however many placements there are.

use super::colour::Colour;
use crate::bits::low_bits;
use crate::simd::lanes::{Lanes, MAX_WIDTH};

/// The most nodes in a sweep. A pile that has so many is swept before it gets more.
const SWEEP: usize = 256;
/// A pile has fewer nodes than this.
const PILE: usize = 2 * SWEEP;

/// Nodes, field by field.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Pile {
    /// The diagonals that are taken.
    pub falling: [u32; PILE + MAX_WIDTH],
    pub rising: [u32; PILE + MAX_WIDTH],
    /// The free columns of the side in the high half, and the row's untried squares in the low half.
    /// A finished node has only its free odd columns, in the low half.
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
}

#[derive(Clone, Copy)]
struct Row {
    /// Through its first square.
    diagonals: [u32; 2],
    /// The columns that become free after it: all odd ones after the X side, and otherwise none.
    frees: u32,
}

#[derive(Default)]
pub(super) struct Grower {
    rows: Vec<Row>,
    /// One for each row, and one for the finished nodes.
    piles: Vec<Pile>,
    /// The first pile that may have nodes, and the one to sweep next.
    first: usize,
    depth: usize,
}

impl Grower {
    /// Starts on the X side with these rows and columns, and then the rows of `stem`.
    pub fn start(&mut self, colour: Colour, [rows, columns]: [u32; 2], stem: u32) {
        let row = |side| move |row| Row { diagonals: colour.diagonals(side, row), frees: 0 };
        let odd_columns = low_bits(colour.columns(1));
        self.rows.clear();
        self.rows.extend(colour.central_first(0, rows).map(row(0)));
        let free = self.rows.last_mut().map_or(odd_columns, |last| {
            last.frees = odd_columns;
            columns
        });
        self.rows.extend(colour.central_first(1, stem).map(row(1)));

        self.piles.resize(self.piles.len().max(self.rows.len() + 1), Pile::EMPTY);
        self.piles.iter_mut().for_each(|pile| pile.len = 0);
        let root = &mut self.piles[0];
        root.columns[0] = if self.rows.is_empty() { free } else { free << 16 | free };
        (root.falling[0], root.rising[0], root.len) = (0, 0, 1);
        (self.first, self.depth) = (0, 0);
    }

    /// Some more finished nodes, or nothing after the last.
    #[inline(always)]
    pub fn next<L: Lanes>(&mut self, lanes: L) -> Option<&Pile> {
        let rows = self.rows.len();
        if rows == 0 {
            self.first += 1;
            return (self.first == 1).then_some(&self.piles[0]);
        }
        while self.first < rows {
            let depth = self.depth;
            let [parents, children, ..] = &mut self.piles[depth..] else { unreachable!() };
            if parents.len < if depth == self.first { 1 } else { SWEEP } {
                self.first += usize::from(depth == self.first);
                self.depth = self.first.max(depth.saturating_sub(1));
            } else if let Some(&next) = self.rows.get(depth + 1) {
                sweep(lanes, parents, children, self.rows[depth], Some(next));
                self.depth += usize::from(children.len >= SWEEP);
            } else {
                children.len = 0;
                sweep(lanes, parents, children, self.rows[depth], None);
                return Some(&self.piles[rows]);
            }
        }
        None
    }
}

/// Makes one child of each of the newest parents. A child is kept if it has an open square in the
/// `next` row, or if there is no such row.
#[inline(always)]
fn sweep<L: Lanes>(l: L, parents: &mut Pile, children: &mut Pile, row: Row, next: Option<Row>) {
    let (start, end) = (parents.len.saturating_sub(SWEEP), parents.len);
    // The lanes behind the last parent get no square to try.
    parents.columns[end..][..L::WIDTH].fill(0);
    let (half, low_half, frees) = (l.splat(16), l.splat(0xffff), l.splat(row.frees));
    let (mut kept, mut made) = (start, children.len);
    for at in (start..end).step_by(L::WIDTH) {
        let [falling, rising, columns] = parents.load(l, at);
        let queen = l.without(columns, l.decrement(columns));
        let rest = l.without(columns, queen);
        kept = parents.pack(l, kept, [falling, rising, rest], l.nonzero(l.and(rest, low_half)));

        let falling = l.or(falling, l.shift_left(queen, l.splat(row.diagonals[0])));
        let rising = l.or(rising, l.shift_left(queen, l.splat(row.diagonals[1])));
        let free = l.or(l.without(l.shift_right(columns, half), queen), frees);
        let Some(next) = next else {
            children.store(l, at - start, [falling, rising, free]);
            continue;
        };
        let attacked = l.shift_right(falling, l.splat(next.diagonals[0]));
        let open =
            l.without(free, l.or(attacked, l.shift_right(rising, l.splat(next.diagonals[1]))));
        let child = [falling, rising, l.or(l.shift_left(free, half), open)];
        made = children.pack(l, made, child, l.both(l.nonzero(open), l.nonzero(queen)));
    }
    (parents.len, children.len) = (kept, if next.is_some() { made } else { end - start });
}
