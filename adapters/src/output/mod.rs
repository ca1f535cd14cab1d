//! The one way out of a run: all that passes is masked, free of NUL and bounded in size.

mod log;
mod secrets;

use serde_json::Value;
use tokio::sync::mpsc;

pub(crate) use self::log::Log;
pub use self::secrets::Secrets;
use crate::{Failure, Message, Outcome, Stream, Usage};

const MAX_TEXT_BYTES: usize = 256 * 1024;
const MAX_NAME_BYTES: usize = 256;
const MAX_FAILURE_BYTES: usize = 4 * 1024;
const QUEUED_MESSAGES: usize = 32;

pub struct Output {
    secrets: Secrets,
    sender: mpsc::Sender<Message>,
}

impl Output {
    /// The run waits while the channel is full, so read the receiver until `invoke` returns, or drop it.
    pub fn new(secrets: Vec<String>) -> (Self, mpsc::Receiver<Message>) {
        let (sender, receiver) = mpsc::channel(QUEUED_MESSAGES);
        (Self { secrets: Secrets::new(&secrets), sender }, receiver)
    }

    /// Replaces every secret with `***`, and NUL with U+FFFD.
    pub fn mask(&self, text: &str) -> String {
        self.secrets.mask(&without_nul(text))
    }

    pub async fn send(&self, message: Message) {
        self.deliver(self.clean_message(message)).await;
    }

    pub(crate) async fn send_all(&self, messages: Vec<Message>) {
        for message in messages {
            self.send(message).await;
        }
    }

    /// For bytes that arrive in arbitrary pieces.
    pub(crate) fn log(&self, stream: Stream) -> Log<'_> {
        Log::new(self, stream)
    }

    /// The last step of every `invoke`.
    pub(crate) fn conclude(&self, ending: Result<Outcome, Failure>) -> Outcome {
        let mut outcome = ending.unwrap_or_else(Outcome::from);
        if let Some(failure) = &mut outcome.failure {
            failure.message = clip(self.mask(&failure.message), MAX_FAILURE_BYTES);
        }
        outcome.result = outcome.result.map(|result| self.clean_json(result));
        outcome
    }

    async fn deliver(&self, message: Message) {
        // A listener that has gone must not break the run.
        self.sender.send(message).await.ok();
    }

    fn clean_message(&self, message: Message) -> Message {
        // Masking comes first, or a cut could leave half a secret.
        let body = |text: String| clip(self.mask(&text), MAX_TEXT_BYTES);
        let label = |text: String| clip(self.mask(&text), MAX_NAME_BYTES);
        match message {
            Message::Text { text } => Message::Text { text: body(text) },
            Message::Thinking { text } => Message::Thinking { text: body(text) },
            Message::Status { text } => Message::Status { text: body(text) },
            Message::Error { text } => Message::Error { text: body(text) },
            Message::Log { stream, chunk } => Message::Log { stream, chunk: body(chunk) },
            Message::Conversation { id } => Message::Conversation { id: label(id) },
            Message::ToolCall { id, name, input } => {
                Message::ToolCall { id: label(id), name: label(name), input: self.clean_json(input) }
            }
            Message::ToolResult { id, output, is_error } => {
                Message::ToolResult { id: label(id), output: body(output), is_error }
            }
            Message::Usage(usage) => {
                // Not masked: `ANTHROPIC_MODEL` in an agent's env counts as a secret, and `***` has no price.
                let key = |text: &str| clip(without_nul(text), MAX_NAME_BYTES);
                Message::Usage(Usage { provider: key(&usage.provider), model: key(&usage.model), ..usage })
            }
        }
    }

    /// A value that is too large becomes a string holding the start of its JSON text.
    fn clean_json(&self, value: Value) -> Value {
        let masked = self.mask_json(value);
        let text = masked.to_string();
        if text.len() > MAX_TEXT_BYTES { clip(text, MAX_TEXT_BYTES).into() } else { masked }
    }

    fn mask_json(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.mask(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.mask_json(item)).collect(),
            Value::Object(map) => map.into_iter().map(|(key, item)| (self.mask(&key), self.mask_json(item))).collect(),
            Value::Number(number) => {
                let digits = number.to_string();
                let masked = self.mask(&digits);
                if masked == digits { number.into() } else { masked.into() }
            }
            Value::Null | Value::Bool(_) => value,
        }
    }
}

/// PostgreSQL refuses NUL in text.
fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{FFFD}")
}

fn clip(mut text: String, max_bytes: usize) -> String {
    const NOTICE: &str = "… [cut]";
    if text.len() > max_bytes {
        text.truncate(text.floor_char_boundary(max_bytes - NOTICE.len()));
        text.push_str(NOTICE);
        text.shrink_to_fit();
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn output(secret: &str) -> Output {
        Output::new(vec![secret.into()]).0
    }

    #[test]
    fn json_is_masked_in_keys_strings_and_numbers() {
        let input = json!({"k12345678": ["a 12345678\0", 12345678, 7, null]});
        assert_eq!(output("12345678").clean_json(input), json!({"k***": ["a ***\u{FFFD}", "***", 7, null]}));
    }

    #[test]
    fn a_cut_never_exposes_the_start_of_a_secret() {
        let secret = "S".repeat(40);
        let text = format!("{}{secret}{}", "x".repeat(MAX_TEXT_BYTES - 30), "é".repeat(100));
        let Message::Text { text } = output(&secret).clean_message(Message::Text { text }) else { unreachable!() };
        assert!(text.len() <= MAX_TEXT_BYTES && text.ends_with("[cut]") && !text.contains('S'));
    }

    #[test]
    fn large_json_is_cut() {
        let cleaned = output("secret").clean_json(json!({"rows": vec!["row"; MAX_TEXT_BYTES]}));
        assert!(cleaned.as_str().is_some_and(|text| text.len() <= MAX_TEXT_BYTES));
    }

    #[test]
    fn a_model_named_in_the_env_keeps_its_name() {
        let usage = Message::Usage(Usage { model: "claude-sonnet-4-6".into(), ..Usage::default() });
        assert_eq!(output("claude-sonnet-4-6").clean_message(usage.clone()), usage);
    }
}
