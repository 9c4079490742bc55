//! Queens that were written one by one and belong together, and the board that they are.
//!
//! Nothing marks the ends of such a board, so its first line may be a size and its last a total.

use super::input_format::InputFormat;
use super::list::{self, Extent, SMALLEST};
use super::named::{self, Notation};
use super::refusal::{Result, other_format, refusal};
use super::spellings::attempt::Context;
use super::words::tokens::ALPHABET;
use crate::board::{Board, MAX_SIZE};

const INTERRUPTS: &str = "this line interrupts a list of columns; mend it, or put # before it";
const STRAY: &str = "this may be part of the board, or a size or a total, as the rest is a \
    solution; put # before it, or give the --input-format";

/// Queens of one kind, which are one board or a caption.
#[derive(Default)]
pub struct Group {
    /// `None` for lone numbers, each of which is a column.
    pub notation: Option<Notation>,
    /// One number for each queen, or two in a notation.
    pub numbers: Vec<u32>,
    pub line: u64,
    pub last_line: u64,
    /// The line of the largest number, which is the one to blame if that is off the board.
    pub largest: (u32, u64),
    pub size: Option<usize>,
    /// Whether the first line is only one number or two, and so may be a size or a count.
    pub starts_bare: bool,
    /// A title in the midst of the queens.
    pub title: Option<u64>,
}

impl Group {
    fn stride(&self) -> usize {
        if self.notation.is_some() { 2 } else { 1 }
    }

    pub fn queens(&self) -> usize {
        self.numbers.len() / self.stride()
    }

    pub fn pairs(&self) -> &[[u32; 2]] {
        self.numbers.as_chunks().0
    }

    /// Whether it lacks queens for the board that it shows.
    pub fn is_short(&self) -> bool {
        self.queens() < Extent::of(&self.numbers).side()
    }

    /// Whether it may only head a board: `8`, `8 8` or `Q1`.
    pub fn is_caption(&self) -> bool {
        match (self.notation, &self.numbers[..]) {
            (Some(Notation::RankAndFile), [_, _]) => true,
            (Some(Notation::RowAndColumn), [n, m]) => self.starts_bare && n == m,
            (None, [_]) => self.starts_bare,
            _ => false,
        }
    }

    /// What a board has once each: rows or ranks, or in a list its columns.
    pub fn keys(&self) -> impl Iterator<Item = usize> {
        self.numbers.iter().step_by(self.stride()).map(|&key| (key as usize).min(MAX_SIZE))
    }

    pub fn append(&mut self, other: Group) {
        if self.numbers.is_empty() {
            *self = other;
            return;
        }
        self.numbers.extend(other.numbers);
        self.last_line = other.last_line;
        self.largest = self.largest.max(other.largest);
        self.size = self.size.or(other.size);
        self.title = self.title.or(other.title);
    }

    pub fn board(&self, context: &Context) -> Result<Board> {
        match self.notation {
            None => self.listed_board(context),
            Some(notation) => self.named_board(notation, context),
        }
    }

    fn listed_board(&self, context: &Context) -> Result<Board> {
        match (context.format, self.title) {
            (_, Some(line)) => return Err(refusal(line, INTERRUPTS)),
            (Some(format), _) if format != InputFormat::Lines && self.starts_bare => {
                return Err(other_format(self.line, format));
            }
            _ => {}
        }
        let list = self.columns(context)?;
        let largest_board = list.len().max(context.size.unwrap_or(0));
        let is_off_the_board = Extent::of(list).largest as usize > largest_board;
        let line = if is_off_the_board { self.largest.1 } else { self.line };
        list::board(list, line, context.evidence(list.len()))
    }

    /// The numbers, without the first if that can only be the stated size.
    fn columns(&self, context: &Context) -> Result<&[u32]> {
        let all = &self.numbers[..];
        let (but_first, but_last) = (&all[1..], &all[..all.len() - 1]);
        if context.size == Some(but_first.len()) && all[0] as usize == but_first.len() {
            return Ok(but_first);
        }
        let is_settled = context.format.is_some() || context.size == Some(all.len());
        if is_settled || all.len() <= SMALLEST || list::is_permutation(all) {
            Ok(all)
        } else if list::is_solution(but_first) {
            Err(refusal(self.line, STRAY))
        } else if list::is_solution(but_last) {
            Err(refusal(self.last_line, STRAY))
        } else {
            Ok(all)
        }
    }

    fn named_board(&self, notation: Notation, context: &Context) -> Result<Board> {
        let queens = self.pairs();
        let board = named::board(notation, queens, context.size, self.largest.1)?;
        if context.format.is_some() {
            return Ok(board);
        }
        // The first line may be a size such as `8 8`, or a title such as `hw3`.
        let may_be_a_size = self.starts_bare && queens.len() != board.n();
        let may_be_a_title = queens[0][1] as usize > queens.len().max(ALPHABET as usize);
        if (may_be_a_size || may_be_a_title) && queens.len() > SMALLEST {
            let rest = named::board(notation, &queens[1..], None, self.line)?;
            if rest.fault().is_none() {
                return Err(refusal(self.line, STRAY));
            }
        }
        match named::other_layout(queens, self.starts_bare) {
            None => Ok(board),
            Some(doubt) => Err(refusal(self.line, doubt)),
        }
    }
}
