//! Milestones: the stages of a project.

use holdco_entities::milestone::{Column, Entity, Model};

use super::{
    issues::{
        self,
        counts::{self, Progress},
    },
    prelude::*,
};

#[apply(fields)]
pub struct MilestoneFields {
    /// Required when creating.
    pub name: Option<Name>,
    pub description: Option<Option<Prose>>,
    pub target_date: Option<Option<Date>>,
}

#[apply(view)]
pub struct Milestone {
    #[serde(flatten)]
    pub record: Model,
    pub progress: Progress,
}

pub fn of_company(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub fn of(project: &project::Model) -> Select<Entity> {
    of_company(project.company_id).filter(Column::ProjectId.eq(project.id))
}

pub async fn show_all(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Milestone>> {
    let mut progress = counts::progress_of(db, company, records.iter().map(|milestone| milestone.id.0)).await?;
    let show = |record: Model| Milestone { progress: progress.remove(&record.id.0).unwrap_or_default(), record };
    Ok(records.into_iter().map(show).collect())
}

pub async fn show(db: &Db, record: Model) -> Result<Milestone> {
    Ok(show_all(db, record.company_id, vec![record]).await?.remove(0))
}

pub async fn create(tx: &mut Tx, project_id: ProjectId, fields: MilestoneFields) -> Result<Model> {
    let milestone = Model {
        id: MilestoneId::generate(),
        company_id: tx.company_id,
        project_id: tx.load::<project::Model>(project_id).await?.id,
        name: required("name", fields.name)?.into(),
        description: fields.description.flatten().map(Into::into),
        target_date: fields.target_date.flatten().map(Into::into),
        created_at: tx.now,
        updated_at: tx.now,
    };
    tx.create(Action::MilestoneCreated, &milestone).await?;
    Ok(milestone)
}

pub async fn update(tx: &mut Tx, id: MilestoneId, fields: MilestoneFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    set(&mut after.name, fields.name);
    set_or_clear(&mut after.description, fields.description);
    set_or_clear(&mut after.target_date, fields.target_date);
    tx.change(Action::MilestoneUpdated, &before, &mut after).await?;
    Ok(after)
}

pub async fn delete(tx: &mut Tx, id: MilestoneId) -> Result<Model> {
    let milestone: Model = tx.load(id).await?;
    if tx.exists(issues::of(tx.company_id).filter(issue::Column::MilestoneId.eq(id))).await? {
        return Err(Error::conflict("in_use", "The milestone has issues. Move them first."));
    }
    tx.remove(Action::MilestoneDeleted, &milestone).await?;
    Ok(milestone)
}
