//! The facts of ASP and Prolog.
//!
//! ```text
//! facts = fact, once or more, parted by spaces, commas or full stops
//! fact  = ("queen" | "q" | "block" | "blocked") "(" row "," column ")"
//!       | ("n" | "size" | "board") "(" number ")"
//!
//! queen(1,2) queen(2,4)      board(6). block(1,2).      Qs = [q(1, 2), q(2, 4)].
//! ```

use super::attempt::{Attempt, Context, Squares};
use crate::board::read::fields::digits;
use crate::board::read::layout::row::{Below, Row};
use crate::board::read::named::Notation::RowAndColumn;
use crate::board::read::words::label::Role;
use crate::board::read::words::tokens::{Token, Word, tokens};

pub fn parse(row: &Row, _: &mut dyn Below, context: &Context) -> Option<Attempt> {
    let is_separator = |c: char| " \t,;.\"".contains(c);
    if row.numbers.is_some() {
        return None;
    }
    let facts = row.text.trim_end_matches(is_separator).strip_suffix(')')?;
    let mut squares = Squares::new(RowAndColumn, Vec::new());
    for fact in facts.split(')') {
        let (name, arguments) = fact.trim_start_matches(is_separator).split_once('(')?;
        let arguments: Vec<u32> =
            arguments.split(',').map(|number| digits(number.trim())).collect::<Option<_>>()?;
        let word = name.chars().all(char::is_alphabetic).then(|| tokens(name).next())??;
        match (word, &arguments[..]) {
            (Token::Word(Word::Queen | Word::Queens), &[row, column]) => {
                squares.add(RowAndColumn, [row, column], Role::Queens)?;
            }
            (Token::Word(Word::Blocked), &[row, column]) => {
                squares.add(RowAndColumn, [row, column], Role::Blocked)?;
            }
            (_, &[n]) if word == Token::Word(Word::Size) || name == "board" => {
                squares.size = Some(n as usize);
            }
            _ => return None,
        }
    }
    context.admits(&squares, row).then(|| Attempt::read(squares.into_piece()?))?
}
