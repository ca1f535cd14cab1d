use holdco_entities::{IssueStatus, Priority};

use super::prelude::*;
use crate::client::session::ME;

const ROW: Columns = &["issue=identifier", "status", "priority", "assignee=assigneeAgentId", "title"];
const CHANGED: Columns =
    &["issue=identifier", "title", "status", "assignee=assigneeAgentId", "waiting=waitingFor.message"];
const WHOLE: Columns = &[
    "issue=identifier",
    "title",
    "status",
    "priority",
    "assignee=assigneeAgentId",
    "waiting=waitingFor.message",
    "within=ancestors.identifier",
    "blocked by=blockedBy.identifier",
    "blocks=blocks.identifier",
    "project=project.name",
    "goal=goal.title",
    "labels=labels.name",
    "documents=documentSummaries.key",
    "updated=updatedAt",
    "id",
    "description",
];
const CONTEXT: Columns = &[
    "issue=issue.identifier",
    "title=issue.title",
    "status=issue.status",
    "assignee=issue.assigneeAgentId",
    "waiting=issue.waitingFor.message",
    "within=ancestors.identifier",
    "blocked by=issue.blockedBy.identifier",
    "project=project.name",
    "goal=goal.title",
    "higher goals=goalAncestors.title",
    "documents=documentSummaries.key",
    "attachments=attachments.originalFilename",
    "comments=commentCursor.totalComments",
    "description=issue.description",
];
const LABELS: Columns = &["name", "color"];

pub fn commands() -> Vec<Command> {
    let issues = [
        list("list", "List issues", "/companies/{companyId}/issues").args(filters()).shows(ROW),
        get("get", "Show an issue", "/issues/{issueId}").on(&ISSUE).shows(WHOLE),
        get("context", "Show an issue with its goals", "/issues/{issueId}/heartbeat-context").on(&ISSUE).shows(CONTEXT),
        post("create", "Create an issue", "/companies/{companyId}/issues")
            .args([positional("title", "What is to be done")])
            .args(fields())
            .args(reviewers())
            .shows(CHANGED),
        patch("update", "Change an issue", "/issues/{issueId}")
            .on(&ISSUE)
            .args([option("title", "A new title"), option("comment", "A comment to add with the change").long_text()])
            .args(fields())
            .args(reviewers())
            .shows(CHANGED),
        post("checkout", "Take an issue, unless somebody has it", "/issues/{issueId}/checkout")
            .on(&ISSUE)
            .args([
                option("agent", "Who takes it").field("agentId").names(&AGENT).or(ME),
                option("from", "The statuses that it may have")
                    .field("expectedStatuses")
                    .one_of::<IssueStatus>()
                    .many()
                    .or("todo,backlog,blocked"),
            ])
            .shows(CHANGED),
        post("review", "Approve an issue that is in review, or send it back", "/issues/{issueId}/review")
            .on(&ISSUE)
            .args([
                positional("decision", "The verdict").choices(&["approve", "request_changes"]),
                option("comment", "The reasons; required to send it back").long_text(),
            ])
            .shows(CHANGED),
        post("release", "Give an issue up", "/issues/{issueId}/release").on(&ISSUE).shows(CHANGED),
        get("ready", "List the issues that are free to take", "/companies/{companyId}/ready-issues").shows(ROW),
        delete("delete", "Delete an issue", "/issues/{issueId}").on(&ISSUE).asks_first(),
    ];
    let labels = [
        list("list", "List the labels", "/companies/{companyId}/labels").shows(LABELS),
        post("create", "Create a label", "/companies/{companyId}/labels")
            .args([positional("name", "Its name"), option("color", "Its colour").or("#64748b")])
            .shows(LABELS),
        delete("delete", "Delete a label", "/labels/{labelId}").on(&LABEL),
    ];
    vec![group("issue", "Find, create, take and change issues", issues), group("label", "Labels for issues", labels)]
}

/// Together they are the whole set, for an issue or a project.
pub fn reviewers() -> [Arg; 2] {
    [
        option("reviewer", "The agents that may review").field("reviewers.agentIds").names(&AGENT).many().or_none(),
        option("reviewer-person", "The people who may review")
            .field("reviewers.userIds")
            .names(&PERSON)
            .many()
            .or_none(),
    ]
}

fn filters() -> Vec<Arg> {
    vec![
        option("search", "Words in the title, description or comments").field("q"),
        option("status", "With one of these statuses").one_of::<IssueStatus>().many(),
        option("priority", "With one of these priorities").one_of::<Priority>().many(),
        option("assignee", "Of this agent, or `me`").field("assigneeAgentId").names(&AGENT).or_none(),
        option("person", "Of this person").field("assigneeUserId").names(&PERSON),
        option("squad", "Of this squad").field("assigneeSquadId").names(&SQUAD),
        option("parent", "Directly below this issue").field("parentId").names(&ISSUE).or_none(),
        option("project", "In this project").field("projectId").names(&PROJECT),
        option("milestone", "In this milestone").field("milestoneId").names(&MILESTONE),
        option("goal", "For this goal").field("goalId").names(&GOAL),
        option("label", "With this label").field("labelId").names(&LABEL),
        option("since", "Changed since this date or time").field("updatedSince"),
    ]
}

fn fields() -> Vec<Arg> {
    vec![
        option("description", "What is wanted, and what counts as done").long_text(),
        option("status", "Its status").one_of::<IssueStatus>(),
        option("priority", "Its priority").one_of::<Priority>(),
        option("assignee", "The agent that does it, or `me`").field("assigneeAgentId").names(&AGENT).or_none(),
        option("person", "The person who does it").field("assigneeUserId").names(&PERSON).or_none(),
        option("squad", "The squad that does it").field("assigneeSquadId").names(&SQUAD).or_none(),
        option("parent", "The issue that it is part of").field("parentId").names(&ISSUE).or_none(),
        option("blocked-by", "All that must close first").field("blockedByIssueIds").names(&ISSUE).many().or_none(),
        option("project", "Its project").field("projectId").names(&PROJECT).or_none(),
        option("milestone", "Its milestone").field("milestoneId").names(&MILESTONE).or_none(),
        option("goal", "Its goal").field("goalId").names(&GOAL).or_none(),
        option("label", "All its labels").field("labelIds").names(&LABEL).many().or_none(),
        option("billing-code", "What its costs are booked under").or_none(),
        option("wake-at", "When to wake the assignee, like 2030-01-31T09:00:00Z").or_none(),
    ]
}
