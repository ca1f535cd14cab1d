//! What all runtimes that start a local command share.

pub(crate) mod environment;
mod homes;
mod pipe;
mod probe;
mod rpc;
mod search;

use std::{
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    process::ExitStatus,
    sync::Arc,
    time::Duration,
};

use serde::Deserialize;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use self::pipe::Input;
pub(crate) use self::{
    pipe::{JsonLines, Pipe, Streams},
    probe::Probe,
    rpc::{Listener, Rpc, RpcError},
};
pub(crate) use crate::jsonrpc::Refusal;
use crate::{
    Failure, FailureKind, Invocation, Outcome, Output, Sandbox, Stream, Toolbox,
    settings::{Kind, Setting, silence_limit, time_limit},
    supervisor::{Ending, Job, Pipes},
};

/// How long a server may take to end by itself once its stdin is closed. Some never do.
const PARTING_TIME: Duration = Duration::from_secs(1);
/// Where programs are looked for when there is no `PATH`.
const USUAL_PATH: &str = "/usr/bin:/bin";

pub(crate) const CWD: Setting = Setting {
    name: "cwd",
    title: "Working folder",
    description: "Where the command runs. The default is the agent's home folder, and a relative path starts there.",
    kind: Kind::TEXT,
};

pub(crate) const WRITABLE_FOLDERS: Setting = Setting {
    name: "writableFolders",
    title: "More writable folders",
    description: "Full paths that the sandbox lets the agent write to, besides its working, home and scratch folders.",
    kind: Kind::PathList,
};

pub(crate) const GRACE: Setting = Setting {
    name: "graceSec",
    title: "Grace period (seconds)",
    description: "How long the agent's processes get to end after SIGTERM, before they are killed.",
    kind: Kind::Integer { max: 3600, default: Some(15) },
};

/// The settings that every local command has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Program {
    command: String,
    cwd: Option<PathBuf>,
    writable_folders: Vec<PathBuf>,
    timeout_sec: u64,
    inactivity_sec: u64,
    grace_sec: u64,
    /// The usual name of the command, where the runtime is made for one CLI.
    #[serde(skip)]
    pub cli: Option<String>,
}

/// What an adapter adds to the command.
#[derive(Default)]
pub(crate) struct Launch {
    pub args: Vec<String>,
    /// These replace the agent's own variables of the same names.
    pub env: Vec<(&'static str, String)>,
}

impl Launch {
    pub fn new(args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { args: args.into_iter().map(Into::into).collect(), env: Vec::new() }
    }

    pub fn flag(&mut self, name: &str, is_set: bool) {
        self.args.extend(is_set.then(|| name.into()));
    }

    pub fn option(&mut self, name: &str, value: Option<impl ToString>) {
        self.args.extend(value.into_iter().flat_map(|value| [name.into(), value.to_string()]));
    }
}

/// How a command ended, before anything that it said is taken into account.
pub(crate) struct Exit {
    pub outcome: Outcome,
    /// The end of its stderr, masked.
    pub stderr: String,
}

impl Exit {
    /// Whether a stop or a limit ended it.
    pub fn was_interrupted(&self) -> bool {
        self.outcome.failure.as_ref().is_some_and(|failure| failure.kind != FailureKind::Failed)
    }
}

impl Program {
    pub fn working_folder(&self, run: &Invocation) -> PathBuf {
        self.cwd.as_ref().map_or_else(|| run.home_dir.clone(), |cwd| run.home_dir.join(cwd))
    }

    /// Runs the command under a supervisor, with the prompt on stdin, stderr in the log and stdout given to `read`.
    /// `Err` means that it never started.
    pub async fn execute<Reading: Future>(
        &self,
        launch: Launch,
        prompt: &str,
        run: &Invocation,
        output: &Output,
        read: impl FnOnce(Pipe) -> Reading,
    ) -> Result<(Exit, Reading::Output), Failure> {
        let talk = |Streams { mut stdin, stdout }| async move {
            tokio::join!(async move { stdin.write(prompt).await }, read(stdout)).1
        };
        self.supervise(launch, Duration::MAX, run, output, talk).await
    }

    /// Like `execute`, for a command that serves requests. It is ended once `talk` is over.
    pub async fn serve<Talk: Future>(
        &self,
        launch: Launch,
        run: &Invocation,
        output: &Output,
        talk: impl FnOnce(Streams) -> Talk,
    ) -> Result<(Exit, Talk::Output), Failure> {
        self.supervise(launch, PARTING_TIME, run, output, talk).await
    }

    async fn supervise<Talk: Future>(
        &self,
        launch: Launch,
        parting_time: Duration,
        run: &Invocation,
        output: &Output,
        talk: impl FnOnce(Streams) -> Talk,
    ) -> Result<(Exit, Talk::Output), Failure> {
        let job = self.job(launch, run).await?;
        if run.stop.is_cancelled() {
            return Err(Failure::stopped());
        }
        let (handle, Pipes { stdin, stdout, stderr }) = run
            .supervisor
            .start(job)
            .map_err(|error| Failure::failed(format!("The run's supervisor could not be started: {error}.")))?;

        let (ended, talk_is_over) = (CancellationToken::new(), CancellationToken::new());
        let activity = Arc::new(Notify::new());
        let interruption = async {
            tokio::select! {
                failure = run.interruption(time_limit(self.timeout_sec)) => Some(failure),
                failure = silence(&activity, silence_limit(self.inactivity_sec)) => Some(failure),
                () = async { talk_is_over.cancelled().await; sleep(parting_time).await } => None,
            }
        };
        let supervising = async {
            let _on_end = ended.drop_guard_ref();
            handle.finish(interruption).await
        };
        let pipe = |receiver| Pipe::new(receiver, ended.clone(), activity.clone());
        let streams = Streams { stdin: Input { sender: stdin, ended: ended.clone() }, stdout: pipe(stdout) };
        let talking = async {
            let _on_end = talk_is_over.drop_guard_ref();
            talk(streams).await
        };
        let logging = pipe(stderr).copy_to(output.log(Stream::Stderr));
        let (ending, said, stderr) = tokio::join!(supervising, talking, logging);
        Ok((Exit { outcome: self.outcome(ending, stderr.trim())?, stderr }, said))
    }

    pub async fn job(&self, launch: Launch, run: &Invocation) -> Result<Job, Failure> {
        let cwd = self.working_folder(run);
        probe::require_folder(&cwd)?;
        let mut env = environment::inherited();
        env.extend(run.env.clone());
        env.extend(launch.env.into_iter().map(|(name, value)| (name.into(), value)));
        env.insert("PWD".into(), cwd.display().to_string());
        if !run.env.contains_key("PATH") {
            search::widen_path(&self.command, &mut env, &run.supervisor).await;
        }
        if let Some(folder) = &run.toolbox.folder {
            let rest = env.get("PATH").map_or(USUAL_PATH, String::as_str);
            env.insert("PATH".into(), format!("{}:{rest}", folder.join(Toolbox::BIN).display()));
        }
        let grace = Duration::from_secs(self.grace_sec);
        let mut confinement = run.confinement.clone();
        confinement.writable.extend([run.home_dir.clone(), run.scratch_dir.clone()]);
        confinement.readable.extend(run.toolbox.folder.clone());
        confinement.added.extend(self.cwd.iter().map(|_| cwd.clone()).chain(self.writable_folders.clone()));
        let job = Job { command: self.command.clone(), args: launch.args, cwd, env, grace, confinement };
        self.with_cli_home(job, &run.supervisor.sandbox)
    }

    fn with_cli_home(&self, mut job: Job, sandbox: &Sandbox) -> Result<Job, Failure> {
        let cli = self.cli.as_deref().or_else(|| Path::new(&self.command).file_name()?.to_str());
        homes::redirect(cli.unwrap_or_default(), sandbox, &mut job)
            .map_err(|error| Failure::failed(format!("The CLI's own folder could not be made: {error}.")))?;
        Ok(job)
    }

    fn outcome(&self, ending: Ending<Option<Failure>>, stderr_tail: &str) -> Result<Outcome, Failure> {
        let command = &self.command;
        let failed = |what: &str| Failure::failed(format!("{what}\n{stderr_tail}").trim_end());
        match ending {
            Ending::Exited(status) if status.success() => Ok(exited(status, None)),
            Ending::Exited(status) => Ok(exited(status, Some(failed(&format!("`{command}` ended with {status}."))))),
            Ending::Interrupted(None, _) => Ok(Outcome::default()),
            Ending::Interrupted(reason, status) => Ok(exited(status, reason)),
            Ending::Unsupervised => Ok(failed("The run's supervisor was ended, so the run was too.").into()),
            Ending::Unstartable(cause) => Err(Failure::misconfigured(format!("`{command}` cannot be run: {cause}."))),
        }
    }
}

async fn silence(activity: &Notify, limit: Duration) -> Failure {
    while timeout(limit, activity.notified()).await.is_ok() {}
    Failure::inactive(limit)
}

fn exited(status: ExitStatus, failure: Option<Failure>) -> Outcome {
    let name = |signal| signal_hook::low_level::signal_name(signal).map_or_else(|| format!("{signal}"), String::from);
    Outcome { failure, exit_code: status.code(), signal: status.signal().map(name), result: None }
}
