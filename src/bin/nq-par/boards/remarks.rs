//! Says on standard error where each verdict of `check` belongs: `boards.txt, line 3: invalid: ...`.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Stderr, Write};
use std::path::Path;

use super::constraints::file_name;

pub(super) struct Remarks {
    out: BufWriter<Stderr>,
    /// The latest remark. The next keeps its first words, since a file may have millions of boards.
    text: String,
    /// The length of those words, which name the file.
    start: usize,
}

impl Remarks {
    pub fn on(file: &Path) -> Remarks {
        let text = format!("{}, line ", file_name(file));
        Remarks { out: BufWriter::new(io::stderr()), start: text.len(), text }
    }

    /// The verdict ends with its line feed.
    pub fn add(&mut self, line: u64, verdict: &str) {
        self.text.truncate(self.start);
        _ = write!(self.text, "{line}: ");
        self.text.push_str(verdict);
        // One write for each line keeps it whole. Losing it is no reason to lose a verdict.
        _ = self.out.write_all(self.text.as_bytes());
    }
}
