//! Reads one checkpoint, trusting nothing: whatever is not a sound entry is set aside and reported.

use std::io::{BufRead, BufReader};
use std::mem;
use std::path::Path;

use super::entry::{Codec, Entry};
use super::header::{HEADER_LINES, Header, MAGIC, NEWEST_FORMAT, format_of};
use super::history::History;
use super::input::{CHUNK_BYTES, Input};
use super::lines::{Ending, Lines};
use crate::error::CheckpointFault::{
    self, CutHeader, DamagedHeader, NotACheckpoint, Utf16, Zeroed,
};
use crate::error::Error;
use crate::stop::Stop;

/// Blank lines are skipped, but the header must end by this line.
const HEADER_WITHIN_LINES: u64 = 100;

/// The lines that are not sound entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Damage {
    pub lines: u64,
    /// From 1.
    pub first_line: u64,
    /// Whether the last line is one of them and lacks its end, as in a file that is growing.
    pub is_torn: bool,
}

/// Gives a file's header, and then its sound entries one by one.
pub(super) struct Reader<R> {
    lines: Lines<R>,
    pub header: Header,
    pub format: u64,
    codec: Codec,
    /// The header in every version of the format. It comes again where files were joined.
    header_texts: String,
    /// The history of the files before the last such join, and that of the lines since.
    joined_history: Option<History>,
    history: History,
    pub damage: Damage,
    pub ending: Ending,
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

    /// Reads a file whose own header is damaged as if it had this one. That is safe, since each
    /// entry's checksum fits only the header under which it was written.
    pub fn open_as(header: &Header, path: &Path, stop: &Stop) -> Result<Self, CheckpointFault> {
        let input = BufReader::with_capacity(CHUNK_BYTES, Input::open(path, stop)?);
        Ok(Reader::after_header(Lines::new(input), header.clone(), NEWEST_FORMAT))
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
            if lines.text().is_some_and(str::is_empty) {
                continue;
            }
            if header_lines.is_empty() {
                check_first_line(&lines)?;
            }
            header_lines.push(lines.text().ok_or(DamagedHeader)?.to_owned());
        }
        if lines.number == 0 {
            return Ok(None);
        }
        let (header, format) = Header::parse(&header_lines)?;
        Ok(Some(Reader::after_header(lines, header, format)))
    }

    fn after_header(lines: Lines<R>, header: Header, format: u64) -> Self {
        Reader {
            ending: lines.ending(),
            lines,
            codec: Codec::new(&header, format),
            header_texts: (1..=NEWEST_FORMAT).map(|format| header.text(format)).collect(),
            header,
            format,
            joined_history: None,
            history: History::default(),
            damage: Damage::default(),
        }
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, CheckpointFault> {
        while self.lines.advance()? {
            self.lines.finish_line()?;
            let entry = self.lines.text().and_then(|text| self.codec.parse(text));
            if let Some(entry) = &entry {
                self.ending = self.lines.ending();
                self.history.note(entry);
            }
            if let Some(entry) = entry.or_else(|| self.pass_over_line()) {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// Deals with a line that is no entry. If it may hide a change of run, the units after it must
    /// not be laid at the door of the run before it, and so it ends that run.
    fn pass_over_line(&mut self) -> Option<Entry> {
        let text = self.lines.text();
        let is_blank = text.is_some_and(str::is_empty);
        let is_header = text.is_some_and(|text| self.header_texts.lines().any(|it| it == text));
        let begins_a_file = is_header && text.is_some_and(|text| text.starts_with(MAGIC));
        let is_of_a_unit = |letter: char| letter.is_ascii_hexdigit() || " ,".contains(letter);
        let may_hide_a_run = !text.is_some_and(|text| text.chars().all(is_of_a_unit));

        if is_blank || is_header || self.lines.is_terminated {
            self.ending = self.lines.ending();
        }
        if !is_blank && !is_header {
            if self.damage.lines == 0 {
                self.damage.first_line = self.lines.number;
            }
            self.damage.lines += 1;
            self.damage.is_torn = !self.lines.is_terminated;
        }
        if begins_a_file {
            self.joined_history = Some(self.take_history());
        }
        may_hide_a_run.then_some(Entry::Run(None))
    }

    /// What the lines read so far say of the runs that wrote them.
    pub fn take_history(&mut self) -> History {
        let latest = mem::take(&mut self.history);
        let Some(mut history) = self.joined_history.take() else { return latest };
        history.join(latest);
        history
    }
}

/// Names the true cause, where a file does not even begin as a checkpoint does.
fn check_first_line(lines: &Lines<impl BufRead>) -> Result<(), CheckpointFault> {
    if lines.bytes.iter().all(|&byte| byte == 0) {
        return Err(Zeroed);
    }
    if is_magic_in_utf16(&lines.bytes) {
        return Err(Utf16);
    }
    let text = lines.text().ok_or(NotACheckpoint)?;
    if !lines.is_terminated && MAGIC.starts_with(text) {
        return Err(CutHeader);
    }
    format_of(text).map(drop)
}

/// In either byte order, with a byte order mark or without.
fn is_magic_in_utf16(line: &[u8]) -> bool {
    let wide: Vec<u8> = MAGIC.bytes().flat_map(|byte| [byte, 0]).collect();
    (0..4).any(|start| line.get(start..).is_some_and(|rest| rest.starts_with(&wide)))
}
