//! Finds a command and asks it short questions, outside any run.

use std::{
    io,
    path::{Path, PathBuf},
    process::{Output as Printed, Stdio},
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process_group, setsid};
use serde_json::Value;
use tokio::{
    net::unix::pipe::{Receiver, Sender},
    process::{Child, Command},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use super::{
    Input, Launch, Pipe, Program, Streams,
    environment::{self, Variables},
    search,
};
use crate::{Failure, Invocation, Problem, Status};

const PATIENCE: Duration = Duration::from_secs(60);
/// Stands in for a key whose value only a run knows. A CLI can tell from it that there is one.
const SOME_KEY: &str = "placeholder-for-a-secret";

pub(crate) struct Probe {
    program: PathBuf,
    cwd: Option<PathBuf>,
    env: Variables,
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
    pub async fn locate(&self, config: &Value) -> Result<Probe, Status> {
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
            search::widen_path(command, &mut env).await;
        }
        let program = search::find(command, cwd, env.get("PATH")).ok_or_else(|| {
            let advice = format!("`{command}` was not found. Install it, or set command to its full path.");
            Status::unusable(Problem::Missing, advice)
        })?;
        Ok(Probe { has_all_variables, ..Probe::new(program, cwd.map(PathBuf::from), env) })
    }

    /// The command as this run has it.
    pub async fn probe(&self, run: &Invocation) -> Option<Probe> {
        let job = self.job(Launch::default(), run).await.ok()?;
        let program = search::find(&job.command, Some(&job.cwd), job.env.get("PATH"))?;
        Some(Probe::new(program, Some(job.cwd), job.env))
    }
}

impl Probe {
    pub(super) fn new(program: PathBuf, cwd: Option<PathBuf>, env: Variables) -> Self {
        Self { program, cwd, env, has_all_variables: true }
    }

    pub fn found(&self) -> Status {
        Status::usable(format!("Found {}.", self.program.display()))
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.env.contains_key(name)
    }

    pub fn folder(&self) -> PathBuf {
        self.cwd.clone().unwrap_or_else(std::env::temp_dir)
    }

    pub async fn ask<const N: usize>(&self, args: [&str; N]) -> io::Result<Answer> {
        let (child, _group) = start(self.command().args(args).stdin(Stdio::null()).stderr(Stdio::piped()))?;
        let Printed { status, stdout, stderr } = timeout(PATIENCE, child.wait_with_output()).await??;
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Ok(Answer { is_success: status.success(), stdout: text(stdout), stderr: text(stderr) })
    }

    /// For a command that serves requests. It is killed once `talk` is over.
    pub async fn serve<Talk: Future>(
        &self,
        args: Vec<String>,
        talk: impl FnOnce(Streams) -> Talk,
    ) -> io::Result<Talk::Output> {
        let (mut child, _group) = start(self.command().args(args).stdin(Stdio::piped()).stderr(Stdio::null()))?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let never = CancellationToken::new();
        let stdin = Input { sender: Sender::from_owned_fd(stdin.into_owned_fd()?)?, ended: never.clone() };
        let stdout = Pipe::new(Receiver::from_owned_fd(stdout.into_owned_fd()?)?, never, Default::default());
        Ok(timeout(PATIENCE, talk(Streams { stdin, stdout })).await?)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().envs(&self.env).current_dir(self.folder()).stdout(Stdio::piped());
        command
    }
}

/// Dropping it kills a command with its children.
struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            kill_process_group(leader, Signal::KILL).ok();
        }
    }
}

/// In a session of its own, or an interactive shell would take the server's terminal.
#[expect(unsafe_code, reason = "the standard library has no stable way to start a session")]
fn start(command: &mut Command) -> io::Result<(Child, Group)> {
    // SAFETY: `setsid` is async-signal-safe, and the closure allocates nothing.
    let child = unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) }.spawn()?;
    let group = Group(child.id().and_then(|id| Pid::from_raw(id.cast_signed())));
    Ok((child, group))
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
