//! `holdco runner` as a process of its own.

use std::{
    fmt::{self, Display, Formatter},
    fs::{self, File},
    ops::Deref,
    path::PathBuf,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tokio::process::{Child, Command};

use super::{Company, PATIENCE, PROGRAM, Record, World, eventually, text};

/// Stands for its [`Record`].
pub struct Runner {
    record: Record,
    company: Company,
    pub folder: PathBuf,
    /// For its next start.
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    child: Option<Child>,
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
        Runner { record, company, folder, arguments: Vec::new(), variables, child: None }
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
        let file = File::create(self.folder.with_extension("log")).unwrap();
        self.child = Some(self.command().stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap());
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
        String::from_utf8_lossy(&fs::read(self.folder.with_extension("log")).unwrap()).into_owned()
    }

    pub async fn kill(&mut self) {
        self.child.take().unwrap().kill().await.unwrap();
    }

    pub async fn terminate(&mut self) -> ExitStatus {
        self.signal(Signal::TERM);
        self.exited().await
    }

    pub async fn exited(&mut self) -> ExitStatus {
        let mut child = self.child.take().unwrap();
        tokio::time::timeout(PATIENCE, child.wait()).await.expect("the runner did not stop").unwrap()
    }

    /// Silences the runner. Its agents go on.
    pub fn freeze(&self) {
        self.signal(Signal::STOP);
    }

    pub fn thaw(&self) {
        self.signal(Signal::CONT);
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.child.as_ref().unwrap().id().unwrap() as i32).unwrap(), signal).unwrap();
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
