//! What an agent is told on every run, whatever woke it. Each word here is paid for on each model call.

use crate::domain::prelude::*;

const FOR_A_CEO: &str = include_str!("../../../../skills/ceo.md");

const WITH_THE_CLI: &str = "\
Act through the `holdco` MCP tools or the `holdco` command (see `holdco --help`); both are signed in as you. \
$AGENT_HOME is your own folder, and lasts between runs.
- Finish: `holdco issue update ID --status done --comment TEXT`. Report: `holdco comment add ID TEXT`.
- Delegate, or ask your manager: `holdco issue create TITLE --parent ID --assignee NAME`. You are woken when it closes.";

const WITH_THE_API: &str = "\
Call the REST API at this request's `apiUrl` + `/api`, with its `token` as the bearer token. \
`GET /openapi.json` lists every route.
- Read: `GET /issues/ID/heartbeat-context`, `GET /issues/ID/comments`, `GET /agents/me/inbox-lite`.
- Report: `POST /issues/ID/comments` with `{\"body\"}`. Finish: `PATCH /issues/ID` with `{\"status\": \"done\", \"comment\"}`.
- Delegate: `POST /issues/ID/children` with `{\"title\", \"assigneeAgentId\"}`. You are woken when they close.";

const ALWAYS: &str =
    "Never wait or poll: end your turn, and you will be woken. If you have nothing to add, write nothing.";

pub async fn write(db: &Db, agent: &agent::Model, company: &company::Model, has_cli: bool) -> Result<String> {
    let manager: Option<agent::Model> = db.get_many(company.id, Vec::from_iter(agent.reports_to)).await?.pop();
    let manager = manager.map_or_else(|| "the board".into(), |manager| manager.name);
    let own = agent.instructions.as_deref().filter(|text| !text.trim().is_empty());
    let has_file =
        agent.adapter_config.get("instructionsFilePath").and_then(Value::as_str).is_some_and(|path| !path.is_empty());
    let own = own.or((agent.role == AgentRole::Ceo && !has_file).then_some(FOR_A_CEO));
    let sections = [
        Some(format!("You are {} ({}) at {}, and report to {manager}.", agent.name, position(agent), company.name)),
        own.map(|text| text.trim().into()),
        Some(format!("## How to work\n{}\n{ALWAYS}", if has_cli { WITH_THE_CLI } else { WITH_THE_API })),
    ];
    Ok(sections.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}

pub fn position(agent: &agent::Model) -> String {
    agent.title.clone().unwrap_or_else(|| agent.role.to_string())
}
