//! Reading the activity log.

use holdco_entities::activity::{Column, Entity, Model};
use uuid::Uuid;

use super::prelude::*;

#[apply(filter)]
pub struct ActivityFilter {
    /// What this agent did, and what happened to it and its runs.
    pub agent_id: Option<AgentId>,
    pub entity_type: Option<EntityType>,
    pub entity_id: Option<Uuid>,
    /// The issue, with its comments, documents, runs and costs.
    pub issue_id: Option<IssueId>,
    pub actor_type: Option<ActorType>,
    /// Actions, with commas between them.
    #[schema(value_type = Option<String>)]
    pub action: Option<CommaList<Action>>,
}

/// Newest first.
pub async fn list(
    db: &Db,
    reader: Actor,
    company: CompanyId,
    filter: ActivityFilter,
    paging: Paging,
) -> Result<Page<Model>> {
    let conditions = Condition::all()
        .add_option(filter.agent_id.map(|agent| Column::AgentId.eq(agent)))
        .add_option(filter.entity_type.map(|kind| Column::EntityType.eq(kind)))
        .add_option(filter.entity_id.map(|id| Column::EntityId.eq(id)))
        .add_option(filter.issue_id.map(|issue| Column::IssueId.eq(issue)))
        .add_option(filter.actor_type.map(|kind| Column::ActorType.eq(kind)))
        .add_option(filter.action.map(|actions| Column::Action.is_in(actions.0)))
        .add_option(paging.cursor::<i64>()?.map(|seq| Column::Seq.lt(seq)));
    let query = of(company).filter(conditions).order_by_desc(Column::Seq);
    let page = paging.for_history().take(db, query, |row| row.seq.to_string()).await?;
    Ok(page.map(|row| if is_hidden_from(reader, &row) { without_details(row) } else { row }))
}

/// The rows that follow `seq`, oldest first.
pub async fn after(db: &Db, company: CompanyId, seq: i64, limit: u64) -> Result<Vec<Model>> {
    db.all(of(company).filter(Column::Seq.gt(seq)).order_by_asc(Column::Seq).limit(limit)).await
}

pub async fn latest_seq(db: &Db, company: CompanyId) -> Result<i64> {
    Ok(head(db, company).await?.seq)
}

pub async fn head(db: &Db, company: CompanyId) -> Result<activity_head::Model> {
    db.one(activity_head::Entity::find_by_id(company)).await?.ok_or_else(|| Error::not_found("company", company))
}

/// An agent learns that a colleague's settings or a secret changed, but not how.
pub fn is_hidden_from(reader: Actor, row: &Model) -> bool {
    reader.agent_id().is_some_and(|agent| match row.entity_type {
        EntityType::Agent => row.entity_id != agent.0,
        EntityType::Secret | EntityType::ProviderAccount | EntityType::Destination | EntityType::AttentionItem => true,
        _ => false,
    })
}

pub fn without_details(row: Model) -> Model {
    Model { details: None, ..row }
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}
