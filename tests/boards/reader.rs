//! The reader takes boards as people write them, and names the line of what it cannot take.

use std::io::{self, Read};
use std::{fs, path::Path};

use nq_par::board::{Board, Boards, Constraints, Error, Format, Method, Solutions, Solve, Square};
use proptest::prelude::*;

const EIGHT: [usize; 8] = [0, 4, 7, 5, 2, 6, 1, 3];
const FOUR: [usize; 4] = [1, 3, 0, 2];
const MIRRORED_FOUR: [usize; 4] = [2, 0, 3, 1];

/// More ways to write [`FOUR`].
const SPELLINGS: &[&str] = &[
    "2,4,1,3,,,",
    "2\t4\t1\t3",
    "2 | 4 | 1 | 3",
    "2-4-1-3",
    "2413",
    "1302",
    "02 04 01 03",
    "2.0, 4.0, 1.0, 3.0",
    "\"2\",\"4\",\"1\",\"3\"",
    "2\u{a0}4\u{a0}1\u{a0}3",
    "(2, 4, 1, 3)",
    "{2; 4; 1; 3}",
    "<2, 4, 1, 3>",
    "[1] 2 4 1 3",
    "CS101\n2 4 1 3",
    "2 4 1 3  # mine",
    "// n = 4\n2 4 1 3 // mine",
    "4\n2 4 1 3",
    "1. 2 4 1 3",
    "1) [1, 3, 0, 2]",
    "Solution #1: 2 4 1 3",
    "4 queens, 2 solutions\nExported 2024-03-01 12:30:00\n=======\n2 4 1 3\nTotal: 1",
    "Sheet1\n\ncol1,col2,col3,col4\n2,4,1,3",
    "queens = [1, 3, 0, 2];",
    "array([1, 3, 0, 2], dtype=int8)",
    "[1 3\n 0 2]",
    r#"{"valid": true, "n": 4, "columns": [2, 4, 1, 3], "seed": 5}"#,
    "{\n  \"n\": 4,\n  \"columns\": [\n    2,\n    4,\n    1,\n    3\n  ]\n}",
    "column\n2\n4\n\n1\n3",
    "2,\n4,\n1,\n3,",
    "1 2\n2 4\n3 1\n4 3",
    "3,2\n0,1\n2,0\n1,3",
    "col,row\n2,1\n4,2\n1,3\n3,4",
    ",row,column\n0,1,2\n1,2,4\n2,3,1\n3,4,3",
    "   row  col\n0    1    2\n1    2    4\n2    3    1\n3    4    3",
    "id;note;Column;Row\n1;\"a; b\";2;1\n2;;4;2\n3;ok;1;3\n4;7;3;4\nTotal;;10;10",
    "| col | row |\n|-----|-----|\n| 2 | 1 |\n| 4 | 2 |\n| 1 | 3 |\n| 3 | 4 |",
    "[(0, 1), (1, 3), (2, 0), (3, 2)]",
    "[\n [\n  1,\n  2\n ],\n [\n  2,\n  4\n ],\n [\n  3,\n  1\n ],\n [\n  4,\n  3\n ]\n]",
    "{0: 1, 1: 3, 2: 0, 3: 2}",
    "1,2 2,4 3,1 4,3",
    "1: 2\n2: 4\n3: 1\n4: 3",
    "1 -> 2\n2 -> 4\n3 -> 1\n4 -> 3",
    "Row 1: 2\nRow 2: 4\nRow 3: 1\nRow 4: 3",
    "r1c2\nr=2, c=4\nr 3 c 1\nc 3 r 4",
    "Q1: 2\nQ2: 4\nQ3: 1\nQ4: 3",
    "q[0] = 1\nq[1] = 3\nq[2] = 0\nq[3] = 2",
    "Queen 1: (0, 1)\nQueen 2: (1, 3)\nQueen 3: (2, 0)\nQueen 4: (3, 2)",
    "Queen 1 is at row 1, column 2.\nRow 2, Col 4\ncolumn 1, row 3\nQueen at row 4 and column 3",
    r#"[{"row":0,"col":1},{"row":1,"col":3},{"row":2,"col":0},{"row":3,"col":2}]"#,
    "B4, D3, A2, C1.",
    "♛a2 ♛b4\n♛c1 ♛d3",
    "b4\nd3\na2\nc1",
    "[FEN \"1Q2/3Q/Q3/2Q1 w - - 0 1\"]",
    "4 x 4\n·♛··\n···♛\n♛···\n··♛·",
    "_ Q _ _\n_ _ _ Q\nQ _ _ _\n_ _ Q _",
    "# Q # #\n# # # Q\nQ # # #\n# # Q #",
    "*Q**\n***Q\nQ***\n**Q*",
    "XQXX\nXXXQ\nQXXX\nXXQX",
    ".Q..\n…Q\nQ…\n..Q.",
    ". 1 . .\n. . . 1\n1 . . .\n. . 1 .",
    ".Q.. ...Q Q... ..Q.",
    ".Q../...Q/Q.../..Q.",
    "[\n  \".Q..\",\n  \"...Q\",\n  \"Q...\",\n  \"..Q.\"\n]",
    "[['.','Q','.','.'],['.','.','.','Q'],['Q','.','.','.'],['.','.','Q','.']]",
    "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
    ",Q,,\n,,,Q\nQ,,,\n,,Q,",
    "\tQ\t\t\n\t\t\tQ\nQ\t\t\t\n\t\tQ\t",
    "0100\n0001\n1000\n0010",
    "4\n0100\n0001\n1000\n0010",
    "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
    "[0 1 0 0; 0 0 0 1; 1 0 0 0; 0 0 1 0]",
    "1 2 3 4\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
    "4 . Q . . 4\n3 . . . Q 3\n2 Q . . . 2\n1 . . Q . 1\n  a b c d",
    "  0 1 2 3\n0 . Q . .\n1 . . . Q\n2 Q . . .\n3 . . Q .\n  0 1 2 3",
    "+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | |Q|\n|Q| | | |\n| | |Q| |\n+-+-+-+-+",
    "| a | b | c | d |\n|---|---|---|---|\n|.|Q|.|.|\n|.|.|.|Q|\n|Q|.|.|.|\n|.|.|Q|.|",
    "Solving...\nAnswer: 1\nqueen(1,2) queen(2,4) queen(3,1) queen(4,3)\nSATISFIABLE\n\nModels : 1+\n\
     Time : 0.003s (Solving: 0.00s 1st Model: 0.00s Unsat: 0.00s)",
    "clingo version 5.4.0\nReading from queens.lp\nq(4,3) q(1,2) q(2,4) q(3,1)",
    "n(4).\nqueen(1, 2). % first\nqueen(2, 4).\nqueen(3, 1).\nqueen(4, 3).",
    "?- queens(4, Qs).\nQs = [2, 4, 1, 3] ;\nfalse.",
    "N = 4,\nQs = [2, 4, 1, 3] .",
    "| ?- queens(4,Q).\n\nQ = [2,4,1,3] ? ;\n\nyes",
    "S = [1/2, 2/4, 3/1, 4/3].",
    "Qs = [1-2, 2-4, 3-1, 4-3].",
    "Qs = [q(1, 2), q(2, 4), q(3, 1), q(4, 3)].",
    "[2, 4, 1, 3].",
    "q = array1d(1..4, [2, 4, 1, 3]);\n----------",
    "Qs = [[1,2],\n[2,4],\n[3,1],\n[4,3]]",
    "2.000000000000000000e+00\n4.000000000000000000e+00\n1.000000000000000000e+00\n3.0e+00",
    "[[False  True False False]\n [False False False  True]\n [ True False False False]\n \
     [False False  True False]]",
    "array([[0., 1.,\n 0., 0.],\n [0., 0.,\n 0., 1.],\n [1., 0.,\n 0., 0.],\n [0., 0.,\n 1., 0.]], \
     dtype=float32)",
    ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0",
    ",1,2,3,4\n1,0.0,1.0,0.0,0.0\n2,0.0,0.0,0.0,1.0\n3,1.0,0.0,0.0,0.0\n4,0.0,0.0,1.0,0.0",
    "0,1,2,3\nFalse,True,False,False\nFalse,False,False,True\nTrue,False,False,False\n\
     False,False,True,False",
    "0 0 1 0 0\n1 0 0 0 1\n2 1 0 0 0\n3 0 0 1 0\n\n[4 rows x 4 columns]",
    "   a  b  c  d\n4  0  1  0  0\n3  0  0  0  1\n2  1  0  0  0\n1  0  0  1  0",
    ",0,1,2,3\n0,,Q,,\n1,,,,Q\n2,Q,,,\n3,,,Q,",
    "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1,0,0\n\"2\",0,0,0,1\n\"3\",1,0,0,0\n\"4\",0,0,1,0",
    "     [,1] [,2] [,3] [,4]\n[1,] 0 1 0 0\n[2,] 0 0 0 1\n[3,] 1 0 0 0\n[4,] 0 0 1 0",
    "Row 1: . Q . .\nRow 2: . . . Q\nRow 3: Q . . .\nRow 4: . . Q .",
    "1: . Q . .\n2: . . . Q\n3: Q . . .\n4: . . Q .",
    "4 4\n.Q..\n...Q\nQ...\n..Q.",
    "Übung 3, Aufgabe 2\n2 4 1 3\nNodes: 14,772,512",
    "1. 2 4 1 3.",
    "2 - 4 - 1 - 3",
    "2E+00,4E+00,1E+00,3E+00",
    "0,0;1,0;0,0;0,0\n0,0;0,0;0,0;1,0\n1,0;0,0;0,0;0,0\n0,0;0,0;1,0;0,0",
    "rank,0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0",
    "┌───┐\n4 │ │♕│ │ │\n3 │ │ │ │♕│\n2 │♕│ │ │ │\n1 │ │ │♕│ │\n└───┘",
];

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Board>, Error> {
    Boards::new(bytes.as_ref()).collect()
}

/// The columns of each board, or the error as text.
fn columns(bytes: impl AsRef<[u8]>) -> Result<Vec<Vec<usize>>, String> {
    let boards = read(bytes).map_err(|error| error.to_string())?;
    Ok(boards.iter().map(|board| board.columns().unwrap_or_default()).collect())
}

fn samples() -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/boards/samples");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some());
    paths.sort();
    assert_eq!(paths.len(), 12);
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// The same text as other systems and editors would save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}").encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        text.to_string(),
        text.replace('\n', "\r"),
        text.replace('\n', "\r\r\n"),
        text.replace('\n', "  \n"),
        format!("\u{feff}{windows}\r\n\r\n\u{1a}"),
        format!("My board,,,\n,,,\n# as handed in\n\n{text}\n,,,\nThe end\n"),
    ];
    let latin_title = [b"R\xe9sultat\r\n", windows.as_bytes()].concat();
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin_title];
    texts.into_iter().map(String::into_bytes).chain(encoded).collect()
}

fn assert_all_read_as(texts: impl Iterator<Item = String>, expected: &[usize]) {
    let misread: Vec<_> = texts
        .filter_map(|text| {
            let mut readings = as_saved(&text).into_iter().map(columns).enumerate();
            Some((readings.find(|(_, boards)| *boards != Ok(vec![expected.to_vec()]))?, text))
        })
        .collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn each_sample_file_is_the_same_board_however_it_is_saved() {
    for sample in samples() {
        assert_eq!(columns(&sample), Ok(vec![EIGHT.to_vec()]));
    }
    let texts = samples().into_iter().filter_map(|sample| String::from_utf8(sample).ok());
    assert_all_read_as(texts.map(|text| text.replace(['\r', '\u{feff}'], "")), &EIGHT);
}

#[test]
fn other_spellings_are_the_same_board_however_they_are_saved() {
    assert_all_read_as(SPELLINGS.iter().map(|text| text.to_string()), &FOUR);
}

#[test]
fn input_that_trickles_in_reads_the_same() {
    struct Trickle<'a>(&'a [u8]);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.by_ref().take(1).read(buffer)
        }
    }
    for sample in samples() {
        let boards: Vec<_> = Boards::new(Trickle(&sample)).map(|b| b.unwrap().columns()).collect();
        assert_eq!(boards, [Some(EIGHT.to_vec())]);
    }
}

#[test]
fn several_boards_are_told_apart() {
    for text in [
        "2413\n3142",
        "[[1,3,0,2],[2,0,3,1]]",
        "2\n4\n1\n3\n\n3\n1\n4\n2",
        "2\n\n4\n\n1\n\n3\n\n\n3\n\n1\n\n4\n\n2",
        "(1,2) (2,4) (3,1) (4,3)\n(1,3) (2,1) (3,4) (4,2)",
        "First\n1,2\n2,4\n3,1\n4,3\nSecond\n1,3\n2,1\n3,4\n4,2",
        ".Q..\n...Q\nQ...\n..Q.\n..Q.\nQ...\n...Q\n.Q..",
        r#"[[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]"#,
        "b4 d3 a2 c1\n3 1 4 2",
    ] {
        assert_eq!(columns(text), Ok(vec![FOUR.to_vec(), MIRRORED_FOUR.to_vec()]), "{text}");
    }
    // The first five rows would be a whole board too.
    let nine = columns("1\n3\n5\n2\n4\n\n9\n6\n8\n7").unwrap();
    assert_eq!(nine, [[0, 2, 4, 1, 3, 8, 5, 7, 6]]);
}

#[test]
fn a_line_that_waits_for_the_next_is_still_one_board() {
    // These may also be the header and the numbered rows of a matrix.
    let lists = vec![vec![0, 1, 2], vec![2, 0, 1], vec![2, 1, 0]];
    assert_eq!(columns("0 1 2\n2 0 1\n2 1 0"), Ok(lists));
    // These may also be the columns of a large board.
    assert_eq!(columns("Übung 3, Aufgabe 2\n2413\n".repeat(5)), Ok(vec![FOUR.to_vec(); 5]));
}

#[test]
fn every_text_format_reads_back() {
    let mut solutions: Vec<_> = Solutions::new(&Constraints::new(7).unwrap()).unwrap().collect();
    for n in (4..=60).chain([500]) {
        let open = Constraints::new(n).unwrap();
        solutions.extend(Solve::new(&open).method(Method::Formula).run().unwrap());
        solutions.extend(Solve::new(&open).seed(1).run().unwrap());
    }
    let expected: Vec<Vec<usize>> = solutions.iter().map(|one| one.columns().collect()).collect();
    for format in [Format::Columns, Format::Lines, Format::Grid, Format::Algebraic, Format::Json] {
        let mut all = Vec::new();
        for (solution, expected) in solutions.iter().zip(&expected) {
            let mut text = Vec::new();
            format.write(solution, &mut text).unwrap();
            assert_eq!(columns(&text), Ok(vec![expected.clone()]), "{format:?}");
            all.extend(text.iter().chain(format.separator().as_bytes()));
        }
        assert!(columns(all).unwrap() == expected, "{format:?}");

        let mut smallest = Vec::new();
        let one_queen = Solve::new(&Constraints::new(1).unwrap()).run().unwrap().unwrap();
        format.write(&one_queen, &mut smallest).unwrap();
        assert_eq!(columns(smallest), Ok(vec![vec![0]]), "{format:?}");
    }
}

#[test]
fn a_long_list_may_begin_with_what_looks_like_a_packed_board() {
    for first in [1000, 2413] {
        let list: Vec<usize> = (first..=3000).chain(1..first).collect();
        let text: String = list.iter().map(|column| format!("{column}\n")).collect();
        assert_eq!(columns(text), Ok(vec![list.iter().map(|column| column - 1).collect()]));
    }
}

#[test]
fn wrong_boards_are_read_and_fail_their_check() {
    for (text, fault) in [
        ("1 2 3 4", "share a diagonal"),
        ("4 3 2 1", "share a diagonal"),
        ("1 1 1 1", "share a column"),
        ("2 4 2 3", "b4 (row 1, column 2) and b2 (row 3, column 2) share a column"),
        ("a1 a2 a3 a4", "share a column"),
        ("b4 d3 c1", "row 3 has no queen"),
        ("1,2\n2,4\n4,3", "row 3 has no queen"),
        (".Q..\n...Q\n....\n..Q.", "row 3 has no queen"),
        ("-Q--\n---Q\n----\n--Q-", "row 3 has no queen"),
        ("0 1 0 0\n0 0 0 1\n0 0 0 0\n0 0 1 0", "row 3 has no queen"),
        ("1 0 0 1\n0 0 0 0\n0 0 0 0\n0 0 0 0", "share a row"),
        ("8/8/8/8/8/8/8/8", "row 1 has no queen"),
    ] {
        let boards = read(text).unwrap();
        assert_eq!(boards.len(), 1, "{text}");
        assert!(boards[0].fault().unwrap().to_string().contains(fault), "{text}");
    }
}

#[test]
fn what_is_damaged_or_ambiguous_is_refused_with_its_line() {
    for (text, message) in [
        ("2 4 1 3\n3 1 four 2", "line 2: cannot read \"four\""),
        ("Title\r\n\r\n2 4 1.5 3", "line 3: cannot read \"1.5\""),
        ("Solution 1: [1, 3, -1, 2]", "line 1: cannot read \"-1\""),
        ("2\n4\n-1\n3", "line 3: cannot read \"-1\""),
        ("1,2\n2,x\n3,1\n4,3", "line 2: cannot read \"x\""),
        ("row,column\n1,n/a\n2,4\n3,1\n4,3", "line 2: cannot read \"n/a\""),
        ("row,column\n1,2\n2,\n3,1\n4,3", "line 3: cannot read an empty field"),
        ("row,column\n#N/A,2\n2,4\n3,1\n4,3", "line 2: cannot read \"#N/A\""),
        ("Q1 2024\n1 2\n2 4\n3 1\n4 3", "line 1: cannot read \"Q1 2024\""),
        ("b4 d3 a2 c?", "line 1: cannot read \"c?\""),
        (".Q..\n..zQ\nQ...\n..Q.", "line 2: cannot tell what z stands for"),
        ("2 4 1 3\nSolution 2: 3 1 4", "line 2: cannot read"),
        ("2 4 1 3\n3 1 4 2 solution", "line 2: cannot read \"solution\""),
        ("2 4 1 3\nMine is 3 1 4 2", "line 2: cannot read"),
        ("2 4 1 3\nMine is 3-1-4-2", "line 2: cannot read"),
        ("2 4 1 3\nAlice .Q.. ...Q Q... ..Q.", "line 2: cannot read"),
        ("Qs = [1, 5, 8, 6, 3, 7, 2, 4, 9|...].", "line 1: cannot read \"9|...\""),
        ("1 2 4 1 3\n2 3 1 4 2", "line 1: this may be a board of n = 5, or a serial number and"),
        ("1 1 2 3 4\n2 3 1 4 2", "line 1: this may be a board of n = 5, or a serial number and"),
        ("4\n2\n4\n1\n3", "line 1: this may be part of the board, or a size"),
        ("2\n4\n1\n3\n\n2", "line 6: a lone number"),
        ("4 4\n1 2\n2 4\n3 1\n4 3", "line 1: this may be part of the board, or a size"),
        ("1 2413\n2 3142", "line 1: "),
        ("0,1,2,3\n1,3,0,2", "line 1: this may be a board of n = 4, or a header"),
        ("2 4 1 3\n3 1 4 2\n2", "line 3: a lone number"),
        ("2 4 1 3\n1", "line 2: a lone number"),
        ("1,2\n2,4\nZeile 3, Spalte 1\n4,3", "line 3: \"Zeile 3, Spalte 1\" may name a square"),
        ("b4 d3 a2 c1\nanother queen on d4", "line 2: \"another queen on d4\" may name"),
        ("queen(1,2) block(2,2)", "line 1: blocked squares belong to a puzzle"),
        ("0 0 1 0 0\n1 0 0 0 1\n2 1 0 0 0\n2 0 0 1 0", "line 4: this is not the next row"),
        ("<svg width=\"224\">", "line 1: this is a picture"),
        ("2 4 1 9", "line 1: row or column 9 is off the 4 x 4 board"),
        ("2\n9\n1\n3", "line 2: row or column 9 is off the 4 x 4 board"),
        ("2 4 0 3", "line 1: both 0 and 4 appear"),
        ("1,1\n2,3\n3,0\n4,2", "line 1: one of row and column counts from 0"),
        (".Q..\n...Q\nQ..\n..Q.", "line 3: this row has 3 squares"),
        ("\n.Q..\n...Q\nQ...", "line 2: the grid that starts here is 4 wide but 3 high"),
        (".X..\n...X\nX...\n..X.", "line 1: X marks a blocked square"),
        (".*..\n...*\n*...\n..*.", "line 1: cannot tell what * stands for"),
        ("1K2/3Q/Q3/2Q1", "line 1: cannot read \"1K2/3Q"),
        ("1Q2/3Q/Q4/2Q1", "line 1: this row has 5 squares"),
        (
            r#"{"n":5,"columns":[2,4,1,3]}"#,
            "line 1: this board has n = 4, but the text states n = 5",
        ),
        ("[2, 4,\n1", "line 1: this list has no closing bracket"),
        ("2\u{0} \u{0}4\u{0}", "line 1: this is not text"),
        ("1 99999999999999999999 2", "line 1: a board goes up to n = 100000000"),
        ("", "no board found"),
        ("Only a title\n\n", "no board found"),
    ] {
        let error = columns(text).expect_err(text);
        assert!(error.starts_with(message), "{text}: {error}");
    }
}

#[test]
fn endless_input_that_is_no_board_is_refused_within_its_first_megabytes() {
    for byte in [0, b'\n', b'7', b'.', b'z'] {
        let mut input = io::repeat(byte).take(4 << 20);
        assert!(matches!(Boards::new(&mut input).next(), Some(Err(Error::Unreadable { .. }))));
        assert!(input.limit() > 0, "{byte}");
    }
    let error = columns(".".repeat(10_001)).unwrap_err();
    assert!(error.contains("a grid goes up to n = 10000"), "{error}");
}

#[test]
fn a_puzzle_has_given_queens_and_blocked_squares() {
    let puzzle = |text: &str, size| {
        Constraints::read(text.as_bytes(), size).map_err(|error| error.to_string())
    };
    let given = Constraints::new(4).unwrap().place([Square::new(1, 3)]).unwrap();
    let blocked = given.clone().block([Square::new(2, 1)]).unwrap();
    for text in [
        "....\n...Q\n.X..\n....",
        "----\n---q\n-x--\n----",
        "| | | | |\n| | | |Q|\n| |X| | |\n| | | | |",
        ",,,\n,,,Q\n,X,,\n,,,",
        "4/3Q/1X2/4",
        "4 4\n....\n...Q\n.X..\n....",
        "Blocked queens, puzzle 3 of 12\nRoom B12, 2024-03-01 09:05\n....\n...Q\n.X..\n....",
        "....\n...Q\n....\n....\nblocked: b2",
        "n = 4\nQueens:\nd3\nBlocked squares:\nb2",
        "#const n=4.\nqueen(2,4). block(3,2).",
        "{\"n\":4,\"blocks\":[[3,2]]}\nqueen(2,4)",
        "board(4). queen(2,4). block(3,2).",
        "language ESSENCE' 1.0\n$ 2 of them\nletting n be 4\nletting blocks = [[3,2],\n]\n\
         letting init = [[1,3]]",
        "{\n \"n\": 4,\n \"queens\": [[2, 4]],\n \"blocked\": [\n  [\n   3,\n   2\n  ]\n ]\n}",
        "size: 4\nrow,col,kind\n2,4,queen\n3,2,blocked",
    ] {
        assert_eq!(puzzle(text, None).as_ref(), Ok(&blocked), "{text}");
    }
    assert_eq!(puzzle("d3", Some(4)), Ok(given));
    assert_eq!(puzzle("row,column\n8,1\n4,4", Some(8)), puzzle("a1 d5", Some(8)));

    for (text, size, message) in [
        ("d3", None, "do not show the size"),
        ("e3", Some(4), "off the 4 x 4 board"),
        ("2,3\n3,1", Some(8), "may count from 0 or from 1"),
        (r#"{"columns":[]}"#, Some(5), "no board found"),
        ("2 4 1 3", Some(5), "has n = 4, not 5"),
        ("2 4 1 3\n3 1 4 2", None, "line 2: a second board"),
        ("a1\n....\n...Q\n....\n....", None, "line 1: a square stands apart"),
        ("n = 5\nd3", Some(4), "line 1: this board has n = 5, not 4"),
        ("b4 d3 a2 c1\nc4 a3 d2 b1", Some(4), "line 2: a second board"),
        ("3 -1 -1 -1", None, "line 1: cannot read"),
        ("2 0 0 3", None, "0 may be the first column or an empty row"),
        ("holes = [[1,2],[4,4]]", Some(4), "cannot tell what \"holes"),
        ("Verboden:\nc4", Some(4), "cannot tell what \"Verboden:\""),
        ("b4\n# blocked\nc4", Some(4), "line 3: cannot tell what"),
        ("blocked: c4\nd1", Some(4), "line 2: cannot tell what"),
        ("Blocked:\n0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0", None, "line 2: cannot tell what"),
        (":- queen(4,2).", Some(4), "line 1: "),
        ("b4\nrow 3 is blocked", Some(4), "line 2: "),
        ("(8,1)\nQueen 2: c 5", Some(8), "line 2: \"Queen 2: c 5\" may name a square"),
        ("8 2\n1 1\n3 4", Some(8), "line 1: these numbers may be a queen, or a size"),
        (",,,\n,,,Q\n,X,,\n,,,\n,,,", None, "cannot tell which empty rows"),
        ("....\n.#..\n....\n....", None, "cannot tell what # stands for"),
    ] {
        assert!(puzzle(text, size).unwrap_err().contains(message), "{text}");
    }
}

/// A sample with a few stretches replaced by things that mean something to the reader.
fn mutated_sample() -> impl Strategy<Value = Vec<u8>> {
    let spellings = SPELLINGS.iter().map(|text| text.as_bytes().to_vec());
    let sample = prop::sample::select(samples().into_iter().chain(spellings).collect::<Vec<_>>());
    let marks: Vec<char> = "0011249QqabX..,;:#/|\"[](){}=- \t\r\n\n♛│…".chars().collect();
    let insert = prop_oneof![
        8 => prop::collection::vec(prop::sample::select(marks), 0..4)
            .prop_map(|marks| String::from_iter(marks).into_bytes()),
        1 => prop::collection::vec(any::<u8>(), 1..3),
        1 => sample.clone(),
    ];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, insert), 1..5);
    (sample, edits).prop_map(|(mut bytes, edits)| {
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + removed), inserted);
        }
        bytes
    })
}

proptest! {
    #![proptest_config(crate::seeded(20_000))]

    #[test]
    fn damaged_input_gives_boards_or_one_short_error(bytes in mutated_sample()) {
        let lines = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count() as u64;
        let mut errors: Vec<Error> = Boards::new(&bytes[..]).filter_map(Result::err).collect();
        prop_assert!(errors.len() <= 1);
        for size in [None, Some(4)] {
            errors.extend(Constraints::read(&bytes[..], size).err());
        }
        for error in errors {
            prop_assert_eq!(error.to_string().lines().count(), 1);
            match error {
                Error::Unreadable { line, .. } => prop_assert!((1..=lines).contains(&line)),
                other => prop_assert!(matches!(other, Error::NoBoard), "{other}"),
            }
        }
    }
}
