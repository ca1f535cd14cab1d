//! Blockers: issues that must close before another can be worked on.

use std::collections::BTreeSet;

use holdco_entities::issue_blocker::{Column, Entity, Model};
use sea_orm::{JoinType, sea_query::Expr, sea_query::ExprTrait};

use super::consequences;
use crate::domain::{cycles, prelude::*, ready_queue, runs::wakes};

const MOST_BLOCKERS: usize = 500;

/// That `issue_id` is blocked by `blocker_id`.
pub struct Link {
    pub issue_id: IssueId,
    pub blocker_id: IssueId,
    pub identifier: String,
    pub is_open: bool,
}

fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn links(db: &Db, company: CompanyId, issues: &[IssueId]) -> Result<Vec<Link>> {
    let blocker = Entity::belongs_to(issue::Entity).from(Column::BlockerId).to(issue::Column::Id).into();
    let query = of(company).filter(Column::IssueId.is_in(issues.iter().copied())).join(JoinType::LeftJoin, blocker);
    let query = query.select_only().columns([Column::IssueId, Column::BlockerId]);
    let rows = db.rows(query.column(issue::Column::Identifier).column(issue::Column::Status)).await?;
    let link = |(issue_id, blocker_id, identifier, status): (_, _, _, IssueStatus)| Link {
        issue_id,
        blocker_id,
        identifier,
        is_open: status.is_open(),
    };
    Ok(rows.into_iter().map(link).collect())
}

pub async fn open(db: &Db, issue: &issue::Model) -> Result<Vec<Link>> {
    let mut links = links(db, issue.company_id, &[issue.id]).await?;
    links.retain(|link| link.is_open);
    Ok(links)
}

/// In a query of issues: those that no open issue blocks.
pub fn none_open() -> Expr {
    Expr::cust(
        "EXISTS (SELECT 1 FROM issue_blockers link JOIN issues blocker ON blocker.id = link.blocker_id \
         WHERE link.company_id = issues.company_id AND link.issue_id = issues.id \
         AND blocker.status NOT IN ('done', 'cancelled'))",
    )
    .not()
}

pub async fn dependents(db: &Db, blocker: &issue::Model) -> Result<Vec<IssueId>> {
    db.column(of(blocker.company_id).filter(Column::BlockerId.eq(blocker.id)), Column::IssueId).await
}

pub(super) async fn set(tx: &mut Tx, issue: &issue::Model, ids: Vec<IssueId>) -> Result<()> {
    if ids.len() > MOST_BLOCKERS {
        return Err(Error::invalid("blockedByIssueIds", format!("may name at most {MOST_BLOCKERS} issues")));
    }
    let links = links(tx, tx.company_id, &[issue.id]).await?;
    let old: BTreeSet<_> = links.iter().map(|link| link.blocker_id).collect();
    let new: BTreeSet<_> = ids.into_iter().collect();
    if new == old {
        return Ok(());
    }
    let row =
        |blocker_id: &IssueId| Model { company_id: issue.company_id, issue_id: issue.id, blocker_id: *blocker_id };
    for id in new.difference(&old) {
        tx.require::<issue::Model>("blockedByIssueIds", Some(*id)).await?;
        tx.insert(&row(id)).await?;
    }
    for id in old.difference(&new) {
        tx.delete(&row(id)).await?;
    }
    refuse_cycles(tx, "blockedByIssueIds", issue.id).await?;
    let changes = json!({ "changes": { "blockedByIssueIds": { "from": old, "to": new } } });
    tx.record(Action::IssueBlockersUpdated, issue, changes)?;
    if links.iter().any(|link| link.is_open) {
        release(tx, issue.id, wakes::cause(tx, WakeReason::IssueBlockersResolved), false).await?;
    }
    Ok(())
}

/// An issue waits for its blockers, and a parent for its sub-issues. No issue may end up waiting for itself.
pub(super) async fn refuse_cycles(tx: &Tx, field: &str, id: IssueId) -> Result<()> {
    let waits_for = async |ids: Vec<IssueId>| {
        let blocked = of(tx.company_id).filter(Column::IssueId.is_in(ids.iter().copied()));
        let mut links = tx.rows(blocked.select_only().columns([Column::IssueId, Column::BlockerId])).await?;
        let children = super::of(tx.company_id).filter(issue::Column::ParentId.is_in(ids));
        links.extend(
            tx.rows::<(IssueId, IssueId)>(children.select_only().columns([issue::Column::ParentId, issue::Column::Id]))
                .await?,
        );
        Ok(links)
    };
    match cycles::through(id, waits_for).await? {
        Some(path) => Err(cycles::refusal::<issue::Model>(tx, field, path, |issue| &issue.identifier).await?),
        None => Ok(()),
    }
}

/// For a blocker that has closed, or is about to be deleted.
pub(super) async fn release_dependents(tx: &mut Tx, blocker: &issue::Model) -> Result<()> {
    let dependents = dependents(tx, blocker).await?;
    release_all(tx, blocker, dependents).await
}

pub(super) async fn unlink(tx: &mut Tx, issue: &issue::Model) -> Result<()> {
    let dependents = dependents(tx, issue).await?;
    for side in [Column::IssueId, Column::BlockerId] {
        tx.execute(Entity::delete_many().filter(Column::CompanyId.eq(tx.company_id)).filter(side.eq(issue.id))).await?;
    }
    if issue.status.is_open() { release_all(tx, issue, dependents).await } else { Ok(()) }
}

async fn release_all(tx: &mut Tx, blocker: &issue::Model, dependents: Vec<IssueId>) -> Result<()> {
    let finished = blocker.status == IssueStatus::Done;
    let note = (!finished)
        .then(|| format!("{} was dropped, not finished. Check that this work still makes sense.", blocker.identifier));
    let cause = Cause { note, issue_ids: vec![blocker.id], ..wakes::cause(tx, WakeReason::IssueBlockersResolved) };
    for id in dependents {
        release(tx, id, cause.clone(), finished).await?;
    }
    Ok(())
}

async fn release(tx: &mut Tx, id: IssueId, cause: Cause, blocker_finished: bool) -> Result<()> {
    let before: issue::Model = tx.load(id).await?;
    let ready = open(tx, &before).await?.is_empty();
    let mut after = before.clone();
    if blocker_finished {
        after.unattended_runs = 0;
    }
    if ready && before.status == IssueStatus::Blocked && before.hold_reason.is_none() {
        after.status = IssueStatus::Todo;
    }
    tx.as_system(async |tx| consequences::commit(tx, Action::IssueUpdated, &before, &mut after).await).await?;
    if ready {
        ready_queue::offer(tx, &after).await?;
    }
    // News of a dropped blocker is kept in a wake that waits for the others.
    let has_news = ready || cause.note.is_some();
    if let Some(agent) =
        after.assignee_agent_id.filter(|_| has_news && after.status.is_open() && after.status != IssueStatus::Backlog)
    {
        wakes::wake(tx, agent, Some(id), cause).await?;
    }
    tx.dispatch();
    Ok(())
}
