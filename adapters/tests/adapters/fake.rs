//! A shell script in the place of a CLI.

use std::{fs, os::unix::fs::PermissionsExt};

use holdco_adapters::Message;
use serde_json::{Value, json};

use crate::rig::{Record, Rig};

const RECORDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings");

impl Rig {
    /// An agent whose CLI notes its arguments and runs `script`. There `$R` is `folder` of the recordings, and
    /// `replay FILE` serves a recording of JSON-RPC.
    pub fn fake(kind: &'static str, folder: &str, script: &str) -> Self {
        let mut rig = Self::new(kind, json!({"graceSec": 1}));
        let (home, cli) = (rig.home().display().to_string(), rig.home().join("cli"));
        // Written by a child, because a file that this process has open can leak into another test's fork, and is then
        // too busy to execute.
        let script = format!(
            "#!/bin/sh\necho \"$@\" >> '{home}/calls'\nR='{RECORDINGS}/{folder}'\n\
             replay() {{ cd '{home}'; exec python3 '{RECORDINGS}/replay.py' \"$1\"; }}\n{script}\n"
        );
        let mut write = std::process::Command::new("sh");
        write.args(["-c", r#"printf %s "$0" > cli"#, &script]).current_dir(&home).status().unwrap();
        fs::set_permissions(&cli, fs::Permissions::from_mode(0o755)).unwrap();
        rig.run.env.insert("HOME".into(), home.clone());
        rig.with("command", cli.to_str()).with("writableFolders", json!([home]))
    }

    pub fn resuming(mut self, id: &str) -> Self {
        self.run.conversation_id = Some(id.into());
        self
    }

    /// The arguments of each start.
    pub fn calls(&self) -> Vec<String> {
        fs::read_to_string(self.home().join("calls")).unwrap_or_default().lines().map(String::from).collect()
    }

    /// What a replay was sent.
    pub fn sent(&self) -> Vec<Value> {
        let lines = fs::read_to_string(self.home().join("sent")).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Writes `made.jsonl` in the agent's folder, for a case that no recording has.
    pub fn printing(self, lines: &[Value]) -> Self {
        fs::write(self.home().join("made.jsonl"), lines.iter().map(|line| format!("{line}\n")).collect::<String>())
            .unwrap();
        self
    }
}

impl Record {
    pub fn conversations(&self) -> Vec<&str> {
        let ids = self.messages.iter().filter_map(|message| match message {
            Message::Conversation { id } => Some(id.as_str()),
            _ => None,
        });
        ids.collect()
    }

    /// The types of the messages, without those whose place depends on timing.
    pub fn kinds(&self) -> String {
        let kinds = self.messages.iter().map(<&str>::from).filter(|kind| !["usage", "log"].contains(kind));
        kinds.collect::<Vec<_>>().join(" ")
    }

    /// The first message of a type, as JSON.
    pub fn first(&self, kind: &str) -> Value {
        json!(self.messages.iter().find(|message| <&str>::from(*message) == kind))
    }
}
