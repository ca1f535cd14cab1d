//! What follows from a change to an issue, whoever made it: times, locks, counts and wakes.

use holdco_entities::{IssueStatus::*, issue::Model};

use super::{blockers, checkout::LEASE, counts, landing, review, rules};
use crate::domain::{
    inbox,
    prelude::*,
    questions, ready_queue, routines,
    runs::{self, wakes},
};

/// Saves and logs a change, with all that follows but the wake of its assignee. Returns the fields that changed.
pub async fn commit(tx: &mut Tx, action: Action, before: &Model, after: &mut Model) -> Result<Value> {
    if review::gate(tx, Some(before), after).await? {
        tx.record(Action::IssueReviewApproved, after, json!({ "standIn": false }))?;
    }
    commit_past_review(tx, action, before, after).await
}

/// Only for a reviewer's verdict, which has been checked already, and for the outcome of a merge.
pub async fn commit_past_review(tx: &mut Tx, action: Action, before: &Model, after: &mut Model) -> Result<Value> {
    landing::gate(tx, before, after).await?;
    stamp(Some(before), after, tx.now);
    let changes = tx.change(action, before, after).await?;
    follow(tx, before, after).await?;
    Ok(changes)
}

/// Sets the fields that depend on the status and the assignee.
pub fn stamp(before: Option<&Model>, issue: &mut Model, now: Timestamp) {
    let moved = before.is_none_or(|before| before.status != issue.status);
    if moved {
        issue.started_at = issue.started_at.or((issue.status == InProgress).then_some(now));
        issue.completed_at = (issue.status == Done).then_some(now);
        issue.cancelled_at = (issue.status == Cancelled).then_some(now);
    }
    if moved && !issue.status.is_open() {
        (issue.hold_reason, issue.wake_at, issue.open_questions) = (None, None, 0);
    }
    issue.assignee_squad_id.take_if(|_| issue.assignee_agent_id.is_none());
    review::note_assignee(before, issue);
    let taken_away = before.is_some_and(|before| {
        before.assignee_agent_id.is_some() && before.assignee_agent_id != issue.assignee_agent_id
    });
    if taken_away || matches!(issue.status, Backlog | Done | Cancelled) {
        issue.checkout_run_id = None;
    }
    if taken_away || issue.status != InProgress {
        issue.lease_expires_at = None;
    }
}

pub async fn follow(tx: &mut Tx, before: &Model, after: &Model) -> Result<()> {
    let (moved, reassigned) = (before.status != after.status, before.assignee_agent_id != after.assignee_agent_id);
    counts::recount(tx, Some(before), Some(after)).await?;
    if moved || reassigned || before.merge_status != after.merge_status {
        wakes::drop_obsolete(tx, after).await?;
    }
    inbox::notices::on_change(tx, before, after).await?;
    let withdrawn = reassigned || (moved && matches!(after.status, Cancelled | Backlog));
    if let Some(run) =
        before.checkout_run_id.filter(|_| withdrawn && (tx.actor.is_person() || tx.actor.plugin().is_some()))
    {
        let who = if tx.actor.is_person() { "person" } else { "plugin" };
        let why = format!("A {who} took {} away from the agent.", after.identifier);
        Box::pin(runs::cancel(tx, run, "issue_withdrawn", &why)).await?;
    }
    if after.status == InReview && (moved || review::changes_rule(Some(before), after)) {
        Box::pin(review::call_reviewers(tx, after)).await?;
    }
    if before.open_questions > 0 && !after.status.is_open() {
        Box::pin(questions::expire_all(tx, after)).await?;
    }
    if before.status.is_open() && !after.status.is_open() {
        Box::pin(blockers::release_dependents(tx, after)).await?;
        tell_parent(tx, after).await?;
    }
    if after.origin_kind == routines::ORIGIN && (moved || before.hold_reason != after.hold_reason) {
        Box::pin(routines::outcomes::follow_issue(tx, after)).await?;
    }
    if ready_queue::home_of(before) != ready_queue::home_of(after) {
        ready_queue::offer(tx, after).await?;
    }
    let freed = rules::is_locked(before) && !rules::is_locked(after);
    if freed || before.hold_reason != after.hold_reason || before.project_id != after.project_id {
        tx.dispatch();
    }
    Ok(())
}

/// A person's input lifts a hold and starts the loop count again. The holder's input renews its lease.
pub async fn note_input(tx: &Tx, before: &Model, after: &mut Model) -> Result<()> {
    if tx.actor.is_person() {
        after.unattended_runs = 0;
        let was_held = after.hold_reason.take().is_some();
        if was_held
            && (before.status, after.status) == (Blocked, Blocked)
            && blockers::open(tx, after).await?.is_empty()
        {
            after.status = Todo;
        }
    } else if before.lease_expires_at.is_some() && rules::is_held_by(tx.actor, before) {
        after.lease_expires_at = Some(tx.now + LEASE);
    }
    Ok(())
}

/// Wakes the assignee if this change gave it something to do that it is not doing.
pub async fn wake_assignee(tx: &mut Tx, before: Option<&Model>, issue: &Model) -> Result<()> {
    let Some(agent) = issue.assignee_agent_id else { return Ok(()) };
    let reason = match before {
        _ if issue.merge_status.is_some() => return Ok(()),
        _ if !issue.status.is_open() || issue.status == Backlog || rules::is_held_by(tx.actor, issue) => return Ok(()),
        None => WakeReason::IssueAssigned,
        Some(before) if before.assignee_agent_id != Some(agent) => WakeReason::IssueAssigned,
        Some(before) if issue.assignee_squad_id.is_some_and(|squad| before.assignee_squad_id != Some(squad)) => {
            WakeReason::IssueAssigned
        }
        Some(before) if before.status == issue.status => return Ok(()),
        // Made and started in one write, as the issues of a plan are.
        Some(before) if before.status == Backlog && issue.created_at == tx.now => WakeReason::IssueAssigned,
        Some(before) if before.status == Backlog || matches!(issue.status, Todo | InProgress) => {
            WakeReason::IssueStatusChanged
        }
        Some(_) => return Ok(()),
    };
    if blockers::open(tx, issue).await?.is_empty() {
        wakes::wake(tx, agent, Some(issue.id), wakes::cause(tx, reason)).await?;
    }
    Ok(())
}

/// Wakes the parent's assignee once no sub-issue is open.
pub async fn tell_parent(tx: &mut Tx, child: &Model) -> Result<()> {
    let Some(parent) = tx.require::<Model>("parentId", child.parent_id).await? else { return Ok(()) };
    if child.status == Done {
        tx.save(&parent, &Model { unattended_runs: 0, ..parent.clone() }).await?;
    }
    ready_queue::offer(tx, &parent).await?;
    let waits = parent.status.is_open() && parent.status != Backlog && !rules::is_held_by(tx.actor, &parent);
    if let Some(agent) = parent.assignee_agent_id.filter(|_| waits)
        && !tx.exists(super::open_children(tx.company_id, [parent.id])).await?
    {
        let cause = Cause { issue_ids: vec![child.id], ..wakes::cause(tx, WakeReason::IssueChildrenCompleted) };
        wakes::wake(tx, agent, Some(parent.id), cause).await?;
    }
    Ok(())
}
