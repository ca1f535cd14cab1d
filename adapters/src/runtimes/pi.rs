//! pi, in print mode with JSON events.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Runtime;
use crate::{
    Failure, FailureKind, Message, Toolbox,
    cli::{Exit, Launch, Probe},
    coding::{
        Coding, CodingAgent, Config, Turn, Verdict, endpoints,
        settings::{coding_settings, effort, models},
    },
    provider_error,
    settings::Settings,
    tokens::Counts,
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "pi_local",
    label: "pi",
    description: "Runs pi on this machine with any provider's model, or a local one, and resumes its conversation.",
    is_local: true,
    adapter: &Coding(Pi),
    settings: SETTINGS,
};

const SETTINGS: Settings = coding_settings!(
    Some("pi"),
    models(&["anthropic/claude-sonnet-4-6", "openai/gpt-5.5"]),
    effort("thinking", &["off", "minimal", "low", "medium", "high", "xhigh", "max"]),
);

#[derive(Deserialize)]
struct Own {
    thinking: Option<String>,
}

struct Pi;

#[async_trait]
impl CodingAgent for Pi {
    fn settings(&self) -> Settings {
        SETTINGS
    }

    fn oldest_version(&self) -> Option<[u64; 2]> {
        Some([1, 11])
    }

    async fn is_signed_out(&self, probe: &Probe, config: &Config) -> bool {
        // Arguments may give a run a key or a provider that this question does not see.
        let Some(model) = config.model.as_ref().filter(|_| config.extra_args.is_empty()) else { return false };
        let Ok(answer) = probe.ask(["auth", "check", "--json", "--no-refresh", "--model", model]).await else {
            return false;
        };
        serde_json::from_str::<Value>(&answer.stdout).is_ok_and(|check| check["reason"] == "credentials_not_configured")
    }

    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure> {
        let mut transcript = Transcript { is_resumed: turn.resume.is_some(), ..Transcript::default() };
        let exit = turn.execute(launch(turn)?, &turn.run.prompt, |event| transcript.translate(event)).await?;
        if transcript.latest_model.is_none() && exit.stderr.contains("No API key found") {
            transcript.verdict = Verdict::Failed(Failure::new(FailureKind::Authentication, exit.stderr.trim()));
        }
        Ok((exit, transcript.verdict))
    }
}

fn launch(turn: &Turn) -> Result<Launch, Failure> {
    let mut launch = Launch::new(["-p", "--mode", "json"]);
    launch.option("--model", turn.config.model.as_ref());
    launch.option("--thinking", turn.own_settings::<Own>()?.thinking);
    launch.option("--session", turn.resume);
    let instructions = turn.instructions_file("instructions.md")?;
    launch.option("--append-system-prompt", instructions.as_ref().map(|file| file.display()));
    let skills = turn.toolbox_with_skills().map(|toolbox| toolbox.join(Toolbox::SKILLS));
    launch.option("--skill", skills.as_ref().map(|folder| folder.display()));
    let mut redirects = String::new();
    for endpoint in endpoints(turn.run) {
        let url = if endpoint.provider == "anthropic" { endpoint.url().into() } else { endpoint.url_with_version() };
        let mut settings = json!({ "baseUrl": url });
        if url.starts_with(&turn.run.api_url) {
            // pi prefers a saved login to the variable, and would send the gateway that alone.
            settings["headers"] = json!({ "x-holdco-token": format!("${}", endpoint.key_variable) });
        }
        redirects += &format!("pi.registerProvider({:?}, {settings}); ", endpoint.provider);
    }
    if !redirects.is_empty() {
        let extension = format!("export default (pi) => {{ {redirects}}};\n");
        launch.option("--extension", Some(turn.write("holdco-providers.js", &extension)?.display()));
    }
    // An extension is the one way to add a server without a change to the user's files.
    if let Some(servers) = turn.mcp_servers(json!({ "exposure": "direct" })) {
        let register = "([name, server]) => pi.registerMcpServer(name, server)";
        let extension = format!("export default (pi) => Object.entries({servers}).forEach({register});\n");
        launch.option("--extension", Some(turn.write("holdco-mcp.js", &extension)?.display()));
    }
    Ok(launch)
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum Event {
    Session {
        id: String,
    },
    /// Several other events repeat the message and its usage.
    MessageEnd {
        message: Said,
    },
    AutoRetryStart {
        attempt: u32,
    },
    CompactionEnd {
        result: Option<Compaction>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Said {
    Assistant(Reply),
    ToolResult {
        tool_call_id: String,
        content: Vec<Block>,
        is_error: bool,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    content: Vec<Block>,
    provider: String,
    model: String,
    usage: Tokens,
    stop_reason: String,
    /// Starts with the HTTP status, if there was one.
    error_message: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
    },
    ToolCall {
        id: String,
        name: String,
        arguments: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Compaction {
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    input: u64,
    cache_read: u64,
    cache_write: u64,
    output: u64,
}

#[derive(Default)]
struct Transcript {
    is_resumed: bool,
    verdict: Verdict,
    /// With its provider.
    latest_model: Option<(String, String)>,
}

impl Transcript {
    fn translate(&mut self, event: Event) -> Vec<Message> {
        match event {
            Event::Session { id } => Vec::from_iter(self.verdict.begin().then_some(Message::Conversation { id })),
            Event::MessageEnd { message: Said::Assistant(reply) } => self.model_spoke(reply),
            Event::MessageEnd { message: Said::ToolResult { tool_call_id, content, is_error } } => {
                vec![Message::ToolResult { id: tool_call_id, output: text_of(&content), is_error }]
            }
            Event::AutoRetryStart { attempt } => vec![Message::Status { text: format!("Retry {attempt} follows.") }],
            Event::CompactionEnd { result: Some(Compaction { usage }) } => {
                let notice = Message::Status { text: "The conversation was compacted.".into() };
                [notice].into_iter().chain(usage.and_then(|tokens| self.report(tokens))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// pi exits with 0 whatever happens, so its last reply decides.
    fn model_spoke(&mut self, reply: Reply) -> Vec<Message> {
        self.latest_model = Some((reply.provider, reply.model));
        self.verdict = match (reply.stop_reason.as_str(), reply.error_message.as_deref().unwrap_or_default()) {
            ("error", error) => {
                let status = error.get(..3).and_then(|status| status.parse().ok());
                Verdict::Failed(provider_error::classify(status, error, self.is_resumed))
            }
            ("toolUse" | "aborted", _) => Verdict::Unfinished,
            _ => Verdict::done(&text_of(&reply.content)),
        };
        let blocks = reply.content.into_iter().filter_map(|block| match block {
            Block::Text { text } => Some(Message::Text { text }),
            Block::Thinking { thinking } if !thinking.is_empty() => Some(Message::Thinking { text: thinking }),
            Block::ToolCall { id, name, arguments } => Some(Message::ToolCall { id, name, input: arguments }),
            _ => None,
        });
        blocks.chain(reply.error_message.map(|text| Message::Error { text })).chain(self.report(reply.usage)).collect()
    }

    fn report(&self, Tokens { input, cache_read, cache_write, output }: Tokens) -> Option<Message> {
        let (provider, model) =
            self.latest_model.as_ref().map_or(("pi", "unknown"), |(provider, model)| (provider, model));
        Counts([input, cache_read, cache_write, output]).report(provider, model)
    }
}

fn text_of(blocks: &[Block]) -> String {
    let texts =
        blocks.iter().filter_map(|block| if let Block::Text { text } = block { Some(text.as_str()) } else { None });
    texts.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtimes::damaged_streams::{check, recordings};

    #[test]
    fn fuzz_damaged_events_give_usage_that_can_be_booked() {
        check(&recordings("pi"), |events: Vec<Event>| {
            let mut transcript = Transcript::default();
            events.into_iter().flat_map(|event| transcript.translate(event)).collect()
        });
    }
}
