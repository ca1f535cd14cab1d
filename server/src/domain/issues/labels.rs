//! Labels, and which issues have them.

use std::collections::BTreeSet;

use holdco_entities::label::{Column, Entity, Model};

use crate::domain::prelude::*;

#[apply(input)]
pub struct NewLabel {
    pub name: Name,
    pub color: Color,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub fn links(company: CompanyId) -> Select<issue_label::Entity> {
    issue_label::Entity::find().filter(issue_label::Column::CompanyId.eq(company))
}

pub async fn create(tx: &mut Tx, NewLabel { name, color }: NewLabel) -> Result<Model> {
    if tx.exists(of(tx.company_id).filter(Column::Name.eq(&*name))).await? {
        return Err(Error::conflict("duplicate_name", format!("There is a label named `{}` already.", &*name)));
    }
    let label = Model {
        id: LabelId::generate(),
        company_id: tx.company_id,
        name: name.into(),
        color: color.into(),
        created_at: tx.now,
    };
    tx.create(Action::LabelCreated, &label).await?;
    Ok(label)
}

pub async fn delete(tx: &mut Tx, id: LabelId) -> Result<Model> {
    let label: Model = tx.load(id).await?;
    unlink_where(tx, issue_label::Column::LabelId, id.0).await?;
    tx.remove(Action::LabelDeleted, &label).await?;
    Ok(label)
}

pub(super) async fn set(tx: &mut Tx, issue: &issue::Model, ids: Vec<LabelId>) -> Result<()> {
    let old = links(tx.company_id).filter(issue_label::Column::IssueId.eq(issue.id));
    let old = BTreeSet::from_iter(tx.column::<LabelId, _>(old, issue_label::Column::LabelId).await?);
    let new = BTreeSet::from_iter(ids);
    if new == old {
        return Ok(());
    }
    unlink(tx, issue).await?;
    for &label_id in &new {
        tx.require::<Model>("labelIds", Some(label_id)).await?;
        tx.insert(&issue_label::Model { company_id: issue.company_id, issue_id: issue.id, label_id }).await?;
    }
    tx.record(Action::IssueLabelsUpdated, issue, json!({ "changes": { "labelIds": { "from": old, "to": new } } }))
}

pub(super) async fn unlink(tx: &Tx, issue: &issue::Model) -> Result<()> {
    unlink_where(tx, issue_label::Column::IssueId, issue.id.0).await
}

async fn unlink_where(tx: &Tx, column: issue_label::Column, id: uuid::Uuid) -> Result<()> {
    let links = issue_label::Entity::delete_many().filter(issue_label::Column::CompanyId.eq(tx.company_id));
    tx.execute(links.filter(column.eq(id))).await.map(drop)
}
