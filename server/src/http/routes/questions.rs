use super::prelude::*;
use crate::{
    domain::questions::{self, Acceptance, NewInteraction, Refusal, Response},
    http::call::Call,
};

routes! { "Questions":
    /// List an issue's questions, oldest first
    GET "/issues/{issueId}/interactions" Member => list_questions;
    /// Ask for a confirmation, a choice or an answer, or suggest tasks
    ///
    /// End your run after asking: the answer wakes you.
    POST "/issues/{issueId}/interactions" Member => ask_question;
    /// Get a question
    GET "/issues/{issueId}/interactions/{interactionId}" Member => get_question;
    /// Confirm, or accept suggested tasks
    POST "/issues/{issueId}/interactions/{interactionId}/accept" Member => accept_question;
    /// Decline a confirmation or suggested tasks
    POST "/issues/{issueId}/interactions/{interactionId}/reject" Member => reject_question;
    /// Answer an `ask_user_questions`
    POST "/issues/{issueId}/interactions/{interactionId}/respond" Member => answer_question;
    /// Dismiss a question, or withdraw your own
    POST "/issues/{issueId}/interactions/{interactionId}/cancel" Member => cancel_question;
}

impl Parameter for InteractionId {
    const NAME: &'static str = "interactionId";
}

/// The question that the path names, on the issue that it names.
struct Asked(interaction::Model);

impl Input for Asked {
    async fn take(call: &mut Call) -> Result<Self> {
        let (Found(issue), Path(id)) = (Found::take(call).await?, Path::take(call).await?);
        questions::get(call.db(), &issue, id).await.map(Self)
    }
}

async fn list_questions(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Query(paging): Query<Paging>,
) -> Result<Page<interaction::Model>> {
    paging.oldest_first(caller.db(), questions::of(&issue)).await
}

async fn ask_question(
    creator: Creator,
    Found(issue): Found<issue::Model>,
    Body(new): Body<NewInteraction>,
) -> Result<Created<interaction::Model>> {
    creator.create(issue.company_id, async move |tx| questions::ask(tx, issue.id, new).await).await
}

async fn get_question(Asked(question): Asked) -> Result<Json<interaction::Model>> {
    Ok(Json(question))
}

async fn accept_question(
    caller: Caller,
    Asked(question): Asked,
    Body(acceptance): Body<Acceptance>,
) -> Result<Json<interaction::Model>> {
    caller
        .write(question.company_id, async move |tx| questions::accept(tx, question.id, acceptance).await)
        .await
        .map(Json)
}

async fn reject_question(
    caller: Caller,
    Asked(question): Asked,
    Body(refusal): Body<Refusal>,
) -> Result<Json<interaction::Model>> {
    caller.write(question.company_id, async move |tx| questions::reject(tx, question.id, refusal).await).await.map(Json)
}

async fn answer_question(
    caller: Caller,
    Asked(question): Asked,
    Body(response): Body<Response>,
) -> Result<Json<interaction::Model>> {
    caller
        .write(question.company_id, async move |tx| questions::respond(tx, question.id, response).await)
        .await
        .map(Json)
}

async fn cancel_question(
    caller: Caller,
    Asked(question): Asked,
    Body(refusal): Body<Refusal>,
) -> Result<Json<interaction::Model>> {
    caller.write(question.company_id, async move |tx| questions::cancel(tx, question.id, refusal).await).await.map(Json)
}
