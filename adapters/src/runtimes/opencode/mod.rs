//! OpenCode, with `opencode run` and JSON events.

mod database;
mod transcript;

use std::time::SystemTime;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;

use self::transcript::Transcript;
use super::Runtime;
use crate::{
    Failure, Outcome, Toolbox,
    cli::{Exit, Launch, Probe},
    coding::{
        Coding, CodingAgent, Config, Turn, Verdict, endpoints,
        settings::{SKIP_PERMISSIONS, coding_settings, models},
    },
    settings::{Kind, Setting, Settings},
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "opencode_local",
    label: "OpenCode",
    description: "Runs OpenCode on this machine with any provider's model, or a local one, and resumes its conversation.",
    is_local: true,
    adapter: &Coding(OpenCode),
    settings: SETTINGS,
};

const SETTINGS: Settings = coding_settings!(
    Some("opencode"),
    Setting {
        description: "As provider/model. It is required, because OpenCode does not say which model it used.",
        ..models(&["anthropic/claude-sonnet-4-6", "openai/gpt-5.5"])
    },
    Setting {
        name: "variant",
        title: "Variant",
        description: "The provider's name for how hard the model thinks.",
        kind: Kind::Text { default: None, examples: &["minimal", "high", "max"] },
    },
    SKIP_PERMISSIONS,
);

#[derive(Deserialize)]
struct Own {
    variant: Option<String>,
}

struct OpenCode;

#[async_trait]
impl CodingAgent for OpenCode {
    fn settings(&self) -> Settings {
        SETTINGS
    }

    fn oldest_version(&self) -> Option<[u64; 2]> {
        Some([1, 19])
    }

    fn check(&self, config: &Config) -> Result<(), Failure> {
        provider_and_model(config).map(drop)
    }

    /// OpenCode knows a provider only when it has a login or a config for it.
    async fn is_signed_out(&self, probe: &Probe, config: &Config) -> bool {
        let Ok((provider, _)) = provider_and_model(config) else { return false };
        let answer = probe.ask(["models", provider]).await;
        answer.is_ok_and(|answer| !answer.is_success && answer.stderr.contains("Provider not found"))
    }

    fn could_be_conversation(&self, id: &str) -> bool {
        is_session_id(id)
    }

    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure> {
        let (provider, model) = provider_and_model(&turn.config)?;
        // OpenCode would call the model, print nothing and never end.
        if database::began_elsewhere(turn).await {
            return Ok((Exit { outcome: Outcome::default(), stderr: String::new() }, Verdict::NotStarted));
        }
        let began = SystemTime::now();
        let mut transcript = Transcript::new(turn.resume.is_some(), provider, model);
        let exit = turn.execute(launch(turn)?, &turn.run.prompt, |event| transcript.translate(event)).await?;
        // A subagent shows in the events only once it has finished.
        let may_have_subagents = transcript.had_subagent || exit.outcome.failure.is_some();
        if let Some(session) = transcript.session.as_ref().filter(|_| may_have_subagents) {
            turn.output.send_all(database::usage_of_subagents(turn, session, began).await).await;
        }
        Ok((exit, transcript.verdict))
    }
}

fn provider_and_model(config: &Config) -> Result<(&str, &str), Failure> {
    let parts = config.model.as_ref().and_then(|model| model.split_once('/'));
    parts.ok_or_else(|| {
        Failure::misconfigured("model must be set with its provider, as in anthropic/claude-sonnet-4-6.")
    })
}

fn is_session_id(id: &str) -> bool {
    id.strip_prefix("ses_").is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

fn launch(turn: &Turn) -> Result<Launch, Failure> {
    // Without a title, OpenCode makes a call for one and does not report it.
    let mut launch = Launch::new(["run", "--format", "json", "--thinking", "--title", "Holdco"]);
    launch.option("--model", turn.config.model.as_ref());
    launch.flag("--auto", turn.config.dangerously_skip_permissions);
    launch.option("--variant", turn.own_settings::<Own>()?.variant);
    launch.option("--session", turn.resume);

    let instructions = turn.instructions_file("instructions.md")?.map(|file| file.display().to_string());
    let mut config = json!({ "instructions": Vec::from_iter(instructions) });
    if let Some(toolbox) = turn.toolbox_with_skills() {
        config["skills"]["paths"] = json!([toolbox.join(Toolbox::SKILLS).display().to_string()]);
    }
    for server in &turn.run.toolbox.mcp_servers {
        let command = [vec![server.command.display().to_string()], server.args.clone()].concat();
        config["mcp"][&server.name] = json!({ "type": "local", "command": command });
    }
    for endpoint in endpoints(turn.run) {
        let key = format!("{{env:{}}}", endpoint.key_variable);
        config["provider"][endpoint.provider]["options"] =
            json!({ "baseURL": endpoint.url_with_version(), "apiKey": key });
    }
    // OpenCode merges the two, so the agent keeps whichever it has set.
    let is_free = |name| !turn.run.env.contains_key(name);
    launch.env.push(match (is_free("OPENCODE_CONFIG_CONTENT"), is_free("OPENCODE_CONFIG")) {
        (true, _) => ("OPENCODE_CONFIG_CONTENT", config.to_string()),
        (_, true) => ("OPENCODE_CONFIG", turn.write("opencode.json", &config.to_string())?.display().to_string()),
        _ => return Err(Failure::misconfigured("env may have OPENCODE_CONFIG or OPENCODE_CONFIG_CONTENT, not both.")),
    });
    Ok(launch)
}
