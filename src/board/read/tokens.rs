//! Words, and the few that are understood. One that is missing makes the reader refuse more.

use super::words::{self, is_digit, is_padding};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Queen,
    Queens,
    Row,
    Column,
    Blocked,
    /// Denies a queen, but does not plainly block a square.
    Not,
    Size,
    /// Accounts for the number beside it: `Homework 3`, `92 solutions`.
    Counted,
    Filler,
    /// A number in words or in other digits, which is noticed but never read.
    Numeral,
    /// A fraction, a date, a time or a version.
    Measure,
    Other,
    Number(u32),
    Letter(char),
    Square([u32; 2]),
}

/// Each word also stands for its plural, and one that ends in `-` for all that begin so.
const VOCABULARY: [(Token, &str); 10] = [
    (Token::Queens, "queens given init initial preplaced fixed"),
    (Token::Queen, "q queen"),
    (Token::Row, "row"),
    (Token::Column, "col column"),
    (Token::Blocked, "block blocked forbidden"),
    (Token::Not, DENIALS),
    (Token::Size, "n size"),
    (Token::Counted, COUNTED),
    (Token::Filler, "and are at be const for in is letting my of on place- position square the"),
    (Token::Numeral, NUMERALS),
];
const DENIALS: &str = "no not without never avoid empty free hole wall obstacle closed banned \
    reserved exclu- unavailable disallowed diag- gesperrt- verbo- bloq- interdit- prohib- vietat-";
const COUNTED: &str = "answer assignment attempt board call chapter class day example exercise \
    group homework id instance lab level model ms nr page part problem puzzle question run sec \
    second seed sheet solution step student task test thread time total version week";
const NUMERALS: &str = "one two three four five six seven eight nine ten eleven twelve first third \
    fourth fifth sixth seventh eighth last corner centre center eins zwei drei vier fünf sechs \
    sieben acht deux trois quatre cinq sept huit uno dos tres cuatro cinco seis siete ocho";

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    // A dash may deny or negate, as in `:- queen(1,2)` and `-1`.
    let is_minus = move |at: usize| {
        let is_alone = text[at + 1..].starts_with(' ') && !text[..at].ends_with(':');
        !is_alone && !text[..at].ends_with(char::is_alphanumeric)
    };
    let is_space = |c| is_padding(c) && !"<>".contains(c) || ":=.#_".contains(c);
    let (mut start, mut last) = (0, Token::Filler);
    std::iter::from_fn(move || {
        let counts = |&(at, c): &(_, _)| if c == '-' { is_minus(start + at) } else { !is_space(c) };
        let (skip, first) = text[start..].char_indices().find(counts)?;
        let (before, rest) = text.split_at(start + skip);
        let (token, length) = match first {
            '0'..='9' => number(rest),
            '♛' | '♕' => (Token::Queen, first.len_utf8()),
            _ if first.is_alphabetic() => word(rest, before.ends_with(is_digit), last),
            _ => (if first.is_numeric() { Token::Numeral } else { Token::Other }, first.len_utf8()),
        };
        (start, last) = (start + skip + length, token);
        Some(token)
    })
}

fn number(text: &str) -> (Token, usize) {
    let end = text.bytes().take(32).take_while(|byte| b"0123456789.:/-".contains(byte)).count();
    let group = text[..end].trim_end_matches(|c| !is_digit(c));
    let digits = group.find(|c| !is_digit(c)).unwrap_or(group.len());
    let is_time = group.len() == digits + 3 && group.contains(':');
    let is_date = group.len() > 5 && group.split([':', '/', '-']).count() == 3;
    let length = if group.contains('.') || is_time || is_date { group.len() } else { digits };
    (words::number(&group[..length]).map_or(Token::Measure, Token::Number), length)
}

fn word(text: &str, follows_digit: bool, last: Token) -> (Token, usize) {
    // Chinese and Japanese put no space before `d5`.
    let is_wide = |c: char| c >= '\u{2e80}';
    let ends = |c: char| !c.is_alphabetic() || is_wide(c) != text.starts_with(is_wide);
    let (letters, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
    let name = letters.to_lowercase();
    let is_stem = |entry: &str| entry.strip_suffix('-').is_some_and(|stem| name.starts_with(stem));
    let is_entry = |entry| name == entry || name.strip_suffix('s') == Some(entry) || is_stem(entry);
    let known = || Some(VOCABULARY.iter().find(|(_, all)| all.split(' ').any(is_entry))?.0);
    let rank = rest.starts_with(is_digit).then(|| number(rest)).filter(|n| n.0 != Token::Measure);
    let length = letters.len() + rank.map_or(0, |rank| rank.1);
    // `r1c2` is no two squares.
    let is_apart = !follows_digit && !text[length..].starts_with(|c: char| c.is_ascii_alphabetic());
    let is_file = |file| file <= 26 || name == letters && known().is_none();
    if let Some(square) = words::square(&text[..length]).filter(|at| is_apart && is_file(at[1])) {
        return (Token::Square(square), length);
    }
    // The file in `Dd5` and `queenD5` is the last letter.
    let (count, end) = (letters.chars().count(), letters.chars().next_back().unwrap_or('a'));
    let is_letter = count == 1 || rank.is_some() && (count == 2 || end.is_uppercase());
    let letter = is_letter.then(|| Token::Letter(end.to_ascii_lowercase()));
    let has_value = rest.trim_start_matches([' ', '"', ':', '=', '(', '[']).starts_with(is_digit);
    let token = match (&*name, last) {
        ("a", Token::Filler) if !has_value && rest.starts_with(' ') => Token::Filler,
        ("of" | "rows" | "columns", Token::Number(_)) => Token::Counted,
        ("no", _) if rest.starts_with('.') => Token::Counted,
        ("r", _) if has_value => Token::Row,
        // `c 5` may be the square c5.
        ("c", _) if has_value && !rest.trim_start().starts_with(is_digit) => Token::Column,
        ("board", _) if rest.starts_with('(') => Token::Size,
        _ => known().or(letter).unwrap_or(Token::Other),
    };
    (token, letters.len())
}
