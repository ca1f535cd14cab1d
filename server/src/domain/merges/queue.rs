//! A merge's way through the queue, up to its outcome.
//!
//! `landing` is written before the push and left only once the target has been read again. So whoever finds a merge
//! in that state knows which commit to look for, and a crash neither loses nor repeats it.

use std::time::Duration;

use holdco_entities::{
    MergeStatus::*,
    merge::{Column, Entity, Model},
};

use crate::domain::{approvals, issues, prelude::*, runs};

const FIRST_DELAY: Duration = Duration::from_secs(5);
const LONGEST_DELAY: Duration = Duration::from_mins(5);
/// After this many setbacks, a target that keeps moving is something to tell a person about.
const MOST_QUIET_SETBACKS: i64 = 5;

/// The projects of all companies whose queue is not empty.
pub async fn busy_projects(db: &Db) -> Result<Vec<(CompanyId, ProjectId)>> {
    let unfinished = Entity::find().filter(Column::FinishedAt.is_null());
    db.rows(unfinished.select_only().columns([Column::CompanyId, Column::ProjectId]).distinct()).await
}

/// The merge to work on now. One that a server left half done comes before all others.
pub async fn next(db: &Db, company: CompanyId, project: ProjectId) -> Result<Option<Model>> {
    let queue = db.all(super::unfinished_in(company, project)).await?;
    let is_due = |merge: &&Model| merge.not_before.is_none_or(|time| time <= db.now());
    if let Some(begun) = queue.iter().find(|merge| matches!(merge.status, Checking | Landing)) {
        return Ok(Some(begun).filter(is_due).cloned());
    }
    let queued: Vec<_> = queue.iter().filter(|merge| merge.status == Queued).filter(is_due).collect();
    if queued.is_empty() {
        return Ok(None);
    }
    // A merge costs no money, so a spent budget does not stop it.
    let owner: company::Model = db.get(company, company).await?;
    if owner.status != CompanyStatus::Active && owner.pause_reason != Some(PauseReason::Budget) {
        return Ok(None);
    }
    let on_them = runs::unfinished_among(queued.iter().map(|merge| merge.issue_id));
    let busy: Vec<IssueId> =
        db.column(on_them.filter(run::Column::Phase.eq(RunPhase::Executing)), run::Column::IssueId).await?;
    Ok(queued.into_iter().find(|merge| !busy.contains(&merge.issue_id)).cloned())
}

/// No run starts on the issue from now until the merge is put back or has ended.
pub async fn claim(tx: &mut Tx, project: ProjectId) -> Result<Option<Model>> {
    match next(tx, tx.company_id, project).await? {
        Some(merge) if merge.status == Queued => {
            change(tx, &merge, Model { status: Checking, not_before: None, ..merge.clone() }).await.map(Some)
        }
        other => Ok(other),
    }
}

pub async fn join(tx: &mut Tx, tree: &working_tree::Model, run_id: Option<RunId>) -> Result<()> {
    let merge = Model {
        id: MergeId::generate(),
        company_id: tree.company_id,
        project_id: tree.project_id,
        issue_id: tree.issue_id,
        run_id,
        agent_id: tree.agent_id,
        attempt: tree.failures + 1,
        status: Queued,
        head_commit: None,
        base_commit: None,
        result_commit: None,
        conflicts: Stored::default(),
        problem: None,
        setbacks: 0,
        not_before: None,
        passed_under: None,
        check_millis: None,
        approval_id: None,
        created_at: tx.now,
        updated_at: tx.now,
        finished_at: None,
    };
    tx.create(Action::MergeQueued, &merge).await
}

/// Saves a merge that is still under way, and shows its status on its issue.
pub async fn change(tx: &mut Tx, before: &Model, mut after: Model) -> Result<Model> {
    tx.change(Action::MergeUpdated, before, &mut after).await?;
    if after.status != before.status {
        issues::landing::show_status(tx, &after).await?;
    }
    Ok(after)
}

/// Ends a merge. What becomes of its issue is the caller's.
pub async fn end(tx: &mut Tx, before: &Model, after: Model) -> Result<Model> {
    let mut after = Model { finished_at: Some(tx.now), not_before: None, ..after };
    tx.change(Action::MergeFinished, before, &mut after).await?;
    if let Some(approval) = after.approval_id {
        Box::pin(approvals::cancel(tx, approval, "The merge is no longer under way.")).await?;
    }
    Ok(after)
}

/// For a merge that could not go on, through no fault of its work. One that may have landed stays `landing`.
pub async fn postpone(tx: &mut Tx, before: &Model, after: Model, problem: String) -> Result<()> {
    let delay = FIRST_DELAY.saturating_mul(1 << after.setbacks.clamp(0, 16)).min(LONGEST_DELAY);
    let (problem, not_before) = (Some(problem), Some(tx.now + delay));
    let status = if after.status == Landing { Landing } else { Queued };
    change(tx, before, Model { status, problem, not_before, setbacks: after.setbacks + 1, ..after }).await.map(drop)
}

/// For a merge whose target has moved since it was rebased.
pub async fn start_over(tx: &mut Tx, before: &Model, after: Model) -> Result<()> {
    let after = Model { status: Queued, ..after };
    if after.setbacks >= MOST_QUIET_SETBACKS {
        return postpone(tx, before, after, "The target branch keeps moving while the check runs.".into()).await;
    }
    change(tx, before, Model { problem: None, setbacks: after.setbacks + 1, ..after }).await.map(drop)
}

/// For a result that has passed. Returns the merge as `landing`, unless it has to wait for the board first.
pub async fn pass(tx: &mut Tx, before: &Model, after: Model, workspace: &workspace::Model) -> Result<Model> {
    if tx.load::<workspace::Model>(workspace.id).await? != *workspace {
        return change(tx, before, Model { status: Queued, passed_under: None, ..after }).await;
    }
    let mut after = Model { status: Landing, ..after };
    if workspace.merge_policy == MergePolicy::Approve && after.approval_id.is_none() {
        let issue: issue::Model = tx.load(after.issue_id).await?;
        let payload = [
            ("title", json!(format!("{} {}", issue.identifier, issue.title))),
            ("mergeId", json!(after.id)),
            ("issueId", json!(issue.id)),
            ("commit", json!(after.head_commit)),
        ];
        let payload = payload.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        let request = approvals::Request::by(tx.actor, ApprovalType::Merge, payload);
        let request = approvals::Request { subject: Some(after.id.0), issue_ids: vec![issue.id], ..request };
        let approval = approvals::open(tx, request).await?;
        after = Model { status: AwaitingApproval, approval_id: Some(approval.id), problem: None, ..after };
    }
    change(tx, before, after).await
}

pub async fn approve(tx: &mut Tx, id: MergeId) -> Result<()> {
    let merge: Model = tx.load(id).await?;
    change(tx, &merge, Model { status: Queued, ..merge.clone() }).await.map(drop)
}

/// Ends a postponed merge's wait.
pub async fn hurry(tx: &mut Tx, id: MergeId) -> Result<Model> {
    let merge = load_unfinished(tx, id).await?;
    change(tx, &merge, Model { not_before: None, ..merge.clone() }).await
}

pub async fn hurry_all(tx: &mut Tx, project: ProjectId) -> Result<()> {
    for merge in tx.all(super::unfinished_in(tx.company_id, project).filter(Column::NotBefore.is_not_null())).await? {
        hurry(tx, merge.id).await?;
    }
    Ok(())
}

pub async fn load_unfinished(tx: &Tx, id: MergeId) -> Result<Model> {
    let merge: Model = tx.load(id).await?;
    match merge.finished_at {
        Some(_) => Err(Error::conflict("merge_finished", format!("The merge has ended as `{}`.", merge.status))),
        None => Ok(merge),
    }
}

pub async fn keep_output(tx: &Tx, merge: MergeId, output: String) -> Result<()> {
    let kept = check_output::Model { merge_id: merge, company_id: tx.company_id, output };
    tx.delete(&kept).await?;
    tx.insert(&kept).await
}
