//! Cuts a line of prose into words, numbers and the names of squares.
//!
//! `Queen 2 is on b4 (12:30)` becomes `Queen`, `Number(2)`, `Filler`, `Filler`, `Square([4, 2])`
//! and `Measure`. Brackets and most punctuation only part the tokens.

pub use super::vocabulary::Word;
use super::vocabulary::look_up;
use crate::board::read::fields::{digits, square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Word(Word),
    /// A letter on its own, in lower case. It may be a file.
    Letter(char),
    Number(u32),
    /// A fraction, a date, a time or a version.
    Measure,
    /// A rank and a file.
    Square([u32; 2]),
    /// A sign that may change the meaning, such as `!` or a minus.
    Symbol,
}

/// The files that have a single letter.
pub const ALPHABET: u32 = 26;

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let (mut start, mut previous) = (0, Token::Word(Word::Filler));
    std::iter::from_fn(move || {
        start = next_start(text, start)?;
        let (before, rest) = text.split_at(start);
        let first = rest.chars().next()?;
        let (token, length) = match first {
            '0'..='9' => number_or_measure(rest),
            '♛' | '♕' => (Token::Word(Word::Queen), first.len_utf8()),
            _ if first.is_alphabetic() => {
                square_name(before, rest).unwrap_or_else(|| word(rest, previous))
            }
            _ if first.is_numeric() => (Token::Word(Word::Numeral), first.len_utf8()),
            _ => (Token::Symbol, first.len_utf8()),
        };
        (start, previous) = (start + length, token);
        Some(token)
    })
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// Where the first token at or after `start` begins.
fn next_start(text: &str, start: usize) -> Option<usize> {
    let parts_tokens = |at: usize, c: char| {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        match c {
            // A dash that joins words, stands alone or begins an arrow says nothing. The ones in
            // `-1` and `:- queen(1,2)` do.
            '-' => {
                before.ends_with(char::is_alphanumeric)
                    || after.starts_with([' ', '>']) && !before.ends_with(':')
            }
            '>' => before.ends_with('-'),
            _ => c.is_whitespace() || ",;|\"'`()[]{}:=.#_".contains(c),
        }
    };
    let mut places = text[start..].char_indices().map(|(at, c)| (start + at, c));
    places.find(|&(at, c)| !parts_tokens(at, c)).map(|(at, _)| at)
}

/// The token that begins with a digit, and its length.
fn number_or_measure(text: &str) -> (Token, usize) {
    let end = text.bytes().take(32).take_while(|byte| b"0123456789.:/-".contains(byte)).count();
    let group = text[..end].trim_end_matches(|c| !is_digit(c));
    let whole = group.find(|c| !is_digit(c)).unwrap_or(group.len());
    let is_time = group.len() == whole + ":30".len() && group.contains(':');
    let is_date = group.len() > "1/2/3".len() && group.split([':', '/', '-']).count() == 3;
    let length = if group.contains('.') || is_time || is_date { group.len() } else { whole };
    // `0.00` is a measure that happens to be whole, and `5.0` a number that was kept as a float.
    let group = &group[..length];
    let number = digits(group.strip_suffix(".0").unwrap_or(group));
    (number.map_or(Token::Measure, Token::Number), length)
}

/// The letters at the start of a text. Chinese and Japanese put no space before `d5`, so a change
/// of script ends them too.
fn letters(text: &str) -> &str {
    let is_wide = |c: char| c >= '\u{2e80}';
    let ends = |c: char| !c.is_alphabetic() || is_wide(c) != text.starts_with(is_wide);
    &text[..text.find(ends).unwrap_or(text.len())]
}

/// The square at the start of a text, and the length of its name.
fn square_name(before: &str, text: &str) -> Option<(Token, usize)> {
    let file = letters(text);
    let rest = Some(&text[file.len()..]).filter(|rest| rest.starts_with(is_digit))?;
    let (Token::Number(_), digits) = number_or_measure(rest) else { return None };
    let (name, after) = text.split_at(file.len() + digits);
    let at = square(name)?;

    // `r1c2` is no two squares. Nor are `row1` and `CS101` squares of some huge board.
    let is_apart =
        !before.ends_with(is_digit) && !after.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_file =
        at[1] <= ALPHABET || file.chars().all(char::is_lowercase) && look_up(file) == Word::Unknown;
    (is_apart && is_file).then_some((Token::Square(at), name.len()))
}

/// The word or the letter at the start of a text, and its length. A few depend on their neighbours.
fn word(text: &str, previous: Token) -> (Token, usize) {
    let letters = letters(text);
    let (name, rest) = (letters.to_lowercase(), &text[letters.len()..]);
    let has_value =
        rest.trim_start_matches([' ', '"', '\'', ':', '=', '(', '[']).starts_with(is_digit);
    let word = match (&*name, previous) {
        ("a", Token::Word(Word::Filler)) if !has_value && rest.starts_with(' ') => Word::Filler,
        ("of" | "rows" | "columns", Token::Number(_)) => Word::Counter,
        ("s", Token::Measure) => Word::Filler,
        ("no", _) if rest.starts_with('.') => Word::Counter,
        ("r", _) if has_value => Word::Row,
        // `c=5` is a column, but `c 5` may be the square c5.
        ("c", _) if has_value && !rest.trim_start().starts_with(is_digit) => Word::Column,
        _ => look_up(&name),
    };
    let token = match file_letter(letters, rest) {
        Some(letter) if word == Word::Unknown => Token::Letter(letter),
        _ => Token::Word(word),
    };
    (token, letters.len())
}

/// A letter that may be a file: one on its own, or the last before the rank of `Dd5` or `queenD5`.
fn file_letter(letters: &str, rest: &str) -> Option<char> {
    let (count, last) = (letters.chars().count(), letters.chars().next_back()?);
    let has_rank = rest.starts_with(is_digit) && number_or_measure(rest).0 != Token::Measure;
    (count == 1 || has_rank && (count == 2 || last.is_uppercase()))
        .then(|| last.to_ascii_lowercase())
}
