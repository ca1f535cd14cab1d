//! The server's side of one supervisor.

use std::{
    io,
    os::{fd::OwnedFd, unix::process::ExitStatusExt},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use rustix::process::Pid;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{UnixStream, unix::pipe},
    process::{Child, Command},
    time::timeout,
};
use uuid::Uuid;

use super::{
    ARGUMENT, Job, KILL_PATIENCE, MARKER_VARIABLE, Supervisor, processes,
    protocol::{self, Report, Request},
};

/// The server's ends of the command's standard streams.
pub struct Pipes {
    pub stdin: pipe::Sender,
    pub stdout: pipe::Receiver,
    pub stderr: pipe::Receiver,
}

pub enum Ending<Reason> {
    Exited(ExitStatus),
    Interrupted(Reason, ExitStatus),
    Unstartable(String),
    /// The supervisor failed or was killed.
    Unsupervised,
}

/// Dropping it kills the tree, as the server's death would.
pub struct Handle {
    supervisor: Child,
    socket: UnixStream,
    request: Vec<u8>,
    marker: String,
    grace: Duration,
}

impl Supervisor {
    /// The command itself starts when [`Handle::finish`] is first polled.
    pub fn start(&self, mut job: Job) -> io::Result<(Handle, Pipes)> {
        self.sandbox.prepare(&mut job)?;
        let marker = format!("{}-{}", self.marker_prefix(), Uuid::new_v4().simple());
        job.env.insert(MARKER_VARIABLE.into(), marker.clone());
        let grace = job.grace;
        let mut request =
            serde_json::to_vec(&Request { job, lock_file: self.lock_file.clone(), sandbox: self.sandbox.clone() })?;
        request.push(b'\n');

        let (socket, their_socket) = std::os::unix::net::UnixStream::pair()?;
        let (their_stdin, stdin) = io::pipe()?;
        let (stdout, their_stdout) = io::pipe()?;
        let (stderr, their_stderr) = io::pipe()?;
        protocol::send_descriptor(&socket, their_stdin)?;
        socket.set_nonblocking(true)?;
        let socket = UnixStream::from_std(socket)?;
        let pipes = Pipes {
            stdin: pipe::Sender::from_owned_fd(stdin.into())?,
            stdout: pipe::Receiver::from_owned_fd(stdout.into())?,
            stderr: pipe::Receiver::from_owned_fd(stderr.into())?,
        };
        let supervisor = Command::new(&self.program)
            .arg(ARGUMENT)
            .env_clear()
            .stdin(Stdio::from(OwnedFd::from(their_socket)))
            .stdout(their_stdout)
            .stderr(their_stderr)
            .spawn()?;
        Ok((Handle { supervisor, socket, request, marker, grace }, pipes))
    }
}

impl Handle {
    /// Lets the command run until it ends or `interruption` is ready, and returns when its whole tree is gone.
    pub async fn finish<Reason>(mut self, interruption: impl Future<Output = Reason>) -> Ending<Reason> {
        let (report, reason) = self.converse(interruption).await;
        if report.is_none() {
            // The supervisor is not yet collected, so its id, which is also its session's, cannot have been reused.
            let session = self.supervisor.id().and_then(|id| Pid::from_raw(id.cast_signed()));
            self.supervisor.start_kill().ok();
            processes::kill_marked(self.marker, session).await;
        }
        self.supervisor.wait().await.ok();
        match (report, reason) {
            (Some(Report::Ended { status, interrupted: true }), Some(reason)) => {
                Ending::Interrupted(reason, ExitStatus::from_raw(status))
            }
            (Some(Report::Ended { status, interrupted: false }), _) => Ending::Exited(ExitStatus::from_raw(status)),
            (Some(Report::Unstartable(cause)), _) => Ending::Unstartable(cause),
            _ => Ending::Unsupervised,
        }
    }

    async fn converse<Reason>(
        &mut self,
        interruption: impl Future<Output = Reason>,
    ) -> (Option<Report>, Option<Reason>) {
        let (mut reader, mut writer) = self.socket.split();
        let mut reply = Vec::new();
        let mut reason = None;
        // Errors need no handling here: a supervisor that has gone leaves no report. One that ends without reading
        // a late stop resets the socket, but only after its report.
        writer.write_all(&self.request).await.ok();
        tokio::select! {
            _ = reader.read_to_end(&mut reply) => {}
            why = interruption => {
                reason = Some(why);
                writer.write_all(&[0]).await.ok();
                timeout(self.grace + 2 * KILL_PATIENCE, reader.read_to_end(&mut reply)).await.ok();
            }
        }
        (serde_json::from_slice(&reply).ok(), reason)
    }
}
