//! Adds bytes to a file so that they survive a power cut, or leaves the file as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

/// Cuts the file to its `sound_bytes`, adds all of the lines or none, and gives its new length.
pub(super) fn append(
    path: &Path,
    sound_bytes: u64,
    lines: impl Iterator<Item = String>,
) -> io::Result<u64> {
    let file = File::options().write(true).create(sound_bytes == 0).truncate(false).open(path)?;
    let write = || {
        if file.metadata()?.len() != sound_bytes {
            file.set_len(sound_bytes)?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, &file);
        out.seek(SeekFrom::Start(sound_bytes))?;
        for line in lines {
            out.write_all(line.as_bytes())?;
        }
        out.flush()?;
        sync(&file)?;
        out.stream_position()
    };
    let bytes = write().inspect_err(|_| _ = file.set_len(sound_bytes))?;
    if sound_bytes == 0 {
        sync_directory_of(path);
    }
    Ok(bytes)
}

/// Syncs as well as the file system can. One that cannot at all still keeps what was written.
#[cfg(unix)]
pub(super) fn sync(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    let is_unsupported = |error: &io::Error| {
        let refusals = [Errno::INVAL, Errno::NOSYS, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];
        Errno::from_io_error(error).is_some_and(|errno| refusals.contains(&errno))
    };
    // On macOS `sync_all` asks for F_FULLFSYNC, which SMB lacks although it has fsync.
    let mut synced = file.sync_all();
    if synced.as_ref().is_err_and(is_unsupported) {
        synced = rustix::fs::fsync(file).map_err(io::Error::from);
    }
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

#[cfg(not(unix))]
fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Makes a new file's name survive a power cut, on the systems that can sync a directory.
fn sync_directory_of(path: &Path) {
    if let Some(directory) = fs::canonicalize(path).ok().as_deref().and_then(Path::parent) {
        let _ = File::open(directory).and_then(|directory| directory.sync_all());
    }
}
