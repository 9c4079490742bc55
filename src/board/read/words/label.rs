//! A puzzle's labelled lines: what the words before some squares, or above them, say that they are.
//!
//! ```text
//! queens: b4, d5               Blocked squares:        letting n = 6
//! blocked: c4                  c4                      letting blocks = [[1,2], [4,3]]
//! ```
//!
//! A label gives its squares a role only if every one of its words is known.

use super::title::{Contents, MAX_TOKENS, contents};
use super::tokens::{Token, Word, tokens};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// The words say nothing of the squares: `Solution 1:`.
    #[default]
    Unstated,
    Queens,
    Blocked,
    /// They speak of blocking or deny something, among other things: `holes =`, `no queen on`.
    Doubtful,
    /// They are not known: `Qs =`.
    Unknown,
}

#[derive(Debug)]
pub struct Label {
    pub text: String,
    pub role: Role,
    /// The n of `n = 8, queens:`.
    pub size: Option<usize>,
    /// The number of `3.`, `[3,]` or `Row 3:`, which may be the index of a grid's row.
    pub index: Option<u32>,
    /// Whether it ends in a number, as `Solution 3:` does.
    pub is_numbered: bool,
    /// Whether it is just `columns`, or just `row`.
    pub names_columns: bool,
    pub names_rows: bool,
    /// The number of the first row and column, where the format settles it.
    pub origin: Option<u32>,
    /// What else its words may hold.
    pub contents: Contents,
}

impl Label {
    pub fn new(text: &str) -> Label {
        use Token::{Number, Word as W};
        let all: Vec<Token> = tokens(text).take(MAX_TOKENS + 1).collect();
        let index = match all[..] {
            [Number(index)] | [W(Word::Row), Number(index)] => Some(index),
            _ => None,
        };
        let words: Vec<Token> = all.iter().copied().filter(|&t| t != W(Word::Filler)).collect();
        let is_serial = index.is_some() || matches!(words[..], [W(Word::Queen), Number(_)]);
        Label {
            text: text.into(),
            role: role(&all),
            size: all.windows(2).find_map(|two| match *two {
                [W(Word::Size), Number(n)] => Some(n as usize),
                _ => None,
            }),
            index,
            is_numbered: matches!(all.last(), Some(Number(_))),
            names_columns: all == [W(Word::Column)],
            names_rows: all == [W(Word::Row)],
            origin: csplib_origin(text),
            contents: if is_serial { Contents::Nothing } else { contents(&all) },
        }
    }

    /// Whether it announces what follows, as a heading does.
    pub fn points_ahead(&self) -> bool {
        self.text.trim_end_matches([' ', ',', ';', '\t', '"']).ends_with([':', '='])
    }
}

/// CSPLib's problem 79 counts its given queens from 0, and problem 80 its blocked squares from 1.
fn csplib_origin(text: &str) -> Option<u32> {
    let mut words =
        text.strip_prefix("letting ")?.split([' ', '=']).filter(|word| !word.is_empty());
    match words.next()? {
        "init" => Some(0),
        "blocks" => Some(1),
        _ => None,
    }
}

/// What some words say of the squares beside them.
pub fn role_of(text: &str) -> Role {
    role(&tokens(text).take(MAX_TOKENS).collect::<Vec<_>>())
}

fn role(tokens: &[Token]) -> Role {
    let says = |word| tokens.contains(&Token::Word(word));
    let is_unknown = |token: &Token| {
        matches!(
            token,
            Token::Word(Word::Unknown | Word::Missing) | Token::Letter(_) | Token::Symbol
        )
    };
    let is_understood = !tokens.iter().any(is_unknown);
    let has_queens = says(Word::Queen) || says(Word::Queens);

    if says(Word::Blocked) && is_understood && !has_queens && !says(Word::Denial) {
        Role::Blocked
    } else if says(Word::Blocked) || says(Word::Denial) {
        Role::Doubtful
    } else if is_understood && has_queens {
        Role::Queens
    } else if is_understood || says(Word::Counter) {
        Role::Unstated
    } else {
        Role::Unknown
    }
}

/// A comment is never read, but squares that it calls blocked must not pass for queens. A later
/// comment may lift that doubt.
pub fn of_comment(text: &str) -> Option<Label> {
    let label = Label::new(text);
    if tokens(text).any(|token| token == Token::Word(Word::Blocked)) {
        return Some(Label { role: Role::Doubtful, ..label });
    }
    (label.role == Role::Queens).then_some(Label { role: Role::Unstated, ..label })
}
