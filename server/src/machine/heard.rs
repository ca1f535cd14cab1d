//! The ends of a run's output, which its record keeps.

use holdco_adapters::{Message, Stream};
use serde::{Deserialize, Serialize};

const REPLY_BYTES: usize = 500_000;
const STDOUT_EXCERPT_BYTES: usize = 8 << 10;
const STDERR_EXCERPT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Heard {
    pub stdout_excerpt: String,
    pub stderr_excerpt: String,
    /// For a chat's run: what the model said, and what the command printed.
    pub said: String,
    pub printed: String,
}

impl Heard {
    pub fn note(&mut self, message: &Message, is_chat: bool) {
        match message {
            Message::Text { text } if is_chat => keep_start(&mut self.said, &format!("{text}\n\n")),
            Message::Log { stream: Stream::Stdout, chunk } if is_chat => keep_start(&mut self.printed, chunk),
            _ => {}
        }
        match message {
            Message::Log { stream: Stream::Stdout, chunk: text } | Message::Text { text } => {
                keep_end(&mut self.stdout_excerpt, text, STDOUT_EXCERPT_BYTES)
            }
            Message::Log { stream: Stream::Stderr, chunk: text } | Message::Error { text } => {
                keep_end(&mut self.stderr_excerpt, text, STDERR_EXCERPT_BYTES)
            }
            _ => {}
        }
    }
}

fn keep_start(reply: &mut String, text: &str) {
    reply.push_str(&text[..text.floor_char_boundary(REPLY_BYTES.saturating_sub(reply.len()))]);
}

fn keep_end(excerpt: &mut String, text: &str, max_bytes: usize) {
    excerpt.push_str(text);
    excerpt.drain(..excerpt.ceil_char_boundary(excerpt.len().saturating_sub(max_bytes)));
}
