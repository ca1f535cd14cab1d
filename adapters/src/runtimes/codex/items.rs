//! The things that happen in a Codex turn, as messages.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Message;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Item {
    AgentMessage {
        text: String,
    },
    Reasoning {
        summary: Vec<String>,
        content: Vec<String>,
    },
    CommandExecution {
        id: String,
        command: String,
        status: String,
        aggregated_output: Option<String>,
    },
    FileChange {
        id: String,
        changes: Value,
        status: String,
    },
    McpToolCall {
        id: String,
        server: String,
        tool: String,
        arguments: Value,
        status: String,
        result: Option<Value>,
        error: Option<Value>,
    },
    CollabAgentToolCall {
        id: String,
        tool: String,
        prompt: Option<String>,
        status: String,
        model: Option<String>,
        receiver_thread_ids: Vec<String>,
    },
    WebSearch {
        id: String,
        query: Option<String>,
    },
    SubAgentActivity {
        kind: String,
        agent_path: String,
        agent_thread_id: String,
        model: Option<String>,
    },
    ContextCompaction {},
    #[serde(other)]
    Other,
}

impl Item {
    /// The thread that this item starts, with its model.
    pub fn subagent(&self) -> Option<(&str, &str)> {
        match self {
            Self::SubAgentActivity { agent_thread_id, model, .. } => Some((agent_thread_id, model.as_ref()?)),
            Self::CollabAgentToolCall { receiver_thread_ids, model, .. } => {
                Some((receiver_thread_ids.first()?, model.as_ref()?))
            }
            _ => None,
        }
    }

    pub fn started(self) -> Option<Message> {
        let (id, name, input) = match self {
            Self::CommandExecution { id, command, .. } => (id, "shell".into(), json!({ "command": command })),
            Self::FileChange { id, changes, .. } => (id, "apply_patch".into(), json!({ "changes": changes })),
            Self::McpToolCall { id, server, tool, arguments, .. } => (id, format!("{server}.{tool}"), arguments),
            Self::CollabAgentToolCall { id, tool, prompt, .. } => (id, tool, json!({ "prompt": prompt })),
            Self::WebSearch { id, .. } => (id, "web_search".into(), json!({})),
            _ => return None,
        };
        Some(Message::ToolCall { id, name, input })
    }

    pub fn completed(self) -> Option<Message> {
        let result = |id, output, status: &str| Message::ToolResult { id, output, is_error: status != "completed" };
        Some(match self {
            Self::AgentMessage { text } => Message::Text { text },
            Self::Reasoning { summary, content } => {
                Message::Thinking { text: [summary, content].into_iter().find(|parts| !parts.is_empty())?.join("\n\n") }
            }
            Self::CommandExecution { id, status, aggregated_output, .. } => {
                result(id, aggregated_output.unwrap_or_default(), &status)
            }
            Self::FileChange { id, status, .. } | Self::CollabAgentToolCall { id, status, .. } => {
                result(id, status.clone(), &status)
            }
            Self::McpToolCall { id, status, result: answer, error, .. } => {
                result(id, answer.or(error).unwrap_or_default().to_string(), &status)
            }
            Self::WebSearch { id, query } => result(id, query.unwrap_or_default(), "completed"),
            Self::SubAgentActivity { kind, agent_path, .. } => {
                Message::Status { text: format!("Subagent {agent_path}: {kind}.") }
            }
            Self::ContextCompaction {} => Message::Status { text: "The conversation was compacted.".into() },
            Self::Other => return None,
        })
    }
}
