//! Taking an issue and giving it up. One agent holds an issue at a time.

use std::time::Duration;

use holdco_entities::{
    IssueStatus::*,
    issue::{Column, Entity, Model},
};

use super::{blockers, consequences, landing, listing, rules};
use crate::domain::{
    agents, budgets,
    prelude::*,
    runs::{self, wakes},
};

/// How long a key with no run holds an issue after its last write to it.
pub const LEASE: Duration = Duration::from_mins(30);

#[apply(input)]
pub struct Checkout {
    pub agent_id: AgentId,
    /// The checkout fails unless the issue has one of these, or the caller holds it already.
    pub expected_statuses: Vec<IssueStatus>,
}

pub async fn check_out(tx: &mut Tx, id: IssueId, Checkout { agent_id, expected_statuses }: Checkout) -> Result<Model> {
    if tx.actor.agent_id().is_some_and(|caller| caller != agent_id) {
        return Err(Error::forbidden("agentId: You can check an issue out only for yourself."));
    }
    if expected_statuses.is_empty() {
        return Err(Error::invalid("expectedStatuses", "must name at least one status"));
    }
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    consequences::note_input(tx, &before, &mut after).await?;
    if rules::is_held_by(tx.actor, &before) {
        after.status = InProgress;
        consequences::commit(tx, Action::IssueCheckedOut, &before, &mut after).await?;
        return Ok(after);
    }
    let agent = agents::load(tx, agent_id).await.map_err(|error| error.in_field("agentId"))?;
    agents::require_employed(&agent)?;
    agents::privacy::require_access(tx, &agent).await?;
    require_unblocked(tx, &before).await?;
    landing::require_own_tree(tx, &agent, &before).await?;
    if tx.actor.is_agent() {
        budgets::require_room_in(tx, before.project_id.map(|project| project.0).into_iter().chain([before.id.0]))
            .await?;
        require_own_budgets(tx, &before).await?;
    }
    if after.hold_reason.is_some() {
        return Err(rules::claimed(&before, "It is on hold until a person acts. Pick another issue."));
    }
    after.checkout_run_id = tx.actor.run_id();
    after.lease_expires_at = (tx.actor.is_agent() && tx.actor.run_id().is_none()).then_some(tx.now + LEASE);
    let expected = expected_statuses.into_iter().filter(|status| status.is_open() || tx.actor.is_person()).collect();
    if !claim(tx, agent_id, &before, &mut after, expected).await? {
        return Err(rules::claimed(
            &before,
            "It is taken, or not in expectedStatuses. Do not retry; pick another issue.",
        ));
    }
    if tx.actor.is_person() {
        wakes::wake(tx, agent_id, Some(id), wakes::cause(tx, WakeReason::IssueCheckedOut)).await?;
    }
    Ok(after)
}

/// Gives a starting run its issue, if that is the agent's to work on now.
pub async fn for_run(tx: &mut Tx, run: &run::Model, before: &Model, is_blocked: bool) -> Result<()> {
    if before.assignee_agent_id == Some(run.agent_id) && matches!(before.status, Todo | InProgress) && !is_blocked {
        let mut after = Model { checkout_run_id: Some(run.id), ..before.clone() };
        claim(tx, run.agent_id, before, &mut after, vec![Todo, InProgress]).await?;
    }
    Ok(())
}

/// Checks out the most urgent issue that is ready for the calling agent.
pub async fn take_next(tx: &mut Tx, agent_id: AgentId) -> Result<Option<Model>> {
    match tx.one(listing::ready(tx.company_id, Some(agent_id))).await? {
        Some(issue) => check_out(tx, issue.id, Checkout { agent_id, expected_statuses: vec![Todo] }).await.map(Some),
        None => Ok(None),
    }
}

/// Puts the issue back to `todo`, with no assignee.
pub async fn release(tx: &mut Tx, id: IssueId) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    if tx.actor.is_agent() && before.assignee_agent_id != tx.actor.agent_id() {
        return Err(rules::claimed(&before, "Only its assignee can release it."));
    }
    agents::privacy::require_editable(tx, &before).await?;
    if !before.status.is_open() {
        return Err(rules::claimed(&before, "A closed issue cannot be released."));
    }
    let mut after = Model { status: Todo, assignee_agent_id: None, assignee_user_id: None, ..before.clone() };
    consequences::note_input(tx, &before, &mut after).await?;
    consequences::commit(tx, Action::IssueReleased, &before, &mut after).await?;
    Ok(after)
}

/// Frees the lock and stops the run that held it. Returns the issue, and that run.
pub async fn force_release(tx: &mut Tx, id: IssueId, clear_assignee: bool) -> Result<(Model, Option<RunId>)> {
    let before: Model = tx.load(id).await?;
    let mut after = Model { checkout_run_id: None, lease_expires_at: None, ..before.clone() };
    after.assignee_agent_id.take_if(|_| clear_assignee);
    consequences::commit(tx, Action::IssueForceReleased, &before, &mut after).await?;
    if let Some(run) = before.checkout_run_id {
        runs::cancel(tx, run, "cancelled", "The board released its issue.").await?;
    }
    Ok((after, before.checkout_run_id))
}

pub fn held_by(run: RunId) -> Select<Entity> {
    Entity::find().filter(Column::CheckoutRunId.eq(run))
}

/// Frees an issue whose run or lease has ended.
pub async fn unlock(tx: &mut Tx, before: &Model) -> Result<Model> {
    let mut after = Model { checkout_run_id: None, lease_expires_at: None, ..before.clone() };
    tx.change(Action::IssueLockFreed, before, &mut after).await?;
    tx.dispatch();
    Ok(after)
}

async fn claim(
    tx: &mut Tx,
    agent: AgentId,
    before: &Model,
    after: &mut Model,
    expected: Vec<IssueStatus>,
) -> Result<bool> {
    (after.status, after.assignee_agent_id) = (InProgress, Some(agent));
    landing::gate(tx, before, after).await?;
    consequences::stamp(Some(before), after, tx.now);
    let available = Condition::all()
        .add(Column::Status.is_in(expected))
        .add(Column::CheckoutRunId.is_null())
        .add(Column::AssigneeUserId.is_null())
        .add(Condition::any().add(Column::AssigneeAgentId.is_null()).add(Column::AssigneeAgentId.eq(agent)));
    let claimed = tx.change_if(Action::IssueCheckedOut, before, after, available).await?;
    if claimed {
        consequences::follow(tx, before, after).await?;
    }
    Ok(claimed)
}

/// A run's costs go to one issue, so work on a second would pass by the budgets that only the second has.
async fn require_own_budgets(tx: &Tx, issue: &Model) -> Result<()> {
    let Some(run) = tx.actor.run_id() else { return Ok(()) };
    let Some(held) = tx.one(held_by(run)).await? else { return Ok(()) };
    let other_project = issue.project_id.filter(|project| held.project_id != Some(*project)).map(|project| project.0);
    let scopes = policy::Column::ScopeId.is_in(other_project.into_iter().chain([issue.id.0]));
    if tx.exists(budgets::of(tx.company_id).filter(scopes).filter(policy::Column::HardStopEnabled.eq(true))).await? {
        let problem = format!(
            "{} has a budget that {} does not count against. Finish or release {1} first.",
            issue.identifier, held.identifier
        );
        return Err(Error::conflict("other_budget", problem));
    }
    Ok(())
}

async fn require_unblocked(db: &Db, issue: &Model) -> Result<()> {
    let (ids, names): (Vec<_>, Vec<_>) =
        blockers::open(db, issue).await?.into_iter().map(|link| (link.blocker_id, link.identifier)).unzip();
    if ids.is_empty() {
        return Ok(());
    }
    let problem =
        format!("{} is blocked by {}. Its assignee is woken when they close.", issue.identifier, names.join(", "));
    Err(Error::broken_rule("blocked", problem).with_details(json!({ "unresolvedBlockerIssueIds": ids })))
}
