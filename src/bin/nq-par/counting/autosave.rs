//! Where and when a run saves if nobody gave it `--checkpoint`, or that file fails.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use etcetera::BaseStrategy;
use nq_par::{Checkpoint, Count};

use crate::args::parse_duration;
use crate::exit::Failure;

const WAIT_VARIABLE: &str = "NQ_PAR_AUTOSAVE_AFTER";

/// How long a run lasts before it starts to save.
pub fn wait() -> Result<Duration, Failure> {
    let Some(text) = env::var_os(WAIT_VARIABLE).filter(|text| !text.is_empty()) else {
        return Ok(Duration::from_secs(60));
    };
    parse_duration(&text.to_string_lossy())
        .map_err(|remedy| Failure::new(format_args!("{WAIT_VARIABLE} is {text:?}: {remedy}")))
}

/// A name that no other run has, and that starts with `stem`.
pub fn path(stem: &str) -> PathBuf {
    directory().join(fresh_name(stem))
}

/// Where work goes if its last save fails, best place first. Each name starts with `stem`.
pub fn rescue_paths(stem: &str) -> Vec<PathBuf> {
    let places = [Some(directory()), env::current_dir().ok(), Some(env::temp_dir())];
    let name = fresh_name(stem);
    places.into_iter().flatten().map(|place| place.join(&name)).collect()
}

fn fresh_name(stem: &str) -> String {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "");
    // Shards on machines that share a home directory can start together and get the same pid.
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u32;
    format!("{stem}-{now}-{random:08x}.ckpt")
}

/// Where runs save themselves.
pub fn directory() -> PathBuf {
    // The crate that knows the defaults gives up if there is no home, even where this is set.
    let named = env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    let state = named.filter(|path| cfg!(unix) && path.is_absolute()).unwrap_or_else(|| {
        // Windows has no state directory. What is called its cache here is %LOCALAPPDATA%.
        etcetera::choose_base_strategy()
            .map_or_else(|_| env::temp_dir(), |base| base.state_dir().unwrap_or(base.cache_dir()))
    });
    state.join("nq-par")
}

/// The checkpoints and audits' files of a directory. Shorter names come first, which puts shard 9
/// before shard 10.
pub fn saved_files_in(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    // Reading a pipe of such a name would wait for ever.
    files.retain(|file| {
        file.extension().is_some_and(|it| it == "ckpt" || it == "audit") && file.is_file()
    });
    files.sort_by(|a, b| (a.as_os_str().len(), a).cmp(&(b.as_os_str().len(), b)));
    files
}

/// Of the files in which this count has saved itself before, the one that got furthest.
pub fn earlier(count: &Count, n: usize) -> Option<PathBuf> {
    let (mut files, start) = (saved_files_in(&directory()), format!("q{n}-"));
    files.retain(|file| {
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&start))
    });
    files.sort_by_cached_key(|file| fs::metadata(file).map_or(0, |file| file.len()));
    files.into_iter().rfind(|file| Checkpoint::open(file).is_ok_and(|file| file.is_of(count)))
}
