//! The conversation that an agent resumes: one for each issue, one for each chat, and one for runs that have none.

use std::time::Duration;

use holdco_entities::conversation::{Column, Entity, Model};

use crate::domain::{agents, prelude::*};

pub async fn to_resume(db: &Db, agent: &agent::Model, run: &run::Model) -> Result<Option<String>> {
    let is_at_hand = |saved: &Model| saved.adapter_type == agent.adapter_type && saved.runner_id == run.runner_id;
    let saved = db.one(of(run)).await?.filter(|saved| is_at_hand(saved) && !run.fresh_conversation);
    Ok(saved.filter(|saved| is_young(db, saved)).map(|saved| saved.external_id))
}

/// Each run pays again for all that its conversation holds, so none goes on for ever.
fn is_young(db: &Db, saved: &Model) -> bool {
    db.now() < saved.started_at + Duration::from_hours(24 * u64::from(db.settings().conversation_days))
}

pub async fn remember(tx: &Tx, run: &run::Model, adapter_type: String, external_id: String) -> Result<()> {
    let old = tx.one(of(run)).await?;
    let resumed = old.as_ref().filter(|old| old.external_id == external_id);
    let started_at = resumed.map_or(tx.now, |old| old.started_at);
    let new = Model {
        company_id: run.company_id,
        agent_id: run.agent_id,
        topic_id: topic(run),
        adapter_type,
        external_id,
        runner_id: run.runner_id,
        started_at,
    };
    match old {
        Some(old) => tx.save(&old, &new).await,
        None => tx.insert(&new).await,
    }
}

pub async fn exists(db: &Db, run: &run::Model) -> Result<bool> {
    db.exists(of(run)).await
}

/// Forgets the conversation of a run, because no other could go on with it.
pub async fn retire(tx: &mut Tx, run: &run::Model, why: &str) -> Result<()> {
    let Some(ruined) = tx.one(of(run)).await? else { return Ok(()) };
    tx.delete(&ruined).await?;
    let agent: agent::Model = tx.load(run.agent_id).await?;
    tx.record(Action::AgentConversationRetired, &agent, json!({ "failedRunId": run.id, "reason": why }))
}

/// Makes each of the agent's next runs start afresh.
pub async fn reset(tx: &mut Tx, id: AgentId) -> Result<()> {
    let agent = agents::load(tx, id).await?;
    let all = Entity::delete_many().filter(Column::CompanyId.eq(tx.company_id)).filter(Column::AgentId.eq(id));
    let count = tx.execute(all).await?;
    tx.record(Action::AgentConversationsReset, &agent, json!({ "count": count }))
}

fn of(run: &run::Model) -> Select<Entity> {
    Entity::find_by_id((run.company_id, run.agent_id, topic(run)))
}

pub fn topic(run: &run::Model) -> uuid::Uuid {
    run.issue_id.map(Into::into).or(run.chat_id.map(Into::into)).unwrap_or(run.agent_id.0)
}
