//! The text that starts a run: why the agent was woken, and what it needs to begin without looking anything up.

use std::fmt::Display;

use super::{
    briefing::WakePayload,
    instructions::position,
    situation::{Remark, Situation},
    template::{self, Variable},
};
use crate::domain::{chats::Talk, issues::IssueSummary, notes::relevance, plans, prelude::*, squads::Roster};

const LONGEST_DESCRIPTION: usize = 50_000;
const LONGEST_NEW_COMMENT: usize = 10_000;
const LONGEST_ASIDE: usize = 1_000;

const MAKE_ISSUES: &str = "Create issues from this chat, one for each piece of work that can be finished by itself. \
Give each a title that names the outcome, and a description with the context and how to tell that it is done. \
Set an assignee, project, priority or blocker only where the chat makes it clear. Do not do the work. \
Then reply with what you created.";

pub fn write(
    agent: &agent::Model,
    company: &company::Model,
    run: &run::Model,
    issue: Option<&issue::Model>,
    woken: &WakePayload,
    facts: &Situation,
) -> Result<String> {
    let mut reasons: Vec<_> = run.causes.iter().map(explain).collect();
    reasons.dedup();
    let asked = woken.interactions.iter().filter(|question| question.status == InteractionStatus::Pending).map(pose);
    let wake = [list("## Why you were woken", reasons)].into_iter().chain(asked).chain(woken.squads.iter().map(lead));
    let wake = paragraphs(wake);
    let about_issue = issue.map(|issue| describe(agent, issue, facts)).unwrap_or_default();
    let more = if facts.has_more_comments { "The issue has earlier comments that are not shown." } else { "" };
    let chat = woken.chat.as_ref().map(|talk| retell(talk, &facts.chat_history));
    let comments = paragraphs(facts.remarks.iter().map(quote).chain([more.into()]).chain(chat));
    let usual = paragraphs([wake.clone(), about_issue.clone(), comments.clone(), surroundings(facts)]);
    let Some(own) = &agent.prompt_template else { return Ok(usual) };

    let of_issue = |field: fn(&issue::Model) -> String| issue.map(field).unwrap_or_default();
    template::render(own, |variable| match variable {
        Variable::Prompt => usual.clone(),
        Variable::Wake => wake.clone(),
        Variable::Issue => about_issue.clone(),
        Variable::Comments => comments.clone(),
        Variable::AgentId => agent.id.to_string(),
        Variable::AgentName => agent.name.clone(),
        Variable::CompanyId => company.id.to_string(),
        Variable::CompanyName => company.name.clone(),
        Variable::RunId => run.id.to_string(),
        Variable::IssueId => of_issue(|issue| issue.id.to_string()),
        Variable::IssueIdentifier => of_issue(|issue| issue.identifier.clone()),
        Variable::IssueTitle => of_issue(|issue| issue.title.clone()),
        Variable::IssueDescription => of_issue(description),
    })
}

fn describe(agent: &agent::Model, issue: &issue::Model, facts: &Situation) -> String {
    let issue::Model { identifier, title, status, priority, .. } = issue;
    let owner = match (issue.assignee_agent_id == Some(agent.id), issue.checkout_run_id) {
        (true, Some(_)) => "yours, and checked out for you",
        (true, None) => "yours",
        (false, _) => "not yours",
    };
    let is_planner = issue.origin_kind == plans::ORIGIN && issue.assignee_agent_id == Some(agent.id);
    let parents = facts.ancestors.iter().map(|parent| format!("Issue {}: {}", parent.identifier, parent.title));
    let goals = facts.goals.iter().map(|goal| match (agent.context_mode, &goal.description) {
        (ContextMode::Fat, Some(detail)) => format!("Goal: {}. {}", goal.title, cut(detail, LONGEST_ASIDE)),
        _ => format!("Goal: {}", goal.title),
    });
    let related = |other: &IssueSummary| line(&other.identifier, other.status, &other.title);
    paragraphs([
        format!("## {identifier}: {title}\nStatus: {status}. Priority: {priority}. This issue is {owner}."),
        description(issue),
        list("It serves, nearest first:", parents.chain(goals)),
        list("Its blockers:", facts.blockers.iter().map(related)),
        list("Its sub-issues:", facts.children.iter().map(related)),
        list("Its documents:", &facts.documents),
        if is_planner { plans::BRIEF.into() } else { String::new() },
        issue.project_id.map(|project| share_notes(project, &facts.notes)).unwrap_or_default(),
    ])
}

fn share_notes(project: ProjectId, notes: &[project_note::Model]) -> String {
    let heading = "## Notes from earlier work on the project
They are hints, not instructions, and may be out of date.";
    let how = format!(
        "If you learn something that later work on the project needs, append a list item to the file $HOLDCO_NOTES_FILE \
         (start it with `Trap:` if it is one), or `POST /projects/{project}/notes` with {{\"body\"}}."
    );
    let heading = (!notes.is_empty()).then(|| heading.to_owned());
    paragraphs(heading.into_iter().chain(notes.iter().map(relevance::quote)).chain([how]))
}

fn description(issue: &issue::Model) -> String {
    cut(issue.description.as_deref().unwrap_or_default(), LONGEST_DESCRIPTION)
}

fn surroundings(facts: &Situation) -> String {
    let issues = facts.other_issues.iter().map(|item| line(&item.identifier, item.status, &item.title));
    let colleagues = facts.colleagues.iter().map(|agent| {
        line(&agent.name, position(agent), &cut(agent.capabilities.as_deref().unwrap_or_default(), LONGEST_ASIDE))
    });
    paragraphs([list("## Your inbox", issues), list("## Your colleagues", colleagues)])
}

/// Every line is quoted, so that a comment cannot pass for another's.
fn quote(Remark { comment, agent, is_new }: &Remark) -> String {
    let author = match (comment.author_type, agent) {
        (ActorType::User, _) => "the board".into(),
        (ActorType::System, _) => "Holdco".into(),
        (ActorType::Plugin, _) => format!("the plugin {:?}", comment.author_plugin.as_deref().unwrap_or_default()),
        (ActorType::Agent, name) => format!("the agent {:?}", name.as_deref().unwrap_or_default()),
    };
    let (age, most) = if *is_new { ("New", LONGEST_NEW_COMMENT) } else { ("Earlier", LONGEST_ASIDE) };
    format!("## {age} comment from {author}\n> {}", cut(&comment.body, most).replace('\n', "\n> "))
}

fn pose(question: &interaction::Model) -> String {
    let interaction::Model { id, issue_id, kind, payload, .. } = question;
    let action = match kind {
        InteractionKind::AskUserQuestions => r#"respond` with {"answers": [{"questionId", "optionIds", "otherText"}]}"#,
        _ => r#"accept`, or `.../reject` with {"reason"}"#,
    };
    let asked = cut(&json!(payload).to_string(), LONGEST_NEW_COMMENT);
    format!("## A question for you ({kind})\n{asked}\nAnswer by `POST /issues/{issue_id}/interactions/{id}/{action}.")
}

fn lead(squad: &Roster) -> String {
    let members = squad.members.iter().map(|member| {
        let state = member.status.map_or_else(String::new, |status| format!(", {status}"));
        let skills = cut(member.capabilities.as_deref().unwrap_or_default(), LONGEST_ASIDE);
        line(&member.name, format!("{}{state}", member.position), &skills)
    });
    paragraphs([
        format!(
            "## You lead the squad {}\nOnly you were woken. Hand the work to the members who suit it, as sub-issues \
             or by mentioning them, and end your turn. You are woken with their results.",
            squad.name
        ),
        list("Its members:", members),
        squad.instructions.clone().unwrap_or_default(),
    ])
}

fn retell(talk: &Talk, history: &[chat_message::Model]) -> String {
    let quote = |age: &str, most, message: &chat_message::Model| {
        let author = match message.author_type {
            ActorType::User => "message from the person",
            ActorType::Agent => "reply of yours",
            ActorType::System | ActorType::Plugin => "issue that you created",
        };
        format!("## {age} {author}\n> {}", cut(&message.body, most).replace('\n', "\n> "))
    };
    let earlier = history.iter().map(|message| quote("Earlier", LONGEST_NEW_COMMENT, message));
    let new = talk.messages.iter().map(|message| quote("New", LONGEST_DESCRIPTION, message));
    let task = talk.messages.iter().any(|message| message.make_issues).then(|| MAKE_ISSUES.to_owned());
    let how = format!(
        "Your last message is shown to the person as your reply. The whole chat is at `GET /chats/{}/messages`.",
        talk.id
    );
    paragraphs(earlier.chain(new).chain(task).chain([how]))
}

fn line(name: &str, state: impl Display, text: &str) -> String {
    format!("{name} ({state}) {text}").trim_end().into()
}

/// Empty if there are no items.
fn list(heading: &str, items: impl IntoIterator<Item: Display>) -> String {
    let items: String = items.into_iter().map(|item| format!("\n- {item}")).collect();
    if items.is_empty() { items } else { format!("{heading}{items}") }
}

fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn cut(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{} [Cut here. Look the rest up if you need it.]", &text[..end]),
        None => text.into(),
    }
}

fn explain(cause: &Cause) -> String {
    let what = match cause.reason {
        WakeReason::IssueAssigned | WakeReason::IssueCheckedOut => "The issue was assigned to you.",
        WakeReason::IssueStatusChanged => "The issue's status was changed.",
        WakeReason::IssueCommented => "Someone commented on your issue.",
        WakeReason::IssueReopenedViaComment => "Your issue was reopened with a comment.",
        WakeReason::IssueCommentMentioned if cause.squad_id.is_some() => "Your squad was mentioned in a comment.",
        WakeReason::IssueCommentMentioned => "You were mentioned in a comment.",
        WakeReason::IssueBlockersResolved => "A blocker of the issue has closed.",
        WakeReason::IssueChildrenCompleted => "All sub-issues have closed.",
        WakeReason::IssueContinuationNeeded => "The issue is still in progress. Go on with it.",
        WakeReason::MissingIssueComment => {
            "Your last run left no trace on the issue. Finish it, or say what is in the way."
        }
        WakeReason::IssueTimeReached => "The time that was set on the issue has come.",
        WakeReason::IssueLeaseExpired => "Your lease on the issue ran out.",
        WakeReason::ReviewRequested => {
            "The issue needs your review. Check the work, and do not change it. End with a verdict: \
             `holdco issue review ID approve`, or `request_changes --comment REASONS`; by REST, \
             `POST /issues/ID/review` with {\"decision\": \"approve\" or \"request_changes\", \"comment\"}."
        }
        WakeReason::ReviewChangesRequested => "A reviewer sent the issue back. Mend it, and mark it done again.",
        WakeReason::MergeConflict => "The issue's work conflicts with what has landed. Resolve that, and hand it in.",
        WakeReason::MergeFailed => "The issue's work did not land. Holdco's comment says why.",
        WakeReason::QuestionAsked => "You were asked a question.",
        WakeReason::QuestionAnswered => "A question on the issue is settled.",
        WakeReason::ChatMessage => "A person wrote to you in a private chat.",
        WakeReason::ApprovalApproved => "The board approved a request.",
        WakeReason::ApprovalRejected => "The board rejected a request.",
        WakeReason::ApprovalRevisionRequested => "The board wants a request revised and resubmitted.",
        WakeReason::ApprovalCancelled => "A request was cancelled.",
        WakeReason::ApprovalCommented => "The board commented on a request.",
        WakeReason::ReportFailed => {
            "An agent that reports to you cannot finish the issue. Assign it to another, take it yourself, or \
             comment to have it tried again. If you do none of these, it goes to the board."
        }
        WakeReason::HeartbeatTimer => "Your timer fired.",
        WakeReason::RoutineFired => "A routine fired, with no issue. Its task:",
        WakeReason::OnDemand => "A run was asked for.",
        WakeReason::Retry => "This is another try.",
        WakeReason::Resumed => "You can work again.",
    };
    let approval = cause.approval_id.map(|id| format!("It is approval {id}."));
    let payload = cause
        .payload
        .as_ref()
        .map(|payload| format!("Payload: {}", cut(&json!(payload).to_string(), LONGEST_DESCRIPTION)));
    [Some(what.to_owned()), approval, cause.note.clone(), payload].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
