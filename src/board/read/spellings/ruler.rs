//! A line that numbers or names the columns of a table, perhaps after a word in its corner.
//!
//! ```text
//! 1 2 3 4      ,0,1,2,3      a b c d      id,col1,col2,col3      [,1] [,2] [,3]
//! ```

use crate::board::read::fields::{digits, fields, unpadded};
use crate::board::read::layout::row::{Row, Setting};
use crate::board::read::list;
use crate::board::square::FileName;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Bare numbers, which may also be a wrong board.
    Numbers,
    /// Numbers after a word, or with a name as in `col1`.
    Names,
    Files,
}

#[derive(Clone, Copy)]
pub struct Ruler {
    pub columns: usize,
    pub style: Style,
}

pub fn of(row: &Row) -> Option<Ruler> {
    if let Some(numbers) = &row.numbers {
        let packed = if numbers.len() == 1 { list::packed(unpadded(&row.text)) } else { None };
        let numbers = packed.as_ref().unwrap_or(numbers);
        let is_ruler = row.setting == Setting::Line
            && numbers.len() > 2
            && numbers[0] <= 1
            && numbers.iter().zip(numbers[0]..).all(|(&number, place)| number == place);
        let style = match &row.label {
            Some(label) if label.names_rows => Style::Names,
            Some(_) => return None,
            None => Style::Numbers,
        };
        return is_ruler.then_some(Ruler { columns: numbers.len(), style });
    } else if row.label.is_some() {
        return None;
    } else if row.text.trim_start().starts_with("[,") {
        let numbers = row.text.split_whitespace().map(|field| field.trim_matches(['[', ',', ']']));
        return named(numbers);
    }
    let all = fields(&row.text);
    let after_corner = all.clone().skip(1).skip_while(|field| field.is_empty());
    let has_corner = unpadded(&row.text).starts_with(char::is_alphabetic);
    files(all.clone()).or_else(|| named(all)).or_else(|| {
        has_corner.then(|| files(after_corner.clone()).or_else(|| named(after_corner)))?
    })
}

fn files<'a>(fields: impl Iterator<Item = &'a str>) -> Option<Ruler> {
    let mut columns = 0;
    for field in fields {
        let is_next = field.bytes().all(|byte| byte.is_ascii_alphabetic())
            && field.eq_ignore_ascii_case(&FileName(columns).to_string());
        columns += is_next.then_some(1)?;
    }
    (columns > 2).then_some(Ruler { columns, style: Style::Files })
}

/// One name, which may be empty, with numbers that count by one from 0 or 1.
fn named<'a>(fields: impl Iterator<Item = &'a str>) -> Option<Ruler> {
    let mut parts = fields.map(|field| {
        let name = field.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((name, digits(&field[name.len()..])?))
    });
    let (name, first) = parts.next()?.filter(|&(_, first)| first <= 1)?;
    let mut columns = 1;
    for part in parts {
        columns += (part? == (name, first + columns as u32)).then_some(1)?;
    }
    let is_name = name.is_empty() || name.starts_with(char::is_alphabetic);
    (columns > 2 && is_name).then_some(Ruler { columns, style: Style::Names })
}
