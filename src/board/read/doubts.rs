//! Titles that may name a square, until the board beside them shows whether they can.
//!
//! `Room B12` names no square of an 8 x 8 board. `Übung 3, Aufgabe 2` may, but it cannot be a part
//! of a grid or a list, only of a board whose queens are named one by one.

use super::fields::fields;
use super::list::SMALLEST;
use super::refusal::Result;
use super::words::title::{Contents, may_name_a_square};

/// What matters here of a board.
#[derive(Clone, Copy)]
pub struct Neighbour {
    /// The largest size that it may have. One more named queen may add a row.
    pub largest: usize,
    /// Whether its queens are named one by one, so that any line may name one more.
    pub is_named: bool,
    pub lacks_queens: bool,
}

impl Neighbour {
    /// A puzzle may have any number of squares, so nothing would show that one was missed.
    pub fn puzzle(n: usize) -> Neighbour {
        Neighbour { largest: n, is_named: true, lacks_queens: true }
    }
}

struct Doubt {
    line: u64,
    text: String,
    contents: Contents,
}

#[derive(Default)]
pub struct Doubts {
    /// Those that have not met the board below them.
    open: Vec<Doubt>,
}

impl Doubts {
    pub fn add(&mut self, line: u64, text: &str, contents: Contents) -> Result {
        if contents == Contents::Nothing {
            return Ok(());
        }
        self.open.push(Doubt { line, text: text.into(), contents });

        // Several lines alike may be a whole board, in words that are not known.
        let is_alike = |doubt: &Doubt| first_word(&doubt.text) == first_word(text);
        match self.open.last_chunk::<SMALLEST>() {
            Some(last) if last.iter().all(is_alike) => {
                Err(may_name_a_square(last[0].line, &last[0].text))
            }
            _ => Ok(()),
        }
    }

    /// Refuses an open doubt that may concern this board.
    pub fn test(&self, board: Neighbour) -> Result {
        let may_be_part = |doubt: &&Doubt| {
            doubt.contents.may_concern(board.largest)
                && match doubt.contents {
                    Contents::Numbers(_) => board.is_named || board.lacks_queens,
                    Contents::Hint => board.lacks_queens,
                    _ => true,
                }
        };
        self.open
            .iter()
            .find(may_be_part)
            .map_or(Ok(()), |it| Err(may_name_a_square(it.line, &it.text)))
    }

    /// Forgets those that have now met the board below them.
    pub fn forget_up_to(&mut self, line: u64) {
        self.open.retain(|doubt| doubt.line > line);
    }
}

fn first_word(text: &str) -> Option<&str> {
    fields(text).next()?.split(' ').next()
}
