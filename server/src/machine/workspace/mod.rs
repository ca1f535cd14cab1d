//! An issue's own folder or working tree on this machine: preparing it, taking its work, checking it, removing it.
//!
//! git runs with the machine's rights only in the [`Mirror`]. Whatever touches an agent's files runs in the sandbox,
//! and commits come out of it as a pack that the mirror verifies.

pub mod candidate;
pub mod cleanup;

mod folder;
mod ledger;
mod mirror;
mod shell;
mod tree;

use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::Duration,
};

use holdco_entities::{CompanyId, IssueId, ProjectId, RunId, TreeSnapshot};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::OwnedMutexGuard;

pub use self::{
    mirror::{Mirror, Trust},
    shell::{MOST_PACK_BYTES, Ran, Variables},
    tree::Tree,
};
use crate::data_dir::DataDir;

/// Names an issue's folder on any machine.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub company_id: CompanyId,
    pub project_id: ProjectId,
    pub issue_id: IssueId,
}

/// What a machine needs to give a run its folder. It holds no address or credential of the repository.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spec {
    pub place: Place,
    pub run_id: RunId,
    pub setup: Option<String>,
    pub check: Option<String>,
    pub time_limit: Duration,
    /// The run only reads. It gets a copy of a working tree, and nothing that it changes there is kept.
    pub is_throwaway: bool,
    /// Without one, the issue has a plain folder.
    pub checkout: Option<Checkout>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkout {
    pub branch: String,
    pub target: String,
    pub tip: String,
    /// What the server last got from this tree, on whichever machine.
    pub last: Option<TreeSnapshot>,
    /// Whether that has yet to land.
    pub has_work: bool,
    /// Whether to rebase it on the tip before the run.
    pub catches_up: bool,
    /// The message of a commit that Holdco makes.
    pub subject: String,
    pub author_name: String,
    pub author_email: String,
}

/// What a run left in its folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Taken {
    pub changed: bool,
    pub snapshot: Option<TreeSnapshot>,
    pub has_work: bool,
    /// Why there is no snapshot of a working tree.
    pub fault: Option<String>,
}

/// The pack has the snapshot's commits, unless there are none or the server has them.
pub type Delivery = (Taken, Option<File>);

impl Spec {
    /// What the machine's mirror must have before [`Tree::prepare`].
    pub fn commits(&self) -> Vec<&str> {
        let Some(checkout) = &self.checkout else { return Vec::new() };
        [checkout.tip.as_str()].into_iter().chain(checkout.work().map(|work| work.commit.as_str())).collect()
    }

    fn folder(&self, data_dir: &DataDir) -> PathBuf {
        match &self.checkout {
            None => self.place.plain_folder(data_dir),
            Some(_) if self.is_throwaway => self.place.tree(data_dir).with_extension("copy"),
            Some(_) => self.place.tree(data_dir),
        }
    }
}

impl Checkout {
    fn work(&self) -> Option<&TreeSnapshot> {
        self.last.as_ref().filter(|_| self.has_work)
    }
}

impl Place {
    fn tree(&self, data_dir: &DataDir) -> PathBuf {
        data_dir.trees(self.company_id, self.project_id).join(self.issue_id.to_string())
    }

    fn plain_folder(&self, data_dir: &DataDir) -> PathBuf {
        data_dir.issue_folders(self.company_id).join(self.issue_id.to_string())
    }
}

/// The same for two snapshots of a tree that has not changed, whose commits of uncommitted work would differ.
pub fn state_of(snapshot: &TreeSnapshot) -> String {
    format!("{}:{}", snapshot.head, snapshot.tree)
}

/// Gives each tree and mirror to one task at a time.
#[derive(Default)]
pub struct Turns(Mutex<HashMap<PathBuf, Weak<tokio::sync::Mutex<()>>>>);

impl Turns {
    async fn take(&self, folder: &Path) -> OwnedMutexGuard<()> {
        self.lock_of(folder).lock_owned().await
    }

    fn take_if_free(&self, folder: &Path) -> Option<OwnedMutexGuard<()>> {
        self.lock_of(folder).try_lock_owned().ok()
    }

    fn lock_of(&self, folder: &Path) -> Arc<tokio::sync::Mutex<()>> {
        let mut locks = self.0.lock();
        locks.retain(|_, lock| lock.strong_count() > 0);
        let lock = locks.get(folder).and_then(Weak::upgrade).unwrap_or_default();
        locks.insert(folder.to_owned(), Arc::downgrade(&lock));
        lock
    }
}
