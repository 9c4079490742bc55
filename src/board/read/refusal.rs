//! The errors that every part of the reader makes.

use std::fmt::Display;

use super::input_format::InputFormat;
use crate::board::Error;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// An error that blames a line. The reason gives the cause and, after a semicolon, the remedy.
pub fn refusal(line: u64, reason: impl Display) -> Error {
    Error::Unreadable { line, reason: reason.to_string() }
}

/// The start of a user's text, safe to print on one line.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(40).collect::<String>())
}

/// The error for a field that is damaged or missing.
pub fn cannot_read(line: u64, field: &str) -> Error {
    let what = if field.is_empty() { "an empty field".into() } else { quoted(field) };
    let remedy = "mend it, or put # before the line";
    refusal(line, format_args!("cannot read {what} as part of a board; {remedy}"))
}

/// The error for data in another spelling than the caller has stated.
pub fn other_format(line: u64, format: InputFormat) -> Error {
    let remedy = "put # before the line, or give another --input-format";
    refusal(line, format_args!("this is not in the format {format}; {remedy}"))
}
