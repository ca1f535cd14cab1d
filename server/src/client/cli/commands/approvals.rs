use holdco_entities::{ApprovalStatus, ApprovalType};

use super::{plans::outline, prelude::*};

const ROW: Columns =
    &["id", "status", "type", "from=requestedByAgentId", "about=payload.name|payload.title|payload.scopeName"];
const WHOLE: Columns =
    &["id", "type", "status", "from=requestedByAgentId", "asked=createdAt", "note=decisionNote", "payload"];
const THREAD: Columns = &["id", "from=authorAgentId|authorUserId", "at=createdAt", "says=body"];

pub fn commands() -> Vec<Command> {
    let decision = |name, about, path| {
        let note = option("note", "The reason, which the agent reads").field("decisionNote").long_text();
        post(name, about, path).on(&APPROVAL).args([note]).shows(ROW)
    };
    let approvals = [
        list("list", "List approvals", "/companies/{companyId}/approvals")
            .args([option("status", "With this status").one_of::<ApprovalStatus>()])
            .shows(ROW),
        get("get", "Show a request in full", "/approvals/{approvalId}").on(&APPROVAL).shows(WHOLE).run(show_request),
        post("create", "Ask the board", "/companies/{companyId}/approvals")
            .args([
                positional("type", "What is asked for").one_of::<ApprovalType>(),
                option("payload", "The request").json().required(),
                option("issue", "The issues that wait for it").field("issueIds").names(&ISSUE).many(),
            ])
            .shows(ROW),
        decision("approve", "Approve a request", "/approvals/{approvalId}/approve").args([option(
            "amount",
            "The new limit, for a budget override",
        )
        .dollars()]),
        decision("reject", "Reject a request", "/approvals/{approvalId}/reject"),
        decision("request-revision", "Send a request back", "/approvals/{approvalId}/request-revision"),
        post("resubmit", "Answer a request for a revision", "/approvals/{approvalId}/resubmit")
            .on(&APPROVAL)
            .args([option("payload", "The revised request").json()])
            .shows(ROW),
        post("comment", "Comment on a request", "/approvals/{approvalId}/comments")
            .on(&APPROVAL)
            .args([positional("text", "Markdown").field("body").long_text()])
            .shows(&["comment=id"]),
        list("comments", "Show a request's comments", "/approvals/{approvalId}/comments")
            .on(&APPROVAL)
            .shows(THREAD)
            .run(comments),
    ];
    vec![group("approval", "Ask the board, and decide as the board", approvals)]
}

/// A plan is shown as `holdco plan` shows it.
async fn show_request(call: Call) -> Result<()> {
    let mut approval = call.send(call.request().await?).await?;
    if approval["type"] == "approve_ceo_strategy" && !call.common.json {
        approval["payload"] = outline(&approval["payload"]).into();
    }
    call.show(&approval).await
}

/// These come oldest first, unlike an issue's.
async fn comments(call: Call) -> Result<()> {
    let mut reply = call.send(call.request().await?).await?;
    if let Some(rows) = reply.as_array_mut().filter(|_| !call.common.json) {
        rows.reverse();
    }
    call.show_as(View::Thread(THREAD), &reply).await
}
