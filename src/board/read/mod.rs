//! Reads boards as people and programs write them, and gives no verdict from a guess.
//!
//! What could be part of a board is either read or named in an error. Each step has one job, and
//! imports only from those above it here:
//!
//! | step | from | to |
//! |---|---|---|
//! | [`layout`] | bytes | rows of text, with comments, labels and brackets taken off |
//! | [`spellings`] | a row, and a look at those below | what each parser makes of it, if anything |
//! | [`leftover`] | a row that no parser takes | a title, or an error |
//! | [`choose`] | the parsers' attempts | the one reading, or an error that names two |
//! | [`gather`] | queens written one by one | a [`group`] for each board |
//! | [`assemble`] | readings and groups | boards that agree with their size and their [`doubts`] |
//! | [`boards`], [`puzzle`] | those, and their [`headings`] | the boards to check, or [`givens`] |
//!
//! They share [`fields`] for numbers and squares, [`signs`] for the cells of a grid, [`list`] and
//! [`named`] for when some queens are one board, and [`words`] for labels and titles.
//!
//! An example: in `Qs = [[1,2], [2,4], [3,1], [4,3]]`, the layout finds the label `Qs =` and four
//! rows of two numbers. The parser of pairs takes each, no other wants it, and the four queens are
//! gathered into one board.
//!
//! To add a spelling, write its parser in `spellings/`, and list it in `choose.rs`.

mod assemble;
mod boards;
mod choose;
mod doubts;

mod fields;
mod gather;
mod givens;
mod group;
mod headings;
mod input_format;
mod layout;
mod leftover;
mod list;
mod named;
mod puzzle;
mod refusal;
mod signs;
mod spellings;
mod words;

pub use boards::Boards;
pub use input_format::InputFormat;
