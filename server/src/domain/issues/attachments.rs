//! The records of files attached to issues. `store::Files` has their bytes.

use holdco_entities::attachment::{Column, Entity, Model};

use crate::domain::{prelude::*, runs};

pub const MOST_BYTES: usize = 100 << 20;

#[apply(view)]
pub struct Attachment {
    #[serde(flatten)]
    pub record: Model,
    pub content_path: String,
    pub download_path: String,
}

/// A file that has been stored, and has no record yet.
pub struct Upload {
    pub id: AttachmentId,
    pub filename: String,
    pub content_type: String,
    pub byte_size: i64,
    pub sha256: String,
}

pub fn content_path(id: AttachmentId) -> String {
    format!("/api/attachments/{id}/content")
}

pub fn show(record: Model) -> Attachment {
    let content_path = content_path(record.id);
    Attachment { download_path: format!("{content_path}?download=1"), content_path, record }
}

pub fn of(issue: &issue::Model) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(issue.company_id)).filter(Column::IssueId.eq(issue.id))
}

pub async fn add(tx: &mut Tx, issue_id: IssueId, upload: Upload) -> Result<Model> {
    let issue: issue::Model = tx.load(issue_id).await?;
    let attachment = Model {
        id: upload.id,
        company_id: issue.company_id,
        issue_id,
        issue_comment_id: None,
        original_filename: upload.filename,
        content_type: upload.content_type,
        byte_size: upload.byte_size,
        sha256: upload.sha256,
        created_by_agent_id: tx.actor.agent_id(),
        created_by_user_id: tx.actor.user_id(),
        created_at: tx.now,
    };
    tx.insert(&attachment).await?;
    tx.record(Action::IssueAttachmentAdded, &issue, json!({ "attachment": attachment }))?;
    runs::note_progress(tx).await?;
    Ok(attachment)
}

pub async fn delete(tx: &mut Tx, id: AttachmentId) -> Result<()> {
    let attachment: Model = tx.load(id).await?;
    let author = (attachment.created_by_agent_id, attachment.created_by_user_id);
    if !tx.is_board() && author != (tx.actor.agent_id(), tx.actor.user_id()) {
        return Err(Error::forbidden("Board access required to delete a file that someone else attached."));
    }
    erase(tx, &attachment).await?;
    let issue: issue::Model = tx.load(attachment.issue_id).await?;
    tx.record(Action::IssueAttachmentRemoved, &issue, json!({ "attachment": attachment }))
}

pub async fn tie_to_comment(tx: &Tx, comment: &comment::Model, ids: Vec<AttachmentId>) -> Result<()> {
    for id in ids {
        let found = tx.find::<Model>(id).await?.filter(|attachment| attachment.issue_id == comment.issue_id);
        let before = found.ok_or_else(|| Error::not_found("attachment on this issue", id).in_field("attachmentIds"))?;
        tx.save(&before, &Model { issue_comment_id: Some(comment.id), ..before.clone() }).await?;
    }
    Ok(())
}

pub(super) async fn delete_all(tx: &mut Tx, issue: &issue::Model) -> Result<Vec<AttachmentId>> {
    let attachments = tx.all(of(issue)).await?;
    for attachment in &attachments {
        erase(tx, attachment).await?;
    }
    Ok(attachments.into_iter().map(|attachment| attachment.id).collect())
}

async fn erase(tx: &mut Tx, attachment: &Model) -> Result<()> {
    let company: company::Model = tx.load(tx.company_id).await?;
    if company.logo_asset_id == Some(attachment.id) {
        tx.change(Action::CompanyUpdated, &company, &mut company::Model { logo_asset_id: None, ..company.clone() })
            .await?;
    }
    tx.release_files(&[attachment.id]).await?;
    tx.delete(attachment).await
}
