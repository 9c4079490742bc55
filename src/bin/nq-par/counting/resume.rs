//! Spells the command that resumes a stopped run, so that it can be pasted into a shell.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args};
use os_display::Quotable;

use super::{CountArgs, VerifyArgs};

/// The count that `matches` describes, with some flags added or replaced.
pub fn command(matches: &ArgMatches, changes: &[(&str, &OsStr)]) -> String {
    spell(flags::<CountArgs>(matches, changes))
}

/// The same for an audit of `files`.
pub fn audit(matches: &ArgMatches, files: &[PathBuf], changes: &[(&str, &OsStr)]) -> String {
    let mut words = vec!["verify".into()];
    words.extend(flags::<VerifyArgs>(matches, changes));
    if files.iter().any(|file| file.as_os_str().as_encoded_bytes().starts_with(b"-")) {
        words.push("--".into());
    }
    words.extend(files.iter().map(OsString::from));
    spell(words)
}

fn flags<A: Args>(matches: &ArgMatches, changes: &[(&str, &OsStr)]) -> Vec<OsString> {
    let mut words = Vec::new();
    let is_changed = |flag| changes.iter().any(|&(changed, _)| changed == flag);

    for arg in A::augment_args(clap::Command::new(""))
        .get_arguments()
        .filter(|arg| arg.get_id() != "files")
    {
        let (id, flag) = (arg.get_id().as_str(), arg.get_long().unwrap_or("n"));
        if matches.value_source(id) != Some(ValueSource::CommandLine) || is_changed(flag) {
            continue;
        }
        if arg.get_action().takes_values() {
            matches
                .get_raw(id)
                .into_iter()
                .flatten()
                .for_each(|value| push(&mut words, flag, value));
        } else {
            words.push(format!("--{flag}").into());
        }
    }
    changes.iter().for_each(|(flag, value)| push(&mut words, flag, value));
    words
}

/// The count that a checkpoint describes.
pub fn from_file(checkpoint: &Path) -> String {
    let mut words = Vec::new();
    push(&mut words, "checkpoint", checkpoint.as_os_str());
    spell(words)
}

/// This program with these arguments.
fn spell(arguments: Vec<OsString>) -> String {
    let program = std::env::args_os().next().unwrap_or_else(|| "nq-par".into());
    let words = [program].into_iter().chain(arguments);
    words.map(|word| word.maybe_quote().to_string()).collect::<Vec<_>>().join(" ")
}

fn push(words: &mut Vec<OsString>, flag: &str, value: &OsStr) {
    let mut flag = OsString::from(format!("--{flag}"));
    if value.as_encoded_bytes().starts_with(b"-") {
        // On its own, such a value would be taken for a flag.
        flag.extend(["=".as_ref(), value]);
        words.push(flag);
    } else {
        words.extend([flag, value.into()]);
    }
}
