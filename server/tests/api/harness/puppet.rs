//! A `process` agent whose runs stay live, and do nothing, until the test tells them to.

use std::{
    collections::HashMap,
    fmt::{self, Display, Formatter},
    fs::{self, OpenOptions},
    io::Write,
    ops::Deref,
    path::PathBuf,
    process::Command,
};

use serde_json::{Value, json};

use super::{Client, Company, Record, eventually};

/// Publishes its environment, then runs each line that arrives on its pipe.
const SCRIPT: &str = r#"
    mkfifo "$PAPERCLIP_RUN_ID.pipe" && exec 3<>"$PAPERCLIP_RUN_ID.pipe"
    PID=$$ env > "$PAPERCLIP_RUN_ID.draft" && mv "$PAPERCLIP_RUN_ID.draft" "$PAPERCLIP_RUN_ID.started"
    while read -r line <&3; do eval "$line"; done
"#;

/// Stands for its agent's [`Record`].
pub struct Puppet {
    agent: Record,
    company: Company,
    folder: PathBuf,
}

/// Calls the API with its run token, and displays as `/heartbeat-runs/<id>`.
pub struct LiveRun {
    pub id: String,
    pub env: HashMap<String, String>,
    client: Client,
    board: Client,
    /// Where the run works.
    pub folder: PathBuf,
}

impl Company {
    pub async fn puppet(&self, name: &str) -> Puppet {
        self.puppet_with(name, json!({})).await
    }

    pub async fn puppet_with(&self, name: &str, more: Value) -> Puppet {
        let folder = tempfile::tempdir_in(self.world.folder()).unwrap().keep();
        let agent = self.script(name, &format!("cd '{}'{SCRIPT}", folder.display()), more).await;
        Puppet { agent, company: self.clone(), folder }
    }
}

impl Puppet {
    /// Waits for a run that this has not returned before.
    pub async fn next_run(&self) -> LiveRun {
        let published = eventually(&format!("a run of {}", self["name"]), async || {
            let files = fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path());
            match files.filter(|file| file.extension().is_some_and(|extension| extension == "started")).min() {
                Some(file) => Ok(file),
                None => Err(self.company.runs(self).await.to_string()),
            }
        })
        .await;
        let variables = fs::read_to_string(&published).unwrap();
        fs::remove_file(published).unwrap();
        let env: HashMap<String, String> =
            variables.lines().filter_map(|line| line.split_once('=')).map(|(k, v)| (k.into(), v.into())).collect();
        LiveRun {
            id: env["PAPERCLIP_RUN_ID"].clone(),
            client: self.company.with_token(&env["PAPERCLIP_API_KEY"]),
            board: self.company.world.board.clone(),
            folder: self.folder.clone(),
            env,
        }
    }
}

impl LiveRun {
    /// Has the run's shell execute one line, and does not wait for it.
    pub fn shell(&self, line: &str) {
        // Opened for reading too, a pipe does not block when the run has gone.
        let pipe = OpenOptions::new().read(true).write(true).open(self.folder.join(format!("{}.pipe", self.id)));
        pipe.unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// Starts a grandchild in a session of its own that ignores SIGTERM, and returns its process id.
    pub async fn start_stubborn_child(&self) -> String {
        let script = "import os, signal, time; os.setsid(); signal.signal(15, signal.SIG_IGN); \
            print(os.getpid(), flush=True); time.sleep(600)";
        self.shell(&format!("(python3 -c '{script}' > {}.child &)", self.id));
        eventually("the grandchild to start", async || {
            let printed = fs::read_to_string(self.folder.join(format!("{}.child", self.id))).unwrap_or_default();
            printed.strip_suffix('\n').filter(|pid| is_alive(pid)).map(str::to_owned).ok_or(printed.clone())
        })
        .await
    }

    /// Returns the run's record, once it has ended.
    pub async fn exit(&self, code: u8) -> Value {
        self.shell(&format!("exit {code}"));
        self.ended().await
    }

    /// Closes the run's issue, and exits.
    pub async fn finish(&self) -> Value {
        self.patch(format!("/issues/{}", self.env["PAPERCLIP_TASK_ID"]), json!({ "status": "done" })).await;
        self.exit(0).await
    }

    pub async fn ended(&self) -> Value {
        self.board.until_ended(self).await
    }

    /// Why it was woken, in order.
    pub async fn reasons(&self) -> Value {
        super::each(&self.board.get(self).await["causes"], "reason")
    }
}

/// A zombie is not alive.
pub fn is_alive(pid: &str) -> bool {
    match fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => !stat.contains(") Z "),
        Err(_) if cfg!(target_os = "linux") => false,
        Err(_) => Command::new("ps").args(["-p", pid]).output().unwrap().status.success(),
    }
}

impl Deref for Puppet {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.agent
    }
}

impl Display for Puppet {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        self.agent.fmt(formatter)
    }
}

impl Deref for LiveRun {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Display for LiveRun {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "/heartbeat-runs/{}", self.id)
    }
}
