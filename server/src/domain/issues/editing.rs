//! Creating, changing and deleting issues.

use holdco_entities::issue::{Column, Model};

use super::{
    attachments, blockers, comments, consequences, counts, documents,
    filling::fill,
    labels, landing, review,
    rules::{self, Standing},
    search,
};
use crate::domain::{agents, approvals, budgets, chats, inbox, prelude::*, questions, ready_queue, routines, runs};

/// How far work may be handed down. It is what ends a chain of agents that only delegate.
const DEEPEST_DELEGATION: i64 = 10;

#[apply(fields)]
pub struct IssueFields {
    /// Required when creating.
    pub title: Option<Title>,
    pub description: Option<Option<Prose>>,
    /// A new issue is `todo` with an assignee, else `backlog`.
    pub status: Option<IssueStatus>,
    pub priority: Option<Priority>,
    pub assignee_agent_id: Option<Option<AgentId>>,
    pub assignee_user_id: Option<Option<UserId>>,
    /// Assigns the squad's leader, who is told the roster.
    pub assignee_squad_id: Option<Option<SquadId>>,
    /// Who must review the issue, in place of its project's reviewers. Only the board changes a rule that is in effect.
    pub reviewers: Option<Option<Team>>,
    /// A new issue takes its parent's.
    pub project_id: Option<Option<ProjectId>>,
    pub milestone_id: Option<Option<MilestoneId>>,
    /// A new issue takes its parent's, or else its project's.
    pub goal_id: Option<Option<GoalId>>,
    pub parent_id: Option<Option<IssueId>>,
    /// The whole set of blockers.
    pub blocked_by_issue_ids: Option<Vec<IssueId>>,
    /// The whole set of labels.
    pub label_ids: Option<Vec<LabelId>>,
    /// A new issue takes its parent's.
    pub billing_code: Option<Option<Name>>,
    /// When to wake the assignee. Until then the issue counts as waiting.
    pub wake_at: Option<Option<Timestamp>>,
    /// Hides the issue from lists. Only the board sets it.
    pub hidden_at: Option<Option<Timestamp>>,
    /// A comment to add with the change.
    pub comment: Option<Option<Message>>,
    /// Moves a closed issue back to `todo`.
    pub reopen: Option<bool>,
    /// The same as `reopen`.
    pub resume: Option<bool>,
    /// Stops the issue's live run, so that the comment is read at once. Only for people.
    pub interrupt: Option<bool>,
    /// The server works the depth out; a greater one given here counts.
    pub request_depth: Option<Offset>,
    /// Only `standard`.
    pub work_mode: Option<WorkMode>,
    /// Equal titles are never merged, so this changes nothing.
    pub allow_duplicate: Option<bool>,
    #[serde(skip)]
    pub origin: Origin,
    /// Follows the origin's kind, as in `plugin:KEY`.
    #[serde(skip)]
    pub origin_suffix: String,
}

/// What made a new issue. Only the server says so.
pub struct Origin {
    pub kind: &'static str,
    pub id: Option<String>,
}

impl Default for Origin {
    fn default() -> Self {
        Self { kind: "manual", id: None }
    }
}

#[derive(serde::Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WorkMode {
    Standard,
}

pub struct Edit {
    pub issue: Model,
    pub changes: Value,
    pub comment: Option<comment::Model>,
}

pub async fn create(tx: &mut Tx, mut fields: IssueFields) -> Result<Model> {
    required("title", fields.title.as_ref())?;
    let company: company::Model = tx.load(tx.company_id).await?;
    let number = company.issue_counter + 1;
    tx.save(&company, &company::Model { issue_counter: number, ..company.clone() }).await?;

    let parent = tx.require::<Model>("parentId", fields.parent_id.flatten()).await?;
    let assigned = fields.assignee_agent_id.flatten().is_some() || fields.assignee_user_id.flatten().is_some();
    let assigned = assigned || fields.assignee_squad_id.flatten().is_some();
    let run = tx.require::<run::Model>("run", tx.actor.run_id()).await?;
    let chat = run.as_ref().and_then(|run| run.chat_id);
    if let Some(id) = chat.filter(|_| fields.origin.id.is_none()) {
        fields.origin = Origin { kind: "chat", id: Some(id.to_string()) };
    }
    let same_project =
        parent.as_ref().filter(|parent| fields.project_id.flatten().is_none_or(|id| parent.project_id == Some(id)));
    let mut issue = Model {
        id: IssueId::generate(),
        company_id: company.id,
        identifier: format!("{}-{number}", company.issue_prefix),
        issue_number: number,
        title: String::new(),
        description: None,
        status: if assigned { IssueStatus::Todo } else { IssueStatus::Backlog },
        merge_status: None,
        priority: Priority::default(),
        assignee_agent_id: None,
        assignee_user_id: None,
        assignee_squad_id: None,
        project_id: same_project.and_then(|parent| parent.project_id),
        milestone_id: same_project.and_then(|parent| parent.milestone_id),
        goal_id: same_project.and_then(|parent| parent.goal_id),
        parent_id: None,
        checkout_run_id: None,
        lease_expires_at: None,
        created_by_agent_id: tx.actor.agent_id(),
        created_by_user_id: tx.actor.user_id(),
        requested_by_agent_id: None,
        origin_kind: [fields.origin.kind, fields.origin_suffix.as_str()].concat(),
        origin_id: fields.origin.id.take(),
        request_depth: depth_of_new_work(tx, run.as_ref()).await?.max(fields.request_depth.map_or(0, Into::into)),
        billing_code: parent.as_ref().and_then(|parent| parent.billing_code.clone()),
        hold_reason: None,
        wake_at: None,
        unattended_runs: 0,
        open_questions: 0,
        reviewers: None,
        authors: Stored::default(),
        started_at: None,
        completed_at: None,
        cancelled_at: None,
        hidden_at: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    // Clients send `null` for what they leave out, and that must not undo what is inherited.
    fields.project_id.take_if(|id| id.is_none());
    fields.milestone_id.take_if(|id| id.is_none());
    fields.goal_id.take_if(|id| id.is_none());
    fields.billing_code.take_if(|code| code.is_none());
    fill(tx, &mut issue, &mut fields).await?;
    require_shallow(&issue)?;
    review::gate(tx, None, &mut issue).await?;
    consequences::stamp(None, &mut issue, tx.now);
    tx.create(Action::IssueCreated, &issue).await?;
    counts::recount(tx, None, Some(&issue)).await?;
    search::index_issue(tx, &issue);
    inbox::notices::on_creation(tx, &issue).await?;
    if let Some(ids) = fields.label_ids {
        labels::set(tx, &issue, ids).await?;
    }
    if let Some(ids) = fields.blocked_by_issue_ids {
        blockers::set(tx, &issue, ids).await?;
    }
    runs::note_progress(tx).await?;
    consequences::wake_assignee(tx, None, &issue).await?;
    ready_queue::offer(tx, &issue).await?;
    if issue.status == IssueStatus::InReview {
        review::call_reviewers(tx, &issue).await?;
    }
    if let Some(chat) = chat {
        chats::link_issue(tx, chat, &issue).await?;
    }
    if let Some(body) = fields.comment.flatten() {
        comments::post(tx, &issue, body.into(), false).await?;
    }
    Ok(issue)
}

pub async fn update(tx: &mut Tx, id: IssueId, mut fields: IssueFields) -> Result<Edit> {
    let before: Model = tx.load(id).await?;
    rules::require_unclaimed_by_others(tx.actor, &before)?;
    let takes_away = fields.assignee_agent_id.is_some_and(|id| id != before.assignee_agent_id)
        || fields.assignee_user_id.flatten().is_some()
        || fields.assignee_squad_id.flatten().is_some_and(|id| Some(id) != before.assignee_squad_id);
    if !(takes_away && tx.is_board()) {
        agents::privacy::require_editable(tx, &before).await?;
    }
    let reopen = fields.reopen == Some(true) || fields.resume == Some(true);
    let comment = fields.comment.take().flatten();
    if fields.interrupt == Some(true) {
        comments::interrupt(tx, &before).await?;
        fields.interrupt = None;
        return Box::pin(update(tx, id, IssueFields { comment: Some(comment), ..fields })).await;
    }

    let mut after = before.clone();
    if reopen && !before.status.is_open() {
        after.status = IssueStatus::Todo;
    }
    fill(tx, &mut after, &mut fields).await?;
    if let Some(agent) = tx.actor.agent_id()
        && let Some(objection) = Standing::of(agent, &before, reopen).objection(before.status, after.status)
        && !(after.status == IssueStatus::Done && before.status.is_open() && review::is_reviewer(tx, &before).await?)
    {
        let problem =
            format!("{} cannot go from {} to {}. {objection}", before.identifier, before.status, after.status);
        return Err(Error::broken_rule("status_not_allowed", problem));
    }
    if !tx.is_board()
        && let Some(left) = before.project_id.filter(|project| after.project_id != Some(*project))
        && tx.exists(budgets::of(tx.company_id).filter(policy::Column::ScopeId.eq(left.0))).await?
    {
        return Err(Error::forbidden("Board access required to move an issue out of a project that has a budget."));
    }
    let redirected = after.status != before.status || after.assignee_agent_id != before.assignee_agent_id;
    if redirected || comment.is_some() {
        consequences::note_input(tx, &before, &mut after).await?;
    }
    let changes = consequences::commit(tx, Action::IssueUpdated, &before, &mut after).await?;

    if (&after.title, &after.description) != (&before.title, &before.description) {
        search::index_issue(tx, &after);
    }
    if let Some(ids) = fields.label_ids {
        labels::set(tx, &after, ids).await?;
    }
    if let Some(ids) = fields.blocked_by_issue_ids {
        blockers::set(tx, &after, ids).await?;
    }
    // Only now are all of the edit's links in place.
    if after.parent_id != before.parent_id {
        blockers::refuse_cycles(tx, "parentId", id).await?;
        require_shallow(&after)?;
        if before.status.is_open() {
            consequences::tell_parent(tx, &before).await?;
        }
    }
    consequences::wake_assignee(tx, Some(&before), &after).await?;
    let reopened = !before.status.is_open() && after.status.is_open();
    let comment = match comment {
        Some(body) => Some(comments::post(tx, &after, body.into(), reopened).await?),
        None => None,
    };
    Ok(Edit { issue: tx.load(id).await?, changes, comment })
}

/// Returns the issue, and the attachments whose files are now to be discarded. Its costs and runs stay on record.
pub async fn delete(tx: &mut Tx, id: IssueId) -> Result<(Model, Vec<AttachmentId>)> {
    let issue: Model = tx.load(id).await?;
    if tx.exists(super::of(tx.company_id).filter(Column::ParentId.eq(id))).await? {
        return Err(Error::conflict("in_use", "The issue has sub-issues. Move or delete them first, or cancel it."));
    }
    landing::withdraw(tx, &issue, "Its issue was deleted.").await?;
    runs::cancel_all(tx, runs::unfinished_on(&issue), "issue_deleted", "The issue was deleted.").await?;
    budgets::remove_all(tx, id.0).await?;
    blockers::unlink(tx, &issue).await?;
    labels::unlink(tx, &issue).await?;
    approvals::links::unlink_all(tx, id).await?;
    documents::delete_all(tx, &issue).await?;
    comments::delete_all(tx, &issue).await?;
    inbox::forget_issue(tx, &issue).await?;
    questions::delete_all(tx, &issue).await?;
    let files = attachments::delete_all(tx, &issue).await?;
    tx.unindex(id);
    counts::recount(tx, Some(&issue), None).await?;
    tx.remove(Action::IssueDeleted, &issue).await?;
    routines::outcomes::follow_deletion(tx, &issue).await?;
    if issue.status.is_open() {
        consequences::tell_parent(tx, &issue).await?;
    }
    Ok((issue, files))
}

/// Takes the agent's open issues from it.
pub async fn unassign_all(tx: &mut Tx, agent: &agent::Model) -> Result<()> {
    unassign(tx, super::of(tx.company_id).filter(Column::AssigneeAgentId.eq(agent.id))).await
}

pub async fn unassign_person(tx: &mut Tx, user: UserId) -> Result<()> {
    unassign(tx, super::of(tx.company_id).filter(Column::AssigneeUserId.eq(user))).await
}

async fn unassign(tx: &mut Tx, assigned: Select<issue::Entity>) -> Result<()> {
    for before in tx.all(assigned.filter(Column::Status.is_in(IssueStatus::OPEN))).await? {
        let status = if before.status == IssueStatus::InProgress { IssueStatus::Todo } else { before.status };
        let mut after = Model { assignee_agent_id: None, assignee_user_id: None, status, ..before.clone() };
        consequences::commit(tx, Action::IssueUpdated, &before, &mut after).await?;
    }
    Ok(())
}

/// For a worker that pulls the issue, or a squad that has a new leader or is being deleted.
pub async fn reassign(tx: &mut Tx, before: &Model, agent: Option<AgentId>, squad: Option<SquadId>) -> Result<()> {
    let mut after = Model { assignee_agent_id: agent, assignee_squad_id: squad, ..before.clone() };
    consequences::commit(tx, Action::IssueUpdated, before, &mut after).await?;
    consequences::wake_assignee(tx, Some(before), &after).await
}

/// What a run creates lies one level below the issue that it works on, even with no parent.
async fn depth_of_new_work(tx: &Tx, run: Option<&run::Model>) -> Result<i64> {
    let Some(run) = run else { return Ok(0) };
    let source = runs::issues_of(tx, run).await?;
    Ok(source.iter().map(|issue| issue.request_depth + 1).max().unwrap_or(0))
}

fn require_shallow(issue: &Model) -> Result<()> {
    if issue.request_depth > DEEPEST_DELEGATION {
        let problem =
            format!("Work may be handed down at most {DEEPEST_DELEGATION} levels. Do it here, or ask the board.");
        return Err(Error::broken_rule("delegation_too_deep", problem));
    }
    Ok(())
}
