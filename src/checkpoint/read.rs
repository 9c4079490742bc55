//! Reads one checkpoint, trusting nothing: whatever is not a sound entry is set aside and reported.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Take};
use std::path::Path;

use super::format::{Codec, Entry, HEADER_LINES, Header, MAGIC};
use super::input::{CHUNK_BYTES, Input};
use crate::error::CheckpointFault::{self, CutHeader, DamagedHeader, NotACheckpoint, Utf16};
use crate::error::Error;
use crate::job::Shard;
use crate::limits::MAX_FILE_BYTES;
use crate::stop::Stop;

/// The longest sound line, the open squares of n = 32, has under 300 bytes.
pub(super) const MAX_LINE_BYTES: usize = 1024;

/// Blank lines are skipped, but the header must end by this line.
const HEADER_WITHIN_LINES: u64 = 100;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The lines that are not sound entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Damage {
    pub lines: u64,
    /// From 1.
    pub first_line: u64,
}

/// How a file ends, which decides how it can be continued.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Ending {
    /// The file's length, without a torn last line.
    pub sound_bytes: u64,
    /// Whether those bytes end in a sound line that lacks only its line feed.
    pub needs_line_feed: bool,
}

/// Gives a file's header, and then its sound entries one by one.
pub(super) struct Reader<R> {
    lines: Lines<R>,
    header: Header,
    header_text: String,
    codec: Codec,
    damage: Damage,
    ending: Ending,
}

/// The error for a fault that reading `path` met.
pub(super) fn refusal(fault: CheckpointFault, path: &Path) -> Error {
    if Input::was_stopped(&fault) { Error::Stopped } else { fault.at(path) }
}

impl Reader<BufReader<Input>> {
    /// `None` for an empty file.
    pub fn open(path: &Path, stop: &Stop) -> Result<Option<Self>, CheckpointFault> {
        Reader::new(BufReader::with_capacity(CHUNK_BYTES, Input::open(path, stop)?))
    }
}

impl<R: BufRead> Reader<R> {
    /// `None` for empty input.
    pub fn new(input: R) -> Result<Option<Self>, CheckpointFault> {
        let mut lines = Lines::new(input);
        let mut header_lines = Vec::new();
        while header_lines.len() < HEADER_LINES
            && lines.number < HEADER_WITHIN_LINES
            && lines.advance()?
        {
            if header_lines.is_empty() && is_magic_in_utf16(&lines.line) {
                return Err(Utf16);
            }
            let Some(text) = lines.text() else {
                let is_first = header_lines.is_empty();
                return Err(if is_first { NotACheckpoint } else { DamagedHeader });
            };
            if text.is_empty() {
                continue;
            }
            if header_lines.is_empty() {
                if !lines.terminated && MAGIC.starts_with(text) {
                    return Err(CutHeader);
                }
                Header::check_version(text)?;
            }
            header_lines.push(text.to_owned());
        }
        if lines.number == 0 {
            return Ok(None);
        }
        let header = Header::parse(&header_lines)?;
        Ok(Some(Reader {
            ending: lines.ending(),
            lines,
            header_text: header.text(),
            codec: header.codec(),
            header,
            damage: Damage::default(),
        }))
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, CheckpointFault> {
        while self.lines.advance()? {
            self.lines.finish_line()?;
            let text = self.lines.text();
            let entry = text.and_then(|text| self.codec.parse(text));
            // The header comes again where files of one job were joined end to end.
            let is_harmless =
                |text: &str| text.is_empty() || self.header_text.lines().any(|line| line == text);
            let is_sound = entry.is_some() || text.is_some_and(is_harmless);
            if !is_sound {
                if self.damage.lines == 0 {
                    self.damage.first_line = self.lines.number;
                }
                self.damage.lines += 1;
            }
            if is_sound || self.lines.terminated {
                self.ending = self.lines.ending();
            }
            if entry.is_some() {
                return Ok(entry);
            }
        }
        Ok(None)
    }

    /// The shards in the rest of the file, and the number of its other lines, which go unchecked.
    pub fn skim(&mut self) -> Result<(BTreeSet<Shard>, usize), CheckpointFault> {
        let (mut shards, mut others) = (BTreeSet::new(), 0);
        while self.lines.advance()? {
            self.lines.finish_line()?;
            let may_be_shard = !self.lines.line[0].is_ascii_digit();
            match may_be_shard.then(|| self.codec.parse(self.lines.text()?)).flatten() {
                Some(Entry::Shard(shard)) => _ = shards.insert(shard),
                _ => others += 1,
            }
        }
        Ok((shards, others))
    }

    /// What the entries read so far have shown.
    pub fn condition(&self) -> (Damage, Ending) {
        (self.damage, self.ending)
    }
}

/// In either byte order, with a byte order mark or without.
fn is_magic_in_utf16(line: &[u8]) -> bool {
    let wide: Vec<u8> = MAGIC.bytes().flat_map(|byte| [byte, 0]).collect();
    (0..4).any(|start| line.get(start..).is_some_and(|rest| rest.starts_with(&wide)))
}

/// Cuts input into lines, in bounded memory whatever it holds.
struct Lines<R> {
    input: Take<R>,
    line: Vec<u8>,
    number: u64,
    terminated: bool,
    too_long: bool,
}

impl<R: BufRead> Lines<R> {
    fn new(input: R) -> Self {
        let input = input.take(MAX_FILE_BYTES + 1);
        Lines { input, line: Vec::new(), number: 0, terminated: true, too_long: false }
    }

    /// Moves to the next line, if there is one.
    fn advance(&mut self) -> Result<bool, CheckpointFault> {
        // A line without its end was the last, even if the file has grown since.
        if !self.terminated || self.read_piece()? == 0 {
            return Ok(false);
        }
        self.number += 1;
        self.too_long = !self.terminated && self.line.len() == MAX_LINE_BYTES;
        Ok(true)
    }

    /// Passes over the rest of a line that is too long.
    fn finish_line(&mut self) -> Result<(), CheckpointFault> {
        while self.too_long && !self.terminated && self.read_piece()? > 0 {}
        Ok(())
    }

    fn read_piece(&mut self) -> Result<usize, CheckpointFault> {
        self.line.clear();
        let mut piece = (&mut self.input).take(MAX_LINE_BYTES as u64);
        let bytes = piece.read_until(b'\n', &mut self.line).map_err(CheckpointFault::Read)?;
        self.terminated = self.line.ends_with(b"\n");
        if self.input.limit() == 0 { Err(CheckpointFault::TooLarge) } else { Ok(bytes) }
    }

    /// The line without the white space around it; `None` if it is too long or not UTF-8.
    fn text(&self) -> Option<&str> {
        let text = str::from_utf8(&self.line).ok().filter(|_| !self.too_long)?;
        Some(text.trim_start_matches(BYTE_ORDER_MARK).trim_ascii())
    }

    /// The ending of a file that stops after this line.
    fn ending(&self) -> Ending {
        let sound_bytes = MAX_FILE_BYTES + 1 - self.input.limit();
        Ending { sound_bytes, needs_line_feed: !self.terminated }
    }
}
