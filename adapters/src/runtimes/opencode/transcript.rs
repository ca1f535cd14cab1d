//! Turns OpenCode's events into messages and a verdict. It has no closing event.

use std::{collections::HashMap, time::Duration};

use serde::Deserialize;
use serde_json::Value;

use crate::{Failure, FailureKind, Message, coding::Verdict, provider_error, tokens::Counts};

#[derive(Deserialize)]
pub(super) struct Event {
    #[serde(rename = "sessionID")]
    session_id: String,
    part: Option<Part>,
    error: Option<Error>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Part {
    StepStart {},
    Text {
        text: String,
    },
    Reasoning {
        text: String,
    },
    /// Printed only once the tool has finished.
    Tool {
        tool: String,
        #[serde(rename = "callID")]
        id: String,
        state: ToolState,
    },
    StepFinish {
        reason: String,
        tokens: Tokens,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct ToolState {
    input: Value,
    output: Option<String>,
    error: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Tokens {
    input: u64,
    output: u64,
    reasoning: u64,
    cache: Cache,
}

#[derive(Deserialize)]
struct Cache {
    read: u64,
    write: u64,
}

impl From<Tokens> for Counts {
    fn from(Tokens { input, output, reasoning, cache }: Tokens) -> Self {
        Self([input, cache.read, cache.write, output.saturating_add(reasoning)])
    }
}

#[derive(Deserialize)]
struct Error {
    name: String,
    #[serde(default)]
    data: Details,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Details {
    message: Option<String>,
    status_code: Option<u16>,
    response_body: Option<String>,
    response_headers: HashMap<String, String>,
}

pub(super) struct Transcript<'a> {
    pub session: Option<String>,
    pub had_subagent: bool,
    pub verdict: Verdict,
    is_resumed: bool,
    provider: &'a str,
    model: &'a str,
    summary: String,
}

impl<'a> Transcript<'a> {
    pub fn new(is_resumed: bool, provider: &'a str, model: &'a str) -> Self {
        let (verdict, summary) = Default::default();
        Self { session: None, had_subagent: false, verdict, is_resumed, provider, model, summary }
    }

    pub fn translate(&mut self, Event { session_id, part, error }: Event) -> Vec<Message> {
        let mut messages = Vec::new();
        if self.verdict.begin() {
            self.session = Some(session_id.clone());
            messages.push(Message::Conversation { id: session_id });
        }
        if let Some(error) = error {
            let failure = self.failure(error);
            messages.push(Message::Error { text: failure.message.clone() });
            self.verdict = Verdict::Failed(failure);
        }
        match part {
            // An error before it, such as an overflow that was compacted away, has been overcome.
            Some(Part::StepStart {}) => self.verdict = Verdict::Unfinished,
            Some(Part::Text { text }) => {
                self.summary.clone_from(&text);
                messages.push(Message::Text { text });
            }
            Some(Part::Reasoning { text }) => messages.push(Message::Thinking { text }),
            Some(Part::Tool { tool, id, state: ToolState { input, output, error } }) => {
                self.had_subagent |= tool == "task";
                messages.push(Message::ToolCall { id: id.clone(), name: tool, input });
                let is_error = error.is_some();
                messages.push(Message::ToolResult { id, output: error.or(output).unwrap_or_default(), is_error });
            }
            Some(Part::StepFinish { reason, tokens }) => {
                if reason != "tool-calls" && matches!(self.verdict, Verdict::Unfinished) {
                    self.verdict = Verdict::done(&self.summary);
                }
                messages.extend(Counts::from(tokens).report(self.provider, self.model));
            }
            Some(Part::Other) | None => {}
        }
        messages
    }

    fn failure(&self, Error { name, data }: Error) -> Failure {
        let message = data.message.unwrap_or_else(|| name.clone());
        let kind = match name.as_str() {
            "ProviderAuthError" => FailureKind::Authentication,
            "ContextOverflowError" => FailureKind::ConversationTooLarge,
            "APIError" => {
                let body = data.response_body.as_ref().unwrap_or(&message);
                let refusal = provider_error::classify(data.status_code, body, self.is_resumed);
                let seconds = data.response_headers.get("retry-after").and_then(|seconds| seconds.parse().ok());
                let retry_after = seconds.map(Duration::from_secs).or(refusal.retry_after);
                return Failure { kind: refusal.kind, message, retry_after };
            }
            _ => FailureKind::Failed,
        };
        Failure::new(kind, message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtimes::damaged_streams::{check, recordings};

    #[test]
    fn fuzz_damaged_events_give_usage_that_can_be_booked() {
        check(&recordings("opencode"), |events: Vec<Event>| {
            let mut transcript = Transcript::new(false, "provider", "model");
            events.into_iter().flat_map(|event| transcript.translate(event)).collect()
        });
    }
}
