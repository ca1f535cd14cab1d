//! Turns Claude Code's events into messages and a verdict.

use std::collections::BTreeMap;

use serde_json::json;

use super::{
    events::{Allowance, ApiEvent, Block, Closing, Content, Event, ModelMessage, System, Tokens},
    meter::Meter,
};
use crate::{Failure, FailureKind, Message, coding::Verdict, provider_error};

#[derive(Default)]
pub(super) struct Transcript {
    is_resumed: bool,
    conversation_id: Option<String>,
    meter: Meter,
    /// The error code of the latest model call, if it failed.
    call_error: Option<String>,
    allowance: Option<Allowance>,
    closing: Option<Closing>,
}

impl Transcript {
    pub fn new(is_resumed: bool) -> Self {
        Self { is_resumed, ..Self::default() }
    }

    pub fn translate(&mut self, event: Event) -> Vec<Message> {
        match event {
            // An unknown conversation fails before this event, so this id is good, unlike the one in a `result`.
            Event::System(System::Init { session_id }) if self.conversation_id.as_ref() != Some(&session_id) => {
                self.conversation_id = Some(session_id.clone());
                vec![Message::Conversation { id: session_id }]
            }
            Event::System(System::ApiRetry { attempt, error }) => {
                vec![Message::Status { text: format!("A model call failed ({error}). Retry {attempt} follows.") }]
            }
            Event::Stream { event, parent_tool_use_id: None } => Vec::from_iter(match event {
                ApiEvent::MessageStart { message } => self.meter.stream_started(&message),
                ApiEvent::MessageDelta { usage } => self.meter.stream_ended(&usage),
                ApiEvent::Other => None,
            }),
            Event::Assistant { message, error } => self.model_spoke(message, error),
            Event::User { message } => match message.content {
                Content::Blocks(blocks) => blocks.into_iter().filter_map(tool_result).collect(),
                Content::Text(_) => Vec::new(),
            },
            Event::Allowance { rate_limit_info } => {
                self.allowance = Some(rate_limit_info);
                Vec::new()
            }
            Event::Result(closing) => self.close(closing),
            Event::System(_) | Event::Stream { .. } | Event::Other => Vec::new(),
        }
    }

    /// What is known of a call that was still streaming when the process ended.
    pub fn unfinished_call(&mut self) -> Option<Message> {
        self.meter.stream_ended(&Tokens::default())
    }

    pub fn verdict(&self) -> Verdict {
        match &self.closing {
            None => Verdict::Unfinished,
            Some(closing) if closing.startup_failure_reason.as_deref() == Some("resume_target_not_found") => {
                Verdict::NotStarted
            }
            Some(closing) if closing.is_error || closing.subtype != "success" => Verdict::Failed(self.failure(closing)),
            Some(closing) => Verdict::Done(json!({
                "summary": closing.result,
                "turns": closing.num_turns,
                "permissionDenials": closing.permission_denials.len(),
            })),
        }
    }

    fn model_spoke(&mut self, message: ModelMessage, error: Option<String>) -> Vec<Message> {
        let usage = self.meter.block_arrived(&message);
        self.call_error = error;
        let blocks = message.content.into_iter().filter_map(|block| match block {
            Block::Text { text } if self.call_error.is_some() => Some(Message::Error { text }),
            Block::Text { text } => Some(Message::Text { text }),
            Block::Thinking { thinking } if !thinking.is_empty() => Some(Message::Thinking { text: thinking }),
            Block::ToolUse { id, name, input } => Some(Message::ToolCall { id, name, input }),
            _ => None,
        });
        blocks.chain(usage).collect()
    }

    fn close(&mut self, closing: Closing) -> Vec<Message> {
        let is_first_of_conversation = !self.is_resumed && self.closing.is_none();
        let usages = self.meter.settle(match &closing.model_usage_since_last_result {
            Some(totals) => totals,
            // Older versions have only the running total, which is of use only while it covers nothing earlier.
            None if is_first_of_conversation => &closing.model_usage,
            None => const { &BTreeMap::new() },
        });
        self.closing = Some(closing);
        usages
    }

    fn failure(&self, closing: &Closing) -> Failure {
        let message = explanation(closing);
        let spent = self.allowance.as_ref().filter(|allowance| allowance.status == "rejected");
        let kind = match (closing.subtype.as_str(), self.call_error.as_deref(), closing.terminal_reason.as_deref()) {
            ("error_max_budget_usd", ..) => FailureKind::BudgetReached,
            ("error_max_turns", ..) => FailureKind::TurnLimit,
            (_, Some("authentication_failed"), _) => FailureKind::Authentication,
            (_, Some("billing_error"), _) => FailureKind::OutOfCredit,
            (_, Some("rate_limit"), _) if spent.is_some() => {
                let retry_after = spent.and_then(|spent| spent.resets_at).and_then(provider_error::time_until);
                return Failure { retry_after, ..Failure::new(FailureKind::QuotaSpent, message) };
            }
            (_, Some("rate_limit"), _) => FailureKind::RateLimit,
            (.., Some("prompt_too_long" | "blocking_limit")) => FailureKind::ConversationTooLarge,
            (.., Some("image_error")) => FailureKind::ConversationPoisoned,
            // Only after a failed call is the result the provider's error, and not the model's words.
            (_, Some(_), _) | (.., Some("api_error")) => {
                return provider_error::classify(closing.api_error_status, &message, self.is_resumed);
            }
            _ => FailureKind::Failed,
        };
        Failure::new(kind, message)
    }
}

fn explanation(closing: &Closing) -> String {
    match &closing.result {
        _ if !closing.errors.is_empty() => closing.errors.join("\n"),
        Some(text) if !text.is_empty() => text.clone(),
        _ => format!("Claude Code reported an error ({}).", closing.subtype),
    }
}

fn tool_result(block: Block) -> Option<Message> {
    let Block::ToolResult { tool_use_id, content, is_error } = block else { return None };
    let output = content.map(plain_text).unwrap_or_default();
    Some(Message::ToolResult { id: tool_use_id, output, is_error: is_error.unwrap_or(false) })
}

fn plain_text(content: Content) -> String {
    let text_of = |block| if let Block::Text { text } = block { text } else { "[not text]".into() };
    match content {
        Content::Text(text) => text,
        Content::Blocks(blocks) => blocks.into_iter().map(text_of).collect::<Vec<_>>().join("\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtimes::damaged_streams::{check, recordings};

    #[test]
    fn fuzz_damaged_events_give_usage_that_can_be_booked() {
        check(&recordings("claude"), |events: Vec<Event>| {
            let mut transcript = Transcript::new(false);
            let mut messages: Vec<_> = events.into_iter().flat_map(|event| transcript.translate(event)).collect();
            messages.extend(transcript.unfinished_call());
            transcript.verdict();
            messages
        });
    }
}
