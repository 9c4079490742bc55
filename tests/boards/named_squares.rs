//! A line that names a square is honoured or refused, whatever its words and wherever it stands.

use nq_par::board::{Constraints, Error, Square};
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Each has one queen, on a1.
const PUZZLES: [&str; 7] = [
    "a1",
    "My puzzle\nqueens: a1",
    "(8, 1)",
    "board(8).\nqueen(8,1).",
    "........\n........\n........\n........\n........\n........\n........\nQ.......",
    "row,column\n8,1",
    "8/8/8/8/8/8/8/Q7 w - - 0 1",
];

/// `@` is the square's name, `&` its file, and `$` its rank. `^` is the row and `~` the column.
const PLACES: [&str; 19] = [
    "@",
    "Q@",
    "D@",
    "& $",
    "&-$",
    "$&",
    "(^, ~)",
    "[^,~]",
    "^ ~",
    "^/~",
    "r^c~",
    "row ^, column ~",
    "column ~ row ^",
    "^th row, ~th column",
    "Zeile ^, Spalte ~",
    "fila ^ columna ~",
    "ligne ^ case ~",
    "строка ^, столбец ~",
    "第^行第~列",
];

const QUEENS: [&str; 14] = [
    "queen on {}",
    "Queen 2: {}",
    "also {}",
    "{} too",
    "and one more at {}.",
    "given = {}",
    "Dame auf {}",
    "reina en {}",
    "la reine est en {}",
    "ферзь на {}",
    "皇后在{}",
    "クイーンは{}です",
    "♛ {}",
    "Step 2: {}",
];

const BLOCKS: [&str; 15] = [
    "blocked: {}",
    "{} is blocked",
    "Blocked squares:\n{}",
    "no queen on {}",
    "not {}",
    "!{}",
    "forbidden {}",
    "holes = [{}]",
    "X: {}",
    "gesperrt: {}",
    "Verboden:\n{}",
    "{} bloqueada",
    "занято {}",
    "禁止{}",
    "# blocked\n{}",
];

proptest! {
    #![proptest_config(crate::seeded(10_000))]

    #[test]
    fn a_named_square_is_honoured_or_the_file_refused(
        puzzle in select(&PUZZLES[..]),
        (is_blocked, words) in prop_oneof![
            (Just(false), select(&QUEENS[..])),
            (Just(true), select(&BLOCKS[..])),
        ],
        place in select(&PLACES[..]),
        (row, column) in (0..7usize, 0..8usize),
        at in any::<Index>(),
        is_upper_case in any::<bool>(),
    ) {
        let square = Square::new(row, column);
        let name = square.name(8).to_string();
        let spell = |mark: char| match mark {
            '@' => name.clone(),
            '&' => name[..1].into(),
            '$' => name[1..].into(),
            '^' => (row + 1).to_string(),
            '~' => (column + 1).to_string(),
            _ => mark.into(),
        };
        let line = words.replace("{}", &place.chars().map(spell).collect::<String>());
        let line = if is_upper_case { line.to_uppercase() } else { line };
        let mut lines: Vec<&str> = puzzle.lines().collect();
        lines.insert(at.index(lines.len() + 1), &line);
        let text = lines.join("\n");

        match Constraints::read(text.as_bytes(), Some(8)) {
            Ok(read) => {
                let (named, other) = (read.blocked(), read.queens());
                let (named, other) = if is_blocked { (named, other) } else { (other, named) };
                prop_assert!(named.contains(&square) && !other.contains(&square), "{text}");
            }
            Err(error) => prop_assert!(matches!(error, Error::Unreadable { .. }), "{text}"),
        }
    }
}

#[test]
fn the_puzzles_alone_are_read() {
    let expected = Constraints::new(8).unwrap().place([Square::new(7, 0)]).unwrap();
    for puzzle in PUZZLES {
        assert_eq!(Constraints::read(puzzle.as_bytes(), Some(8)).unwrap(), expected, "{puzzle}");
    }
}
