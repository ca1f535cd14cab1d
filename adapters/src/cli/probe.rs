//! Finds a command and asks it short questions, outside any run.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{Input, Launch, Pipe, Program, Streams, environment, search};
use crate::{Confinement, Failure, Invocation, Job, Pipes, Problem, Status, Supervisor};

const LONGEST_ANSWER: usize = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(60);
/// Stands in for a key whose value only a run knows. A CLI can tell from it that there is one.
const SOME_KEY: &str = "placeholder-for-a-secret";

pub(crate) struct Probe {
    /// Without arguments.
    job: Job,
    supervisor: Supervisor,
    /// Outside a run, this stands in for the agent's folders.
    _folders: Option<TempDir>,
    /// False if a run would have variables whose values are not known here.
    pub has_all_variables: bool,
}

pub(crate) struct Answer {
    pub is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    /// Looks for the command and its folder, as an agent with this config would have them.
    pub async fn locate(&self, config: &Value, supervisor: &Supervisor) -> Result<Probe, Status> {
        if let Some(obstacle) = supervisor.sandbox.obstacle() {
            return Err(Status::unusable(Problem::Misconfigured, obstacle));
        }
        // A relative folder starts at the agent's home, which only a run knows.
        let cwd = self.cwd.as_deref().filter(|cwd| cwd.is_absolute());
        cwd.map(require_folder).transpose()?;
        let (mut env, mut has_all_variables) = (environment::inherited(), true);
        for (name, binding) in config["env"].as_object().into_iter().flatten() {
            let is_key = name.ends_with("_KEY") || name.ends_with("_TOKEN");
            match is_key.then_some(SOME_KEY).or_else(|| plain_value(binding)) {
                Some(value) => env.extend([(name.clone(), value.into())]),
                None => has_all_variables = false,
            }
        }
        let command = &self.command;
        if config["env"]["PATH"].is_null() {
            search::widen_path(command, &mut env, supervisor).await;
        }
        let program = search::find(command, cwd, env.get("PATH")).ok_or_else(|| {
            let advice = format!("`{command}` was not found. Install it, or set command to its full path.");
            Status::unusable(Problem::Missing, advice)
        })?;
        let no_folder = |error| Failure::failed(format!("No folder could be made to try the command in: {error}."));
        let folders = tempfile::tempdir().map_err(no_folder)?;
        let scratch = folders.path().join("scratch");
        std::fs::create_dir(&scratch).map_err(no_folder)?;
        env.insert("TMPDIR".into(), scratch.display().to_string());
        let confinement = Confinement {
            writable: vec![scratch.clone()],
            added: cwd.map(PathBuf::from).into_iter().chain(self.writable_folders.clone()).collect(),
            toolchain_caches: Some(folders.path().join("caches")),
            cli_homes: Some(folders.path().join("cli")),
            ..Confinement::default()
        };
        let (command, cwd) = (program.display().to_string(), cwd.map_or(scratch, PathBuf::from));
        let job = Job { command, args: Vec::new(), cwd, env, grace: Duration::ZERO, confinement };
        let job = self.with_cli_home(job, &supervisor.sandbox)?;
        supervisor.sandbox.check(&job.confinement).map_err(|error| Failure::misconfigured(format!("{error}.")))?;
        Ok(Probe { job, supervisor: supervisor.clone(), _folders: Some(folders), has_all_variables })
    }

    /// The command as this run has it.
    pub async fn probe(&self, run: &Invocation) -> Option<Probe> {
        let job = Job { grace: Duration::ZERO, ..self.job(Launch::default(), run).await.ok()? };
        Some(Probe { job, supervisor: run.supervisor.clone(), _folders: None, has_all_variables: true })
    }
}

impl Probe {
    pub fn found(&self) -> Status {
        Status::usable(format!("Found {}.", self.job.command))
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.job.env.contains_key(name)
    }

    pub fn folder(&self) -> PathBuf {
        self.job.cwd.clone()
    }

    pub async fn ask<const N: usize>(&self, args: [&str; N]) -> io::Result<Answer> {
        let job = Job { args: args.map(String::from).into(), ..self.job.clone() };
        let printed = self.supervisor.capture(job, PATIENCE, LONGEST_ANSWER).await?;
        if printed.timed_out {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ok(Answer { is_success: printed.is_success(), stdout: text(&printed.stdout), stderr: text(&printed.stderr) })
    }

    /// For a command that serves requests. It is killed once `talk` is over.
    pub async fn serve<Talk: Future>(
        &self,
        args: Vec<String>,
        talk: impl FnOnce(Streams) -> Talk,
    ) -> io::Result<Talk::Output> {
        let (handle, Pipes { stdin, stdout, stderr }) = self.supervisor.start(Job { args, ..self.job.clone() })?;
        let (ended, talk_is_over) = (CancellationToken::new(), CancellationToken::new());
        let pipe = |receiver| Pipe::new(receiver, ended.clone(), Default::default());
        let streams = Streams { stdin: Input { sender: stdin, ended: ended.clone() }, stdout: pipe(stdout) };
        let supervising = async {
            let _on_end = ended.drop_guard_ref();
            handle.finish(talk_is_over.cancelled()).await
        };
        let talking = async {
            let _on_end = talk_is_over.drop_guard_ref();
            timeout(PATIENCE, talk(streams)).await
        };
        Ok(tokio::join!(talking, supervising, pipe(stderr).last_bytes(0)).0?)
    }
}

pub(super) fn require_folder(path: &Path) -> Result<(), Failure> {
    let missing = || Failure::misconfigured(format!("The working folder {} does not exist.", path.display()));
    path.is_dir().then_some(()).ok_or_else(missing)
}

/// `None` for a reference to a secret, and for a value that a form was not shown.
fn plain_value(binding: &Value) -> Option<&str> {
    let text = binding.as_str().or_else(|| binding["value"].as_str())?;
    (!text.contains("${secret:") && !text.starts_with("***")).then_some(text)
}
