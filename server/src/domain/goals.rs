//! Goals: the tree of what the work is for.

use holdco_entities::goal::{Column, Entity, Model};

use super::{
    agents,
    costs::totals::{self, Span},
    cycles,
    issues::{
        self,
        counts::{self, Progress},
    },
    prelude::*,
    projects,
};

#[apply(fields)]
pub struct GoalFields {
    /// Required when creating.
    pub title: Option<Title>,
    pub description: Option<Option<Prose>>,
    pub level: Option<GoalLevel>,
    pub status: Option<GoalStatus>,
    pub parent_id: Option<Option<GoalId>>,
    pub owner_agent_id: Option<Option<AgentId>>,
}

#[apply(view)]
pub struct Goal {
    #[serde(flatten)]
    pub record: Model,
    /// Of the goal's own issues, without those of the goals below it.
    pub progress: Progress,
    /// What its own issues have cost, in millionths of a dollar.
    pub cost_micros: i64,
}

pub async fn show_all(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Goal>> {
    let mut progress = counts::progress_of(db, company, records.iter().map(|goal| goal.id.0)).await?;
    let keys: Vec<_> = records.iter().map(|goal| goal.id.0).collect();
    let spend = totals::by(db, company, Dimension::Goal, Some(&keys), Span::AllTime).await?;
    let show = |record: Model| Goal {
        progress: progress.remove(&record.id.0).unwrap_or_default(),
        cost_micros: spend.get(&record.id.to_string()).map_or(0, |sums| sums.cost_micros),
        record,
    };
    Ok(records.into_iter().map(show).collect())
}

pub async fn show(db: &Db, record: Model) -> Result<Goal> {
    Ok(show_all(db, record.company_id, vec![record]).await?.remove(0))
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn create(tx: &mut Tx, mut fields: GoalFields) -> Result<Model> {
    let mut goal = Model {
        id: GoalId::generate(),
        company_id: tx.company_id,
        title: required("title", fields.title.take())?.into(),
        description: None,
        level: GoalLevel::Task,
        status: GoalStatus::Planned,
        parent_id: None,
        owner_agent_id: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(tx, &mut goal, fields).await?;
    tx.create(Action::GoalCreated, &goal).await?;
    Ok(goal)
}

pub async fn update(tx: &mut Tx, id: GoalId, fields: GoalFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    fill(tx, &mut after, fields).await?;
    tx.change(Action::GoalUpdated, &before, &mut after).await?;
    cycles::refuse_in_tree::<Model>(tx, "parentId", id, |goal| goal.parent_id, |goal| &goal.title).await?;
    Ok(after)
}

pub async fn delete(tx: &mut Tx, id: GoalId) -> Result<Model> {
    let goal: Model = tx.load(id).await?;
    let issues = issues::of(tx.company_id).filter(issue::Column::GoalId.eq(id));
    if tx.exists(of(tx.company_id).filter(Column::ParentId.eq(id))).await?
        || tx.exists(issues).await?
        || tx.all(projects::of(tx.company_id)).await?.iter().any(|project| project.goal_ids.contains(&id))
    {
        let problem = "Goals, projects or issues trace to this goal. Move them first, or cancel the goal instead.";
        return Err(Error::conflict("in_use", problem));
    }
    tx.remove(Action::GoalDeleted, &goal).await?;
    Ok(goal)
}

/// The goal and those above it, nearest first.
pub async fn chain(db: &Db, company: CompanyId, mut next: Option<GoalId>) -> Result<Vec<Model>> {
    let mut chain = Vec::new();
    while let Some(id) = next {
        let goal: Model = db.get(company, id).await?;
        next = goal.parent_id;
        chain.push(goal);
    }
    Ok(chain)
}

async fn fill(tx: &Tx, goal: &mut Model, fields: GoalFields) -> Result<()> {
    tx.require::<Model>("parentId", fields.parent_id.flatten()).await?;
    agents::require(tx, "ownerAgentId", fields.owner_agent_id.flatten().filter(|id| goal.owner_agent_id != Some(*id)))
        .await?;
    set(&mut goal.title, fields.title);
    set_or_clear(&mut goal.description, fields.description);
    set(&mut goal.level, fields.level);
    set(&mut goal.status, fields.status);
    set(&mut goal.parent_id, fields.parent_id);
    set(&mut goal.owner_agent_id, fields.owner_agent_id);
    Ok(())
}
