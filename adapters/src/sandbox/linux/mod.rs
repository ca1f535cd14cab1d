//! Confinement on Linux, which needs neither root nor namespaces.
//!
//! Landlock guards files and other processes. What this kernel's Landlock does not cover, a seccomp filter refuses, or
//! hands to the supervisor, which does it for the command if the rules allow.

mod broker;
mod files;
mod filter;
mod kernel;

use std::{
    fs, io,
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::Child,
    sync::LazyLock,
};

use rustix::{
    process::{PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open},
    thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs},
};

use super::{Rules, Sandbox};
use crate::{
    Job,
    supervisor::{receive_descriptor, send_descriptor},
};

/// The versions of Landlock that first cover each of these.
const MOVING: u8 = 2;
const TRUNCATING: u8 = 3;
const SIGNALS: u8 = 6;
const UNIX_SOCKETS: u8 = 9;

/// What there is to work with.
#[derive(Clone, Copy)]
struct Means {
    abi: u8,
    /// Whether the supervisor can take a copy of the command's socket, to connect it.
    can_connect: bool,
}

impl Means {
    fn of(sandbox: &Sandbox) -> Self {
        static FOUND: LazyLock<Means> = LazyLock::new(|| {
            let copy =
                |own: OwnedFd| pidfd_getfd(&own, std::os::fd::AsRawFd::as_raw_fd(&own), PidfdGetfdFlags::empty());
            let can_connect = pidfd_open(getpid(), PidfdFlags::empty()).and_then(copy).is_ok();
            Means { abi: kernel::landlock_abi(), can_connect }
        });
        Self { abi: FOUND.abi.min(sandbox.landlock_abi.unwrap_or(u8::MAX)).min(UNIX_SOCKETS), ..*FOUND }
    }
}

pub(super) fn obstacle(sandbox: &Sandbox) -> Option<String> {
    static NO_BROKER: LazyLock<Option<String>> = LazyLock::new(why_no_broker);
    let means = Means::of(sandbox);
    if means.abi == 0 {
        return Some("Agents cannot be confined, for want of Landlock: it needs Linux 5.13, with it enabled.".into());
    }
    if let Some(port) = sandbox.closed_ports.first().filter(|_| !means.can_connect) {
        return Some(format!(
            "The database lets anyone in on port {port}, and agents cannot be kept from that port here. \
             Make it ask for a password."
        ));
    }
    NO_BROKER.as_ref().map(|why| format!("Agents cannot be confined: {why}."))
}

fn why_no_broker() -> Option<String> {
    if !files::can_open() {
        return Some("the openat2 call is refused, as by systemd's RestrictSUIDSGID or DynamicUser".into());
    }
    if fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").is_ok_and(|scope| !["0", "1"].contains(&scope.trim())) {
        return Some("kernel.yama.ptrace_scope must be 0 or 1".into());
    }
    // A filter binds only the thread that takes it, and ends with it.
    let trial = std::thread::spawn(|| {
        set_no_new_privs(true)?;
        kernel::install_filter(&filter::trial()?, false)
    });
    trial.join().ok()?.err().map(|error| format!("seccomp with a listener is not to be had ({error})"))
}

pub(super) fn mechanism(sandbox: &Sandbox) -> String {
    format!("Landlock (ABI {}) and seccomp", Means::of(sandbox).abi)
}

pub(super) fn shortfalls(sandbox: &Sandbox) -> Vec<&'static str> {
    let Means { abi, can_connect } = Means::of(sandbox);
    let all = [
        (abi < SIGNALS, "Before Linux 6.12, an agent can send signals to other processes of the server's user."),
        (abi < UNIX_SOCKETS && !can_connect, "Agents cannot use Unix sockets here, not even their own."),
    ];
    all.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}

pub(super) fn spawn(sandbox: &Sandbox, mut rules: Rules, job: &Job, stdin: OwnedFd) -> io::Result<Child> {
    let means = Means::of(sandbox);
    // Semaphores and shared memory have no other place.
    rules.writable.extend(fs::canonicalize("/dev/shm"));
    let mut ruleset = Some(files::ruleset(&rules, means.abi).map_err(io::Error::other)?);
    let filter = filter::program(means, !rules.closed_ports.is_empty())?;
    let (ours, theirs) = UnixStream::pair()?;
    let confine = move || {
        drop_capabilities()?;
        // This also sets `no_new_privs`, by which root gets no capability back when it starts a program.
        ruleset.take().ok_or(io::ErrorKind::InvalidInput)?.restrict_self().map_err(io::Error::other)?;
        // The flag came with the same kernel as that version of Landlock.
        send_descriptor(&theirs, kernel::install_filter(&filter, means.abi >= MOVING)?)
    };
    let child = kernel::spawn_after(job.to_command(&[], stdin), confine)?;
    let listener = receive_descriptor(&ours)?;
    std::thread::Builder::new().spawn(move || drop_capabilities().map(|()| broker::serve(listener, rules)))?;
    Ok(child)
}

/// Those of the calling thread.
fn drop_capabilities() -> io::Result<()> {
    let none = CapabilitySet::empty();
    Ok(set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_openat2_is_named_as_the_obstacle() {
        assert_eq!(why_no_broker(), None);
        // The filter for the oldest kernels refuses the call as systemd does, and binds only this thread.
        let confined = std::thread::spawn(|| {
            set_no_new_privs(true).unwrap();
            let filter = filter::program(Means { abi: 1, can_connect: false }, false).unwrap();
            let _listener = kernel::install_filter(&filter, false).unwrap();
            why_no_broker()
        });
        let why = confined.join().unwrap().unwrap();
        assert!(why.contains("openat2"), "{why}");
    }
}
