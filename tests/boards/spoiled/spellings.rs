//! Writes boards in every spelling, as lines of fields that can then be spoiled. It also says what
//! such fields mean, by a strict reading that shares no code with the reader.

use nq_par::board::{Board, Constraints, Square};

pub type Fields = Vec<Vec<String>>;

/// A line with only this is a title.
pub const WORD: &str = "oops";

/// What the fields of a spelling are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// Each row's column, counted from this number, on one line.
    Columns(usize),
    /// A serial number, and the columns.
    Numbered,
    /// Each row's column on a line of its own.
    Lines,
    /// A line for each queen, with its row and its column, counted from this number.
    Pairs(usize),
    /// The names of the squares, on one line or one a line.
    Chess { is_one_line: bool },
    /// A line for each row, with these signs for a queen and a free square.
    Grid(&'static str, &'static str),
    /// The same, with each row's number first.
    IndexedGrid(&'static str, &'static str),
}

/// In `line` and `board`, `@` stands for the fields and for the lines. In `line`, `^` stands for
/// the first field and `~` for the others. In `board`, `&` stands for n, and `$` for a ruler.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub layout: Layout,
    between_fields: &'static str,
    line: &'static str,
    between_lines: &'static str,
    board: &'static str,
    pub between_boards: &'static str,
}

const fn spelling(layout: Layout, between_fields: &'static str, line: &'static str) -> Spelling {
    Spelling {
        layout,
        between_fields,
        line,
        between_lines: "\n",
        board: "@",
        between_boards: "\n\n",
    }
}

/// A spelling with a board on each line.
const fn one_line(layout: Layout, between_fields: &'static str, line: &'static str) -> Spelling {
    Spelling { between_boards: "\n", ..spelling(layout, between_fields, line) }
}

impl Spelling {
    const fn within(self, board: &'static str, between_lines: &'static str) -> Spelling {
        Spelling { board, between_lines, ..self }
    }
}

/// A FEN is written as a grid, whose runs of this sign are then counted.
const FEN_FREE: &str = "·";

pub const SPELLINGS: [Spelling; 37] = {
    use Layout::*;
    [
        one_line(Columns(1), " ", "@"),
        one_line(Columns(1), ";", "@"),
        one_line(Columns(0), ",", "@"),
        one_line(Columns(1), "\t", "@"),
        one_line(Columns(1), "", "@"),
        one_line(Columns(0), ", ", "[@]"),
        one_line(Columns(1), ", ", "Qs = [@]."),
        one_line(Columns(1), " ", "Solution 1: @"),
        one_line(Columns(1), ",", "@").within(r#"{"n":&,"columns":[@]}"#, ""),
        one_line(Numbered, " ", "@"),
        one_line(Numbered, ",", "@"),
        spelling(Lines, " ", "@"),
        spelling(Pairs(1), " ", "@"),
        spelling(Pairs(0), ",", "@"),
        spelling(Pairs(1), ",", "@").within("row,column\n@", "\n"),
        spelling(Pairs(1), ";", "@;seen").within("row;col;note\n@", "\n"),
        spelling(Pairs(1), " ", "Queen at row ^, column ~"),
        spelling(Pairs(1), ",", "queen(@)."),
        one_line(Pairs(1), ",", "queen(@)").within("@", " "),
        one_line(Pairs(1), ",", "(@)").within("@", " "),
        one_line(Pairs(0), ", ", "(@)").within("[@]", ", "),
        one_line(Chess { is_one_line: true }, " ", "@"),
        one_line(Chess { is_one_line: true }, ", ", "@"),
        spelling(Chess { is_one_line: false }, " ", "@"),
        spelling(Grid("Q", "."), "", "@"),
        one_line(Grid("Q", "."), "", "@"),
        spelling(Grid("♛", "-"), " ", "@"),
        spelling(Grid("Q", ""), ",", "@"),
        spelling(Grid("Q", " "), "|", "|@|").within("+---+\n@\n+---+", "\n+---+\n"),
        spelling(Grid("1", "0"), " ", "@"),
        spelling(Grid("1", "0"), "", "@"),
        spelling(Grid("1.0", "0.0"), ",", "@"),
        spelling(Grid("True", "False"), " ", "[@]").within("[@]", "\n "),
        one_line(Grid("Q", "."), "", "\"@\"").within("[@]", ","),
        one_line(Grid("Q", FEN_FREE), "", "@").within("@ w - - 0 1", "/"),
        spelling(IndexedGrid("1", "0"), ",", "@").within(",$\n@", "\n"),
        spelling(IndexedGrid("Q", "."), " ", "@").within("  $\n@", "\n"),
    ]
};

impl Spelling {
    /// How the squares after a label are written.
    pub fn of_labelled(layout: Layout) -> Spelling {
        match layout {
            Layout::Pairs(_) => spelling(layout, ", ", "[@]").within("@", ", "),
            _ => spelling(layout, ", ", "@"),
        }
    }

    /// The fields of these queens and blocked squares. Only a grid can show the second kind.
    pub fn fields(&self, puzzle: &Constraints, serial: usize) -> Fields {
        let (n, queens) = (puzzle.n(), puzzle.queens().iter());
        let columns =
            |origin: usize| queens.clone().map(move |queen| (queen.column() + origin).to_string());
        let names = queens.clone().map(|queen| queen.name(n).to_string());
        let row = |row, queen: &'static str, free: &'static str| {
            (0..n).map(move |column| Square::new(row, column)).map(move |square| {
                let sign = if puzzle.is_blocked(square) { "X" } else { free };
                if puzzle.queens().contains(&square) { queen } else { sign }.to_string()
            })
        };
        match self.layout {
            Layout::Columns(origin) => vec![columns(origin).collect()],
            Layout::Numbered => vec![[serial.to_string()].into_iter().chain(columns(1)).collect()],
            Layout::Lines => columns(1).map(|column| vec![column]).collect(),
            Layout::Pairs(origin) => {
                let pair = |queen: &Square| {
                    [queen.row(), queen.column()].map(|at| (at + origin).to_string())
                };
                queens.map(|queen| pair(queen).into()).collect()
            }
            Layout::Chess { is_one_line: true } => vec![names.collect()],
            Layout::Chess { is_one_line: false } => names.map(|name| vec![name]).collect(),
            Layout::Grid(queen, free) => (0..n).map(|at| row(at, queen, free).collect()).collect(),
            Layout::IndexedGrid(queen, free) => {
                let indexed = |at: usize| [at.to_string()].into_iter().chain(row(at, queen, free));
                (0..n).map(|at| indexed(at).collect()).collect()
            }
        }
    }

    pub fn write(&self, fields: &Fields, n: usize) -> String {
        let line = |fields: &Vec<String>| {
            let (first, rest) = fields.split_first().map_or(("", &[][..]), |(a, b)| (&**a, b));
            let line = self.line.replace('^', first).replace('~', &rest.join(self.between_fields));
            count_free_squares(&line.replace('@', &fields.join(self.between_fields)))
        };
        let lines: Vec<String> = fields.iter().map(line).collect();
        let ruler: Vec<String> = (0..n).map(|column| column.to_string()).collect();
        let board =
            self.board.replace('&', &n.to_string()).replace('$', &ruler.join(self.between_fields));
        board.replace('@', &lines.join(self.between_lines))
    }

    /// Whether its boards are grids with nothing between them. Nothing shows which has lost a row.
    pub fn is_stacked(&self) -> bool {
        matches!(self.layout, Layout::Grid(..)) && self.between_lines == self.between_boards
    }

    /// Whether each field is one character.
    pub fn is_packed(&self) -> bool {
        self.between_fields.is_empty()
    }

    /// The board and the blocked squares that some fields hold, if they hold any. `size` is for the
    /// spellings that do not show it.
    pub fn meaning(&self, fields: &Fields, size: Option<usize>) -> Option<(Board, Vec<Square>)> {
        // Spaces cannot show an empty field, and an empty line shows nothing.
        let shows_gaps = !["", " "].contains(&self.between_fields);
        let mut lines = fields.clone();
        lines.iter_mut().for_each(|line| line.retain(|field| shows_gaps || !field.is_empty()));
        lines.retain(|line| !line.is_empty() && *line != [WORD]);
        // A lone number above named squares is a caption.
        if matches!(self.layout, Layout::Pairs(_) | Layout::Chess { .. }) {
            let is_caption =
                |line: &Vec<String>| matches!(line.join(" ").trim().parse(), Ok(0..=9));
            lines.drain(..usize::from(lines.first().is_some_and(is_caption)));
        }
        let all = lines.concat();

        let board = match self.layout {
            Layout::Columns(_) | Layout::Lines => list(&all),
            // A line may lose its serial number, or have a missing column in its place.
            Layout::Numbered if Some(all.len()) == size || is_permutation(&all) => list(&all),
            Layout::Numbered => list(all.get(1..)?),
            Layout::Pairs(_) => pairs(&lines, size),
            Layout::Chess { .. } => chess(&all, size),
            Layout::Grid(queen, free) => return grid(&lines, queen, free),
            Layout::IndexedGrid(queen, free) => {
                let rows: Fields = lines.iter().map(|line| line[1..].to_vec()).collect();
                return grid(&rows, queen, free);
            }
        };
        Some((board?, Vec::new()))
    }
}

fn count_free_squares(mut text: &str) -> String {
    let mut counted = String::new();
    while let Some((before, _)) = text.split_once(FEN_FREE) {
        let rest = text[before.len()..].trim_start_matches(FEN_FREE);
        let run = (text.len() - before.len() - rest.len()) / FEN_FREE.len();
        counted.extend([before, &run.to_string()]);
        text = rest;
    }
    counted + text
}

/// Numbers count from 0 if there is a 0 among them. The result always does.
fn from_zero(fields: &[String]) -> Option<Vec<usize>> {
    let numbers: Vec<usize> =
        fields.iter().map(|field| field.parse().ok()).collect::<Option<_>>()?;
    let origin = usize::from(!numbers.contains(&0));
    Some(numbers.into_iter().map(|number| number - origin).collect())
}

/// An empty field at an end of a list is padding.
fn list(fields: &[String]) -> Option<Board> {
    let start = fields.iter().position(|field| !field.is_empty())?;
    let end = fields.iter().rposition(|field| !field.is_empty())?;
    Board::from_columns(from_zero(&fields[start..=end])?).ok()
}

fn pairs(lines: &Fields, size: Option<usize>) -> Option<Board> {
    let filled =
        |line: &Vec<String>| line.iter().filter(|field| !field.is_empty()).cloned().collect();
    let lines: Fields = lines.iter().map(filled).collect();
    let numbers =
        from_zero(&lines.concat()).filter(|_| lines.iter().all(|line| line.len() == 2))?;
    let n = size.or(numbers.iter().max().map(|largest| largest + 1))?;
    Board::new(n, numbers.chunks(2).map(|pair| Square::new(pair[0], pair[1]))).ok()
}

fn chess(fields: &[String], size: Option<usize>) -> Option<Board> {
    let names = fields.iter().filter(|field| !field.is_empty());
    let on = |n| names.clone().map(|name| Square::parse(name, n).ok()).collect::<Option<Vec<_>>>();
    let n = size.or_else(|| (1..=26).find(|&n| on(n).is_some()))?;
    Board::new(n, on(n)?).ok()
}

fn grid(rows: &Fields, queen: &str, free: &str) -> Option<(Board, Vec<Square>)> {
    let (mut queens, mut blocked) = (Vec::new(), Vec::new());
    for (row, signs) in rows.iter().enumerate() {
        (signs.len() == rows.len()).then_some(())?;
        for (column, sign) in signs.iter().enumerate() {
            match &**sign {
                sign if sign.trim() == free.trim()
                    || sign == "0" && queen.starts_with(['1', 'T']) => {}
                sign if [queen, "Q", "q", "1"].contains(&sign) => {
                    queens.push(Square::new(row, column))
                }
                "X" | "x" => blocked.push(Square::new(row, column)),
                _ => return None,
            }
        }
    }
    Some((Board::new(rows.len(), queens).ok()?, blocked))
}

fn is_permutation(fields: &[String]) -> bool {
    from_zero(fields).is_some_and(|numbers| (0..numbers.len()).all(|at| numbers.contains(&at)))
}
