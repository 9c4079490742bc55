//! Boards and puzzles are written in every spelling, and then spoiled by one slip. The result must
//! be true to what the file then says, or a refusal that names the line.

mod spellings;

use std::ops::RangeInclusive;

use nq_par::board::{Board, Boards, Constraints, Error, Solve, Square};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use self::spellings::{Fields, Layout, SPELLINGS, Spelling, WORD};

/// What a field may turn into.
const VALUES: [&str; 22] = [
    "0", "1", "2", "3", "4", "5", "7", "9", "", "", "NaN", "NA", "null", "?", "-1", "2.5", "x",
    "Q", "a1", "c3", "#N/A", WORD,
];

/// What people draw in place of `Q`.
const SIGNS: [&str; 10] = ["A", "D", "K", "R", "*", "#", "o", "@", "X", "8"];

#[derive(Clone, Copy, Debug)]
enum Slip {
    ChangeField(&'static str),
    DropField,
    AddField(&'static str),
    DropLine,
    RepeatLine,
    AddLine(&'static str),
    OtherSign(&'static str),
}

fn slips() -> impl Strategy<Value = (Slip, Index, Index)> {
    let slip = prop_oneof![
        4 => select(&VALUES[..]).prop_map(Slip::ChangeField),
        2 => Just(Slip::DropField),
        2 => select(&VALUES[..]).prop_map(Slip::AddField),
        1 => Just(Slip::DropLine),
        1 => Just(Slip::RepeatLine),
        1 => select(&VALUES[..]).prop_map(Slip::AddLine),
        1 => select(&SIGNS[..]).prop_map(Slip::OtherSign),
    ];
    (slip, any::<Index>(), any::<Index>())
}

/// Returns whether the slip can be made in this spelling, as one slip in one board.
fn spoil(
    fields: &mut Fields,
    spelling: &Spelling,
    (slip, line, field): (Slip, Index, Index),
) -> bool {
    let (line, has_lines) = (line.index(fields.len()), fields.len() > 1);
    let field = field.index(fields[line].len());
    match (slip, spelling.layout) {
        // These are no slips, but other ways to name a queen.
        (Slip::AddLine("a1" | "c3"), Layout::Pairs(_))
        | (Slip::AddField("Q") | Slip::ChangeField("Q"), Layout::Chess { .. }) => return false,
        (Slip::ChangeField(value) | Slip::AddField(value), _)
            if spelling.is_packed() && value.len() > 1 =>
        {
            return false;
        }
        (Slip::ChangeField(value), _) => fields[line][field] = value.into(),
        (Slip::DropField, _) => drop(fields[line].remove(field)),
        (Slip::AddField(value), _) => fields[line].insert(field, value.into()),
        (Slip::DropLine, _) if has_lines => drop(fields.remove(line)),
        (Slip::RepeatLine, _) if has_lines => fields.insert(line, fields[line].clone()),

        (Slip::AddLine(value), _) if has_lines => fields.insert(line, vec![value.into()]),
        (Slip::OtherSign(sign), Layout::Grid(queen, _) | Layout::IndexedGrid(queen, _)) => {
            let index = usize::from(matches!(spelling.layout, Layout::IndexedGrid(..)));
            let cells = fields.iter_mut().flat_map(|line| &mut line[index..]);
            cells.filter(|cell| *cell == queen).for_each(|cell| *cell = sign.into());
        }
        _ => return false,
    }
    true
}

/// A puzzle in which all the queens of a solution are given.
fn solved(n: usize, seed: u64) -> Constraints {
    let open = Constraints::new(n).unwrap();
    let solution = Solve::new(&open).seed(seed).run().unwrap().unwrap();
    open.place(solution.queens()).unwrap()
}

fn board_of(puzzle: &Constraints) -> Board {
    Board::new(puzzle.n(), puzzle.queens().to_vec()).unwrap()
}

/// The boards before the first error, and that error.
fn read(text: &str, size: Option<usize>) -> (Vec<Board>, Option<Error>) {
    let boards = Boards::new(text.as_bytes());
    let mut error = None;
    let boards = match size {
        Some(n) => boards.size(n),
        None => boards,
    };
    (boards.filter_map(|board| board.map_err(|it| error = Some(it)).ok()).collect(), error)
}

fn blames(error: &Error, lines: &RangeInclusive<u64>) -> bool {
    matches!(error, Error::Unreadable { line, .. } if lines.contains(line))
}

/// The same text as Windows saves it, and with a spreadsheet's padding and empty rows round it.
fn as_saved(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}{text}\n").replace('\n', "\r\n");
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let framed = format!("sep=;\r\nMy boards;;\r\n;;\r\n{}\r\n;;\r\n", text.replace('\n', "\r\n"));
    [windows.into_bytes(), utf16, framed.into_bytes()]
}

const BOARDS: usize = 4;

proptest! {
    #![proptest_config(crate::seeded(6_000))]

    #[test]
    fn one_slip_changes_the_verdict_on_its_own_board_only(
        spelling in select(&SPELLINGS[..]),
        (n, seed) in (4..=9usize, any::<u32>()),
        (count, victim) in prop_oneof![Just((1, 0)), (Just(BOARDS), 0..BOARDS)],
        is_size_given in any::<bool>(),
        slip in slips(),
    ) {
        let seeds = (u64::from(seed)..).take(count);
        let solutions: Vec<_> = seeds.map(|seed| solved(n, seed)).collect();
        let truth: Vec<Board> = solutions.iter().map(board_of).collect();
        let size = (is_size_given || spelling.layout == Layout::Numbered).then_some(n);
        let numbered = solutions.iter().zip(1..);
        let mut fields: Vec<_> = numbered.map(|(it, serial)| spelling.fields(it, serial)).collect();
        let write = |all: &[Fields]| {
            let boards: Vec<String> = all.iter().map(|fields| spelling.write(fields, n)).collect();
            boards.join(spelling.between_boards)
        };

        let text = write(&fields);
        let (boards, error) = read(&text, size);
        prop_assert!(boards == truth && error.is_none(), "{text}\n{error:?}");

        if !spoil(&mut fields[victim], &spelling, slip) {
            return Ok(());
        }
        let text = write(&fields);
        let (boards, error) = read(&text, size);
        let said = spelling.meaning(&fields[victim], size).map(|(board, _)| board);
        let report = format!("--n {size:?}\n{text}\n{error:?}");

        // The boards above are read as before, unless the slip leaves unclear where they end.
        let (above, rest) = boards.split_at(victim.min(boards.len()));
        prop_assert!(truth.starts_with(above), "{report}");
        let own = match &error {
            None => {
                let below = &truth[victim + 1..];
                prop_assert!(rest.len() > below.len() && rest.ends_with(below), "{report}");
                &rest[..rest.len() - below.len()]
            }
            Some(error) => {
                let lines_up_to = |end| write(&fields[..end]).split('\n').count() as u64;
                let is_from_the_top = victim == 0 || spelling.is_stacked();
                let first = if is_from_the_top { 1 } else { lines_up_to(victim) + 1 };
                let lines = first..=lines_up_to(victim + 1) + 1;
                prop_assert!(blames(error, &lines), "{report}");
                rest
            }
        };
        let is_valid = |it: &Board| it.fault().is_none() && size.is_none_or(|n| n == it.n());
        for board in own.iter().filter(|board| is_valid(board)) {
            prop_assert!(said.as_ref() == Some(board) || *board == truth[victim], "{report}");
        }
        if error.is_none() && said.is_some_and(|said| is_valid(&said)) {
            prop_assert!(own.iter().all(is_valid), "{report}");
        }
    }
}

/// Some queens of a solution, and in a grid some blocked squares. The last row keeps its queen, so
/// that pairs from 1 show where they count from. For pairs from 0, so does the first.
fn partly_solved(spelling: &Spelling, n: usize, seed: u32) -> Constraints {
    let whole = solved(n, seed.into());
    let is_kept =
        |queen: &&Square| [0, n - 1].contains(&queen.row()) || seed >> queen.row() & 1 == 1;
    let some = Constraints::new(n).unwrap().place(whole.queens().iter().filter(is_kept).copied());
    match spelling.layout {
        Layout::Columns(_) | Layout::Numbered | Layout::Lines => whole,
        Layout::Grid("Q", _) | Layout::IndexedGrid("Q", _) => {
            let beside = |queen: &Square| Square::new(queen.row(), (queen.column() + 1) % n);
            some.unwrap().block(whole.queens().iter().step_by(3).map(beside)).unwrap()
        }
        _ => some.unwrap(),
    }
}

proptest! {
    #![proptest_config(crate::seeded(3_000))]

    #[test]
    fn a_spoiled_puzzle_is_what_it_says_or_is_refused(
        spelling in select(&SPELLINGS[..]),
        (n, seed) in (4..=9usize, any::<u32>()),
        slip in slips(),
    ) {
        let puzzle = partly_solved(&spelling, n, seed);
        let mut fields = spelling.fields(&puzzle, 1);
        let text = spelling.write(&fields, n);
        let read = Constraints::read(text.as_bytes(), Some(n));
        prop_assert!(read.as_ref().ok() == Some(&puzzle), "{text}\n{read:?}");

        if !spoil(&mut fields, &spelling, slip) {
            return Ok(());
        }
        let text = spelling.write(&fields, n);
        match Constraints::read(text.as_bytes(), Some(n)) {
            Ok(read) => {
                let said = spelling.meaning(&fields, Some(n));
                let is_said = |(board, blocked): (Board, Vec<Square>)| {
                    let open = Constraints::new(board.n()).unwrap();
                    open.place(board.queens().to_vec()).unwrap().block(blocked).unwrap() == read
                };
                prop_assert!(read == puzzle || said.is_some_and(is_said), "{text}\n{read:?}");
            }
            Err(error) => {
                let lines = 1..=text.split('\n').count() as u64;
                prop_assert!(blames(&error, &lines), "{text}\n{error}");
            }
        }
    }
}

/// Puzzles that label their squares. `@` is a queen, `!` a blocked square and `&` the size.
const LABELLED: [(&str, Layout); 6] = [
    ("n = &\nqueens: @\nblocked: !", Layout::Chess { is_one_line: true }),
    ("size: &\nQueens:\n@\nBlocked:\n!", Layout::Chess { is_one_line: false }),
    ("n = &\nqueens: @\nblocked: !", Layout::Pairs(1)),
    ("letting n = &\nletting given = [@]\nletting blocks = [!]", Layout::Pairs(1)),
    ("n = &;\nqueens = [@];\nblocked = [!];", Layout::Pairs(0)),
    (r#"{"n": &, "queens": [@], "blocked": [!]}"#, Layout::Pairs(0)),
];

proptest! {
    #![proptest_config(crate::seeded(1_500))]

    #[test]
    fn a_spoiled_labelled_puzzle_is_what_it_says_or_is_refused(
        (form, layout) in select(&LABELLED[..]),
        (n, seed) in (4..=9usize, any::<u32>()),
        victim in 0..2usize,
        slip in slips(),
    ) {
        let spelling = Spelling::of_labelled(layout);
        let given = partly_solved(&spelling, n, seed);
        let blocked = partly_solved(&spelling, n, seed.rotate_left(9));
        let mut fields = [&given, &blocked].map(|squares| spelling.fields(squares, 1));
        let write = |[queens, blocked]: &[Fields; 2]| {
            let text = form.replace('&', &n.to_string()).replace('!', &spelling.write(blocked, n));
            text.replace('@', &spelling.write(queens, n))
        };
        let puzzle = given.clone().block(blocked.queens().to_vec()).unwrap();
        let text = write(&fields);
        let read = Constraints::read(text.as_bytes(), None);
        prop_assert!(read.as_ref().ok() == Some(&puzzle), "{text}\n{read:?}");

        if !spoil(&mut fields[victim], &spelling, slip) {
            return Ok(());
        }
        let text = write(&fields);
        let read = match Constraints::read(text.as_bytes(), None) {
            Ok(read) => read,
            Err(error) => {
                prop_assert!(blames(&error, &(1..=text.split('\n').count() as u64)), "{text}");
                return Ok(());
            }
        };
        // All the pairs of a puzzle count from the same number, so they are read together.
        let said = spelling.meaning(&fields.concat(), Some(n)).map(|(board, _)| board);
        let count = spelling.meaning(&fields[0], Some(n + 1)).map(|(it, _)| it.queens().len());
        let is_said = |(all, count): (Board, usize)| {
            let (queens, blocked) = all.queens().split_at(count);
            let open = Constraints::new(n).unwrap();
            open.place(queens.to_vec()).unwrap().block(blocked.to_vec()).unwrap() == read
        };
        prop_assert!(read == puzzle || said.zip(count).is_some_and(is_said), "{text}\n{read:?}");
    }
}

#[test]
fn each_spelling_reads_the_same_as_windows_and_spreadsheets_save_it() {
    for (spelling, n) in SPELLINGS.iter().flat_map(|spelling| [(spelling, 4), (spelling, 9)]) {
        let puzzle = solved(n, 1);
        let text = spelling.write(&spelling.fields(&puzzle, 1), n);
        for saved in as_saved(&text) {
            let boards: Result<Vec<Board>, _> = Boards::new(&saved[..]).size(n).collect();
            assert_eq!(
                boards.map_err(|error| error.to_string()),
                Ok(vec![board_of(&puzzle)]),
                "{text}"
            );
            let read = Constraints::read(&saved[..], Some(n)).map_err(|error| error.to_string());
            assert_eq!(read.as_ref(), Ok(&puzzle), "{text}");
        }
    }
}
