//! The rules of a job: how a queen attacks, and which turn must leave a solution unchanged.

use std::fmt;
use std::str::FromStr;

use super::names::find;
use crate::error::Error;

/// A jump of so many lines one way and so many the other, in any of the eight directions. A knight
/// is `1,2`, which is the same as `2,1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Leaper {
    short: u32,
    long: u32,
}

impl Leaper {
    /// The leap of `a` and `b` lines, which must not both be 0.
    pub fn new(a: u32, b: u32) -> Result<Leaper, Error> {
        let (short, long) = (a.min(b), a.max(b));
        if long == 0 { Err(Error::BadLeaper) } else { Ok(Leaper { short, long }) }
    }

    /// Its two lengths, the shorter first.
    pub fn lengths(self) -> [u32; 2] {
        [self.short, self.long]
    }
}

impl FromStr for Leaper {
    type Err = Error;

    fn from_str(text: &str) -> Result<Leaper, Error> {
        match text.split_once(',').map(|(a, b)| (a.trim().parse(), b.trim().parse())) {
            Some((Ok(a), Ok(b))) => Leaper::new(a, b),
            _ => Err(Error::BadLeaper),
        }
    }
}

impl fmt::Display for Leaper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.short, self.long)
    }
}

/// How a queen attacks. By default, as in chess.
///
/// ```
/// use nq_par::{Count, Leaper, Rules};
///
/// let superqueens = Rules::default().with_leaper(Leaper::new(1, 2)?);
/// assert_eq!(Count::new(10).rules(superqueens).run()?.count(), Some(4));
/// # Ok::<(), nq_par::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// The leap that each queen can also make.
    pub leaper: Option<Leaper>,
    /// Whether diagonals, and any leaps, wrap around the board.
    pub torus: bool,
}

impl Rules {
    /// Lets each queen leap too.
    #[must_use]
    pub fn with_leaper(self, leaper: Leaper) -> Rules {
        Rules { leaper: Some(leaper), ..self }
    }

    /// Joins the opposite edges of the board.
    #[must_use]
    pub fn on_torus(self) -> Rules {
        Rules { torus: true, ..self }
    }

    /// Whether these are the rules of chess.
    pub fn is_ordinary(self) -> bool {
        self == Rules::default()
    }

    /// Whether a queen attacks the square that lies so many rows and columns away, both below n.
    pub(crate) fn attacks(self, n: usize, rows: usize, columns: usize) -> bool {
        let spans = |distance: usize, length: usize| match self.torus {
            true => length % n == distance || length % n == n - distance,
            false => length == distance,
        };
        let leaps = self.leaper.is_some_and(|leaper| {
            let [a, b] = leaper.lengths().map(|length| length as usize);
            spans(rows, a) && spans(columns, b) || spans(rows, b) && spans(columns, a)
        });
        rows == 0 || columns == 0 || spans(rows, columns) || leaps
    }

    /// Whether any leap lands on the colour that it left, short of an edge.
    pub(crate) fn keeps_colour(self) -> bool {
        self.leaper.is_none_or(|leaper| leaper.short % 2 == leaper.long % 2)
    }
}

/// What a queen attacks on a board of up to 64 lines, a row at a time.
#[derive(Clone, Debug)]
pub(crate) struct Reach(Vec<u64>);

impl Reach {
    pub fn new(rules: Rules, n: usize) -> Reach {
        let in_row = |rows| (0..n).map(|by| u64::from(rules.attacks(n, rows, by)) << by).sum();
        Reach((0..n).map(in_row).collect())
    }

    /// Bit c is set if it attacks the squares c columns to either side, so many rows away.
    pub fn distances(&self, rows: usize) -> u64 {
        self.0[rows]
    }

    /// The columns that a queen in `column` attacks, so many rows away. Some may be off the board.
    pub fn attacked(&self, rows: usize, column: usize) -> u64 {
        self.0[rows] << column | self.0[rows].reverse_bits() >> (63 - column)
    }
}

/// A turn of the board about its centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    /// Every turn.
    pub const ALL: &[Turn] = &[Turn::Half, Turn::Quarter];
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Turn::Half => "half-turn",
            Turn::Quarter => "quarter-turn",
        })
    }
}

impl FromStr for Turn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Turn, Error> {
        find(text, "turn", Turn::ALL.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leap_has_one_spelling_and_must_move() {
        assert_eq!("2, 1".parse::<Leaper>().unwrap().to_string(), "1,2");
        for text in ["0,0", "", "1", "1,", "1,2,3", "-1,2", "a,b", "1.5,2", "1,99999999999"] {
            assert!(matches!(text.parse::<Leaper>(), Err(Error::BadLeaper)), "{text}");
        }
    }

    #[test]
    fn diagonals_and_leaps_wrap_only_on_the_torus() {
        let knight = Rules::default().with_leaper(Leaper::new(1, 2).unwrap());
        let next_row = |rules| Reach::new(rules, 8).attacked(1, 0) as u8;
        assert_eq!(next_row(Rules::default()), 0b0000_0011);
        assert_eq!(next_row(knight), 0b0000_0111);
        assert_eq!(next_row(Rules::default().on_torus()), 0b1000_0011);
        assert_eq!(next_row(knight.on_torus()), 0b1100_0111);
    }
}
