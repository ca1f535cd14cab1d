//! Claude Code, in print mode with streamed JSON.

mod config;
mod events;
mod meter;
mod transcript;

use async_trait::async_trait;
use serde_json::Value;

use self::{config::SETTINGS, transcript::Transcript};
use super::Runtime;
use crate::{
    Failure,
    cli::{Exit, Probe},
    coding::{Coding, CodingAgent, Config, Turn, Verdict},
    settings::Settings,
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "claude_local",
    label: "Claude Code",
    description: "Runs Claude Code on this machine, books each model call as it ends, and resumes its conversation.",
    is_local: true,
    adapter: &Coding(Claude),
    settings: SETTINGS,
};

struct Claude;

#[async_trait]
impl CodingAgent for Claude {
    fn settings(&self) -> Settings {
        SETTINGS
    }

    fn oldest_version(&self) -> Option<[u64; 2]> {
        Some([2, 1])
    }

    async fn is_signed_out(&self, probe: &Probe, config: &Config) -> bool {
        // Settings given to a run may hold a login that this question does not see.
        if config.extra_args.iter().any(|argument| argument.starts_with("--settings")) {
            return false;
        }
        let Ok(answer) = probe.ask(["auth", "status"]).await else { return false };
        serde_json::from_str::<Value>(&answer.stdout).is_ok_and(|status| status["loggedIn"] == false)
    }

    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure> {
        let mut transcript = Transcript::new(turn.resume.is_some());
        let exit = turn.execute(config::launch(turn)?, &turn.run.prompt, |event| transcript.translate(event)).await?;
        turn.output.send_all(Vec::from_iter(transcript.unfinished_call())).await;
        Ok((exit, transcript.verdict()))
    }
}
