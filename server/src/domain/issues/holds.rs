//! Issues that wait for a person or for a time.

use holdco_entities::issue::{Column, Entity, Model};

use super::{checkout, comments, consequences};
use crate::domain::{prelude::*, ready_queue, runs::wakes};

/// Starts no run on the issue until a person acts, and says why in its thread.
pub async fn hold(tx: &mut Tx, before: &Model, reason: String) -> Result<()> {
    let status = if before.status.is_open() { IssueStatus::Blocked } else { before.status };
    let body = format!("On hold. {reason}\n\nComment here, or change the status or the assignee, to go on.");
    let mut after = Model { status, hold_reason: Some(reason), ..before.clone() };
    tx.as_system(async |tx| {
        consequences::commit(tx, Action::IssueHeld, before, &mut after).await?;
        comments::post(tx, &after, body, false).await.map(drop)
    })
    .await
}

/// Notes that the caller has acted on the issue in some other way than by editing it.
pub async fn note_input(tx: &mut Tx, id: IssueId) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    consequences::note_input(tx, &before, &mut after).await?;
    consequences::commit(tx, Action::IssueUpdated, &before, &mut after).await?;
    Ok(after)
}

/// The issues of all companies whose set time has come, and those whose lease has run out.
pub fn due(now: Timestamp) -> [Select<Entity>; 2] {
    [Column::WakeAt, Column::LeaseExpiresAt].map(|time| Entity::find().filter(time.lte(now)))
}

pub async fn wake_if_due(tx: &mut Tx, id: IssueId) -> Result<()> {
    let mut issue: Model = tx.load(id).await?;
    let mut reasons = Vec::new();
    if issue.lease_expires_at.is_some_and(|end| end <= tx.now) {
        issue = checkout::unlock(tx, &issue).await?;
        reasons.push(WakeReason::IssueLeaseExpired);
    }
    if issue.wake_at.is_some_and(|time| time <= tx.now) {
        let mut after = Model { wake_at: None, ..issue.clone() };
        tx.change(Action::IssueUpdated, &issue, &mut after).await?;
        ready_queue::offer(tx, &after).await?;
        reasons.push(WakeReason::IssueTimeReached);
    }
    if let Some(agent) = issue.assignee_agent_id.filter(|_| issue.status.is_open()) {
        for reason in reasons {
            wakes::wake(tx, agent, Some(id), wakes::cause(tx, reason)).await?;
        }
    }
    Ok(())
}
