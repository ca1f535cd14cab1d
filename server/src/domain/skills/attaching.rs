//! Which skills an agent has.

use crate::domain::{agents, prelude::*};

const MOST_SKILLS: usize = 100;

/// `names` in order and without repeats, once each has proved to be in the catalogue.
pub async fn checked(tx: &Tx, names: Vec<Name>) -> Result<Vec<String>> {
    let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
    names.sort();
    names.dedup();
    if names.len() > MOST_SKILLS {
        return Err(Error::invalid("skills", format!("may list at most {MOST_SKILLS}")));
    }
    let known = super::named(tx, tx.company_id, &names).await?;
    match names.iter().find(|name| known.iter().all(|skill| skill.name != **name)) {
        Some(unknown) => Err(super::missing(unknown).in_field("skills")),
        None => Ok(names),
    }
}

pub async fn attach(tx: &mut Tx, agent: AgentId, name: String) -> Result<agent::Model> {
    let before = agents::load(tx, agent).await?;
    let skills = checked(tx, before.skills.iter().cloned().chain([name]).map(Name).collect()).await?;
    give(tx, before, skills).await
}

pub async fn detach(tx: &mut Tx, agent: AgentId, name: &str) -> Result<agent::Model> {
    super::get(tx, tx.company_id, name).await?;
    let before = agents::load(tx, agent).await?;
    take(tx, before, name).await
}

pub(super) async fn detach_from_all(tx: &mut Tx, name: &str) -> Result<()> {
    for agent in tx.all(agent::Entity::find().filter(agent::Column::CompanyId.eq(tx.company_id))).await? {
        take(tx, agent, name).await?;
    }
    Ok(())
}

async fn take(tx: &mut Tx, agent: agent::Model, name: &str) -> Result<agent::Model> {
    let kept = agent.skills.iter().filter(|skill| *skill != name).cloned().collect();
    give(tx, agent, kept).await
}

async fn give(tx: &mut Tx, before: agent::Model, skills: Vec<String>) -> Result<agent::Model> {
    let mut after = agent::Model { skills: Stored(skills), ..before.clone() };
    tx.change(Action::AgentUpdated, &before, &mut after).await?;
    Ok(after)
}
