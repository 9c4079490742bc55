//! The bytes of a file or a pipe, read so that a stop never has to wait for their end.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::CheckpointFault;
use crate::limits::MAX_FILE_BYTES;
use crate::stop::Stop;

/// What is read within this time is read whole, so that a stopped run can still report on it.
pub(super) const GRACE: Duration = Duration::from_millis(500);

pub(super) const CHUNK_BYTES: usize = 1 << 16;

type Chunk = io::Result<Vec<u8>>;

pub(super) struct Input {
    source: Source,
    stop: Stop,
    opened: Instant,
}

enum Source {
    File(File),
    /// Opening or reading a pipe can block for ever, so a thread of its own does that.
    Pipe(Receiver<Chunk>, Cursor<Vec<u8>>),
}

/// The payload of the error with which a stop ends a read.
#[derive(Debug, thiserror::Error)]
#[error("stopped")]
struct ReadStopped;

impl Input {
    pub fn open(path: &Path, stop: &Stop) -> Result<Input, CheckpointFault> {
        let metadata = fs::metadata(path).map_err(CheckpointFault::Read)?;
        if metadata.len() > MAX_FILE_BYTES {
            return Err(CheckpointFault::TooLarge);
        }
        let source = if metadata.is_file() {
            File::open(path).map(Source::File)
        } else {
            let (path, (sender, chunks)) = (path.to_owned(), mpsc::sync_channel(4));
            let pump = move || pump(path, &sender).map_err(|error| sender.send(Err(error)));
            thread::Builder::new().spawn(pump).map(|_| Source::Pipe(chunks, Cursor::default()))
        };
        let source = source.map_err(CheckpointFault::Read)?;
        Ok(Input { source, stop: stop.clone(), opened: Instant::now() })
    }

    pub fn was_stopped(fault: &CheckpointFault) -> bool {
        let CheckpointFault::Read(error) = fault else { return false };
        error.get_ref().is_some_and(|cause| cause.is::<ReadStopped>())
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.stop.is_requested() || self.opened.elapsed() < GRACE {
            let (chunks, chunk) = match &mut self.source {
                Source::File(file) => return file.read(buffer),
                Source::Pipe(chunks, chunk) => (chunks, chunk),
            };
            if chunk.position() < chunk.get_ref().len() as u64 {
                return chunk.read(buffer);
            }
            match chunks.recv_timeout(GRACE / 10) {
                Ok(next) => *chunk = Cursor::new(next?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        Err(io::Error::other(ReadStopped))
    }
}

/// Sends a pipe's bytes until it ends, or nobody wants them.
fn pump(path: PathBuf, chunks: &SyncSender<Chunk>) -> io::Result<()> {
    let mut pipe = File::open(path)?;
    loop {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        let bytes = (&mut pipe).take(CHUNK_BYTES as u64).read_to_end(&mut chunk)?;
        if bytes == 0 || chunks.send(Ok(chunk)).is_err() {
            return Ok(());
        }
    }
}
