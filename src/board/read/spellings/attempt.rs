//! What a parser is given, and what it gives back.

use crate::board::read::input_format::InputFormat;
use crate::board::read::layout::row::{Below, Row};
use crate::board::read::list::Evidence;
use crate::board::read::named::Notation;
use crate::board::read::refusal::Result;
use crate::board::read::words::label::Role;
use crate::board::{Board, Error, Square};

/// `None` declines the row.
pub type Parser = fn(&Row, &mut dyn Below, &Context) -> Option<Attempt>;

/// What is known before a row is read.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The size that the caller or the text states.
    pub size: Option<usize>,
    pub format: Option<InputFormat>,
    pub is_puzzle: bool,
    pub above: Above,
}

impl Context {
    /// Whether the caller's format allows a statement. A size goes with any, and so do a puzzle's
    /// labelled squares.
    pub fn admits(&self, statement: &Squares, row: &Row) -> bool {
        let is_its_own = |format| {
            format == statement.notation.format() || format == InputFormat::Json && row.may_be_json
        };
        self.is_puzzle || statement.named.is_empty() || self.format.is_none_or(is_its_own)
    }

    /// What speaks for taking a list of this length as one board.
    pub fn evidence(&self, length: usize) -> Evidence {
        Evidence {
            size: self.size,
            is_declared: matches!(self.format, Some(InputFormat::Columns | InputFormat::Lines)),
            is_like_the_last: [Above::List(length), Above::Header(length)].contains(&self.above),
            is_puzzle: self.is_puzzle,
        }
    }
}

/// The last thing that was read, other than titles. Boards in one file are mostly alike, so it
/// keeps one slip from changing how a row is read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Above {
    #[default]
    Nothing,
    /// The names of so many columns.
    Header(usize),
    /// A list of so many columns, and the same in digits without separators.
    List(usize),
    Digits(usize),
    /// A list of n columns after a serial number.
    Numbered {
        serial: u32,
        n: usize,
    },
    /// Too many lone numbers to be anything but one list.
    LongList,
    /// Rows and columns, as numbers.
    Pairs,
    /// Squares in chess notation.
    Names,
    Table(Table),
    Other,
}

/// The fields of a table of squares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Table {
    pub width: usize,
    pub row: usize,
    pub column: usize,
    /// Whether a field other than a note or a name may say what stands on the square.
    pub has_kinds: bool,
}

pub struct Attempt {
    /// How many rows it reads, or understood before the flaw.
    pub rows: usize,
    pub outcome: Result<Piece>,
    /// What the next row has above it.
    pub above: Above,
}

impl Attempt {
    /// The outcome for a single row.
    pub fn of_row(outcome: Result<Piece>, above: Above) -> Option<Attempt> {
        Some(Attempt { rows: usize::from(outcome.is_ok()), outcome, above })
    }

    pub fn read(piece: Piece) -> Option<Attempt> {
        Attempt::of_row(Ok(piece), Above::Other)
    }

    pub fn flawed(error: Error) -> Option<Attempt> {
        Attempt::of_row(Err(error), Above::Other)
    }
}

pub enum Piece {
    /// One whole board, or several grids with no line between them.
    Boards(Vec<Entry>),
    /// Lone numbers on successive lines: a board, a part of one, or a caption.
    Numbers {
        numbers: Vec<u32>,
        is_bare: bool,
    },
    Squares(Squares),
    Size(usize),
    /// The names of the columns below.
    Header,
    /// A line that no parser takes, and that may be passed over.
    Title,
}

impl Piece {
    pub fn listed(board: Board, line: u64) -> Piece {
        Piece::Boards(vec![Entry { line, board, blocked: Vec::new(), is_numeric: true }])
    }
}

/// A board, and the line on which it starts.
pub struct Entry {
    pub line: u64,
    pub board: Board,
    pub blocked: Vec<Square>,
    /// Whether only numbers mark the queens, so that they might as well mark something else.
    pub is_numeric: bool,
}

/// The squares that one row names.
pub struct Squares {
    pub notation: Notation,
    pub named: Vec<[u32; 2]>,
    /// What the row itself says that those are.
    pub role: Role,
    /// The squares of facts and sentences that call them blocked.
    pub blocked: Vec<[u32; 2]>,
    pub size: Option<usize>,
    /// Whether they are only numbers, with no bracket, label or header to say that they are pairs.
    pub is_bare: bool,
    /// Whether the parser has accounted for the words of the row's label.
    pub reads_label: bool,
}

impl Squares {
    pub fn new(notation: Notation, named: Vec<[u32; 2]>) -> Squares {
        let (role, blocked) = (Role::Unstated, Vec::new());
        Squares { notation, named, role, blocked, size: None, is_bare: false, reads_label: false }
    }

    /// Adds a queen or a blocked square of a statement. One statement keeps to one notation.
    pub fn add(&mut self, notation: Notation, at: [u32; 2], role: Role) -> Option<()> {
        if self.named.is_empty() && self.blocked.is_empty() {
            self.notation = notation;
        }
        if role == Role::Blocked {
            self.blocked.push(at);
        } else {
            self.named.push(at);
        }
        if role == Role::Queens {
            self.role = role;
        }
        (self.notation == notation).then_some(())
    }

    /// A statement of just the size has no notation, and so may stand anywhere.
    pub fn into_piece(self) -> Option<Piece> {
        if self.named.is_empty() && self.blocked.is_empty() {
            return self.size.map(Piece::Size);
        }
        Some(Piece::Squares(self))
    }
}
