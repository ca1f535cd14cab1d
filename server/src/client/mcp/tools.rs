//! Which of the API's operations are tools. A tool has its operation's name in snake case, and its schema.
//!
//! Agents pay for their tools on every model call, so theirs are few and show few fields. `api_request` has the rest.

const FIRST_PAGE: &str = r#"{"limit": 50}"#;
const ISSUE_ROW: Fields = &["identifier", "title", "status", "priority", "assigneeAgentId"];
const ISSUE_CHANGED: Fields = &["id", "identifier", "title", "status", "assigneeAgentId", "waitingFor"];

#[rustfmt::skip]
pub const TOOLS: &[Tool] = &[
    agents("get_inbox").showing(&["identifier", "title", "status", "priority", "unresolvedBlockerCount"]),
    everyone("get_heartbeat_context", &[]),
    everyone("list_issues", &["q", "status", "parentId"]).or(FIRST_PAGE).showing(ISSUE_ROW),
    everyone("create_issue", &["title", "description", "assigneeAgentId", "parentId", "blockedByIssueIds"]).showing(ISSUE_CHANGED),
    everyone("update_issue", &["status", "comment", "assigneeAgentId", "blockedByIssueIds"]).showing(ISSUE_CHANGED),
    agents("check_out_issue").or(r#"{"agentId": "me", "expectedStatuses": ["todo", "backlog", "blocked"]}"#).showing(ISSUE_CHANGED),
    everyone("list_comments", &[]).or(FIRST_PAGE).showing(&["id", "authorType", "authorAgentId", "createdAt", "body"]),
    everyone("add_comment", &[]).showing(&["id"]),
    everyone("get_document", &[]).showing(&["key", "title", "latestRevisionId", "body"]),
    everyone("put_document", &["baseRevisionId"]).showing(&["key", "latestRevisionId"]),
    agents("ask_question").showing(&["id", "status"]),
    everyone("list_agents", &[]).showing(&["id", "name", "role", "title", "status", "reportsTo", "capabilities"]),
    everyone("request_approval", &["issueIds"]).showing(&["id", "status"]),

    board("list_companies"),
    board("get_dashboard"),
    board("list_attention"),
    board("get_digest"),
    board("get_issue"),
    board("review_issue").showing(ISSUE_CHANGED),
    board("list_questions"),
    board("accept_question"),
    board("reject_question"),
    board("answer_question"),
    board("list_squads"),
    board("create_squad"),
    board("update_squad"),
    board("start_chat"),
    board("send_chat_message"),
    board("get_chat"),
    board("list_chat_messages").or(FIRST_PAGE).showing(&["authorType", "createdAt", "body", "issueId"]),
    board("list_approvals").or(FIRST_PAGE),
    board("get_approval"),
    board("approve"),
    board("reject"),
    board("request_revision"),
    board("get_agent"),
    board("create_agent"),
    board("update_agent"),
    board("wake_agent"),
    board("pause_agent"),
    board("resume_agent"),
    board("release_agent"),
    board("list_goals"),
    board("create_goal"),
    board("list_projects"),
    board("create_project"),
    board("create_workspace"),
    board("update_workspace"),
    board("list_merge_queue"),
    board("list_merges").or(FIRST_PAGE).showing(&["id", "issueIdentifier", "status", "attempt", "problem", "updatedAt"]),
    board("get_merge"),
    board("retry_merge"),
    board("get_merge_stats"),
    board("get_issue_changes"),
    board("get_issue_diff"),
    board("request_plan").showing(&["id", "identifier", "assigneeAgentId", "workerAgentIds"]),
    board("list_ready_queue").showing(&["identifier", "title", "priority", "waitingFor"]),
    board("list_notes").or(FIRST_PAGE).showing(&["id", "kind", "body", "issueId", "authorAgentId"]),
    board("add_note"),
    board("update_note"),
    board("delete_note"),
    board("list_runs").or(FIRST_PAGE).showing(&["id", "status", "agentName", "issueIdentifier", "createdAt", "error"]),
    board("get_run"),
    board("cancel_run"),
    board("list_runners"),
    board("list_routines"),
    board("create_routine"),
    board("update_routine"),
    board("run_routine"),
    board("list_routine_runs").or(FIRST_PAGE),
    board("preview_schedule"),
    board("list_plugins").showing(&["pluginKey", "displayName", "version", "status"]),
    board("get_plugin_health"),
    board("list_plugin_logs").or(FIRST_PAGE).showing(&["createdAt", "level", "message"]),
    board("get_budget_overview"),
    board("set_budget_policy"),
    board("get_budget_guarantee"),
    board("list_provider_accounts"),
    board("list_costs_by_agent"),
    board("list_activity").or(r#"{"limit": 20}"#),
    board("list_destinations"),
    board("test_destination"),
    board("resume_destination"),
    board("list_members"),
    board("list_inbox").or(FIRST_PAGE),
    board("verify_log"),
    board("list_servers"),
    board("list_skills").showing(&["name", "description"]),
    board("attach_skill").showing(&["name", "skills"]),
    board("list_starters"),
    board("preview_import").showing(&["plan", "envInputs", "warnings", "errors"]),
    board("import_package").showing(&["company", "agents", "warnings"]),
    board("start_imported"),
];

type Fields = &'static [&'static str];

pub struct Tool {
    pub name: &'static str,
    pub is_for_board: bool,
    /// The fields that agents are shown besides the required ones. `None` if it is no tool of theirs.
    pub for_agents: Option<Fields>,
    /// A JSON object of the arguments that may be left out.
    pub defaults: &'static str,
    /// The fields of the reply, or of each of its rows, that are passed on. With none, all are.
    pub shown: Fields,
}

const fn board(name: &'static str) -> Tool {
    Tool { name, is_for_board: true, for_agents: None, defaults: "{}", shown: &[] }
}

const fn everyone(name: &'static str, for_agents: Fields) -> Tool {
    Tool { for_agents: Some(for_agents), ..board(name) }
}

const fn agents(name: &'static str) -> Tool {
    Tool { is_for_board: false, ..everyone(name, &[]) }
}

impl Tool {
    const fn or(self, defaults: &'static str) -> Self {
        Self { defaults, ..self }
    }

    const fn showing(self, shown: Fields) -> Self {
        Self { shown, ..self }
    }
}
