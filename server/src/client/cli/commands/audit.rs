use super::prelude::*;

const BUDGET: Lookup = Lookup::new("budget", "policyId");

pub fn commands() -> Vec<Command> {
    let past = |name, about, path, lookup| {
        get(name, about, path)
            .on(lookup)
            .args([positional("time", "Like 2030-01-31T09:00:00Z").field("asOf")])
            .run(show_past)
    };
    let audit = [
        get("verify", "Check the log's hash chain, and print its head", "/companies/{companyId}/audit/verification")
            .args([option("head", "The head that an earlier check printed")])
            .shows(&["head", "rows"])
            .run(verify),
        get("export", "Save the log as JSON Lines", "/companies/{companyId}/audit/log")
            .args([positional("path", "A new file to write it to").local()])
            .run(Call::download),
        post("erase", "Erase a pasted secret from the company and its log", "/companies/{companyId}/audit/erasures")
            .args([secret("text", "the text")])
            .shows(&["rows", "files of run output=runFiles"])
            .asks_first(),
        past("issue", "Print an issue as it once was", "/issues/{issueId}", &ISSUE),
        past("agent", "Print an agent as it once was", "/agents/{agentId}", &AGENT),
        past("budget", "Print a budget as it once was", "/companies/{companyId}/budgets/policies/{policyId}", &BUDGET),
    ];
    vec![group("audit", "What the activity log can prove", audit)]
}

async fn verify(call: Call) -> Result<()> {
    let verification = call.send(call.request().await?).await?;
    match verification["fault"]["message"].as_str() {
        Some(fault) => Err(Kind::Failed.because(fault)),
        None => call.show(&verification).await,
    }
}

async fn show_past(call: Call) -> Result<()> {
    terminal::print(&terminal::json(&call.send(call.request().await?).await?, true))
}
