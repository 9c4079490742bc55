//! Lines in words: those that are read, what a label says, and what one that is not read may hold.

use super::tokens::{Token, Token::*, tokens};
use super::words::{self, is_digit, words};
use super::{SMALLEST, line::Piece, run::Notation};

/// No title or label is longer.
const MAX_TOKENS: usize = 1000;
const TIMES: Token = Letter('x');

/// What words say of the squares that follow them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Sense {
    #[default]
    Nothing,
    Queens,
    Blocked,
    /// They speak of blocking or deny something, among other things.
    Mixed,
    Unknown,
}

pub(super) fn sense(text: &str) -> Sense {
    let all: Vec<Token> = tokens(text).take(MAX_TOKENS).collect();
    let is_known = !all.iter().any(|token| matches!(token, Other | Letter(_)));
    match (all.contains(&Blocked), all.contains(&Queen) || all.contains(&Queens)) {
        (true, false) if is_known && !all.contains(&Not) => Sense::Blocked,
        (is_blocked, _) if is_blocked || all.contains(&Not) => Sense::Mixed,
        (_, true) if is_known => Sense::Queens,
        _ if is_known || all.contains(&Counted) => Sense::Nothing,
        _ => Sense::Unknown,
    }
}

/// A comment is never read, but squares that it calls blocked must not pass for queens.
pub(super) fn comment(text: &str) -> Option<Piece> {
    let is_blocked = tokens(text).any(|token| token == Blocked).then_some(Sense::Mixed);
    is_blocked.or(Some(sense(text)).filter(|&sense| sense == Sense::Queens)).map(Piece::Heading)
}

pub(super) fn size(text: &str) -> Option<u32> {
    let mut after = tokens(text).skip_while(|&token| token != Size);
    if let Number(n) = after.nth(1)? { Some(n) } else { None }
}

/// A line of which every word is understood: `Queen 1 is at row 1, column 5`, `q[0] = 4`,
/// `board(6). block(1,2).`, `blocked: c4, d5`, `letting n = 6`.
pub(super) fn statement(text: &str) -> Option<Vec<Piece>> {
    let mut tokens = tokens(text).filter(|&token| token != Filler);
    let (mut next, mut pieces): (Vec<Token>, _) = (tokens.by_ref().take(5).collect(), Vec::new());
    let pair = |row, column| Some(super::line::pair(row, column));
    while let Some(&first) = next.first() {
        let (piece, used) = match next[..] {
            [Size, Number(n), ..] => (Some(Piece::Size(n as usize)), 2),
            // `Q1: 2` begins like the square q1, and `Q1 2024` is a quarter.
            [Square([r, 17]), Number(c @ ..1000), ..] => (pair(r, c), 2),
            [Square(square), ..] => (Some(Piece::Squares(Notation::RankAndFile, vec![square])), 1),
            [Queen, Number(_), Column, Number(_), Row]
            | [Queen, Number(_), Row | Square(_), ..]
            | [Counted, Number(_), Queen | Queens | Size, ..] => (None, 2),
            [Row | Queen, Number(r), Column, Number(c), ..]
            | [Row, Number(r), Letter('c'), Number(c), ..]
            | [Column | Letter('c'), Number(c), Row, Number(r), ..]
            | [Queen, Number(_), Number(r), Number(c), ..] => (pair(r, c), 4),
            [Queen | Queens | Blocked | Row, Number(r), Number(c), ..] => (pair(r, c), 3),
            [Queen | Queens | Blocked, Row | Column | Square(_), ..] => (None, 1),
            [Counted, Size, ..] | [Queens, Queen | Queens, ..] => (None, 1),
            _ => return None,
        };
        let sense = if first == Blocked { Sense::Blocked } else { Sense::Queens };
        pieces.extend([Queen, Queens, Blocked].contains(&first).then_some(Piece::Label(sense)));
        pieces.extend(piece);
        next = next.into_iter().skip(used).chain(tokens.by_ref().take(used)).collect();
    }
    (!pieces.is_empty()).then_some(pieces)
}

/// The most that words which are not read could hold.
#[derive(PartialEq, Eq)]
pub(super) enum Holds {
    Nothing,
    /// A square of a board of this size or more, or nothing.
    Perhaps(u32),
    Square,
    Board,
}

/// Any two coordinates that no word accounts for may be a square, in a language not known here.
pub(super) fn holds(text: &str) -> Holds {
    let some = tokens(text).take(MAX_TOKENS);
    let all: Vec<_> = [Other; 2].into_iter().chain(some).chain([Other; 2]).collect();
    let (mut numbers, mut letters) = (Vec::new(), Vec::new());
    for around in all.windows(5) {
        match *around {
            [_, _, a, TIMES, b] | [a, TIMES, b, _, _] | [_, a, TIMES, b, _] if a == b => {}
            [_, Number(_), Number(number), ..] => numbers.push(number),
            [_, _, Number(_) | Numeral, Queens | Counted, _] => {}
            [_, Counted | Size, Number(_), Number(_), Queens | Counted | TIMES] => {}
            [_, _, Number(number), Number(_), _] => numbers.push(number),
            [_, Counted | Size, Number(_) | Numeral, ..] => {}
            [_, _, Number(number), ..] => numbers.push(number),
            [_, _, Numeral, ..] | [_, Column, Letter(_), Filler | Blocked, _] => numbers.push(1),
            // `qd5` may be d5, but `utf8` is far off.
            [_, _, Square([rank, file @ 27..=702]), ..] => numbers.extend([rank, file % 26]),
            [_, _, Square(square), ..] => numbers.extend(square),
            [_, _, Letter(file), ..] => letters.push(file.to_digit(36).map_or(1, |at| at - 9)),
            _ => {}
        }
    }
    let small = numbers.iter().filter(|&&number| number as usize <= 2 * numbers.len()).count();
    let Some(&lowest) = numbers.iter().min() else { return Holds::Nothing };
    numbers.extend(letters);
    numbers.sort_unstable();
    let is_on_topic = all.iter().any(|token| matches!(token, Queen | Row | Column | Blocked));
    match numbers.get(1).map(|&second| second.max(lowest)) {
        _ if small >= SMALLEST || all.len() > MAX_TOKENS => Holds::Board,
        Some(..100) if is_on_topic => Holds::Square,
        None if is_on_topic || all.contains(&Not) => Holds::Perhaps(0),
        reach => reach.map_or(Holds::Nothing, Holds::Perhaps),
    }
}

/// A title has a word, and no row of a grid: `2,x`, `-1`, `E Q E E` and `..zQ` are marred data.
pub(super) fn is_marred_data(text: &str) -> bool {
    let marks = |word: &str| word.chars().filter(|mark| ".Qq/".contains(*mark)).count();
    let flaws = |word: &str| word.chars().filter(|&c| !is_digit(c)).count() - marks(word);
    let is_row = |word: &str| marks(word) >= 3.max(3 * flaws(word)) && word.contains(['Q', 'q']);
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1);
    let is_data = match (words(text).take(SMALLEST).count(), holds(text)) {
        // The files of a large board have a Q too.
        (SMALLEST, _) if text.contains('Q') && !text.contains('P') => true,
        (2.., Holds::Perhaps(..1000) | Holds::Square) => !text.contains('/'),
        _ => text.contains(is_digit) && words(text).all(|word| word.parse::<f64>().is_ok()),
    };
    !has_word && is_data || words(text).any(is_row)
}

/// For `col1,col2,col3` or `id,V1,V2,V3`: the smallest board on which those are squares.
pub(super) fn numbered_header(text: &str) -> Option<u32> {
    let mut numbers = text.split(|c| !is_digit(c)).filter_map(words::number);
    let first = numbers.next().filter(|&first| first <= 1)?;
    let last = numbers.try_fold(first, |last, number| (number == last + 1).then_some(number))?;
    let parts = text.trim_end_matches(words::is_padding).split(is_digit);
    let mut between = parts.filter(|part| !part.is_empty()).skip(1);
    let name = between.next().filter(|&name| between.all(|other| other == name))?;
    let name = words(name).last().filter(|name| name.starts_with(char::is_alphabetic))?;
    let file = words::square(&format!("{name}{first}")).map_or(u32::MAX, |square| square[1]);
    (last > first + 1 && file > last && !text.contains([':', '='])).then_some(file)
}
