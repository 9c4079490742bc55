//! Runs the examples of the README and the manual, so that they cannot go stale.
//!
//! In a `console` block, a line that starts with `$ ` is run by `sh`, and the lines below it are its
//! standard output. A command goes on over the next line after a `\`. In the output, `...` stands
//! for any text within a line, unless the line is the row of a grid. The commands of one page run
//! in order, in one empty directory. Each must exit with 0, unless it ends in a comment such as
//! `# exits with 1`.

#![cfg(all(unix, feature = "cli"))]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, iter};

const WILDCARD: &str = "...";
const EXITS_WITH: &str = "# exits with ";

#[derive(Debug, PartialEq)]
struct Example<'a> {
    line: usize,
    command: String,
    output: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((fence, start)) = lines.find(|(text, _)| text.trim() == "```console") {
        let indent = &fence[..fence.len() - fence.trim_start().len()];
        let mut block: Vec<Example> = Vec::new();
        for (text, line) in lines.by_ref().take_while(|(text, _)| text.trim() != "```") {
            let text = text.strip_prefix(indent).unwrap_or(text);
            match (text.strip_prefix("$ "), block.last_mut()) {
                (Some(command), _) => {
                    block.push(Example { line, command: command.into(), output: Vec::new() });
                }
                (None, Some(last)) if last.command.ends_with('\\') => {
                    last.command.extend(["\n", text]);
                }
                (None, Some(last)) => last.output.push(text),
                (None, None) => panic!("the block on line {start} does not begin with a command"),
            }
        }
        examples.append(&mut block);
    }
    examples
}

fn line_matches(expected: &str, actual: &str) -> bool {
    let is_grid_row = expected.contains('Q') && expected.chars().all(|mark| ".QX".contains(mark));
    match expected.split_once(WILDCARD).filter(|_| !is_grid_row) {
        None => expected == actual,
        Some((start, rest)) => actual.strip_prefix(start).is_some_and(|actual| {
            (0..=actual.len()).filter_map(|at| actual.get(at..)).any(|end| line_matches(rest, end))
        }),
    }
}

fn output_matches(expected: &[&str], actual: &str) -> bool {
    expected.len() == actual.lines().count()
        && iter::zip(expected, actual.lines()).all(|(line, actual)| line_matches(line, actual))
}

/// A report on each example that prints something else than its page says.
fn failures(page: &Path, examples: &[Example]) -> Vec<String> {
    let (work, state) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let program_folder = Path::new(env!("CARGO_BIN_EXE_nq-par")).parent().unwrap().to_owned();
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(iter::once(program_folder).chain(env::split_paths(&inherited)));
    let path = path.unwrap();
    let failure = |Example { line, command, output }: &Example| {
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).current_dir(&work).stdin(Stdio::null());
        let ran = shell.env("PATH", &path).env("XDG_STATE_HOME", state.path()).output().unwrap();
        let [stdout, stderr] = [&ran.stdout, &ran.stderr].map(|text| String::from_utf8_lossy(text));
        let expected_status = command.rsplit_once(EXITS_WITH).map_or(Ok(0), |(_, it)| it.parse());
        let is_right = output_matches(output, &stdout) && ran.status.code() == expected_status.ok();
        (!is_right).then(|| {
            let (page, expected, status) = (page.display(), output.join("\n"), ran.status);
            format!(
                "{page}:{line}: $ {command}\n--- expected\n{expected}\n--- standard output\n\
                 {stdout}--- standard error\n{stderr}--- {status}\n"
            )
        })
    };
    examples.iter().filter_map(failure).collect()
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root.to_owned(), root.join("docs")].map(|folder| fs::read_dir(folder).unwrap());
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

#[test]
fn every_example_prints_what_its_page_shows() {
    let (mut total, mut reports) = (0, Vec::new());
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let examples = examples(&text);
        total += examples.len();
        reports.extend(failures(&page, &examples));
    }
    assert!(total > 0, "no page has a console block");
    assert!(reports.is_empty(), "\n{}", reports.join("\n"));
}

#[test]
fn a_stale_example_is_caught() {
    let page = "```sh\n$ false\n```\n\n  ```console\n  $ echo 92 \\\n    solutions\n  9... solutions\n  \
                $ echo 92\n  93\n  $ echo 92\n  $ false\n  $ echo ..Q.\n  ...Q\n  \
                $ echo 0; false\n  0\n  $ false # exits with 1\n  $ true # exits with 1\n  ```\n";
    let examples = examples(page);
    assert_eq!(examples.len(), 8);
    let reports = failures(Path::new("page"), &examples);
    let places: Vec<_> = reports.iter().filter_map(|report| report.split(' ').next()).collect();
    assert_eq!(places, ["page:9:", "page:11:", "page:12:", "page:13:", "page:15:", "page:18:"]);
}
