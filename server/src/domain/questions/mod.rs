//! Questions on an issue: a confirmation, a choice, an answer in words, or tasks to accept.

mod answering;
mod payloads;
mod tasks;

use holdco_entities::interaction::{Column, Entity, Model};

pub use answering::{
    Acceptance, Refusal, Response, accept, cancel, expire_all, expire_stale, reject, respond, supersede,
};
pub use payloads::headline;

use super::{
    inbox,
    issues::{comments, holds},
    prelude::*,
    runs::{self, wakes},
    teams,
};

const MOST_OPEN_ON_AN_ISSUE: i64 = 20;

#[apply(input)]
pub struct NewInteraction {
    pub kind: InteractionKind,
    /// An InteractionPayload, such as `{prompt}`, `{questions: [{id, prompt, options: [{id, label}]}]}` or `{tasks: [{clientKey, title}]}`.
    #[schema(value_type = HashMap<String, Value>)]
    pub payload: Value,
    pub title: Option<Note>,
    pub summary: Option<Note>,
    /// Whether the answer also wakes an assignee who is not the asker. The asker is always woken.
    pub continuation_policy: Option<ContinuationPolicy>,
    /// The default is `board_only`, or `board_or_agents` with `addresseeAgentId`.
    pub resolver_policy: Option<ResolverPolicy>,
    /// Is woken, and is the only agent that may answer.
    pub addressee_agent_id: Option<AgentId>,
    /// Whom it is meant for. Any person may answer.
    pub addressee_user_id: Option<UserId>,
    pub source_comment_id: Option<CommentId>,
    /// The default is the calling run.
    pub source_run_id: Option<RunId>,
}

pub fn of(issue: &issue::Model) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(issue.company_id)).filter(Column::IssueId.eq(issue.id))
}

/// The open ones, and then the rest from the newest.
pub fn open_first(issue: &issue::Model) -> Select<Entity> {
    of(issue).order_by_desc(Column::ResolvedAt.is_null()).order_by_desc(Column::Id)
}

pub fn open(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::ResolvedAt.is_null())
}

pub async fn get(db: &Db, issue: &issue::Model, id: InteractionId) -> Result<Model> {
    db.one(of(issue).filter(Column::Id.eq(id))).await?.ok_or_else(|| Error::not_found(Model::NOUN, id))
}

pub async fn ask(tx: &mut Tx, issue_id: IssueId, new: NewInteraction) -> Result<Model> {
    let issue = holds::note_input(tx, issue_id).await?;
    if !issue.status.is_open() {
        return Err(Error::conflict("issue_closed", format!("{} is closed. Reopen it to ask.", issue.identifier)));
    }
    if issue.open_questions >= MOST_OPEN_ON_AN_ISSUE {
        let problem =
            format!("The issue has {MOST_OPEN_ON_AN_ISSUE} open questions. Wait for answers, or cancel some.");
        return Err(Error::conflict("too_many_questions", problem));
    }
    let payload = payloads::read(new.kind, &new.payload)?;
    payloads::require_current_target(tx, issue_id, &payload).await?;
    if let InteractionPayload::Tasks(suggestions) = &payload {
        // A task that could not be created is the asker's to mend now, not the reader's to find later.
        tx.rehearse(async |tx| tasks::create(tx, issue_id, suggestions, None).await.map(drop)).await?;
    }
    if let Some(id) = new.source_comment_id {
        comments::get(tx, &issue, id).await.map_err(|error| error.in_field("sourceCommentId"))?;
    }
    tx.require::<run::Model>("sourceRunId", new.source_run_id).await?;
    let resolver_policy = check_addressees(tx, &new).await?;
    let words = |text: Option<Note>| text.map(String::from).filter(|text| !text.trim().is_empty());
    let question = Model {
        id: InteractionId::generate(),
        company_id: tx.company_id,
        issue_id,
        kind: new.kind,
        status: InteractionStatus::Pending,
        title: words(new.title),
        summary: words(new.summary),
        continuation_policy: new.continuation_policy.unwrap_or(ContinuationPolicy::WakeAssignee),
        resolver_policy,
        addressee_agent_id: new.addressee_agent_id,
        addressee_user_id: new.addressee_user_id,
        source_comment_id: new.source_comment_id,
        source_run_id: new.source_run_id.or(tx.actor.run_id()),
        created_by_agent_id: tx.actor.agent_id(),
        created_by_user_id: tx.actor.user_id(),
        payload: Stored(payload),
        result: None,
        resolved_by_agent_id: None,
        resolved_by_user_id: None,
        resolved_at: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    tx.insert(&question).await?;
    tx.record(Action::IssueQuestionAsked, &issue, json!({ "interaction": question }))?;
    recount(tx, &issue).await?;
    runs::note_progress(tx).await?;
    if let Some(agent) = question.addressee_agent_id {
        let cause = Cause { interaction_id: Some(question.id), ..wakes::cause(tx, WakeReason::QuestionAsked) };
        wakes::wake(tx, agent, Some(issue_id), cause).await?;
    } else {
        inbox::notices::on_question(tx, &issue, question.addressee_user_id).await?;
    }
    Ok(question)
}

pub async fn delete_all(tx: &Tx, issue: &issue::Model) -> Result<()> {
    let questions = Entity::delete_many().filter(Column::CompanyId.eq(issue.company_id));
    tx.execute(questions.filter(Column::IssueId.eq(issue.id))).await.map(drop)
}

fn open_on(issue: &issue::Model) -> Select<Entity> {
    of(issue).filter(Column::ResolvedAt.is_null())
}

/// The issue carries the count, so that showing it or commenting on it reads no questions.
async fn recount(tx: &Tx, issue: &issue::Model) -> Result<()> {
    let count = tx.count(open_on(issue)).await?;
    let update = issue::Entity::update_many().col_expr(issue::Column::OpenQuestions, count.into());
    tx.execute(update.filter(issue::Column::Id.eq(issue.id))).await.map(drop)
}

async fn check_addressees(tx: &Tx, new: &NewInteraction) -> Result<ResolverPolicy> {
    let person = Team { user_ids: Vec::from_iter(new.addressee_user_id), ..Team::default() };
    teams::checked(tx, "addresseeUserId", None, person).await?;
    let Some(agent) = new.addressee_agent_id else {
        return Ok(new.resolver_policy.unwrap_or(ResolverPolicy::BoardOnly));
    };
    teams::require_agent(tx, agent).await.map_err(|error| error.in_field("addresseeAgentId"))?;
    if tx.actor.agent_id() == Some(agent) || new.resolver_policy == Some(ResolverPolicy::BoardOnly) {
        let problem = "addresseeAgentId could not answer: it is the asker, or resolverPolicy is board_only.";
        return Err(Error::broken_rule("addressee_cannot_answer", problem));
    }
    Ok(ResolverPolicy::BoardOrAgents)
}
