use holdco_entities::BudgetWindow;

use super::prelude::*;

const POLICY: Lookup = Lookup::new("budget", "policyId");
const ROW: Columns =
    &["id", "scope=scopeType", "of=scopeName", "window=windowKind", "limit=amountText", "spent=observedText", "status"];

pub fn commands() -> Vec<Command> {
    let budgets = [
        get("list", "List the limits, and how much of each is spent", "/companies/{companyId}/budgets/overview")
            .run(show),
        post(
            "set",
            "Set a limit for the company, an agent, a project or an issue",
            "/companies/{companyId}/budgets/policies",
        )
        .args([
            positional("amount", "The limit in dollars").dollars().optional(),
            option("tokens", "A limit in tokens instead").local(),
            option("runs", "A limit in runs instead").local(),
            option("agent", "Limit this agent").local(),
            option("project", "Limit this project").local(),
            option("issue", "Limit this issue").local(),
            option("window", "What it is counted over").field("windowKind").one_of::<BudgetWindow>(),
            option("hours", "The length of a rolling window").field("windowHours").number(),
            option("warn-percent", "When to warn").number(),
            option("hard-stop", "Whether work stops at the limit").field("hardStopEnabled").boolean(),
        ])
        .shows(ROW)
        .run(set),
        delete("remove", "Remove a limit", "/companies/{companyId}/budgets/policies/{policyId}").on(&POLICY),
        get("guarantee", "Show how firmly budgets hold an agent", "/agents/{agentId}/budget-guarantee").on(&AGENT),
    ];
    vec![group("budget", "The limits at which work stops", budgets)]
}

async fn show(call: Call) -> Result<()> {
    let overview = call.send(call.request().await?).await?;
    call.show_as(View::Fields(ROW), if call.common.json { &overview } else { &overview["policies"] }).await
}

async fn set(call: Call) -> Result<()> {
    let (session, mut request) = (call.session()?, call.request().await?);
    let (scope, id) = match (call.text("agent"), call.text("project"), call.text("issue")) {
        (None, None, None) => (COMPANY.noun, session.company().await?.to_owned()),
        (Some(agent), None, None) => (AGENT.noun, session.id(&AGENT, agent).await?),
        (None, Some(project), None) => (PROJECT.noun, session.id(&PROJECT, project).await?),
        (None, None, Some(issue)) => (ISSUE.noun, session.id(&ISSUE, issue).await?),
        _ => return Err(Kind::Invalid.because("A limit is for one agent, project or issue.")),
    };
    let counts: Vec<_> = ["tokens", "runs"].into_iter().filter_map(|name| Some((name, call.text(name)?))).collect();
    match (request.body["amount"].is_null(), counts.as_slice()) {
        (false, []) => {}
        (true, [(metric, count)]) => {
            let count: u64 =
                count.parse().map_err(|_| Kind::Invalid.because(format!("--{metric} must be a whole number.")))?;
            request.body["metric"] = (*metric).into();
            request.body["amount"] = count.into();
        }
        _ => return Err(Kind::Invalid.because("Give one limit: dollars, --tokens or --runs.")),
    }
    request.body["scopeType"] = scope.into();
    request.body["scopeId"] = id.into();
    call.show(&call.send(request).await?).await
}
