//! Published counts and their sources. They are only ever compared with, never reported as results.

use crate::job::{Leaper, Problem, Turn};

const OEIS: &str = include_str!("../data/oeis.tsv");
const RECORDS: &str = include_str!("../data/records.tsv");

/// All solutions.
const SOLUTIONS: &str = "A000170";
/// Solutions up to rotation and reflection.
const UNIQUE: &str = "A002562";
/// Solutions that a half turn leaves unchanged.
const HALF_TURN: &str = "A032522";
/// Solutions that a quarter turn leaves unchanged.
const QUARTER_TURN: &str = "A033148";
/// Solutions for each column of the top row's queen: a triangle.
const FIRST_ROW: &str = "A059963";
/// The ways to fill the first k rows, over all k.
const NODES: &str = "A319283";
/// Solutions on the torus.
const TORUS: &str = "A051906";
/// Solutions of queens that also make a leap.
const LEAPERS: [([u32; 2], &str); 9] = [
    ([1, 2], "A051223"),
    ([1, 3], "A189864"),
    ([1, 4], "A189865"),
    ([1, 5], "A189866"),
    ([2, 3], "A189867"),
    ([2, 4], "A189868"),
    ([2, 5], "A189869"),
    ([3, 4], "A189870"),
    ([3, 5], "A189871"),
];
/// Solutions of queens that also make a knight's leap, up to rotation and reflection.
const UNIQUE_WITH_KNIGHT: &str = "A051224";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Published {
    pub value: u128,
    pub source: String,
}

/// The number of a problem's solutions.
pub(crate) fn count(problem: &Problem) -> Option<Published> {
    let sequence = match (leap_of(problem), problem.rules().torus, problem.turn()) {
        _ if !problem.is_unconstrained() => return None,
        (None, false, None) => return solutions(problem.n()),
        (None, true, None) => TORUS,
        (None, false, Some(Turn::Half)) => HALF_TURN,
        (None, false, Some(Turn::Quarter)) => QUARTER_TURN,
        (Some(leap), false, None) => LEAPERS.iter().find(|known| known.0 == leap)?.1,
        _ => return None,
    };
    term(sequence, problem.n())
}

/// The number of a whole board's solutions up to rotation and reflection.
pub(crate) fn unique(problem: &Problem) -> Option<Published> {
    match (leap_of(problem), problem.rules().torus) {
        (None, false) => term(UNIQUE, problem.n()),
        (Some([1, 2]), false) => term(UNIQUE_WITH_KNIGHT, problem.n()),
        _ => None,
    }
}

/// The number of solutions whose queen of the top row stands in this column, from 0.
pub(crate) fn first_row(problem: &Problem, column: usize) -> Option<Published> {
    // That triangle is numbered straight through its rows, from 1.
    let n = problem.n();
    term(FIRST_ROW, n * (n - 1) / 2 + column + 1).filter(|_| is_ordinary(problem))
}

/// The sum of a table by depth.
pub(crate) fn nodes(problem: &Problem) -> Option<Published> {
    term(NODES, problem.n()).filter(|_| is_ordinary(problem))
}

fn is_ordinary(problem: &Problem) -> bool {
    problem.is_unconstrained() && !problem.has_rules()
}

/// The leap, unless it runs along a line and so adds nothing to a queen.
fn leap_of(problem: &Problem) -> Option<[u32; 2]> {
    problem.rules().leaper.map(Leaper::lengths).filter(|&[a, b]| a != 0 && a != b)
}

fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

/// The term of an OEIS sequence for this board.
pub(crate) fn term(sequence: &str, n: usize) -> Option<Published> {
    rows(OEIS).find_map(|row| match row[..] {
        [name, size, value] if name == sequence && size.parse() == Ok(n) => {
            Some(Published { value: value.parse().ok()?, source: format!("OEIS {sequence}") })
        }
        _ => None,
    })
}

/// Q(n), from the OEIS or, past its end, from those who claim the record.
pub(crate) fn solutions(n: usize) -> Option<Published> {
    term(SOLUTIONS, n).or_else(|| {
        rows(RECORDS).find_map(|row| match row[..] {
            [size, value, source, confirmed] if size.parse() == Ok(n) => {
                let doubt = if confirmed.starts_with("yes") { "" } else { ", unconfirmed" };
                Some(Published { value: value.parse().ok()?, source: format!("{source}{doubt}") })
            }
            _ => None,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_board_up_to_29_has_a_published_count() {
        assert!((0..=29).all(|n| solutions(n).is_some()));
        assert_eq!(solutions(30), None);
        assert_eq!(solutions(8), Some(Published { value: 92, source: "OEIS A000170".into() }));
    }

    #[test]
    fn records_name_their_source_and_whether_anyone_confirmed_them() {
        let (confirmed, claimed) = (solutions(28).unwrap(), solutions(29).unwrap());
        assert!(confirmed.source.starts_with("pnqueens"));
        assert!(!confirmed.source.contains("unconfirmed"));
        assert!(claimed.source.ends_with("unconfirmed"));
        assert!(claimed.value > u128::from(u64::MAX));
    }

    #[test]
    fn the_four_sequences_agree_by_burnsides_lemma() {
        for n in 2..=27 {
            let [all, unique, half, quarter] =
                [SOLUTIONS, UNIQUE, HALF_TURN, QUARTER_TURN].map(|s| term(s, n).unwrap().value);
            assert_eq!(all + half + 2 * quarter, 8 * unique, "n = {n}");
        }
    }
}
