//! Work that an agent's runs keep failing at goes to its manager, and from there to the board.

use super::wakes;
use crate::domain::{
    agents::{self, holds},
    issues,
    prelude::*,
};

/// Whether the run is a manager's, woken for a report's failure.
pub(super) fn is_managers(run: &run::Model) -> bool {
    run.causes.iter().any(|cause| cause.reason == WakeReason::ReportFailed)
}

/// For one of the issues of a run that no other try follows.
pub(super) async fn escalate(tx: &mut Tx, run: &run::Model, issue: &issue::Model, reason: &str) -> Result<()> {
    let was_escalated = is_managers(run) && run.issue_id == Some(issue.id);
    if !issue.status.is_open() || !(was_escalated || issue.assignee_agent_id == Some(run.agent_id)) {
        return Ok(());
    }
    let agent: agent::Model = tx.load(run.agent_id).await?;
    let manager = tx.require::<agent::Model>("reportsTo", agent.reports_to.filter(|_| !was_escalated)).await?;
    if let Some(manager) = manager.filter(|manager| can_step_in(manager, &agent)) {
        let note = Some(format!("It is {}, in run {}. {reason}", agent.name, run.id));
        let cause = Cause { note, ..wakes::cause(tx, WakeReason::ReportFailed) };
        if wakes::wake(tx, manager.id, Some(issue.id), cause).await?.is_some() {
            let details = json!({ "managerAgentId": manager.id, "failedRunId": run.id, "reason": reason });
            return tx.record(Action::IssueEscalated, issue, details);
        }
    }
    issues::holds::hold(tx, issue, reason.to_owned()).await
}

/// For an issue that nothing will move after the manager's run.
pub(super) async fn ask_the_board(tx: &mut Tx, run: &run::Model, issue: &issue::Model) -> Result<()> {
    let failure = run.causes.iter().rfind(|cause| cause.reason == WakeReason::ReportFailed);
    let failure = failure.and_then(|cause| cause.note.as_deref()).unwrap_or_default();
    issues::holds::hold(tx, issue, format!("An agent failed at it, and its manager did not move it on. {failure}"))
        .await
}

fn can_step_in(manager: &agent::Model, report: &agent::Model) -> bool {
    let circle = &manager.private_to_user_ids;
    agents::WORKING.contains(&manager.status)
        && holds::choose(manager, false).err().is_none_or(|hold| hold.kind == HoldKind::Unchecked)
        && (circle.is_empty() || *circle == report.private_to_user_ids)
}
