//! The text that starts a run.

use crate::domain::prelude::*;

const HOW_TO_WORK: &str = "\
## How to work
Call the REST API at $PAPERCLIP_API_URL/api with the header `Authorization: Bearer $PAPERCLIP_API_KEY`. \
`GET /openapi.json` lists every route.
- Read: `GET /issues/ID/heartbeat-context`, `GET /issues/ID/comments`, `GET /agents/me/inbox-lite`.
- Report: `POST /issues/ID/comments` with `{\"body\"}`. Finish: `PATCH /issues/ID` with `{\"status\": \"done\", \"comment\"}`.
- Delegate: `POST /issues/ID/children` with `{\"title\", \"assigneeAgentId\"}`. You are woken when they close.
- Ask the board: `POST /companies/$PAPERCLIP_COMPANY_ID/approvals` with `{\"type\": \"request_board_approval\", \"payload\"}`.
Never wait or poll: end your turn, and you will be woken. If you have nothing to add, write nothing.";

pub fn write(
    agent: &agent::Model,
    company: &company::Model,
    run: &run::Model,
    issue: Option<&issue::Model>,
    goals: &[goal::Model],
    comments: &[comment::Model],
) -> String {
    let role = agent.title.clone().unwrap_or_else(|| agent.role.to_string());
    let mut sections = vec![format!("You are {} ({role}) at {}.", agent.name, company.name)];
    sections.extend(agent.instructions.clone());

    let mut reasons: Vec<_> = run.causes.iter().map(explain).collect();
    reasons.dedup();
    sections.push(format!("## Why you were woken\n- {}", reasons.join("\n- ")));
    if let Some(issue) = issue {
        let owner = if issue.assignee_agent_id == Some(agent.id) { "yours" } else { "not yours" };
        sections.push(format!(
            "## {}: {}\nStatus: {}. This issue is {owner}.",
            issue.identifier, issue.title, issue.status
        ));
        sections.extend(goals.iter().map(|goal| format!("It serves the goal: {}", goal.title)));
        sections.extend(issue.description.clone());
    }
    sections
        .extend(comments.iter().map(|comment| format!("## New comment ({})\n{}", comment.author_type, comment.body)));
    sections.push(HOW_TO_WORK.to_owned());
    sections.join("\n\n")
}

fn explain(cause: &Cause) -> String {
    let what = match cause.reason {
        WakeReason::IssueAssigned | WakeReason::IssueCheckedOut => "The issue was assigned to you.",
        WakeReason::IssueStatusChanged => "The issue's status was changed.",
        WakeReason::IssueCommented => "Someone commented on your issue.",
        WakeReason::IssueReopenedViaComment => "Your issue was reopened with a comment.",
        WakeReason::IssueCommentMentioned => "You were mentioned in a comment.",
        WakeReason::IssueBlockersResolved => "A blocker of the issue has closed.",
        WakeReason::IssueChildrenCompleted => "All sub-issues have closed.",
        WakeReason::IssueContinuationNeeded => "The issue is still in progress. Go on with it.",
        WakeReason::MissingIssueComment => {
            "Your last run left no trace on the issue. Finish it, or say what is in the way."
        }
        WakeReason::IssueTimeReached => "The time that was set on the issue has come.",
        WakeReason::IssueLeaseExpired => "Your lease on the issue ran out.",
        WakeReason::ApprovalApproved => "The board approved a request.",
        WakeReason::ApprovalRejected => "The board rejected a request.",
        WakeReason::ApprovalRevisionRequested => "The board wants a request revised and resubmitted.",
        WakeReason::ApprovalCancelled => "A request was cancelled.",
        WakeReason::ApprovalCommented => "The board commented on a request.",
        WakeReason::HeartbeatTimer => "Your timer fired.",
        WakeReason::OnDemand => "A run was asked for.",
        WakeReason::Retry => "This is another try.",
        WakeReason::Resumed => "You can work again.",
    };
    let approval = cause.approval_id.map(|id| format!("It is approval {id}."));
    let payload = cause.payload.as_ref().map(|payload| format!("Payload: {}", json!(payload)));
    [Some(what.to_owned()), approval, cause.note.clone(), payload].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
