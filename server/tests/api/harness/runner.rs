//! `holdco runner` as a process of its own.

use std::{
    fmt::{self, Display, Formatter},
    ops::Deref,
    path::PathBuf,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use rustix::process::Signal;
use serde_json::json;
use tokio::process::Command;

use super::{Binary, Company, PROGRAM, Record, World, eventually, text};

/// Stands for its [`Record`].
pub struct Runner {
    record: Record,
    company: Company,
    pub folder: PathBuf,
    /// For its next start.
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    process: Option<Binary>,
}

impl Company {
    /// A runner that is online, and runs scripts and puppets.
    pub async fn runner(&self, name: &str, labels: &[&str]) -> Runner {
        self.runner_with(name, labels, &self.origin(), &[]).await
    }

    pub async fn runner_with(&self, name: &str, labels: &[&str], url: &str, more: &[&str]) -> Runner {
        let mut runner = self.unstarted_runner(name, labels, url).await;
        let folder = self.world.folder().display().to_string();
        let usual = ["--allow-commands", "--adapters", "process", "--folder", &folder, "--sandbox-writable", &folder];
        runner.arguments.extend(usual.iter().chain(more).map(ToString::to_string));
        runner.start().await;
        runner
    }

    /// With its owner's defaults, and a home folder of its own. It finds no CLI through a login shell.
    pub async fn unstarted_runner(&self, name: &str, labels: &[&str], url: &str) -> Runner {
        let record = self.create("runners", json!({ "name": name, "labels": labels })).await;
        let home = tempfile::tempdir_in(self.world.folder.path()).unwrap().keep();
        let variables = [
            ("PATH", std::env::var("PATH").unwrap()),
            ("SHELL", "/bin/false".into()),
            ("HOME", home.display().to_string()),
            ("HOLDCO_RUNNER_DIR", home.join("runner").display().to_string()),
            ("HOLDCO_RUNNER_URL", url.into()),
            ("HOLDCO_RUNNER_JOIN_TOKEN", text(&record["joinToken"]).into()),
        ];
        let variables = variables.map(|(name, value)| (name.to_owned(), value)).into();
        let (company, folder) = (self.clone(), home.join("runner"));
        Runner { record, company, folder, arguments: Vec::new(), variables, process: None }
    }
}

impl World {
    /// Lets time pass in steps that are short enough for the server to count as listening throughout.
    pub async fn listen_for(&self, time: Duration) {
        const STEP: Duration = Duration::from_secs(20);
        for _ in 0..time.as_secs().div_ceil(STEP.as_secs()) {
            self.advance(STEP).await;
        }
    }
}

impl Runner {
    /// The command that starts it. Of two variables with one name, the later counts.
    pub fn command(&self) -> Command {
        let mut command = Command::new(PROGRAM);
        command.arg("runner").args(&self.arguments).env_clear().envs(self.variables.iter().cloned());
        command.stdin(Stdio::null()).kill_on_drop(true);
        command
    }

    /// Starts it, and does not wait for it to connect.
    pub fn spawn(&mut self) {
        self.process = Some(Binary::spawn(self.command(), self.folder.with_extension("log")));
    }

    pub async fn start(&mut self) {
        self.spawn();
        self.until_it_says("\"connected\"").await;
    }

    pub async fn until_it_says(&self, words: &str) {
        eventually(words, async || if self.output().contains(words) { Ok(()) } else { Err(self.output()) }).await;
    }

    pub async fn until_status(&self, status: &str) {
        self.company.until(self, json!({ "status": status })).await;
    }

    /// Its log since its last start.
    pub fn output(&self) -> String {
        self.process.as_ref().unwrap().output()
    }

    pub async fn kill(&mut self) {
        self.process.as_mut().unwrap().kill().await;
    }

    pub async fn terminate(&mut self) -> ExitStatus {
        self.process.as_mut().unwrap().terminate().await
    }

    pub async fn exited(&mut self) -> ExitStatus {
        self.process.as_mut().unwrap().exited().await
    }

    /// Silences the runner. Its agents go on.
    pub fn freeze(&self) {
        self.process.as_ref().unwrap().signal(Signal::STOP);
    }

    pub fn thaw(&self) {
        self.process.as_ref().unwrap().signal(Signal::CONT);
    }
}

impl Deref for Runner {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.record
    }
}

impl Display for Runner {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        self.record.fmt(formatter)
    }
}
