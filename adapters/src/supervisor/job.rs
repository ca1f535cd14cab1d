//! A command to run.

use std::{
    collections::BTreeMap,
    os::{fd::OwnedFd, unix::process::CommandExt},
    path::PathBuf,
    process::Command,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use crate::{Confinement, cli::environment};

/// It travels by socket so that none of it shows in, or acts on, the supervisor's own process.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub command: String,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    /// The whole environment.
    pub env: BTreeMap<String, String>,
    /// The time from SIGTERM to SIGKILL.
    pub grace: Duration,
    pub confinement: Confinement,
}

impl Job {
    /// With the harmless part of this process's environment, and nothing writable.
    pub fn new(
        command: impl Into<String>,
        args: impl IntoIterator<Item = impl Into<String>>,
        cwd: impl Into<PathBuf>,
    ) -> Self {
        Self {
            command: command.into(),
            args: args.into_iter().map(Into::into).collect(),
            cwd: cwd.into(),
            env: environment::inherited(),
            grace: Duration::from_secs(2),
            confinement: Confinement::default(),
        }
    }

    /// The folder that one of its variables names.
    pub(crate) fn folder_in(&self, variable: &str) -> Option<PathBuf> {
        self.env.get(variable).map(|folder| self.cwd.join(folder))
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.folder_in("HOME").or_else(std::env::home_dir).unwrap_or_default()
    }

    /// `wrapper` is a command line that runs the rest.
    pub(crate) fn to_command(&self, wrapper: &[&str], stdin: OwnedFd) -> Command {
        let own = [&self.command].into_iter().chain(&self.args).map(String::as_str);
        let words: Vec<_> = wrapper.iter().copied().chain(own).collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.cwd).env_clear().envs(&self.env).stdin(stdin);
        // Its own group, so that `kill 0` in a script spares the supervisor.
        command.process_group(0);
        command
    }
}
