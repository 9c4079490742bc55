//! Where the label of a line ends.
//!
//! ```text
//! label  = serial | words (":" | "=")             Solution 1:     Qs =
//! serial = number ("." | ")" | ":") | "[" number [","] "]"      1.     [1,]
//! ```

use crate::board::read::fields::{number, unpadded};
use crate::board::read::list::{SMALLEST, is_like_a_packed_board};

/// The length of the label at the start of a line, or 0.
pub fn label_length(line: &str) -> usize {
    worded(line).or_else(|| serial(line)).unwrap_or(0)
}

/// Up to the last `:` or `=` outside brackets, or the first that a list follows, if there is a
/// letter before that.
fn worded(line: &str) -> Option<usize> {
    let last = memchr::memrchr2(b':', b'=', line.as_bytes())?;
    let (mut depth, mut end) = (0usize, None);
    for (at, byte) in line.bytes().enumerate().take(last + 1) {
        match byte {
            b'[' if end.is_some_and(|end| line[end..at].trim().is_empty()) => break,
            b'[' | b'(' | b'{' => depth += 1,
            b']' | b')' | b'}' => depth = depth.saturating_sub(1),
            b':' | b'=' if depth == 0 => end = Some(at + 1),
            _ => {}
        }
    }
    end.filter(|&end| line[..end].contains(char::is_alphabetic))
}

fn serial(line: &str) -> Option<usize> {
    let start = line.trim_start_matches(' ');
    let (marks, digits): (&[&str], _) = match start.strip_prefix('[') {
        Some(digits) => (&["] ", ",] "], digits),
        None => (&[":", ") ", ". ", ".\t"], start),
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let after = digits.strip_prefix(is_digit)?.trim_start_matches(is_digit);
    let rest = marks.iter().find_map(|mark| after.strip_prefix(mark))?;

    // `1: 2` and `1: 2, 2: 4` are pairs, `1. 0. 0.` is a row of floats, and `[0] [1]` are cells.
    let body = unpadded(rest);
    let first = body.split([' ', '\t']).next()?;
    let is_packed_row = body.len() >= SMALLEST && body.chars().all(|c| c == '0' || c == '1');
    let is_packed = is_packed_row || is_like_a_packed_board(body);
    let is_pair = body.contains(':') || number(body).is_some() && !is_packed;
    let is_float = first.contains('.') && number(first).is_some();
    let is_cell = start.starts_with('[') && body.starts_with('[');
    (!is_pair && !is_float && !is_cell).then_some(line.len() - rest.len())
}
