//! Finds commands, also those that only the user's login shell has on its `PATH`, as a service usually has not.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use rustix::fs::{Access, access};
use tokio::sync::Mutex;

use super::environment::Variables;
use crate::{Job, Sandbox, Supervisor};

const SHELL_TIMEOUT: Duration = Duration::from_secs(10);
/// Short, so that a CLI is found soon after it is installed.
const REMEMBERED_FOR: Duration = Duration::from_secs(30);
/// A profile may print anything before the answer.
const MARKER: &str = "the-path-follows";

/// A relative path starts at `cwd`, and is not found without one.
pub(super) fn find(command: &str, cwd: Option<&Path>, path: Option<&String>) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = if command.contains('/') {
        vec![cwd.map(PathBuf::from).unwrap_or_default()]
    } else {
        path.into_iter().flat_map(std::env::split_paths).collect()
    };
    let is_executable = |file: &PathBuf| file.is_file() && access(file, Access::EXEC_OK).is_ok();
    folders.iter().map(|folder| folder.join(command)).filter(|file| file.is_absolute()).find(is_executable)
}

/// If only the login shell has the command, its `PATH` goes first, since the command's interpreter is there too.
pub(super) async fn widen_path(command: &str, env: &mut Variables, supervisor: &Supervisor) {
    if command.contains('/') || find(command, None, env.get("PATH")).is_some() {
        return;
    }
    if let Some(login) = login_path(supervisor).await.filter(|login| find(command, None, Some(login)).is_some()) {
        let both: Vec<_> = [Some(login), env.remove("PATH")].into_iter().flatten().collect();
        env.insert("PATH".into(), both.join(":"));
    }
}

async fn login_path(supervisor: &Supervisor) -> Option<String> {
    static LATEST: Mutex<Option<(Instant, Option<String>)>> = Mutex::const_new(None);
    let mut latest = LATEST.lock().await;
    if latest.as_ref().is_none_or(|(asked, _)| asked.elapsed() > REMEMBERED_FOR) {
        let path = ask_login_shell(supervisor).await;
        *latest = Some((Instant::now(), path));
    }
    latest.as_ref()?.1.clone()
}

/// Unconfined, since it runs only the user's own profile, which may well write to their home folder.
async fn ask_login_shell(supervisor: &Supervisor) -> Option<String> {
    let shell = std::env::var("SHELL").unwrap_or_else(|_| "/bin/sh".into());
    // Interactive, because version managers set themselves up only in such a shell.
    let job = Job::new(shell, ["-l", "-i", "-c", &format!("echo; echo {MARKER}; printenv PATH")], "/");
    let supervisor = Supervisor { sandbox: Sandbox { is_off: true, ..Sandbox::default() }, ..supervisor.clone() };
    let answer = supervisor.capture(Job { grace: Duration::ZERO, ..job }, SHELL_TIMEOUT, 1 << 20).await.ok()?;
    String::from_utf8_lossy(&answer.stdout).lines().skip_while(|line| *line != MARKER).nth(1).map(String::from)
}
