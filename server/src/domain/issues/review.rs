//! Required review. Every change to an issue passes [`gate`], so no path leads to `done` around it.

use holdco_entities::{
    IssueStatus::*,
    issue::{Column, Model},
};

use super::{comments, consequences};
use crate::domain::{
    agents, inbox, people,
    prelude::*,
    runs::{self, wakes},
    teams,
};

#[apply(input)]
pub struct Verdict {
    pub decision: ReviewDecision,
    /// The reasons. Required for `request_changes`.
    pub comment: Option<Message>,
}

#[derive(Clone, Copy, PartialEq, serde::Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReviewDecision {
    Approve,
    RequestChanges,
}

/// Who must review the issue: its own reviewers, or else its project's. Naming nobody exempts it.
pub fn rule<'a>(issue: &'a Model, of_project: Option<&'a Team>) -> Option<&'a Team> {
    issue.reviewers.as_deref().or(of_project).filter(|team| !team.is_empty())
}

/// The reviewers who had no hand in the work.
pub fn eligible(issue: &Model, rule: &Team) -> Team {
    let mut team = rule.clone();
    team.agent_ids.retain(|id| !issue.authors.contains(&Worker::Agent(*id)));
    team.user_ids.retain(|id| !issue.authors.contains(&Worker::User(*id)));
    team
}

pub async fn project_rule(db: &Db, project: Option<ProjectId>) -> Result<Option<Team>> {
    let Some(id) = project else { return Ok(None) };
    let mut found: Vec<Option<Stored<Team>>> =
        db.column(project::Entity::find_by_id(id), project::Column::Reviewers).await?;
    Ok(found.pop().flatten().map(|team| team.0))
}

pub(super) async fn rule_of(db: &Db, issue: &Model) -> Result<Option<Team>> {
    let of_project = project_rule(db, issue.project_id.filter(|_| issue.reviewers.is_none())).await?;
    Ok(rule(issue, of_project.as_ref()).cloned())
}

pub(super) async fn is_reviewer(tx: &Tx, issue: &Model) -> Result<bool> {
    let rule = rule_of(tx, issue).await?;
    Ok(rule.zip(teams::worker(tx.actor)).is_some_and(|(rule, caller)| eligible(issue, &rule).has(caller)))
}

/// Lets a change through, turns its `done` into `in_review`, or refuses it. Returns whether it is an approval.
pub(super) async fn gate(tx: &Tx, before: Option<&Model>, after: &mut Model) -> Result<bool> {
    if changes_rule(before, after) {
        require_right_to_change(tx, before, after).await?;
    }
    let from = before.map(|before| before.status);
    if from == Some(after.status) || !matches!(after.status, InReview | Done | Cancelled) {
        return Ok(false);
    }
    // Work in the merge queue has had its review.
    if after.status == Done && after.merge_status.is_some() && !changes_rule(before, after) {
        return Ok(false);
    }
    let Some(rule) = rule_of(tx, after).await? else { return Ok(false) };
    let named = after.identifier.clone();
    if after.status == Cancelled {
        // It would release what the issue blocks, with the work left in place and unreviewed.
        if after.started_at.is_some() {
            require_board(tx, &format!("cancel {named}, which has been started and needs review"))?;
        }
        return Ok(false);
    }
    if let Some(owner) = assignee(before.unwrap_or(after)).filter(|_| from != Some(InReview)) {
        add_author(after, owner);
    }
    let is_reviewer = teams::worker(tx.actor).is_some_and(|caller| eligible(after, &rule).has(caller));
    match (after.status, from) {
        (Done, Some(InReview)) if is_reviewer => return Ok(true),
        (Done, Some(_)) if is_reviewer && tx.actor.is_person() => return Ok(true),
        (Done, Some(_)) if is_reviewer => return Err(not_in_review(after)),
        (Done, Some(InReview)) => {
            let problem = format!(
                "{named} is in review, and only a reviewer who had no hand in it can mark it done. \
                 The board can stand in, with a review of its own."
            );
            return Err(Error::broken_rule("review_required", problem));
        }
        _ => {}
    }
    after.status = InReview;
    after.started_at = after.started_at.or(Some(tx.now));
    // An agent that could hand work in and then approve it would need no second pair of eyes.
    if let Some(agent) = tx.actor.agent_id().map(Worker::Agent).filter(|agent| !after.authors.contains(agent)) {
        after.authors.0.insert(0, agent);
    }
    Ok(false)
}

/// Whether the change could put the issue under another rule.
pub(super) fn changes_rule(before: Option<&Model>, after: &Model) -> bool {
    match before {
        Some(before) => (before.project_id, &before.reviewers) != (after.project_id, &after.reviewers),
        None => after.reviewers.is_some(),
    }
}

/// Anyone may put open work under review. Only the board changes a rule that is in effect.
async fn require_right_to_change(tx: &Tx, before: Option<&Model>, after: &Model) -> Result<()> {
    let of_project = project_rule(tx, after.project_id).await?;
    let new = rule(after, of_project.as_ref());
    let old = match before {
        Some(before) => rule_of(tx, before).await?,
        None => None,
    };
    let keeps_own = before.is_some_and(|before| before.reviewers == after.reviewers);
    let what = if old.is_some() && (old.as_ref() != new || !keeps_own) {
        "change who reviews this issue, or move it out from under its review"
    } else if after.reviewers.is_some() && (of_project.is_some() || new.is_none()) {
        "replace the project's reviewers, or exempt an issue from review"
    } else if old.is_none() && new.is_some() && before.is_some_and(|before| before.status == Done) {
        "put finished work under a review that it has not had"
    } else {
        return Ok(());
    };
    require_board(tx, what)
}

pub fn require_board(tx: &Tx, what: &str) -> Result<()> {
    if !tx.is_board() {
        return Err(Error::forbidden(format!("Board access required to {what}.")));
    }
    Ok(())
}

/// Whoever has the issue while it is to be worked on counts as its author.
pub(super) fn note_assignee(before: Option<&Model>, after: &mut Model) {
    let is_new = before.is_none_or(|before| (assignee(before), before.status) != (assignee(after), after.status));
    if let Some(owner) = assignee(after).filter(|_| is_new && matches!(after.status, Todo | InProgress | Blocked)) {
        add_author(after, owner);
    }
}

fn assignee(issue: &Model) -> Option<Worker> {
    issue.assignee_agent_id.map(Worker::Agent).or(issue.assignee_user_id.map(Worker::User))
}

fn add_author(issue: &mut Model, author: Worker) {
    issue.authors.0.retain(|other| *other != author);
    issue.authors.0.push(author);
}

fn not_in_review(issue: &Model) -> Error {
    let problem = format!("{} has not been handed in for review. Its reviewers are told when it is.", issue.identifier);
    Error::conflict("not_in_review", problem)
}

/// For an issue that has come into review, or whose reviewers have changed there.
pub(super) async fn call_reviewers(tx: &mut Tx, issue: &Model) -> Result<()> {
    if issue.merge_status.is_some() {
        return Ok(());
    }
    let reviewers = rule_of(tx, issue).await?.map(|rule| eligible(issue, &rule));
    let called = reviewers.as_ref().map_or(&[][..], |team| &team.agent_ids);
    for wake in tx.all(runs::unfinished_on(issue).filter(run::Column::Status.eq(RunStatus::Queued))).await? {
        let is_only_to_review = wake.causes.iter().all(|cause| cause.reason == WakeReason::ReviewRequested);
        if is_only_to_review && !called.contains(&wake.agent_id) {
            runs::cancel(tx, wake.id, "not_needed", "Not needed: the agent is no longer a reviewer.").await?;
        }
    }
    if let Some(reviewers) = &reviewers {
        tx.record(Action::IssueReviewRequested, issue, json!({ "reviewers": reviewers }))?;
        inbox::notices::on_review_request(tx, issue, &reviewers.user_ids).await?;
    }
    for agent in called {
        wakes::wake(tx, *agent, Some(issue.id), wakes::cause(tx, WakeReason::ReviewRequested)).await?;
    }
    Ok(())
}

/// For a project whose reviewers have changed.
pub async fn follow_project(tx: &mut Tx, project: ProjectId) -> Result<()> {
    let waiting = super::of(tx.company_id).filter(Column::ProjectId.eq(project)).filter(Column::Status.eq(InReview));
    for issue in tx.all(waiting.filter(Column::Reviewers.is_null())).await? {
        call_reviewers(tx, &issue).await?;
    }
    Ok(())
}

/// Closes the issue, or sends it back to its last author with the reasons.
pub async fn decide(tx: &mut Tx, id: IssueId, Verdict { decision, comment }: Verdict) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    if before.status != InReview {
        return Err(not_in_review(&before));
    }
    let is_required = rule_of(tx, &before).await?.is_some();
    if is_required && teams::worker(tx.actor).is_some_and(|caller| before.authors.contains(&caller)) {
        return Err(Error::forbidden("You had a hand in this work, and nobody reviews their own."));
    }
    let stands_in = !is_reviewer(tx, &before).await?;
    if stands_in && (is_required || tx.actor.is_agent()) {
        require_board(tx, "review an issue without being one of its reviewers")?;
    }
    if !is_required {
        agents::privacy::require_editable(tx, &before).await?;
    }
    let mut after = before.clone();
    let action = match decision {
        ReviewDecision::Approve => {
            after.status = Done;
            Action::IssueReviewApproved
        }
        ReviewDecision::RequestChanges => {
            required("comment", comment.as_ref())?;
            after.status = Todo;
            hand_back(tx, &mut after).await?;
            Action::IssueChangesRequested
        }
    };
    consequences::note_input(tx, &before, &mut after).await?;
    consequences::commit_past_review(tx, Action::IssueUpdated, &before, &mut after).await?;
    tx.record(action, &after, json!({ "standIn": stands_in && is_required }))?;
    let comment_id = match comment {
        Some(body) => Some(comments::post(tx, &after, body.into(), false).await?.id),
        None => None,
    };
    if let Some(author) = after.assignee_agent_id.filter(|_| decision == ReviewDecision::RequestChanges) {
        let cause = Cause { comment_id, ..wakes::cause(tx, WakeReason::ReviewChangesRequested) };
        wakes::wake(tx, author, Some(id), cause).await?;
    }
    tx.load(id).await
}

/// Gives the issue to its last author, unless one of its authors has it.
pub(super) async fn hand_back(tx: &Tx, issue: &mut Model) -> Result<()> {
    if assignee(issue).is_some_and(|owner| issue.authors.contains(&owner)) {
        return Ok(());
    }
    (issue.assignee_agent_id, issue.assignee_user_id) = match issue.authors.last().copied() {
        Some(Worker::User(id)) if people::role(tx, tx.company_id, id).await? >= Some(Role::Member) => (None, Some(id)),
        Some(Worker::Agent(id)) if tx.load::<agent::Model>(id).await?.status != AgentStatus::Terminated => {
            (Some(id), None)
        }
        _ => (None, None),
    };
    issue.assignee_squad_id = None;
    // Its author has gone. The attention list shows what is blocked by nothing.
    if assignee(issue).is_none() {
        issue.status = Blocked;
    }
    Ok(())
}
