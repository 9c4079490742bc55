//! Cuts input into lines, in bounded memory whatever it holds.

use std::io::{BufRead, Read, Take};

use crate::error::CheckpointFault;
use crate::limits::MAX_FILE_BYTES;

/// The longest sound line, a unit of a table by depth at n = 32, has under 900 bytes.
pub(super) const MAX_LINE_BYTES: usize = 1024;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// How a file ends, which decides how it can be continued.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Ending {
    /// The file's length, without a torn last line.
    pub sound_bytes: u64,
    /// Whether those bytes end in a sound line that lacks only its line feed.
    pub needs_line_feed: bool,
}

pub(super) struct Lines<R> {
    input: Take<R>,
    /// The current line, or its last piece if it is too long.
    pub bytes: Vec<u8>,
    /// From 1.
    pub number: u64,
    /// Whether the line has its line feed.
    pub is_terminated: bool,
    is_too_long: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        let input = input.take(MAX_FILE_BYTES + 1);
        Lines { input, bytes: Vec::new(), number: 0, is_terminated: true, is_too_long: false }
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool, CheckpointFault> {
        // A line without its end was the last, even if the file has grown since.
        if !self.is_terminated || self.read_piece()? == 0 {
            return Ok(false);
        }
        self.number += 1;
        self.is_too_long = !self.is_terminated && self.bytes.len() == MAX_LINE_BYTES;
        Ok(true)
    }

    /// Passes over the rest of a line that is too long.
    pub fn finish_line(&mut self) -> Result<(), CheckpointFault> {
        while self.is_too_long && !self.is_terminated && self.read_piece()? > 0 {}
        Ok(())
    }

    fn read_piece(&mut self) -> Result<usize, CheckpointFault> {
        self.bytes.clear();
        let mut piece = (&mut self.input).take(MAX_LINE_BYTES as u64);
        let bytes = piece.read_until(b'\n', &mut self.bytes).map_err(CheckpointFault::Read)?;
        self.is_terminated = self.bytes.ends_with(b"\n");
        if self.input.limit() == 0 { Err(CheckpointFault::TooLarge) } else { Ok(bytes) }
    }

    /// The line without the white space around it; `None` if it is too long or not UTF-8.
    pub fn text(&self) -> Option<&str> {
        let text = str::from_utf8(&self.bytes).ok().filter(|_| !self.is_too_long)?;
        Some(text.trim_start_matches(BYTE_ORDER_MARK).trim_ascii())
    }

    /// The ending of a file that stops after this line.
    pub fn ending(&self) -> Ending {
        let sound_bytes = MAX_FILE_BYTES + 1 - self.input.limit();
        Ending { sound_bytes, needs_line_feed: !self.is_terminated }
    }
}
