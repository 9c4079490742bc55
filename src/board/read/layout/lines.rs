//! Bytes into lines of text, in any encoding and with any line end that people save.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::board::MAX_SIZE;
use crate::board::read::fields::digit_bytes;
use crate::board::read::refusal::{Result, refusal};

/// Enough for the largest board in chess notation.
pub const MAX_LINE_BYTES: usize = 16 * MAX_SIZE;
pub const TOO_LONG: &str = "this is longer than 1.6 GB, which holds the largest board";
const MAX_FIELD_BYTES: usize = 1 << 20;
const NOT_TEXT: &str = "this is not text; save it as UTF-8, or as UTF-16 with a byte order mark";

pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The number of the last line that was returned.
    pub number: u64,
    /// Whether that line ended in a carriage return, so that a line feed may still belong to it.
    is_after_return: bool,
    /// Empty lines that have been read but not returned.
    empty_lines: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        let input = BufReader::with_capacity(1 << 16, decoded);
        Lines { input, number: 0, is_after_return: false, empty_lines: 0 }
    }

    pub fn next(&mut self) -> Result<Option<String>> {
        self.finish_line_end()?;
        self.number += 1;
        if self.empty_lines > 0 {
            self.empty_lines -= 1;
            return Ok(Some(String::new()));
        }
        let Some(bytes) = self.read_line()? else { return Ok(None) };
        // A title may be in an older encoding. No board has a letter that depends on it.
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Ok(Some(if text.is_ascii() && !text.ends_with('\u{1a}') { text } else { plain(&text) }))
    }

    /// Takes the next line if it has only digits and is at hand. A large board has millions of
    /// those, and this spares each of them a string.
    pub fn next_if_digits(&mut self) -> Option<u32> {
        if self.is_after_return || self.empty_lines > 0 {
            return None;
        }
        let buffer = self.input.buffer();
        let length = buffer.iter().position(|byte| !byte.is_ascii_digit())?;
        let line_end = match buffer[length..] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return None,
        };
        let number = digit_bytes(&buffer[..length])?;
        self.input.consume(length + line_end);
        self.number += 1;
        Some(number)
    }

    /// Windows ends a line with `\r\n`, and with `\r\r\n` if a program converts it twice. Returns
    /// that no line feed follows each end a line of their own.
    fn finish_line_end(&mut self) -> Result {
        if !std::mem::take(&mut self.is_after_return) {
            return Ok(());
        }
        let mut returns = 0;
        while returns < MAX_FIELD_BYTES && self.skip(b'\r')? {
            returns += 1;
        }
        self.empty_lines = if self.skip(b'\n')? { 0 } else { returns };
        Ok(())
    }

    fn skip(&mut self, byte: u8) -> Result<bool> {
        let is_next = self.fill()?.first() == Some(&byte);
        self.input.consume(usize::from(is_next));
        Ok(is_next)
    }

    fn fill(&mut self) -> Result<&[u8]> {
        while let Err(error) = self.input.fill_buf() {
            if error.kind() != ErrorKind::Interrupted {
                return Err(error.into());
            }
        }
        Ok(self.input.buffer())
    }

    /// Reads up to the end of a line, and soon gives up on what is no board.
    fn read_line(&mut self) -> Result<Option<Vec<u8>>> {
        let (mut line, mut field_bytes, number) = (Vec::new(), 0, self.number);
        loop {
            let chunk = self.fill()?;
            if chunk.is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            if let Some(end) = memchr::memchr3(b'\n', b'\r', 0, chunk) {
                let last = chunk[end];
                line.extend_from_slice(&chunk[..end]);
                self.input.consume(end + 1);
                self.is_after_return = last == b'\r';
                return if last == 0 { Err(refusal(number, NOT_TEXT)) } else { Ok(Some(line)) };
            }

            let length = chunk.len();
            let separator = chunk.iter().rposition(|byte| b" \t,;/|-".contains(byte));
            field_bytes = separator.map_or(field_bytes + length, |at| length - at);
            line.extend_from_slice(chunk);
            self.input.consume(length);
            if field_bytes > MAX_FIELD_BYTES {
                return Err(refusal(number, "1 MiB without a separator is no board"));
            } else if line.len() > MAX_LINE_BYTES {
                return Err(refusal(number, TOO_LONG));
            }
        }
    }
}

/// The text with ASCII for the punctuation that word processors, phones and terminals prefer.
fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            // A byte order mark, a space of no width, the selectors of emoji, the end mark of DOS.
            '\u{feff}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' | '\u{1a}' => {}
            '…' => plain.push_str("..."),
            '→' => plain.push_str("->"),
            '“' | '”' | '‘' | '’' => plain.push('"'),
            '，' | '、' => plain.push(','),
            '│' | '┃' | '║' => plain.push('|'),
            '⟨' => plain.push('<'),
            '⟩' => plain.push('>'),
            _ if c.is_whitespace() && !c.is_ascii() => plain.push(' '),
            _ => plain.push(c),
        }
    }
    plain
}
