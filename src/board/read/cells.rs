//! Rows of a grid, however they are drawn: packed, spaced, boxed, quoted, or as FEN.

use super::words::{is_digit, is_separator, number, words};
use super::{MAX_GRID_SIZE, SMALLEST, line::Piece};

/// Each cell is `Q`, `X`, `.`, a space if it was left empty, or one of these unclear marks. Some
/// people draw free squares so, others queens or blocked squares.
pub(super) const UNCLEAR: &str = "*#+oO•";
const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// The ways to read a row, each with the row's own number if it has one: `1 0 1 0 0` has two.
pub(super) type Row = Vec<(Option<u32>, Vec<char>)>;

fn cell(mark: char) -> Option<char> {
    match mark {
        'Q' | 'q' | '1' | '♛' | '♕' | '👑' => Some('Q'),
        'X' | 'x' | '×' => Some('X'),
        '.' | '-' | '_' | '0' | '·' | '–' | '□' | '■' | '⬜' | '⬛' => Some('.'),
        _ => UNCLEAR.contains(mark).then_some(mark),
    }
}

pub(super) fn matrix_row(numbers: &[u32]) -> Row {
    let cell = |&number: &u32| ['.', 'Q'].get(number as usize).copied();
    let way = |(own, rest): (_, &[u32])| Some((own, rest.iter().map(cell).collect::<Option<_>>()?));
    let numbered = Some((Some(numbers[0]), &numbers[1..])).filter(|way| way.1.contains(&0));
    [(None, numbers)].into_iter().chain(numbered).filter_map(way).collect()
}

/// A border such as `+---+---+` or `=====`, or a spreadsheet's empty row: `,,,`.
pub(super) fn blank(text: &str) -> Option<Piece> {
    let draws = |c: char| "-=+*#_~|: ".contains(c) || ('─'..='╿').contains(&c);
    let strokes = ["---", "===", "___", "***", "###", "~~~", "+-+", "─", "━", "═"];
    if text.chars().all(draws) && strokes.iter().any(|stroke| text.contains(stroke)) {
        return Some(Piece::Blank(text.chars().count(), '.'));
    }
    Some(Piece::Blank(words(text).next().is_none().then(|| spreadsheet_row(text))??.len(), ' '))
}

/// `# Q # #` only looks like a comment, but `#1` and `# Q....` are comments after all.
pub(super) fn like_comment(line: &str) -> Option<Vec<Piece>> {
    let (before, after) = line.trim_end().split_once('#').filter(|_| blank(line).is_none())?;
    let is_row = match before {
        "" if after.contains('1') || after.starts_with(' ') && after.contains("..") => false,
        "" => after.contains(|mark| cell(mark).is_some() && !UNCLEAR.contains(mark)),
        _ => !before.contains(is_digit),
    };
    rows(line).filter(|rows| is_row && super::line::entries(rows) >= SMALLEST)
}

/// The rows drawn in `text`: one, or several as in `".Q..", "...Q"`.
pub(super) fn rows(text: &str) -> Option<Vec<Piece>> {
    // Word processors make one character of three dots, and phones add a selector to a glyph.
    let text = text.replace('…', "...").replace(['\u{fe0e}', '\u{fe0f}'], "");
    let read = |text: &str| {
        let boxed = text.trim().strip_prefix(BARS).and_then(|rest| rest.strip_suffix(BARS));
        let boxed = boxed.and_then(|inner| inner.split(BARS).map(field).collect());
        boxed.or_else(|| spreadsheet_row(text)).map(|row| vec![row]).or_else(|| plain_rows(text))
    };
    let plain = fen(&text).or_else(|| read(&text)).into_iter().flatten();
    let mut rows: Vec<Row> = plain.map(|cells| vec![(None, cells)]).collect();
    // `8 x 8` is a title, and not one cell between two numbers.
    if let Some((own, rest)) = without_own_number(&text)
        && let Some([cells]) = read(rest).filter(|rows| rows[0].len() > 1).as_deref()
    {
        rows.resize(1, Row::new());
        rows[0].push((Some(own), cells.clone()));
    }
    (!rows.is_empty()).then(|| rows.into_iter().map(Piece::Row).collect())
}

/// The number on one side or both of `8 | . Q . . | 8`, and the rest.
fn without_own_number(text: &str) -> Option<(u32, &str)> {
    let own = words(text).next()?;
    let rest = text.trim_start_matches([' ', '"']).strip_prefix(own)?.trim_start_matches('"');
    let rest = rest.strip_prefix([',', ';', '\t']).unwrap_or(rest);
    let inner = rest.trim_end().strip_suffix(own).filter(|row| row.ends_with(is_separator));
    Some((number(own)?, inner.unwrap_or(rest)))
}

/// `,,Q,`: the free squares were left empty. A lone comma follows `"Q"` in a list, too.
fn spreadsheet_row(text: &str) -> Option<Vec<char>> {
    let delimiter = [';', ',', '\t'].into_iter().find(|&delimiter| text.contains(delimiter))?;
    let cells: Vec<char> = text.split(delimiter).map(field).collect::<Option<_>>()?;
    (cells.len() > 2 && !cells.contains(&'.')).then_some(cells)
}

fn field(text: &str) -> Option<char> {
    let text = text.trim_matches([' ', '"']);
    if text.is_empty() { Some(' ') } else { cell(text.parse().ok()?) }
}

fn plain_rows(text: &str) -> Option<Vec<Vec<char>>> {
    let groups = words(text).flat_map(|word| word.split('/')).filter(|group| !group.is_empty());
    // Programs write `-1` for a row that has no queen, and not for two squares.
    let cells = |group: &str| group.chars().map(|c| cell(c).filter(|_| group != "-1")).collect();
    let groups: Vec<Vec<char>> = groups.map(cells).collect::<Option<_>>()?;
    let width = groups.first()?.len();
    let each_is_a_row = width > 1 && groups.iter().all(|group| group.len() == width);
    Some(if each_is_a_row { groups } else { vec![groups.concat()] })
}

/// The ranks of a position in Forsyth-Edwards notation. Digits alone are a date, unless all are n.
fn fen(text: &str) -> Option<Vec<Vec<char>>> {
    let (word, is_piece) = (text.trim_matches(is_separator), |c: char| c.is_ascii_alphabetic());
    let n = Some(word.split('/').count()).filter(|n| (3..=MAX_GRID_SIZE).contains(n))?;
    let extend = |mut cells: Vec<char>, run: &str| {
        let (digits, piece) = run.split_at(run.find(is_piece).unwrap_or(run.len()));
        let free: usize = if digits.is_empty() { 0 } else { number(digits)? as usize };
        cells.resize((cells.len() + free).min(n + 1), '.');
        cells.extend(piece.chars().map(cell).collect::<Option<Vec<_>>>()?);
        Some(cells)
    };
    let rank = |rank: &str| rank.split_inclusive(is_piece).try_fold(Vec::new(), extend);
    let is_fen = word.contains(is_piece) || word.split('/').all(|rank| rank.parse() == Ok(n));
    is_fen.then(|| word.split('/').map(rank).collect())?
}
