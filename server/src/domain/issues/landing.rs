//! Done means landed. Every change to an issue passes [`gate`], so no path leads to `done` around the merge queue.

use holdco_entities::{IssueStatus::*, issue::Model};

use super::{comments, consequences, review};
use crate::domain::{
    agents,
    merges::{self, queue},
    prelude::*,
    runs::wakes,
    workspaces::{self, trees},
};

/// Turns the `done` of an issue with unlanded work into a place in the queue, and gives that place up with any
/// other change of status.
pub(super) async fn gate(tx: &mut Tx, before: &Model, after: &mut Model) -> Result<()> {
    // Only the queue itself does this.
    if before.merge_status != after.merge_status {
        return Ok(());
    }
    let changes_project = before.project_id != after.project_id;
    if changes_project && !tx.is_board() && trees::of_issue(tx, before).await?.is_some_and(|it| trees::is_pending(&it))
    {
        review::require_board(tx, "move an issue out of the project in which it has work that has not landed")?;
    }
    if before.merge_status.is_some()
        && (changes_project
            || !matches!(after.status, InReview | Done)
            || (before.reviewers != after.reviewers && review::rule_of(tx, after).await?.is_some()))
    {
        withdraw(tx, before, "Its issue was changed.").await?;
        after.merge_status = None;
    }
    if after.status != Done || before.status == Done {
        return Ok(());
    }
    let tree = trees::of_issue(tx, after).await?.filter(trees::is_pending);
    let has_queue =
        tree.is_some() && workspaces::of_issue(tx, after).await?.is_some_and(|it| workspaces::has_queue(&it));
    // What a live run goes on to change is handed in too, unless that would take it past a review.
    let covers_run = tree.as_ref().is_some_and(|tree| tree.is_open)
        && (tx.actor.is_person() || review::rule_of(tx, after).await?.is_none());
    let run = tree.as_ref().filter(|_| covers_run).map(|tree| tree.run_id);
    if after.merge_status.is_some() {
        after.status = InReview;
        if run.is_none() || merges::unfinished_of(tx, before).await?.is_some_and(|merge| merge.run_id == run) {
            return Ok(());
        }
        withdraw(tx, before, "The work was handed in again.").await?;
    } else if !has_queue {
        return Ok(());
    }
    if let Some(tree) = tree {
        (after.status, after.merge_status) = (InReview, Some(MergeStatus::Queued));
        queue::join(tx, &tree, run).await?;
    }
    Ok(())
}

/// Takes the issue's merge, if it has one, out of the queue.
pub(super) async fn withdraw(tx: &mut Tx, issue: &Model, why: &str) -> Result<()> {
    require_not_landing(issue)?;
    if issue.merge_status.is_some()
        && let Some(merge) = merges::unfinished_of(tx, issue).await?
    {
        let after = merge::Model { status: MergeStatus::Withdrawn, problem: Some(why.into()), ..merge.clone() };
        queue::end(tx, &merge, after).await?;
    }
    Ok(())
}

pub fn require_not_landing(issue: &Model) -> Result<()> {
    if issue.merge_status == Some(MergeStatus::Landing) {
        let problem = format!("{} is landing, and may be on the target branch already. Try again.", issue.identifier);
        return Err(Error::conflict("landing", problem));
    }
    Ok(())
}

/// A run has only the tree of the issue that it was started for, so work on another would never land.
pub(super) async fn require_own_tree(tx: &Tx, agent: &agent::Model, issue: &Model) -> Result<()> {
    if let Some(run) = tx.actor.run_id()
        && workspaces::of_issue(tx, issue).await?.is_some_and(|workspace| workspaces::has_queue(&workspace))
        && let run = tx.load::<run::Model>(run).await?
        && run.issue_id != Some(issue.id)
        && holdco_adapters::runtime(agents::fallback::adapter_type(agent, run.on_fallback))
            .is_some_and(|it| it.is_local)
    {
        let problem = format!(
            "{} is worked on in a folder of its own, by a run that is started for it. Assign it to yourself if it \
             is not yours yet, and end this run.",
            issue.identifier
        );
        return Err(Error::conflict("needs_own_run", problem));
    }
    Ok(())
}

pub fn assignee_of(issue: &Model) -> Assignee {
    Assignee { agent_id: issue.assignee_agent_id, user_id: issue.assignee_user_id, squad_id: issue.assignee_squad_id }
}

pub async fn show_status(tx: &mut Tx, merge: &merge::Model) -> Result<()> {
    let before: Model = tx.load(merge.issue_id).await?;
    let mut after = Model { merge_status: Some(merge.status), ..before.clone() };
    tx.dispatch();
    tx.change(Action::IssueUpdated, &before, &mut after).await.map(drop)
}

/// `owner` is who had the issue before the refinery.
pub async fn close(tx: &mut Tx, before: &Model, owner: Option<Assignee>) -> Result<()> {
    let mut after = Model { status: Done, merge_status: None, ..given_to(tx, before, owner).await? };
    tx.dispatch();
    consequences::commit_past_review(tx, Action::IssueUpdated, before, &mut after).await.map(drop)
}

/// Gives the issue to `to`, or else to its author, with the `news` in its thread. With a `reason`, wakes them.
pub async fn send_back(
    tx: &mut Tx,
    before: &Model,
    to: Option<Assignee>,
    news: String,
    reason: Option<WakeReason>,
) -> Result<Model> {
    let mut after = Model { status: Todo, merge_status: None, ..given_to(tx, before, to).await? };
    if to.is_none() || assignee_of(&after) == assignee_of(before) {
        review::hand_back(tx, &mut after).await?;
    }
    tx.dispatch();
    consequences::commit_past_review(tx, Action::IssueUpdated, before, &mut after).await?;
    let comment = comments::post_notice(tx, &after, news).await?;
    if let Some((agent, reason)) = after.assignee_agent_id.zip(reason) {
        let cause = Cause { comment_id: Some(comment.id), ..wakes::cause(tx, reason) };
        wakes::wake(tx, agent, Some(after.id), cause).await?;
    }
    Ok(after)
}

/// For work that has changed since it was handed in. Nobody has said that the new state is finished.
pub async fn take_back(tx: &mut Tx, merge: &merge::Model) -> Result<()> {
    let issue: Model = tx.load(merge.issue_id).await?;
    withdraw(tx, &issue, "The work changed after it was handed in.").await?;
    let news = "The work changed after it was handed in, so it has left the merge queue. Mark the issue done again.";
    send_back(tx, &issue, None, news.into(), Some(WakeReason::MergeFailed)).await.map(drop)
}

/// An agent that has left gets nothing back.
async fn given_to(tx: &Tx, issue: &Model, to: Option<Assignee>) -> Result<Model> {
    let Some(Assignee { agent_id, user_id, squad_id }) = to else { return Ok(issue.clone()) };
    let agent = tx.require::<agent::Model>("assigneeAgentId", agent_id).await?;
    if agent.is_some_and(|agent| agent.status == AgentStatus::Terminated) {
        return Ok(issue.clone());
    }
    let squad = tx.get_many::<squad::Model>(tx.company_id, Vec::from_iter(squad_id)).await?.pop();
    let assignee_squad_id = squad.filter(|squad| squad.leader_agent_id == agent_id).map(|squad| squad.id);
    Ok(Model { assignee_agent_id: agent_id, assignee_user_id: user_id, assignee_squad_id, ..issue.clone() })
}
