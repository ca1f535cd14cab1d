//! Codex, through its app server.

mod failure;
mod items;
mod meter;
mod transcript;

use std::path::PathBuf;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use self::transcript::Transcript;
use super::Runtime;
use crate::{
    Failure, Message, Output,
    cli::{Exit, Launch, Listener, Probe, Rpc, RpcError},
    coding::{
        Coding, CodingAgent, Config, Turn, Verdict, endpoints,
        settings::{coding_settings, effort, models},
    },
    settings::{Kind, Setting, Settings},
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "codex_local",
    label: "Codex",
    description: "Runs Codex on this machine, books each model call, and resumes its conversation.",
    is_local: true,
    adapter: &Coding(Codex),
    settings: SETTINGS,
};

const SETTINGS: Settings = coding_settings!(
    Some("codex"),
    models(&["gpt-6.3-astra", "gpt-6.2-sol", "gpt-5.5"]),
    effort("modelReasoningEffort", &["minimal", "low", "medium", "high", "xhigh"]),
    Setting {
        name: "dangerouslyBypassApprovalsAndSandbox",
        title: "Run without Codex's sandbox",
        description: "Without this, commands can write only in the working folder. It counts only where Holdco's sandbox is off.",
        kind: Kind::Flag { default: true },
    },
);

/// The app server reads neither, so the adapter signs in with the first that the agent has.
const KEY_VARIABLES: [&str; 2] = ["CODEX_API_KEY", "OPENAI_API_KEY"];

const OWN_PROVIDER: &str = "holdco";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Own {
    model_reasoning_effort: Option<String>,
    dangerously_bypass_approvals_and_sandbox: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opened {
    thread: Thread,
    model: String,
    model_provider: String,
}

#[derive(Deserialize)]
struct Thread {
    id: String,
    /// Its session file.
    path: Option<PathBuf>,
}

struct Codex;

#[async_trait]
impl CodingAgent for Codex {
    fn settings(&self) -> Settings {
        SETTINGS
    }

    fn oldest_version(&self) -> Option<[u64; 2]> {
        Some([0, 177])
    }

    async fn is_signed_out(&self, probe: &Probe, config: &Config) -> bool {
        if KEY_VARIABLES.iter().any(|name| probe.has_variable(name)) {
            return false;
        }
        let output = Output::new(Vec::new()).0;
        let ask = |streams| async {
            let mut rpc = Rpc::new(streams, &output, ());
            initialize(&mut rpc).await?;
            rpc.call::<Value>("account/read", json!({})).await
        };
        let answer = probe.serve([vec!["app-server".into()], config.extra_args.clone()].concat(), ask).await;
        matches!(answer, Ok(Ok(state)) if state["requiresOpenaiAuth"] == true && state["account"].is_null())
    }

    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure> {
        let own: Own = turn.own_settings()?;
        let key = KEY_VARIABLES.iter().find_map(|name| turn.run.env.get(*name));
        let mut launch = Launch::new(["app-server"]);
        // In memory only, so that the key replaces no login of the user's.
        launch.option("-c", key.map(|_| r#"cli_auth_credentials_store="ephemeral""#));
        let talk = |streams| async move {
            let mut rpc = Rpc::new(streams, turn.output, Transcript::default());
            let verdict = converse(&mut rpc, turn, own, key).await.unwrap_or_else(Verdict::from);
            (verdict, rpc.finish().await)
        };
        let (exit, verdict, mut transcript) = turn.serve(launch, talk).await?;
        turn.output.send_all(Vec::from_iter(transcript.unreported_usage())).await;
        Ok((exit, verdict))
    }
}

async fn initialize<L: Listener>(rpc: &mut Rpc<'_, L>) -> Result<(), RpcError> {
    let client = json!({ "name": "holdco", "version": env!("CARGO_PKG_VERSION") });
    rpc.call::<Value>("initialize", json!({ "clientInfo": client })).await?;
    rpc.notify("initialized").await;
    Ok(())
}

async fn converse(
    rpc: &mut Rpc<'_, Transcript>,
    turn: &Turn<'_>,
    own: Own,
    key: Option<&String>,
) -> Result<Verdict, RpcError> {
    initialize(rpc).await?;
    if let Some(key) = key {
        rpc.call::<Value>("account/login/start", json!({ "type": "apiKey", "apiKey": key })).await?;
    }
    let mut thread = thread_settings(turn, &own);
    let mut opened: Opened = match turn.resume {
        None => rpc.call("thread/start", thread).await?,
        Some(id) => {
            thread["threadId"] = id.into();
            thread["excludeTurns"] = true.into();
            match rpc.call("thread/resume", thread).await {
                Err(RpcError::Refused(_)) => return Ok(Verdict::NotStarted),
                answer => answer?,
            }
        }
    };
    // Usage is booked under the name of whose key paid for it.
    let has_key = |name: &&str| turn.config.extra_args.iter().any(|argument| argument.contains(*name));
    if opened.model_provider == OWN_PROVIDER || KEY_VARIABLES.iter().chain(&["requires_openai_auth"]).any(has_key) {
        opened.model_provider = "openai".into();
    }
    let id = opened.thread.id.clone();
    rpc.listener.open(opened);
    turn.output.send(Message::Conversation { id: id.clone() }).await;

    // A resumed thread keeps the developer instructions that it began with, so today's go with the prompt.
    let text = if turn.resume.is_some() { turn.as_one_text() } else { turn.run.as_one_text_with("") };
    let input = json!([{ "type": "text", "text": text }]);
    rpc.call::<Value>("turn/start", json!({ "threadId": id, "input": input, "effort": own.model_reasoning_effort }))
        .await?;
    rpc.listen_until(Transcript::is_over).await?;
    Ok(rpc.listener.verdict(turn.resume.is_some()))
}

fn thread_settings(turn: &Turn, own: &Own) -> Value {
    // A login shell would set the `PATH` anew, and lose the `holdco` command.
    let mut config = json!({ "allow_login_shell": false, "sandbox_workspace_write.network_access": true });
    for server in &turn.run.toolbox.mcp_servers {
        config[format!("mcp_servers.{}", server.name)] = json!({
            "command": server.command.display().to_string(),
            "args": server.args,
            "env_vars": server.variables,
            "default_tools_approval_mode": "approve",
            "required": true,
        });
    }
    // Its own sandbox mounts folders, which nothing within Holdco's may do.
    let has_own_sandbox = !own.dangerously_bypass_approvals_and_sandbox && turn.run.supervisor.sandbox.is_off;
    // A provider of its own, since for OpenAI's Codex uses WebSockets and compressed bodies, which no proxy need take.
    let has_provider = turn.config.extra_args.iter().any(|argument| argument.contains("model_provider"));
    let endpoint = endpoints(turn.run).into_iter().find(|endpoint| endpoint.provider == "openai" && !has_provider);
    if let Some(endpoint) = &endpoint {
        config[format!("model_providers.{OWN_PROVIDER}")] =
            json!({ "name": "Holdco", "base_url": endpoint.url(), "env_key": endpoint.key_variable });
    }
    json!({
        "model": turn.config.model,
        "modelProvider": endpoint.map(|_| OWN_PROVIDER),
        "cwd": turn.working_folder().display().to_string(),
        "approvalPolicy": "never",
        "sandbox": if has_own_sandbox { "workspace-write" } else { "danger-full-access" },
        "developerInstructions": turn.instructions,
        "config": config,
    })
}
