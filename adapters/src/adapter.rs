//! What every runtime implements, and what it is given.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use async_trait::async_trait;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::{Confinement, Failure, FailureKind, Outcome, Output, Status, Supervisor, Toolbox};

#[async_trait]
pub trait Adapter: Send + Sync {
    /// Does one run; returns only when nothing of it is left alive.
    async fn invoke(&self, run: &Invocation, output: &Output) -> Outcome;

    /// Whether an agent with this config could run here. Starts no run and spends nothing, but may start the CLI to
    /// ask it, which takes up to seconds. `config` includes `env`, whose secrets need not be resolved.
    async fn status(&self, config: &Value, supervisor: &Supervisor) -> Status;

    /// Asks a run to stop; `invoke` then returns.
    async fn cancel(&self, run: &Invocation) {
        run.stop.cancel();
    }
}

/// Everything that one run needs. Not `Debug`, because it holds secrets.
pub struct Invocation {
    pub run_id: Uuid,
    pub agent_id: Uuid,
    pub company_id: Uuid,
    /// The agent's `adapterConfig`, without `env`, and with `headers` resolved to strings.
    pub config: Value,
    /// The agent's resolved `env` and the `PAPERCLIP_*` variables.
    pub env: BTreeMap<String, String>,
    pub api_url: String,
    pub token: String,
    /// The key that signs an `http` agent's request.
    pub signing_secret: String,
    /// The run's `contextSnapshot`.
    pub context: Value,
    /// What the agent is told on every run: a system prompt, where the runtime has one.
    pub instructions: String,
    pub toolbox: Toolbox,
    /// What this run is about.
    pub prompt: String,
    /// The conversation to resume.
    pub conversation_id: Option<String>,
    /// What is left of the tightest budget.
    pub budget_micros: Option<i64>,
    /// An existing folder that lasts between runs; the default working folder.
    pub home_dir: PathBuf,
    /// An existing folder that the caller removes after the run.
    pub scratch_dir: PathBuf,
    pub supervisor: Supervisor,
    /// What a local command may reach besides those two folders, its toolbox, and the folders in its config.
    pub confinement: Confinement,
    pub stop: CancellationToken,
}

impl Invocation {
    /// The instructions, the list of skills and the prompt, for a runtime that takes only one text.
    pub(crate) fn as_one_text(&self) -> String {
        self.as_one_text_with(&self.instructions)
    }

    pub(crate) fn as_one_text_with(&self, instructions: &str) -> String {
        let skills = self.toolbox.skills_as_text().unwrap_or_default();
        let parts = [instructions, &skills, &self.prompt];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// Waits until the run has to end early, and says why.
    pub(crate) async fn interruption(&self, timeout: Duration) -> Failure {
        match tokio::time::timeout(timeout, self.stop.cancelled()).await {
            Ok(()) => Failure::stopped(),
            Err(_) => Failure::new(FailureKind::Timeout, format!("The run passed its time limit of {timeout:?}.")),
        }
    }
}
