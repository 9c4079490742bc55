//! Rows of a grid, however they are drawn: packed, spaced, boxed, quoted, or as FEN.

use super::words::{is_separator, words};
use crate::board::MAX_GRID_SIZE;

/// What a character in a grid stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Queen,
    Blocked,
    Free,
    /// A free square with nothing written in it.
    Empty,
    /// Some people draw free squares so, others queens or blocked squares.
    Unclear(char),
}

impl Cell {
    pub fn of(mark: char) -> Option<Cell> {
        match mark {
            'Q' | 'q' | '1' | '♛' | '♕' | '👑' => Some(Cell::Queen),
            'X' | 'x' | '×' => Some(Cell::Blocked),
            '.' | '-' | '_' | '0' | '·' | '–' | '□' | '■' | '⬜' | '⬛' => {
                Some(Cell::Free)
            }
            '*' | '#' | '+' | 'o' | 'O' | '•' => Some(Cell::Unclear(mark)),
            _ => None,
        }
    }
}

const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// Whether this is a border or a rule: `+---+---+`, `=====`, `├───┼───┤`.
pub(super) fn is_rule(text: &str) -> bool {
    let draws = |c: char| "-=+*#_~|: ".contains(c) || ('─'..='╿').contains(&c);
    let has_stroke = ["---", "===", "___", "***", "###", "~~~", "+-+", "─", "━", "═"]
        .iter()
        .any(|stroke| text.contains(stroke));
    has_stroke && text.chars().all(draws)
}

/// The width of a spreadsheet's row that holds nothing: `,,,`.
pub(super) fn empty_fields(text: &str) -> Option<usize> {
    words(text).next().is_none().then(|| spreadsheet_row(text))?.map(|cells| cells.len())
}

/// The rows drawn in `text`: one, or several as in `".Q..", "...Q"`.
pub(super) fn rows(text: &str) -> Option<Vec<Vec<Cell>>> {
    // Word processors make one character of three dots, and phones add a selector to a glyph.
    let text = text.replace('…', "...").replace(['\u{fe0e}', '\u{fe0f}'], "");
    let unlabelled = without_rank_labels(&text);
    let rows = match boxed_row(unlabelled).or_else(|| spreadsheet_row(unlabelled)) {
        Some(row) => vec![row],
        None => plain_rows(unlabelled)?,
    };
    // `8 x 8` is a title, and not one cell between two labels.
    (unlabelled.len() == text.len() || rows[0].len() > 1).then_some(rows)
}

/// Drops the numbers on both sides of `8 | . Q . . | 8`.
fn without_rank_labels(text: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_apart = |c: char| is_separator(c) || c == ':';
    let Some(rest) = text.trim_start().strip_prefix(is_digit) else { return text };
    let rest = rest.trim_start_matches(is_digit);
    // In `1 . . .` the digit is a queen, which no letter or glyph then spells.
    let has_other_queens = rest.contains(|c| c != '1' && Cell::of(c) == Some(Cell::Queen));
    let is_queen = text.trim_start().strip_suffix(rest) == Some("1") && !has_other_queens;
    if !rest.starts_with(is_apart) || (is_queen && !rest.starts_with("  ") && !rest.contains(BARS))
    {
        return text;
    }
    let label = text.trim_start().strip_suffix(rest).unwrap_or_default();
    let rest = rest.strip_prefix([':', ',', ';', '\t']).unwrap_or(rest);
    rest.trim_end().strip_suffix(label).filter(|row| row.ends_with(is_apart)).unwrap_or(rest)
}

/// `|   | Q |   |`
fn boxed_row(text: &str) -> Option<Vec<Cell>> {
    let inner = text.trim().strip_prefix(BARS)?.strip_suffix(BARS)?;
    inner.split(BARS).map(field).collect()
}

/// `,,Q,`: the free squares were left empty.
fn spreadsheet_row(text: &str) -> Option<Vec<Cell>> {
    let delimiter = [';', ',', '\t'].into_iter().find(|&delimiter| text.contains(delimiter))?;
    let marks_free_squares = text.contains(|c| matches!(Cell::of(c), Some(Cell::Free)));
    // A lone comma follows `"Q"` in a list, too.
    if marks_free_squares || text.matches(delimiter).count() < 2 {
        return None;
    }
    text.split(delimiter).map(field).collect()
}

fn field(text: &str) -> Option<Cell> {
    let mut marks = text.trim_matches([' ', '"']).chars();
    match (marks.next(), marks.next()) {
        (None, _) => Some(Cell::Empty),
        (Some(mark), None) => Cell::of(mark),
        _ => None,
    }
}

fn plain_rows(text: &str) -> Option<Vec<Vec<Cell>>> {
    let groups = words(text).flat_map(|word| word.split('/')).filter(|group| !group.is_empty());
    // Programs write `-1` for a row that has no queen, and not for two squares.
    let cells =
        |group: &str| group.chars().map(|mark| Cell::of(mark).filter(|_| group != "-1")).collect();
    let groups: Vec<Vec<Cell>> = groups.map(cells).collect::<Option<_>>()?;
    let width = groups.first()?.len();
    let each_is_a_row = width > 1 && groups.iter().all(|group| group.len() == width);
    Some(if each_is_a_row { groups } else { vec![groups.concat()] })
}

pub(super) fn too_wide() -> String {
    format!("a grid goes up to n = {MAX_GRID_SIZE}; list the columns")
}

/// The ranks of a position in Forsyth-Edwards notation, if `word` is one.
pub(super) fn fen_rows(word: &str) -> Option<Result<Vec<Vec<Cell>>, String>> {
    let n = word.split('/').count();
    let is_fen = |c: char| c.is_ascii_digit() || "/KQRBNPXkqrbnpx".contains(c);
    // Digits alone are a date or a list of columns, unless they spell the empty board.
    let has_pieces = word.contains(|c: char| c.is_ascii_alphabetic());
    let is_empty_board = word.split('/').all(|rank| rank.parse() == Ok(n));
    let has_digits = word.contains(|c: char| c.is_ascii_digit());
    if n < 3 || !word.chars().all(is_fen) || !(has_pieces && has_digits || is_empty_board) {
        return None;
    }
    if n > MAX_GRID_SIZE {
        return Some(Err(too_wide()));
    }
    Some(word.split('/').map(|rank| fen_rank(rank, n)).collect())
}

fn fen_rank(rank: &str, n: usize) -> Result<Vec<Cell>, String> {
    let wrong_width = || format!("the FEN has {n} ranks, so each must cover {n} squares");
    let mut cells = Vec::with_capacity(n);
    for run in rank.split_inclusive(|c: char| c.is_ascii_alphabetic()) {
        let digits = run.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        if !digits.is_empty() {
            let free = digits.parse().ok().filter(|&free: &usize| free <= n);
            cells.resize(cells.len() + free.ok_or_else(wrong_width)?, Cell::Free);
        }
        if let Some(piece) = run[digits.len()..].chars().next() {
            let only_queens = || format!("the FEN has the piece {piece}; leave only queens on it");
            cells.push(Cell::of(piece).ok_or_else(only_queens)?);
        }
        if cells.len() > n {
            break;
        }
    }
    if cells.len() == n { Ok(cells) } else { Err(wrong_width()) }
}
