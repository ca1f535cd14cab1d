//! Runs a command to its end, and keeps what it prints.

use std::{io, process::ExitStatus, time::Duration};

use tokio::{net::unix::pipe::Receiver, time::sleep};
use tokio_util::sync::CancellationToken;

use super::{Ending, Job, Pipes, Supervisor};
use crate::cli::Pipe;

pub struct Captured {
    pub status: ExitStatus,
    pub timed_out: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Whether the start of either stream was dropped.
    pub is_cut: bool,
}

impl Captured {
    pub fn is_success(&self) -> bool {
        self.status.success() && !self.timed_out
    }
}

impl Supervisor {
    /// Keeps the last `most_bytes` of each stream. Returns when the whole tree is gone, and dropping it kills the tree.
    /// `Err` means that the command never ran, or lost its supervisor.
    pub async fn capture(&self, job: Job, time_limit: Duration, most_bytes: usize) -> io::Result<Captured> {
        let command = job.command.clone();
        let (handle, Pipes { stdin, stdout, stderr }) = self.start(job)?;
        drop(stdin);
        let ended = CancellationToken::new();
        let supervising = async {
            let _on_end = ended.drop_guard_ref();
            handle.finish(sleep(time_limit)).await
        };
        let keep = |stream: Receiver| Pipe::new(stream, ended.clone(), Default::default()).last_bytes(most_bytes);
        let (ending, (stdout, out_is_cut), (stderr, err_is_cut)) =
            tokio::join!(supervising, keep(stdout), keep(stderr));
        let (status, timed_out) = match ending {
            Ending::Exited(status) => (status, false),
            Ending::Interrupted((), status) => (status, true),
            Ending::Unstartable(cause) => return Err(io::Error::other(format!("`{command}` cannot be run: {cause}"))),
            Ending::Unsupervised => return Err(io::Error::other(format!("the supervisor of `{command}` was ended"))),
        };
        Ok(Captured { status, timed_out, stdout, stderr, is_cut: out_is_cut || err_is_cut })
    }
}
