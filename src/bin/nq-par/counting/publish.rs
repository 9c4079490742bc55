//! `nq-par publish`: writes the folder that lets a stranger check a whole count.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use nq_par::{Error, Publish};

use super::progress::Reporter;
use super::report;
use crate::args::ProgressArgs;
use crate::exit::{Exit, Status};
use crate::{human, streams};

#[derive(Args, Debug)]
#[command(mut_arg("progress", |arg| arg.hide(true)))]
pub struct PublishArgs {
    /// A campaign's directory, or checkpoints and audits' files of one job
    #[arg(required = true, value_name = "DIR", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// The new directory to write
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,

    /// How to print the result: the count, or the folder's report.json on one line
    #[arg(long, value_enum, default_value_t = PublishFormat::Text)]
    format: PublishFormat,

    #[command(flatten)]
    progress: ProgressArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PublishFormat {
    Text,
    Json,
}

impl PublishArgs {
    pub fn run(&self) -> Exit {
        let mut reporter = Reporter::new(&self.progress, "publish")?;
        let published =
            match Publish::new(&self.files, &self.output).run_with(|it| reporter.show(it)) {
                Err(error @ (Error::Unfinished { .. } | Error::InDoubt(_))) => {
                    streams::error(&error);
                    return Ok(if matches!(error, Error::InDoubt(_)) {
                        Status::No
                    } else {
                        Status::Unfinished
                    });
                }
                published => published?,
            };
        streams::print(match self.format {
            PublishFormat::Text => published.tally.partial.to_string(),
            PublishFormat::Json => published.to_json(),
        })?;
        let how = format!("{} counted twice", human::percent(published.counted_twice_share));
        self.progress.quiet.note(format_args!(
            "{}\ndigest {}\n{:?} is the page for a stranger to read",
            report::summary(&published.tally, &how),
            published.digest,
            self.output.join("README.md")
        ));
        Ok(Status::Done)
    }
}
