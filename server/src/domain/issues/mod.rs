//! Issues: the units of work, each with one owner.

pub mod attachments;
pub mod blockers;
pub mod checkout;
pub mod comments;
pub mod context;
pub mod counts;
pub mod documents;
pub mod holds;
pub mod labels;
pub mod landing;
pub mod listing;
pub mod mentions;
pub mod overview;
pub mod review;
pub mod search;
pub mod waiting;

mod common_words;
mod consequences;
mod editing;
mod filling;
mod filters;
mod rules;
mod views;

use std::collections::HashMap;

use holdco_entities::issue::{Column, Entity, Model};

pub use editing::{Edit, IssueFields, Origin, create, delete, reassign, unassign_all, unassign_person, update};
pub use filters::IssueFilter;
pub use views::{Issue, IssueDetail, IssueSummary, detail, show, show_all};

use super::prelude::*;

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn by_identifier(db: &Db, identifier: &str) -> Result<Option<Model>> {
    let named = Entity::find().filter(Column::Identifier.eq(identifier.to_ascii_uppercase()));
    db.one(named.filter(crate::store::is_published(Column::CompanyId))).await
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

/// The parent of each of these issues that has one, and of each issue above them.
pub async fn parents_above(db: &Db, mut unread: Vec<IssueId>) -> Result<HashMap<IssueId, IssueId>> {
    let mut parents = HashMap::new();
    while !unread.is_empty() {
        let some = unread.split_off(unread.len().saturating_sub(1000));
        let children = Entity::find().filter(Column::Id.is_in(some)).filter(Column::ParentId.is_not_null());
        let links: Vec<(IssueId, IssueId)> =
            db.rows(children.select_only().columns([Column::Id, Column::ParentId])).await?;
        parents.extend(links.iter().copied());
        unread.extend(links.into_iter().map(|(_, parent)| parent).filter(|parent| !parents.contains_key(parent)));
    }
    Ok(parents)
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
