//! Pausing, resuming and ending an agent's employment.

use holdco_entities::agent::{Column, Model};

use super::{load, of, require_employed};
use crate::domain::{approvals, budgets, identity, issues, prelude::*, runs, squads};

/// Stops the agent's runs. Their work waits, and goes on after [`resume`].
pub async fn pause(tx: &mut Tx, id: AgentId, reason: PauseReason) -> Result<Model> {
    let before = load(tx, id).await?;
    require_employed(&before)?;
    let paused_at = before.paused_at.or(Some(tx.now));
    let mut after = Model { status: AgentStatus::Paused, pause_reason: Some(reason), paused_at, ..before.clone() };
    tx.change(Action::AgentPaused, &before, &mut after).await?;
    runs::suspend(tx, Condition::all().add(run::Column::AgentId.eq(id)), BudgetScope::Agent, reason).await?;
    Ok(after)
}

/// Also clears an `error`.
pub async fn resume(tx: &mut Tx, id: AgentId) -> Result<Model> {
    let before = load(tx, id).await?;
    require_employed(&before)?;
    if before.status == AgentStatus::Running {
        return Ok(before);
    }
    // Archiving pauses only agents that have room, but a late cost may have used it up since.
    if before.pause_reason == Some(PauseReason::CompanyArchived) && budgets::is_stopped(tx, id.0).await? {
        return pause(tx, id, PauseReason::Budget).await;
    }
    budgets::require_room(tx, id.0).await?;
    let mut after = Model { status: AgentStatus::Idle, pause_reason: None, paused_at: None, ..before.clone() };
    tx.change(Action::AgentResumed, &before, &mut after).await?;
    tx.dispatch();
    Ok(after)
}

/// Ends the agent's runs, keys and requests for good. Its reports move up, and its open issues lose their assignee.
pub async fn terminate(tx: &mut Tx, id: AgentId) -> Result<Model> {
    let before = load(tx, id).await?;
    let mut after = Model {
        status: AgentStatus::Terminated,
        pause_reason: None,
        paused_at: None,
        next_timer_at: None,
        holds: Stored::default(),
        held_until: None,
        next_check_at: None,
        ..before.clone()
    };
    tx.change(Action::AgentTerminated, &before, &mut after).await?;

    let own_runs = runs::unfinished(tx.company_id).filter(run::Column::AgentId.eq(id));
    runs::cancel_all(tx, own_runs, "agent_terminated", "The agent was terminated.").await?;
    identity::revoke(tx, identity::of_agent(&after)).await?;
    approvals::cancel_all_of(tx, id).await?;
    budgets::remove_all(tx, id.0).await?;
    issues::unassign_all(tx, &after).await?;
    squads::remove_from_all(tx, Worker::Agent(id)).await?;
    for report in tx.all(of(tx.company_id).filter(Column::ReportsTo.eq(id))).await? {
        tx.change(Action::AgentUpdated, &report, &mut Model { reports_to: after.reports_to, ..report.clone() }).await?;
    }
    Ok(after)
}

/// Terminates the agent and forgets its settings. Its spend and its history stay.
pub async fn delete(tx: &mut Tx, id: AgentId) -> Result<()> {
    let before = terminate(tx, id).await?;
    let after = Model {
        deleted_at: Some(tx.now),
        adapter_config: Stored::default(),
        sealed_config: tx.vault().seal(&Object::new())?,
        fallback: None,
        sealed_fallback: None,
        ..before.clone()
    };
    tx.save(&before, &after).await?;
    tx.record(Action::AgentDeleted, &before, json!({ "record": before }))
}
