//! Agents: who they are, who they report to, and whether they may work.

pub mod accounts;
pub mod detection;
pub mod fallback;
pub mod holds;
pub mod privacy;

mod hiring;
mod lifecycle;
mod org;
mod profile;
mod trial;

use holdco_entities::agent::{Column, Entity, Model};

pub use hiring::{Hire, activate, hire, require_known_folders, revise_hire, with_runtime_of};
pub use lifecycle::{delete, pause, resume, terminate};
pub use org::{Manager, OrgNode, chain_of_command, chart};
pub use profile::{AgentFields, config, create, update};
pub use trial::{resolved_config, test};

use super::{budgets, prelude::*, url_keys};

/// The states in which an agent can be given a run.
pub const WORKING: [AgentStatus; 3] = [AgentStatus::Idle, AgentStatus::Running, AgentStatus::Error];

#[apply(view)]
pub struct Agent {
    #[serde(flatten)]
    pub record: Model,
    /// With 0, only the company's budget applies.
    pub budget_monthly_cents: i64,
    pub spent_monthly_cents: i64,
}

#[apply(view)]
pub struct AgentName {
    pub id: AgentId,
    pub name: String,
    pub url_key: String,
}

#[apply(filter)]
pub struct AgentFilter {
    pub include_terminated: Option<bool>,
}

pub async fn list(
    db: &Db,
    reader: Actor,
    company: CompanyId,
    filter: AgentFilter,
    paging: Paging,
) -> Result<Page<Agent>> {
    let page = paging.oldest_first(db, chosen(company, filter)).await?;
    page.then(async |agents| show_all(db, reader, company, agents).await).await
}

pub async fn names(db: &Db, company: CompanyId, filter: AgentFilter) -> Result<Vec<AgentName>> {
    let agents = chosen(company, filter).order_by_asc(Column::Id).select_only();
    let rows = db.rows(agents.columns([Column::Id, Column::Name, Column::UrlKey])).await?;
    Ok(rows.into_iter().map(|(id, name, url_key)| AgentName { id, name, url_key }).collect())
}

fn chosen(company: CompanyId, filter: AgentFilter) -> Select<Entity> {
    match filter.include_terminated {
        Some(true) => Entity::find().filter(Column::CompanyId.eq(company)),
        _ => of(company),
    }
}

/// All but the terminated.
pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::Status.ne(AgentStatus::Terminated))
}

pub async fn by_url_key(db: &Db, company: CompanyId, key: &str) -> Result<Option<Model>> {
    db.one(of(company).filter(Column::UrlKey.eq(url_keys::of(key)))).await
}

/// An agent that has not been deleted.
pub async fn load(tx: &Tx, id: AgentId) -> Result<Model> {
    let agent: Model = tx.load(id).await?;
    agent.deleted_at.map_or(Ok(agent), |_| Err(Error::not_found(Model::NOUN, id)))
}

/// Refuses a request whose `field` names an agent that this company does not have.
pub async fn require(tx: &Tx, field: &str, id: Option<AgentId>) -> Result<Option<Model>> {
    match id {
        Some(id) => load(tx, id).await.map(Some).map_err(|error| error.in_field(field)),
        None => Ok(None),
    }
}

/// Whether the caller may give it work. Work may be lined up for a hire; it starts once the board has approved.
pub async fn require_assignable(tx: &Tx, agent: &Model) -> Result<()> {
    if agent.status != AgentStatus::PendingApproval {
        require_employed(agent)?;
    }
    privacy::require_access(tx, agent).await
}

pub fn require_employed(agent: &Model) -> Result<()> {
    match agent.status {
        AgentStatus::Terminated => Err(Error::conflict(
            "agent_terminated",
            format!("{} has been terminated. Choose another agent.", agent.name),
        )),
        AgentStatus::PendingApproval => Err(Error::conflict(
            "agent_pending_approval",
            format!("The board has not approved the hire of {} yet. Wait for that decision.", agent.name),
        )),
        _ => Ok(()),
    }
}

pub async fn show_all(db: &Db, reader: Actor, company: CompanyId, records: Vec<Model>) -> Result<Vec<Agent>> {
    let ids: Vec<_> = records.iter().map(|agent| agent.id.0).collect();
    let months = budgets::this_month(db, company, BudgetScope::Agent, &ids).await?;
    let show = |(mut record, month): (Model, budgets::Month)| {
        if reader.plugin().is_some() || reader.agent_id().is_some_and(|reader| reader != record.id) {
            (record.adapter_config, record.fallback) = (Stored::default(), None);
        }
        Agent { record, budget_monthly_cents: month.budget_cents, spent_monthly_cents: month.spent_cents }
    };
    Ok(records.into_iter().zip(months).map(show).collect())
}

pub async fn show(db: &Db, reader: Actor, record: Model) -> Result<Agent> {
    Ok(show_all(db, reader, record.company_id, vec![record]).await?.remove(0))
}
