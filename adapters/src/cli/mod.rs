//! What all runtimes that start a local command share.

mod environment;
mod pipe;
mod probe;

use std::{os::unix::process::ExitStatusExt, path::PathBuf, process::ExitStatus, time::Duration};

use serde::Deserialize;
use tokio::io::AsyncWriteExt;
use tokio_util::sync::CancellationToken;

pub(crate) use self::pipe::{JsonLines, Pipe};
use crate::{
    Failure, Invocation, Outcome, Output, Stream, Toolbox,
    settings::{Kind, Setting, time_limit},
    supervisor::{Ending, Job, Pipes},
};

/// Where programs are looked for when there is no `PATH`.
const USUAL_PATH: &str = "/usr/bin:/bin";

pub(crate) const CWD: Setting = Setting {
    name: "cwd",
    title: "Working folder",
    description: "Where the command runs. The default is the agent's home folder, and a relative path starts there.",
    kind: Kind::TEXT,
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
    timeout_sec: u64,
    grace_sec: u64,
}

impl Program {
    pub fn working_folder(&self, run: &Invocation) -> PathBuf {
        self.cwd.as_ref().map_or_else(|| run.home_dir.clone(), |cwd| run.home_dir.join(cwd))
    }

    /// Runs the command under a supervisor, with the prompt on stdin, stderr in the log and stdout given to `read`.
    /// `Err` means that it never started.
    pub async fn execute<Reading: Future>(
        &self,
        args: Vec<String>,
        prompt: &str,
        run: &Invocation,
        output: &Output,
        read: impl FnOnce(Pipe) -> Reading,
    ) -> Result<(Outcome, Reading::Output), Failure> {
        if run.stop.is_cancelled() {
            return Err(Failure::stopped());
        }
        let (handle, Pipes { mut stdin, stdout, stderr }) = run
            .supervisor
            .start(self.job(args, run)?)
            .map_err(|error| Failure::failed(format!("The run's supervisor could not be started: {error}.")))?;

        let ended = CancellationToken::new();
        let supervising = async {
            let ending = handle.finish(run.interruption(time_limit(self.timeout_sec))).await;
            ended.cancel();
            ending
        };
        // An agent need not read its prompt, so a failed write is no fault.
        let prompting = ended.run_until_cancelled(async move { stdin.write_all(prompt.as_bytes()).await.ok() });
        let reading = read(Pipe::new(stdout, ended.clone()));
        let logging = Pipe::new(stderr, ended.clone()).copy_to(output.log(Stream::Stderr));
        let (ending, _, transcript, stderr_tail) = tokio::join!(supervising, prompting, reading, logging);
        Ok((self.outcome(ending, stderr_tail.trim())?, transcript))
    }

    fn job(&self, args: Vec<String>, run: &Invocation) -> Result<Job, Failure> {
        let cwd = self.working_folder(run);
        probe::require_folder(&cwd)?;
        let mut env = environment::inherited();
        env.extend(run.env.clone());
        if let Some(folder) = &run.toolbox.folder {
            let rest = env.get("PATH").map_or(USUAL_PATH, String::as_str);
            env.insert("PATH".into(), format!("{}:{rest}", folder.join(Toolbox::BIN).display()));
        }
        Ok(Job { command: self.command.clone(), args, cwd, env, grace: Duration::from_secs(self.grace_sec) })
    }

    fn outcome(&self, ending: Ending<Failure>, stderr_tail: &str) -> Result<Outcome, Failure> {
        let command = &self.command;
        let failed = |what: &str| Failure::failed(format!("{what}\n{stderr_tail}").trim_end());
        match ending {
            Ending::Exited(status) if status.success() => Ok(exited(status, None)),
            Ending::Exited(status) => Ok(exited(status, Some(failed(&format!("`{command}` ended with {status}."))))),
            Ending::Interrupted(reason, status) => Ok(exited(status, Some(reason))),
            Ending::Unsupervised => Ok(failed("The run's supervisor was ended, so the run was too.").into()),
            Ending::Unstartable(cause) => Err(Failure::misconfigured(format!("`{command}` cannot be run: {cause}."))),
        }
    }
}

fn exited(status: ExitStatus, failure: Option<Failure>) -> Outcome {
    let name = |signal| signal_hook::low_level::signal_name(signal).map_or_else(|| format!("{signal}"), String::from);
    Outcome { failure, exit_code: status.code(), signal: status.signal().map(name), result: None }
}
