//! The fields of a line, and the numbers and squares that they hold.
//!
//! A line has one kind of separator. A field that was left empty is kept, as `""`, so that no
//! parser can close a gap without noticing. Only the padding at both ends is dropped, which is what
//! a spreadsheet adds to a short line.

use crate::board::square::file_and_rank;

/// The separators other than spaces. The first one that a line has is its separator, since a
/// spreadsheet that parts fields by semicolons may have commas within them.
const DELIMITERS: [u8; 3] = [b';', b',', b'|'];

/// No number is longer, not even as numpy saves it.
const MAX_NUMBER_BYTES: usize = 32;

/// `2, 4,, "3",,` has the fields `2`, `4`, an empty one and `3`.
pub fn fields(text: &str) -> Fields<'_> {
    let text = unpadded(text);
    Fields { rest: Some(text).filter(|text| !text.is_empty()), delimiter: delimiter(text) }
}

#[derive(Clone)]
pub struct Fields<'a> {
    rest: Option<&'a str>,
    /// `None` stands for spaces and tabs.
    delimiter: Option<u8>,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest.take()?;
        let end = match self.delimiter {
            Some(delimiter) => text.bytes().position(|byte| byte == delimiter),
            None => text.bytes().position(|byte| byte == b' ' || byte == b'\t'),
        };
        let Some(end) = end else { return Some(unquoted(text)) };
        self.rest = Some(match self.delimiter {
            Some(_) => &text[end + 1..],
            None => after_spaces(&text[end..]),
        });
        Some(unquoted(&text[..end]))
    }
}

/// Any number of spaces is one separator, but a second tab leaves an empty field.
#[inline]
fn after_spaces(text: &str) -> &str {
    let spaces = |text: &str| text.bytes().take_while(|&byte| byte == b' ').count();
    let text = &text[spaces(text)..];
    text.strip_prefix('\t').map_or(text, |text| &text[spaces(text)..])
}

/// The separator of a text, unless that is spaces or tabs. It shows within the first few fields.
pub fn delimiter(text: &str) -> Option<u8> {
    let start = &text.as_bytes()[..text.len().min(4 * MAX_NUMBER_BYTES)];
    let rank = |byte: &u8| DELIMITERS.iter().position(|delimiter| delimiter == byte);
    start.iter().filter_map(rank).min().map(|rank| DELIMITERS[rank])
}

/// The text without the separators and quotes at its ends.
#[inline]
pub fn unpadded(text: &str) -> &str {
    trimmed(text, |byte| is_space_or_quote(byte) || DELIMITERS.contains(&byte))
}

/// The field without the spaces and quotes at its ends.
#[inline]
pub fn unquoted(field: &str) -> &str {
    trimmed(field, is_space_or_quote)
}

#[inline]
fn is_space_or_quote(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'"' | b'\'' | b'`')
}

/// Like `trim_matches` for ASCII, but without decoding, which tells on millions of fields.
#[inline]
fn trimmed(text: &str, is_padding: impl Fn(u8) -> bool) -> &str {
    let text = &text[text.bytes().take_while(|&byte| is_padding(byte)).count()..];
    &text[..text.len() - text.bytes().rev().take_while(|&byte| is_padding(byte)).count()]
}

/// A whole number in digits alone. One that is too large for any board saturates.
#[inline]
pub fn digits(text: &str) -> Option<u32> {
    digit_bytes(text.as_bytes())
}

#[inline]
pub fn digit_bytes(bytes: &[u8]) -> Option<u32> {
    if bytes.is_empty() {
        return None;
    }
    bytes.iter().try_fold(0u32, |number, byte| {
        let digit = byte.is_ascii_digit().then(|| u32::from(byte - b'0'))?;
        Some(number.saturating_mul(10).saturating_add(digit))
    })
}

/// A whole number, also as programs print a float: `5.`, `5.0` or `5.0e+00`.
#[inline]
pub fn number(field: &str) -> Option<u32> {
    digits(field).or_else(|| whole_float(field))
}

fn whole_float(field: &str) -> Option<u32> {
    // `1e3` is left out, since it may as well be a numbered square.
    let is_float = field.len() <= MAX_NUMBER_BYTES
        && field.starts_with(|c: char| c.is_ascii_digit())
        && field.contains(['.', '+', '-']);
    let float: f64 = is_float.then(|| field.parse().ok())??;
    (float.fract() == 0.0).then_some(float as u32)
}

/// A number that fills a field, where it may also have a decimal comma: `5,0`.
#[inline]
pub fn field_number(field: &str) -> Option<u32> {
    number(field).or_else(|| {
        let (whole, fraction) = field.split_once(',')?;
        digits(whole).filter(|_| digits(fraction) == Some(0))
    })
}

/// The numbers of a text that has no other field.
pub fn numbers(text: &str) -> Option<Vec<u32>> {
    let mut fields = fields(text);
    let first = field_number(fields.next()?)?;
    let mut numbers = Vec::with_capacity((text.len() / 2 + 1).min(64));
    numbers.push(first);
    for field in fields {
        numbers.push(field_number(field)?);
    }
    Some(numbers)
}

/// The rank and the file of `b4`, `B4` or `Qb4`, both from 1.
pub fn square(field: &str) -> Option<[u32; 2]> {
    let (file, rank) = file_and_rank(field)?;
    let letters = field.trim_end_matches(|c: char| c.is_ascii_digit());
    // `Sheet1` is a title, and `Q000` the row of a grid.
    let has = |case: fn(&u8) -> bool| letters.trim_start_matches('Q').as_bytes().iter().any(case);
    let is_mixed_case = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    if is_mixed_case || field[letters.len()..].starts_with('0') {
        return None;
    }
    Some([rank.try_into().ok()?, file.try_into().ok()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_is_dropped_and_gaps_are_kept() {
        for text in ["2, 4,, \"3\",,", ";2;4;;3", "2\t4\t\t3\t", "| 2 | 4 | | 3 |"] {
            assert_eq!(fields(text).collect::<Vec<_>>(), ["2", "4", "", "3"], "{text}");
        }
        assert_eq!(numbers("\"2  4 \t 1 3\",,,"), Some(vec![2, 4, 1, 3]));
    }

    #[test]
    fn only_whole_numbers_are_numbers() {
        assert_eq!(["5", "05", "5.", "5.0", "5.0e+00", "5,0"].map(field_number), [Some(5); 6]);
        assert_eq!(["", "-5", "5.5", "5,5", "NaN", "inf", "5e0"].map(field_number), [None; 7]);
    }
}
