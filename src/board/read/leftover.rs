//! A row that no parser takes. It is a title only if it cannot be data with a slip in it, by its
//! own text or by its place. Otherwise the error says what is wrong with it.

use std::collections::HashSet;

use super::fields::{delimiter, field_number, fields, square, unpadded};
use super::input_format::InputFormat;
use super::layout::row::{Below, Row, Setting};
use super::list::SMALLEST;
use super::refusal::{Result, cannot_read, other_format, refusal};
use super::spellings::attempt::{Above, Context};
use super::words::label::{Label, Role, role_of};
use super::words::title::{self, Contents, may_name_a_square};
use crate::board::Error;

pub fn title(row: &Row, below: &mut dyn Below, context: &Context) -> Result<Label> {
    let text = row.whole();
    if text.trim_start_matches(['<', ' ']).starts_with("svg ") {
        return Err(refusal(row.line, "this is a picture; give text"));
    }
    let contents = title::judge(&text);
    if matches!(contents, Contents::Data | Contents::Square)
        || row.label.is_some() && Label::new(&row.text).contents == Contents::Data
        || is_announced_data(row, context)
        || is_a_damaged_pair(row, below, context)
        || row.is_bare() && begins_a_grid(row, below)
    {
        return Err(unreadable(row, context.format));
    }
    Ok(Label { contents, ..Label::new(&text) })
}

/// A label makes no title of what should have been data: `[[1, 2], [3]]`, `queens: b`.
fn is_announced_data(row: &Row, context: &Context) -> bool {
    let is_announced = row.announces_squares() && context.is_puzzle;
    match row.setting {
        Setting::Nested => title::judge(&row.text) == Contents::Data,
        Setting::List => is_announced,
        // `queens: 8` counts them, and `queens: none` says so.
        Setting::Line | Setting::Rule => {
            let is_a_count =
                row.numbers.is_some() || unpadded(&row.text).eq_ignore_ascii_case("none");
            is_announced && fields(&row.text).count() == 1 && !is_a_count
        }
    }
}

/// A number and an unknown word, among pairs. With only a space between them, as in `Aufgabe 3`,
/// they are refused only in a puzzle. Elsewhere the board would show that a queen is missing.
fn is_a_damaged_pair(row: &Row, below: &mut dyn Below, context: &Context) -> bool {
    let numbers = fields(&row.text).filter_map(field_number).count();
    if numbers == 0
        || fields(&row.text).count() != numbers + 1
        || role_of(&row.text) != Role::Unknown
    {
        return false;
    }
    let is_pair = |next: &Row| next.gap == 0 && matches!(next.bare_numbers(), Some([_, _]));
    let is_among_pairs =
        context.above == Above::Pairs && row.gap == 0 || below.get(0).is_some_and(is_pair);
    let is_delimited = delimiter(unpadded(&row.text)).is_some();
    row.setting == Setting::Nested
        || is_among_pairs && row.label.is_none() && (is_delimited || context.is_puzzle)
}

/// Three different lines with the same number of cells, and only three kinds of cell among them,
/// are a grid in signs of its own: `WKWB`, `,Dame,,`.
fn begins_a_grid(row: &Row, below: &mut dyn Below) -> bool {
    let cells = |row: &Row| -> Vec<String> {
        match delimiter(&row.text) {
            Some(mark) => row.text.split(char::from(mark)).map(String::from).collect(),
            None => row.text.trim().chars().map(String::from).collect(),
        }
    };
    let mut rows = vec![cells(row)];
    let width = rows[0].len();
    while rows.len() < 3 {
        let is_line = |next: &&Row| next.gap == 0 && next.is_bare() && next.numbers.is_none();
        match below.get(rows.len() - 1).filter(is_line).map(cells) {
            Some(next) if next.len() == width && !rows.contains(&next) => rows.push(next),
            _ => return false,
        }
    }
    width >= SMALLEST && rows.iter().flatten().collect::<HashSet<_>>().len() <= 3
}

/// The error for a row that is neither data nor a title.
pub fn unreadable(row: &Row, format: Option<InputFormat>) -> Error {
    let (line, text) = (row.line, row.whole());
    let is_value = |field: &&str| field_number(field).is_some() || square(field).is_some();
    let mut flaws = fields(&row.text).filter(|field| !is_value(field));
    let (flawed, all) = (flaws.clone().count(), fields(&row.text).count());

    match (flaws.next().filter(|_| 2 * flawed <= all), format) {
        _ if title::judge(&text) == Contents::Square && 3 * flawed > all => {
            may_name_a_square(line, &text)
        }
        (Some(field), _) => cannot_read(line, field),
        (None, Some(format)) => other_format(line, format),
        (None, None) => cannot_read(line, unpadded(&text)),
    }
}
