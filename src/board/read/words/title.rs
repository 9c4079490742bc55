//! Whether a line that no parser takes may be passed over.
//!
//! A title has a word in it, is not shaped like a row of a grid, and names no square. Since its
//! language may be unknown, any two coordinates that no known word accounts for may be a square.
//! Whether they are depends on the board: `Room B12` is harmless where n = 8.

use super::tokens::{ALPHABET, Token, Word, tokens};
use crate::board::Error;
use crate::board::read::fields::{fields, unpadded};
use crate::board::read::list::is_like_a_packed_board;
use crate::board::read::refusal::{quoted, refusal};

/// No title or label is longer.
pub const MAX_TOKENS: usize = 1000;

/// The most that a text could hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Nothing,
    /// One number, and a word such as `row` or `not`: `row 3 is blocked`.
    Hint,
    /// Two numbers, which are a square on a board of this size or more: `Zeile 4, Spalte 4`.
    Numbers(usize),
    /// The name of a square on a board of this size or more: `Dame auf d5`.
    Name(usize),
    /// Coordinates, and words that say so: `another queen on d4`.
    Square,
    /// A board or a part of one, damaged or in a spelling that is not read.
    Data,
}

impl Contents {
    /// Whether the text may say something about a square of an n x n board.
    pub fn may_concern(self, n: usize) -> bool {
        match self {
            Contents::Nothing => false,
            Contents::Numbers(smallest) | Contents::Name(smallest) => smallest <= n,
            Contents::Hint | Contents::Square | Contents::Data => true,
        }
    }
}

pub fn may_name_a_square(line: u64, text: &str) -> Error {
    let remedy = "write \"queen: b4\" or \"blocked: b4\", or put # before the line";
    refusal(line, format_args!("{} may name a square; {remedy}", quoted(text)))
}

/// What a whole line could hold.
pub fn judge(text: &str) -> Contents {
    let tokens: Vec<Token> = tokens(text).take(MAX_TOKENS + 1).collect();
    if has_word(text, &tokens) && !is_shaped_like_a_grid(text) {
        contents(&tokens)
    } else {
        Contents::Data
    }
}

/// The letters of `2,x` make no word, and nor does `NaN` or a spreadsheet's `#REF!`. A code such as
/// `CS101` or `Q1` does, and so does the `q =` above a list.
fn has_word(text: &str, tokens: &[Token]) -> bool {
    let has_two_letters = text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1);
    let is_word = |token: &Token| matches!(token, Token::Word(word) if *word != Word::Missing);
    match tokens {
        [Token::Square([rank, _])] => has_two_letters || *rank < 100,
        [Token::Letter(_), Token::Number(_)] => has_two_letters,
        [Token::Letter(_) | Token::Word(_)] if unpadded(text).ends_with([':', '=']) => true,
        _ => has_two_letters && tokens.iter().any(is_word) && !unpadded(text).starts_with('#'),
    }
}

/// Whether the fields of a line, or the characters of one field, are a few signs over and over:
/// `no yes no no`, `EEQE`, `Alice .Q.. ...Q`.
pub fn is_shaped_like_a_grid(text: &str) -> bool {
    let fields: Vec<&str> = fields(text).filter(|field| !field.is_empty()).take(64).collect();
    let is_packed_row = |field: &&str| {
        let signs: Vec<char> = field.chars().take(64).collect();
        let is_number = signs.iter().all(|sign| sign.is_ascii_digit() || ".,:/-".contains(*sign));
        let is_decoration = !signs.iter().any(|sign| sign.is_alphanumeric());
        !is_number && !is_decoration && repeats_few_signs(&signs, field.contains('Q'))
    };
    let has_queen = fields.iter().any(|field| field.eq_ignore_ascii_case("q"));
    repeats_few_signs(&fields, has_queen) || fields.iter().any(is_packed_row)
}

/// A row has two kinds of cell, or three if it is chequered. Many short words have three too.
fn repeats_few_signs<T: Ord + Copy>(cells: &[T], has_queen: bool) -> bool {
    let mut kinds = cells.to_vec();
    kinds.sort_unstable();
    kinds.dedup();
    let most_kinds = if has_queen || cells.len() >= 7 { 3 } else { 2 };
    cells.len() >= 4 && kinds.len() <= most_kinds
}

/// What the tokens of a title or a label could hold.
pub fn contents(tokens: &[Token]) -> Contents {
    let numbers = loose_numbers(tokens);
    if tokens.len() > MAX_TOKENS || holds_a_list(tokens, &numbers) {
        return Contents::Data;
    }
    let Some(&lowest) = numbers.iter().min() else { return Contents::Nothing };

    // The smallest square takes the two smallest coordinates, of which only one may be a letter.
    let mut coordinates = numbers;
    coordinates.extend(tokens.iter().filter_map(|token| match token {
        Token::Letter(file) => Some(file.to_digit(36).map_or(1, |digit| digit - 9)),
        _ => None,
    }));
    coordinates.sort_unstable();
    let smallest_board = coordinates.get(1).map(|&second| second.max(lowest) as usize);

    let says = |word| tokens.contains(&Token::Word(word));
    let is_on_topic = [Word::Queen, Word::Row, Word::Column, Word::Blocked].into_iter().any(says);
    let has_name = tokens.iter().any(|token| matches!(token, Token::Square([_, ..=ALPHABET])));
    match smallest_board {
        Some(..100) if is_on_topic => Contents::Square,
        Some(n) if has_name => Contents::Name(n),
        Some(n) => Contents::Numbers(n),
        // The rest of `queen(5,?)` is lost.
        None if matches!(tokens[0], Token::Word(Word::Queen | Word::Row | Word::Column)) => {
            Contents::Numbers(0)
        }
        None if is_on_topic || says(Word::Denial) => Contents::Hint,
        None => Contents::Nothing,
    }
}

/// Four numbers that are small enough to be columns, or three and one word in place of the fourth.
/// Three digits in a row, or one number like `15863724`, are enough too.
fn holds_a_list(tokens: &[Token], loose: &[u32]) -> bool {
    let small = loose.iter().filter(|&&number| number as usize <= 2 * loose.len()).count();
    let is_digit = |token: &Token| matches!(token, Token::Number(..10));
    small >= 4
        || tokens.len() == 4 && tokens.iter().filter(|token| is_digit(token)).count() == 3
        || tokens.windows(3).any(|three| three.iter().all(is_digit))
        || loose.iter().any(|number| is_like_a_packed_board(&number.to_string()))
}

/// The numbers that no word accounts for, and that so may be coordinates.
fn loose_numbers(tokens: &[Token]) -> Vec<u32> {
    use Token::{Letter, Number, Square, Symbol, Word as W};
    use Word::{Blocked, Column, Counter, Filler, Numeral, Queens, Size};
    const TIMES: Token = Letter('x');

    // Each token is judged in the middle of a window of five.
    let padded = [&[Symbol; 2], tokens, &[Symbol; 2]].concat();
    let mut numbers = Vec::new();
    for window in padded.windows(5) {
        match *window {
            // `8 x 8`
            [_, _, a, TIMES, b] | [a, TIMES, b, _, _] | [_, a, TIMES, b, _] if a == b => {}
            // The second number of two in a row: no word accounts for both.
            [_, Number(_), Number(number), ..] => numbers.push(number),
            // `8 queens`, `92 solutions`
            [_, _, Number(_) | W(Numeral), W(Queens | Counter), _] => {}
            // The 3 of `Homework 3: 8 queens`
            [_, W(Counter | Size), Number(_), Number(_), W(Queens | Counter) | TIMES] => {}
            [_, _, Number(number), Number(_), _] => numbers.push(number),
            // `Homework 3`, `n = 8`
            [_, W(Counter | Size), Number(_) | W(Numeral), ..] => {}
            [_, _, Number(number), ..] => numbers.push(number),
            // `the last row` and `column c is blocked` may concern any board.
            [_, _, W(Numeral), ..] => numbers.push(1),
            [_, W(Column), Letter(_), W(Filler | Blocked), _] => numbers.push(1),
            // Of two letters the first may be a piece, so `qd5` may be d5. `utf8` is far off.
            [_, _, Square([rank, file @ 27..=702]), ..] => numbers.extend([rank, file % ALPHABET]),
            [_, _, Square(square), ..] => numbers.extend(square),
            _ => {}
        }
    }
    numbers
}
