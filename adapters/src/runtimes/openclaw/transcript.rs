//! Turns a gateway's frames into messages and an outcome.
//!
//! An `agent` request is answered twice: at once with `accepted`, and at the run's end with its result.

use serde_json::{Value, json};

use super::gateway::{Error, Frame};
use crate::{Failure, Message, Outcome, prose::Prose, provider_error, tokens::Counts};

pub(super) struct Transcript {
    /// The gateway's id for the run.
    pub run_id: String,
    pub ending: Option<Result<Outcome, Failure>>,
    is_resumed: bool,
    prose: Prose,
}

impl Transcript {
    pub fn new(run_id: String, is_resumed: bool) -> Self {
        Self { run_id, ending: None, is_resumed, prose: Prose::default() }
    }

    /// A gateway sends every client the events of every run.
    pub fn concerns(&self, frame: &Frame, request: &str) -> bool {
        match frame {
            Frame::Event { event, payload } => event == "agent" && payload["runId"] == self.run_id,
            Frame::Response { id, .. } => id == request,
        }
    }

    pub fn translate(&mut self, frame: Frame) -> Vec<Message> {
        match frame {
            Frame::Event { payload, .. } => self.event(text(&payload["stream"]), &payload["data"]),
            Frame::Response { payload, error: None, .. } if payload["status"] == "accepted" => {
                if let Some(id) = payload["runId"].as_str() {
                    self.run_id = id.into();
                }
                Vec::new()
            }
            Frame::Response { payload, error, .. } => {
                let messages = self.prose.finish().into_iter().chain(usage(&payload["result"]["meta"]["agentMeta"]));
                self.ending = Some(self.conclude(&payload, error));
                messages.collect()
            }
        }
    }

    fn event(&mut self, stream: &str, data: &Value) -> Vec<Message> {
        let id = text(&data["toolCallId"]).into();
        let message = match (stream, text(&data["phase"])) {
            ("assistant" | "thinking", _) => {
                return Vec::from_iter(self.prose.add(text(&data["delta"]), stream == "thinking"));
            }
            ("tool", "start") => {
                Message::ToolCall { id, name: text(&data["name"]).into(), input: data["args"].clone() }
            }
            ("tool", "result") => {
                let output = data.get("result").map(Value::to_string).unwrap_or_default();
                Message::ToolResult { id, output, is_error: data["isError"] == true }
            }
            ("lifecycle", "error") => Message::Error { text: text(&data["error"]).into() },
            _ => return Vec::new(),
        };
        self.prose.finish().into_iter().chain([message]).collect()
    }

    fn conclude(&self, payload: &Value, error: Option<Error>) -> Result<Outcome, Failure> {
        let refused = |error| Err(provider_error::classify(None, error, self.is_resumed));
        let meta = &payload["result"]["meta"];
        match &error {
            Some(Error { code, message }) if code == "INVALID_REQUEST" => Err(Failure::misconfigured(message)),
            Some(Error { message, .. }) => refused(message),
            None if meta["error"].is_object() => refused(text(&meta["error"]["message"])),
            None if payload["status"] != "ok" || meta["aborted"] == true => {
                Err(Failure::failed(format!("The gateway did not finish the run: {}", text(&payload["summary"]))))
            }
            None => Ok(Outcome { result: Some(json!({ "summary": self.prose.latest })), ..Outcome::default() }),
        }
    }
}

fn usage(meta: &Value) -> Option<Message> {
    let counts = ["input", "cacheRead", "cacheWrite", "output"].map(|name| meta["usage"][name].as_u64().unwrap_or(0));
    Counts(counts).report(meta["provider"].as_str().unwrap_or("openclaw"), meta["model"].as_str().unwrap_or("unknown"))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtimes::damaged_streams::{check, made_of};

    #[test]
    fn fuzz_damaged_events_give_usage_that_can_be_booked() {
        let event = |stream: &str, data: Value| {
            let payload = json!({"runId": "r1", "stream": stream, "data": data});
            json!({"type": "event", "event": "agent", "payload": payload})
        };
        let meta = json!({"aborted": false, "agentMeta": {"model": "gpt-5.5", "usage": {"input": 10, "output": 4}}});
        let samples = made_of(&[
            json!({"type": "res", "id": "1", "payload": {"runId": "r1", "status": "accepted"}}),
            event("assistant", json!({"delta": "Running a command."})),
            event("tool", json!({"phase": "start", "toolCallId": "1", "name": "exec", "args": {}})),
            event("tool", json!({"phase": "result", "toolCallId": "1", "result": "ok", "isError": false})),
            event("lifecycle", json!({"phase": "error", "error": "Overloaded"})),
            json!({"type": "res", "id": "1", "payload": {"status": "ok", "result": {"meta": meta}}}),
            json!({"type": "res", "id": "1", "error": {"code": "UNAVAILABLE", "message": "Overloaded"}}),
        ]);
        check(&samples, |frames: Vec<Frame>| {
            let mut transcript = Transcript::new("r1".into(), false);
            frames.into_iter().flat_map(|frame| transcript.translate(frame)).collect()
        });
    }
}
