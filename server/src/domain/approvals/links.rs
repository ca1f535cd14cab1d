//! Which issues wait for which approvals.

use holdco_entities::approval_issue::{Column, Entity, Model};

use crate::domain::prelude::*;

fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn issues_of(db: &Db, approval: &approval::Model) -> Result<Vec<issue::Model>> {
    let ids = db.column(of(approval.company_id).filter(Column::ApprovalId.eq(approval.id)), Column::IssueId).await?;
    let mut issues: Vec<issue::Model> = db.get_many(approval.company_id, ids).await?;
    issues.sort_by_key(|issue| issue.issue_number);
    Ok(issues)
}

/// Newest first.
pub async fn approvals_of(db: &Db, company: CompanyId, issue: IssueId) -> Result<Vec<approval::Model>> {
    let ids = db.column(of(company).filter(Column::IssueId.eq(issue)), Column::ApprovalId).await?;
    let mut approvals: Vec<approval::Model> = db.get_many(company, ids).await?;
    approvals.sort_by_key(|approval| std::cmp::Reverse(approval.id));
    Ok(approvals)
}

/// Those of `issues` that are linked to an approval which the board has yet to decide.
pub async fn awaiting_decision(db: &Db, company: CompanyId, issues: Vec<IssueId>) -> Result<Vec<IssueId>> {
    let pending = super::pending(company).select_only().column(approval::Column::Id).into_query();
    db.column(
        of(company).filter(Column::IssueId.is_in(issues)).filter(Column::ApprovalId.in_subquery(pending)),
        Column::IssueId,
    )
    .await
}

pub async fn link(tx: &mut Tx, issue_id: IssueId, approval_id: ApprovalId) -> Result<()> {
    let issue: issue::Model = tx.load(issue_id).await?;
    tx.require::<approval::Model>("approvalId", Some(approval_id)).await?;
    if !tx.exists(Entity::find_by_id((tx.company_id, issue_id, approval_id))).await? {
        tx.insert(&Model { company_id: tx.company_id, issue_id, approval_id }).await?;
        tx.record(Action::IssueApprovalLinked, &issue, json!({ "approvalId": approval_id }))?;
    }
    Ok(())
}

pub async fn unlink(tx: &mut Tx, issue_id: IssueId, approval_id: ApprovalId) -> Result<()> {
    let link = tx.one(Entity::find_by_id((tx.company_id, issue_id, approval_id))).await?;
    tx.delete(&link.ok_or_else(|| Error::not_found("approval on this issue", approval_id))?).await?;
    tx.record(
        Action::IssueApprovalUnlinked,
        &tx.load::<issue::Model>(issue_id).await?,
        json!({ "approvalId": approval_id }),
    )
}

pub async fn unlink_all(tx: &Tx, issue: IssueId) -> Result<()> {
    let links = Entity::delete_many().filter(Column::CompanyId.eq(tx.company_id)).filter(Column::IssueId.eq(issue));
    tx.execute(links).await.map(drop)
}
