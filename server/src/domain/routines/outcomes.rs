//! How a firing ends, which follows from its issue or its run. A routine that keeps failing pauses itself.

use holdco_entities::{
    RoutineRunStatus::{Coalesced, Completed, Failed, IssueCreated, Received},
    routine_run::{Column, Entity, Model},
};

use super::triggers;
use crate::domain::{prelude::*, runs};

const FAILURES_TO_PAUSE: i64 = 3;

enum Outcome {
    UnderWay,
    Done,
    Failure(String),
    /// Someone called the work off, which says nothing against the routine.
    CalledOff(String),
}

/// Follows an issue whose status or hold has changed.
pub async fn follow_issue(tx: &mut Tx, issue: &issue::Model) -> Result<()> {
    let outcome = match (issue.status, &issue.hold_reason) {
        (IssueStatus::Done, _) => Outcome::Done,
        (IssueStatus::Cancelled, _) => Outcome::CalledOff(format!("{} was cancelled.", issue.identifier)),
        (_, Some(reason)) => Outcome::Failure(format!("{} went on hold. {reason}", issue.identifier)),
        (_, None) => Outcome::UnderWay,
    };
    conclude_issue(tx, issue, outcome).await
}

pub async fn follow_deletion(tx: &mut Tx, issue: &issue::Model) -> Result<()> {
    if !issue.status.is_open() {
        return Ok(());
    }
    conclude_issue(tx, issue, Outcome::CalledOff(format!("{} was deleted.", issue.identifier))).await
}

/// Follows a run that has ended, or a wake that was cancelled.
pub async fn follow_run(tx: &mut Tx, ended: &run::Model) -> Result<()> {
    let firings: Vec<_> = ended.causes.iter().filter_map(|cause| cause.routine_run_id).collect();
    if firings.is_empty() {
        return Ok(());
    }
    let ended: run::Model = tx.load(ended.id).await?;
    let unfinished = tx.all(runs::unfinished(tx.company_id).filter(run::Column::AgentId.eq(ended.agent_id))).await?;
    let why = || ended.error.as_deref().and_then(|error| error.lines().next()).unwrap_or_default().to_owned();
    for firing in tx.get_many::<Model>(tx.company_id, firings).await? {
        let carries_on = |run: &&run::Model| run.causes.iter().any(|cause| cause.routine_run_id == Some(firing.id));
        let successor = unfinished.iter().find(carries_on);
        let outcome = match ended.status {
            RunStatus::Succeeded => Outcome::Done,
            _ if firing.status != Received => continue,
            _ if successor.is_some() => Outcome::UnderWay,
            RunStatus::Failed | RunStatus::TimedOut => Outcome::Failure(why()),
            _ => Outcome::CalledOff(why()),
        };
        let latest = Model { heartbeat_run_id: Some(successor.unwrap_or(&ended).id), ..firing.clone() };
        tx.save(&firing, &latest).await?;
        conclude(tx, &latest, outcome).await?;
    }
    Ok(())
}

pub(super) async fn count_failure(tx: &mut Tx, firing: &Model) -> Result<()> {
    let before: routine::Model = tx.load(firing.routine_id).await?;
    let mut after = routine::Model { consecutive_failures: before.consecutive_failures + 1, ..before.clone() };
    if before.status != RoutineStatus::Active || after.consecutive_failures < FAILURES_TO_PAUSE {
        return tx.save(&before, &after).await;
    }
    let last = firing.failure_reason.as_deref().unwrap_or_default();
    after.pause_reason =
        Some(format!("It failed {} times in a row. The last time: {last}", after.consecutive_failures));
    after.status = RoutineStatus::Paused;
    tx.as_system(async |tx| tx.change(Action::RoutinePaused, &before, &mut after).await).await?;
    triggers::follow(tx, &after).await
}

async fn conclude_issue(tx: &mut Tx, issue: &issue::Model, outcome: Outcome) -> Result<()> {
    let linked = Entity::find().filter(Column::CompanyId.eq(issue.company_id));
    let creator = linked.filter(Column::LinkedIssueId.eq(issue.id)).filter(Column::Status.ne(Coalesced));
    match tx.one(creator).await? {
        Some(firing) => conclude(tx, &firing, outcome).await,
        None => Ok(()),
    }
}

async fn conclude(tx: &mut Tx, before: &Model, outcome: Outcome) -> Result<()> {
    let (status, failure_reason) = match &outcome {
        Outcome::UnderWay => (if before.linked_issue_id.is_some() { IssueCreated } else { Received }, None),
        Outcome::Done => (Completed, None),
        Outcome::Failure(reason) | Outcome::CalledOff(reason) => (Failed, Some(reason.clone())),
    };
    if status == before.status {
        return Ok(());
    }
    let completed_at = matches!(status, Completed | Failed).then_some(tx.now);
    let after = Model { status, failure_reason, completed_at, ..before.clone() };
    tx.save(before, &after).await?;
    let routine: routine::Model = tx.load(after.routine_id).await?;
    tx.as_system(async |tx| tx.record(Action::RoutineRunUpdated, &routine, json!({ "run": after }))).await?;
    match outcome {
        Outcome::Done => tx.save(&routine, &routine::Model { consecutive_failures: 0, ..routine.clone() }).await,
        Outcome::Failure(_) => count_failure(tx, &after).await,
        Outcome::UnderWay | Outcome::CalledOff(_) => Ok(()),
    }
}
