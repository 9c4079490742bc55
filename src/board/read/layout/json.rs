//! JSON objects. Each member is a labelled line, and the other parsers read its value.
//!
//! ```text
//! {"n": 4, "columns": [2, 4, 1, 3]}
//! {"n": 8, "queens": ["b4", "d5"], "blocked": [[3, 2]]}
//! [{"row": 0, "col": 1}, {"row": 1, "col": 3}]
//! ```
//!
//! `n` or `size` is the size of what its object holds. The members that `check` adds to a board are
//! dropped. An object with only numbers in it stays whole, since it is one square.

use crate::board::read::refusal::{Result, refusal};

/// What `check --format json` says about a board.
const VERDICT_KEYS: [&str; 4] = ["valid", "reason", "file", "line"];
const SIZE_KEYS: [&str; 3] = ["n", "N", "size"];
const MAX_DEPTH: usize = 16;

type Cause = &'static str;
const MALFORMED: Cause = "a bracket, a comma or a key is missing or out of place";

pub struct Member<'a> {
    /// The key, or that of the array which holds a square's object.
    pub key: &'a str,
    /// A part of the text that was parsed.
    pub value: &'a str,
    pub size: Option<usize>,
    /// Whether it follows another square of the same array.
    pub goes_on: bool,
}

/// Whether a text begins with an object, or with arrays of them.
pub fn is_json(text: &str) -> bool {
    let inside = text.trim_start_matches(['[', ' ', '\t', '\n']).strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
}

/// The members in a text that begins on `line`, in their order.
pub fn members(text: &str, line: u64) -> Result<Vec<Member<'_>>> {
    let mut members = Vec::new();
    let value = text.trim().trim_end_matches([',', ';']);
    let whole = Member { key: "", value, size: None, goes_on: false };
    match flatten(whole, 0, &mut members) {
        Ok(()) => Ok(members),
        Err(cause) => Err(refusal(line, format_args!("cannot read this JSON, since {cause}"))),
    }
}

fn flatten<'a>(outer: Member<'a>, depth: usize, all: &mut Vec<Member<'a>>) -> Result<(), Cause> {
    if depth > MAX_DEPTH {
        return Err("it is nested too deeply");
    } else if outer.key == "columns" && outer.value == "null" {
        return Err("its \"columns\" are null");
    } else if !is_json(outer.value) {
        all.push(outer);
        return Ok(());
    } else if outer.value.starts_with('[') {
        let mut items = items(outer.value)?.into_iter().enumerate();
        return items.try_for_each(|(place, value)| {
            flatten(Member { value, goes_on: place > 0, ..outer }, depth + 1, all)
        });
    }

    let members: Vec<(&str, &str)> = items(outer.value)?
        .into_iter()
        .map(key_and_value)
        .collect::<Option<_>>()
        .ok_or(MALFORMED)?;
    let is_number = |&(_, value): &(&str, &str)| value.starts_with(|c: char| c.is_ascii_digit());
    if members.iter().all(is_number) || members.iter().any(|&(key, _)| key == "row") {
        all.push(outer);
        return Ok(());
    }
    let stated =
        |&(key, value): &(&str, &str)| SIZE_KEYS.contains(&key).then(|| value.parse().ok())?;
    let size = members.iter().find_map(stated).or(outer.size);
    for (key, value) in members {
        if stated(&(key, value)).is_none() && !VERDICT_KEYS.contains(&key) {
            flatten(Member { key, value, size, goes_on: false }, depth + 1, all)?;
        }
    }
    Ok(())
}

/// The text of each item of an array or an object. A JSON library would build a tree of gigabytes
/// for a large board, and would lose the lines on which the items stand.
fn items(text: &str) -> Result<Vec<&str>, Cause> {
    let (mut items, mut start, mut depth) = (Vec::new(), 1, 0usize);
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        if is_in_string {
            is_in_string = is_escaped || byte != b'"';
            is_escaped = !is_escaped && byte == b'\\';
            continue;
        }
        match byte {
            b'"' => is_in_string = true,
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth > 1 => depth -= 1,
            b',' if depth == 1 => {
                items.push(text[start..at].trim());
                start = at + 1;
            }
            b']' | b'}' if at + 1 == text.len() => {
                items.push(text[start..at].trim());
                return Ok(items);
            }
            b']' | b'}' => break,
            _ => {}
        }
    }
    Err(MALFORMED)
}

fn key_and_value(member: &str) -> Option<(&str, &str)> {
    let (key, rest) = member.strip_prefix('"')?.split_once('"')?;
    Some((key, rest.trim_start().strip_prefix(':')?.trim_start()))
}
