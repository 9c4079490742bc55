//! What the parsers read: rows of text, with their labels and brackets taken off.

use std::borrow::Cow;
use std::sync::Arc;

use crate::board::read::fields::numbers;
use crate::board::read::words::label::{Label, Role};

/// A line, or one of the innermost lists of a line.
pub struct Row {
    pub line: u64,
    /// How many empty lines and comments lie above it. The edge of a list of rows counts as one.
    pub gap: usize,
    pub setting: Setting,
    /// Whether it is a part of a JSON object, or a list that may be a JSON array.
    pub may_be_json: bool,
    /// The rows of one list share their label.
    pub label: Option<Arc<Label>>,
    /// A comment above it or beside it, if that speaks of queens or of blocked squares.
    pub comment: Option<Arc<Label>>,
    /// The size that its label or its JSON object states.
    pub size: Option<usize>,
    pub text: String,
    /// Its numbers, if it has nothing else. Several parsers ask for them.
    pub numbers: Option<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Line,
    /// A line that is only drawn, such as `+---+` or `,,,`.
    Rule,
    /// The inside of a list that stands alone.
    List,
    /// One row of a list of rows.
    Nested,
}

impl Row {
    pub fn new(line: u64, setting: Setting, label: Option<Arc<Label>>, text: String) -> Row {
        let size = label.as_ref().and_then(|label| label.size);
        Row {
            line,
            gap: 0,
            setting,
            may_be_json: matches!(setting, Setting::List | Setting::Nested),
            label,
            comment: None,
            size,
            numbers: numbers(&text),
            text,
        }
    }

    /// Whether no label or bracket says that its fields belong together.
    pub fn is_bare(&self) -> bool {
        self.setting == Setting::Line && self.label.is_none()
    }

    /// Its numbers, if it is bare and has nothing else.
    pub fn bare_numbers(&self) -> Option<&[u32]> {
        self.numbers.as_deref().filter(|_| self.is_bare())
    }

    /// Whether its label is more than a serial number.
    pub fn has_worded_label(&self) -> bool {
        self.label.as_ref().is_some_and(|label| label.index.is_none())
    }

    /// Whether its label says that queens or blocked squares follow.
    pub fn announces_squares(&self) -> bool {
        self.label.as_ref().is_some_and(|label| matches!(label.role, Role::Queens | Role::Blocked))
    }

    /// The label and the text together.
    pub fn whole(&self) -> Cow<'_, str> {
        match &self.label {
            None => Cow::Borrowed(&self.text),
            Some(label) => Cow::Owned(format!("{} {}", label.text, self.text.trim())),
        }
    }
}

/// The rows below the one that is being read. A parser may look at any of them, and takes none.
pub trait Below {
    /// Row 0 is the next one.
    fn get(&mut self, index: usize) -> Option<&Row>;
}
