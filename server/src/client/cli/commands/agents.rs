use holdco_entities::{AgentRole, ContextMode};

use super::prelude::*;

const KEY: Lookup = Lookup::new("key", "keyId");
const ROW: Columns =
    &["name", "status", "role", "manager=reportsTo", "spent=spentMonthlyCents", "does=capabilities|title"];
const CHANGED: Columns = &["name", "status", "role", "adapter=adapterType", "id"];
const WHOLE: Columns = &[
    "name",
    "status",
    "paused for=pauseReason",
    "held=holds.reason",
    "role",
    "title",
    "managers=chainOfCommand.name",
    "spent=spentMonthlyCents",
    "budget=budgetMonthlyCents",
    "last run=lastHeartbeatAt",
    "skills",
    "id",
    "adapter=adapterType",
    "config=adapterConfig",
    "fallback",
    "runner=runnerId",
    "pool=runnerPool",
    "capabilities",
    "instructions",
];

pub fn commands() -> Vec<Command> {
    let act = |name, about, path| post(name, about, path).on(&AGENT).shows(CHANGED);
    let keys = [
        get("list", "List an agent's keys", "/agents/{agentId}/keys").on(&AGENT).shows(&[
            "id",
            "name",
            "created=createdAt",
            "revoked=revokedAt",
        ]),
        post("create", "Print a new key, which is shown only once", "/agents/{agentId}/keys")
            .on(&AGENT)
            .args([option("name", "What it is for").or("CLI")])
            .shows_text("token"),
        delete("revoke", "Revoke a key", "/agents/{agentId}/keys/{keyId}").on(&AGENT).on(&KEY),
    ];
    let agents = [
        list("list", "List the agents", "/companies/{companyId}/agents")
            .args([switch("include-terminated", "Also those that were terminated")])
            .shows(ROW),
        get("get", "Show an agent", "/agents/{agentId}").on(&AGENT).shows(WHOLE),
        post("create", "Create an agent, as the board", "/companies/{companyId}/agents")
            .args([positional("name", "Its name")])
            .args(fields())
            .shows(CHANGED),
        post("hire", "Propose an agent to the board", "/companies/{companyId}/agent-hires")
            .args([positional("name", "Its name")])
            .args([option("issue", "The issues that call for it").field("sourceIssueIds").names(&ISSUE).many()])
            .args(fields())
            .shows(&["name=agent.name", "status=agent.status", "approval=approval.id"]),
        patch("update", "Change an agent", "/agents/{agentId}")
            .on(&AGENT)
            .args([option("name", "A new name")])
            .args(fields())
            .shows(CHANGED),
        post("wake", "Run an agent now", "/agents/{agentId}/wakeup")
            .on(&AGENT)
            .args([
                option("reason", "What it is told"),
                option("issue", "The issue to work on").field("payload.issueId").names(&ISSUE),
                switch("fresh", "Start a new conversation").field("forceFreshSession"),
            ])
            .shows(&["run=id", "status", "waiting=waitingFor.message|message"]),
        act("pause", "Stop an agent's runs, and start no more", "/agents/{agentId}/pause"),
        act("resume", "Let a paused agent work again", "/agents/{agentId}/resume"),
        act("release", "Lift the hold on an agent's provider account or CLI", "/agents/{agentId}/release"),
        act("terminate", "End an agent for good", "/agents/{agentId}/terminate").asks_first(),
        delete("delete", "Delete an agent", "/agents/{agentId}").on(&AGENT).asks_first(),
        get("adapters", "List the ways to run an agent", "/adapters").shows(&["type", "description"]),
        group("key", "Keys for an agent that runs elsewhere", keys),
    ];
    vec![group("agent", "List, hire, change, wake and pause agents", agents)]
}

fn fields() -> Vec<Arg> {
    vec![
        option("role", "Its role").one_of::<AgentRole>(),
        option("title", "Its job title").or_none(),
        option("reports-to", "Its manager").names(&AGENT).or_none(),
        option("capabilities", "What colleagues read when they choose an assignee").long_text(),
        option("instructions", "What it is told on every run").long_text(),
        option("skill", "All its skills").field("skills").many().or_none(),
        option("adapter", "How it runs; see `holdco agent adapters`").field("adapterType"),
        option("config", "The adapter's settings, merged into those that it has").field("adapterConfig").json(),
        option("model", "The adapter's model").field("adapterConfig.model"),
        option("fallback", "Its adapterType and adapterConfig for when its own fail").json().or_none(),
        option("runner", "The runner that it runs on").field("runnerId").names(&RUNNER).or_none(),
        option("pool", "The label of the runners that it runs on").field("runnerPool").or_none(),
        option("budget", "Its limit for a month").field("budgetMonthlyCents").dollars(),
        super::routines::working_hours(),
        option("context", "How much of an issue its prompt holds").field("contextMode").one_of::<ContextMode>(),
    ]
}
