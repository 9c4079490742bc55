//! Lines into rows: comments are dropped, labels are set apart, and lists are joined across lines
//! and cut at their brackets.

use std::collections::VecDeque;
use std::io::Read;
use std::mem::take;
use std::sync::Arc;

use super::brackets::{self, Lists};
use super::lines::{Lines, MAX_LINE_BYTES, TOO_LONG};
use super::row::{Below, Row, Setting};
use super::{comments, json, prefix, rules};
use crate::board::Error;
use crate::board::read::fields::{fields, unpadded};
use crate::board::read::refusal::{Result, refusal};
use crate::board::read::words::label::{self, Label};

/// Endless input that holds no board is given up after so many lines.
pub const MAX_IDLE_LINES: u64 = 100_000;
pub const IDLE: &str = "100,000 lines hold no board";

pub struct Rows<R> {
    lines: Lines<R>,
    /// The rows that have been read but not taken.
    queue: VecDeque<Row>,
    has_ended: bool,
    /// An error waits here until the rows above it have been taken.
    error: Option<Error>,
    /// What lies above the next row.
    gap: usize,
    comment: Option<Arc<Label>>,
    /// The last line that was more than a gap or a rule.
    last_text: u64,
    /// A file of many boards often has the same label on each.
    last_label: Option<Arc<Label>>,
}

impl<R: Read> Below for Rows<R> {
    fn get(&mut self, index: usize) -> Option<&Row> {
        while self.queue.len() <= index && !self.has_ended {
            if let Err(error) = self.read() {
                (self.error, self.has_ended) = (Some(error), true);
            }
        }
        self.queue.get(index)
    }
}

impl<R: Read> Rows<R> {
    pub fn new(input: R) -> Rows<R> {
        Rows {
            lines: Lines::new(input),
            queue: VecDeque::new(),
            has_ended: false,
            error: None,
            gap: 0,
            comment: None,
            last_text: 0,
            last_label: None,
        }
    }

    pub fn next(&mut self) -> Result<Option<Row>> {
        self.get(0);
        match self.queue.pop_front() {
            None => self.error.take().map_or(Ok(None), Err),
            row => Ok(row),
        }
    }

    /// Drops rows that a parser has read.
    pub fn skip(&mut self, count: usize) {
        self.queue.drain(..count);
    }

    /// The error that ended the input, if it comes right after the next `count` rows.
    pub fn error_after(&mut self, count: usize) -> Option<Error> {
        self.error.take_if(|_| self.queue.len() <= count)
    }

    /// Takes the next row if it is a lone number, right below the last.
    pub fn next_if_number(&mut self) -> Option<u32> {
        if self.queue.is_empty()
            && self.gap == 0
            && !self.has_ended
            && let Some(number) = self.lines.next_if_digits()
        {
            self.last_text = self.lines.number;
            return Some(number);
        }
        let row = self.get(0).filter(|row| row.gap == 0)?;
        let &[number] = row.bare_numbers()? else { return None };
        self.skip(1);
        Some(number)
    }

    /// The next line, without its comment.
    fn next_line(&mut self) -> Result<Option<String>> {
        let Some(mut text) = self.lines.next()? else { return Ok(None) };
        if self.lines.number - self.last_text > MAX_IDLE_LINES {
            return Err(refusal(self.lines.number, IDLE));
        }
        let (data, comment) = comments::split(&text);
        if !comment.is_empty() {
            self.comment = label::of_comment(comment).map(Arc::new).or(self.comment.take());
            // Spaces and tabs before a comment are no empty cells.
            text.truncate(if unpadded(data).is_empty() { 0 } else { data.trim_end().len() });
        }
        Ok(Some(text))
    }

    /// Reads a line, or several if a list goes on over them, and queues the rows.
    fn read(&mut self) -> Result {
        let Some(mut text) = self.next_line()? else {
            self.has_ended = true;
            return Ok(());
        };
        let line = self.lines.number;
        if text.bytes().all(|byte| byte == b' ') {
            self.gap += 1;
            return Ok(());
        } else if rules::is_rule(&text) {
            self.push(Row::new(line, Setting::Rule, None, text));
            return Ok(());
        }
        self.last_text = line;

        let body = prefix::label_length(&text);
        if brackets::starts(&text[body..]).next().is_some() {
            self.join_open_list(&mut text, body)?;
            if json::is_json(&text) {
                return self.push_json(&text, line);
            } else if let Some((label, lists)) = labelled_lists(&text, body) {
                let label = self.label(&label);
                self.push_lists(&text, &lists, line, label, None);
                return Ok(());
            }
        }
        let label = self.label(&text[..body]);
        text.drain(..body);
        self.push(Row::new(line, Setting::Line, label, text));
        Ok(())
    }

    fn join_open_list(&mut self, text: &mut String, body: usize) -> Result {
        let first_line = self.lines.number;
        let mut depth = brackets::opened(&text[body..]);
        while depth > 0 {
            let Some(more) = self.next_line()? else {
                return Err(refusal(first_line, "this list has no closing bracket"));
            };
            if text.len() + more.len() > MAX_LINE_BYTES {
                return Err(refusal(first_line, TOO_LONG));
            } else if !more.trim().is_empty() {
                self.last_text = self.lines.number;
            }
            depth += brackets::opened(&more);
            text.extend(["\n", &more]);
        }
        Ok(())
    }

    fn label(&mut self, text: &str) -> Option<Arc<Label>> {
        let text = Some(unpadded(text)).filter(|text| !text.is_empty())?;
        if self.last_label.as_ref().is_none_or(|last| last.text != text) {
            self.last_label = Some(Arc::new(Label::new(text)));
        }
        self.last_label.clone()
    }

    fn push(&mut self, row: Row) {
        self.queue.push_back(Row { gap: take(&mut self.gap), comment: self.comment.take(), ..row });
    }

    fn push_lists(
        &mut self,
        text: &str,
        lists: &Lists,
        first_line: u64,
        label: Option<Arc<Label>>,
        size: Option<usize>,
    ) {
        let setting = if lists.is_nested { Setting::Nested } else { Setting::List };
        let mut place = Place { line: first_line, offset: 0 };
        for list in &lists.rows {
            let inside = &text[list.range.clone()];
            // A lone list begins at its label, and one among others at its first field.
            let indent = inside.len() - inside.trim_start().len();
            let line =
                place.line_at(text, if lists.is_nested { list.range.start + indent } else { 0 });
            let row = Row::new(line, setting, label.clone(), inside.replace('\n', " "));
            self.gap += usize::from(lists.is_nested && list.starts_group);
            self.push(Row { size: size.or(row.size), ..row });
        }
        self.gap += usize::from(lists.is_nested);
    }

    fn push_json(&mut self, text: &str, first_line: u64) -> Result {
        let mut place = Place { line: first_line, offset: 0 };
        for json::Member { key, value, size, goes_on } in json::members(text, first_line)? {
            let line = place.line_at(text, value.as_ptr().addr() - text.as_ptr().addr());
            let label = self.label(key);
            self.gap += usize::from(!goes_on);
            let lists = value.starts_with('[').then(|| brackets::parse(value, 0)).flatten();
            if let Some(lists) = lists.filter(|lists| lists.end == value.len()) {
                self.push_lists(value, &lists, line, label, size);
                continue;
            }
            // A string may hold a whole grid.
            let string = miniserde::json::from_str(value);
            let string: String = string.unwrap_or_else(|_| value.replace('\n', " "));
            let setting = if value.starts_with('{') { Setting::Nested } else { Setting::Line };
            for text in string.lines() {
                let text = text.trim_matches(['{', '}']).into();
                let row = Row::new(line, setting, label.clone(), text);
                self.push(Row { size, may_be_json: true, ..row });
            }
        }
        Ok(())
    }
}

/// The lists in a text, if they are all of its data. The words around them become their label.
fn labelled_lists(text: &str, body: usize) -> Option<(String, Lists)> {
    brackets::starts(&text[body..]).find_map(|start| {
        let (start, before) = (body + start, &text[..body + start]);
        let lists = brackets::parse(text, start)?;
        let after = text[lists.end..].trim_start_matches(|c: char| !c.is_alphanumeric());
        // Words may follow `[1, 3, 0, 2]`, but `Queen (1,2) and queen (2,4)` is a sentence.
        let is_list = text[start..].starts_with('[')
            && after.starts_with(char::is_alphabetic)
            && (lists.is_nested || fields(&text[start..lists.end]).nth(2).is_some());
        (after.is_empty() || is_list).then(|| ([before, after].join(" "), lists))
    })
}

/// Counts the lines of a text up to ever later places.
struct Place {
    line: u64,
    offset: usize,
}

impl Place {
    fn line_at(&mut self, text: &str, offset: usize) -> u64 {
        let passed = &text.as_bytes()[self.offset..offset];
        self.line += memchr::memchr_iter(b'\n', passed).count() as u64;
        self.offset = offset;
        self.line
    }
}
