//! A command line that the program suggests, spelled so that it can be pasted into a shell.

use std::ffi::{OsStr, OsString};
use std::{env, fmt};

use clap::ArgMatches;
use clap::parser::ValueSource;
use os_display::Quotable;

#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    /// `None` for a count, which needs no name.
    command: Option<String>,
    /// Each flag's long name, and its value if it takes one.
    flags: Vec<(String, Option<OsString>)>,
    files: Vec<OsString>,
}

impl CommandLine {
    pub fn of_a_count() -> CommandLine {
        CommandLine::default()
    }

    pub fn of(command: &str) -> CommandLine {
        CommandLine { command: Some(command.into()), ..CommandLine::default() }
    }

    /// What the user typed for a command, whose `definition` clap has parsed into `matches`.
    pub fn typed(definition: &clap::Command, matches: &ArgMatches) -> CommandLine {
        let name = definition.get_name();
        let mut line =
            if name == "count" { CommandLine::of_a_count() } else { CommandLine::of(name) };
        for argument in definition.get_arguments() {
            let id = argument.get_id().as_str();
            if !matches.try_contains_id(id).is_ok_and(|is_there| is_there)
                || matches.value_source(id) != Some(ValueSource::CommandLine)
            {
                continue;
            }
            let values = matches.get_raw(id).into_iter().flatten().map(OsString::from);
            // A bare size is the same as `--n`.
            match argument.get_long().or((id == "size").then_some("n")) {
                None => line.files.extend(values),
                Some(flag) if argument.get_action().takes_values() => {
                    line.flags.extend(values.map(|value| (flag.into(), Some(value))));
                }
                Some(flag) => line.flags.push((flag.into(), None)),
            }
        }
        line
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|(name, _)| name == flag)
    }

    pub fn without(mut self, flags: &[&str]) -> Self {
        self.flags.retain(|(name, _)| !flags.contains(&name.as_str()));
        self
    }

    /// Adds a flag with a value, in place of any other value that it had.
    pub fn with(self, flag: &str, value: impl AsRef<OsStr>) -> Self {
        let mut line = self.without(&[flag]);
        line.flags.push((flag.into(), Some(value.as_ref().into())));
        line
    }

    /// The same, if there is a value.
    pub fn with_any(self, flag: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |line, value| line.with(flag, value.to_string()))
    }

    /// Adds a flag that takes no value, if it `is_set`.
    pub fn with_switch(mut self, flag: &str, is_set: bool) -> Self {
        self.flags.extend(is_set.then(|| (flag.into(), None)));
        self
    }

    pub fn with_file(mut self, file: impl AsRef<OsStr>) -> Self {
        self.files.push(file.as_ref().into());
        self
    }

    fn words(&self) -> Vec<OsString> {
        let looks_like_a_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
        let mut words = vec![env::args_os().next().unwrap_or_else(|| "nq-par".into())];
        words.extend(self.command.iter().map(OsString::from));
        for (flag, value) in &self.flags {
            let flag = OsString::from(format!("--{flag}"));
            match value {
                Some(value) if looks_like_a_flag(value) => {
                    words.push([flag, value.clone()].join(OsStr::new("=")));
                }
                _ => words.extend([flag].into_iter().chain(value.clone())),
            }
        }
        if self.files.iter().any(looks_like_a_flag) {
            words.push("--".into());
        }
        words.extend(self.files.iter().cloned());
        words
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.words().iter().map(|word| quote(word))).join(" "))
    }
}

/// shlex keeps `!` from the history expansion of an interactive shell, which os_display does not.
/// Only os_display can spell control characters, bytes that are no text, and words for PowerShell.
fn quote(word: &OsStr) -> String {
    let plain_text = word.to_str().filter(|text| cfg!(unix) && !text.contains(char::is_control));
    match plain_text.map(shlex::try_quote) {
        Some(Ok(quoted)) => quoted.into(),
        _ => word.maybe_quote().to_string(),
    }
}
