//! The smallest parts of a line: separators, brackets, comments, numbers and the names of squares.

pub(super) const OPENING: [char; 5] = ['[', '(', '{', '<', '⟨'];
pub(super) const CLOSING: [char; 5] = [']', ')', '}', '>', '⟩'];

pub(super) fn is_bracket(c: char) -> bool {
    OPENING.contains(&c) || CLOSING.contains(&c)
}

pub(super) fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// The last three are invisible: a byte order mark, a zero-width space, the end mark of DOS.
const SEPARATORS: &str = ",;|\"'`→“”‘’，、│┃║\u{feff}\u{200b}\u{1a}";

#[inline]
pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || c == ','
        || !c.is_ascii_alphanumeric() && c != '.' && SEPARATORS.contains(c)
}

pub(super) fn is_padding(c: char) -> bool {
    is_separator(c) || is_bracket(c)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The state of play after a FEN counts as a comment, unlike `Solution #1`, `#const` and `#N/A`.
pub(super) fn without_comment(line: &str) -> &str {
    let is_label = |at| line[..at].trim_end().ends_with(char::is_alphabetic);
    let is_code = ["#const ", "#DIV/0", "#N/A", "#REF!"].iter().any(|code| line.starts_with(code));
    let mut hashes = line.match_indices('#').map(|(at, _)| at).skip(is_code.into());
    let hash = hashes.find(|&at| !is_label(at) || !line[at + 1..].starts_with(is_digit));
    let whole = (line.starts_with('%') || line.starts_with("$ ")).then_some(0);
    let marks = ["//", " %", " w - - ", " b - - "].into_iter().filter(|mark| line.contains(mark));
    let starts = marks.filter_map(|mark| line.find(mark)).chain(hash).chain(whole);
    starts.min().map_or(line, |start| line[..start].trim_end())
}

/// A whole number, also as `5.`, `5.0` or `5.0e+00`. One too large for any board saturates.
#[inline]
pub(super) fn number(word: &str) -> Option<u32> {
    let digit = |byte: u8| byte.is_ascii_digit().then(|| u32::from(byte - b'0'));
    let append = |number: u32, byte| Some(number.saturating_mul(10).saturating_add(digit(byte)?));
    let real = || word.parse::<f64>().ok().filter(|real| real.fract() == 0.0);
    let marked = || real().filter(|_| word.contains(['.', '+', '-'])).map(|real| real as u32);
    word.starts_with(is_digit).then(|| word.bytes().try_fold(0, append).or_else(marked))?
}

/// A number, or what else a matrix may hold.
pub(super) fn entry(word: &str) -> Option<u32> {
    let is = |name| word.eq_ignore_ascii_case(name);
    number(word).or_else(|| (is("true") || is("false") || is("nan")).then(|| is("true").into()))
}

/// All the words of `text` as numbers, or those of `2-4-1-3`. There is at least one.
pub(super) fn numbers(text: &str) -> Option<Vec<u32>> {
    // A lone `true` is Prolog's answer, `1/2/3` a date, `4/4/4/4` FEN, and `3 -1` has a minus.
    let is_row = |all: &Vec<u32>| all.len() > 2 || words(text).next().and_then(number).is_some();
    let is_list = |all: &Vec<u32>| all.len() > 3 && all.iter().any(|&n| n as usize != all.len());
    let joined = || text.trim().split(" - ").flat_map(|part| part.split(['-', '/'])).map(number);
    let spaced = words(text).map(entry).collect::<Option<_>>().filter(is_row);
    spaced.or_else(|| joined().collect::<Option<_>>().filter(is_list))
}

/// The pairs of `1,2 2,4 3,1`, of `1,2; 2,4; 3,1`, of `0: 1, 1: 3` or of `1-2, 2-4, 3-1`.
pub(super) fn pairs(text: &str) -> Option<Vec<[u32; 2]>> {
    let ways = [(':', ",;", 1), (',', ";", 2), (',', " ", 2), ('-', ",", 3), ('/', ",", 3)];
    ways.into_iter().filter(|way| text.contains(way.0)).find_map(|(inner, outer, at_least)| {
        let part = |part: &str| number(part.trim_matches([' ', '"']));
        let pair = |two: &str| two.split_once(inner).and_then(|(a, b)| Some([part(a)?, part(b)?]));
        let chunks = text.split(|c| outer.contains(c)).filter(|chunk| !chunk.trim().is_empty());
        chunks.map(pair).collect::<Option<Vec<_>>>().filter(|pairs| pairs.len() >= at_least)
    })
}

/// Whether each digit may stand for a square of one row, or for the column of one row.
pub(super) fn is_packed(word: &str) -> bool {
    let digits = word.bytes().fold(0u32, |all, byte| all | 1 << byte.wrapping_sub(b'0').min(31));
    let is_permutation = || digits.count_ones() as usize == word.len() && digits >> word.len() <= 1;
    word.len() >= super::SMALLEST && (digits <= 0b11 || is_permutation())
}

/// The rank and the file of a square's name, both from 1.
pub(super) fn square(word: &str) -> Option<[u32; 2]> {
    let word = word.strip_suffix('.').unwrap_or(word);
    let (file, rank) = crate::board::square::file_and_rank(word)?;
    let (letters, digits) = word.split_at(word.find(is_digit)?);
    // `Sheet1` is a title, and `Q000` the row of a grid.
    let has = |case: fn(char) -> bool| letters.trim_start_matches('Q').contains(case);
    let is_name = !(has(char::is_uppercase) && has(char::is_lowercase) || digits.starts_with('0'));
    is_name.then_some([rank.try_into().ok()?, file.try_into().ok()?])
}
