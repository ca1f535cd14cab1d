//! The parts of Claude Code's `stream-json` output that are used. Unknown kinds and fields are passed over.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Event {
    System(System),
    Assistant {
        message: ModelMessage,
        /// Set when the message stands in for a call that failed.
        error: Option<String>,
    },
    User {
        message: UserMessage,
    },
    #[serde(rename = "stream_event")]
    Stream {
        event: ApiEvent,
        /// Set for a subagent.
        parent_tool_use_id: Option<String>,
    },
    /// The state of a subscription's allowance.
    #[serde(rename = "rate_limit_event")]
    Allowance {
        rate_limit_info: Allowance,
    },
    Result(Closing),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub(super) enum System {
    Init {
        session_id: String,
    },
    ApiRetry {
        attempt: u32,
        error: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum ApiEvent {
    MessageStart {
        message: ModelMessage,
    },
    MessageDelta {
        usage: Tokens,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub(super) struct ModelMessage {
    pub id: String,
    pub model: String,
    #[serde(default)]
    pub content: Vec<Block>,
    #[serde(default)]
    pub usage: Tokens,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Allowance {
    pub status: String,
    /// In seconds since 1970.
    pub resets_at: Option<u64>,
}

#[derive(Deserialize)]
pub(super) struct UserMessage {
    pub content: Content,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
    },
    ToolUse {
        id: String,
        name: String,
        input: Value,
    },
    ToolResult {
        tool_use_id: String,
        content: Option<Content>,
        is_error: Option<bool>,
    },
    #[serde(other)]
    Other,
}

/// The API writes these in snake case, and the closing totals in camel case.
#[derive(Default, Deserialize)]
pub(super) struct Tokens {
    #[serde(alias = "inputTokens")]
    pub input_tokens: Option<u64>,
    #[serde(alias = "cacheReadInputTokens")]
    pub cache_read_input_tokens: Option<u64>,
    #[serde(alias = "cacheCreationInputTokens")]
    pub cache_creation_input_tokens: Option<u64>,
    #[serde(alias = "outputTokens")]
    pub output_tokens: Option<u64>,
}

#[derive(Deserialize)]
pub(super) struct ModelTotal {
    #[serde(flatten)]
    pub tokens: Tokens,
    #[serde(rename = "canonicalModel")]
    pub canonical_model: Option<String>,
}

/// The `result` event.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Closing {
    /// Says `success` even after an API error.
    pub subtype: String,
    pub is_error: bool,
    pub terminal_reason: Option<String>,
    pub startup_failure_reason: Option<String>,
    pub api_error_status: Option<u16>,
    pub result: Option<String>,
    pub errors: Vec<String>,
    pub num_turns: u64,
    pub permission_denials: Vec<Value>,
    /// Includes the earlier runs of a resumed conversation.
    #[serde(rename = "modelUsage")]
    pub model_usage: BTreeMap<String, ModelTotal>,
    pub model_usage_since_last_result: Option<BTreeMap<String, ModelTotal>>,
}
