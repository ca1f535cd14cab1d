//! Squads: a leader agent with members. Work for the squad wakes only the leader, which hands it on.

use holdco_entities::squad::{Column, Entity, Model};

use super::{agents, issues, prelude::*, teams, url_keys};

#[apply(fields)]
pub struct SquadFields {
    /// Required when creating.
    pub name: Option<Name>,
    pub description: Option<Option<Note>>,
    /// Required when creating. A new leader takes over the squad's open issues.
    pub leader_agent_id: Option<Option<AgentId>>,
    /// The whole set, without the leader.
    pub members: Option<Team>,
    pub instructions: Option<Option<Note>>,
}

/// A squad as its leader is told of it.
#[apply(view)]
pub struct Roster {
    pub id: SquadId,
    pub name: String,
    pub instructions: Option<String>,
    pub members: Vec<RosterEntry>,
}

#[apply(view)]
pub struct RosterEntry {
    pub agent_id: Option<AgentId>,
    pub user_id: Option<UserId>,
    pub name: String,
    /// An agent's title or role, or `person`.
    pub position: String,
    pub status: Option<AgentStatus>,
    pub capabilities: Option<String>,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn by_url_key(db: &Db, company: CompanyId, key: &str) -> Result<Option<Model>> {
    db.one(of(company).filter(Column::UrlKey.eq(url_keys::of(key)))).await
}

pub async fn create(tx: &mut Tx, fields: SquadFields) -> Result<Model> {
    required("name", fields.name.as_ref())?;
    required("leaderAgentId", fields.leader_agent_id.flatten())?;
    let mut squad = Model {
        id: SquadId::generate(),
        company_id: tx.company_id,
        name: String::new(),
        url_key: String::new(),
        description: None,
        leader_agent_id: None,
        members: Stored::default(),
        instructions: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(tx, &mut squad, fields).await?;
    tx.create(Action::SquadCreated, &squad).await?;
    Ok(squad)
}

pub async fn update(tx: &mut Tx, id: SquadId, fields: SquadFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    fill(tx, &mut after, fields).await?;
    tx.change(Action::SquadUpdated, &before, &mut after).await?;
    if after.leader_agent_id != before.leader_agent_id {
        let open = assigned_to(&after).filter(issue::Column::Status.is_in(IssueStatus::OPEN));
        for issue in tx.all(open).await? {
            issues::reassign(tx, &issue, after.leader_agent_id, Some(id)).await?;
        }
    }
    Ok(after)
}

/// Its issues stay with its leader.
pub async fn delete(tx: &mut Tx, id: SquadId) -> Result<Model> {
    let squad: Model = tx.load(id).await?;
    for issue in tx.all(assigned_to(&squad)).await? {
        issues::reassign(tx, &issue, issue.assignee_agent_id, None).await?;
    }
    tx.remove(Action::SquadDeleted, &squad).await?;
    Ok(squad)
}

/// For an agent or a person who has left the company.
pub async fn remove_from_all(tx: &mut Tx, worker: Worker) -> Result<()> {
    for before in tx.all(of(tx.company_id)).await? {
        let mut after = before.clone();
        after.leader_agent_id.take_if(|id| Worker::Agent(*id) == worker);
        after.members.0.agent_ids.retain(|id| Worker::Agent(*id) != worker);
        after.members.0.user_ids.retain(|id| Worker::User(*id) != worker);
        tx.change(Action::SquadUpdated, &before, &mut after).await?;
    }
    Ok(())
}

/// The agent that gets an issue which the caller assigns to the squad.
pub async fn leader_to_assign(tx: &Tx, id: SquadId) -> Result<AgentId> {
    let squad: Model = tx.load(id).await?;
    match squad.leader_agent_id {
        None => Err(Error::conflict("no_leader", format!("{} has no leader. Ask the board to name one.", squad.name))),
        Some(leader) if tx.actor.agent_id() == Some(leader) => {
            Err(Error::broken_rule("own_squad", format!("You lead {}. Assign one of its members.", squad.name)))
        }
        Some(leader) => super::agents::privacy::require_access_to(tx, Some(leader)).await.map(|()| leader),
    }
}

/// The squads that the run's agent was woken to lead.
pub async fn rosters(db: &Db, run: &run::Model, issue: Option<&issue::Model>) -> Result<Vec<Roster>> {
    let mentioned = run.causes.iter().filter_map(|cause| cause.squad_id);
    let ids = mentioned.chain(issue.and_then(|issue| issue.assignee_squad_id)).collect();
    let mut rosters = Vec::new();
    for squad in db.get_many::<Model>(run.company_id, ids).await? {
        if squad.leader_agent_id == Some(run.agent_id) {
            rosters.push(roster(db, squad).await?);
        }
    }
    Ok(rosters)
}

async fn roster(db: &Db, squad: Model) -> Result<Roster> {
    let mut agents: Vec<agent::Model> = db.get_many(squad.company_id, squad.members.agent_ids.clone()).await?;
    agents.sort_by_key(|agent| agent.id);
    let agents = agents.into_iter().map(|agent| RosterEntry {
        agent_id: Some(agent.id),
        user_id: None,
        name: agent.name,
        position: agent.title.unwrap_or_else(|| agent.role.to_string()),
        status: Some(agent.status),
        capabilities: agent.capabilities,
    });
    let people = teams::users(db, &squad.members).await?.into_iter().map(|person| RosterEntry {
        agent_id: None,
        user_id: Some(person.id),
        name: person.name,
        position: "person".to_owned(),
        status: None,
        capabilities: None,
    });
    let members = agents.chain(people).collect();
    Ok(Roster { id: squad.id, name: squad.name, instructions: squad.instructions, members })
}

fn assigned_to(squad: &Model) -> Select<issue::Entity> {
    issues::of(squad.company_id).filter(issue::Column::AssigneeSquadId.eq(squad.id))
}

async fn fill(tx: &Tx, squad: &mut Model, fields: SquadFields) -> Result<()> {
    if let Some(name) = fields.name {
        if by_url_key(tx, tx.company_id, &name).await?.is_some_and(|other| other.id != squad.id) {
            return Err(Error::conflict(
                "name_taken",
                format!("There is a squad named {}. Choose another name.", name.0),
            ));
        }
        (squad.url_key, squad.name) = (url_keys::of(&name), name.trim().to_owned());
    }
    if let Some(leader) = fields.leader_agent_id.filter(|leader| *leader != squad.leader_agent_id) {
        let leader = required("leaderAgentId", leader)?;
        teams::require_member(tx, leader).await.map_err(|error| error.in_field("leaderAgentId"))?;
        squad.leader_agent_id = Some(leader);
    }
    if let Some(members) = fields.members {
        squad.members = Stored(teams::checked(tx, "members", Some(&squad.members), members).await?);
    }
    squad.members.0.agent_ids.retain(|id| Some(*id) != squad.leader_agent_id);
    if let Some(leader) = agents::require(tx, "leaderAgentId", squad.leader_agent_id).await? {
        // All of a squad goes into its leader's prompt.
        agents::privacy::require_access(tx, &leader).await?;
    }
    set_or_clear(&mut squad.description, fields.description);
    set_or_clear(&mut squad.instructions, fields.instructions);
    Ok(())
}
