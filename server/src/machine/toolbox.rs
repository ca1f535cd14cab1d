//! Lays out an agent's skills and the `holdco` command, once for each set of contents.

use std::{
    collections::HashMap,
    fs::{self, OpenOptions},
    io::{self, Write},
    os::unix::fs::{OpenOptionsExt, symlink},
    path::{Path, PathBuf},
    sync::Arc,
};

use holdco_adapters::{McpServer, Skill, Toolbox};
use holdco_entities::AgentId;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::{AssignedSkill, Assignment, Machine, Origin};
use crate::{error::Result, file_tree::Files};

const PROGRAM: &str = "holdco";
const MCP_VARIABLES: [&str; 5] =
    ["PAPERCLIP_API_URL", "PAPERCLIP_API_KEY", "PAPERCLIP_AGENT_ID", "PAPERCLIP_COMPANY_ID", "PAPERCLIP_RUN_ID"];
const MCP_ISSUE_VARIABLE: &str = "PAPERCLIP_TASK_ID";

/// Knows which agents have runs on this machine, whose toolboxes must stay.
#[derive(Default)]
pub struct Toolboxes(Mutex<HashMap<AgentId, Arc<()>>>);

/// Held for as long as a run uses its agent's toolboxes.
pub struct Reservation(Arc<()>);

impl Toolboxes {
    pub fn reserve(&self, agent: AgentId) -> Reservation {
        Reservation(self.0.lock().entry(agent).or_default().clone())
    }
}

impl Reservation {
    fn is_shared(&self) -> bool {
        // One is the table's, and one is this.
        Arc::strong_count(&self.0) > 2
    }
}

pub async fn for_local_run(
    machine: &Machine,
    run: &Assignment,
    origin: &impl Origin,
    in_use: &Reservation,
) -> Result<Toolbox> {
    let folder = lay_out(machine, run, origin, in_use).await?;
    let variables = MCP_VARIABLES.into_iter().chain(run.issue_id.map(|_| MCP_ISSUE_VARIABLE));
    let server = McpServer {
        name: PROGRAM.into(),
        command: folder.join(Toolbox::BIN).join(PROGRAM),
        args: vec!["mcp".into()],
        variables: variables.map(String::from).collect(),
    };
    Ok(Toolbox { folder: Some(folder), mcp_servers: vec![server], ..for_remote_run(run) })
}

pub fn for_remote_run(run: &Assignment) -> Toolbox {
    let summary = |AssignedSkill { name, description, .. }| Skill { name, description };
    Toolbox { skills: run.skills.iter().cloned().map(summary).collect(), ..Toolbox::default() }
}

/// Each agent has folders of its own, so that what one does to its copy reaches no other.
async fn lay_out(machine: &Machine, run: &Assignment, origin: &impl Origin, in_use: &Reservation) -> Result<PathBuf> {
    let program = machine.supervisor.program.clone();
    let mut digest = Sha256::new_with_prefix(program.as_os_str().as_encoded_bytes());
    run.skills.iter().for_each(|skill| digest.update(format!("\0{}\0{}", skill.name, skill.content_hash)));
    let all = machine.data_dir.toolboxes(run.company_id, run.agent_id);
    let folder = all.join(hex::encode(&digest.finalize()[..8]));
    if folder.is_dir() {
        return Ok(folder);
    }

    let mut files = Files::new();
    for skill in &run.skills {
        let own = origin.skill_files(&skill.name).await?;
        files.extend(own.into_iter().map(|(path, bytes)| (format!("{}/{path}", skill.name), bytes)));
    }
    // Listed before the question, so that none is the folder of a run that starts after the answer.
    let mut stale: Vec<_> = fs::read_dir(&all).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    if in_use.is_shared() {
        stale.clear();
    }
    tokio::task::spawn_blocking(move || {
        for old in stale.iter().filter(|old| **old != folder) {
            fs::remove_dir_all(old).unwrap_or_else(|error| tracing::warn!(%error, "cannot remove an old toolbox"));
        }
        write(&all, &folder, &program, &files)?;
        Ok(folder)
    })
    .await?
}

/// Whole or not at all, since two runs may do this at once.
fn write(parent: &Path, folder: &Path, program: &Path, skill_files: &Files) -> io::Result<()> {
    fs::create_dir_all(parent)?;
    let draft = tempfile::tempdir_in(parent)?;
    let (bin, skills) = (draft.path().join(Toolbox::BIN), draft.path().join(Toolbox::SKILLS));
    fs::create_dir(&bin)?;
    symlink(program, bin.join(PROGRAM))?;
    for (path, bytes) in skill_files {
        let path = skills.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Not every source keeps modes, so a script is known by its first line.
        let mode = if bytes.starts_with(b"#!") { 0o555 } else { 0o444 };
        OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?.write_all(bytes)?;
    }
    fs::rename(draft.path(), folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })
}
