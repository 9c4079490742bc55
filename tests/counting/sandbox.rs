//! Runs the binary in a directory of its own, which is also its state directory.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use nq_par::Simd;
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_nq-par");

pub const ENGINES: [&str; 3] = ["split", "backtrack", "reference"];

const HEADER_LINES: usize = 10;

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The names in a directory, sorted; none if it does not exist.
    pub fn list(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(directory)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, set to run here.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("XDG_STATE_HOME", self.path("state"));
        command.env("TMPDIR", self.0.path());
        command.env_remove("NQ_PAR_AUTOSAVE_AFTER").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `args` are cut at spaces.
    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(args.split_whitespace());
        command
    }

    pub fn run(&self, args: &str) -> Ended {
        self.command(args).output().unwrap().into()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn result(&self, args: &str) -> String {
        self.run(args).exits(0).stdout
    }

    /// The lines of a checkpoint that record units.
    pub fn records(&self, name: &str) -> Vec<String> {
        let text = fs::read_to_string(self.path(name)).unwrap_or_default();
        let lines = text.lines().filter(|line| line.starts_with(|it: char| it.is_ascii_digit()));
        lines.map(String::from).collect()
    }

    /// The paths of a directory's files that have this extension, sorted.
    pub fn files_in(&self, directory: &str, extension: &str) -> Vec<String> {
        let names = self.list(directory).into_iter().filter(|name| name.ends_with(extension));
        names.map(|name| format!("{directory}/{name}")).collect()
    }

    /// Copies a file from beside these tests.
    pub fn copy_fixture(&self, fixture: &str, name: &str) {
        let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/counting");
        fs::copy(directory.join(fixture), self.path(name)).unwrap();
    }

    /// Adds to the last number of a unit's result, and makes its checksum fit.
    pub fn forge(&self, name: &str, unit: usize, extra: u128) {
        self.rewrite(name, &format!("{unit} "), |words| {
            let start = words[1].rfind(',').map_or(0, |comma| comma + 1);
            let count: u128 = words[1][start..].parse().unwrap();
            words[1].replace_range(start.., &(count + extra).to_string());
        });
    }

    /// Makes it look as if a machine of this name had written a file.
    pub fn rename_host(&self, name: &str, host: &str) {
        self.rewrite(name, "run ", |words| words[3] = host.into());
    }

    /// Changes the words of the lines that begin with `start`, and gives each a checksum that fits.
    fn rewrite(&self, name: &str, start: &str, change: impl Fn(&mut Vec<String>)) {
        let text = self.read(name);
        let rewritten = |line: &str| {
            if !line.starts_with(start) {
                return line.to_owned();
            }
            let mut words = Vec::from_iter(line.split(' ').map(String::from));
            words.pop();
            change(&mut words);
            signed(&text, &words.join(" "))
        };
        assert!(text.contains(&format!("\n{start}")), "{name} has no line {start:?}");
        self.write(name, text.split_inclusive('\n').map(rewritten).collect::<String>());
    }
}

/// A sound record for the checkpoint that starts with `header`.
pub fn record_line(header: &str, unit: usize, count: u128) -> String {
    signed(header, &format!("{unit} {count} 1000"))
}

/// An entry with its checksum, as docs/checkpoint-format.md defines it.
pub fn signed(header: &str, entry: &str) -> String {
    let fields: String = header.split_inclusive('\n').take(HEADER_LINES - 1).collect();
    format!("{entry} {:08x}\n", crc32fast::hash((fields + entry).as_bytes()))
}

impl From<Output> for Ended {
    fn from(output: Output) -> Ended {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ended {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ended {
    #[track_caller]
    pub fn exits(self, status: i32) -> Ended {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) -> Ended {
        assert_eq!(self.stdout, stdout, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn tells(self, phrase: &str) -> Ended {
        assert!(self.stderr.contains(phrase), "no {phrase:?} in {self:#?}");
        self
    }

    /// Exit 2, no result, and an error of at most two lines that holds `phrase`.
    #[track_caller]
    pub fn refuses(self, phrase: &str) {
        let ended = self.exits(2).prints("").tells(phrase);
        let is_remark = |line: &&str| line.starts_with("warning: ") || line.starts_with("puzzle: ");
        let error: Vec<_> = ended.stderr.lines().skip_while(is_remark).collect();
        assert!(error.len() <= 2 && error[0].starts_with("error: "), "{ended:#?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub fn back_ends() -> Vec<Simd> {
    let all = [Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable];
    all.into_iter().filter(|simd| simd.is_available()).collect()
}

/// Whether a tool is installed. If not, says so past the harness's capture.
#[cfg_attr(not(unix), expect(dead_code))]
pub fn has_tool(tool: &str) -> bool {
    let is_installed = Command::new(tool).arg("--version").output().is_ok();
    if !is_installed {
        let _ = writeln!(std::io::stderr(), "a test was left out, since it needs {tool}");
    }
    is_installed
}
