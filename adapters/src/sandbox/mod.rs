//! Keeps a command within its rights. `docs/security.md` has the promises, and what keeps each.

mod caches;
#[cfg(target_os = "linux")]
mod linux;
mod rules;
#[cfg(any(test, not(target_os = "linux")))]
mod seatbelt;

use std::{
    io,
    os::fd::OwnedFd,
    path::{Path, PathBuf},
    process::Child,
};

use serde::{Deserialize, Serialize};

#[cfg(target_os = "linux")]
use self::linux as system;
use self::rules::Rules;
#[cfg(not(target_os = "linux"))]
use self::seatbelt::system;
use crate::Job;

/// What holds for every command on this machine.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sandbox {
    pub is_off: bool,
    pub hidden: Vec<PathBuf>,
    /// Hidden too, except where a setting names one of them, or something in one, as writable.
    pub credential_stores: Vec<PathBuf>,
    /// Files in those stores that hold no credential, and stay readable.
    pub harmless: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// TCP ports that let in whoever connects, on any host.
    pub closed_ports: Vec<u16>,
    /// Use no newer version of Landlock than this, as an older kernel would.
    pub landlock_abi: Option<u8>,
}

/// What one command may reach. All else can be read, unless it is hidden, and cannot be written.
///
/// Paths are absolute, and may name files. Where two overlap, the longer one decides.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confinement {
    /// Links in these paths are followed, so no agent may be able to write to their parents.
    pub writable: Vec<PathBuf>,
    /// Writable too, but named in a setting. A link on the way, or an overlap with what is hidden, fails the start.
    pub added: Vec<PathBuf>,
    /// For what lies within a hidden folder.
    pub readable: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    /// Where package managers keep their caches, in place of the user's own.
    pub toolchain_caches: Option<PathBuf>,
    /// Where an agent's CLI keeps its conversations, in place of the user's own folder.
    pub cli_homes: Option<PathBuf>,
}

impl Confinement {
    /// Whether `path`, which is free of links, lies within something hidden.
    pub(crate) fn hides(&self, sandbox: &Sandbox, path: &Path) -> bool {
        let mut hidden = sandbox.hidden.iter().chain(&self.hidden).filter_map(|hidden| hidden.canonicalize().ok());
        hidden.any(|hidden| path.starts_with(hidden)) || sandbox.is_in_a_store(path)
    }

    /// By the names alone, so it serves to choose a folder and not to guard one.
    pub(crate) fn names_as_writable(&self, sandbox: &Sandbox, path: &Path) -> bool {
        self.writable.iter().chain(&self.added).chain(&sandbox.writable).any(|folder| path.starts_with(folder))
    }
}

impl Sandbox {
    /// Why no command can be started here, and what to do about it.
    pub fn obstacle(&self) -> Option<String> {
        let obstacle = if self.is_off { None } else { system::obstacle(self) }?;
        Some(format!("{obstacle} To run agents unconfined instead, set HOLDCO_SANDBOX=off."))
    }

    /// What does the confining.
    pub fn mechanism(&self) -> String {
        system::mechanism(self)
    }

    /// What this machine does less well than the newest would.
    pub fn shortfalls(&self) -> Vec<&'static str> {
        system::shortfalls(self)
    }

    /// `path` is free of links.
    pub(crate) fn is_in_a_store(&self, path: &Path) -> bool {
        self.real_stores().any(|store| path.starts_with(store))
    }

    /// Those that exist. A history file is often a link to `/dev/null`, which must not be hidden for that.
    fn real_stores(&self) -> impl Iterator<Item = PathBuf> {
        let existing = self.credential_stores.iter().filter(|store| store.is_dir() || store.is_file());
        existing.filter_map(|store| store.canonicalize().ok())
    }

    /// Fails as a start would, if a folder cannot be made writable.
    pub(crate) fn check(&self, confinement: &Confinement) -> io::Result<()> {
        if self.is_off { Ok(()) } else { Rules::resolve(self, confinement).map(drop) }
    }

    /// The server's part of a start.
    pub(crate) fn prepare(&self, job: &mut Job) -> io::Result<()> {
        match self.obstacle() {
            Some(obstacle) => Err(io::Error::new(io::ErrorKind::Unsupported, obstacle)),
            None if self.is_off => Ok(()),
            None => caches::redirect(self, job),
        }
    }

    /// The supervisor's part. Its process must have only one thread.
    pub(crate) fn spawn(&self, job: &Job, stdin: OwnedFd) -> io::Result<Child> {
        if self.is_off {
            return job.to_command(&[], stdin).spawn();
        }
        system::spawn(self, Rules::resolve(self, &job.confinement)?, job, stdin)
    }
}

/// Links `name` in `folder` to the same name in `source`, if that has it. What `folder` has by that name stays.
pub(crate) fn link(source: &Path, folder: &Path, name: impl AsRef<Path>) -> io::Result<()> {
    let target = source.join(&name);
    match target.exists().then(|| std::os::unix::fs::symlink(target, folder.join(name))) {
        Some(Err(error)) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
