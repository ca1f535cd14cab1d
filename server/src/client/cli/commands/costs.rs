use super::prelude::*;
use crate::client::session::ME;

const SUMMARY: Columns = &[
    "cost=costMicros",
    "estimated=estimatedMicros",
    "monthly budget=budgetCents",
    "tokens in=inputTokens",
    "from cache=cachedInputTokens",
    "tokens out=outputTokens",
];
const EVENT: Columns = &["id", "at=occurredAt", "agent=agentId", "model", "cost=costMicros", "basis=costBasis"];

/// A report with a row for each of something.
macro_rules! by {
    ($what:literal, $column:literal) => {
        get(
            concat!("by-", $what),
            concat!("Show the spend of each ", $what),
            concat!("/companies/{companyId}/costs/by-", $what),
        )
        .args(period())
        .shows(&[$column, "cost=costMicros", "tokens in=inputTokens", "tokens out=outputTokens"])
    };
}

pub fn commands() -> Vec<Command> {
    let costs = [
        get("summary", "Show the whole spend", "/companies/{companyId}/costs/summary").args(period()).shows(SUMMARY),
        by!("agent", "agent=agentName"),
        by!("project", "project=projectName"),
        by!("goal", "goal=goalTitle"),
        by!("issue", "issue=identifier"),
        by!("model", "model"),
        by!("day", "day=date"),
        by!("billing-code", "code=billingCode"),
        list("list", "List the ledger's entries", "/companies/{companyId}/cost-events").args(period()).shows(EVENT),
        post("report", "Book a cost", "/companies/{companyId}/cost-events")
            .args([
                positional("amount", "What it cost").field("costCents").dollars(),
                option("provider", "Who was paid").required(),
                option("model", "What for").required(),
                option("agent", "Who spent it").field("agentId").names(&AGENT).or(ME),
                option("issue", "The issue that it was for").field("issueId").names(&ISSUE),
            ])
            .shows(EVENT),
    ];
    vec![group("cost", "What has been spent, and on what", costs)]
}

fn period() -> [Arg; 2] {
    [option("from", "From this date or time [default: all time]"), option("to", "Up to and with this date")]
}
