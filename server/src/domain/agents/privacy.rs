//! Private agents, which work only for the people that they name, such as one that runs on someone's own login.

use holdco_entities::agent::{Column, Entity, Model};

use crate::domain::{people, prelude::*};

/// Whether `actor` may give the agent work and read what it writes. Being an admin is not enough.
pub async fn may_use(db: &Db, actor: Actor, agent: &Model) -> Result<bool> {
    let circle = &agent.private_to_user_ids;
    Ok(match actor {
        _ if circle.is_empty() => true,
        Actor::System => true,
        Actor::Plugin(_) => false,
        Actor::User(user) => circle.contains(&user),
        // An agent that outsiders can use would be their way in.
        Actor::Agent { id, company_id, .. } => {
            let own = db.get::<Model>(company_id, id).await?.private_to_user_ids;
            !own.is_empty() && own.iter().all(|user| circle.contains(user))
        }
    })
}

pub async fn require_access(tx: &Tx, agent: &Model) -> Result<()> {
    if may_use(tx, tx.actor, agent).await? {
        return Ok(());
    }
    Err(Error::forbidden(format!("{} is private to other people, and works only for them.", agent.name)))
}

/// An issue is its assignee's instructions, so outsiders may not rewrite it.
pub async fn require_editable(tx: &Tx, issue: &issue::Model) -> Result<()> {
    require_access_to(tx, issue.assignee_agent_id).await
}

pub async fn require_access_to(tx: &Tx, agent: Option<AgentId>) -> Result<()> {
    let Some(id) = agent.filter(|id| Some(*id) != tx.actor.agent_id()) else { return Ok(()) };
    // Every edit asks, so the agent is read only if it is private.
    let is_private = Column::PrivateToUserIds.ne(Stored(Vec::<UserId>::new()));
    match tx.one(Entity::find_by_id(id).filter(is_private)).await? {
        Some(agent) => require_access(tx, &agent).await,
        None => Ok(()),
    }
}

pub(super) async fn set_circle(tx: &Tx, agent: &mut Model, mut users: Vec<UserId>) -> Result<()> {
    users.sort_unstable();
    users.dedup();
    // Someone who has left stays listed, or their leaving would open the agent to all.
    let added: Vec<_> = users.iter().copied().filter(|user| !agent.private_to_user_ids.contains(user)).collect();
    people::require_members(tx, "privateToUserIds", &added).await?;
    agent.private_to_user_ids = Stored(users);
    Ok(())
}
