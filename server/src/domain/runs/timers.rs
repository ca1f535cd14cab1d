//! An agent's timer. A tick that finds nothing to do starts no run.

use holdco_entities::agent::{Column, Entity, Model};

use super::wakes;
use crate::domain::{
    agents,
    issues::{self, listing},
    prelude::*,
    runs::admission::WaitKind,
};

/// The agents of all companies whose tick is due.
pub fn due(now: Timestamp) -> Select<Entity> {
    Entity::find().filter(Column::NextTimerAt.lte(now))
}

pub async fn tick(tx: &mut Tx, id: AgentId) -> Result<()> {
    let before: Model = tx.load(id).await?;
    if before.next_timer_at.is_none_or(|time| time > tx.now) {
        return Ok(());
    }
    let config = &before.runtime_config.heartbeat;
    let busy = tx.exists(super::unfinished(tx.company_id).filter(run::Column::AgentId.eq(id))).await?;
    let free = !busy && agents::WORKING.contains(&before.status);
    let issue = if free { actionable(tx, id).await? } else { None };
    let runs = free && (issue.is_some() || !config.skip_timer_when_no_actionable_work);
    let after = Model {
        next_timer_at: wakes::timer_interval(config).map(|interval| tx.now + interval),
        skipped_timer_ticks: before.skipped_timer_ticks + i64::from(!runs),
        ..before.clone()
    };
    tx.save(&before, &after).await?;
    if runs {
        wakes::wake(tx, id, issue, wakes::cause(tx, WakeReason::HeartbeatTimer)).await?;
    }
    Ok(())
}

/// The agent's most urgent issue that waits for nothing but this tick.
async fn actionable(tx: &Tx, agent: AgentId) -> Result<Option<IssueId>> {
    let own = listing::startable(tx.company_id)
        .filter(issue::Column::AssigneeAgentId.eq(agent))
        .filter(issue::Column::Status.is_in([IssueStatus::Todo, IssueStatus::InProgress]));
    let candidates = tx.all(listing::with_short_descriptions(own.limit(200))).await?;
    let facts = issues::waiting::Surroundings::load(tx, tx.company_id, &candidates).await?;
    let waits_for_tick =
        |issue: &&issue::Model| facts.waiting_for(issue).is_some_and(|waiting| waiting.kind == WaitKind::Timer);
    Ok(candidates.iter().find(waits_for_tick).map(|issue| issue.id))
}
