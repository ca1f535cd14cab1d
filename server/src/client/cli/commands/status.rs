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
        lines.extend(item["approvalId"].as_str().map(|id| format!("  holdco approval get {id}")));
    }
    terminal::print(&lines.join("\n"))
}
