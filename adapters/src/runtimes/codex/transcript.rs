//! Turns the app server's notifications into messages and a verdict.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Opened, Thread,
    failure::{Allowances, TurnError},
    items::Item,
    meter::{Meter, Update},
};
use crate::{Failure, Message, cli::Listener, coding::Verdict};

#[derive(Deserialize)]
#[serde(tag = "method", content = "params", rename_all_fields = "camelCase")]
enum Notification {
    #[serde(rename = "turn/started")]
    TurnStarted { turn: TurnState },
    #[serde(rename = "turn/completed")]
    TurnCompleted { thread_id: String, turn: TurnState },
    #[serde(rename = "item/started")]
    ItemStarted { item: Item },
    #[serde(rename = "item/completed")]
    ItemCompleted { thread_id: String, item: Item },
    #[serde(rename = "thread/tokenUsage/updated")]
    Usage { thread_id: String, turn_id: String, token_usage: Update },
    #[serde(rename = "model/rerouted")]
    Rerouted { thread_id: String, to_model: String },
    #[serde(rename = "account/rateLimits/updated")]
    Allowances { rate_limits: Allowances },
    #[serde(rename = "error")]
    Error { error: TurnError, will_retry: bool },
}

#[derive(Deserialize)]
struct TurnState {
    id: String,
    status: String,
    error: Option<TurnError>,
}

#[derive(Default)]
pub(super) struct Transcript {
    main: Option<Thread>,
    meter: Meter,
    /// The turns of this run, those of subagents too.
    started: HashSet<String>,
    completed: HashSet<String>,
    allowances: Allowances,
    summary: String,
    ending: Option<TurnState>,
}

impl Transcript {
    pub fn open(&mut self, Opened { thread, model, model_provider }: Opened) {
        (self.meter.provider, self.meter.model) = (model_provider, model);
        if let Some(file) = &thread.path {
            self.meter.skip_earlier_runs(file);
        }
        self.main = Some(thread);
    }

    /// A subagent may outlast the turn that started it, and its last call is reported only at its end.
    pub fn is_over(&self) -> bool {
        self.ending.as_ref().is_some_and(|turn| turn.status != "completed" || self.started.is_subset(&self.completed))
    }

    pub fn verdict(&self, is_resumed: bool) -> Verdict {
        match &self.ending {
            Some(TurnState { error: Some(error), .. }) => Verdict::Failed(error.failure(&self.allowances, is_resumed)),
            Some(TurnState { status, .. }) if status == "completed" => Verdict::done(&self.summary),
            Some(TurnState { status, .. }) => Verdict::Failed(Failure::failed(format!("The turn ended as {status}."))),
            None => Verdict::Unfinished,
        }
    }

    /// What the main thread spent just before it was cut off.
    pub fn unreported_usage(&mut self) -> Option<Message> {
        let main = self.main.as_ref().filter(|_| self.ending.is_none())?;
        self.meter.unreported(&main.id, main.path.as_ref()?)
    }

    fn is_main(&self, thread: &str) -> bool {
        self.main.as_ref().is_some_and(|main| main.id == thread)
    }

    fn translate(&mut self, notification: Notification) -> Option<Message> {
        if let Notification::ItemStarted { item } | Notification::ItemCompleted { item, .. } = &notification
            && let Some((thread, model)) = item.subagent()
        {
            self.meter.set_model(thread, model);
        }
        match notification {
            Notification::ItemStarted { item } => return item.started(),
            Notification::ItemCompleted { thread_id, item } => {
                if let (Item::AgentMessage { text }, true) = (&item, self.is_main(&thread_id)) {
                    self.summary.clone_from(text);
                }
                return item.completed();
            }
            Notification::Usage { thread_id, turn_id, token_usage } => {
                return self.meter.updated(&thread_id, token_usage, self.started.contains(&turn_id));
            }
            Notification::Error { error: TurnError { message: text, .. }, will_retry } => {
                return Some(if will_retry { Message::Status { text } } else { Message::Error { text } });
            }
            Notification::TurnStarted { turn } => self.started.extend([turn.id]),
            Notification::TurnCompleted { thread_id, turn } => {
                self.completed.insert(turn.id.clone());
                if self.is_main(&thread_id) {
                    self.ending = Some(turn);
                }
            }
            Notification::Rerouted { thread_id, to_model } => self.meter.set_model(&thread_id, &to_model),
            Notification::Allowances { rate_limits } => self.allowances = rate_limits,
        }
        None
    }
}

impl Listener for Transcript {
    fn notified(&mut self, method: &str, params: Value) -> Vec<Message> {
        let notification = serde_json::from_value(json!({ "method": method, "params": params }));
        Vec::from_iter(notification.ok().and_then(|notification| self.translate(notification)))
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
        check(&recordings("codex"), |lines: Vec<Incoming>| {
            let (mut transcript, mut messages) = (Transcript::default(), Vec::new());
            for Incoming { method, params, result, .. } in lines {
                if let Ok(mut opened) = serde_json::from_value::<Opened>(result) {
                    opened.thread.path = None;
                    transcript.open(opened);
                }
                messages.extend(transcript.notified(&method.unwrap_or_default(), params));
            }
            transcript.verdict(false);
            messages
        });
    }
}
