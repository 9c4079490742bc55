//! Queens written one by one. Nothing says how many to expect, and a blank line may be a stray one.
//! So what follows a gap is a new board only if together they would have more queens than rows.

use super::{Board, Entry, MAX_GRID_SIZE, MAX_SIZE, Result, SMALLEST, Square, refuse_if};

const STRAY: &str = "this may hold a serial number, a size or a total, as the rest is a solution; \
    write that as \"1:\" or \"n = 8\", take it out, or state the size";
const ORIGINS: &str = "one of row and column counts from 0 and the other from 1; make them alike";
const PACKED: &str = "these may be pairs or numbered boards; write (1, 2) or \"1: 2413\"";

/// What the two numbers of each queen mean. In a list of columns, both are the column.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Notation {
    #[default]
    Column,
    RowAndColumn,
    RankAndFile,
}

impl Notation {
    /// The square of the queen at `place` in a list, which must be on the board.
    pub fn square(self, at: [u32; 2], place: usize, n: usize, has_zero: bool) -> Square {
        let [first, second] = at.map(|number| number as usize + usize::from(has_zero));
        match self {
            Notation::Column => Square::new(place, second - 1),
            Notation::RowAndColumn => Square::new(first - 1, second - 1),
            Notation::RankAndFile => Square::new(n - at[0] as usize, at[1] as usize - 1),
        }
    }
}

/// What some queens show of their board's size.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub lines: [u64; 2],
    pub queens: usize,
    /// The largest number, and its line.
    pub largest: (usize, u64),
    pub has_zero: bool,
}

impl Span {
    pub fn add(&mut self, queen: [u32; 2], line: u64) {
        self.lines = [if self.queens == 0 { line } else { self.lines[0] }, line];
        self.queens += 1;
        self.has_zero |= queen[0].min(queen[1]) == 0;
        self.largest = self.largest.max((queen[0].max(queen[1]) as usize, line));
    }

    /// The smallest board that holds them.
    pub fn side(self) -> usize {
        self.largest.0 + usize::from(self.has_zero)
    }

    /// Refuses queens that are off an n x n board.
    pub fn fit(self, n: usize) -> Result {
        let (largest, line) = self.largest;
        let off = format_args!("row or column {largest} is off the {n} x {n} board");
        let both = format_args!("both 0 and {n} appear; count from 0 or from 1");
        refuse_if(self.side() > n, line, if largest > n { off } else { both })
    }
}

#[derive(Default)]
pub(super) struct Run {
    pub notation: Notation,
    /// Whether nothing marks the ends of a board, so that a stray number may have joined it.
    pub is_bare: bool,
    pub queens: Vec<[u32; 2]>,
    /// The queens that are known to be of one board, those that follow, and both together.
    pub head: Span,
    pub tail: Span,
    pub whole: Span,
}

impl Run {
    #[inline]
    pub fn push(&mut self, queen: [u32; 2], line: u64) -> Result {
        self.queens.push(queen);
        self.tail.add(queen, line);
        self.whole.add(queen, line);
        let is_too_large = self.tail.side().max(self.tail.queens) > MAX_SIZE;
        refuse_if(is_too_large, line, "a board goes up to n = 100000000")
    }

    /// At a gap: the queens before the last gap, if their board now proves to have ended there.
    pub fn gap(&mut self) -> Option<Run> {
        let mut ended = None;
        if self.head.queens > 0 && self.whole.queens > self.whole.side() {
            (self.tail.queens >= self.tail.side().clamp(1, SMALLEST)).then_some(())?;
            let tail = self.queens.split_off(self.head.queens);
            let queens = std::mem::replace(&mut self.queens, tail);
            ended = Some(Run { queens, whole: self.head, ..*self });
            self.whole = self.tail;
        }
        (self.head, self.tail) = (self.whole, Span::default());
        ended
    }

    pub fn is_short(&self) -> bool {
        self.queens.len() < self.whole.side()
    }

    fn solves(&self, queens: &[[u32; 2]]) -> bool {
        let mut run = Run { notation: self.notation, ..Run::default() };
        queens.iter().all(|&queen| run.push(queen, 0).is_ok())
            && run.board(queens.len()).is_ok_and(|board| board.fault().is_none())
    }

    fn board(self, n: usize) -> Result<Board> {
        self.whole.fit(n)?;
        let square = |(place, at)| self.notation.square(at, place, n, self.whole.has_zero);
        Board::new(n, self.queens.into_iter().enumerate().map(square))
    }

    pub fn finish(self, size: Option<usize>) -> Result<Entry> {
        let (all, count, side) = (&self.queens, self.queens.len(), self.whole.side());
        let ([line, last], is_list) = (self.whole.lines, self.notation == Notation::Column);
        // `CS101` may head named squares, as any number may head bare ones.
        let may_stray = if is_list { self.is_bare } else { all[0][1] as usize + 1 >= count };
        if may_stray && (SMALLEST + 1..=MAX_GRID_SIZE).contains(&count) && size != Some(count) {
            let is_stray = |rest| self.solves(rest) && !self.solves(all);
            refuse_if((self.is_bare || all[0][1] > 26) && is_stray(&all[1..]), line, STRAY)?;
            refuse_if(is_list && last > line && is_stray(&all[..count - 1]), last, STRAY)?;
        }
        if self.notation == Notation::RowAndColumn {
            let lowest = [0, 1].map(|axis| all.iter().map(|pair| pair[axis]).min());
            let differ = lowest == [Some(0), Some(1)] || lowest == [Some(1), Some(0)];
            refuse_if(differ && side == count + 1, line, ORIGINS)?;
            refuse_if(self.is_bare && side > 100 * count, line, PACKED)?;
        }
        let shows_size = is_list && (side <= count || size < Some(side));
        let n = if shows_size { count } else { side.max(size.unwrap_or(0)) };
        Ok(Entry { line, board: self.board(n)?, blocked: Vec::new() })
    }
}
