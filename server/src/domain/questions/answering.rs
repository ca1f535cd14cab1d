//! How a question ends. Unless its issue has closed, the asker is woken, so that none waits for an answer in vain.

use holdco_entities::{InteractionOutcome as Outcome, interaction::Model};

use super::{
    payloads::{self, headline, one_line},
    tasks,
};
use crate::domain::{
    agents::privacy,
    issues::{comments, holds, mentions::Mentions},
    prelude::*,
    runs::wakes,
};

#[apply(input)]
pub struct Acceptance {
    /// Of suggested tasks. The default is all of them.
    pub selected_client_keys: Option<Vec<String>>,
    /// Of a checkbox confirmation. The default is its `defaultSelectedOptionIds`.
    pub selected_option_ids: Option<Vec<String>>,
}

#[apply(input)]
pub struct Refusal {
    pub reason: Option<Note>,
}

#[apply(input)]
pub struct Response {
    pub answers: Vec<Answer>,
    /// Added below the answers.
    pub summary_markdown: Option<Note>,
}

pub async fn accept(tx: &mut Tx, id: InteractionId, acceptance: Acceptance) -> Result<Model> {
    let question = answerable(tx, id).await?;
    let Acceptance { selected_client_keys: keys, selected_option_ids: options } = acceptance;
    let mut result = result(Outcome::Accepted);
    let chosen: Vec<String> = match &*question.payload {
        InteractionPayload::Tasks(suggestions) if options.is_none() => {
            result.created_tasks = tasks::create(tx, question.issue_id, suggestions, keys.as_deref()).await?;
            let all = suggestions.tasks.iter().map(|task| task.client_key.clone());
            result.skipped_client_keys =
                all.filter(|key| keys.as_ref().is_some_and(|keys| !keys.contains(key))).collect();
            result.created_tasks.iter().map(|task| format!("{} {}", task.identifier, task.title)).collect()
        }
        InteractionPayload::Confirmation(confirmation) if keys.is_none() => {
            payloads::require_current_target(tx, question.issue_id, &question.payload).await?;
            result.selected_option_ids = options.unwrap_or_else(|| confirmation.default_selected_option_ids.clone());
            let labels = payloads::labels("selectedOptionIds", &confirmation.options, &result.selected_option_ids)?;
            let least = confirmation.min_selected.unwrap_or(0);
            let most = confirmation.max_selected.unwrap_or(confirmation.options.len());
            if !(least..=most).contains(&labels.len()) {
                return Err(Error::invalid("selectedOptionIds", format!("must name from {least} to {most} options")));
            }
            labels.into_iter().map(Into::into).collect()
        }
        _ => return Err(wrong_kind(&question)),
    };
    let mut list: String = chosen.iter().map(|entry| format!("\n- {}", one_line(entry))).collect();
    if list.is_empty() && question.kind == InteractionKind::RequestCheckboxConfirmation {
        list = "\n\nNothing was selected.".into();
    }
    let body = format!("**Accepted:** {}{list}", headline(&question));
    answer(tx, &question, result, body).await
}

pub async fn reject(tx: &mut Tx, id: InteractionId, refusal: Refusal) -> Result<Model> {
    let question = answerable(tx, id).await?;
    let (result, body) = refused(&question, Outcome::Rejected, "Declined", refusal);
    match &*question.payload {
        InteractionPayload::Questions(_) => return Err(wrong_kind(&question)),
        InteractionPayload::Confirmation(confirmation) if confirmation.reject_requires_reason == Some(true) => {
            required("reason", result.reason.as_ref())?;
        }
        _ => {}
    }
    answer(tx, &question, result, body).await
}

pub async fn respond(tx: &mut Tx, id: InteractionId, response: Response) -> Result<Model> {
    let question = answerable(tx, id).await?;
    let InteractionPayload::Questions(form) = &*question.payload else { return Err(wrong_kind(&question)) };
    let Response { answers, summary_markdown } = response;
    let mut paragraphs = answers_in_words(form, &answers)?;
    paragraphs.extend(summary_markdown.map(String::from).filter(|text| !text.trim().is_empty()));
    if paragraphs.is_empty() {
        return Err(Error::invalid("answers", "must answer something. To give no answer, cancel the question"));
    }
    let body: Message = parse_strictly("answers", &paragraphs.join("\n\n").into())?;
    answer(tx, &question, InteractionResult { answers, ..result(Outcome::Answered) }, body.into()).await
}

/// By a person, who will not answer, or by the asker, who no longer needs to know.
pub async fn cancel(tx: &mut Tx, id: InteractionId, refusal: Refusal) -> Result<Model> {
    let question = pending(tx, id).await?;
    require_heard(tx, &question).await?;
    if tx.actor.is_agent() && tx.actor.agent_id() != question.created_by_agent_id {
        return Err(Error::forbidden("You can cancel only your own questions."));
    }
    let (result, body) = refused(&question, Outcome::Withdrawn, "Not answered", refusal);
    if tx.actor.is_agent() { end(tx, &question, result).await } else { answer(tx, &question, result, body).await }
}

/// A person's comment takes the place of an answer, where the asker allows that.
pub async fn supersede(tx: &mut Tx, issue: &issue::Model, comment: CommentId) -> Result<()> {
    for question in tx.all(super::open_on(issue)).await? {
        let allowed = match &*question.payload {
            InteractionPayload::Tasks(_) => Some(false),
            InteractionPayload::Questions(form) => form.supersede_on_user_comment,
            InteractionPayload::Confirmation(confirmation) => confirmation.supersede_on_user_comment,
        };
        let is_answer = allowed != Some(false) && question.created_by_user_id != tx.actor.user_id();
        if is_answer && is_heard_by(tx, &question, question.created_by_agent_id).await? {
            let result = InteractionResult { comment_id: Some(comment), ..result(Outcome::SupersededByComment) };
            end(tx, &question, result).await?;
        }
    }
    Ok(())
}

/// For an issue whose documents have changed.
pub async fn expire_stale(tx: &mut Tx, issue: &issue::Model) -> Result<()> {
    if issue.open_questions > 0 {
        for question in tx.all(super::open_on(issue)).await? {
            if payloads::is_stale(tx, issue.company_id, issue.id, &question.payload).await? {
                end(tx, &question, result(Outcome::StaleTarget)).await?;
            }
        }
    }
    Ok(())
}

/// For an issue that has closed.
pub async fn expire_all(tx: &mut Tx, issue: &issue::Model) -> Result<()> {
    for question in tx.all(super::open_on(issue)).await? {
        end(tx, &question, result(Outcome::IssueClosed)).await?;
    }
    Ok(())
}

async fn pending(tx: &Tx, id: InteractionId) -> Result<Model> {
    let question: Model = tx.load(id).await?;
    if question.status != InteractionStatus::Pending {
        return Err(Error::conflict("not_pending", format!("The question is {} already.", question.status)));
    }
    Ok(question)
}

/// A private agent hears its own people, and whomever it has asked by name.
async fn is_heard_by(tx: &Tx, question: &Model, agent: Option<AgentId>) -> Result<bool> {
    let Some(agent) = agent else { return Ok(true) };
    let is_named = question.created_by_agent_id == Some(agent)
        && (question.addressee_agent_id, question.addressee_user_id) == (tx.actor.agent_id(), tx.actor.user_id());
    Ok(is_named || privacy::may_use(tx, tx.actor, &tx.load(agent).await?).await?)
}

async fn require_heard(tx: &Tx, question: &Model) -> Result<()> {
    let refusal = || Error::forbidden("The agent that asks is private to other people, and only they can answer.");
    is_heard_by(tx, question, question.created_by_agent_id).await?.then_some(()).ok_or_else(refusal)
}

async fn answerable(tx: &Tx, id: InteractionId) -> Result<Model> {
    let question = pending(tx, id).await?;
    require_heard(tx, &question).await?;
    let problem = match tx.actor.agent_id() {
        None => return Ok(question),
        caller if caller == question.created_by_agent_id => "You cannot answer your own question.",
        _ if question.resolver_policy == ResolverPolicy::BoardOnly => "Only a person can answer this question.",
        Some(caller) if question.addressee_agent_id.is_some_and(|meant| meant != caller) => {
            "This question is for another agent."
        }
        Some(_) => return Ok(question),
    };
    Err(Error::forbidden(problem))
}

fn wrong_kind(question: &Model) -> Error {
    let way = match question.kind {
        InteractionKind::AskUserQuestions => "`respond`, with answers",
        InteractionKind::SuggestTasks => "`reject`, or `accept` with selectedClientKeys",
        InteractionKind::RequestConfirmation => "`reject` or `accept`",
        InteractionKind::RequestCheckboxConfirmation => "`reject`, or `accept` with selectedOptionIds",
    };
    Error::broken_rule("wrong_kind", format!("The question is {}. Use {way}.", question.kind))
}

/// A paragraph for each question that has an answer.
fn answers_in_words(form: &Questionnaire, answers: &[Answer]) -> Result<Vec<String>> {
    let (mut paragraphs, mut matched) = (Vec::new(), 0);
    for question in &form.questions {
        let mut said = Vec::new();
        if let Some((at, answer)) = answers.iter().enumerate().find(|(_, answer)| answer.question_id == question.id) {
            let field = format!("answers.{at}.optionIds");
            said = payloads::labels(&field, &question.options, &answer.option_ids)?;
            if said.len() > 1 && question.selection_mode != Some(SelectionMode::Multi) {
                return Err(Error::invalid(&field, "may name only one option"));
            }
            said.extend(answer.other_text.as_deref().map(str::trim).filter(|text| !text.is_empty()));
            matched += 1;
        }
        if !said.is_empty() {
            paragraphs.push(format!("**{}**\n\n{}", one_line(&question.prompt), said.join("; ")));
        } else if question.required == Some(true) {
            return Err(Error::invalid("answers", format!("must answer `{}`: {}", question.id, question.prompt)));
        }
    }
    if matched != answers.len() {
        return Err(Error::invalid("answers", "must each have the questionId of a different question"));
    }
    Ok(paragraphs)
}

fn result(outcome: Outcome) -> InteractionResult {
    InteractionResult {
        version: 1,
        outcome,
        reason: None,
        comment_id: None,
        answers: Vec::new(),
        selected_option_ids: Vec::new(),
        created_tasks: Vec::new(),
        skipped_client_keys: Vec::new(),
    }
}

fn refused(question: &Model, outcome: Outcome, verb: &str, refusal: Refusal) -> (InteractionResult, String) {
    let reason = refusal.reason.map(String::from).filter(|reason| !reason.trim().is_empty());
    let body = format!("**{verb}:** {}\n\n{}", headline(question), reason.as_deref().unwrap_or_default());
    (InteractionResult { reason, ..result(outcome) }, body.trim_end().to_owned())
}

/// The comment repeats the asker's words under the answerer's name, so it is not searched for mentions.
async fn answer(tx: &mut Tx, question: &Model, result: InteractionResult, body: String) -> Result<Model> {
    let issue = holds::note_input(tx, question.issue_id).await?;
    let comment = comments::store(tx, &issue, body, &Mentions::default()).await?;
    end(tx, question, InteractionResult { comment_id: Some(comment.id), ..result }).await
}

async fn end(tx: &mut Tx, before: &Model, result: InteractionResult) -> Result<Model> {
    let (outcome, comment_id) = (result.outcome, result.comment_id);
    let (status, note) = match outcome {
        Outcome::Accepted => (InteractionStatus::Accepted, None),
        Outcome::Rejected => (InteractionStatus::Rejected, None),
        Outcome::Answered => (InteractionStatus::Answered, None),
        Outcome::Withdrawn => (InteractionStatus::Cancelled, Some("It was dismissed with no answer.")),
        Outcome::SupersededByComment => (InteractionStatus::Expired, Some("A person commented in place of answering.")),
        Outcome::StaleTarget => (InteractionStatus::Expired, Some("The document changed before it was confirmed.")),
        Outcome::IssueClosed => (InteractionStatus::Expired, None),
    };
    let question = Model {
        status,
        result: Some(Stored(result)),
        resolved_by_agent_id: tx.actor.agent_id(),
        resolved_by_user_id: tx.actor.user_id(),
        resolved_at: Some(tx.now),
        updated_at: tx.now,
        ..before.clone()
    };
    tx.save(before, &question).await?;
    let issue: issue::Model = tx.load(question.issue_id).await?;
    let details = json!({ "interactionId": question.id, "status": status, "result": question.result });
    tx.record(Action::IssueQuestionResolved, &issue, details)?;
    super::recount(tx, &issue).await?;

    let tells_assignee = match question.continuation_policy {
        ContinuationPolicy::None => false,
        ContinuationPolicy::WakeAssignee => true,
        ContinuationPolicy::WakeAssigneeOnAccept => matches!(outcome, Outcome::Accepted | Outcome::Answered),
    };
    let assignee = issue.assignee_agent_id.filter(|_| tells_assignee && comment_id.is_some());
    let cause = Cause {
        note: note.map(Into::into),
        comment_id,
        interaction_id: Some(question.id),
        ..wakes::cause(tx, WakeReason::QuestionAnswered)
    };
    for agent in [question.created_by_agent_id, assignee].into_iter().flatten() {
        let is_told = outcome == Outcome::StaleTarget || is_heard_by(tx, &question, Some(agent)).await?;
        if is_told && issue.status.is_open() && Some(agent) != tx.actor.agent_id() {
            wakes::wake(tx, agent, Some(issue.id), cause.clone()).await?;
        }
    }
    Ok(question)
}
