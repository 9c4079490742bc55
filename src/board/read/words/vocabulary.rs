//! The few words that the reader knows. One that is missing here makes it refuse more, never less.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Queen,
    /// Announces any number of queens.
    Queens,
    Row,
    Column,
    Blocked,
    /// Speaks against a queen, but does not plainly block a square.
    Denial,
    Size,
    /// Accounts for the number beside it, as in `Homework 3` and `92 solutions`.
    Counter,
    /// Changes nothing in a sentence.
    Filler,
    /// A number in words or in other digits, which is noticed but never read.
    Numeral,
    /// What programs print in place of a value that they lack.
    Missing,
    Unknown,
}

/// The meaning of a word in lower case. Most words also stand for their plural.
pub fn look_up(word: &str) -> Word {
    let singular = || exactly(word.strip_suffix('s')?);
    let denial = || DENIAL_STEMS.iter().any(|stem| word.starts_with(stem)).then_some(Word::Denial);
    exactly(word).or_else(singular).or_else(denial).unwrap_or(Word::Unknown)
}

const DENIAL_STEMS: [&str; 8] =
    ["exclu", "diag", "gesperrt", "verbo", "bloq", "interdit", "prohib", "vietat"];

fn exactly(word: &str) -> Option<Word> {
    Some(match word {
        "q" | "queen" => Word::Queen,
        "queens" | "given" | "init" | "initial" | "preplaced" | "fixed" => Word::Queens,
        "row" => Word::Row,
        "col" | "column" => Word::Column,
        "block" | "blocked" | "forbidden" => Word::Blocked,
        "n" | "size" => Word::Size,

        "no" | "not" | "without" | "never" | "avoid" | "empty" | "free" | "hole" | "wall"
        | "obstacle" | "closed" | "banned" | "reserved" | "unavailable" | "disallowed" => {
            Word::Denial
        }

        "answer" | "assignment" | "attempt" | "board" | "call" | "chapter" | "class" | "day"
        | "example" | "exercise" | "group" | "homework" | "id" | "instance" | "lab" | "level"
        | "model" | "ms" | "nr" | "page" | "part" | "problem" | "puzzle" | "question" | "run"
        | "sec" | "second" | "seed" | "sheet" | "solution" | "step" | "student" | "task"
        | "test" | "thread" | "time" | "total" | "version" | "week" => Word::Counter,

        "and" | "are" | "array" | "at" | "be" | "const" | "for" | "grid" | "in" | "is"
        | "letting" | "matrix" | "my" | "of" | "on" | "place" | "placed" | "placement"
        | "position" | "square" | "the" => Word::Filler,

        "one" | "two" | "three" | "four" | "five" | "six" | "seven" | "eight" | "nine" | "ten"
        | "eleven" | "twelve" | "first" | "third" | "fourth" | "fifth" | "sixth" | "seventh"
        | "eighth" | "last" | "corner" | "centre" | "center" | "eins" | "zwei" | "drei"
        | "vier" | "fünf" | "sechs" | "sieben" | "acht" | "deux" | "trois" | "quatre" | "cinq"
        | "sept" | "huit" | "uno" | "dos" | "tres" | "cuatro" | "cinco" | "seis" | "siete"
        | "ocho" => Word::Numeral,

        "nan" | "na" | "none" | "null" | "nil" | "inf" | "missing" | "undefined" => Word::Missing,
        _ => return None,
    })
}
