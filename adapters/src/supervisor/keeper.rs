//! The supervisor process, which sleeps until a child ends or the server speaks.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    process::Child,
    time::{Duration, Instant},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::Errno,
    process::{Pid, Signal, WaitOptions, getpid, kill_process_group, setsid, wait},
};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::{
    KILL_PATIENCE, RETRY_INTERVAL, processes,
    protocol::{self, Report, Request},
};

pub(super) fn supervise() -> io::Result<()> {
    // Leave the server's terminal, so that Ctrl-C there reaches only the server.
    setsid()?;
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(getpid()))?;

    let server = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let stdin = protocol::receive_descriptor(&server)?;
    let mut reader = BufReader::new(&server);
    let mut line = String::new();
    reader.read_line(&mut line)?;
    let already_stopped = !reader.buffer().is_empty();
    let Request { job, lock_file, sandbox } = serde_json::from_str(&line)?;

    let lock = protocol::open_lock(&lock_file)?;
    lock.lock_shared()?;
    let events = Events::listen(&server)?;
    let report = match sandbox.spawn(&job, stdin) {
        Ok(child) => Tree::new(&child, events, already_stopped).see_out(job.grace)?,
        Err(error) if is_shortage(&error) => return Err(error),
        Err(error) => Report::Unstartable(error.to_string()),
    };
    (&server).write_all(&serde_json::to_vec(&report)?)
}

fn is_shortage(error: &io::Error) -> bool {
    matches!(Errno::from_io_error(error), Some(Errno::AGAIN | Errno::NOMEM | Errno::NFILE | Errno::TXTBSY))
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Order {
    CarryOn,
    Stop,
    /// The server is gone.
    Kill,
}

struct Events<'a> {
    server: &'a UnixStream,
    child_ended: UnixStream,
    asked_to_end: UnixStream,
}

impl<'a> Events<'a> {
    fn listen(server: &'a UnixStream) -> io::Result<Self> {
        Ok(Self {
            server,
            child_ended: readable_on(&[SIGCHLD])?,
            asked_to_end: readable_on(&[SIGTERM, SIGINT, SIGHUP])?,
        })
    }

    /// Sleeps until anything happens.
    fn next(&self, timeout: Option<Duration>) -> io::Result<Order> {
        let sockets = [&self.child_ended, &self.asked_to_end, self.server];
        let mut polled = sockets.map(|socket| PollFd::new(socket, PollFlags::IN));
        let timeout = timeout.map(Timespec::try_from).transpose().map_err(io::Error::other)?;
        match poll(&mut polled, timeout.as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let received = |index: usize| {
            let mut socket = sockets[index];
            (!polled[index].revents().is_empty()).then(|| socket.read(&mut [0; 256]).unwrap_or(0))
        };
        Ok(match [0, 1, 2].map(received) {
            [_, _, Some(0)] => Order::Kill,
            [_, None, None] => Order::CarryOn,
            _ => Order::Stop,
        })
    }
}

fn readable_on(signals: &[i32]) -> io::Result<UnixStream> {
    let (reader, writer) = UnixStream::pair()?;
    for &signal in signals {
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    Ok(reader)
}

/// The command and all that it started.
struct Tree<'a> {
    leader: Pid,
    leader_status: Option<i32>,
    events: Events<'a>,
    order: Order,
}

impl<'a> Tree<'a> {
    fn new(leader: &Child, events: Events<'a>, stopped: bool) -> Self {
        let order = if stopped { Order::Stop } else { Order::CarryOn };
        Self { leader: Pid::from_child(leader), leader_status: None, events, order }
    }

    fn see_out(mut self, grace: Duration) -> io::Result<Report> {
        while self.reap()? && self.leader_status.is_none() && self.order == Order::CarryOn {
            self.sleep(None)?;
        }
        let interrupted = self.leader_status.is_none();
        self.terminate(grace)?;
        self.kill()?;
        Ok(Report::Ended { status: self.leader_status.unwrap_or(Signal::KILL.as_raw()), interrupted })
    }

    fn terminate(&mut self, grace: Duration) -> io::Result<()> {
        if self.order == Order::Kill || !self.reap()? {
            return Ok(());
        }
        // A suspended process acts on SIGTERM only once it continues.
        self.signal(&[Signal::TERM, Signal::CONT]);
        let deadline = Instant::now() + grace;
        while self.order != Order::Kill
            && self.reap()?
            && let Some(left) = deadline.checked_duration_since(Instant::now())
        {
            self.sleep(Some(left))?;
        }
        Ok(())
    }

    fn kill(&mut self) -> io::Result<()> {
        if !processes::LISTABLE {
            // Orphans are not adopted here, so `reap` cannot tell whether any remain.
            self.signal(&[Signal::KILL]);
        }
        let deadline = Instant::now() + KILL_PATIENCE;
        // Repeated, because a process can fork between being listed and being killed.
        while self.reap()? {
            if Instant::now() > deadline {
                eprintln!("supervisor: a process of this run cannot be killed");
                break;
            }
            self.signal(&[Signal::KILL]);
            if self.order == Order::Kill {
                // The closed socket would end every poll at once.
                std::thread::sleep(RETRY_INTERVAL);
            } else {
                self.sleep(Some(RETRY_INTERVAL))?;
            }
        }
        Ok(())
    }

    fn sleep(&mut self, timeout: Option<Duration>) -> io::Result<()> {
        self.order = self.order.max(self.events.next(timeout)?);
        Ok(())
    }

    /// Collects the children that have ended, and says whether any is left. Orphans become children, so no child
    /// means no descendant.
    fn reap(&mut self) -> io::Result<bool> {
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if pid == self.leader => self.leader_status = Some(status.as_raw()),
                Ok(Some(_)) => {}
                Ok(None) => return Ok(true),
                Err(Errno::CHILD) => return Ok(false),
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn signal(&self, signals: &[Signal]) {
        if processes::LISTABLE {
            processes::signal_families(|process| process.parent == Some(getpid()), signals);
        } else {
            for &signal in signals {
                kill_process_group(self.leader, signal).ok();
            }
        }
    }
}
