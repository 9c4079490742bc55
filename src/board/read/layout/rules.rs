//! Lines that are only drawn: a border such as `+---+---+`, an underline, or a spreadsheet's empty
//! row, `,,,`. They part boards, unless a grid takes them for rows with nothing in them.

use crate::board::read::fields::unpadded;

pub fn is_rule(line: &str) -> bool {
    let text = unpadded(line);
    if text.chars().any(char::is_alphanumeric) {
        return false;
    }
    // A line of `=` or `~` may have any ornament, unless that is a single sign as in `~*~~`.
    let has_one_other_sign = text.chars().filter(|c| !"=~ ".contains(*c)).count() == 1;
    let is_ornament = text.contains(['=', '~']) && !has_one_other_sign;
    let is_box_drawing = text.contains(|c| ('─'..='╿').contains(&c));
    let is_empty_boxes = text.starts_with("[ ]") && text.chars().all(|c| "[ ]".contains(c));
    text.is_empty() || is_ornament || is_box_drawing || is_empty_boxes || is_border(text)
}

/// One kind of stroke, and any junctions. `--*-` and `--+-` are rows with another sign in them.
fn is_border(text: &str) -> bool {
    let is_junction = |c: char| "+|: ".contains(c);
    let mut strokes = text.chars().filter(|&c| !is_junction(c));
    let Some(stroke) = strokes.next() else { return false };
    let is_line = match stroke {
        // These are also free squares, so they must run together.
        '-' | '_' => ["--", "__", "+-+"].iter().any(|run| text.contains(run)),
        '*' | '#' | '—' => text.len() > 1,
        _ => false,
    };
    is_line && strokes.all(|other| other == stroke) && text.matches('+').count() != 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_told_from_rows() {
        for rule in [",,,", "=====", "+-+-+", "|---|---|", "|:--|", "┌─┬─┐", "* * *", "```"]
        {
            assert!(is_rule(rule), "{rule}");
        }
        for row in ["....", "- - - -", "---*", "--+-----", "|-|-|-|", "-", "?"] {
            assert!(!is_rule(row), "{row}");
        }
    }
}
