//! Pieces into a puzzle: at most one drawn or listed board, a stated size, and named squares. A
//! puzzle may have any number of queens, so nothing shows when one was missed or mistaken.

use super::line::{Line, Piece, is_bare, quoted};
use super::run::{Notation, Span};
use super::{Assembler, Constraints, Error, Parser, Read, Result, prose::Sense, refuse_if};

const SECOND: &str = "a second board starts here; keep only one";
const APART: &str = "a square stands apart from the board; put \"queen:\", \"blocked:\" or # first";
const NO_SIZE: &str = "these squares do not show the size of the board; give it, or draw a grid";
const COUNT: &str = "this may be a queen, or the size and a count; write (8, 2) or \"n = 8\"";
const ORIGIN: &str = "these pairs may count from 0 or from 1; name the squares, such as b4";
const KINDS: &str = "lists; only \"queens: b4\", \"blocked: c4\" and grids of Q, X and . are read";

impl Constraints {
    /// Reads one board, in any spelling that [`Boards`](super::Boards) reads. In a grid, `X` is a
    /// blocked square, as is one named after `blocked`. Named squares need `size`, or `n = 8`.
    ///
    /// # Errors
    /// If the input is not exactly one board, or the board is not of that size.
    pub fn read(input: impl Read, size: Option<usize>) -> Result<Constraints, Error> {
        let (mut parser, mut puzzle) = (Parser::new(input), Puzzle { size, ..Puzzle::default() });
        puzzle.drawn.is_puzzle = true;
        while puzzle.drawn.ready.len() < 2
            && parser.read(&mut |one, line| puzzle.push(one, line))?
        {}
        puzzle.finish()
    }
}

#[derive(Default)]
struct Puzzle {
    drawn: Assembler,
    size: Option<usize>,
    named: Vec<(Notation, [u32; 2], Sense, u64)>,
    /// Whether the first of `named` is two bare numbers, as a size is written in contests.
    starts_bare: bool,
    counts_from_one: bool,
    /// What the next squares are, the words that say so, and their line if they are a label.
    sense: Sense,
    said: String,
    label: Option<u64>,
}

impl Puzzle {
    fn push(&mut self, piece: Piece, line: Line) -> Result {
        // Unknown words are a title above all data, unless they point to what follows.
        let points = line.text.trim_end_matches([' ', '[', ',', ';', '"']).ends_with([':', '=']);
        let is_first = self.named.is_empty() && self.drawn.ready.is_empty();
        // A label holds for its line, and for the rest of a list that opens there.
        let goes_on = line.text.trim_start().starts_with('[');
        let sense = match (self.sense, self.label.map(|at| at == line.number || goes_on)) {
            (Sense::Queens, None | Some(false)) => Sense::Nothing,
            (_, Some(false)) => Sense::Mixed,
            (sense, _) => sense,
        };
        let is_unclear = match piece {
            Piece::Squares(..) => matches!(sense, Sense::Mixed | Sense::Unknown),
            _ => sense == Sense::Blocked && matches!(piece, Piece::Numbers(_) | Piece::Digits(_)),
        };
        refuse_if(is_unclear, line.number, format_args!("cannot tell what {} {KINDS}", self.said))?;
        match piece {
            Piece::Heading(Sense::Nothing) | Piece::Label(Sense::Nothing) => {}
            Piece::Heading(Sense::Unknown) if is_first && !points => {}
            Piece::Heading(sense) | Piece::Label(sense) => {
                self.label = matches!(piece, Piece::Label(_)).then_some(line.number);
                (self.sense, self.said) = (sense, quoted(line.text));
                // CSPLib's blocked queens count from 1.
                self.counts_from_one |= self.said.starts_with("\"letting blocks");
            }
            Piece::Size(n) => self.state_size(n, line.number)?,
            Piece::Squares(notation, squares) => {
                if is_first {
                    self.drawn.drop_caption();
                    self.starts_bare = is_bare(line) && !line.text.contains(',');
                }
                self.named.extend(squares.into_iter().map(|at| (notation, at, sense, line.number)));
            }
            piece => self.drawn.push(piece, line)?,
        }
        Ok(())
    }

    fn state_size(&mut self, n: usize, line: u64) -> Result {
        let size = self.size.replace(n).unwrap_or(n);
        let reason = format!("this board has n = {n}, not {size}; leave out the size");
        refuse_if(size != n, line, reason)
    }

    fn finish(mut self) -> Result<Constraints> {
        self.drawn.close()?;
        let drawn = self.drawn.ready.pop_front();
        self.drawn.ready.iter().try_for_each(|second| refuse_if(true, second.line, SECOND))?;
        if let Some(entry) = &drawn {
            self.state_size(entry.board.n(), entry.line)?;
            // `8 8` above it is its size, and `CS101` is a title.
            let n = entry.board.n() as u32;
            let is_title = |at: [u32; 2]| self.starts_bare && at == [n; 2] || at[1] > n.max(26);
            let is_above = |sense, line| sense == Sense::Nothing && line < entry.line;
            self.named.retain(|&(_, at, sense, line)| !(is_above(sense, line) && is_title(at)));
        }
        let [mut pairs, mut names, mut given] = [Span::default(); 3];
        for &(notation, at, sense, line) in &self.named {
            refuse_if(drawn.is_some() && sense == Sense::Nothing, line, APART)?;
            if notation == Notation::RowAndColumn { &mut pairs } else { &mut names }.add(at, line);
            if sense != Sense::Blocked {
                given.add(at, line);
            }
        }
        let n = self.size.or(Some(given.queens).filter(|&n| n > 0 && n == given.side()));
        self.drawn.refuse_doubt(n.unwrap_or(usize::MAX))?;
        self.named.iter().try_for_each(|first| refuse_if(n.is_none(), first.3, NO_SIZE))?;
        let has_board = drawn.is_some() || !self.named.is_empty() || self.sense == Sense::Blocked;
        let n = n.filter(|_| has_board).ok_or(Error::NoBoard)?;
        pairs.fit(n).and(names.fit(n))?;
        let header = [n as u32, pairs.queens.max(1) as u32 - 1];
        let is_count = self.named.first().is_some_and(|first| first.1 == header);
        refuse_if(self.starts_bare && is_count && pairs.queens != n, pairs.lines[0], COUNT)?;
        let shows_origin = pairs.has_zero || pairs.largest.0 == n || self.counts_from_one;
        refuse_if(pairs.queens > 0 && !shows_origin, pairs.lines[0], ORIGIN)?;
        refuse_if(given.queens > n, given.lines[1], SECOND)?;
        let drawn = drawn.map(|entry| (entry.board.queens, entry.blocked));
        let (mut queens, mut blocked) = drawn.unwrap_or_default();
        for (notation, at, sense, _) in self.named {
            let squares = if sense == Sense::Blocked { &mut blocked } else { &mut queens };
            squares.push(notation.square(at, 0, n, pairs.has_zero));
        }
        Constraints::new(n)?.place(queens)?.block(blocked)
    }
}
