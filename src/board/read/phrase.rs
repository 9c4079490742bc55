//! Queens told in words, as programs print them: `Queen 1 is at row 1, column 5`, `q[0] = 4`,
//! `{"row": 0, "col": 4}`. Any word that is not listed here makes the line a title.

use super::words;

const FILLERS: [&str; 9] = ["a", "and", "at", "in", "is", "on", "place", "placed", "position"];

#[derive(Clone, Copy)]
enum Token {
    Queen,
    Row,
    Column,
    Number(u32),
}

/// The row and the column of each queen that `text` tells of.
pub(super) fn queens(text: &str) -> Option<Vec<[u32; 2]>> {
    use Token::{Column, Number, Queen, Row};
    let tokens = tokens(text)?;
    let named = match tokens[..] {
        [Queen | Row, Number(row), Number(column)]
        | [Queen, Number(row), Column, Number(column)]
        | [Queen, Number(_), Number(row), Number(column)] => return Some(vec![[row, column]]),
        [Queen, Number(_), ref rest @ ..] | [Queen, ref rest @ ..] | ref rest => rest,
    };
    let queen = |four: &[Token]| match *four {
        [Row, Number(row), Column, Number(column)] | [Column, Number(column), Row, Number(row)] => {
            Some([row, column])
        }
        _ => None,
    };
    named.chunks(4).map(queen).collect::<Option<Vec<_>>>().filter(|queens| !queens.is_empty())
}

fn tokens(text: &str) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    // Signs and points stay with their digits, so that `-1` and `1.5` are no column.
    let parts = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '.');
    for part in parts.filter(|part| !matches!(*part, "" | "-")) {
        let (letters, digits) =
            part.split_at(part.find(|c: char| !c.is_alphabetic()).unwrap_or(part.len()));
        match &*letters.to_lowercase() {
            "q" | "queen" | "queens" => tokens.push(Token::Queen),
            "r" | "row" => tokens.push(Token::Row),
            "c" | "col" | "column" => tokens.push(Token::Column),
            word if word.is_empty() || FILLERS.contains(&word) => {}
            _ => return None,
        }
        if !digits.is_empty() {
            tokens.push(Token::Number(words::number(digits)?));
        }
    }
    Some(tokens)
}
