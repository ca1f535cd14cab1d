use actix_web::{HttpRequest, HttpResponse};

use super::prelude::*;
use crate::{
    domain::issues::documents::{self, DocumentDraft},
    http::reply,
};

routes! { "Documents":
    /// List an issue's documents
    GET "/issues/{issueId}/documents" Member => list_documents;
    /// Get a document
    GET "/issues/{issueId}/documents/{key}" Member => get_document;
    /// Create a document, or add a revision to it
    PUT "/issues/{issueId}/documents/{key}" Member => put_document;
    /// Delete a document with its revisions
    DELETE "/issues/{issueId}/documents/{key}" Board => delete_document;
    /// List a document's revisions, newest first
    GET "/issues/{issueId}/documents/{key}/revisions" Member => list_revisions;
    /// Bring an old revision back, as a new one
    POST "/issues/{issueId}/documents/{key}/revisions/{revisionId}/restore" Member => restore_revision;
}

/// 201 for a document's first revision.
struct Saved(document::Model);

impl Reply for Saved {
    fn respond(self, _: &HttpRequest) -> Result<HttpResponse> {
        reply::json(if self.0.latest_revision_number == 1 { 201 } else { 200 }, &self.0)
    }

    fn describe(operation: &mut Operation) {
        Created::<document::Model>::describe(operation);
    }
}

async fn list_documents(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Vec<document::Model>> {
    caller.db().all(documents::of(&issue)).await
}

async fn get_document(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Path(key): Path<String>,
) -> Result<Json<document::Model>> {
    documents::get(caller.db(), &issue, &key).await.map(Json)
}

async fn put_document(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Path(key): Path<String>,
    Body(draft): Body<DocumentDraft>,
) -> Result<Saved> {
    caller.write(issue.company_id, async move |tx| documents::put(tx, issue.id, key, draft).await).await.map(Saved)
}

async fn delete_document(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Path(key): Path<String>,
) -> Result<Json<Done>> {
    caller.write(issue.company_id, async move |tx| documents::delete(tx, issue.id, &key).await).await.map(|()| DONE)
}

async fn list_revisions(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Path(key): Path<String>,
    Query(paging): Query<Paging>,
) -> Result<Page<revision::Model>> {
    let document = documents::get(caller.db(), &issue, &key).await?;
    paging.for_history().newest_first(caller.db(), documents::revisions(&document)).await
}

async fn restore_revision(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Path(key): Path<String>,
    Path(id): Path<RevisionId>,
) -> Result<Json<document::Model>> {
    caller.write(issue.company_id, async move |tx| documents::restore(tx, issue.id, key, id).await).await.map(Json)
}
