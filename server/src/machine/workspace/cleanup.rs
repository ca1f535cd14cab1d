//! Removes the working trees that hold nothing which is not elsewhere too.

use std::{path::Path, time::Duration};

use holdco_entities::{CompanyId, IssueId, ProjectId, TreeSnapshot};
use serde::{Deserialize, Serialize};
use tokio::fs;
use walkdir::WalkDir;

use super::{Checkout, Mirror, Place, folder, ledger::Ledger, shell::Shell, state_of};
use crate::{data_dir::remove_folder, error::Result, machine::Machine};

const IS_SPENT: &str = include_str!("scripts/is_spent.sh");

/// A tree whose last snapshot, by the server's records, has landed or holds no work.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spent {
    pub place: Place,
    pub last: TreeSnapshot,
    pub idle: Duration,
    /// An open issue's tree goes only to make room.
    pub is_closed: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub kept_for: Duration,
    pub most_bytes: u64,
}

impl Limits {
    /// From the settings `workspace_retention_hours` and `workspace_disk_mb`.
    pub fn new(hours: Option<u32>, mebibytes: Option<u32>) -> Self {
        let most_bytes = u64::from(mebibytes.unwrap_or(20 << 10)) << 20;
        Self { kept_for: Duration::from_hours(hours.unwrap_or(24).into()), most_bytes }
    }
}

/// The working trees on this machine.
pub fn on_disk(machine: &Machine) -> Vec<Place> {
    fn named<T: std::str::FromStr>(folder: &Path) -> impl Iterator<Item = T> + use<T> {
        let entries = WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
    }
    let (data_dir, mut places) = (&machine.data_dir, Vec::new());
    for company_id in named::<CompanyId>(&data_dir.root().join("work")) {
        for project_id in named::<ProjectId>(&data_dir.company_work(company_id).join("trees")) {
            let issues = named::<IssueId>(&data_dir.trees(company_id, project_id));
            places.extend(issues.map(|issue_id| Place { company_id, project_id, issue_id }));
        }
    }
    places
}

/// Removes those that have been idle for too long, and then the longest idle until all trees fit.
pub async fn reclaim(machine: &Machine, mut spent: Vec<Spent>, limits: Limits) -> Result<()> {
    let (mut places, mut used) = (on_disk(machine), 0);
    for place in &places {
        used += folder::bytes_on_disk(&place.tree(&machine.data_dir)).await?;
    }
    spent.sort_by_key(|tree| std::cmp::Reverse((tree.is_closed, tree.idle)));
    for tree in &spent {
        if used > limits.most_bytes || (tree.is_closed && tree.idle >= limits.kept_for) {
            match remove(machine, tree).await {
                Ok(freed) => used = used.saturating_sub(freed),
                Err(error) => tracing::warn!(%error, issue = %tree.place.issue_id, "cannot remove a working tree"),
            }
        }
    }
    if used > limits.most_bytes {
        tracing::warn!(used, "the working trees exceed workspace_disk_mb, and those that are left hold unmerged work");
    }
    places.dedup_by_key(|place| place.project_id);
    for place in places {
        Mirror::open(machine, place.company_id, place.project_id).await?.compact().await?;
    }
    Ok(())
}

/// Returns the bytes freed. A tree that is in use, or has changed since its snapshot, stays.
async fn remove(machine: &Machine, Spent { place, last, .. }: &Spent) -> Result<u64> {
    let tree = place.tree(&machine.data_dir);
    let Some(_turn) = machine.turns.take_if_free(&tree) else { return Ok(0) };
    let checkout = Checkout { author_name: "Holdco".into(), ..Checkout::default() };
    let shell = Shell::new(machine, *place, &tree)?;
    if shell.script(IS_SPENT, &checkout, &[("SPENT", &state_of(last))]).await?.get("spent").is_none() {
        return Ok(0);
    }
    let size = folder::bytes_on_disk(&tree).await?;
    // Half a tree would look like work that deletes files. What is left in the scratch folder goes at the next start.
    let doomed = machine.data_dir.scratch().join(uuid::Uuid::new_v4().to_string());
    fs::rename(&tree, &doomed).await?;
    fs::remove_file(Ledger::path(&tree)).await.ok();
    remove_folder(doomed).await?;
    Ok(size)
}
