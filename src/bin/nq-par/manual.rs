//! Shell completions and man pages, made from the definition that parses the command line.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Command, ValueEnum, ValueHint};
use clap_complete::Shell;

use crate::exit::{Exit, Failure, Status};
use crate::streams;

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Text {
    Text,
}

/// Every command takes `--format`, so that a script can always pass it.
#[derive(Args, Debug)]
struct TextOnly {
    /// There is only text
    #[arg(long, value_enum, default_value_t = Text::Text, hide = true)]
    format: Text,
}

#[derive(Args, Debug)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,

    #[command(flatten)]
    format: TextOnly,
}

impl CompletionsArgs {
    pub fn run(&self, mut definition: Command) -> Exit {
        // The generator panics on a failed write, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "nq-par", &mut script);
        // Its bash script spells the hyphen of our name in two ways, and then finds no command.
        let script = String::from_utf8_lossy(&script).replace("nq__subcmd__par", "nq__par");
        streams::write_results(|results| results.write_all(script.as_bytes()))?;
        Ok(Status::Done)
    }
}

#[derive(Args, Debug)]
pub struct ManArgs {
    /// Write it into this directory, with a page for each command
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,

    #[command(flatten)]
    format: TextOnly,
}

impl ManArgs {
    pub fn run(&self, definition: Command) -> Exit {
        let command = definition.disable_help_subcommand(true);
        match &self.output {
            None => streams::write_results(|out| clap_mangen::Man::new(command).render(out))?,
            Some(directory) => fs::create_dir_all(directory)
                .and_then(|()| clap_mangen::generate_to(command, directory))
                .map_err(|error| {
                    Failure::new(format_args!("cannot write to {directory:?}: {error}"))
                })?,
        }
        Ok(Status::Done)
    }
}
