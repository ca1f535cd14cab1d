//! Claude Code, in print mode with streamed JSON.

mod config;
mod events;
mod handover;
mod meter;
mod transcript;

use async_trait::async_trait;
use serde_json::Value;
use uuid::Uuid;

use self::{
    config::{Config, SETTINGS},
    transcript::Transcript,
};
use super::Runtime;
use crate::{
    Adapter, Failure, FailureKind, Invocation, Message, Outcome, Output, Status,
    cli::{JsonLines, Program},
};

pub(super) const RUNTIME: Runtime = Runtime {
    kind: "claude_local",
    label: "Claude Code",
    description: "Runs Claude Code on this machine, books each model call as it ends, and resumes its conversation.",
    is_local: true,
    adapter: &Claude,
    settings: SETTINGS,
};

struct Claude;

#[async_trait]
impl Adapter for Claude {
    async fn invoke(&self, run: &Invocation, output: &Output) -> Outcome {
        output.conclude(resume_or_start(run, output).await)
    }

    async fn status(&self, config: &Value) -> Status {
        let probe = async { SETTINGS.read::<Program>(config)?.locate_with_version(config).await };
        probe.await.unwrap_or_else(|unusable| unusable)
    }
}

async fn resume_or_start(run: &Invocation, output: &Output) -> Result<Outcome, Failure> {
    let config: Config = SETTINGS.read(&run.config)?;
    if run.budget_micros.is_some_and(|left| left <= 0) {
        return Err(Failure::new(FailureKind::BudgetReached, "No budget is left for this run."));
    }
    if let Some(id) = &run.conversation_id {
        // Anything but a UUID would be taken for a title to search for, or for an option.
        if let Ok(id) = Uuid::try_parse(id) {
            let (exit, transcript) = converse(&config, Some(id), run, output).await?;
            if !transcript.conversation_is_unknown() {
                return Ok(transcript.outcome(exit));
            }
        }
        let text = "The earlier conversation was not found, so a new one starts.".into();
        output.send(Message::Status { text }).await;
    }
    let (exit, transcript) = converse(&config, None, run, output).await?;
    Ok(transcript.outcome(exit))
}

async fn converse(
    config: &Config,
    resume: Option<Uuid>,
    run: &Invocation,
    output: &Output,
) -> Result<(Outcome, Transcript), Failure> {
    let read = |stdout| async move {
        let mut transcript = Transcript::new(resume.is_some());
        JsonLines::new(stdout, output).relay(|event| transcript.translate(event)).await;
        if let Some(usage) = transcript.unfinished_call() {
            output.send(Message::Usage(usage)).await;
        }
        transcript
    };
    config.program.execute(config.arguments(run, resume)?, &run.prompt, run, output, read).await
}
