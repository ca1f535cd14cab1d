//! A machine's own bare clone of a project's repository. Working trees borrow its objects, so none is ever pruned.

use std::{
    fs::File,
    io::{Seek, Write},
    path::{Path, PathBuf},
};

use holdco_entities::{CompanyId, ProjectId};
use tokio::{fs, sync::OwnedMutexGuard};

use crate::{error::Result, git::Git, machine::Machine};

/// A pack and its index are two files.
const MOST_PACK_FILES: usize = 100;

pub struct Mirror<'a> {
    machine: &'a Machine,
    path: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    /// Every object is checked, and must link only to what the mirror has.
    FromAgent,
    /// A repository's own history may hold objects that git no longer accepts.
    FromServer,
}

impl<'a> Mirror<'a> {
    pub async fn open(machine: &'a Machine, company: CompanyId, project: ProjectId) -> Result<Self> {
        let mirror = Self { machine, path: machine.data_dir.mirror(company, project) };
        // git makes this folder last.
        if !fs::try_exists(mirror.path.join("objects/info")).await? {
            let _turn = mirror.turn().await;
            fs::create_dir_all(&mirror.path).await?;
            mirror.git(&["init", "--quiet", "--bare", "--template="]).run().await?;
        }
        Ok(mirror)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn git(&self, arguments: &[&str]) -> Git {
        Git::bare(&self.path, arguments).with([("core.fsync", "committed")])
    }

    /// For whoever moves a ref.
    pub async fn turn(&self) -> OwnedMutexGuard<()> {
        self.machine.turns.take(&self.path).await
    }

    pub async fn has(&self, commit: &str) -> Result<bool> {
        self.git(&["rev-parse", "--quiet", "--verify", &format!("{commit}^{{commit}}")]).holds().await
    }

    /// Whether `commit` is `tip` or one of its ancestors.
    pub async fn contains(&self, tip: &str, commit: &str) -> Result<bool> {
        Ok(self.has(commit).await? && self.git(&["merge-base", "--is-ancestor", commit, tip]).holds().await?)
    }

    pub async fn import(&self, mut pack: File, trust: Trust) -> Result<()> {
        pack.rewind()?;
        let strict = (trust == Trust::FromAgent).then_some("--strict");
        let arguments: Vec<_> = ["index-pack", "--stdin"].into_iter().chain(strict).collect();
        self.git(&arguments).reading(pack).run().await.map(drop)
    }

    /// A pack of `wanted`, for a mirror that has `present`.
    pub async fn export(&self, wanted: &[&str], present: &[&str]) -> Result<File> {
        let (mut request, mut pack) = (self.machine.data_dir.spool()?, self.machine.data_dir.spool()?);
        for commit in wanted {
            writeln!(request, "{commit}")?;
        }
        for commit in present {
            if self.has(commit).await? {
                writeln!(request, "^{commit}")?;
            }
        }
        request.rewind()?;
        let packing = self.git(&["pack-objects", "--quiet", "--revs", "--delta-base-offset", "--stdout"]);
        packing.reading(request).writing(pack.try_clone()?).run().await?;
        pack.rewind()?;
        Ok(pack)
    }

    /// Each import adds a pack, and git slows down with many.
    pub async fn compact(&self) -> Result<()> {
        if std::fs::read_dir(self.path.join("objects/pack"))?.count() > MOST_PACK_FILES {
            let repack = ["repack", "--quiet", "-a", "-d", "--keep-unreachable", "--no-write-bitmap-index"];
            self.git(&repack).run().await?;
        }
        Ok(())
    }
}
