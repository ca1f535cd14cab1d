//! The most tokens that a request's input can come to, found without a tokenizer.
//!
//! No token is shorter than a byte, so text is at most its length. What the provider fetches, decodes or remembers has
//! no such limit, and only the model's context window bounds it.

use super::endpoint::Dialect;
use crate::domain::prelude::*;

/// For what a provider adds by itself, such as its instructions on tools and the schemas of built-in ones.
const HIDDEN_PROMPT: i64 = 6000;
/// Providers scale an image down, so it has a greatest size in tokens whatever its size in bytes.
const IMAGE: i64 = 8000;
const IMAGE_AT_OPENAI: i64 = 50_000;

/// Fields that bring in input which the provider has kept.
#[rustfmt::skip]
const REMEMBERED: [&str; 8] = [
    "previous_response_id", "conversation", "prompt", "container",
    "cachedContent", "cached_content", "continuationToken", "continuation_token",
];
/// Only what is reached through these is a part of the prompt. A tool's arguments may look like one, and are text.
#[rustfmt::skip]
const HOLDS_PARTS: [&str; 11] = [
    "messages", "system", "input", "contents", "systemInstruction", "system_instruction",
    "content", "output", "parts", "functionResponse", "function_response",
];

#[derive(Debug, Default, PartialEq)]
pub struct Prompt {
    /// `None` if only the context window bounds it.
    pub most_tokens: Option<i64>,
    pub may_have_audio: bool,
    pub asks_for_long_cache: bool,
}

#[derive(Default)]
struct Survey {
    images: i64,
    image_bytes: usize,
    is_opaque: bool,
}

pub fn measure(dialect: Dialect, body: &Value, body_bytes: usize) -> Prompt {
    let mut survey = Survey { is_opaque: REMEMBERED.iter().any(|name| !body[name].is_null()), ..Survey::default() };
    HOLDS_PARTS.iter().for_each(|name| survey.visit(&body[name]));
    let image = if matches!(dialect, Dialect::Responses | Dialect::Chat) { IMAGE_AT_OPENAI } else { IMAGE };
    let tokens = (body_bytes - survey.image_bytes) as i64 + survey.images * image + HIDDEN_PROMPT;
    Prompt {
        most_tokens: (!survey.is_opaque).then_some(tokens),
        may_have_audio: survey.is_opaque,
        asks_for_long_cache: has_long_ttl(body),
    }
}

impl Survey {
    fn visit(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.visit(item)),
            Value::Object(_) => {
                self.note(value);
                HOLDS_PARTS.iter().filter(|name| **name != "input").for_each(|name| self.visit(&value[name]));
            }
            _ => {}
        }
    }

    fn note(&mut self, part: &Value) {
        match part["type"].as_str() {
            Some("image") => self.image(&part["source"]["data"]),
            Some("input_image" | "computer_screenshot") => self.image(&part["image_url"]),
            Some("image_url") => self.image(&part["image_url"]["url"]),
            Some("image_generation_call") => self.image(&part["result"]),
            Some("document") if part["source"]["type"] == "text" => {}
            Some("reasoning") if part["encrypted_content"].is_string() || part["id"].is_null() => {}
            Some(
                "document" | "file" | "input_file" | "input_audio" | "input_video" | "video_url" | "container_upload"
                | "item_reference" | "reasoning",
            ) => self.is_opaque = true,
            Some(_) => {}
            // An item may be a reference by its id alone, and a message may refer to audio that the model made.
            None if part
                .as_object()
                .is_some_and(|fields| fields.iter().all(|(name, value)| name == "id" || value.is_null())) =>
            {
                self.is_opaque |= !part["id"].is_null();
            }
            None => self.is_opaque |= !part["audio"].is_null(),
        }
        // Gemini's parts have no type.
        self.is_opaque |= !part["fileData"].is_null() || !part["file_data"].is_null();
        for blob in [&part["inlineData"], &part["inline_data"]].into_iter().filter(|blob| !blob.is_null()) {
            match blob["mimeType"].as_str().or(blob["mime_type"].as_str()) {
                Some(kind) if kind.starts_with("image/") => self.image(&blob["data"]),
                _ => self.is_opaque = true,
            }
        }
    }

    fn image(&mut self, data: &Value) {
        self.images += 1;
        self.image_bytes += data.as_str().map_or(0, str::len);
    }
}

fn has_long_ttl(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_long_ttl),
        Value::Object(fields) => {
            value["ttl"].as_str().is_some_and(|ttl| !matches!(ttl, "5m" | "30m")) || fields.values().any(has_long_ttl)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{Dialect::*, *};

    fn most(dialect: Dialect, body: Value) -> Option<i64> {
        measure(dialect, &body, body.to_string().len()).most_tokens
    }

    fn message(part: Value) -> Value {
        json!({ "messages": [{ "role": "user", "content": [{ "type": "tool_result", "content": [part] }] }] })
    }

    #[test]
    fn what_the_provider_fetches_or_remembers_has_no_bound_of_its_own() {
        let part = |part: Value| json!({ "contents": [{ "parts": [part] }] });
        for (dialect, body) in [
            (Messages, message(json!({ "type": "document", "source": { "type": "url", "url": "u" } }))),
            (Messages, message(json!({ "type": "document", "source": { "type": "base64", "data": "JVBERi0=" } }))),
            (Responses, json!({ "previous_response_id": "resp_1" })),
            (Responses, json!({ "input": [{ "id": "msg_1" }] })),
            (Responses, json!({ "input": [{ "type": "reasoning", "id": "rs_1" }] })),
            (Responses, json!({ "input": [{ "content": [{ "type": "input_file", "file_id": "f" }] }] })),
            (Chat, message(json!({ "type": "file", "file": { "file_id": "f" } }))),
            (Gemini, json!({ "cached_content": "cachedContents/1" })),
            (Gemini, part(json!({ "fileData": { "fileUri": "u" } }))),
            (Gemini, part(json!({ "inline_data": { "mime_type": "video/mp4", "data": "AA==" } }))),
        ] {
            assert_eq!(most(dialect, body.clone()), None, "{body}");
        }
    }

    #[test]
    fn an_image_counts_the_same_at_any_size_and_text_by_its_bytes() {
        let image = |bytes: usize| json!({ "type": "image", "source": { "data": "A".repeat(bytes) } });
        assert_eq!(most(Messages, message(image(1))), most(Messages, message(image(1_000_000))));
        assert!(most(Messages, message(image(1))) > Some(IMAGE));
        let in_arguments = message(json!({ "type": "tool_use", "input": image(1_000_000) }));
        assert!(most(Messages, in_arguments) > Some(1_000_000));
        assert!(most(Chat, message(json!({ "type": "text", "text": "語".repeat(100_000) }))) > Some(300_000));
    }
}
