//! One parser for each spelling. Each file begins with its grammar and examples.
//!
//! A parser sees a row and may look at those below. It reads them, declines them, or says where
//! they break its grammar. It never mends a field, and it knows of no other parser.

pub mod attempt;
pub mod chess;
pub mod columns;
pub mod digits;
mod drawing;
pub mod facts;
pub mod fen;
pub mod grid;
pub mod grid_in_a_line;
mod grid_row;
pub mod header;
pub mod lines;
pub mod numbered;
pub mod pairs;
mod ruler;
pub mod sentences;
pub mod table;
