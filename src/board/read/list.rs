//! When a list of numbers is one board.
//!
//! A list that fits a board but repeats a column may be a wrong board, or another layout: pairs
//! in one flat list, several boards, a row of a matrix. It is a board only if it is plainly meant
//! as one. Otherwise "invalid" would be the verdict on a board that nobody wrote.

use super::refusal::{Result, refusal};
use crate::board::{BitSet, Board, MAX_SIZE, Square};

/// The smallest board that has a solution, other than n = 1. Fewer numbers may be anything.
pub const SMALLEST: usize = 4;

/// What some numbers show of their board. They count from 0 if there is a 0 among them.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub largest: u32,
    pub has_zero: bool,
}

impl Extent {
    pub fn of(numbers: &[u32]) -> Extent {
        let largest = numbers.iter().copied().max().unwrap_or(0);
        Extent { largest, has_zero: numbers.contains(&0) }
    }

    /// The size of the smallest board that holds them.
    pub fn side(self) -> usize {
        self.largest as usize + usize::from(self.has_zero)
    }

    /// A row or a column as the library counts it, from 0.
    pub fn index(self, number: u32) -> usize {
        number as usize - usize::from(!self.has_zero)
    }

    /// Refuses numbers that are off an n x n board.
    pub fn fit(self, n: usize, line: u64) -> Result {
        let largest = self.largest;
        if self.side().max(n) > MAX_SIZE {
            Err(refusal(line, format_args!("a board goes up to n = {MAX_SIZE}")))
        } else if largest as usize > n {
            Err(refusal(line, format_args!("row or column {largest} is off the {n} x {n} board")))
        } else if self.side() > n {
            Err(refusal(line, format_args!("both 0 and {n} appear; count from 0 or from 1")))
        } else {
            Ok(())
        }
    }
}

/// Whether each number is a column of a board with as many rows as there are numbers.
pub fn fits(list: &[u32]) -> bool {
    Extent::of(list).side() <= list.len()
}

/// Whether the list has each of its board's columns once.
pub fn is_permutation(list: &[u32]) -> bool {
    if Extent::of(list).side() != list.len() {
        return false;
    }
    let mut seen = BitSet::new(list.len() + 1);
    list.iter().all(|&column| seen.insert(column as usize))
}

pub fn is_solution(list: &[u32]) -> bool {
    let board = || columns(list, Extent::of(list), list.len(), 0);
    is_permutation(list) && board().is_ok_and(|board| board.fault().is_none())
}

/// The digits of a text that has nothing else, such as `15863724`.
pub fn packed(text: &str) -> Option<Vec<u32>> {
    let is_packed = text.len() <= 10 && text.bytes().all(|byte| byte.is_ascii_digit());
    is_packed.then(|| text.bytes().map(|digit| u32::from(digit - b'0')).collect())
}

/// Whether some digits are a board's columns, but for one slip at most. A year is not.
pub fn is_like_a_packed_board(text: &str) -> bool {
    let Some(mut list) = packed(text).filter(|list| list.len() >= SMALLEST && fits(list)) else {
        return false;
    };
    list.sort_unstable();
    list.dedup();
    list.len() + 1 >= text.len() && !is_year(text)
}

pub fn is_year(text: &str) -> bool {
    text.len() == 4 && (text.starts_with("19") || text.starts_with("20"))
}

/// What is known of a list, beyond its numbers.
#[derive(Clone, Copy)]
pub struct Evidence {
    /// The size that the caller or the text states.
    pub size: Option<usize>,
    /// The caller, a label or a serial number says that these are one board's columns.
    pub is_declared: bool,
    /// The list above it was a board of the same length.
    pub is_like_the_last: bool,
    /// The queens are to be given queens. Nothing would show a misreading then, but a count of 0.
    pub is_puzzle: bool,
}

/// The board that a list is plainly meant as.
pub fn board(list: &[u32], line: u64, evidence: Evidence) -> Result<Board> {
    // A list that is too short for its own numbers, but not for the stated size, lacks rows.
    let extent = Extent::of(list);
    let side = extent.side();
    let n = evidence.size.filter(|&n| list.len() < side && side <= n).unwrap_or(list.len());
    let board = columns(list, extent, n, line)?;
    if evidence.is_declared {
        return Ok(board);
    }

    let doubt = if evidence.is_puzzle {
        doubt_in_a_puzzle(list, &board)
    } else {
        other_layout(list, side, evidence)
    };
    match doubt {
        None => Ok(board),
        Some(doubt) => Err(refusal(line, doubt)),
    }
}

/// The n x n board whose top rows have their queens in these columns.
fn columns(list: &[u32], extent: Extent, n: usize, line: u64) -> Result<Board> {
    extent.fit(n, line)?;
    let square = |(row, &column)| Square::new(row, extent.index(column));
    Ok(Board { n, queens: list.iter().enumerate().map(square).collect() })
}

fn other_layout(list: &[u32], side: usize, evidence: Evidence) -> Option<String> {
    let length = list.len();
    if evidence.size == Some(length) || list.iter().all(|&number| number == list[0]) {
        return None;
    }
    let zeros = list.iter().filter(|&&number| number == 0).count();
    let (layout, remedy) = if 2 * zeros > length {
        ("a part of a matrix, or a list in which 0 is an empty row", "name the squares, as in b4")
    } else if length > SMALLEST + 1 && 3 * side <= 2 * length && !evidence.is_like_the_last {
        // Pairs and several boards use half as many columns as they have numbers, or fewer.
        ("pairs, or several boards", "write (1, 2), or part the boards")
    } else {
        return None;
    };
    Some(format!(
        "these numbers may be one board of n = {length}, or {layout}; \
         give --n {length} for the first, or else {remedy}"
    ))
}

fn doubt_in_a_puzzle(list: &[u32], board: &Board) -> Option<String> {
    board.fault()?;
    let may_be_size_and_pairs = list.len() % 2 == 1 && list[0] as usize == list.len();
    let doubt = if list.contains(&0) {
        "0 may be the first column or an empty row"
    } else if may_be_size_and_pairs || !is_permutation(list) {
        "these numbers may be each row's column, or a size and pairs"
    } else {
        return None;
    };
    Some(format!("{doubt}; name the squares, such as b4, or give the --input-format"))
}
