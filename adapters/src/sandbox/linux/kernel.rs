//! The system calls that have no safe wrapper.

#![expect(unsafe_code, reason = "neither the standard library nor rustix has these calls")]

use std::{
    io,
    os::{
        fd::{AsRawFd, FromRawFd, OwnedFd},
        unix::process::CommandExt,
    },
    process::{Child, Command},
};

use libc::{c_long, seccomp_notif, seccomp_notif_resp, sock_filter, sock_fprog};

fn checked(result: impl Into<c_long>) -> io::Result<c_long> {
    Some(result.into()).filter(|&result| result >= 0).ok_or_else(io::Error::last_os_error)
}

/// 0 without Landlock.
pub(super) fn landlock_abi() -> u8 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag, the call reads no memory.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_FOR_VERSION) };
    version.try_into().unwrap_or(0)
}

/// Runs `prepare` in the new process, before its program starts. The calling process must have only one thread.
pub(super) fn spawn_after(
    mut command: Command,
    prepare: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) -> io::Result<Child> {
    // SAFETY: with one thread, no lock is held at the fork, so the child may do anything.
    unsafe { command.pre_exec(prepare) }.spawn()
}

/// Binds the calling thread, and returns the listener. With `is_patient`, a signal does not make a call start over
/// while the listener is carrying it out.
pub(super) fn install_filter(filter: &[sock_filter], is_patient: bool) -> io::Result<OwnedFd> {
    let patience = if is_patient { libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV } else { 0 };
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW | patience;
    let program = sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // SAFETY: the kernel only reads `program`, and returns a new descriptor that nothing else owns.
    unsafe {
        let listener = checked(libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program))?;
        Ok(OwnedFd::from_raw_fd(listener as i32))
    }
}

pub(super) fn receive_call(listener: &OwnedFd) -> io::Result<seccomp_notif> {
    // SAFETY: the structure is plain numbers, and is what this request fills. The kernel wants it zeroed.
    unsafe {
        let mut call: seccomp_notif = std::mem::zeroed();
        checked(libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call)).map(|_| call)
    }
}

/// A caller that has gone needs no answer, so this cannot fail.
pub(super) fn answer_call(listener: &OwnedFd, id: u64, result: io::Result<()>) {
    let error = result.err().map_or(0, |error| -error.raw_os_error().unwrap_or(libc::EACCES));
    let mut answer = seccomp_notif_resp { id, val: 0, error, flags: 0 };
    // SAFETY: the structure is what this request reads.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer) };
}

/// `address` is a `sockaddr` of any family.
pub(super) fn connect(socket: &OwnedFd, address: &[u8]) -> io::Result<()> {
    // SAFETY: the kernel copies that many bytes, whatever their alignment.
    checked(unsafe { libc::connect(socket.as_raw_fd(), address.as_ptr().cast(), address.len() as u32) }).map(drop)
}
