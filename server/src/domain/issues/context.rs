//! All that an agent needs to start on an issue, in one reply.

use super::{
    Issue, IssueDetail, IssueSummary,
    attachments::{self, Attachment},
    comments,
    documents::DocumentSummary,
};
use crate::domain::{goals, prelude::*};

#[apply(filter)]
pub struct ContextFilter {
    /// The comment that caused the wake, to be included.
    pub wake_comment_id: Option<CommentId>,
}

#[apply(view)]
pub struct HeartbeatContext {
    pub issue: LinkedIssue,
    /// The parent first.
    pub ancestors: Vec<IssueSummary>,
    pub project: Option<project::Model>,
    pub goal: Option<goal::Model>,
    /// The goals above `goal`, nearest first.
    pub goal_ancestors: Vec<goal::Model>,
    pub wake_comment: Option<comment::Model>,
    pub attachments: Vec<Attachment>,
    pub document_summaries: Vec<DocumentSummary>,
    pub comment_cursor: CommentCursor,
}

#[apply(view)]
pub struct LinkedIssue {
    #[serde(flatten)]
    pub issue: Issue,
    pub blocked_by: Vec<IssueSummary>,
    pub blocks: Vec<IssueSummary>,
}

#[apply(view)]
pub struct CommentCursor {
    pub total_comments: i64,
    pub latest_comment_id: Option<CommentId>,
    pub latest_comment_at: Option<Timestamp>,
}

pub async fn of(db: &Db, record: issue::Model, filter: ContextFilter) -> Result<HeartbeatContext> {
    let IssueDetail { issue, ancestors, project, goal, blocked_by, blocks, document_summaries, .. } =
        super::detail(db, record).await?;
    let record = &issue.record;
    let latest = db.one(comments::of(record).order_by_desc(comment::Column::Id)).await?;
    let wake_comment = match filter.wake_comment_id {
        Some(id) => Some(comments::get(db, record, id).await?),
        None => None,
    };
    Ok(HeartbeatContext {
        ancestors,
        project,
        goal_ancestors: goals::chain(db, record.company_id, goal.as_ref().and_then(|goal| goal.parent_id)).await?,
        goal,
        wake_comment,
        attachments: db.all(attachments::of(record).limit(100)).await?.into_iter().map(attachments::show).collect(),
        document_summaries,
        comment_cursor: CommentCursor {
            total_comments: if latest.is_some() { db.count(comments::of(record)).await? } else { 0 },
            latest_comment_id: latest.as_ref().map(|comment| comment.id),
            latest_comment_at: latest.map(|comment| comment.created_at),
        },
        issue: LinkedIssue { issue, blocked_by, blocks },
    })
}
