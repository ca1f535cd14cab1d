//! Gemini CLI, over ACP, which is its only way to take an MCP server without a change to the user's files.

mod meter;

use std::sync::OnceLock;

use async_trait::async_trait;

use self::meter::Meter;
use super::{Runtime, acp};
use crate::{
    Failure,
    cli::{Exit, Launch, Probe},
    coding::{
        Coding, CodingAgent, Config, Turn, Verdict, polling,
        settings::{MODEL, SKIP_PERMISSIONS, coding_settings},
    },
    settings::{Kind, Setting, Settings},
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "gemini_local",
    label: "Gemini CLI",
    description: "Runs Gemini CLI on this machine, books each model call as it ends, and resumes its conversation.",
    is_local: true,
    adapter: &Coding(Gemini),
    settings: SETTINGS,
};

const SETTINGS: Settings = coding_settings!(
    Some("gemini"),
    Setting {
        description: "A model's name. With `auto`, Gemini CLI makes calls to choose one, and does not report them.",
        kind: Kind::Text {
            default: Some("gemini-3.1-pro-preview"),
            examples: &["gemini-3.1-pro-preview", "gemini-3.8-flash", "gemini-2.5-pro"],
        },
        ..MODEL
    },
    SKIP_PERMISSIONS,
);

const ARGS: [&str; 2] = ["--acp", "--skip-trust"];

struct Gemini;

#[async_trait]
impl CodingAgent for Gemini {
    fn settings(&self) -> Settings {
        SETTINGS
    }

    fn oldest_version(&self) -> Option<[u64; 2]> {
        Some([0, 72])
    }

    async fn is_signed_out(&self, probe: &Probe, config: &Config) -> bool {
        !probe.has_variable("GEMINI_API_KEY") && acp::is_signed_out(probe, &ARGS, config).await
    }

    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure> {
        let mut launch = Launch::new(ARGS);
        launch.option("--model", turn.config.model.as_ref());
        // Granting each request is not enough, since it would deny its subagents without asking.
        launch.option("--approval-mode", turn.config.dangerously_skip_permissions.then_some("yolo"));
        // Its file tools read only within these.
        launch.option("--include-directories", turn.toolbox_with_skills().map(|toolbox| toolbox.display()));
        // It would start itself a second time, only to raise its memory limit.
        launch.env.push(("GEMINI_CLI_NO_RELAUNCH", "true".into()));
        // In a terminal, a command's output is wrapped at 80 columns, and a secret on two lines would not be masked.
        launch.env.push(("GEMINI_PTY_INFO", "child_process".into()));

        let mut meter = Meter::new(turn.state_folder("GEMINI_CLI_HOME", "").await?.join(".gemini/tmp"));
        if let Some(id) = turn.resume {
            meter.skip_earlier_runs(id);
        }
        let session = OnceLock::<String>::new();
        let poll = || session.get().map(|id| meter.new_calls(id)).unwrap_or_default();
        let (exit, verdict, ended) = polling(turn.output, acp::prompt(turn, launch, None, &session), poll).await?;
        // The files are a private format, and a sandbox keeps them elsewhere. The spend must not be lost with them.
        if !meter.has_booked {
            let usage = ended.tokens.report(meter::PROVIDER, turn.config.model.as_deref().unwrap_or_default());
            turn.output.send_all(Vec::from_iter(usage)).await;
        }
        Ok((exit, verdict))
    }
}
