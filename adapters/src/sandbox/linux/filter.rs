//! The seccomp filter: which system calls are refused, and which go to the broker.

use std::io;

use libc::*;
use rustix::process::{Pid, getpgid, getpid, getppid};

use super::{MOVING, Means, SIGNALS, TRUNCATING, UNIX_SOCKETS};

/// The kernel's name for this kind of processor.
const ARCHITECTURE: Option<u32> = match () {
    () if cfg!(target_arch = "x86_64") => Some(0xC000_003E),
    () if cfg!(target_arch = "aarch64") => Some(0xC000_00B7),
    () => None,
};
/// Newer than the `libc` crate's lists, and the same on every processor.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const OPEN_TREE_ATTR: c_long = 467;
const FILE_SETATTR: c_long = 469;
/// The `ioctl`s that change a file which is open only for reading: its flags (two forms), its extended flags, its
/// generation (two forms), fs-verity and its encryption policy; and that make or remove a Btrfs subvolume or snapshot.
#[rustfmt::skip]
const CHANGING_REQUESTS: [u32; 13] = [
    0x4008_6602, 0x4004_6602, 0x401c_5820, 0x4008_7602, 0x4008_6604, 0x4080_6685, 0x800c_6613,
    0x5000_9401, 0x5000_940e, 0x5000_940f, 0x5000_9417, 0x5000_9418, 0x5000_943f,
];
/// From here on, x86-64 has the same calls again for 32-bit pointers.
const FIRST_X32_CALL: u32 = 0x4000_0000;

/// The calls that only x86-64 still has. No call has the number that stands in for them elsewhere.
pub(super) mod old {
    #[cfg(target_arch = "x86_64")]
    pub use libc::{SYS_chmod as CHMOD, SYS_chown as CHOWN, SYS_lchown as LCHOWN};
    #[cfg(target_arch = "x86_64")]
    pub use libc::{SYS_link as LINK, SYS_open as OPEN, SYS_rename as RENAME, SYS_renameat as RENAMEAT};

    #[cfg(not(target_arch = "x86_64"))]
    pub use self::absent::*;

    #[cfg(not(target_arch = "x86_64"))]
    mod absent {
        use libc::c_long;

        pub const CHMOD: c_long = -2;
        pub const CHOWN: c_long = -3;
        pub const LCHOWN: c_long = -4;
        pub const LINK: c_long = -5;
        pub const OPEN: c_long = -6;
        pub const RENAME: c_long = -7;
        pub const RENAMEAT: c_long = 38;
    }
}

const ALLOW: u32 = SECCOMP_RET_ALLOW;
const BROKER: u32 = SECCOMP_RET_USER_NOTIF;
const DO_NOTHING: u32 = fail(0);

const fn fail(error: c_int) -> u32 {
    SECCOMP_RET_ERRNO | error as u32
}

/// An argument's position, a mask, and what its low 32 bits are under that mask.
type Condition = (u32, c_int, c_int);

const fn is(position: u32, value: c_int) -> Condition {
    (position, -1, value)
}

pub(super) fn program(Means { abi, can_connect }: Means, closes_ports: bool) -> io::Result<Vec<sock_filter>> {
    let mut filter = Filter::new()?;
    // No version of Landlock guards a file's mode, owner or attributes.
    filter.always(&[old::CHMOD, SYS_fchmod, SYS_fchmodat], BROKER);
    // `tar` and `cp -p` give up as root if this fails.
    filter.always(&[old::CHOWN, old::LCHOWN, SYS_fchown, SYS_fchownat], DO_NOTHING);
    filter.always(&[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SETXATTRAT, FILE_SETATTR], fail(EOPNOTSUPP));
    filter.always(&[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, REMOVEXATTRAT], fail(EOPNOTSUPP));
    for request in CHANGING_REQUESTS {
        filter.when(SYS_ioctl, &[is(1, request.cast_signed())], fail(EOPNOTSUPP));
    }
    // Ways round this filter, or round the broker's reading of a path. Programs do without them on older kernels.
    filter.always(&[FCHMODAT2, SYS_io_uring_setup, SYS_open_tree, OPEN_TREE_ATTR, SYS_fsopen], fail(ENOSYS));
    filter.always(&[SYS_keyctl, SYS_add_key, SYS_request_key], fail(ENOSYS));
    // It would shut the broker out.
    filter.when(SYS_prctl, &[is(0, PR_SET_DUMPABLE)], DO_NOTHING);
    filter.when(SYS_prlimit64, &[is(0, 0)], ALLOW);
    filter.always(&[SYS_prlimit64], fail(EPERM));

    if abi < MOVING {
        // Landlock itself would refuse every move from one folder to another.
        filter.always(&[old::RENAME, old::RENAMEAT, SYS_renameat2, old::LINK, SYS_linkat], BROKER);
    }
    if abi < TRUNCATING {
        filter.always(&[SYS_truncate], BROKER);
        filter.always(&[SYS_openat2], fail(ENOSYS));
        // Opening empties a file even if it is not opened for writing.
        for (call, flags) in [(old::OPEN, 1), (SYS_openat, 2)] {
            for mode in [O_RDONLY, O_RDWR | O_WRONLY] {
                filter.when(call, &[(flags, O_TRUNC | O_RDWR | O_WRONLY, O_TRUNC | mode)], fail(EACCES));
            }
        }
    }
    if abi < SIGNALS {
        // Enough for a careless `pkill` or `kill -1`.
        let server = getppid();
        let targets = [Pid::as_raw(server), getpid().as_raw_pid(), -getpgid(server)?.as_raw_pid(), -1];
        targets.into_iter().for_each(|target| filter.when(SYS_kill, &[is(0, target)], fail(EPERM)));
    }
    if abi < UNIX_SOCKETS {
        // A datagram names its socket as it is sent, where the broker does not look.
        for call in [SYS_socket, SYS_socketpair] {
            for kind in [SOCK_DGRAM, SOCK_RAW] {
                filter.when(call, &[is(0, AF_UNIX), (1, 0xf, kind)], fail(EACCES));
            }
        }
        if !can_connect {
            filter.when(SYS_socket, &[is(0, AF_UNIX)], fail(EACCES));
        }
    }
    if can_connect && (abi < UNIX_SOCKETS || closes_ports) {
        filter.always(&[SYS_connect], BROKER);
    }
    if closes_ports {
        for (call, flags) in [(SYS_sendto, 3), (SYS_sendmsg, 2), (SYS_sendmmsg, 3)] {
            filter.when(call, &[(flags, MSG_FASTOPEN, MSG_FASTOPEN)], fail(EOPNOTSUPP));
        }
    }
    Ok(filter.finish())
}

/// One that refuses nothing of note, to learn whether a filter can be had.
pub(super) fn trial() -> io::Result<Vec<sock_filter>> {
    Ok(Filter::new()?.finish())
}

/// Classic BPF over `seccomp_data`. The first rule that matches decides.
struct Filter(Vec<sock_filter>);

impl Filter {
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const ARGUMENTS: u32 = 16;

    fn new() -> io::Result<Self> {
        let architecture = ARCHITECTURE.ok_or_else(|| io::Error::other("the processor is not x86-64 or ARM64"))?;
        let mut filter = Self(Vec::new());
        filter.load(Self::ARCHITECTURE);
        filter.push(BPF_JMP | BPF_JEQ, architecture, 1, 0);
        filter.end(fail(ENOSYS));
        filter.load(Self::NUMBER);
        filter.push(BPF_JMP | BPF_JGE, FIRST_X32_CALL, 0, 1);
        filter.end(fail(ENOSYS));
        Ok(filter)
    }

    fn always(&mut self, calls: &[c_long], action: u32) {
        for &call in calls {
            self.push(BPF_JMP | BPF_JEQ, call as u32, 0, 1);
            self.end(action);
        }
    }

    fn when(&mut self, call: c_long, conditions: &[Condition], action: u32) {
        let to_the_end = |conditions_left: usize| 3 * conditions_left as u8 + 1;
        self.push(BPF_JMP | BPF_JEQ, call as u32, 0, to_the_end(conditions.len()) + 1);
        for (index, &(position, mask, value)) in conditions.iter().enumerate() {
            self.load(Self::ARGUMENTS + 8 * position);
            self.push(BPF_ALU | BPF_AND, mask.cast_unsigned(), 0, 0);
            self.push(BPF_JMP | BPF_JEQ, value.cast_unsigned(), 0, to_the_end(conditions.len() - index - 1));
        }
        self.end(action);
        self.load(Self::NUMBER);
    }

    fn finish(mut self) -> Vec<sock_filter> {
        self.end(ALLOW);
        self.0
    }

    fn load(&mut self, offset: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    }

    fn end(&mut self, action: u32) {
        self.push(BPF_RET, action, 0, 0);
    }

    fn push(&mut self, code: u32, k: u32, skip_if_true: u8, skip_if_false: u8) {
        self.0.push(sock_filter { code: code as u16, jt: skip_if_true, jf: skip_if_false, k });
    }
}
