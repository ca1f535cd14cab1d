//! Carries out, in the supervisor, the calls that Landlock cannot judge.
//!
//! The command could change a path after it is read, so no call is ever let through. The broker opens the file, judges
//! where that file is, and acts on what it opened.

use std::{
    ffi::{CStr, OsStr},
    fs::{self, File},
    io,
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::{ffi::OsStrExt, fs::FileExt},
    },
    path::{Path, PathBuf},
    sync::Arc,
};

use libc::{AT_FDCWD, AT_SYMLINK_FOLLOW, c_long, seccomp_notif};
use rustix::{
    event::{PollFd, PollFlags, poll},
    fs::{AtFlags, CWD, Mode, OFlags, RenameFlags, chmod, fstat, ftruncate, linkat, open, renameat_with},
    io::Errno,
    net::SocketAddrUnix,
    process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open},
};

use super::{Rules, files::NAME_SERVICES, filter::old, kernel};

const HERE: u64 = AT_FDCWD as u64;
const LONGEST_PATH: usize = 4096;
const LONGEST_ADDRESS: usize = 128;

/// Returns when the command and all that it started have ended.
pub(super) fn serve(listener: OwnedFd, rules: Rules) {
    let shared = Arc::new((listener, rules));
    loop {
        let mut polled = [PollFd::new(&shared.0, PollFlags::IN)];
        match poll(&mut polled, None) {
            Err(Errno::INTR) => continue,
            Ok(_) if polled[0].revents().contains(PollFlags::IN) => {}
            _ => return,
        }
        // It fails if the caller has been interrupted since.
        let Ok(call) = kernel::receive_call(&shared.0) else { continue };
        let own = shared.clone();
        let answer =
            move || kernel::answer_call(&own.0, call.id, Caller { thread: call.pid, rules: &own.1 }.act(&call));
        if c_long::from(call.data.nr) != libc::SYS_connect {
            answer();
        } else if let Err(error) = std::thread::Builder::new().spawn(answer) {
            // Connecting can take minutes, so it had to have a thread.
            kernel::answer_call(&shared.0, call.id, Err(error));
        }
    }
}

struct Caller<'a> {
    thread: u32,
    rules: &'a Rules,
}

impl Caller<'_> {
    fn act(&self, call: &seccomp_notif) -> io::Result<()> {
        let [a, b, c, d, e, _] = call.data.args;
        match c_long::from(call.data.nr) {
            old::CHMOD => self.set_mode(&self.path(HERE, a)?, b),
            libc::SYS_fchmod => self.set_mode_of_open_file(a, b),
            libc::SYS_fchmodat => self.set_mode(&self.path(a, b)?, c),
            libc::SYS_truncate => self.truncate(&self.path(HERE, a)?, b),
            old::RENAME => self.rename(&self.path(HERE, a)?, &self.path(HERE, b)?, 0),
            old::RENAMEAT => self.rename(&self.path(a, b)?, &self.path(c, d)?, 0),
            libc::SYS_renameat2 => self.rename(&self.path(a, b)?, &self.path(c, d)?, e),
            old::LINK => self.link(&self.path(HERE, a)?, &self.path(HERE, b)?, 0),
            libc::SYS_linkat => self.link(&self.path(a, b)?, &self.path(c, d)?, e),
            libc::SYS_connect => self.connect(a, b, c),
            _ => Err(Errno::NOSYS.into()),
        }
    }

    fn set_mode(&self, path: &Path, mode: u64) -> io::Result<()> {
        let file = self.writable(path, OFlags::empty())?;
        Ok(chmod(name_of(&file), Mode::from_bits_truncate(mode as u32))?)
    }

    fn set_mode_of_open_file(&self, descriptor: u64, mode: u64) -> io::Result<()> {
        let (file, place) = locate(&self.descriptor(descriptor), OFlags::empty())?;
        // A pipe, a socket or a file with no name is the caller's own. By a path it could be another process's.
        let is_nameless = place.is_relative() || fstat(&file)?.st_nlink == 0;
        if !is_nameless && !self.rules.may_write(&place) {
            return Err(Errno::ACCESS.into());
        }
        Ok(chmod(name_of(&file), Mode::from_bits_truncate(mode as u32))?)
    }

    fn truncate(&self, path: &Path, length: u64) -> io::Result<()> {
        let file = self.writable(path, OFlags::empty())?;
        Ok(ftruncate(open(name_of(&file), OFlags::WRONLY | OFlags::NONBLOCK, Mode::empty())?, length)?)
    }

    fn rename(&self, from: &Path, to: &Path, flags: u64) -> io::Result<()> {
        let ((from_folder, from), (to_folder, to)) = (self.entry(from)?, self.entry(to)?);
        Ok(renameat_with(from_folder, from, to_folder, to, RenameFlags::from_bits_retain(flags as u32))?)
    }

    fn link(&self, from: &Path, to: &Path, flags: u64) -> io::Result<()> {
        let following = if flags as i32 & AT_SYMLINK_FOLLOW == 0 { OFlags::NOFOLLOW } else { OFlags::empty() };
        // This error makes a program copy the file instead.
        let elsewhere = |error: io::Error| match error.kind() {
            io::ErrorKind::PermissionDenied => Errno::XDEV.into(),
            _ => error,
        };
        let (file, (folder, name)) = (self.writable(from, following).map_err(elsewhere)?, self.entry(to)?);
        Ok(linkat(CWD, name_of(&file), folder, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn connect(&self, descriptor: u64, pointer: u64, length: u64) -> io::Result<()> {
        let socket = pidfd_getfd(self.process()?, descriptor as i32, PidfdGetfdFlags::empty())?;
        let address = self.read(pointer, (length as u32 as usize).min(LONGEST_ADDRESS))?;
        let (family, rest) = address.split_first_chunk().ok_or(Errno::INVAL)?;
        match i32::from(u16::from_ne_bytes(*family)) {
            libc::AF_UNIX => self.connect_to_file(&socket, rest.split(|&byte| byte == 0).next().unwrap_or_default()),
            libc::AF_INET | libc::AF_INET6
                if self.rules.closed_ports.iter().any(|port| rest.starts_with(&port.to_be_bytes())) =>
            {
                Err(Errno::ACCESS.into())
            }
            _ => kernel::connect(&socket, &address),
        }
    }

    fn connect_to_file(&self, socket: &OwnedFd, name: &[u8]) -> io::Result<()> {
        // An abstract socket has no place to be judged by.
        if name.is_empty() {
            return Err(Errno::ACCESS.into());
        }
        let (file, place) = locate(&self.within(HERE, name), OFlags::empty())?;
        if !self.rules.may_write(&place) && !NAME_SERVICES.iter().any(|service| place == Path::new(service)) {
            return Err(Errno::ACCESS.into());
        }
        Ok(rustix::net::connect(socket, &SocketAddrUnix::new(name_of(&file))?)?)
    }

    fn writable(&self, path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
        let (file, place) = locate(path, flags)?;
        if self.rules.may_write(&place) { Ok(file) } else { Err(Errno::ACCESS.into()) }
    }

    /// A writable folder, and a name in it.
    fn entry<'p>(&self, path: &'p Path) -> io::Result<(OwnedFd, &'p OsStr)> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::INVAL)?;
        Ok((self.writable(folder, OFlags::DIRECTORY)?, name))
    }

    /// A path in the caller's memory, as a path that leads this process to the same file.
    fn path(&self, folder: u64, pointer: u64) -> io::Result<PathBuf> {
        let bytes = self.read(pointer, LONGEST_PATH)?;
        match CStr::from_bytes_until_nul(&bytes).map_err(|_| Errno::NAMETOOLONG)?.to_bytes() {
            [] => Err(Errno::NOENT.into()),
            name => Ok(self.within(folder, name)),
        }
    }

    fn within(&self, folder: u64, name: &[u8]) -> PathBuf {
        let name = Path::new(OsStr::from_bytes(name));
        match name.strip_prefix("/proc/self").or_else(|_| name.strip_prefix("/proc/thread-self")) {
            Ok(own) => self.in_proc(own),
            Err(_) if folder as i32 == AT_FDCWD => self.in_proc("cwd").join(name),
            Err(_) => self.descriptor(folder).join(name),
        }
    }

    fn descriptor(&self, number: u64) -> PathBuf {
        self.in_proc(format!("fd/{}", number as i32))
    }

    /// Fewer bytes if the caller's memory ends sooner.
    fn read(&self, pointer: u64, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; most];
        let length = File::open(self.in_proc("mem"))?.read_at(&mut bytes, pointer).map_err(|_| Errno::FAULT)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    fn process(&self) -> io::Result<OwnedFd> {
        let status = fs::read(self.in_proc("status"))?;
        let status = String::from_utf8_lossy(&status);
        let id = status.lines().find_map(|line| Pid::from_raw(line.strip_prefix("Tgid:")?.trim().parse().ok()?));
        Ok(pidfd_open(id.ok_or(Errno::SRCH)?, PidfdFlags::empty())?)
    }

    fn in_proc(&self, name: impl AsRef<Path>) -> PathBuf {
        Path::new("/proc").join(self.thread.to_string()).join(name)
    }
}

/// Takes hold of a file without opening it, and says where it really is.
fn locate(path: &Path, flags: OFlags) -> io::Result<(OwnedFd, PathBuf)> {
    let file = open(path, OFlags::PATH | OFlags::CLOEXEC | flags, Mode::empty())?;
    let place = fs::read_link(name_of(&file))?;
    Ok((file, place))
}

fn name_of(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
