//! Where and when a run saves if nobody gave it `--checkpoint`.

use std::env;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;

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

/// A name that no other run has, with `{n}` for the size.
pub fn path() -> PathBuf {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "");
    // Shards on machines that share a home directory can start together and get the same pid.
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) as u32;
    state_directory().join("nq-par").join(format!("q{{n}}-{now}-{random:08x}.ckpt"))
}

fn state_directory() -> PathBuf {
    // Windows has no state directory. What is called its cache here is %LOCALAPPDATA%.
    etcetera::choose_base_strategy()
        .map_or_else(|_| env::temp_dir(), |base| base.state_dir().unwrap_or(base.cache_dir()))
}
