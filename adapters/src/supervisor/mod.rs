//! Makes sure that no process outlives its run, or the server.
//!
//! The server starts its own program again as a small supervisor, which starts the command and adopts every orphan
//! below it. The supervisor's stdin is a socket to the server. When that closes, the supervisor kills the tree.

mod capture;
mod handle;
mod job;
mod keeper;
mod processes;
mod protocol;

use std::{
    fs::{File, TryLockError},
    io,
    path::PathBuf,
    time::Duration,
};

use sha2::{Digest, Sha256};
use tokio::time::{sleep, timeout};

#[cfg(target_os = "linux")]
pub(crate) use self::protocol::{receive_descriptor, send_descriptor};
pub use self::{
    capture::Captured,
    handle::{Ending, Handle, Pipes},
    job::Job,
};
use crate::Sandbox;

const ARGUMENT: &str = "--supervise-run";
/// How long SIGKILL is repeated. What lasts longer belongs to another user, or is stuck in the kernel.
const KILL_PATIENCE: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(20);
/// Every process of a run inherits this variable, by which it can be found if its supervisor is killed.
const MARKER_VARIABLE: &str = "SUPERVISED_RUN";

#[derive(Clone, Debug)]
pub struct Supervisor {
    /// A program whose `main` starts with [`supervise_if_asked`].
    pub program: PathBuf,
    /// Every supervisor holds a shared lock on this file. Each server needs its own.
    pub lock_file: PathBuf,
    pub sandbox: Sandbox,
}

impl Supervisor {
    /// Returns once nothing that an earlier server started is alive, or with `TimedOut`. Call it before any run.
    pub async fn wait_for_orphans(&self) -> io::Result<()> {
        let lock = protocol::open_lock(&self.lock_file)?;
        timeout(KILL_PATIENCE + Duration::from_secs(5), lock_exclusively(&lock))
            .await
            .map_err(|_| io::Error::new(io::ErrorKind::TimedOut, "runs of an earlier server are still alive"))??;
        // Killing the server by name takes its supervisors too, and leaves their trees.
        processes::kill_marked(self.marker_prefix(), None).await;
        // Closing is not enough if a process being started has a copy of the descriptor.
        lock.unlock()
    }

    /// The start of the marker's value, which tells this server's runs from another's.
    fn marker_prefix(&self) -> String {
        let path = std::path::absolute(&self.lock_file).unwrap_or_else(|_| self.lock_file.clone());
        hex::encode(&Sha256::digest(path.as_os_str().as_encoded_bytes())[..8])
    }
}

async fn lock_exclusively(file: &File) -> io::Result<()> {
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => sleep(RETRY_INTERVAL).await,
            other => return Ok(other?),
        }
    }
}

/// The first call in `main`. If this process was started as a supervisor, acts as one and never returns.
pub fn supervise_if_asked() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return;
    }
    if let Err(error) = keeper::supervise() {
        eprintln!("supervisor: {error}");
        std::process::exit(1);
    }
    std::process::exit(0);
}
