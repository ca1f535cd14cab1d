//! Counts of issues, kept in the transaction that changes them, so that reading one costs the same at any size.

use std::collections::{BTreeMap, HashMap};

use holdco_entities::issue::Model;
use uuid::Uuid;

use crate::domain::{costs, prelude::*};

/// How many of some issues are finished. Cancelled ones are not counted.
#[apply(view)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Progress {
    pub total: i64,
    pub done: i64,
}

/// The name of the tally that counts a company's issues in this status.
pub fn tally_of(status: IssueStatus) -> String {
    format!("issues.{status}")
}

/// The progress of each of these projects, milestones or goals that has had an issue.
pub async fn progress_of(
    db: &Db,
    company: CompanyId,
    ids: impl IntoIterator<Item = Uuid>,
) -> Result<HashMap<Uuid, Progress>> {
    use progress_count::{Column, Entity};
    let counts =
        db.all(Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::GroupId.is_in(ids))).await?;
    Ok(counts.into_iter().map(|count| (count.group_id, Progress { total: count.total, done: count.done })).collect())
}

/// Follows an issue's creation, change or deletion.
pub async fn recount(tx: &Tx, before: Option<&Model>, after: Option<&Model>) -> Result<()> {
    let changes = before.map(|issue| (issue, -1)).into_iter().chain(after.map(|issue| (issue, 1)));
    if before.map(|issue| issue.status) != after.map(|issue| issue.status) {
        let tally = |(issue, count): (&Model, _)| tally::Model {
            company_id: tx.company_id,
            name: tally_of(issue.status),
            count,
        };
        tx.add_up(&changes.clone().map(tally).collect::<Vec<_>>()).await?;
    }
    let parent = after.and_then(|issue| issue.parent_id);
    if let Some(before) = before.filter(|before| before.parent_id != parent) {
        costs::trees::follow_move(tx, before, parent).await?;
    }
    add_progress(tx, changes).await
}

/// Counts each issue in (1) or out (-1) of its project, milestone and goal.
pub async fn add_progress<'a>(tx: &Tx, changes: impl Iterator<Item = (&'a Model, i64)>) -> Result<()> {
    let mut groups = BTreeMap::<Uuid, Progress>::new();
    for (issue, sign) in changes.filter(|(issue, _)| issue.status != IssueStatus::Cancelled) {
        let ids = [issue.project_id.map(|id| id.0), issue.milestone_id.map(|id| id.0), issue.goal_id.map(|id| id.0)];
        for id in ids.into_iter().flatten() {
            let progress = groups.entry(id).or_default();
            progress.total += sign;
            progress.done += if issue.status == IssueStatus::Done { sign } else { 0 };
        }
    }
    groups.retain(|_, change| *change != Progress::default());
    let row = |(group_id, Progress { total, done })| progress_count::Model {
        company_id: tx.company_id,
        group_id,
        total,
        done,
    };
    tx.add_up(&groups.into_iter().map(row).collect::<Vec<_>>()).await
}
