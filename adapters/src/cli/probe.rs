//! Checks whether a command could run, without starting a run.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use rustix::fs::{Access, access};
use serde_json::Value;
use tokio::{process::Command, time::timeout};

use super::{Program, environment};
use crate::{Failure, Problem, Status};

const VERSION_TIMEOUT: Duration = Duration::from_secs(15);

impl Program {
    /// Looks for the command and its folder.
    pub fn locate(&self, config: &Value) -> Result<Status, Status> {
        Ok(found(&self.find(&environment_for(config))?))
    }

    /// Also asks the command for its `--version`.
    pub async fn locate_with_version(&self, config: &Value) -> Result<Status, Status> {
        let env = environment_for(config);
        let path = self.find(&env)?;
        let broken = |why: String| Status::unusable(Problem::Broken, format!("`{} --version` {why}.", self.command));
        let mut command = Command::new(&path);
        command.arg("--version").env_clear().envs(env).stdin(Stdio::null()).kill_on_drop(true);
        let reply = timeout(VERSION_TIMEOUT, command.output())
            .await
            .map_err(|_| broken(format!("gave no answer in {VERSION_TIMEOUT:?}")))?
            .map_err(|error| broken(format!("cannot be run: {error}")))?;
        if !reply.status.success() {
            return Err(broken(format!("ended with {}", reply.status)));
        }
        let text = String::from_utf8_lossy(&reply.stdout);
        let version = text.split_whitespace().find(|word| word.starts_with(|first: char| first.is_ascii_digit()));
        Ok(Status { version: version.map(String::from), ..found(&path) })
    }

    fn find(&self, env: &BTreeMap<String, String>) -> Result<PathBuf, Status> {
        // A relative folder starts at the agent's home, which only a run knows.
        let cwd = self.cwd.as_deref().filter(|cwd| cwd.is_absolute());
        cwd.map(require_folder).transpose()?;
        let command = &self.command;
        let folders: Vec<PathBuf> = if command.contains('/') {
            vec![cwd.map(PathBuf::from).unwrap_or_default()]
        } else {
            env.get("PATH").into_iter().flat_map(std::env::split_paths).collect()
        };
        let mut candidates = folders.iter().map(|folder| folder.join(command));
        candidates.find(|path| path.is_absolute() && is_executable(path)).ok_or_else(|| {
            Status::unusable(
                Problem::Missing,
                format!("`{command}` was not found. Install it, or set command to its full path."),
            )
        })
    }
}

pub(super) fn require_folder(path: &Path) -> Result<(), Failure> {
    let missing = || Failure::misconfigured(format!("The working folder {} does not exist.", path.display()));
    path.is_dir().then_some(()).ok_or_else(missing)
}

fn found(path: &Path) -> Status {
    Status::usable(format!("Found {}.", path.display()))
}

fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}

/// Of the agent's own variables only `PATH` matters here, and the others may be secrets.
fn environment_for(config: &Value) -> BTreeMap<String, String> {
    let mut env = environment::inherited();
    env.extend(config["env"]["PATH"].as_str().map(|path| ("PATH".into(), path.into())));
    env
}
