//! Layouts that look like one another, and what settles which is meant: the lines around them, a
//! stated size, or a stated format.

use nq_par::board::{Boards, Constraints, InputFormat, Square};

/// `valid 4, invalid 5`, and then any error.
fn verdicts(text: &str, size: Option<usize>, format: Option<InputFormat>) -> String {
    let boards = size.into_iter().fold(Boards::new(text.as_bytes()), Boards::size);
    let boards = format.into_iter().fold(boards, Boards::format);
    let verdict = |board: Result<nq_par::board::Board, _>| match board {
        Ok(board) if board.fault().is_none() => format!("valid {}", board.n()),
        Ok(board) => format!("invalid {}", board.n()),
        Err(error) => format!("{error}"),
    };
    boards.map(verdict).collect::<Vec<_>>().join(", ")
}

#[test]
fn lists_of_several_boards_are_read() {
    for text in [
        "[2 4 1 3; 3 1 4 2]",
        ",0,1,2,3\n0,1,3,0,2\n1,2,0,3,1",
        "id,q1,q2,q3,q4\n1,2,4,1,3\n2,3,1,4,2",
        "Alice\n2413\nBob\n3142",
        "[[[0,1],[1,3],[2,0],[3,2]],[[0,2],[1,0],[2,3],[3,1]]]",
        r#"{"solutions":[[2,4,1,3],[3,1,4,2]],"n":4,"count":2}"#,
        r#"[{"name":"Al","board":".Q..\n...Q\nQ...\n..Q."},{"fen":"2Q1/Q3/3Q/1Q2"}]"#,
        "q =\n[| 0,1,0,0\n | 0,0,0,1\n | 1,0,0,0\n | 0,0,1,0 |];\n------\nq = [3, 1, 4, 2];",
        "4\n1 2\n2 4\n3 1\n4 3\n4\n1 3\n2 1\n3 4\n4 2",
        "Saved 2000-01-01\nTime: 0.001\n2 4 1 3\nVersion: 1.1.1\n3 1 4 2",
    ] {
        assert_eq!(verdicts(text, None, None), "valid 4, valid 4", "{text}");
    }
}

#[test]
fn a_wrapped_list_is_one_board() {
    for text in ["1 5 8 6\n3 7 2 4", "1,5,8,\n6,3,7,\n2,4", "[1] 1 5 8 6 3\n[6] 7 2 4"] {
        assert_eq!(verdicts(text, None, None), "valid 8", "{text}");
        assert_eq!(verdicts(text, Some(8), None), "valid 8", "{text}");
    }
    assert_eq!(verdicts("1 5 8 6\n3 7 2 2", Some(8), None), "invalid 8");
}

#[test]
fn another_layout_gets_no_verdict() {
    for (text, cause) in [
        ("1 2 2 4 3 1 4 3", "may be one board of n = 8, or pairs"),
        ("[2 4 1 3\n 3 1 4 2]", "may be one board of n = 8, or pairs, or several boards"),
        ("1 3 5 2 4\n9 6 8 7", "may be a board, or the start of a list"),
        ("1 5 8 6\n3 7 2 2", "too short for its numbers"),
        ("1,2\n2,4\n3,1\n4,3\n1,3\n2,1\n3,4\n4,2", "or several boards"),
        ("8 0 7 0 0 0 5 0 0", "a list in which 0 is an empty row"),
        ("2;4;1;3;\n1;3;5;2;4", "an empty field"),
        (",,1,2,3\n0,0,1,0,0\n1,0,0,0,1", "an empty field"),
        ("2024-03-01\n2 4 1 3", "cannot read \"2024-03-01\""),
    ] {
        let verdicts = verdicts(text, None, None);
        assert!(verdicts.starts_with("line 1: ") && verdicts.contains(cause), "{text}: {verdicts}");
    }
}

#[test]
fn a_board_in_unknown_signs_is_never_a_title() {
    for rows in [
        "EQEE\nEEEQ",
        "WKWB\nBWBK\nKBWB",
        "-D--\n---D",
        "~*~~\n~~~*",
        "no yes no no",
        ". Dame . .",
        ",Dame,,\n,,,Dame\nDame,,,",
        "F T F F",
        "🟦👸🟦🟦",
        "1#2/3#/#3/2#1",
        "Bob 5147365",
        "3 oops 4 2",
    ] {
        let verdicts = verdicts(&format!("2 4 1 3\n\n{rows}"), None, None);
        assert!(verdicts.starts_with("valid 4, line 3: "), "{rows}: {verdicts}");
    }
}

#[test]
fn the_size_or_the_format_settles_two_readings() {
    use InputFormat::*;
    for (text, size, format, verdict) in [
        ("1 2 4 1 3", 4, Numbered, "valid 4"),
        ("1 2 4 1 3", 5, Columns, "invalid 5"),
        ("1 2 2 4 3 1 4 3", 8, Columns, "invalid 8"),
        ("4\n2\n4\n1\n3", 5, Lines, "invalid 5"),
    ] {
        assert!(verdicts(text, None, None).starts_with("line 1: "), "{text}");
        assert_eq!(verdicts(text, Some(size), None), verdict, "{text}");
        assert_eq!(verdicts(text, None, Some(format)), verdict, "{text}");
    }
    assert_eq!(verdicts("1 2 2 4 3 1 4 3", None, Some(Pairs)), "valid 4");
    assert_eq!(verdicts("0 0 0 1\n0 0 0 2", None, Some(Columns)), "invalid 4, invalid 4");
}

#[test]
fn a_stated_format_reads_its_own_spelling_and_no_other() {
    use InputFormat::*;
    let spellings = [
        (Columns, "3 1 4 2"),
        (Numbered, "7 3 1 4 2"),
        (Lines, "3\n1\n4\n2"),
        (Pairs, "queen(1,3). queen(2,1). queen(3,4). queen(4,2)."),
        (Grid, "..Q.\nQ...\n...Q\n.Q.."),
        (Algebraic, "c4 a3 d2 b1"),
        (Fen, "2Q1/Q3/3Q/1Q2"),
        (Json, r#"{"n":4,"board":["..Q.","Q...","...Q",".Q.."]}"#),
    ];
    let puzzle = Constraints::read("3 1 4 2".as_bytes(), None).unwrap();
    for (format, _) in spellings {
        for (spelling, text) in spellings {
            let text = format!("Mine\n{text}");
            // JSON holds another spelling, here a grid.
            let is_read = spelling == format || (spelling, format) == (Json, Grid);
            let verdicts = verdicts(&text, None, Some(format));
            assert_eq!(verdicts == "valid 4", is_read, "{format}: {text}: {verdicts}");
            if is_read {
                assert_eq!(Constraints::read_as(text.as_bytes(), None, format).unwrap(), puzzle);
            }
        }
    }
}

#[test]
fn loose_numbers_never_become_given_queens() {
    let puzzle = Constraints::new(8).unwrap().place([Square::parse("b4", 8).unwrap()]).unwrap();
    for loose in ["08:05", "1 8", "3, 8", "1: 8", "8 8", "1-8", "1/8", "1 2 8", "8 1 5 2", "92"] {
        for lines in [[loose, "n = 8", "queens: b4"], ["n = 8", "queens: b4", loose]] {
            let text = lines.join("\n");
            let read = Constraints::read(text.as_bytes(), None);
            assert!(read.is_err() || read.is_ok_and(|read| read == puzzle), "{text}");
        }
    }
    for text in [
        "7 1 6 3 5 2 4",
        "5 2 4 1 5",
        "8 3 1 1 2 5 3 8",
        "n = 8\n1 5 8",
        "n = 8\nrow,col,value\n1,8,1\n3,2,0",
    ] {
        assert!(Constraints::read(text.as_bytes(), None).is_err(), "{text}");
    }
}
