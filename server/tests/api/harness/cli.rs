//! The `holdco` command, as a person or an agent types it.

use std::{
    collections::HashMap,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Stdio,
};

use serde_json::Value;
use tokio::process::{Child, Command};

use super::{Company, LiveRun, PATIENCE, PROGRAM, eventually};

/// A shell in a home folder of its own, with `holdco` on its `PATH`.
#[derive(Clone)]
pub struct Shell {
    pub home: PathBuf,
    variables: HashMap<String, String>,
}

/// A command that is still going, and is killed when this is dropped.
pub struct Job {
    script: String,
    child: Child,
    folder: PathBuf,
}

#[derive(Debug)]
pub struct Exit {
    pub script: String,
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Company {
    /// The board's, on the server's machine.
    pub fn shell(&self) -> Shell {
        self.bare_shell().with("HOLDCO_DATA_DIR", &self.world.data_dir().display().to_string())
    }

    /// One that knows of no server.
    pub fn bare_shell(&self) -> Shell {
        let home = tempfile::tempdir_in(self.world.folder()).unwrap().keep();
        let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
        Shell { home: home.clone(), variables: HashMap::new() }.with("PATH", &path).with("HOME", home.to_str().unwrap())
    }

    /// One with a run's variables.
    pub fn shell_of(&self, run: &LiveRun) -> Shell {
        let handed = run.env.iter().filter(|(name, _)| name.starts_with("PAPERCLIP_") || *name == "AGENT_HOME");
        handed.fold(self.shell(), |shell, (name, value)| shell.with(name, value))
    }
}

impl Shell {
    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut shell = self.clone();
        shell.variables.insert(name.into(), value.into());
        shell
    }

    /// Begin a script that never ends with `exec`, so that it is what gets killed.
    pub fn start(&self, script: &str) -> Job {
        let folder = tempfile::tempdir_in(&self.home).unwrap().keep();
        let file = |name| File::create(folder.join(name)).unwrap();
        let mut command = Command::new("bash");
        command.args(["-euo", "pipefail", "-c", script]).current_dir(&self.home).env_clear().envs(&self.variables);
        command.stdin(Stdio::null()).stdout(file("stdout")).stderr(file("stderr")).kill_on_drop(true);
        Job { script: script.into(), child: command.spawn().unwrap(), folder }
    }

    pub async fn run(&self, script: &str) -> Exit {
        self.start(script).exit().await
    }

    /// What a script that succeeds prints.
    pub async fn ok(&self, script: &str) -> String {
        self.run(script).await.expect(0).stdout
    }

    pub async fn json(&self, script: &str) -> Value {
        let printed = self.ok(script).await;
        printed.parse().unwrap_or_else(|_| panic!("`{script}` printed {printed}"))
    }

    /// Asserts that a script fails with this code, and names this cause.
    pub async fn fails(&self, script: &str, code: i32, cause: &str) {
        let exit = self.run(script).await.expect(code);
        assert!(exit.stderr.contains(cause), "expected `{cause}` in {exit:#?}");
    }
}

impl Job {
    /// Waits until it has printed `part`, and returns all that it has printed.
    pub async fn until_printed(&self, part: &str) -> String {
        eventually(part, async || match self.read("stdout") {
            printed if printed.contains(part) => Ok(printed),
            printed => Err(printed + &self.read("stderr")),
        })
        .await
    }

    pub async fn exit(mut self) -> Exit {
        let status = tokio::time::timeout(PATIENCE, self.child.wait()).await.expect(&self.script).unwrap();
        let (stdout, stderr) = (self.read("stdout"), self.read("stderr"));
        Exit { script: self.script, code: status.code().unwrap_or(-1), stdout, stderr }
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.join(name)).unwrap()).into_owned()
    }
}

impl Exit {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }
}

#[track_caller]
pub fn assert_shows(printed: &str, parts: &[&str]) {
    for part in parts {
        assert!(printed.contains(part), "expected `{part}` in\n{printed}");
    }
}
