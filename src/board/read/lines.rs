//! Bytes into lines: any line end, UTF-8 or UTF-16, and a quick end to input that is not a board.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::unreadable;
use crate::board::{Error, MAX_SIZE};

/// Enough for the largest board in chess notation.
pub(super) const MAX_LINE_BYTES: usize = 16 * MAX_SIZE;

/// Far more than the widest row of a grid.
const MAX_WORD_BYTES: usize = 1 << 20;

pub(super) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    number: u64,
    after_carriage_return: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        let input = BufReader::with_capacity(1 << 16, decoded);
        Lines { input, line: Vec::new(), number: 0, after_carriage_return: false }
    }

    /// The next line and its number, from 1.
    pub fn next(&mut self) -> Result<Option<(u64, &[u8])>, Error> {
        self.line.clear();
        self.number += 1;
        let mut word_bytes = 0;
        loop {
            let chunk = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                chunk => chunk?,
            };
            if chunk.is_empty() {
                return Ok((!self.line.is_empty()).then_some((self.number, &self.line)));
            }
            if std::mem::take(&mut self.after_carriage_return) && chunk[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = chunk.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let text = &chunk[..end.unwrap_or(chunk.len())];
            let last_break = text.iter().rposition(|byte| b" \t,;/|-".contains(byte));
            word_bytes = last_break.map_or(word_bytes + text.len(), |index| text.len() - index);
            let refusal = if end.is_some_and(|end| chunk[end] == 0) {
                Some("this is not text; save it as UTF-8, or as UTF-16 with a byte order mark")
            } else if word_bytes > MAX_WORD_BYTES {
                Some("more than 1 MiB without a separator is not part of any board")
            } else if self.line.len() + text.len() > MAX_LINE_BYTES {
                Some("the line is longer than 1.6 GB, which holds the largest board")
            } else {
                None
            };
            if let Some(reason) = refusal {
                return Err(unreadable(self.number, reason));
            }
            self.line.extend_from_slice(text);
            self.after_carriage_return = end.is_some_and(|end| chunk[end] == b'\r');
            let used = end.map_or(chunk.len(), |end| end + 1);
            self.input.consume(used);
            if end.is_some() {
                return Ok(Some((self.number, &self.line)));
            }
        }
    }
}
