//! The layout of the data folder: `private/` for what agents must never reach, `work/` for where they work.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, bail};
use holdco_entities::{AgentId, CompanyId, ProjectId};
use serde::{Deserialize, Serialize};

/// What `private/local-credential.json` holds, for the CLI on the server's machine.
#[derive(Serialize, Deserialize)]
pub struct LocalCredential {
    pub url: String,
    pub token: String,
}

#[derive(Clone, Debug)]
pub struct DataDir(PathBuf);

impl DataDir {
    pub fn at(path: Option<PathBuf>) -> anyhow::Result<Self> {
        let path = path
            .or_else(|| Some(dirs::data_dir()?.join("holdco")))
            .context("this user has no home folder; pass --data-dir")?;
        Ok(Self(path::absolute(path)?))
    }

    /// Creates the folder and takes it for this process, for as long as the returned file is open.
    pub fn claim(&self) -> anyhow::Result<File> {
        let cannot_write = || format!("cannot write to the data folder {}", self.0.display());
        fs::create_dir_all(&self.0).with_context(cannot_write)?;
        DirBuilder::new().recursive(true).mode(0o700).create(self.private("")).with_context(cannot_write)?;
        let lock = File::create(self.private("server.lock")).with_context(cannot_write)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another Holdco server or runner is using {}", self.0.display()),
            locked => locked.with_context(cannot_write)?,
        }
        Ok(lock)
    }

    /// Why the folder takes no writes, if it takes none: `full` or `read-only`. Asking writes nothing.
    pub fn disk_trouble(&self) -> Option<&'static str> {
        const LEAST_FREE_BYTES: u64 = 1 << 20;
        let disk = rustix::fs::statvfs(&self.0).ok()?;
        if disk.f_flag.contains(rustix::fs::StatVfsMountFlags::RDONLY) {
            return Some("read-only");
        }
        let free = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
        // Some file systems have no size.
        (disk.f_blocks > 0 && free.saturating_mul(disk.f_frsize) < LEAST_FREE_BYTES).then_some("full")
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn settings_file(&self) -> PathBuf {
        self.0.join("holdco.toml")
    }

    pub fn database(&self) -> PathBuf {
        self.private("holdco.db")
    }

    pub fn backups(&self) -> PathBuf {
        self.private("backups")
    }

    pub fn master_key(&self) -> PathBuf {
        self.private("master.key")
    }

    /// Which machine this folder is, and which server used it last.
    pub fn identity(&self) -> PathBuf {
        self.private("identity.json")
    }

    /// The server's URL and a board token, for the CLI on this machine.
    pub fn local_credential(&self) -> PathBuf {
        self.private("local-credential.json")
    }

    pub fn attachments(&self) -> PathBuf {
        self.private("attachments")
    }

    pub fn run_logs(&self) -> PathBuf {
        self.private("run-logs")
    }

    pub fn supervisor_lock(&self) -> PathBuf {
        self.private("supervisors.lock")
    }

    /// A file with no name, which is gone once it is closed, however the server ends.
    pub fn spool(&self) -> io::Result<File> {
        tempfile::tempfile_in(self.private(""))
    }

    pub fn company_work(&self, company: CompanyId) -> PathBuf {
        self.0.join("work").join(company.to_string())
    }

    pub fn agent_home(&self, company: CompanyId, agent: AgentId) -> PathBuf {
        self.company_work(company).join(agent.to_string())
    }

    /// Holdco's own clone of a project's repository. Agents only read it.
    pub fn mirror(&self, company: CompanyId, project: ProjectId) -> PathBuf {
        self.company_work(company).join("repositories").join(format!("{project}.git"))
    }

    /// Holds the working tree of each issue of a project that has a repository.
    pub fn trees(&self, company: CompanyId, project: ProjectId) -> PathBuf {
        self.company_work(company).join("trees").join(project.to_string())
    }

    /// Holds the folder of each issue whose project has no repository.
    pub fn issue_folders(&self, company: CompanyId) -> PathBuf {
        self.company_work(company).join("folders")
    }

    /// Where an agent's skills are laid out.
    pub fn toolboxes(&self, company: CompanyId, agent: AgentId) -> PathBuf {
        self.company_work(company).join("toolboxes").join(agent.to_string())
    }

    /// Holds a folder for each agent, in which its CLI keeps its conversations.
    pub fn cli_homes(&self, company: CompanyId) -> PathBuf {
        self.company_work(company).join("cli-homes")
    }

    pub fn toolchain_caches(&self, company: CompanyId) -> PathBuf {
        self.company_work(company).join("caches")
    }

    /// The folder itself, and what an operator might replace with a link to another place.
    pub fn parts(&self) -> Vec<PathBuf> {
        let private = [self.private(""), self.database(), self.master_key(), self.attachments(), self.run_logs()];
        [self.0.clone(), self.settings_file(), self.0.join("work"), self.scratch()].into_iter().chain(private).collect()
    }

    /// A folder for each plugin, with its unpacked files and its home.
    pub fn plugins(&self) -> PathBuf {
        self.0.join("work").join("plugins")
    }

    pub fn scratch(&self) -> PathBuf {
        self.0.join("work").join("scratch")
    }

    pub fn private(&self, name: &str) -> PathBuf {
        self.0.join("private").join(name)
    }
}

/// Replaces a file that only its owner may read, whole or not at all.
pub fn write_private(path: &Path, contents: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("draft");
    let mut file = OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
    file.write_all(contents)?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    path.parent().map_or(Ok(()), |folder| File::open(folder)?.sync_all())
}

/// Removes a folder with all that is in it. One that is not there is fine.
pub async fn remove_folder(path: PathBuf) -> io::Result<()> {
    match tokio::fs::remove_dir_all(path).await {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
