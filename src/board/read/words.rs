//! The smallest parts of a line: separators, brackets, numbers and the names of squares.

use crate::board::square::file_and_rank;

pub(super) const OPENING: [char; 5] = ['[', '(', '{', '<', '⟨'];
pub(super) const CLOSING: [char; 5] = [']', ')', '}', '>', '⟩'];

pub(super) fn is_bracket(c: char) -> bool {
    OPENING.contains(&c) || CLOSING.contains(&c)
}

#[inline]
pub(super) fn is_separator(c: char) -> bool {
    match c {
        ',' | ';' | '|' | '"' | '\'' | '`' => true,
        '→' | '“' | '”' | '‘' | '’' | '，' | '、' | '│' | '┃' | '║' => true,
        // Invisible leftovers: a byte order mark, a zero-width space, the end mark of DOS.
        '\u{feff}' | '\u{200b}' | '\u{1a}' => true,
        _ => c.is_whitespace(),
    }
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A whole number, also as `5.` or `5.0`. One that is too large for any board saturates.
pub(super) fn number(word: &str) -> Option<u32> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let (whole, fraction) = word.split_at(digits);
    let is_whole = fraction.is_empty() || fraction.trim_end_matches('0') == ".";
    (digits > 0 && is_whole).then(|| whole.parse().unwrap_or(u32::MAX))
}

/// All the words of `text` as numbers, or those of `2-4-1-3` and `2/4/1/3`.
pub(super) fn numbers(text: &str) -> Option<Vec<u32>> {
    words(text).map(number).collect::<Option<_>>().or_else(|| {
        let joined: Vec<u32> =
            text.split(['-', '/']).map(|word| number(word.trim())).collect::<Option<_>>()?;
        // Three numbers are a date.
        (joined.len() > 3).then_some(joined)
    })
}

/// The pairs of `1,2 2,4 3,1`, of `1,2; 2,4; 3,1` or of `0: 1, 1: 3`.
pub(super) fn pairs(text: &str) -> Option<Vec<[u32; 2]>> {
    let split = |inner: char, outer: &[char], at_least: usize| {
        let chunks = text.split(outer).filter(|chunk| !chunk.trim().is_empty());
        let pair = |chunk: &str| {
            let (row, column) = chunk.split_once(inner)?;
            Some([number(row.trim_matches([' ', '"']))?, number(column.trim_matches([' ', '"']))?])
        };
        chunks.map(pair).collect::<Option<Vec<_>>>().filter(|pairs| pairs.len() >= at_least)
    };
    split(':', &[',', ';'], 1).or_else(|| split(',', &[';'], 2)).or_else(|| split(',', &[' '], 2))
}

/// The rank and the file of a square's name, both from 1.
pub(super) fn square(word: &str) -> Option<[u32; 2]> {
    let word = word.strip_suffix('.').unwrap_or(word);
    let (file, rank) = file_and_rank(word)?;
    let letters = word.trim_start_matches('Q').trim_end_matches(|c: char| c.is_ascii_digit());
    // `Sheet1` is a title, and `Q000` the row of a grid.
    let is_capitalised =
        letters.contains(char::is_uppercase) && letters.contains(char::is_lowercase);
    let is_padded = word.trim_start_matches(|c: char| !c.is_ascii_digit()).starts_with('0');
    (!is_capitalised && !is_padded).then_some([rank.try_into().ok()?, file.try_into().ok()?])
}
