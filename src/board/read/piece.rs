//! What one line holds, judged without its neighbours: data, a title, or damaged data.
//!
//! A title is passed over in silence, so the care here goes into not taking a board with a typing
//! error for one.

use super::cells::{self, Cell};
use super::phrase;
use super::words::{self, CLOSING, OPENING, is_bracket, words};

/// The smallest board that is worth a label, and that a stray number or two cannot be taken for.
pub(super) const SMALLEST_PUZZLE: usize = 4;

#[derive(Debug)]
pub(super) enum Piece {
    /// A blank line, a comment or a title: a place where one board may end and the next begin.
    Gap,
    /// A line of this many dashes or the like: a border, or an empty row.
    Rule(usize),
    /// So many empty fields of a spreadsheet: a gap, or an empty row.
    EmptyFields(usize),
    /// `15863724` or `00100000`: a board, a row, or one column of a large board.
    Digits(String),
    Number(u32),
    /// Two or more.
    Numbers(Vec<u32>),
    Pairs(Vec<[u32; 2]>),
    /// Each as rank and file.
    Squares(Vec<[u32; 2]>),
    Row(Vec<Cell>),
}

impl Piece {
    fn entries(&self) -> usize {
        match self {
            Piece::Gap | Piece::Rule(_) | Piece::EmptyFields(_) => 0,
            Piece::Number(_) => 1,
            Piece::Digits(digits) => digits.len(),
            Piece::Numbers(numbers) => numbers.len(),
            Piece::Pairs(queens) | Piece::Squares(queens) => queens.len(),
            Piece::Row(cells) => cells.len(),
        }
    }

    pub fn is_data(&self) -> bool {
        self.entries() > 0
    }
}

/// The pieces of a line, or why it cannot be read.
pub(super) fn pieces(line: &str) -> Result<Vec<Piece>, String> {
    let line = line.trim_matches([' ', '\u{feff}']);
    if let Some(pieces) = commented_grid_row(line) {
        return Ok(pieces);
    }
    let text = without_comment(line);
    if text.is_empty() {
        return Ok(vec![Piece::Gap]);
    }
    if let Some(piece) = digits(text) {
        return Ok(vec![piece]);
    }
    if cells::is_rule(text) {
        return Ok(vec![Piece::Rule(text.chars().count())]);
    }
    if let Some(width) = cells::empty_fields(text) {
        return Ok(vec![Piece::EmptyFields(width)]);
    }
    if let Some(columns) = json_columns(text) {
        return Ok(vec![Piece::Gap, columns?, Piece::Gap]);
    }
    if let Some(rows) = text.contains('/').then(|| words(text).find_map(cells::fen_rows)).flatten()
    {
        return Ok(rows?.into_iter().map(Piece::Row).collect());
    }
    if text.starts_with("<svg") {
        return Err("this is a picture; give the board as text".into());
    }
    if text.contains("->") {
        return pieces(&text.replace("->", "→"));
    }
    if let Some(pieces) = labelled(after_list_number(text)).or_else(|| data(text)) {
        return Ok(pieces);
    }
    if let Some(pieces) = labelled(after_label(text)).or_else(|| labelled(in_brackets(text))) {
        return Ok(pieces);
    }
    if let Some(queens) = phrase::queens(text) {
        return Ok(vec![Piece::Pairs(queens)]);
    }
    // A board that was cut short must not pass for a title.
    let is_solution = text.get(..8).is_some_and(|word| word.eq_ignore_ascii_case("solution"));
    if let Some(pieces) = after_label(text).filter(|_| is_solution).and_then(data)
        && pieces.iter().any(|piece| piece.entries() > 2)
    {
        return Ok(pieces);
    }
    match damage(after_label(text).unwrap_or(text)) {
        Some(word) => Err(cannot_read(word)),
        None => Ok(vec![Piece::Gap]),
    }
}

/// The piece on a line that holds only digits.
pub(super) fn digits(text: &str) -> Option<Piece> {
    if is_packed(text) {
        return Some(Piece::Digits(text.into()));
    }
    words::number(text).filter(|_| !text.contains('.')).map(Piece::Number)
}

pub(super) fn cannot_read(word: &str) -> String {
    let word: String = word.chars().take(24).collect();
    let what = if word.is_empty() { "an empty field".into() } else { format!("{word:?}") };
    format!("cannot read {what} as part of a board; mend it, or put # before the line")
}

/// `# Q # #` only looks like a comment.
fn commented_grid_row(line: &str) -> Option<Vec<Piece>> {
    let rows = line.contains('#').then(|| cells::rows(line)).flatten()?;
    let is_row = match line.trim_end().split_once('#')? {
        // `#1` and `# Q....` are comments after all.
        ("", rest) if rest.contains('1') || rest.starts_with(' ') && rest.contains("..") => false,
        ("", _) => rows[0].iter().any(|cell| !matches!(cell, Cell::Unclear(_))),
        (before, _) => !before.contains(|c: char| c.is_ascii_digit()),
    };
    let is_row = is_row && rows[0].len() >= SMALLEST_PUZZLE && !cells::is_rule(line);
    is_row.then(|| rows.into_iter().map(Piece::Row).collect())
}

pub(super) fn without_comment(line: &str) -> &str {
    // The mark in `Solution #1: 2 4 1 3` starts no comment.
    let numbers_a_label = |start: usize| {
        let rest = line[start + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
        start > 0 && rest.starts_with(':')
    };
    let hash = line.match_indices('#').map(|(start, _)| start).find(|&at| !numbers_a_label(at));
    let starts = [hash, line.find("//"), line.starts_with('%').then_some(0)];
    starts.into_iter().flatten().min().map_or(line, |start| line[..start].trim_end())
}

/// The board of `{"n":4,"columns":[2,4,1,3]}`, whatever other fields it has.
fn json_columns(text: &str) -> Option<Result<Piece, String>> {
    let value = |key| text.split_once(key)?.1.trim_start().strip_prefix(':').map(str::trim_start);
    let (list, rest) = value("\"columns\"")?.strip_prefix('[')?.split_once(']')?;
    if rest.contains("\"columns\"") {
        return Some(Err("several boards share one line of JSON; give each a line".into()));
    }
    let columns = words::numbers(list)?;
    let n = value("\"n\"").and_then(|rest| words::number(rest.split([',', '}']).next()?.trim()));
    Some(match n {
        Some(n) if n as usize != columns.len() => {
            Err(format!("\"n\" is {n}, but \"columns\" has {} entries", columns.len()))
        }
        _ => Ok(from_numbers(columns)),
    })
}

/// The data of a line that holds nothing else. Each pair of brackets holds a piece of its own.
fn data(text: &str) -> Option<Vec<Piece>> {
    let boxed_cells;
    let mut text = text;
    if ["[ ]", "[Q]", "[.]"].iter().any(|cell| text.starts_with(cell)) {
        boxed_cells = text.replace("[ ]", ".").replace(['[', ']'], " ");
        text = &boxed_cells;
    }
    if text.starts_with(['|', '│']) && words(text).next().is_none() {
        return Some(cells::rows(text)?.into_iter().map(Piece::Row).collect());
    }
    let mut pieces = Vec::new();
    for part in text.split(is_bracket).filter(|part| words(part).next().is_some()) {
        match segment(part) {
            Some(piece) => pieces.push(piece),
            None => pieces.extend(cells::rows(part)?.into_iter().map(Piece::Row)),
        }
    }
    // Several queens on a line may be a whole board.
    if pieces.len() != 1 || pieces[0].entries() > 2 {
        pieces.push(Piece::Gap);
    }
    Some(pieces)
}

fn segment(text: &str) -> Option<Piece> {
    if let Some(pairs) = text.contains([',', ':']).then(|| words::pairs(text)).flatten() {
        return Some(Piece::Pairs(pairs));
    }
    if words(text).all(is_packed) {
        let mut packed = words(text);
        return match (packed.next()?, packed.next()) {
            (digits, None) => Some(Piece::Digits(digits.into())),
            _ => None,
        };
    }
    if let Some(numbers) = words::numbers(text) {
        return Some(from_numbers(numbers));
    }
    let squares: Vec<[u32; 2]> = words(text).map(words::square).collect::<Option<_>>()?;
    // `col1,col2,col3` is a header.
    let [_, file] = *squares.first()?;
    let is_header = squares.len() > 2
        && file as usize > squares.len()
        && squares.iter().all(|square| square[1] == file);
    Some(if is_header { Piece::Gap } else { Piece::Squares(squares) })
}

fn from_numbers(numbers: Vec<u32>) -> Piece {
    if let [number] = numbers[..] { Piece::Number(number) } else { Piece::Numbers(numbers) }
}

/// Whether each digit may stand for a square of one row, or for the column of one row.
fn is_packed(word: &str) -> bool {
    if word.len() < SMALLEST_PUZZLE || !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let digits = word.bytes().fold(0u32, |digits, digit| digits | 1 << (digit - b'0'));
    let is_permutation = digits.count_ones() as usize == word.len() && digits >> word.len() <= 1;
    digits <= 0b11 || is_permutation
}

/// Data after a label counts only if there is enough of it: `n = 8` is a title.
fn labelled(text: Option<&str>) -> Option<Vec<Piece>> {
    let mut pieces = data(text?.trim())?;
    let is_board = pieces.iter().map(Piece::entries).sum::<usize>() >= SMALLEST_PUZZLE;
    pieces.insert(0, Piece::Gap);
    is_board.then_some(pieces)
}

/// What follows `1.`, `1)` or `1:`.
fn after_list_number(text: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = text.strip_prefix(is_digit)?.trim_start_matches(is_digit);
    let rest = rest.strip_prefix(['.', ')', ':'])?.strip_prefix(char::is_whitespace)?;
    (!rest.contains(['.', ':'])).then_some(rest)
}

/// What follows `Solution 1:` or `queens =`.
fn after_label(text: &str) -> Option<&str> {
    let label_end = text.rfind([':', '='])?;
    text[..label_end].contains(char::is_alphabetic).then(|| &text[label_end + 1..])
}

/// The list in `array([1, 3, 0, 2], dtype=int8)` or `c(2, 4, 1, 3)`.
fn in_brackets(text: &str) -> Option<&str> {
    let square = text.find('[').zip(text.rfind(']'));
    let (start, end) = square.or_else(|| text.find(OPENING).zip(text.rfind(CLOSING)))?;
    text.get(start..=end)
}

/// The word that spoils a line of data, unless the line reads as a title.
fn damage(text: &str) -> Option<&str> {
    let all = || text.split(is_bracket).flat_map(words);
    let is_number = |word: &str| words::number(word).is_some();
    let is_square = |word: &str| words::square(word).is_some();
    let is_cells = |word: &str| word.chars().all(|mark| Cell::of(mark).is_some());
    let kinds: [&dyn Fn(&str) -> bool; 3] = [&is_number, &is_square, &is_cells];
    let total = all().count();
    for fits in kinds {
        let fitting = all().filter(|word| fits(word)).count();
        if fitting >= 3 && 3 * fitting >= 2 * total {
            return all().find(|word| !fits(word));
        }
    }
    let is_marred_row = |word: &&str| {
        let marks = word.chars().filter(|mark| ".Qq".contains(*mark)).count();
        marks >= 3 && 4 * marks >= 3 * word.chars().count() && !is_cells(word)
    };
    let is_numeric = |word: &str| word.contains(char::is_numeric) && word.parse::<f64>().is_ok();
    let is_marred_pair = total == 2 && all().any(is_number) && all().all(|word| word.len() <= 2);
    if is_marred_pair || (total > 1 || text.trim() == text) && all().all(is_numeric) {
        return all().find(|word| !is_number(word));
    }
    all().find(is_marred_row)
}
