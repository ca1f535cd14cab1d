//! The rules as a Landlock ruleset.
//!
//! Landlock can only allow. So a folder is hidden by allowing all that lies beside it, and beside each folder above it.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    fs,
    os::fd::OwnedFd,
    path::{Path, PathBuf},
};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{CWD, FileType, Mode, OFlags, ResolveFlags, fstat, openat2};

use super::{Rules, SIGNALS};

/// The rest of `/dev` is hidden, since a disk holds every file.
const DEVICES: [&str; 8] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"];
/// The sockets by which the C library looks up hosts and users.
pub(super) const NAME_SERVICES: [&str; 3] =
    ["/run/nscd/socket", "/run/systemd/resolve/io.systemd.Resolve", "/var/lib/sss/pipes/nss"];

pub(super) fn ruleset(rules: &Rules, version: u8) -> Result<RulesetCreated, RulesetError> {
    let abi = ABI::from(i32::from(version));
    let (all, read) = (AccessFs::from_all(abi), AccessFs::from_read(abi));
    let mut ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(all)?;
    if version >= SIGNALS {
        ruleset = ruleset.scope(Scope::Signal | Scope::AbstractUnixSocket)?;
    }
    let hidden: Vec<_> = rules.hidden.iter().map(PathBuf::as_path).chain([Path::new("/dev")]).collect();
    let mut grants = Grants { ruleset: ruleset.create()?, of_files: AccessFs::from_file(abi) };
    for path in rules.readable.iter().map(PathBuf::as_path).chain([Path::new("/")]) {
        grants.allow(path, read, &hidden)?;
    }
    let shared = DEVICES.iter().chain(&NAME_SERVICES).map(Path::new);
    for path in rules.writable.iter().map(PathBuf::as_path).chain(shared) {
        grants.allow(path, all & !(AccessFs::MakeBlock | AccessFs::MakeChar), &hidden)?;
    }
    Ok(grants.ruleset)
}

struct Grants {
    ruleset: RulesetCreated,
    /// The rights that mean something for what is not a folder.
    of_files: BitFlags<AccessFs>,
}

impl Grants {
    fn allow(&mut self, path: &Path, access: BitFlags<AccessFs>, hidden: &[&Path]) -> Result<(), RulesetError> {
        let within: Vec<_> = hidden.iter().copied().filter(|hidden| hidden.starts_with(path)).collect();
        if within.is_empty() {
            return self.allow_whole(path, access);
        }
        if within.contains(&path) {
            return Ok(());
        }
        let depth = path.components().count();
        let on_the_way: BTreeSet<&OsStr> = within.iter().filter_map(|hidden| hidden.iter().nth(depth)).collect();
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if !on_the_way.contains(entry.file_name().as_os_str()) {
                self.allow_whole(&entry.path(), access)?;
            }
        }
        on_the_way.into_iter().try_for_each(|name| self.allow(&path.join(name), access, &within))
    }

    /// A link is passed over: what it leads to has the rights of its own place.
    fn allow_whole(&mut self, path: &Path, access: BitFlags<AccessFs>) -> Result<(), RulesetError> {
        let Some((file, is_folder)) = open(path) else { return Ok(()) };
        let access = if is_folder { access } else { access & self.of_files };
        (&mut self.ruleset).add_rule(PathBeneath::new(file, access)).map(drop)
    }
}

/// Without it a ruleset would allow nothing.
pub(super) fn can_open() -> bool {
    open(Path::new("/")).is_some()
}

fn open(path: &Path) -> Option<(OwnedFd, bool)> {
    let file = openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok()?;
    let is_folder = FileType::from_raw_mode(fstat(&file).ok()?.st_mode).is_dir();
    Some((file, is_folder))
}
