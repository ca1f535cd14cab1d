//! Issues: the units of work, each with one owner.

pub mod attachments;
pub mod blockers;
pub mod checkout;
pub mod comments;
pub mod context;
pub mod documents;
pub mod holds;
pub mod labels;
pub mod listing;
pub mod mentions;
pub mod overview;
pub mod review;
pub mod search;
pub mod waiting;

mod consequences;
mod editing;
mod filling;
mod rules;
mod views;

use std::{collections::HashMap, hash::Hash};

use holdco_entities::issue::{Column, Entity, Model};
use sea_orm::sea_query::Expr;

pub use editing::{Edit, IssueFields, Origin, create, delete, reassign, unassign_all, unassign_person, update};
pub use views::{Issue, IssueDetail, IssueSummary, detail, show, show_all};

use super::prelude::*;

/// How many of some issues are finished. Cancelled ones are not counted.
#[apply(view)]
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub total: i64,
    pub done: i64,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn by_identifier(db: &Db, identifier: &str) -> Result<Option<Model>> {
    // A company that is still being imported has no log, and must not be seen.
    let is_published = Expr::cust("EXISTS (SELECT 1 FROM activity_heads WHERE company_id = issues.company_id)");
    db.one(Entity::find().filter(Column::Identifier.eq(identifier.to_ascii_uppercase())).filter(is_published)).await
}

pub fn open_children(company: CompanyId, parents: impl IntoIterator<Item = IssueId>) -> Select<Entity> {
    of(company).filter(Column::ParentId.is_in(parents)).filter(Column::Status.is_in(IssueStatus::OPEN))
}

/// The issue's parent and those above it, nearest first.
pub async fn ancestors(db: &Db, issue: &Model) -> Result<Vec<Model>> {
    let (mut chain, mut next) = (Vec::new(), issue.parent_id);
    while let Some(id) = next {
        let parent: Model = db.get(issue.company_id, id).await?;
        next = parent.parent_id;
        chain.push(parent);
    }
    Ok(chain)
}

/// The issues below `root`, at any depth.
pub async fn descendants(db: &Db, company: CompanyId, root: IssueId) -> Result<Vec<IssueId>> {
    let (mut found, mut expanded) = (vec![root], 0);
    while expanded < found.len() {
        let parents: Vec<_> = found[expanded..].iter().copied().take(1000).collect();
        expanded += parents.len();
        found.extend(db.column::<IssueId, _>(of(company).filter(Column::ParentId.is_in(parents)), Column::Id).await?);
    }
    Ok(found.split_off(1))
}

/// The progress of the issues that have each of `ids` in `column`.
pub async fn progress_by<Id: Cell + Copy + Eq + Hash + Send + Into<sea_orm::Value>>(
    db: &Db,
    company: CompanyId,
    column: Column,
    ids: Vec<Id>,
) -> Result<HashMap<Id, Progress>> {
    let counted = of(company).filter(column.is_in(ids)).select_only().column(column).column(Column::Status);
    let counted = counted.expr(Expr::cust("COUNT(*)")).group_by(column).group_by(Column::Status);
    let mut progress = HashMap::<Id, Progress>::new();
    for (id, status, count) in db.rows::<(Id, IssueStatus, i64)>(counted).await? {
        let entry = progress.entry(id).or_default();
        entry.total += if status == IssueStatus::Cancelled { 0 } else { count };
        entry.done += if status == IssueStatus::Done { count } else { 0 };
    }
    Ok(progress)
}

/// The name of the tally that counts a company's issues in this status.
pub fn tally_of(status: IssueStatus) -> String {
    format!("issues.{status}")
}
