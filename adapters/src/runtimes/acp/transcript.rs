//! Turns an ACP agent's updates into messages, and answers its requests for permission.

use std::collections::HashMap;

use agent_client_protocol_schema::v1::{
    CLIENT_METHOD_NAMES as METHODS, ContentBlock, PermissionOptionKind, RequestPermissionOutcome,
    RequestPermissionRequest, RequestPermissionResponse, SelectedPermissionOutcome, SessionNotification, SessionUpdate,
    ToolCall, ToolCallContent, ToolCallId, ToolCallStatus, Usage,
};
use serde_json::{Value, json};

use crate::{Message, cli::Listener, prose::Prose, tokens::Counts};

pub(super) struct Transcript {
    /// Updates before the prompt repeat the history of a loaded session.
    pub is_prompted: bool,
    pub prose: Prose,
    /// The sum of the `token_usage` updates, if there were any.
    pub tokens: Option<Counts>,
    allows_tools: bool,
    /// The calls that have not ended, each with whether it has been reported.
    calls: HashMap<ToolCallId, (ToolCall, bool)>,
}

impl Transcript {
    pub fn new(allows_tools: bool) -> Self {
        Self { is_prompted: false, prose: Prose::default(), tokens: None, allows_tools, calls: HashMap::new() }
    }

    fn translate(&mut self, update: SessionUpdate) -> Vec<Message> {
        match update {
            SessionUpdate::AgentMessageChunk(chunk) => Vec::from_iter(self.prose.add(text(&chunk.content), false)),
            SessionUpdate::AgentThoughtChunk(chunk) => Vec::from_iter(self.prose.add(text(&chunk.content), true)),
            SessionUpdate::ToolCall(call) => {
                let known = self.calls.remove(&call.tool_call_id);
                self.advance(call, known.is_some_and(|(_, is_reported)| is_reported))
            }
            SessionUpdate::ToolCallUpdate(update) => {
                let known = self.calls.remove(&update.tool_call_id);
                let (mut call, is_reported) = known.unwrap_or((ToolCall::new(update.tool_call_id, "tool"), false));
                call.update(update.fields);
                self.advance(call, is_reported)
            }
            SessionUpdate::TokenUsage(call) => {
                self.tokens = Some(self.tokens.unwrap_or_default().plus(counts(call.usage)));
                Vec::new()
            }
            _ => Vec::new(),
        }
    }

    /// A call is reported once it is under way, because the input of a pending one may still be arriving.
    fn advance(&mut self, call: ToolCall, was_reported: bool) -> Vec<Message> {
        let id = call.tool_call_id.to_string();
        let mut messages = Vec::from_iter(self.prose.finish());
        let is_under_way = call.status != ToolCallStatus::Pending;
        if is_under_way && !was_reported {
            let name = call.name.clone().unwrap_or_else(|| json!(call.kind).as_str().unwrap_or("tool").into());
            let input = call.raw_input.clone().unwrap_or_else(|| json!({ "title": call.title }));
            messages.push(Message::ToolCall { id: id.clone(), name, input });
        }
        if matches!(call.status, ToolCallStatus::Completed | ToolCallStatus::Failed) {
            let is_error = call.status == ToolCallStatus::Failed;
            messages.push(Message::ToolResult { id, output: output(&call), is_error });
        } else {
            self.calls.insert(call.tool_call_id.clone(), (call, was_reported || is_under_way));
        }
        messages
    }
}

impl Listener for Transcript {
    fn notified(&mut self, method: &str, params: Value) -> Vec<Message> {
        if !self.is_prompted || method != METHODS.session_update {
            return Vec::new();
        }
        serde_json::from_value(params)
            .map(|notice: SessionNotification| self.translate(notice.update))
            .unwrap_or_default()
    }

    fn asked(&mut self, method: &str, params: Value) -> Option<Value> {
        let request: RequestPermissionRequest =
            serde_json::from_value(params).ok().filter(|_| method == METHODS.session_request_permission)?;
        // "Always" could be saved in the user's own settings, so it is the last choice.
        let wanted: &[PermissionOptionKind] = match self.allows_tools {
            true => &[PermissionOptionKind::AllowOnce, PermissionOptionKind::AllowAlways],
            false => &[PermissionOptionKind::RejectOnce],
        };
        let outcome = match wanted.iter().find_map(|kind| request.options.iter().find(|option| option.kind == *kind)) {
            Some(option) => {
                RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(option.option_id.clone()))
            }
            None => RequestPermissionOutcome::Cancelled,
        };
        Some(json!(RequestPermissionResponse::new(outcome)))
    }
}

/// Agents differ in which counts overlap. Their total shows it, and is the only one that they must give.
pub(super) fn counts(usage: Usage) -> Counts {
    let [read, written, thought, output_tokens] =
        [usage.cached_read_tokens, usage.cached_write_tokens, usage.thought_tokens, usage.output_tokens]
            .map(Option::unwrap_or_default);
    let beyond_output = usage.total_tokens.saturating_sub(output_tokens);
    let input_tokens = usage.input_tokens.unwrap_or(beyond_output);
    let beyond_the_two = beyond_output.saturating_sub(input_tokens);
    let output = |rest: u64| output_tokens.saturating_add(thought.min(rest));
    match beyond_the_two.checked_sub(read.saturating_add(written)) {
        Some(rest) => Counts([input_tokens, read, written, output(rest)]),
        None => Counts::with_cache_in_input([input_tokens, read, written, output(beyond_the_two)]),
    }
}

fn text(block: &ContentBlock) -> &str {
    if let ContentBlock::Text(block) = block { &block.text } else { "[not text]" }
}

fn output(call: &ToolCall) -> String {
    let describe = |content: &ToolCallContent| match content {
        ToolCallContent::Content(content) => text(&content.content).to_owned(),
        other => json!(other).to_string(),
    };
    match (&call.content[..], &call.raw_output) {
        ([], Some(raw)) => raw.as_str().map_or_else(|| raw.to_string(), String::from),
        (contents, _) => contents.iter().map(describe).collect::<Vec<_>>().join("\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        jsonrpc::Incoming,
        runtimes::damaged_streams::{check, recordings},
    };

    #[test]
    fn fuzz_damaged_events_give_usage_that_can_be_booked() {
        check(&recordings("acp"), |lines: Vec<Incoming>| {
            let mut transcript = Transcript { is_prompted: true, ..Transcript::new(true) };
            let mut messages = Vec::new();
            for Incoming { method, params, result, .. } in lines {
                let method = method.unwrap_or_default();
                transcript.asked(&method, params.clone());
                messages.extend(transcript.notified(&method, params));
                let total = serde_json::from_value::<Usage>(result["usage"].clone()).map(counts);
                messages.extend(total.unwrap_or_default().report("provider", "model"));
            }
            messages.extend(transcript.tokens.unwrap_or_default().report("provider", "model"));
            messages
        });
    }
}
