//! An issue's thread, and whom a comment wakes.

use holdco_entities::comment::{Column, Entity, Model};
use sea_orm::Order;

use super::{
    attachments, consequences,
    mentions::{self, Mentions},
};
use crate::domain::{
    agents, inbox,
    prelude::*,
    questions,
    runs::{self, wakes},
};

#[apply(input)]
pub struct NewComment {
    /// Markdown. `@Name` or `[@Name](agent://id)` wakes that agent, and the mention of a squad its leader.
    pub body: Message,
    /// Moves a closed issue back to `todo`.
    pub reopen: Option<bool>,
    /// The same as `reopen`.
    pub resume: Option<bool>,
    /// Stops the issue's live run, so that the comment is read at once. Only for people.
    pub interrupt: Option<bool>,
    /// Attachments of this issue that belong with the comment.
    pub attachment_ids: Option<Vec<AttachmentId>>,
}

#[apply(filter)]
pub struct CommentFilter {
    /// Continues after this comment, in the chosen order.
    pub after: Option<CommentId>,
    /// The default is `desc`, newest first.
    pub order: Option<Direction>,
}

pub fn of(issue: &issue::Model) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(issue.company_id)).filter(Column::IssueId.eq(issue.id))
}

pub async fn get(db: &Db, issue: &issue::Model, id: CommentId) -> Result<Model> {
    db.one(of(issue).filter(Column::Id.eq(id))).await?.ok_or_else(|| Error::not_found(Model::NOUN, id))
}

pub async fn list(db: &Db, issue: &issue::Model, filter: CommentFilter, paging: Paging) -> Result<Page<Model>> {
    let paging = Paging { cursor: paging.cursor.or(filter.after.map(|id| id.to_string())), ..paging };
    paging.by_age(db, of(issue), filter.order.map_or(Order::Desc, Into::into)).await
}

pub async fn add(tx: &mut Tx, issue_id: IssueId, new: NewComment) -> Result<Model> {
    if new.interrupt == Some(true) {
        interrupt(tx, &tx.load(issue_id).await?).await?;
    }
    let before: issue::Model = tx.load(issue_id).await?;
    let reopened = (new.reopen == Some(true) || new.resume == Some(true)) && !before.status.is_open();
    if reopened {
        agents::privacy::require_editable(tx, &before).await?;
    }
    let status = if reopened { IssueStatus::Todo } else { before.status };
    let mut after = issue::Model { status, updated_at: tx.now, ..before.clone() };
    consequences::note_input(tx, &before, &mut after).await?;
    consequences::commit(tx, Action::IssueUpdated, &before, &mut after).await?;
    let comment = post(tx, &after, new.body.into(), reopened).await?;
    if reopened && tx.actor.agent_id() == after.assignee_agent_id {
        consequences::wake_assignee(tx, Some(&before), &after).await?;
    }
    attachments::tie_to_comment(tx, &comment, new.attachment_ids.unwrap_or_default()).await?;
    Ok(comment)
}

/// A comment by the server. It wakes nobody, whatever it mentions.
pub async fn post_notice(tx: &mut Tx, issue: &issue::Model, body: String) -> Result<Model> {
    tx.as_system(async |tx| post(tx, issue, body, false).await).await
}

/// Stores the comment and wakes those whom it concerns.
pub(super) async fn post(tx: &mut Tx, issue: &issue::Model, body: String, reopened: bool) -> Result<Model> {
    let mentions = match tx.actor {
        Actor::System => Mentions::default(),
        _ => mentions::find(tx, tx.company_id, &body).await?,
    };
    let comment = store(tx, issue, body, &mentions).await?;
    if issue.open_questions > 0 && tx.actor.is_person() {
        Box::pin(questions::supersede(tx, issue, comment.id)).await?;
    }
    if tx.actor != Actor::System {
        let assignee = issue.assignee_agent_id;
        // Work in the merge queue is finished, so another agent's remark reaches its author only by a mention.
        let is_finished = !issue.status.is_open() || (issue.merge_status.is_some() && tx.actor.is_agent());
        let listens = assignee.is_some() && (!is_finished || is_at_work_on(tx, issue).await?);
        for (agent, reason, squad_id) in
            woken(comment.author_agent_id, assignee.filter(|_| listens), &mentions, reopened)
        {
            let cause = Cause { comment_id: Some(comment.id), squad_id, ..wakes::cause(tx, reason) };
            wakes::wake(tx, agent, Some(issue.id), cause).await?;
        }
    }
    Ok(comment)
}

/// Adds to the thread, and tells nobody.
pub async fn insert(
    tx: &mut Tx,
    issue: &issue::Model,
    author: Actor,
    body: String,
    created_at: Timestamp,
) -> Result<Model> {
    let (author_agent_id, author_user_id) = author.signature();
    let comment = Model {
        id: CommentId::generate(),
        company_id: issue.company_id,
        issue_id: issue.id,
        body,
        author_type: author.kind(),
        author_agent_id,
        author_user_id,
        author_plugin: author.plugin().map(|plugin| plugin.key.to_owned()),
        created_by_run_id: author.run_id(),
        created_at,
    };
    tx.insert(&comment).await?;
    tx.record(Action::IssueCommentAdded, issue, json!({ "comment": comment }))?;
    tx.index(issue.id, comment.id.0, &comment.body);
    Ok(comment)
}

/// Adds to the thread, and wakes no agent.
pub async fn store(tx: &mut Tx, issue: &issue::Model, body: String, mentions: &Mentions) -> Result<Model> {
    let comment = insert(tx, issue, tx.actor, body, tx.now).await?;
    runs::note_progress(tx).await?;
    inbox::notices::on_comment(tx, issue, comment.id, &mentions.people, mentions.all).await?;
    let others = mentions.issues.iter().copied().filter(|id| *id != issue.id).collect();
    for other in tx.get_many::<issue::Model>(issue.company_id, others).await? {
        tx.record(Action::IssueMentioned, &other, json!({ "in": issue.identifier, "commentId": comment.id }))?;
    }
    Ok(comment)
}

pub(super) async fn interrupt(tx: &mut Tx, issue: &issue::Model) -> Result<()> {
    if !tx.actor.is_person() {
        return Err(Error::forbidden("Only a person can interrupt a run."));
    }
    agents::privacy::require_editable(tx, issue).await?;
    let live = runs::unfinished_on(issue).filter(run::Column::Status.eq(RunStatus::Running));
    runs::cancel_all(tx, live, "interrupted", "A person interrupted the run with a comment.").await
}

pub(super) async fn delete_all(tx: &Tx, issue: &issue::Model) -> Result<()> {
    let comments = Entity::delete_many().filter(Column::CompanyId.eq(issue.company_id));
    tx.execute(comments.filter(Column::IssueId.eq(issue.id))).await.map(drop)
}

async fn is_at_work_on(db: &Db, issue: &issue::Model) -> Result<bool> {
    let live = runs::unfinished_on(issue).filter(run::Column::Status.eq(RunStatus::Running));
    db.exists(live.filter(run::Column::AgentId.eq(issue.assignee_agent_id))).await
}

/// Each agent once, and never the author. A squad's mention wakes its leader.
fn woken(
    author: Option<AgentId>,
    assignee: Option<AgentId>,
    mentions: &Mentions,
    reopened: bool,
) -> Vec<(AgentId, WakeReason, Option<SquadId>)> {
    let squads = mentions.squads.iter().map(|(squad, leader)| (*leader, Some(*squad)));
    let is_leader = |agent: &AgentId| mentions.squads.iter().any(|(_, leader)| leader == agent);
    let mentioned = mentions.agents.iter().copied().filter(|agent| Some(*agent) != assignee);
    let alone = assignee.into_iter().chain(mentioned).filter(|agent| !is_leader(agent)).map(|agent| (agent, None));
    let reason = |agent| match (Some(agent) == assignee, reopened) {
        (true, true) => WakeReason::IssueReopenedViaComment,
        (true, false) => WakeReason::IssueCommented,
        (false, _) => WakeReason::IssueCommentMentioned,
    };
    let all = alone.chain(squads).filter(|(agent, _)| Some(*agent) != author);
    all.map(|(agent, squad)| (agent, reason(agent), squad)).collect()
}
