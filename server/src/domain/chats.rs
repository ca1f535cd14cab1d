//! Chats: one person's talk with one agent. Only that person, and the runs that answer, can read one.
//!
//! The activity log is open to the whole company, so it says that a chat changed and never what was said.

use holdco_entities::chat::{Column, Entity, Model};
use sea_orm::Order;

use super::{
    prelude::*,
    runs::{self, admission::Waiting, wakes},
    teams,
};

const TITLE_CHARACTERS: usize = 80;
const MOST_MESSAGES_TOLD: usize = 20;
const ASK_FOR_ISSUES: &str = "Turn this into issues.";

#[apply(input)]
pub struct NewChat {
    pub agent_id: AgentId,
    /// The first message. It gives the chat its title.
    pub body: Message,
    /// Asks the agent to create well-formed issues from the message.
    pub make_issues: Option<bool>,
}

#[apply(input)]
pub struct NewChatMessage {
    /// Markdown. It may be left out with `makeIssues`.
    pub body: Option<Message>,
    /// Asks the agent to create well-formed issues from the talk so far.
    pub make_issues: Option<bool>,
}

#[apply(fields)]
pub struct ChatFields {
    pub title: Option<Name>,
}

#[apply(view)]
pub struct ChatDetail {
    #[serde(flatten)]
    pub record: Model,
    /// The run that is answering now. Its transcript is the reply as it streams.
    pub live_run_id: Option<RunId>,
    /// Set while a message waits for a run.
    pub waiting_for: Option<Waiting>,
    /// Why the last message got no reply.
    pub error: Option<String>,
}

/// What a run is told of its chat.
#[apply(view)]
pub struct Talk {
    pub id: ChatId,
    /// The last 20 messages that caused the run, oldest first.
    pub messages: Vec<chat_message::Model>,
}

pub fn of(company: CompanyId, user: UserId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::UserId.eq(user))
}

pub fn messages(company: CompanyId, chat: ChatId) -> Select<chat_message::Entity> {
    use chat_message::Column::{ChatId, CompanyId};
    chat_message::Entity::find().filter(CompanyId.eq(company)).filter(ChatId.eq(chat))
}

pub async fn may_read(db: &Db, reader: Actor, id: ChatId) -> Result<bool> {
    Ok(match (reader.user_id(), reader.run_id()) {
        (Some(user), _) => db.find::<Model>(id).await?.is_some_and(|chat| chat.user_id == user),
        (_, Some(run)) => db.find::<run::Model>(run).await?.is_some_and(|run| run.chat_id == Some(id)),
        _ => false,
    })
}

/// To anyone else, the chat is as missing as one that never was.
pub async fn require_readable(db: &Db, reader: Actor, chat: &Model) -> Result<()> {
    may_read(db, reader, chat.id).await?.then_some(()).ok_or_else(|| Error::not_found(Model::NOUN, chat.id))
}

pub async fn detail(db: &Db, record: Model) -> Result<ChatDetail> {
    let latest = db.all(runs_of(&record).order_by_desc(run::Column::Id).limit(2)).await?;
    let live_run_id = latest.iter().find(|run| run.status == RunStatus::Running).map(|run| run.id);
    let (mut waiting_for, mut error) = (None, None);
    match latest.into_iter().next() {
        Some(wake) if wake.status == RunStatus::Queued => {
            waiting_for = Some(runs::show(db, wake).await?.waiting_for.unwrap_or_else(Waiting::starting));
        }
        Some(run) if run.status == RunStatus::Succeeded && run.phase.is_none() && !has_replied(db, &run).await? => {
            error = Some("The agent ended its run with no reply.".to_owned());
        }
        run => error = run.and_then(|run| run.error),
    }
    Ok(ChatDetail { record, live_run_id, waiting_for, error })
}

pub async fn start(tx: &mut Tx, NewChat { agent_id, body, make_issues }: NewChat) -> Result<Model> {
    let user_id = tx.actor.user_id().ok_or_else(|| Error::forbidden("Only a person can start a chat."))?;
    let first_line = body.trim().lines().next().unwrap_or_default();
    let chat = Model {
        id: ChatId::generate(),
        company_id: tx.company_id,
        user_id,
        agent_id,
        title: first_line.chars().take(TITLE_CHARACTERS).collect(),
        created_at: tx.now,
        updated_at: tx.now,
    };
    tx.insert(&chat).await?;
    tx.record(Action::ChatCreated, &chat, json!({}))?;
    send(tx, chat.id, NewChatMessage { body: Some(body), make_issues }).await?;
    Ok(chat)
}

/// The person's message wakes the agent. One from the chat's run is its reply.
pub async fn send(tx: &mut Tx, id: ChatId, new: NewChatMessage) -> Result<chat_message::Model> {
    let chat: Model = tx.load(id).await?;
    let make_issues = new.make_issues == Some(true) && tx.actor.is_person();
    let body = required("body", new.body.map(String::from).or_else(|| make_issues.then(|| ASK_FOR_ISSUES.into())))?;
    let message = chat_message::Model { make_issues, ..draft(tx, &chat, body) };
    add(tx, &chat, &message).await?;
    if tx.actor.is_person() {
        let agent = teams::require_agent(tx, chat.agent_id).await.map_err(|error| error.in_field("agentId"))?;
        let cause = Cause { chat_message_id: Some(message.id), ..wakes::cause(tx, WakeReason::ChatMessage) };
        wakes::for_chat(tx, &agent, id, cause).await?;
    }
    Ok(message)
}

pub async fn rename(tx: &mut Tx, id: ChatId, fields: ChatFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    set(&mut after.title, fields.title);
    if after != before {
        tx.save(&before, &after).await?;
        tx.record(Action::ChatRenamed, &after, json!({}))?;
    }
    Ok(after)
}

/// Cancels the reply that is being written, and the one that waits.
pub async fn stop(tx: &mut Tx, id: ChatId) -> Result<Model> {
    let chat: Model = tx.load(id).await?;
    let unfinished = runs::unfinished(tx.company_id).filter(run::Column::ChatId.eq(id));
    runs::cancel_all(tx, unfinished, "cancelled", "The reply was stopped.").await?;
    Ok(chat)
}

/// Its runs, costs and issues stay on record.
pub async fn delete(tx: &mut Tx, id: ChatId) -> Result<()> {
    let chat = stop(tx, id).await?;
    let all = chat_message::Entity::delete_many().filter(chat_message::Column::CompanyId.eq(tx.company_id));
    tx.execute(all.filter(chat_message::Column::ChatId.eq(id))).await?;
    tx.delete(&chat).await?;
    tx.record(Action::ChatDeleted, &chat, json!({}))
}

/// Stores what a run said as its reply, unless it posted one itself.
pub async fn keep_reply(tx: &mut Tx, run: &run::Model, text: &str) -> Result<()> {
    let chat = tx.get_many::<Model>(run.company_id, Vec::from_iter(run.chat_id)).await?.pop();
    if let Some(chat) = chat.filter(|_| !text.trim().is_empty())
        && !has_replied(tx, run).await?
    {
        let reply = draft(tx, &chat, text.trim().to_owned());
        add(tx, &chat, &chat_message::Model { author_type: ActorType::Agent, run_id: Some(run.id), ..reply }).await?;
    }
    Ok(())
}

/// Shows, in the chat, an issue that its run has created.
pub async fn link_issue(tx: &mut Tx, id: ChatId, issue: &issue::Model) -> Result<()> {
    let chat: Model = tx.load(id).await?;
    let note = draft(tx, &chat, format!("{} {}", issue.identifier, issue.title));
    add(tx, &chat, &chat_message::Model { author_type: ActorType::System, issue_id: Some(issue.id), ..note }).await
}

pub async fn talk(db: &Db, run: &run::Model) -> Result<Option<Talk>> {
    let Some(id) = run.chat_id else { return Ok(None) };
    let causing = run.causes.iter().rev().filter_map(|cause| cause.chat_message_id).take(MOST_MESSAGES_TOLD).collect();
    let mut messages: Vec<chat_message::Model> = db.get_many(run.company_id, causing).await?;
    messages.sort_by_key(|message| message.id);
    Ok(Some(Talk { id, messages }))
}

/// The last messages but those that caused the run, oldest first: for an agent with no conversation to resume.
pub async fn history(db: &Db, company: CompanyId, talk: &Talk) -> Result<Vec<chat_message::Model>> {
    let id = chat_message::Column::Id;
    let others = messages(company, talk.id).filter(id.is_not_in(talk.messages.iter().map(|message| message.id)));
    let mut earlier = db.all(others.order_by(id, Order::Desc).limit(MOST_MESSAGES_TOLD as u64)).await?;
    earlier.reverse();
    Ok(earlier)
}

fn runs_of(chat: &Model) -> Select<run::Entity> {
    runs::of(chat.company_id).filter(run::Column::ChatId.eq(chat.id))
}

async fn has_replied(db: &Db, run: &run::Model) -> Result<bool> {
    use chat_message::Column::{AuthorType, Id, RunId};
    let Some(chat) = run.chat_id else { return Ok(false) };
    // Ids sort by age, so only the messages that are younger than the run are read.
    let since = messages(run.company_id, chat).filter(Id.gt(run.id.0));
    db.exists(since.filter(RunId.eq(run.id)).filter(AuthorType.eq(ActorType::Agent))).await
}

fn draft(tx: &Tx, chat: &Model, body: String) -> chat_message::Model {
    chat_message::Model {
        id: ChatMessageId::generate(),
        company_id: chat.company_id,
        chat_id: chat.id,
        author_type: tx.actor.kind(),
        run_id: tx.actor.run_id(),
        body,
        make_issues: false,
        issue_id: None,
        created_at: tx.now,
    }
}

async fn add(tx: &mut Tx, chat: &Model, message: &chat_message::Model) -> Result<()> {
    tx.insert(message).await?;
    tx.save(chat, &Model { updated_at: tx.now, ..chat.clone() }).await?;
    tx.record(Action::ChatMessageAdded, chat, json!({ "messageId": message.id }))
}
