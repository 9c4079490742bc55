//! One row of a grid: its signs, and the index that may stand beside them.
//!
//! ```text
//! 8 | . Q . . | 8        "1",0,1,0,0        [1,] 0 1 0 0        Row 1: . Q . .
//! ```

use crate::board::read::fields::{digits, unpadded};
use crate::board::read::layout::row::{Row, Setting};
use crate::board::read::list::SMALLEST;
use crate::board::read::signs::{Meaning, cells, meaning};

pub struct GridRow {
    pub line: u64,
    pub index: Option<u32>,
    pub signs: Vec<char>,
}

impl GridRow {
    pub fn of(row: &Row, has_index: bool) -> Option<GridRow> {
        // Most rows that come here are lists of columns, which are soon told from rows.
        let numbers = row.numbers.as_deref().unwrap_or_default();
        if numbers.iter().filter(|&&number| number > 1).nth(3).is_some() {
            return None;
        } else if !has_index {
            return Some(GridRow { line: row.line, index: None, signs: cells(&row.text)? });
        }
        // The rows of one list share its label, so that is no index.
        let label = row.label.as_ref().filter(|_| row.setting != Setting::Nested);
        let (index, text) = match label.and_then(|label| label.index) {
            Some(index) => (index, &*row.text),
            None => without_index(&row.text)?,
        };
        let signs = cells(text).filter(|signs| signs.len() > 2)?;
        Some(GridRow { line: row.line, index: Some(index), signs })
    }

    /// Whether this is like enough to a row to begin a grid. Most of its signs must be known, and a
    /// matrix must have a 0, since `1 1 1 1` is a list.
    pub fn may_be_the_top(&self) -> bool {
        let count = |wanted| self.signs.iter().filter(|&&sign| meaning(sign) == wanted).count();
        let (unknown, queens) = (count(Meaning::Unknown), count(Meaning::Queen));
        let digits = self.signs.iter().filter(|sign| sign.is_ascii_digit()).count();
        match self.signs.len() {
            1 => queens == 1 && digits == 0,
            2 => queens == 1 && digits == 0 && count(Meaning::Free) == 1,
            length if digits == length => 3 * unknown < length && self.signs.contains(&'0'),
            length => unknown == 0 || length >= SMALLEST && 3 * unknown < length,
        }
    }

    /// The index of the row that lies so far below this top one. Rows count up from 0 or 1, and
    /// ranks count down.
    pub fn index_below(&self, depth: usize) -> Option<u32> {
        match self.index? {
            first @ (0 | 1) => Some(first + depth as u32),
            rank => rank.checked_sub(depth as u32),
        }
    }
}

/// The number on one side of a row or on both, and the rest.
fn without_index(text: &str) -> Option<(u32, &str)> {
    let text = text.trim_start_matches([' ', '\t', '"', '|', ',', ';']);
    let (index, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let rest = rest.strip_prefix('"').unwrap_or(rest);
    let rest = rest.strip_prefix([',', ';', '\t']).unwrap_or(rest);
    // The last 0 or 1 of a matrix is a cell.
    let inner = rest.trim_end().strip_suffix(index).filter(|inner| {
        inner.ends_with([' ', '\t', '|'])
            && !unpadded(inner).ends_with(|c: char| c.is_ascii_digit())
    });
    Some((digits(index)?, inner.unwrap_or(rest)))
}
