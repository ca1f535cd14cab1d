//! What all coding-agent CLIs share: settings, detection, the fallback to a fresh conversation, and the outcome.

mod endpoints;
pub(crate) mod settings;
mod tail;
mod turn;
mod verdict;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;

pub(crate) use self::{
    endpoints::endpoints,
    tail::{Tail, polling},
    turn::{Turn, link_skills},
    verdict::Verdict,
};
use crate::{
    Adapter, Failure, FailureKind, Invocation, Message, Outcome, Output, Problem, Status, Supervisor,
    cli::{Exit, Probe, Program},
    settings::Settings,
};

#[async_trait]
pub(crate) trait CodingAgent: Send + Sync {
    fn settings(&self) -> Settings;

    /// The oldest major and minor version that the adapter works with, if that is known.
    fn oldest_version(&self) -> Option<[u64; 2]>;

    /// Refuses settings that are valid one by one, but with which no run could start.
    fn check(&self, _config: &Config) -> Result<(), Failure> {
        Ok(())
    }

    /// True only if the CLI says so, because such an agent gets no work.
    async fn is_signed_out(&self, probe: &Probe, config: &Config) -> bool;

    /// Anything else could be taken for an option, a title to search for, or a path.
    fn could_be_conversation(&self, id: &str) -> bool {
        Uuid::try_parse(id).is_ok()
    }

    /// Starts the CLI once.
    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure>;
}

/// The settings that every coding agent has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Config {
    #[serde(flatten)]
    pub program: Program,
    pub model: Option<String>,
    instructions_file_path: Option<String>,
    pub extra_args: Vec<String>,
    /// False too for a CLI that has no such setting.
    #[serde(default)]
    pub dangerously_skip_permissions: bool,
}

impl Config {
    fn read(settings: Settings, given: &Value) -> Result<Self, Failure> {
        let mut config: Self = settings.read(given)?;
        config.program.cli =
            settings.default_of(settings::COMMAND.name).and_then(|command| command.as_str().map(String::from));
        Ok(config)
    }
}

/// Makes an adapter of a [`CodingAgent`].
pub(crate) struct Coding<A>(pub A);

#[async_trait]
impl<A: CodingAgent> Adapter for Coding<A> {
    async fn invoke(&self, run: &Invocation, output: &Output) -> Outcome {
        output.conclude(resume_or_start(&self.0, run, output).await)
    }

    async fn status(&self, config: &Value, supervisor: &Supervisor) -> Status {
        examine(&self.0, config, supervisor).await.unwrap_or_else(|unusable| unusable)
    }
}

async fn resume_or_start(agent: &dyn CodingAgent, run: &Invocation, output: &Output) -> Result<Outcome, Failure> {
    if run.budget_micros.is_some_and(|left| left <= 0) {
        return Err(Failure::new(FailureKind::BudgetReached, "No budget is left for this run."));
    }
    let mut turn = Turn::new(agent.settings(), run, output).await?;
    if let Some(id) = &run.conversation_id {
        if agent.could_be_conversation(id) {
            turn.resume = Some(id);
            let (exit, verdict) = agent.attempt(&turn).await?;
            if exit.was_interrupted() || !matches!(verdict, Verdict::NotStarted) {
                return Ok(verdict.outcome(exit));
            }
        }
        let text = "The earlier conversation could not be resumed, so a new one starts.".into();
        output.send(Message::Status { text }).await;
        turn.resume = None;
    }
    let (exit, verdict) = agent.attempt(&turn).await?;
    Ok(verdict.outcome(exit))
}

async fn examine(agent: &dyn CodingAgent, given: &Value, supervisor: &Supervisor) -> Result<Status, Status> {
    let config = Config::read(agent.settings(), given)?;
    let probe = config.program.locate(given, supervisor).await?;
    agent.check(&config)?;
    let found = probe.found();
    let oldest = agent.oldest_version();
    let version = match version(&probe).await {
        Ok(version) => version,
        // Nothing is known of such an agent, not even that it has the option.
        Err(_) if oldest.is_none() => None,
        Err(why) => {
            return Err(Status::unusable(Problem::Broken, format!("{} It does not start: {why}", found.detail)));
        }
    };
    let unusable = |problem, advice: &str| Status::unusable(problem, format!("{} {advice}", found.detail));
    let status = if let Some([major, minor]) = oldest
        && version.as_deref().and_then(series).is_some_and(|series| series < [major, minor])
    {
        unusable(Problem::TooOld, &format!("It is too old. Update it to {major}.{minor} or later."))
    } else if probe.has_all_variables && agent.is_signed_out(&probe, &config).await {
        unusable(
            Problem::SignedOut,
            "It is signed out. Sign in as the server's user, or add a key under Settings → Providers or with `holdco provider set`.",
        )
    } else {
        probe.found()
    };
    Ok(Status { version, ..status })
}

async fn version(probe: &Probe) -> Result<Option<String>, String> {
    let answer = probe.ask(["--version"]).await.map_err(|error| format!("{error}."))?;
    if !answer.is_success {
        let said = answer.stderr.trim();
        return Err(format!(
            "`--version` failed. {}",
            &said[said.ceil_char_boundary(said.len().saturating_sub(500))..]
        ));
    }
    let mut words = answer.stdout.split_whitespace().map(|word| word.trim_start_matches('v').trim_end_matches('.'));
    Ok(words.find(|word| series(word).is_some()).map(String::from))
}

fn series(version: &str) -> Option<[u64; 2]> {
    let mut numbers = version.split(['.', '-']).map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??])
}
