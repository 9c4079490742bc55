//! Runs of the binary that go on while a test watches or signals them.

use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::sandbox::{Ended, Sandbox};

/// Far too long to finish in a test, in units that take milliseconds.
pub const ENDLESS: &str = "19 --prefix-rows 4 --threads 1";

/// A child that does not outlive a failed test.
pub struct Running(Option<Child>);

impl Running {
    pub fn start(command: &mut Command) -> Running {
        Running(Some(command.spawn().unwrap()))
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.as_mut().unwrap().try_wait().unwrap().is_some()
    }

    pub fn signal(&self, signal: i32) {
        let script = format!("kill -{signal} {}", self.0.as_ref().unwrap().id());
        Command::new("sh").args(["-c", &script]).status().unwrap();
    }

    pub fn kill(mut self) -> Ended {
        self.0.as_mut().unwrap().kill().unwrap();
        self.end()
    }

    pub fn end(mut self) -> Ended {
        wait_until(|| self.has_ended());
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// The limit only keeps a fault from hanging the tests.
#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        sleep(Duration::from_millis(2));
    }
}

pub fn saving_at_once(sandbox: &Sandbox, args: &str) -> Command {
    let mut command = sandbox.command(args);
    command.env("NQ_PAR_AUTOSAVE_AFTER", "1ns");
    command
}
