use super::prelude::*;
use crate::domain::issues::comments::{self, CommentFilter, NewComment};

routes! { "Comments":
    /// List an issue's comments
    GET "/issues/{issueId}/comments" Member => list_comments;
    /// Comment on an issue, which wakes its assignee and those mentioned
    POST "/issues/{issueId}/comments" Member => add_comment;
    /// Get a comment
    GET "/issues/{issueId}/comments/{commentId}" Member => get_comment;
}

async fn list_comments(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Query(filter): Query<CommentFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<comment::Model>> {
    comments::list(caller.db(), &issue, filter, paging).await
}

async fn add_comment(
    creator: Creator,
    Found(issue): Found<issue::Model>,
    Body(new): Body<NewComment>,
) -> Result<Created<comment::Model>> {
    creator.create(issue.company_id, async move |tx| comments::add(tx, issue.id, new).await).await
}

async fn get_comment(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Path(id): Path<CommentId>,
) -> Result<Json<comment::Model>> {
    comments::get(caller.db(), &issue, id).await.map(Json)
}
