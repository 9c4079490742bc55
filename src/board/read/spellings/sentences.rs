//! Sentences of which every word is known. Words such as `is`, `at` and `on` are passed over.
//!
//! ```text
//! sentence = clause, once or more
//! clause   = "n" number | number "x" number            n = 8      letting n be 8      8 x 8
//!          | subject place...                          queen on b4      blocked: c4 and d5
//!          | "row" number "column" number              Row 1, Col 2     r1c2
//!          | ("queen" | "row") number number           q[0] = 1         Row 1: 2      Q1: 2
//! subject  = "queen" [number] | "queens" | "blocked"   Queen 1 is at row 1, column 2
//! ```
//!
//! A heading such as `Step 2:` may come first.

use super::attempt::{Attempt, Context, Squares};
use crate::board::read::layout::row::{Below, Row, Setting};
use crate::board::read::named::Notation::{self, RankAndFile, RowAndColumn};
use crate::board::read::words::label::Role;
use crate::board::read::words::title::MAX_TOKENS;
use crate::board::read::words::tokens::{Token, Word, tokens};

/// `Q1: 2` begins like the square q1.
const FILE_Q: u32 = 17;

pub fn parse(row: &Row, _: &mut dyn Below, context: &Context) -> Option<Attempt> {
    // A list is for other parsers, and so is a label before one.
    let is_list = row.setting != Setting::Line && row.label.is_some()
        || row.numbers.as_ref().is_some_and(|numbers| numbers.len() > 1 || row.label.is_none());
    let with_label = (!is_list).then(|| read(&row.whole())).flatten();
    let squares = match with_label {
        Some(squares) => Squares { reads_label: true, ..squares },
        None if row.label.is_some() && row.numbers.is_none() => read(&row.text)?,
        None => return None,
    };
    context.admits(&squares, row).then(|| Attempt::read(squares.into_piece()?))?
}

fn read(text: &str) -> Option<Squares> {
    use Token::{Letter, Number, Square, Word as W};
    use Word::{Blocked, Column, Counter, Queen, Queens, Row, Size};

    let mut words = tokens(text).filter(|&token| token != W(Word::Filler)).peekable();
    // Most rows that come here are grids or chess notation. Facts are read more strictly elsewhere.
    let first = *words.peek()?;
    if matches!(first, Square([_, file]) if file != FILE_Q) || has_a_fact(text) {
        return None;
    }
    let words: Vec<Token> = words.take(MAX_TOKENS + 1).collect();
    let mut rest = Some(&words[..]).filter(|words| words.len() <= MAX_TOKENS)?;

    let mut squares = Squares::new(RowAndColumn, Vec::new());
    let mut role = Role::Unstated;
    while let Some(&first) = rest.first() {
        match first {
            W(Queen | Queens) => role = Role::Queens,
            W(Blocked) => role = Role::Blocked,
            _ => {}
        }
        let pair = |row, column| Some((RowAndColumn, [row, column]));
        let (square, used): (Option<(Notation, [u32; 2])>, usize) = match *rest {
            [W(Size), Number(n), ..] => {
                squares.size = Some(n as usize);
                (None, 2)
            }
            [Number(n), Letter('x'), Number(m)] if n == m && words.len() == 3 => {
                squares.size = Some(n as usize);
                (None, 3)
            }
            // `Q1 2024` is a quarter.
            [Square([row, FILE_Q]), Number(column @ ..1000), ..] => (pair(row, column), 2),
            [Square(at), ..] if role != Role::Unstated => (Some((RankAndFile, at)), 1),

            // The number of a queen or of a step is no coordinate if a whole place follows.
            [W(Queen), Number(_), W(Column), Number(_), W(Row), ..]
            | [W(Queen), Number(_), W(Row) | Square(_), ..]
            | [W(Counter), Number(_), W(Queen | Queens | Size), ..] => (None, 2),
            [W(Row | Queen), Number(row), W(Column), Number(column), ..]
            | [W(Row), Number(row), Letter('c'), Number(column), ..]
            | [W(Column) | Letter('c'), Number(column), W(Row), Number(row), ..] => {
                (pair(row, column), 4)
            }
            [W(Queen | Queens | Blocked | Row), Number(row), Number(column), ..] => {
                (pair(row, column), 3)
            }

            [W(Queen | Queens | Blocked), W(Row | Column) | Square(_), ..]
            | [W(Queens), W(Queen | Queens), ..]
            | [W(Counter), W(Size), ..] => (None, 1),
            _ => return None,
        };
        if let Some((notation, at)) = square {
            squares.add(notation, at, role)?;
        }
        rest = &rest[used..];
    }
    Some(squares)
}

fn has_a_fact(text: &str) -> bool {
    text.match_indices('(').any(|(at, _)| text[..at].ends_with(char::is_alphabetic))
}
