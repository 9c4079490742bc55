//! What one line holds, judged without its neighbours: data, data under a label, or a title.

use super::prose::{self, Holds, Sense};
use super::words::{self, CLOSING, OPENING, is_bracket, is_digit, square, without_comment, words};
use super::{SMALLEST, cells, run::Notation};

const COMMENT: &str = "put # before the line";

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
}

/// Whether a line has only numbers, with no bracket or label to say which belong together.
pub(super) fn is_bare(line: Line) -> bool {
    words(without_comment(line.text)).take(64).all(|word| words::number(word).is_some())
}

pub(super) enum Piece {
    /// A blank line, a comment or a title: a place where one board may end and the next begin.
    Gap,
    /// So many dashes (`.`) or empty fields (a space): a gap, or an empty row of such cells.
    Blank(usize, char),
    /// What the squares on later lines are, and what those on this line are.
    Heading(Sense),
    Label(Sense),
    /// Words that are not read, and that could name a square of a board of this size or more.
    Doubt(u32),
    Refusal(String),
    Size(usize),
    /// `15863724` or `00100000`: a board, a row, or one column of a large board.
    Digits(String),
    Number(u32),
    Numbers(Vec<u32>),
    Squares(Notation, Vec<[u32; 2]>),
    Row(cells::Row),
}

pub(super) fn pair(row: u32, column: u32) -> Piece {
    Piece::Squares(Notation::RowAndColumn, vec![[row, column]])
}

/// How many numbers or cells there are.
pub(super) fn entries(pieces: &[Piece]) -> usize {
    let entries = |piece: &Piece| match piece {
        Piece::Digits(digits) => digits.len(),
        Piece::Numbers(numbers) => numbers.len(),
        Piece::Squares(_, squares) => 2 * squares.len(),
        Piece::Row(row) => row[0].1.len(),
        _ => matches!(piece, Piece::Number(_)).into(),
    };
    pieces.iter().map(entries).sum()
}

pub(super) fn pieces(line: &str) -> Vec<Piece> {
    let line = line.trim_matches([' ', '\u{feff}']);
    let text = without_comment(line);
    if text.contains("->") {
        return pieces(&text.replace("->", "→"));
    } else if text.contains(",0;") && words::numbers(&text.replace(',', ".")).is_some() {
        return pieces(&text.replace(',', "."));
    }
    let read = cells::like_comment(line)
        .or_else(|| Some(vec![digits(text).or_else(|| cells::blank(text))?]))
        .or_else(|| Some(vec![Piece::Doubt(prose::numbered_header(text)?), Piece::Gap]))
        .or_else(|| numbered(text).or_else(|| data(text)).or_else(|| prose::statement(text)));
    let mut pieces = read.or_else(|| labelled(text)).unwrap_or_else(|| title(text));
    // Several queens on a line may be a whole board.
    pieces.extend((!(1..=2).contains(&entries(&pieces))).then_some(Piece::Gap));
    pieces
}

/// The piece on a line that holds only digits.
pub(super) fn digits(text: &str) -> Option<Piece> {
    let number = words::number(text).filter(|_| text.bytes().all(|byte| byte != b'.'))?;
    Some(if words::is_packed(text) { Piece::Digits(text.into()) } else { Piece::Number(number) })
}

fn title(text: &str) -> Vec<Piece> {
    let all = text.rsplit([':', '=']).next().unwrap_or(text).split(is_bracket).flat_map(words);
    let flaws = all.clone().filter(|word| words::number(word).is_none() && square(word).is_none());
    let flaw = flaws.clone().next().filter(|_| 2 * flaws.count() <= all.count()).unwrap_or(text);
    let first = match prose::holds(text) {
        _ if text.starts_with("<svg") => Piece::Refusal("this is a picture; give text".into()),
        holds if holds == Holds::Board || prose::is_marred_data(text) => cannot_read(flaw),
        Holds::Perhaps(reach) => Piece::Doubt(reach),
        Holds::Nothing => Piece::Gap,
        _ => Piece::Refusal(unread_square(text)),
    };
    vec![first, Piece::Heading(prose::sense(text))]
}

pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(40).collect::<String>())
}

pub(super) fn cannot_read(word: &str) -> Piece {
    let what = if word.is_empty() { "an empty field".into() } else { quoted(word) };
    Piece::Refusal(format!("cannot read {what} as part of a board; mend it, or {COMMENT}"))
}

pub(super) fn unread_square(text: &str) -> String {
    let text = quoted(text);
    format!("{text} may name a square; write \"queen: b4\" or \"blocked: b4\", or {COMMENT}")
}

/// The data of a text that holds nothing else. Each pair of brackets holds a piece of its own.
fn data(text: &str) -> Option<Vec<Piece>> {
    // The brackets of `[ ][Q][ ]`, and those of R's `[,1] [,2]` and `[1,] 0 1`, hold no list.
    let inner = text.strip_prefix('[').and_then(|rest| rest.split(']').next()).unwrap_or("");
    let index = inner.strip_prefix(',').or(inner.strip_suffix(',')).and_then(words::number);
    if [" ", "Q", "."].contains(&inner) || index.is_some() {
        return data(&text.replace("[ ]", ".").replace(['[', ']'], " "));
    }
    // A full stop ends the sentence, and is no free square.
    let sentence = text.strip_suffix('.').filter(|rest| rest.trim_end().ends_with(CLOSING));
    let mut pieces = Vec::new();
    for part in sentence.unwrap_or(text).split(is_bracket) {
        // A row of empty boxes has no word.
        if words(part).next().is_some() || part == text && text.starts_with(['|', '│']) {
            pieces.extend(segment(part).map(|piece| vec![piece]).or_else(|| cells::rows(part))?);
        }
    }
    let rows = pieces.iter().filter(|piece| matches!(piece, Piece::Row(_))).count();
    (rows == 0 || rows == pieces.len()).then_some(pieces)
}

fn segment(text: &str) -> Option<Piece> {
    if let Some(pairs) = words::pairs(text) {
        return Some(Piece::Squares(Notation::RowAndColumn, pairs));
    } else if words(text).all(words::is_packed) {
        return words(text).next().filter(|_| words(text).count() == 1).and_then(digits);
    }
    let squares = || words(text).map(square).collect::<Option<_>>();
    Some(match words::numbers(text) {
        Some(numbers) if numbers.len() > 2 => Piece::Numbers(numbers),
        Some(numbers) if numbers.len() == 2 => pair(numbers[0], numbers[1]),
        Some(numbers) => Piece::Number(numbers[0]),
        None => Piece::Squares(Notation::RankAndFile, squares()?),
    })
}

/// What follows `1.`, `1)`, `1:` or `Row 1:`. But `1. 0. 0.` is a row, and `1: 2, 2: 4` is pairs.
fn numbered(text: &str) -> Option<Vec<Piece>> {
    let row = ["Row ", "row "].iter().find_map(|word| text.strip_prefix(word));
    let rest = row.unwrap_or(text).strip_prefix(is_digit)?.trim_start_matches(is_digit);
    let body = [":", ") ", ".\t", ". "].iter().find_map(|mark| rest.strip_prefix(mark))?.trim();
    let is_float = words(body).next().filter(|word| word.contains('.')).and_then(words::number);
    let pieces = data(body).filter(|all| entries(all) >= SMALLEST && !body.contains(':'));
    let pieces = pieces.or_else(|| prose::statement(body).filter(|_| row.is_none()))?;
    is_float.is_none().then(|| [Piece::Gap].into_iter().chain(pieces).collect())
}

/// The data in `Solution 1: 2 4 1 3`, `array([1, 3, 0, 2], dtype=int8)`, JSON or `FEN 1Q2/…`.
fn labelled(text: &str) -> Option<Vec<Piece>> {
    let list_end = if text.starts_with("{\"") { text.find(']') } else { text.rfind(']') };
    let ranks = words(text).take(8).find(|word| word.contains('/'));
    let spans = [
        text.rfind([':', '=']).map(|end| (end + 1, text.len())),
        text.find('[').zip(list_end).or_else(|| text.find(OPENING).zip(text.rfind(CLOSING))),
        text.find(",0,1,2").or_else(|| text.find(",1,2,3")).map(|start| (start, text.len())),
        ranks.and_then(|word| text.find(word).map(|start| (start, start + word.len()))),
    ];
    spans.into_iter().flatten().find_map(|(start, end)| {
        let (body, rest) = (text.get(start..end)?.trim(), [&text[..start], &text[end..]].join(" "));
        let is_json = text[..start].trim_end_matches([' ', ':']).ends_with("\"columns\"");
        let mut data = match is_json {
            true => vec![Piece::Numbers(words::numbers(body.trim_matches(words::is_padding))?)],
            false => data(body).or_else(|| prose::statement(body))?,
        };
        data.retain(|piece| !matches!(piece, Piece::Label(Sense::Queens)));
        // A number or two after a label, as in `Total: 92`, are no board, unless more are to come.
        let is_list = is_json || body.starts_with("[[") || body.starts_with("[(");
        let first = match (prose::holds(&rest), prose::size(&rest), &data[..]) {
            _ if entries(&data) < if is_list { 1 } else { SMALLEST } => return None,
            (_, Some(n), [Piece::Numbers(list)]) if n as usize != list.len() => {
                Piece::Refusal(format!("\"n\" is {n}, but the list has {} entries", list.len()))
            }
            (Holds::Board, ..) if !(is_json && text.contains("\"reason\"")) => return None,
            (Holds::Nothing, n, _) => n.map_or(Piece::Gap, |n| Piece::Size(n as usize)),
            (Holds::Perhaps(reach), ..) => Piece::Doubt(reach),
            _ => Piece::Doubt(0),
        };
        data.splice(..0, [first, Piece::Gap, Piece::Label(prose::sense(&rest))]);
        Some(data)
    })
}
