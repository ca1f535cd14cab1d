//! Cursor's CLI, in print mode with streamed JSON.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Runtime;
use crate::{
    Failure, FailureKind, Message,
    cli::{Exit, Launch, Probe},
    coding::{
        Coding, CodingAgent, Config, Turn, Verdict,
        settings::{MODEL, SKIP_PERMISSIONS, coding_settings},
    },
    prose::Prose,
    provider_error,
    settings::{Kind, Setting, Settings},
    tokens::Counts,
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "cursor",
    label: "Cursor",
    description: "Runs Cursor's CLI on this machine, books its usage at the end, and resumes its conversation.",
    is_local: true,
    adapter: &Coding(Cursor),
    settings: SETTINGS,
};

const SETTINGS: Settings = coding_settings!(
    Some("cursor-agent"),
    MODEL,
    Setting {
        name: "mode",
        title: "Mode",
        description: "In either mode Cursor changes nothing. Left blank, it does the work.",
        kind: Kind::Choice { options: &["plan", "ask"], default: None },
    },
    SKIP_PERMISSIONS,
);

#[derive(Deserialize)]
struct Own {
    mode: Option<String>,
}

struct Cursor;

#[async_trait]
impl CodingAgent for Cursor {
    fn settings(&self) -> Settings {
        SETTINGS
    }

    fn oldest_version(&self) -> Option<[u64; 2]> {
        None
    }

    async fn is_signed_out(&self, probe: &Probe, _config: &Config) -> bool {
        !probe.has_variable("CURSOR_API_KEY")
            && probe.ask(["status"]).await.is_ok_and(|answer| answer.stdout.contains("Not logged in"))
    }

    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure> {
        let own: Own = turn.own_settings()?;
        let mut launch = Launch::new(["-p", "--output-format", "stream-json"]);
        launch.option("--workspace", Some(turn.working_folder().display()));
        launch.flag(if turn.config.dangerously_skip_permissions { "--yolo" } else { "--trust" }, true);
        launch.option("--model", turn.config.model.as_ref());
        launch.option("--mode", own.mode);
        launch.option("--resume", turn.resume);

        let model = turn.config.model.clone();
        let mut transcript = Transcript { is_resumed: turn.resume.is_some(), model, ..Transcript::default() };
        let exit = turn.execute(launch, &turn.as_one_text(), |event| transcript.translate(event)).await?;
        if matches!(transcript.verdict, Verdict::NotStarted) && exit.stderr.contains("Authentication required") {
            transcript.verdict = Verdict::Failed(Failure::new(FailureKind::Authentication, exit.stderr.trim()));
        }
        Ok((exit, transcript.verdict))
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    System {
        session_id: Option<String>,
        model: Option<String>,
    },
    Thinking {
        #[serde(default)]
        text: String,
    },
    Assistant {
        message: Said,
    },
    ToolCall {
        subtype: String,
        call_id: String,
        /// Has a key such as `shellToolCall`, which holds `args`, and at the end `result`.
        tool_call: Map<String, Value>,
    },
    Error {
        #[serde(alias = "error")]
        message: String,
    },
    Result {
        #[serde(default)]
        is_error: bool,
        #[serde(default)]
        result: String,
        #[serde(default)]
        usage: Tokens,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Said {
    content: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tokens {
    #[serde(alias = "input_tokens")]
    input_tokens: u64,
    #[serde(alias = "cached_input_tokens", alias = "cache_read_input_tokens")]
    cache_read_tokens: u64,
    #[serde(alias = "cache_creation_input_tokens")]
    cache_write_tokens: u64,
    #[serde(alias = "output_tokens")]
    output_tokens: u64,
}

#[derive(Default)]
struct Transcript {
    is_resumed: bool,
    model: Option<String>,
    verdict: Verdict,
    thinking: Prose,
}

impl Transcript {
    fn translate(&mut self, event: Event) -> Vec<Message> {
        let message = match event {
            Event::Thinking { text } => return Vec::from_iter(self.thinking.add(&text, true)),
            Event::System { session_id: Some(id), model } if self.verdict.begin() => {
                // This is a name for display, so the one in the settings is more likely to have a price.
                self.model = self.model.take().or(model);
                Some(Message::Conversation { id })
            }
            Event::Assistant { message } => {
                Some(Message::Text { text: message.content.into_iter().filter_map(|block| block.text).collect() })
            }
            Event::ToolCall { subtype, call_id, tool_call } => tool_message(&subtype, call_id, tool_call),
            Event::Error { message } => {
                self.verdict = Verdict::Failed(provider_error::classify(None, &message, self.is_resumed));
                Some(Message::Error { text: message })
            }
            Event::Result { is_error, result, usage } => {
                match (is_error, &self.verdict) {
                    (false, _) => self.verdict = Verdict::done(&result),
                    (true, Verdict::Failed(_)) => {}
                    // The result may be the model's words, so nothing is read from it.
                    (true, _) => self.verdict = Verdict::Failed(Failure::failed(format!("Cursor failed. {result}"))),
                }
                Counts([usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens])
                    .report("cursor", self.model.as_deref().unwrap_or("unknown"))
            }
            Event::System { .. } | Event::Other => None,
        };
        self.thinking.finish().into_iter().chain(message).collect()
    }
}

fn tool_message(phase: &str, id: String, call: Map<String, Value>) -> Option<Message> {
    let (kind, mut call) =
        call.into_iter().find(|(kind, call)| call.is_object() && (kind.ends_with("ToolCall") || kind == "function"))?;
    match phase {
        "started" => {
            let name = call["name"].as_str().unwrap_or(kind.trim_end_matches("ToolCall")).into();
            let input = call[if kind == "function" { "arguments" } else { "args" }].take();
            Some(Message::ToolCall { id, name, input })
        }
        "completed" => {
            let success = call["result"].get("success");
            let output = success.unwrap_or(&call["result"]).to_string();
            Some(Message::ToolResult { id, output, is_error: success.is_none() })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtimes::damaged_streams::{check, made_of};

    #[test]
    fn fuzz_damaged_events_give_usage_that_can_be_booked() {
        let call = |at: &str, it: Value| json!({"type": "tool_call", "subtype": at, "call_id": "1", "tool_call": it});
        let samples = made_of(&[
            json!({"type": "system", "session_id": "1", "model": "GPT-5.5"}),
            json!({"type": "thinking", "text": "Let me think."}),
            call("started", json!({"shellToolCall": {"args": {"command": "ls"}}})),
            call("started", json!({"function": {"name": "search", "arguments": "{}"}})),
            call("completed", json!({"shellToolCall": {"result": {"success": {"exitCode": 0}}}})),
            json!({"type": "assistant", "message": {"content": [{"text": "Done."}]}}),
            json!({"type": "error", "message": "Usage limit. Try again in 5 min."}),
            json!({"type": "result", "is_error": true, "usage": {"inputTokens": 10, "outputTokens": 4}}),
        ]);
        check(&samples, |events: Vec<Event>| {
            let mut transcript = Transcript::default();
            events.into_iter().flat_map(|event| transcript.translate(event)).collect()
        });
    }
}
