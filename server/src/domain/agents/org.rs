//! The reporting lines.

use std::collections::HashMap;

use holdco_entities::agent::{Column, Model};

use crate::domain::prelude::*;

#[apply(view)]
pub struct OrgNode {
    pub id: AgentId,
    pub name: String,
    pub role: AgentRole,
    pub title: Option<String>,
    pub status: AgentStatus,
    #[schema(no_recursion)]
    pub reports: Vec<OrgNode>,
}

#[apply(view)]
pub struct Manager {
    pub id: AgentId,
    pub name: String,
    pub role: AgentRole,
    pub title: Option<String>,
}

/// The agents that report to nobody, each with those below it.
pub async fn chart(db: &Db, company: CompanyId) -> Result<Vec<OrgNode>> {
    fn below(manager: Option<AgentId>, teams: &mut HashMap<Option<AgentId>, Vec<Model>>) -> Vec<OrgNode> {
        let team = teams.remove(&manager).unwrap_or_default();
        let node = |Model { id, name, role, title, status, .. }| OrgNode {
            id,
            name,
            role,
            title,
            status,
            reports: below(Some(id), teams),
        };
        team.into_iter().map(node).collect()
    }
    let mut teams: HashMap<_, Vec<_>> = HashMap::new();
    for agent in db.all(super::of(company).order_by_asc(Column::Id)).await? {
        teams.entry(agent.reports_to).or_default().push(agent);
    }
    Ok(below(None, &mut teams))
}

/// The agent's managers, nearest first.
pub async fn chain_of_command(db: &Db, agent: &Model) -> Result<Vec<Manager>> {
    let (mut chain, mut next) = (Vec::new(), agent.reports_to);
    while let Some(id) = next {
        let Model { name, role, title, reports_to, .. } = db.get(agent.company_id, id).await?;
        chain.push(Manager { id, name, role, title });
        next = reports_to;
    }
    Ok(chain)
}
