//! The build script. It tells the crate which commit it is built from, so that reports and
//! checkpoints can name the code that counted.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    let release = env::var("CARGO_PKG_VERSION").expect("cargo sets the version");
    let version = commit().map_or(release.clone(), |commit| format!("{release}+{commit}"));
    println!("cargo::rustc-env=NQ_PAR_VERSION={version}");
    println!("cargo::rerun-if-changed=src");
}

fn commit() -> Option<String> {
    // A copy of the crate that lies inside another project must not take that project's commit.
    if !Path::new(".git").exists() {
        return None;
    }
    // Git adds to this log whenever the checkout moves to another commit.
    println!("cargo::rerun-if-changed={}", git(&["rev-parse", "--git-path", "logs/HEAD"])?);
    let commit = git(&["rev-parse", "--short", "HEAD"])?;
    let changes = git(&["--no-optional-locks", "status", "--porcelain", "src"])?;
    Some(if changes.is_empty() { commit } else { format!("{commit}.modified") })
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}
