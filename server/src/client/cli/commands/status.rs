use super::prelude::*;
use crate::client::cli::view::{cell, one_line, rows};

const ME: Columns =
    &["name", "role", "title", "managers=chainOfCommand.name", "spent=spentMonthlyCents", "skills", "id"];
const INBOX: Columns = &["issue=identifier", "status", "priority", "blockers=unresolvedBlockerCount", "title"];

pub fn commands() -> Vec<Command> {
    vec![
        custom("status", "Show what needs you, the work and the spend", status),
        get("me", "Show the agent that you are, and its managers", "/agents/me").shows(ME),
        get("inbox", "List your open issues, as an agent", "/agents/me/inbox-lite").shows(INBOX),
    ]
}

async fn status(call: Call) -> Result<()> {
    let dashboard = call.get("/companies/{companyId}/dashboard").await?;
    let attention = call.get("/companies/{companyId}/attention").await?;
    if call.common.json {
        return call.show(&json!({ "dashboard": dashboard, "attention": attention })).await;
    }
    let figure = |field| cell(&dashboard, field, &Default::default());
    let budget = match dashboard["costs"]["monthBudgetCents"].as_i64() {
        None | Some(0) => "with no limit".into(),
        Some(_) => format!("of {} ({})", figure("costs.monthBudgetCents"), figure("costs.monthUtilizationPercent")),
    };
    let counts = |counts: &[(&'static str, &str)]| {
        counts.iter().map(|(field, label)| format!("{} {label}", figure(field))).collect::<Vec<_>>().join(", ")
    };
    let issues = [("tasks.open", "open"), ("tasks.inProgress", "in progress"), ("tasks.blocked", "blocked")];
    let agents = [("agents.running", "running"), ("agents.paused", "paused"), ("agents.error", "in error")];
    let mut lines = vec![
        format!("Spend   {} this month, {budget}", figure("costs.monthSpendCents")),
        format!("Issues  {}", counts(&issues)),
        format!("Agents  {}\n", counts(&agents)),
        if rows(&attention).is_empty() { "Nothing needs you." } else { "Needs you:" }.into(),
    ];
    for item in rows(&attention) {
        let [title, cause, next] = ["title", "cause", "nextAction"].map(|field| one_line(&plain(&item[field])));
        lines.push(format!("- {title}\n  {cause} {next}"));
        lines.extend(first_step(item).map(|command| format!("  holdco {command}")));
    }
    terminal::print(&lines.join("\n"))
}

/// The command with which a person starts on an attention item.
fn first_step(item: &Value) -> Option<String> {
    let with = |command: &str, field: &str| item[field].as_str().map(|name| format!("{command} {name}"));
    match item["kind"].as_str()? {
        "import_paused" => Some("company start".into()),
        "runtime_unusable" => Some("doctor".into()),
        "question" => with("question list", "issueIdentifier"),
        _ => with("approval get", "approvalId")
            .or_else(|| with("run logs", "runId"))
            .or_else(|| with("issue get", "issueIdentifier")),
    }
}
