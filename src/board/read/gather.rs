//! Makes boards of queens that are written one by one: a column a line, pairs, or squares' names.
//!
//! Nothing says how many queens to expect, and an empty line may be a stray one. So the queens come
//! in paragraphs, and a paragraph begins a new board only if it goes over the same ground again:
//!
//! ```text
//! b4 d3 a2 c1         b4 d3
//! c4 a3 d2 b1         a2 c1
//! two boards          one board
//! ```
//!
//! A line with several queens is a paragraph of its own.

use std::mem::take;

use super::group::Group;
use super::list::SMALLEST;

/// Below a board that lacks queens, fewer than this belong to it, whatever rows they are in.
const FEWEST: usize = 3;

/// The board that is being gathered, and the paragraph after it.
#[derive(Default)]
pub struct Gatherer {
    board: Group,
    /// The keys of the board, as far as they have been needed, and of how many of its queens.
    taken: Vec<bool>,
    marked: usize,
    paragraph: Group,
    /// Whether the last line had several queens.
    is_parted: bool,
    /// The smallest gap between two lines. In a double-spaced file, only a wider one parts boards.
    spacing: Option<usize>,
    title: Option<u64>,
}

impl Gatherer {
    /// The last queens that were added, if they have not been given out.
    pub fn open(&self) -> Option<&Group> {
        Some(&self.paragraph).filter(|paragraph| !paragraph.numbers.is_empty())
    }

    /// Whether a line right below the last queens would be in their paragraph.
    pub fn is_open_ended(&self) -> bool {
        self.open().is_some() && !self.is_parted
    }

    pub fn add_title(&mut self, line: u64) {
        self.title = self.open().and(self.title.or(Some(line)));
        self.is_parted = true;
    }

    pub fn part(&mut self) {
        self.is_parted = true;
    }

    /// Adds queens of the open kind, below a gap of so many lines. Returns a board that has proved
    /// to be over.
    pub fn add(&mut self, queens: Group, gap: usize) -> Option<Group> {
        let is_line_of_several = queens.queens() > 1 && queens.line == queens.last_line;
        let mut ended = None;
        if self.open().is_some() {
            if self.is_parted || is_line_of_several || gap > self.spacing.unwrap_or(0) {
                ended = self.end_paragraph();
            }
            self.spacing = Some(self.spacing.map_or(gap, |spacing| spacing.min(gap)));
        }
        if queens.last_line > queens.line {
            self.spacing = Some(0);
        }
        self.is_parted = is_line_of_several;
        self.paragraph.append(Group { title: self.title.take(), ..queens });
        ended
    }

    /// The one or two groups that are still open.
    pub fn finish(&mut self) -> impl Iterator<Item = Group> + use<> {
        let ended = self.open().is_some().then(|| self.end_paragraph()).flatten();
        let last = take(self).board;
        ended.into_iter().chain(Some(last).filter(|last| !last.numbers.is_empty()))
    }

    fn end_paragraph(&mut self) -> Option<Group> {
        let paragraph = take(&mut self.paragraph);
        if self.board.numbers.is_empty() || !self.is_new_board(&paragraph) {
            self.board.append(paragraph);
            return None;
        }
        self.taken.clear();
        self.marked = 0;
        Some(std::mem::replace(&mut self.board, Group { title: None, ..paragraph }))
    }

    fn is_new_board(&mut self, paragraph: &Group) -> bool {
        for key in self.board.keys().skip(self.marked) {
            if key >= self.taken.len() {
                self.taken.resize(key + 1, false);
            }
            self.taken[key] = true;
        }
        self.marked = self.board.queens();
        let repeated = paragraph.keys().filter(|&key| self.taken.get(key) == Some(&true)).count();
        let is_complete = self.marked >= SMALLEST && self.marked >= self.board.largest.0 as usize;
        2 * repeated > paragraph.queens().min(self.marked)
            && (is_complete || paragraph.queens() >= FEWEST)
    }
}
