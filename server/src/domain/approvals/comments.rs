//! The discussion of an approval.

use holdco_entities::approval_comment::{Column, Entity, Model};

use super::decisions;
use crate::domain::prelude::*;

#[apply(input)]
pub struct NewApprovalComment {
    /// Markdown. A person's comment on an undecided approval wakes its requester.
    pub body: Message,
}

pub fn of(approval: &approval::Model) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(approval.company_id)).filter(Column::ApprovalId.eq(approval.id))
}

pub async fn add(tx: &mut Tx, approval_id: ApprovalId, new: NewApprovalComment) -> Result<Model> {
    let approval: approval::Model = tx.load(approval_id).await?;
    let comment = Model {
        id: CommentId::generate(),
        company_id: tx.company_id,
        approval_id,
        body: new.body.into(),
        author_agent_id: tx.actor.agent_id(),
        author_user_id: tx.actor.user_id(),
        created_at: tx.now,
    };
    tx.insert(&comment).await?;
    tx.record(Action::ApprovalCommentAdded, &approval, json!({ "comment": comment }))?;
    if tx.actor.is_person() && ApprovalStatus::UNDECIDED.contains(&approval.status) {
        let start = comment.body.chars().take(2000).collect();
        decisions::tell(tx, &approval, WakeReason::ApprovalCommented, Some(start)).await?;
    }
    Ok(comment)
}
