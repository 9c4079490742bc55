//! Where a comment begins: at `#`, at `//`, at a `%` that starts a word, or at a `$` and a space
//! that start the line.

use crate::board::read::fields::{fields, unpadded};
use crate::board::read::list::SMALLEST;
use crate::board::read::signs::{Meaning, cells, meaning};

/// What follows a `#` that is data: a constant of ASP, or the error in a spreadsheet's cell.
const NO_COMMENTS: [&str; 8] =
    ["const ", "N/A", "DIV/0", "REF!", "VALUE!", "NUM!", "NAME?", "NULL!"];

/// The line without its comment, and the comment.
pub fn split(line: &str) -> (&str, &str) {
    // A spreadsheet may name its separator in a line of its own.
    if line.starts_with("$ ") || line.starts_with("sep=") && unpadded(&line[4..]).is_empty() {
        return ("", line);
    }
    let mut marks = memchr::memchr3_iter(b'#', b'/', b'%', line.as_bytes());
    let (mut quotes, mut counted) = (0, 0);
    let start = marks.find(|&at| {
        quotes += line[counted..at].matches('"').count();
        counted = at;
        let (before, after) = (&line[..at], &line[at + 1..]);
        // A spreadsheet puts quotes round a whole comment that has a comma.
        let is_quoted = quotes % 2 == 1 && !(before == "\"" && after.starts_with(' '));
        !is_quoted && begins_comment(before, line.as_bytes()[at], after)
    });
    match start {
        Some(at) if !is_drawn_with_hashes(line) => line.split_at(at),
        _ => (line, ""),
    }
}

fn begins_comment(before: &str, mark: u8, after: &str) -> bool {
    match mark {
        b'/' => after.starts_with('/'),
        b'%' => before.is_empty() || before.ends_with([' ', '\t']),
        _ => {
            // `Solution #1`
            let is_number = before.trim_end().ends_with(char::is_alphabetic)
                && after.starts_with(|c: char| c.is_ascii_digit());
            // It may also be a sign in a string, in a field of its own, or in FEN.
            let is_field =
                before.ends_with([',', ';']) && (after.is_empty() || after.starts_with([',', ';']));
            let is_in_fen =
                before.ends_with(|c: char| c.is_ascii_digit() || c == '/') || is_like_ranks(after);
            let is_sign = before.ends_with('\'') || is_field || is_in_fen;
            !is_number && !is_sign && !NO_COMMENTS.iter().any(|code| after.starts_with(code))
        }
    }
}

/// `# Q # #` and `3 ..#.` are rows of a grid. `# Q....` and `# 0 1 0 0` are comments after all.
fn is_drawn_with_hashes(line: &str) -> bool {
    let is_index = |c: char| c.is_ascii_digit();
    let row = line.trim().trim_start_matches(is_index);
    let is_known = |&sign: &char| meaning(sign) != Meaning::Unknown && !sign.is_ascii_digit();
    let is_row = |text: &str| {
        cells(text).is_some_and(|cells| cells.len() >= SMALLEST && cells.iter().all(is_known))
    };
    // `#-------` only sets off a heading.
    let is_decoration = row.strip_prefix('#').is_some_and(|rest| {
        rest.len() > 16 && rest.trim_matches(['-', '*', '_', '#', ' ']).is_empty()
    });
    !is_decoration && (is_row(row) || fields(row).count() >= SMALLEST && fields(row).all(is_row))
}

fn is_like_ranks(text: &str) -> bool {
    let ranks = text.split(' ').next().unwrap_or_default();
    ranks.contains('/')
        && ranks.contains('#')
        && ranks.chars().all(|c| c.is_ascii_digit() || "#/QX".contains(c))
}
