//! Joins streamed pieces of text into whole messages, in which a secret can be found and masked.

use crate::Message;

/// Well beyond what a message keeps.
const MAX_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Prose {
    open: String,
    is_thinking: bool,
    /// The latest whole text that was not thinking.
    pub latest: String,
}

impl Prose {
    /// Returns the message before, if this piece starts one of the other kind.
    pub fn add(&mut self, piece: &str, is_thinking: bool) -> Option<Message> {
        let finished = if is_thinking == self.is_thinking { None } else { self.finish() };
        self.is_thinking = is_thinking;
        if self.open.len() < MAX_BYTES {
            self.open.push_str(piece);
        }
        finished
    }

    pub fn finish(&mut self) -> Option<Message> {
        let text = Some(std::mem::take(&mut self.open)).filter(|text| !text.trim().is_empty())?;
        if self.is_thinking {
            return Some(Message::Thinking { text });
        }
        self.latest.clone_from(&text);
        Some(Message::Text { text })
    }
}
