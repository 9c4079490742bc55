//! Turns the items of a text into whole boards, and holds each to what stands around it: a stated
//! size, a caption, a doubtful title.

use std::collections::VecDeque;

use super::choose::Item;
use super::doubts::{Doubts, Neighbour};
use super::gather::Gatherer;
use super::group::Group;
use super::list::Extent;
use super::named::Notation;
use super::refusal::{Result, cannot_read, refusal};
use super::spellings::attempt::{Context, Entry, Piece};
use super::words::title::{self, Contents};
use crate::board::Error;
use crate::board::square::FileName;

const LONE: &str = "a lone number is no board; if it is a total, put # before it";
const TOO_FEW: &str = "these are too few numbers for a board; mend the line, or put # before it";
const UNLIKE: &str = "this line is unlike those above it; mend it, or put an empty line before it";

#[derive(Default)]
pub struct Assembler {
    pub ready: VecDeque<Entry>,
    pub doubts: Doubts,
    gatherer: Gatherer,
    /// The size that the text has stated, and whether the next board is the first below that.
    stated: Option<usize>,
    is_newly_stated: bool,
    /// The line of a lone number that still needs a board below it.
    caption: Option<u64>,
    last_board: Option<Neighbour>,
}

impl Assembler {
    pub fn push(&mut self, item: Item, context: &Context) -> Result {
        let Item { piece, line, gap, size, label, .. } = item;
        if let Some(label) = label {
            let contents = match (&piece, label.contents) {
                // `A1:` before some squares is their name, and no square itself.
                (Piece::Squares(_), Contents::Name(n)) => Contents::Numbers(n),
                // No label can add a queen to a whole grid or list, unless that is a puzzle.
                (Piece::Boards(_), _) if !context.is_puzzle => Contents::Nothing,
                (_, contents) => contents,
            };
            self.doubts.add(line, &label.text, contents)?;
        }
        let group = Group { line, last_line: line, size, ..Group::default() };
        match piece {
            Piece::Title => self.gatherer.add_title(line),
            Piece::Header => self.gatherer.part(),
            Piece::Size(n) => self.state(n, context)?,
            Piece::Boards(entries) => {
                self.close_above(line, gap, context)?;
                entries.into_iter().try_for_each(|entry| self.emit(entry, size, false, context))?;
            }
            Piece::Numbers { numbers, is_bare } => {
                let largest = numbers.iter().copied().zip(line..).max().unwrap_or_default();
                let last_line = line + numbers.len() as u64 - 1;
                let group = Group { numbers, last_line, largest, starts_bare: is_bare, ..group };
                self.gather(group, gap, context)?;
            }
            Piece::Squares(squares) if squares.named.is_empty() => {}
            Piece::Squares(squares) => {
                let (notation, size) = (Some(squares.notation), squares.size.or(size));
                let starts_bare = squares.is_bare && squares.named.len() == 1;
                let numbers = squares.named.into_flattened();
                let largest = (Extent::of(&numbers).largest, line);
                let group = Group { notation, numbers, largest, size, starts_bare, ..group };
                self.gather(group, gap, context)?;
            }
        }
        Ok(())
    }

    /// At the end of the text.
    pub fn finish(&mut self, context: &Context) -> Result {
        let mut groups = self.gatherer.finish().peekable();
        // One queen is a board if the text has nothing else: `1`, or `b4`.
        let is_all = self.last_board.is_none() && self.caption.is_none();
        while let Some(group) = groups.next() {
            let is_board = group.notation.is_some() || !group.is_short() && !context.is_puzzle;
            if is_all && self.ready.is_empty() && groups.peek().is_none() && is_board {
                self.emit_group(group, context)?;
            } else {
                self.end_group(group, context)?;
            }
        }
        match self.last_board {
            _ if context.is_puzzle => {}
            Some(board) => self.doubts.test(board)?,
            None => self.doubts.test(Neighbour::puzzle(usize::MAX))?,
        }
        self.caption.map_or(Ok(()), |line| Err(refusal(line, LONE)))
    }

    /// Makes the boards above an unreadable line, but for one that the line may be a part of.
    pub fn give_up(&mut self, error: Error, context: &Context) -> Error {
        let Error::Unreadable { line, .. } = error else { return error };
        let is_adjacent = self.gatherer.open().is_some_and(|open| open.last_line + 1 >= line);
        let is_cut = is_adjacent && self.gatherer.is_open_ended();
        let mut groups: Vec<Group> = self.gatherer.finish().collect();
        groups.pop_if(|last| is_cut || last.is_short());
        let made = groups.into_iter().try_for_each(|group| self.end_group(group, context));
        made.err().unwrap_or(error)
    }

    /// In a puzzle, named squares take the place of the board that a caption needs. Right above
    /// unlabelled ones, a number other than the size may be the rest of a square.
    pub fn close_for_squares(
        &mut self,
        is_unlabelled: bool,
        gap: usize,
        context: &Context,
    ) -> Result {
        let is_size = |open: &Group| context.size.is_none_or(|n| open.numbers == [n as u32]);
        if let Some(open) = self.gatherer.open().filter(|open| open.is_caption() && !is_size(open))
            && is_unlabelled
            && gap == 0
            && self.gatherer.is_open_ended()
        {
            return Err(refusal(open.line, LONE));
        }
        self.close(context)?;
        self.caption = None;
        Ok(())
    }

    fn state(&mut self, n: usize, context: &Context) -> Result {
        // The size may come after the queens, as facts come in any order.
        let is_for_the_open_board =
            self.stated.is_none() && self.gatherer.open().is_some_and(Group::is_short);
        if !is_for_the_open_board {
            self.close(context)?;
        }
        (self.stated, self.is_newly_stated) = (Some(n), true);
        self.gatherer.part();
        Ok(())
    }

    fn gather(&mut self, queens: Group, gap: usize, context: &Context) -> Result {
        if self.gatherer.open().is_some_and(|open| open.notation != queens.notation) {
            self.close_above(queens.line, gap, context)?;
        }
        self.gatherer.add(queens, gap).map_or(Ok(()), |ended| self.end_group(ended, context))
    }

    /// Ends the open board because another kind of data begins. Right below queens that stand one
    /// a line, that may be one of their lines with a slip, unless each board has a caption.
    fn close_above(&mut self, line: u64, gap: usize, context: &Context) -> Result {
        let is_over =
            |open: &Group| open.is_caption() || self.caption.is_some() && !open.is_short();
        if gap == 0 && self.gatherer.is_open_ended() && !self.gatherer.open().is_some_and(is_over) {
            return Err(refusal(line, UNLIKE));
        }
        self.close(context)
    }

    fn close(&mut self, context: &Context) -> Result {
        if self.gatherer.open().is_none() {
            return Ok(());
        }
        self.gatherer.finish().try_for_each(|group| self.end_group(group, context))
    }

    /// A group of one queen is no board. It may head the next one.
    fn end_group(&mut self, group: Group, context: &Context) -> Result {
        if group.queens() > 1 {
            return self.emit_group(group, context);
        } else if group.notation == Some(Notation::RankAndFile) {
            let [rank, file] = group.pairs()[0];
            let name = format!("{}{rank}", FileName(file as usize - 1));
            // `x413` is no title, but digits with a slip.
            return match title::judge(&name) {
                Contents::Data => Err(cannot_read(group.line, &name)),
                _ => self.doubts.add(group.line, &name, Contents::Name(rank.max(file) as usize)),
            };
        } else if !group.is_caption() {
            return Err(refusal(group.line, TOO_FEW));
        }
        match self.caption.replace(group.line) {
            Some(earlier) => Err(refusal(earlier, LONE)),
            None => Ok(()),
        }
    }

    fn emit_group(&mut self, group: Group, context: &Context) -> Result {
        let context = &Context { size: context.size.or(group.size).or(self.stated), ..*context };
        let board = group.board(context)?;
        let is_named = group.notation.is_some();
        let entry = Entry { line: group.line, board, blocked: Vec::new(), is_numeric: !is_named };
        self.emit(entry, group.size, is_named, context)
    }

    /// Gives out a board, if it has the size that is stated for it and no doubt concerns it.
    fn emit(
        &mut self,
        entry: Entry,
        size: Option<usize>,
        is_named: bool,
        context: &Context,
    ) -> Result {
        let n = entry.board.n();
        let is_first_below = std::mem::take(&mut self.is_newly_stated);
        let stated = size.or(self.stated.filter(|_| is_first_below));
        if let Some(stated) = stated.filter(|&stated| stated != n && context.size != Some(n)) {
            let reason = format!(
                "this board has n = {n}, but the text states n = {stated}; make them agree"
            );
            return Err(refusal(entry.line, reason));
        }

        let lacks_queens = entry.board.queens().len() < n;
        let board = Neighbour { largest: n + usize::from(is_named), is_named, lacks_queens };
        if !context.is_puzzle {
            // A title between two boards may belong to either.
            self.last_board.iter().chain([&board]).try_for_each(|&it| self.doubts.test(it))?;
            self.doubts.forget_up_to(entry.line);
        }
        self.last_board = Some(board);
        self.caption = None;
        self.ready.push_back(entry);
        Ok(())
    }
}
