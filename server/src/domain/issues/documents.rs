//! An issue's documents, such as its plan. Every version is kept.

use holdco_entities::document::{Column, Entity, Model};

use crate::domain::{prelude::*, questions, runs};

#[apply(input)]
pub struct DocumentDraft {
    pub format: Option<DocumentFormat>,
    pub body: DocumentBody,
    /// Left out, the title stays as it is.
    pub title: Option<Name>,
    pub change_summary: Option<Note>,
    /// The `latestRevisionId` that this version is based on. Required when the document exists.
    pub base_revision_id: Option<RevisionId>,
}

#[apply(view)]
pub struct DocumentSummary {
    pub id: DocumentId,
    pub key: String,
    pub title: Option<String>,
    pub latest_revision_id: RevisionId,
    pub latest_revision_number: i64,
    pub updated_at: Timestamp,
}

pub fn of(issue: &issue::Model) -> Select<Entity> {
    let all = Entity::find().filter(Column::CompanyId.eq(issue.company_id)).filter(Column::IssueId.eq(issue.id));
    all.order_by_asc(Column::Key)
}

pub fn revisions(document: &Model) -> Select<revision::Entity> {
    revision::Entity::find()
        .filter(revision::Column::CompanyId.eq(document.company_id))
        .filter(revision::Column::DocumentId.eq(document.id))
}

pub async fn summaries(db: &Db, issue: &issue::Model) -> Result<Vec<DocumentSummary>> {
    use Column::{Id, Key, LatestRevisionId, LatestRevisionNumber, Title, UpdatedAt};
    let rows = db
        .rows(of(issue).select_only().columns([Id, Key, Title, LatestRevisionId, LatestRevisionNumber, UpdatedAt]))
        .await?;
    let summary = |(id, key, title, latest_revision_id, latest_revision_number, updated_at)| DocumentSummary {
        id,
        key,
        title,
        latest_revision_id,
        latest_revision_number,
        updated_at,
    };
    Ok(rows.into_iter().map(summary).collect())
}

pub async fn find(db: &Db, issue: &issue::Model, key: &str) -> Result<Option<Model>> {
    db.one(of(issue).filter(Column::Key.eq(key))).await
}

pub async fn get(db: &Db, issue: &issue::Model, key: &str) -> Result<Model> {
    find(db, issue, key).await?.ok_or_else(|| Error::not_found("document", key))
}

/// Creates the document or adds a revision to it.
pub async fn put(tx: &mut Tx, issue_id: IssueId, key: String, draft: DocumentDraft) -> Result<Model> {
    let is_plain = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    if key.len() > 64
        || !key.starts_with(is_plain)
        || !key.chars().all(|character| is_plain(character) || "_-".contains(character))
    {
        return Err(Error::invalid("key", "must be up to 64 of a-z, 0-9, _ and -, such as `plan`"));
    }
    let issue: issue::Model = tx.load(issue_id).await?;
    let before = find(tx, &issue, &key).await?;
    let current = before.as_ref().map(|document| document.latest_revision_id);
    if draft.base_revision_id != current {
        let problem =
            "baseRevisionId is not the document's latest revision. Read it again, and redo your change on that.";
        return Err(Error::conflict("stale_revision", problem).with_details(json!({ "currentRevisionId": current })));
    }
    let document = Model {
        id: before.as_ref().map_or_else(DocumentId::generate, |document| document.id),
        company_id: issue.company_id,
        issue_id,
        key,
        title: draft.title.map(Into::into).or_else(|| before.as_ref()?.title.clone()),
        format: draft.format.unwrap_or(DocumentFormat::Markdown),
        body: draft.body.into(),
        latest_revision_id: RevisionId::generate(),
        latest_revision_number: before.as_ref().map_or(1, |document| document.latest_revision_number + 1),
        created_at: before.as_ref().map_or(tx.now, |document| document.created_at),
        updated_at: tx.now,
    };
    let revision = revision::Model {
        id: document.latest_revision_id,
        company_id: document.company_id,
        document_id: document.id,
        key: document.key.clone(),
        revision_number: document.latest_revision_number,
        title: document.title.clone(),
        body: document.body.clone(),
        change_summary: draft.change_summary.map(Into::into),
        created_by_agent_id: tx.actor.agent_id(),
        created_by_user_id: tx.actor.user_id(),
        created_at: tx.now,
    };
    let action = match &before {
        Some(before) => tx.save(before, &document).await.map(|()| Action::IssueDocumentUpdated)?,
        None => tx.insert(&document).await.map(|()| Action::IssueDocumentCreated)?,
    };
    tx.insert(&revision).await?;
    tx.record(action, &issue, json!({ "revision": revision }))?;
    runs::note_progress(tx).await?;
    questions::expire_stale(tx, &issue).await?;
    Ok(document)
}

pub async fn restore(tx: &mut Tx, issue_id: IssueId, key: String, id: RevisionId) -> Result<Model> {
    let document = get(tx, &tx.load(issue_id).await?, &key).await?;
    let old = tx.one(revisions(&document).filter(revision::Column::Id.eq(id))).await?;
    let old = old.ok_or_else(|| Error::not_found("revision", id))?;
    let draft = DocumentDraft {
        format: None,
        body: DocumentBody(old.body),
        title: old.title.map(Name),
        change_summary: Some(Note(format!("Restored revision {}", old.revision_number))),
        base_revision_id: Some(document.latest_revision_id),
    };
    put(tx, issue_id, key, draft).await
}

pub async fn delete(tx: &mut Tx, issue_id: IssueId, key: &str) -> Result<()> {
    let issue: issue::Model = tx.load(issue_id).await?;
    let document = get(tx, &issue, key).await?;
    erase(tx, &document).await?;
    questions::expire_stale(tx, &issue).await?;
    tx.record(Action::IssueDocumentDeleted, &issue, json!({ "key": key, "documentId": document.id }))
}

pub(super) async fn delete_all(tx: &Tx, issue: &issue::Model) -> Result<()> {
    for document in tx.all(of(issue)).await? {
        erase(tx, &document).await?;
    }
    Ok(())
}

async fn erase(tx: &Tx, document: &Model) -> Result<()> {
    let revisions = revision::Entity::delete_many().filter(revision::Column::CompanyId.eq(document.company_id));
    tx.execute(revisions.filter(revision::Column::DocumentId.eq(document.id))).await?;
    tx.delete(document).await
}
