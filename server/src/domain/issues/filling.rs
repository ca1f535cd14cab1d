//! Lays the fields of a request over an issue, and checks what they name.

use holdco_entities::issue::Model;

use super::{IssueFields, views::LIST_DESCRIPTION_CHARS};
use crate::domain::{agents, people, prelude::*, squads, teams};

pub(super) async fn fill(tx: &Tx, issue: &mut Model, fields: &mut IssueFields) -> Result<()> {
    set(&mut issue.title, fields.title.take());
    // A list cuts long descriptions, and a row that is sent back must not cut the stored one.
    let is_cut_copy = |given: &str| {
        given.chars().count() == LIST_DESCRIPTION_CHARS
            && issue.description.as_ref().is_some_and(|old| old.starts_with(given))
    };
    let description = fields.description.take().filter(|given| !given.as_deref().is_some_and(is_cut_copy));
    set_or_clear(&mut issue.description, description);
    set(&mut issue.status, fields.status);
    set(&mut issue.priority, fields.priority);
    set_or_clear(&mut issue.billing_code, fields.billing_code.take());
    set(&mut issue.wake_at, fields.wake_at);
    if let Some(hidden_at) = fields.hidden_at.filter(|at| *at != issue.hidden_at) {
        if !tx.is_board() {
            return Err(Error::forbidden("Board access required to change hiddenAt."));
        }
        issue.hidden_at = hidden_at;
    }
    if let Some(given) = fields.reviewers.take() {
        issue.reviewers = match given {
            Some(team) => Some(Stored(teams::checked(tx, "reviewers", issue.reviewers.as_deref(), team).await?)),
            None => None,
        };
    }
    assign_squad(tx, issue, fields).await?;
    assign(tx, issue, fields).await?;
    place(tx, issue, fields).await
}

/// A squad stands for its leader, and any other assignee takes the issue from the squad.
async fn assign_squad(tx: &Tx, issue: &mut Model, fields: &mut IssueFields) -> Result<()> {
    let named = fields.assignee_agent_id.filter(|id| *id != issue.assignee_agent_id);
    match fields.assignee_squad_id.filter(|id| *id != issue.assignee_squad_id) {
        Some(Some(squad)) => {
            let leader =
                squads::leader_to_assign(tx, squad).await.map_err(|error| error.in_field("assigneeSquadId"))?;
            let person = fields.assignee_user_id.take().flatten().filter(|id| issue.assignee_user_id != Some(*id));
            if named.flatten().is_some_and(|agent| agent != leader) || person.is_some() {
                return Err(Error::broken_rule("two_assignees", "Give assigneeSquadId or another assignee, not both."));
            }
            (issue.assignee_squad_id, fields.assignee_agent_id) = (Some(squad), Some(Some(leader)));
        }
        Some(None) => issue.assignee_squad_id = None,
        None => drop(issue.assignee_squad_id.take_if(|_| named.is_some())),
    }
    Ok(())
}

async fn assign(tx: &Tx, issue: &mut Model, fields: &IssueFields) -> Result<()> {
    if fields.assignee_agent_id.flatten().is_some() && fields.assignee_user_id.flatten().is_some() {
        return Err(Error::broken_rule("two_assignees", "Give assigneeAgentId or assigneeUserId, not both."));
    }
    if let Some(id) = fields.assignee_agent_id.filter(|id| *id != issue.assignee_agent_id) {
        if let Some(agent) = agents::require(tx, "assigneeAgentId", id).await? {
            agents::require_assignable(tx, &agent).await?;
            issue.assignee_user_id = None;
        }
        issue.assignee_agent_id = id;
        // Dropping an issue and taking it again must not make an agent its own requester.
        if !tx.actor.is_agent() || id.is_some_and(|id| Some(id) != tx.actor.agent_id()) {
            issue.requested_by_agent_id = tx.actor.agent_id();
        }
    }
    if let Some(id) = fields.assignee_user_id.filter(|id| *id != issue.assignee_user_id) {
        if let Some(id) = id {
            people::require_members(tx, "assigneeUserId", &[id]).await?;
            issue.assignee_agent_id = None;
        }
        issue.assignee_user_id = id;
    }
    if issue.status == IssueStatus::InProgress && issue.assignee_agent_id.is_none() && issue.assignee_user_id.is_none()
    {
        if fields.status.is_some() {
            return Err(Error::broken_rule("assignee_required", "An issue that is in_progress needs an assignee."));
        }
        issue.status = IssueStatus::Todo;
    }
    Ok(())
}

/// Sets where the issue stands in goal → project → milestone → parent.
async fn place(tx: &Tx, issue: &mut Model, fields: &IssueFields) -> Result<()> {
    if let Some(id) = fields.parent_id.filter(|id| *id != issue.parent_id) {
        if let Some(parent) = tx.require::<Model>("parentId", id).await? {
            agents::privacy::require_editable(tx, &parent).await?;
            issue.request_depth = issue.request_depth.max(parent.request_depth + 1);
        }
        issue.parent_id = id;
    }
    let milestone = fields.milestone_id.filter(|id| *id != issue.milestone_id);
    let milestone = tx.require::<milestone::Model>("milestoneId", milestone.flatten()).await?;
    let project_id = fields.project_id.or(milestone.as_ref().map(|milestone| Some(milestone.project_id)));
    let goal_id = fields.goal_id.filter(|id| *id != issue.goal_id);
    set(&mut issue.milestone_id, fields.milestone_id);
    if let Some(id) = project_id.filter(|id| *id != issue.project_id) {
        let project = tx.require::<project::Model>("projectId", id).await?;
        let goals = project.map(|project| project.goal_ids.0).unwrap_or_default();
        if !issue.goal_id.is_some_and(|goal| goals.contains(&goal)) {
            issue.goal_id = goals.first().copied().or(issue.goal_id);
        }
        issue.project_id = id;
        issue.milestone_id = milestone.as_ref().map(|milestone| milestone.id);
    }
    if milestone.is_some_and(|milestone| Some(milestone.project_id) != issue.project_id) {
        return Err(Error::broken_rule("wrong_project", "milestoneId belongs to another project than projectId."));
    }
    tx.require::<goal::Model>("goalId", goal_id.flatten()).await?;
    set(&mut issue.goal_id, goal_id);
    Ok(())
}
