//! The squares that a puzzle names, until its size is known and they can be placed.

use super::headings::Said;
use super::list::Extent;
use super::named::Notation;
use super::refusal::{Result, refusal};
use super::spellings::attempt::Squares;
use super::words::label::{Label, Role};
use crate::board::{Board, Constraints, Square};

const APART: &str = "a square stands apart from the board; put \"queen:\", \"blocked:\" or # first";
const LOOSE: &str = "these numbers may be a queen, or a size, a count or a time; \
    write (8, 2) or \"n = 8\", or put # before the line";
const ORIGIN: &str = "these pairs may count from 0 or from 1; name the squares, such as b4";
const TOO_MANY: &str = "a second board starts here, as each row has its queen; keep only one";

struct Named {
    notation: Notation,
    at: [u32; 2],
    line: u64,
    said: Said,
    /// Whether it is two numbers that nothing marks as a pair.
    is_bare: bool,
    /// The number of the first row and column, if the format settles it.
    origin: Option<u32>,
}

impl Named {
    fn is_blocked(&self) -> bool {
        self.said.role == Role::Blocked
    }
}

#[derive(Default)]
pub struct Givens {
    all: Vec<Named>,
}

impl Givens {
    pub fn add(&mut self, squares: Squares, said: Said, line: u64) {
        let label = said.label.as_deref();
        let is_announced = label.is_some_and(Label::points_ahead) || said.role == Role::Blocked;
        let is_bare = squares.is_bare && !is_announced;
        let (notation, origin) = (squares.notation, label.and_then(|label| label.origin));
        let blocked = Said { role: Role::Blocked, label: None };
        for (all, said) in [(squares.named, said), (squares.blocked, blocked)] {
            let named = |at| Named { notation, at, line, said: said.clone(), is_bare, origin };
            self.all.extend(all.into_iter().map(named));
        }
    }

    pub fn first_line(&self) -> Option<u64> {
        self.all.first().map(|first| first.line)
    }

    /// Beside a drawn or listed board each square needs a label. `8 8` above it is only its size.
    pub fn check_beside(&mut self, n: usize, board_line: u64) -> Result {
        self.all.retain(|it| !(it.is_bare && it.at == [n as u32; 2] && it.line < board_line));
        match self.all.iter().find(|it| it.is_bare || it.said.role == Role::Unstated) {
            Some(unlabelled) => Err(refusal(unlabelled.line, APART)),
            None => Ok(()),
        }
    }

    /// The size that the given queens show, if there is one for each row.
    pub fn size_of_a_full_board(&self) -> Option<usize> {
        let queens = self.all.iter().filter(|named| !named.is_blocked());
        let numbers: Vec<u32> = queens.flat_map(|named| named.at).collect();
        Some(Extent::of(&numbers).side()).filter(|&n| n > 0 && 2 * n == numbers.len())
    }

    /// Bare pairs are queens only if the puzzle writes all its queens so. Unless they fill the
    /// board, the first must not stand above the size, or be the size and the count with which a
    /// contest's input begins.
    pub fn refuse_loose_numbers(&self, n: usize, size_line: Option<u64>) -> Result {
        let Some(first) = self.all.iter().find(|named| named.is_bare) else { return Ok(()) };
        let bare = self.all.iter().filter(|named| named.is_bare).count();
        let queens = self.all.iter().filter(|named| !named.is_blocked()).count();
        let is_header = first.at == [n as u32; 2] || first.at == [n as u32, bare as u32 - 1];
        let is_above_the_size = size_line.is_some_and(|line| line > first.line);
        let is_loose = bare < queens || bare != n && (is_header || is_above_the_size);
        if is_loose { Err(refusal(first.line, LOOSE)) } else { Ok(()) }
    }

    pub fn into_puzzle(self, n: usize) -> Result<Constraints> {
        // Numbers under words that are not understood may be no squares at all.
        self.refuse_role(Role::Doubtful)?;
        if self.size_of_a_full_board() != Some(n) {
            self.refuse_role(Role::Unknown)?;
        }
        let (mut queens, mut blocked) = (Vec::new(), Vec::new());
        for (named, square) in self.all.iter().zip(self.squares(n)?) {
            if named.is_blocked() {
                blocked.push(square);
            } else if queens.len() < n {
                queens.push(square);
            } else {
                return Err(refusal(named.line, TOO_MANY));
            }
        }
        // Under unknown words, such as `Qs =`, only a whole solution can be nothing but queens.
        if Board::new(n, queens.clone())?.fault().is_some() {
            self.refuse_role(Role::Unknown)?;
        }
        Constraints::new(n)?.place(queens)?.block(blocked)
    }

    fn refuse_role(&self, role: Role) -> Result {
        let unclear = self.all.iter().find(|named| named.said.role == role);
        unclear.map_or(Ok(()), |named| Err(named.said.unclear(named.line)))
    }

    /// Where the squares are. Pairs show that they count from 0 by a 0, and from 1 by an n.
    fn squares(&self, n: usize) -> Result<Vec<Square>> {
        let is_open = |it: &&Named| it.notation == Notation::RowAndColumn && it.origin.is_none();
        let open = || self.all.iter().filter(is_open);
        let shown = Extent::of(&open().flat_map(|named| named.at).collect::<Vec<_>>());
        let is_hidden = !shown.has_zero && (shown.largest as usize) < n;
        if let Some(first) = open().next().filter(|_| is_hidden) {
            return Err(refusal(first.line, ORIGIN));
        }
        let square = |named: &Named| {
            let own = Extent::of(&named.at);
            let has_zero = match (named.notation, named.origin) {
                (Notation::RankAndFile, _) => false,
                (_, Some(1)) if own.has_zero => {
                    return Err(refusal(named.line, "CSPLib's blocks count from 1, not from 0"));
                }
                (_, Some(0)) if own.largest as usize == n => {
                    return Err(refusal(named.line, "CSPLib's init counts from 0, not from 1"));
                }
                (_, origin) => origin.map_or(shown.has_zero, |origin| origin == 0),
            };
            let extent = Extent { has_zero, ..own };
            extent.fit(n, named.line)?;
            Ok(named.notation.square(named.at, extent, n))
        };
        self.all.iter().map(square).collect()
    }
}
