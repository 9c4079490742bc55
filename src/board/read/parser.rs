//! Bytes into lines, and lines into pieces. Most lines stand alone, but those of a table follow
//! its header, and a list in square brackets may go on over several.

use std::io::{BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::line::{self, Line, Piece};
use super::words::{self, without_comment, words};
use super::{MAX_SIZE, Result, prose, refuse_if};

/// Enough for the largest board in chess notation.
const MAX_LINE_BYTES: usize = 16 * MAX_SIZE;
const TOO_LONG: &str = "this is longer than 1.6 GB, which holds the largest board";
const NOT_TEXT: &str = "this is not text; save it as UTF-8, or as UTF-16 with a byte order mark";

pub(super) struct Parser<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    bytes: Vec<u8>,
    number: u64,
    last_data: u64,
    line_end: Option<u8>,
    /// A list that still lacks its closing bracket, and the line where it began.
    list: Option<(String, u64)>,
    /// How many fields the header of a table has, and which are the row and the column.
    table: Option<[usize; 3]>,
}

impl<R: Read> Parser<R> {
    pub fn new(input: R) -> Parser<R> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        let (input, bytes) = (BufReader::with_capacity(1 << 16, decoded), Vec::new());
        Parser { input, bytes, number: 0, last_data: 0, line_end: None, list: None, table: None }
    }

    /// Reads a line with any line end, and soon gives up on what is no board.
    fn next_line(&mut self) -> Result<bool> {
        self.bytes.clear();
        self.number += 1;
        let (number, mut word) = (self.number, 0);
        refuse_if(number - self.last_data > 100_000, number, "100,000 lines hold no board")?;
        loop {
            let chunk = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) => return Ok(!self.bytes.is_empty()),
                chunk => chunk?,
            };
            let start = usize::from(self.line_end == Some(b'\r') && chunk[0] == b'\n');
            let end = chunk[start..].iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let text = &chunk[start..end.map_or(chunk.len(), |end| start + end)];
            let used = start + text.len() + usize::from(end.is_some());
            self.line_end = end.map(|_| chunk[used - 1]);
            self.bytes.extend_from_slice(text);
            refuse_if(self.line_end == Some(0), number, NOT_TEXT)?;
            if end.is_none() {
                let last_break = text.iter().rposition(|byte| b" \t,;/|-".contains(byte));
                word = last_break.map_or(word + text.len(), |index| text.len() - index);
                refuse_if(word > 1 << 20, number, "1 MiB without a separator is no board")?;
                refuse_if(self.bytes.len() > MAX_LINE_BYTES, number, TOO_LONG)?;
            }
            self.input.consume(used);
            if end.is_some() {
                return Ok(true);
            }
        }
    }

    /// Hands over the pieces of the next line. Returns whether there was one.
    pub fn read(&mut self, push: &mut impl FnMut(Piece, Line) -> Result) -> Result<bool> {
        if !self.next_line()? {
            let line = self.list.as_ref().map_or(0, |list| list.1);
            return refuse_if(line > 0, line, "this list has no closing bracket").map(|()| false);
        }
        let (text, number) = (String::from_utf8_lossy(&self.bytes), self.number);
        // A large board has millions of lines of this one kind, so it is tried first.
        if let Some(piece) = line::digits(&text).filter(|_| self.list.is_none()) {
            self.last_data = number;
            return push(piece, Line { number, text: &text }).map(|()| true);
        }
        let is_body = |text: &str| words(text).all(|word| words::entry(word).is_some());
        let bare = without_comment(&text);
        let (mut lines, mut this) = (self.list.take(), (text.clone(), number));
        if let Some((list, first)) = lines.take_if(|_| bare.split(']').take(1).all(is_body)) {
            self.last_data = words(bare).next().map_or(self.last_data, |_| number);
            refuse_if(list.len() > MAX_LINE_BYTES, first, TOO_LONG)?;
            let list = list + " " + bare.trim();
            if !bare.contains(']') {
                self.list = Some((list, first));
                return Ok(true);
            }
            this = (list.into(), first);
        }
        let bare = without_comment(&this.0);
        if bare.rsplit_once('[').is_some_and(|(_, body)| !body.contains(']') && is_body(body)) {
            self.list = Some((bare.into(), this.1));
        }
        let ended = lines.iter().map(|(text, number)| Line { number: *number, text });
        let this = self.list.is_none().then_some(Line { number: this.1, text: &this.0 });
        for line in ended.chain(this) {
            let bare = without_comment(line.text);
            let row = self.table.and_then(|table| table_row(bare, table));
            let mut pieces = row.unwrap_or_else(|| line::pieces(line.text));
            pieces.splice(..0, prose::comment(&line.text[bare.len()..]));
            match line::entries(&pieces) {
                0 => self.table = table_header(bare).or(self.table),
                _ => self.last_data = number,
            }
            pieces.into_iter().try_for_each(|piece| push(piece, line))?;
        }
        Ok(true)
    }
}

/// The table below `row,column`, `x y` or `queen;col;row;note`.
fn table_header(line: &str) -> Option<[usize; 3]> {
    let line = line.to_lowercase();
    // The files of a large board have the same names.
    let fields = fields(&line).filter(|fields| !fields.join(" ").contains("a b c"))?;
    let place = |names: &[&str]| fields.iter().position(|field| names.contains(field));
    let column = place(&["column", "columns", "col", "cols", "c", "x"])?;
    Some([fields.len(), place(&["row", "rows", "r", "y"])?, column])
}

/// The square on a line of a table, and what the other fields say of it.
fn table_row(line: &str, [width, row, column]: [usize; 3]) -> Option<Vec<Piece>> {
    let fields = fields(line).filter(|fields| !fields[0].to_lowercase().starts_with("total"))?;
    // R and pandas number the lines, in a first field that has no header.
    let index = fields.iter().rposition(|field| !field.is_empty())?.saturating_sub(width - 1);
    let pair = [*fields.get(row + index).filter(|_| index < 2)?, *fields.get(column + index)?];
    let [row, column] = pair.map(words::number);
    let Some((row, column)) = row.zip(column) else {
        let is_marred = row.or(column).is_some() && line.contains(['\t', ';', '|', ',']);
        return is_marred.then(|| vec![line::cannot_read(pair[usize::from(row.is_some())])]);
    };
    Some(vec![Piece::Label(prose::sense(line)), line::pair(row, column)])
}

/// Where only spaces part the fields, a line with more than three is a sentence or a list.
fn fields(line: &str) -> Option<Vec<&str>> {
    let split = |delimiter| {
        let mut is_quoted = false;
        let parts = line.split(move |c| {
            is_quoted ^= c == '"';
            c == delimiter && !is_quoted
        });
        parts.map(|field| field.trim_matches(words::is_padding)).collect::<Vec<_>>()
    };
    let mut ways = ['\t', ';', '|', ','].into_iter().filter(|_| line.len() < 4096).map(split);
    let spaced = Some(line.split(words::is_bracket).flat_map(words).take(4).collect::<Vec<_>>());
    ways.find(|fields| fields.len() > 1).or(spaced.filter(|fields| (1..4).contains(&fields.len())))
}
