//! Lines into pieces. Most lines stand alone, but those of a table follow its header, and a list
//! in square brackets may go on over several.

use std::collections::VecDeque;

use super::assemble::Assembler;
use super::lines::MAX_LINE_BYTES;
use super::piece::{self, Piece, without_comment};
use super::table::Table;
use super::words::words;
use super::{Entry, Purpose, unreadable};
use crate::board::Error;

/// After so many lines in a row without data, the input is taken to hold no more boards.
const MAX_IDLE_LINES: u64 = 100_000;

pub(super) struct Parser {
    assembler: Assembler,
    table: Option<Table>,
    /// A list that still lacks its closing bracket, and the line where it began.
    open_list: Option<(String, u64)>,
    last_line_of_data: u64,
}

impl Parser {
    pub fn new(purpose: Purpose) -> Parser {
        Parser {
            assembler: Assembler::new(purpose),
            table: None,
            open_list: None,
            last_line_of_data: 0,
        }
    }

    /// The boards that are whole.
    pub fn ready(&mut self) -> &mut VecDeque<Entry> {
        &mut self.assembler.ready
    }

    pub fn line(&mut self, text: &str, line: u64) -> Result<(), Error> {
        if line - self.last_line_of_data > MAX_IDLE_LINES {
            return Err(unreadable(line, format!("the last {MAX_IDLE_LINES} lines hold no board")));
        }
        let Some((mut list, first_line)) = self.open_list.take() else {
            // A large board has millions of lines of this one kind, so it is tried first.
            let Some(piece) = piece::digits(text) else { return self.open_or_take(text, line) };
            self.last_line_of_data = line;
            return self.assembler.push(piece, line);
        };
        let rest = without_comment(text);
        if !is_list_body(rest.split(']').next().unwrap_or(rest)) {
            self.take(&list, first_line)?;
            return self.open_or_take(text, line);
        }
        if words(rest).next().is_some() {
            self.last_line_of_data = line;
        }
        list.extend([" ", rest.trim()]);
        if list.len() > MAX_LINE_BYTES {
            return Err(unreadable(first_line, "this list is longer than any board"));
        }
        if rest.contains(']') {
            return self.open_or_take(&list, first_line);
        }
        self.open_list = Some((list, first_line));
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        if let Some((_, line)) = self.open_list {
            return Err(unreadable(line, "the list that starts here has no closing bracket"));
        }
        self.assembler.close()
    }

    fn open_or_take(&mut self, text: &str, line: u64) -> Result<(), Error> {
        let bare = without_comment(text);
        if bare.rsplit_once('[').is_some_and(|(_, body)| is_list_body(body)) {
            self.open_list = Some((bare.into(), line));
            return Ok(());
        }
        self.take(text, line)
    }

    fn take(&mut self, text: &str, line: u64) -> Result<(), Error> {
        let bare = without_comment(text);
        let pieces = match self.table.as_ref().and_then(|table| table.queen(bare)) {
            Some(queen) => queen.map(|queen| vec![Piece::Pairs(vec![queen])]),
            None => piece::pieces(text),
        };
        let pieces = pieces.map_err(|reason| unreadable(line, reason))?;
        if pieces.iter().any(Piece::is_data) {
            self.last_line_of_data = self.last_line_of_data.max(line);
        } else if let Some(table) = Table::under(bare) {
            self.table = Some(table);
        }
        pieces.into_iter().try_for_each(|piece| self.assembler.push(piece, line))
    }
}

fn is_list_body(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || b", \t".contains(&byte))
}
