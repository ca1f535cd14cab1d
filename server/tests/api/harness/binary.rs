//! The `holdco` program as a process of its own, for signals, logs and its environment.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use tokio::process::{Child, Command};

use super::{BOARD_TOKEN, PATIENCE, PROGRAM, World, eventually};

pub struct Binary {
    child: Child,
    output: PathBuf,
}

impl World {
    /// Puts the program in the place of the in-process server, on the same data. It keeps the system's time.
    pub async fn start_binary(&self, variables: &[(&str, &str)]) -> Binary {
        self.stop().await;
        let mut command = self.command(&self.data_dir(), 0);
        command.envs(variables.iter().copied());
        let (binary, origin) = Binary::start(command, self.folder.path()).await;
        self.nobody.point_at(&origin);
        binary
    }

    /// Serves this world's database.
    pub(super) fn command(&self, data_dir: &Path, port: u16) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(["serve", "--port", &port.to_string(), "--data-dir"]).arg(data_dir);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOLDCO_BOARD_TOKEN", BOARD_TOKEN);
        command.env("HOLDCO_SANDBOX_WRITABLE", self.folder());
        command.envs(self.database_url.iter().map(|url| ("HOLDCO_DATABASE_URL", url)));
        command.stdin(Stdio::null()).kill_on_drop(true);
        command
    }
}

impl Binary {
    pub(super) fn spawn(mut command: Command, output: PathBuf) -> Self {
        let file = File::create(&output).unwrap();
        Self { child: command.stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap(), output }
    }

    /// Returns it with its origin, once it answers. Its output goes to a file in `folder`.
    pub(super) async fn start(command: Command, folder: &Path) -> (Self, String) {
        let binary = Self::spawn(command, folder.join(format!("{}.log", uuid::Uuid::now_v7())));
        let origin = eventually("the server to say where it is", async || {
            let output = binary.output();
            let origin = output.split_once("Holdco is at ").and_then(|(_, rest)| rest.split_once(','));
            origin.map(|(origin, _)| origin.to_owned()).ok_or(output.clone())
        })
        .await;
        (binary, origin)
    }

    /// Its stdout and its log so far.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.output).unwrap()).into_owned()
    }

    /// Without the pages of its own file.
    #[cfg(target_os = "linux")]
    pub fn megabytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id().unwrap())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1024
    }

    pub async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    pub async fn terminate(&mut self) -> ExitStatus {
        self.signal(Signal::TERM);
        self.exited().await
    }

    pub(super) async fn exited(&mut self) -> ExitStatus {
        tokio::time::timeout(PATIENCE, self.child.wait()).await.expect("the program did not stop").unwrap()
    }

    pub(super) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_raw(self.child.id().unwrap() as i32).unwrap(), signal).unwrap();
    }
}
