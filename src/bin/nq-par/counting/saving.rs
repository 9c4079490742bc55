//! The flags that say where a job saves, and the names that they give each size of a range.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

/// In the name of a checkpoint or a campaign, this stands for the size.
pub const SIZE_MARK: &str = "{n}";

#[derive(Args, Debug)]
pub struct SavingArgs {
    // clap turns `{n}` into a line break. A style code inside it, which prints nothing, stops that.
    #[arg(
        help = "Save to this file, and go on from it if it exists; then it also gives the size \
                  and all else. {\x1b[0mn} stands for the size"
    )]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub checkpoint: Option<PathBuf>,

    /// Count only what no checkpoint in this directory holds, and save to a new file there; once
    /// begun, the directory also gives the size and all else
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, conflicts_with = "checkpoint")]
    pub campaign: Option<PathBuf>,

    /// Do not save in the state directory when the run is stopped or passes one minute
    #[arg(long, conflicts_with_all = ["checkpoint", "campaign"])]
    pub no_checkpoint: bool,
}

impl SavingArgs {
    /// The file or the directory that the user named.
    pub fn named(&self) -> Option<&Path> {
        self.checkpoint.as_deref().or(self.campaign.as_deref())
    }
}

/// A name with the size in place of each [`SIZE_MARK`].
pub fn for_size(name: &Path, n: usize) -> PathBuf {
    let filled = |part: &OsStr| match part.to_str() {
        Some(text) => text.replace(SIZE_MARK, &n.to_string()).into(),
        None => part.to_owned(),
    };
    if name.to_string_lossy().contains(SIZE_MARK) {
        name.iter().map(filled).collect()
    } else {
        name.into()
    }
}

/// A name with a [`SIZE_MARK`] that gives this file for size `n`, if the file's name has that size
/// in it. The larger sizes of a range then save beside the file.
pub fn for_any_size(file: &Path, n: usize) -> Option<PathBuf> {
    let (text, size) = (file.to_str()?, n.to_string());
    let name_starts = text.len() - file.file_name()?.len();
    let in_name = text.get(name_starts..)?.find(&size).map(|at| name_starts + at);
    let at = in_name.or(text.rfind(&size))?;
    let name = PathBuf::from(format!("{}{SIZE_MARK}{}", &text[..at], &text[at + size.len()..]));
    (for_size(&name, n) == file).then_some(name)
}
