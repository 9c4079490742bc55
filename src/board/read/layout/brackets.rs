//! Lists in brackets. Each innermost list is one row, just as if it stood on a line of its own.
//!
//! ```text
//! [[0, 1, 0], [0, 0, 1], [1, 0, 0]]       [(0, 1), (1, 3)]       (1,2) (2,4)
//! [0 1 0; 0 0 1; 1 0 0]                   [| 0, 1, 0 | 0, 0, 1 | 1, 0, 0 |]
//! ```
//!
//! So matrices, pairs and lists of boards need no parser for each programming language.

use std::ops::Range;

use crate::board::read::fields::{fields, unpadded};

const OPENING: [u8; 4] = *b"[({<";
const CLOSING: [u8; 4] = *b"])}>";

/// The rows of the lists at the start of a text.
pub struct Lists {
    pub rows: Vec<ListRow>,
    /// Where the last closing bracket ends.
    pub end: usize,
    pub is_nested: bool,
}

pub struct ListRow {
    pub range: Range<usize>,
    /// Whether a list of rows opens here.
    pub starts_group: bool,
}

/// Where a list may begin in the text after a label: at once, or after more words as in
/// `array([1, 3, 0, 2])` and `Queens at (1,2) (2,4)`.
pub fn starts(text: &str) -> impl Iterator<Item = usize> {
    let first = text.len() - text.trim_start_matches([' ', '\t', '"']).len();
    let at_once = text.as_bytes().get(first).filter(|byte| OPENING.contains(byte)).map(|_| first);
    let bracket = memchr::memchr2(b'[', b'(', text.as_bytes());
    let round = bracket.filter(|&at| text[..at].ends_with(' '));
    let square = bracket.and_then(|at| Some(at + text[at..].find('[')?));
    [at_once, square, round].into_iter().flatten()
}

/// How many more square or curly brackets a line opens than it closes, outside strings.
pub fn opened(line: &str) -> isize {
    let (mut depth, mut is_in_string) = (0, false);
    let mut bytes = line.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if is_in_string => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b'[' | b'{' if !is_in_string => depth += 1,
            b']' | b'}' if !is_in_string => depth -= 1,
            _ => {}
        }
    }
    depth
}

/// Reads the lists from `start` on, as long as only separators lie between them. Declines a list
/// that holds both lists and other things.
pub fn parse(text: &str, start: usize) -> Option<Lists> {
    let mut lists = Lists { rows: Vec::new(), end: start, is_nested: false };
    let (mut depth, mut after_bracket, mut is_innermost) = (0usize, start, false);
    let mut starts_group = true;
    for (at, byte) in brackets(text, start) {
        let between = after_bracket..at;
        let opens = OPENING.contains(&byte);
        if is_innermost && !opens {
            for range in split_rows(text, between) {
                lists.rows.push(ListRow { range, starts_group });
                starts_group = false;
            }
        } else if depth == 0 && (!opens || !is_one_separator(&text[between.clone()])) {
            break;
        } else if !is_one_separator(&text[between]) {
            return None;
        } else if !opens {
            (starts_group, lists.is_nested) = (true, true);
        }
        depth = if opens { depth + 1 } else { depth - 1 };
        (after_bracket, is_innermost, lists.end) = (at + 1, opens, at + 1);
    }
    lists.is_nested |= lists.rows.len() > 1;
    (depth == 0 && !is_boxes(text, &lists)).then_some(lists)
}

/// The brackets from `start` on, but for those of a fact such as `q(1,2)`, and the tip of `->`.
fn brackets(text: &str, start: usize) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.as_bytes();
    let mut is_in_fact = false;
    bytes.iter().copied().enumerate().skip(start).filter(move |&(at, byte)| match byte {
        b'(' => {
            is_in_fact = at > start && bytes[at - 1].is_ascii_alphanumeric();
            !is_in_fact
        }
        b')' => !std::mem::take(&mut is_in_fact),
        b'>' => bytes[at - 1] != b'-',
        _ => OPENING.contains(&byte) || CLOSING.contains(&byte),
    })
}

/// Two commas between lists would mean that one is missing.
fn is_one_separator(text: &str) -> bool {
    unpadded(text).is_empty() && text.matches(',').count() < 2
}

/// MATLAB parts the rows of a matrix by semicolons, and MiniZinc by bars. In `{2; 4; 1; 3}` the
/// semicolons only part numbers.
fn split_rows(text: &str, list: Range<usize>) -> Vec<Range<usize>> {
    let inside = &text[list.clone()];
    let mark = if inside.starts_with('|') { '|' } else { ';' };
    let mut parts = inside.split(mark);
    if !inside.contains(mark) || !parts.any(|part| fields(part).nth(1).is_some()) {
        return vec![list];
    }
    let mut start = list.start;
    let ranges = inside.split(mark).map(|part| {
        let range = start..start + part.len();
        start = range.end + 1;
        range
    });
    ranges.filter(|range| !text[range.clone()].trim().is_empty()).collect()
}

/// The brackets of `[ ][Q][ ]`, and those of R's `[,1] [,2]`, hold no lists.
fn is_boxes(text: &str, lists: &Lists) -> bool {
    let is_box = |row: &ListRow| {
        let is_outermost = !text[..row.range.start - 1].ends_with('[');
        let inside = &text[row.range.clone()];
        is_outermost && (inside.trim().chars().nth(1).is_none() || inside.starts_with(','))
    };
    lists.rows.len() > 1 && lists.rows.iter().all(is_box)
}
