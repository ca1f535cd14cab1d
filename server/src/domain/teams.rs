//! A set of agents and people that a request names, such as an issue's reviewers or a squad's members.

use super::{agents, people, prelude::*};

pub const MOST_MEMBERS: usize = 50;

pub fn worker(actor: Actor) -> Option<Worker> {
    actor.agent_id().map(Worker::Agent).or(actor.user_id().map(Worker::User))
}

/// `given` without repeats, once all who are not in `old` have proved to belong to the company.
pub async fn checked(tx: &Tx, field: &str, old: Option<&Team>, given: Team) -> Result<Team> {
    if given.agent_ids.len() + given.user_ids.len() > MOST_MEMBERS {
        return Err(Error::invalid(field, format!("may name at most {MOST_MEMBERS} agents and people")));
    }
    let is_new = |worker| old.is_none_or(|old| !old.has(worker));
    let mut team = Team::default();
    for id in given.agent_ids {
        if is_new(Worker::Agent(id)) {
            require_member(tx, id).await.map_err(|error| error.in_field(field))?;
        }
        team.agent_ids.extend((!team.has(Worker::Agent(id))).then_some(id));
    }
    for id in given.user_ids {
        if is_new(Worker::User(id)) {
            people::require_members(tx, field, &[id]).await?;
        }
        team.user_ids.extend((!team.has(Worker::User(id))).then_some(id));
    }
    Ok(team)
}

/// Refuses an agent that the caller cannot give a part to now.
pub async fn require_agent(tx: &Tx, id: AgentId) -> Result<agent::Model> {
    let agent = require_member(tx, id).await?;
    agents::require_employed(&agent).map(|()| agent)
}

/// Also takes a hire, whose part starts once the board has approved.
pub async fn require_member(tx: &Tx, id: AgentId) -> Result<agent::Model> {
    let agent = agents::load(tx, id).await?;
    agents::require_assignable(tx, &agent).await?;
    Ok(agent)
}

pub async fn users(db: &Db, team: &Team) -> Result<Vec<user::Model>> {
    if team.user_ids.is_empty() {
        return Ok(Vec::new());
    }
    let named = user::Entity::find().filter(user::Column::Id.is_in(team.user_ids.iter().copied()));
    db.all(named.order_by_asc(user::Column::Id)).await
}
