//! GitHub Copilot CLI, with JSON events. Its usage is only in its session file.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Runtime, acp};
use crate::{
    Failure, FailureKind, Message,
    cli::{Exit, Launch, Probe},
    coding::{
        Coding, CodingAgent, Config, Tail, Turn, Verdict, link_skills, polling,
        settings::{SKIP_PERMISSIONS, coding_settings, effort, models},
    },
    provider_error,
    settings::Settings,
    tokens::Counts,
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "copilot_local",
    label: "Copilot CLI",
    description: "Runs GitHub Copilot CLI on this machine, books each model call as it ends, and resumes its conversation.",
    is_local: true,
    adapter: &Coding(Copilot),
    settings: SETTINGS,
};

const SETTINGS: Settings = coding_settings!(
    Some("copilot"),
    models(&["claude-sonnet-4.6", "gpt-6.2-sol"]),
    effort("effort", &["none", "minimal", "low", "medium", "high", "xhigh", "max"]),
    SKIP_PERMISSIONS,
);

const INSTRUCTIONS_VARIABLE: &str = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS";

#[derive(Deserialize)]
struct Own {
    effort: Option<String>,
}

struct Copilot;

#[async_trait]
impl CodingAgent for Copilot {
    fn settings(&self) -> Settings {
        SETTINGS
    }

    fn oldest_version(&self) -> Option<[u64; 2]> {
        Some([1, 0])
    }

    async fn is_signed_out(&self, probe: &Probe, config: &Config) -> bool {
        let logins = ["COPILOT_PROVIDER_BASE_URL", "COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];
        !logins.iter().any(|name| probe.has_variable(name)) && acp::is_signed_out(probe, &["--acp"], config).await
    }

    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure> {
        // Copilot would name a new session only at its end.
        let id = turn.resume.map_or_else(|| Uuid::new_v4().to_string(), String::from);
        let file =
            turn.state_folder("COPILOT_HOME", ".copilot").await?.join("session-state").join(&id).join("events.jsonl");
        let mut tail = Tail::default();
        tail.skip(&file);
        let new_calls = || tail.read(&file).into_iter().filter_map(Record::report).collect();

        let launch = launch(turn, &id)?;
        let mut transcript = Transcript { is_resumed: turn.resume.is_some(), id, ..Transcript::default() };
        let executing = turn.execute(launch, &turn.run.prompt, |event| transcript.translate(event));
        let exit = polling(turn.output, executing, new_calls).await?;
        if matches!(transcript.verdict, Verdict::NotStarted) && exit.stderr.contains("No authentication information") {
            transcript.verdict = Verdict::Failed(Failure::new(FailureKind::Authentication, exit.stderr.trim()));
        }
        Ok((exit, transcript.verdict))
    }
}

fn launch(turn: &Turn, id: &str) -> Result<Launch, Failure> {
    let own: Own = turn.own_settings()?;
    let session = format!("--{}={id}", if turn.resume.is_some() { "resume" } else { "session-id" });
    let mut launch = Launch::new(["--output-format", "json", "--no-ask-user", &session]);
    launch.flag("--allow-all", turn.config.dangerously_skip_permissions);
    launch.option("--model", turn.config.model.as_ref());
    launch.option("--reasoning-effort", own.effort);
    if let Some(toolbox) = turn.toolbox_with_skills() {
        link_skills(toolbox, ".github")?;
        launch.option("--add-dir", Some(toolbox.display()));
    }
    let servers = turn.mcp_servers(json!({ "type": "local", "tools": ["*"] }));
    launch.option("--additional-mcp-config", servers.map(|servers| json!({ "mcpServers": servers })));
    launch.args.extend(turn.run.toolbox.mcp_servers.iter().map(|server| format!("--allow-tool={}", server.name)));
    let file = turn.instructions_file(".github/instructions/holdco.instructions.md")?;
    if let Some(root) = file.as_ref().and_then(|file| file.ancestors().nth(3)) {
        let theirs = turn.run.env.get(INSTRUCTIONS_VARIABLE).map(|folders| format!(",{folders}")).unwrap_or_default();
        launch.env.push((INSTRUCTIONS_VARIABLE, format!("{}{theirs}", root.display())));
    }
    Ok(launch)
}

/// A line of the session file. Those of subagents are there too.
#[derive(Deserialize)]
#[serde(tag = "type", content = "data")]
enum Record {
    #[serde(rename = "session.usage_record")]
    Call { usage: Usage },
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Usage {
    model: String,
    /// Set when the agent has its own key.
    provider_type: Option<String>,
    input_tokens: u64,
    cache_read_tokens: u64,
    cache_write_tokens: u64,
    output_tokens: u64,
}

impl Record {
    fn report(self) -> Option<Message> {
        let Self::Call { usage } = self;
        let tokens = [usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens];
        Counts::with_cache_in_input(tokens).report(usage.provider_type.as_deref().unwrap_or("github"), &usage.model)
    }
}

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Event {
    #[serde(rename = "assistant.message")]
    Text { data: Words },
    #[serde(rename = "assistant.reasoning")]
    Thinking { data: Words },
    #[serde(rename = "tool.execution_start")]
    ToolCall { data: ToolCall },
    #[serde(rename = "tool.execution_complete")]
    ToolResult { data: ToolResult },
    #[serde(rename = "model.call_failure")]
    CallFailed { data: Error },
    #[serde(rename = "session.error")]
    Failed { data: Error },
    #[serde(rename = "result", rename_all = "camelCase")]
    Result { exit_code: i64 },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Words {
    content: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolCall {
    tool_call_id: String,
    tool_name: String,
    #[serde(default)]
    arguments: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolResult {
    tool_call_id: String,
    success: bool,
    result: Option<Words>,
    error: Option<Error>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Error {
    error_type: String,
    status_code: Option<u16>,
    #[serde(alias = "errorMessage")]
    message: String,
}

#[derive(Default)]
struct Transcript {
    is_resumed: bool,
    id: String,
    verdict: Verdict,
    summary: String,
    /// The provider's own error for the latest call, which has a code that the session's error lacks.
    refusal: String,
}

impl Transcript {
    fn translate(&mut self, event: Event) -> Vec<Message> {
        let conversation = self.verdict.begin().then(|| Message::Conversation { id: self.id.clone() });
        conversation.into_iter().chain(self.message(event)).collect()
    }

    fn message(&mut self, event: Event) -> Option<Message> {
        match event {
            Event::Text { data: Words { content: text } } => {
                self.refusal.clear();
                self.summary.clone_from(&text);
                (!text.is_empty()).then_some(Message::Text { text })
            }
            Event::Thinking { data: Words { content: text } } => {
                (!text.is_empty()).then_some(Message::Thinking { text })
            }
            Event::ToolCall { data } => {
                Some(Message::ToolCall { id: data.tool_call_id, name: data.tool_name, input: data.arguments })
            }
            Event::ToolResult { data } => {
                let output = data.result.map(|result| result.content).or(data.error.map(|error| error.message));
                let is_error = !data.success;
                Some(Message::ToolResult { id: data.tool_call_id, output: output.unwrap_or_default(), is_error })
            }
            Event::CallFailed { data } => {
                self.refusal = data.message;
                Some(Message::Status { text: format!("A model call failed. {}", self.refusal) })
            }
            Event::Failed { data } => {
                self.verdict = Verdict::Failed(self.failure(&data));
                Some(Message::Error { text: data.message })
            }
            Event::Result { exit_code: 0 } => {
                self.verdict = Verdict::done(&self.summary);
                None
            }
            Event::Result { .. } | Event::Other => None,
        }
    }

    fn failure(&self, error: &Error) -> Failure {
        let said = format!("{} {}", error.message, self.refusal);
        let refused = provider_error::classify(error.status_code, &said, self.is_resumed);
        let kind = match error.error_type.as_str() {
            "authentication" | "authorization" => FailureKind::Authentication,
            "quota" if refused.kind != FailureKind::OutOfCredit => FailureKind::QuotaSpent,
            "context_limit" => FailureKind::ConversationTooLarge,
            "rate_limit" if error.status_code.is_none() => FailureKind::RateLimit,
            _ => refused.kind,
        };
        Failure { kind, message: error.message.clone(), ..refused }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtimes::damaged_streams::{check, recordings};

    #[test]
    fn fuzz_damaged_events_give_usage_that_can_be_booked() {
        check(&recordings("copilot"), |lines: Vec<Value>| {
            let (mut transcript, mut messages) = (Transcript::default(), Vec::new());
            for line in &lines {
                messages.extend(Event::deserialize(line).map(|event| transcript.translate(event)).unwrap_or_default());
                messages.extend(Record::deserialize(line).ok().and_then(Record::report));
            }
            messages
        });
    }
}
