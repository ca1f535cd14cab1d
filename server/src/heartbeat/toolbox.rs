//! Lays out an agent's skills and the `holdco` command, once for each set of contents.

use std::{
    fs::{self, OpenOptions},
    io::{self, Write},
    os::unix::fs::{OpenOptionsExt, symlink},
    path::{Path, PathBuf},
};

use holdco_adapters::{McpServer, Toolbox};
use holdco_entities::{RunPhase, run};
use sea_orm::{ColumnTrait, QueryFilter};
use sha2::{Digest, Sha256};

use crate::{
    app::App,
    domain::{
        file_tree::Files,
        runs,
        skills::{self, Skill},
    },
    error::Result,
};

const PROGRAM: &str = "holdco";
const MCP_VARIABLES: [&str; 5] =
    ["PAPERCLIP_API_URL", "PAPERCLIP_API_KEY", "PAPERCLIP_AGENT_ID", "PAPERCLIP_COMPANY_ID", "PAPERCLIP_RUN_ID"];
const MCP_ISSUE_VARIABLE: &str = "PAPERCLIP_TASK_ID";

pub async fn for_local_run(app: &App, run: &run::Model, skills: Vec<Skill>) -> Result<Toolbox> {
    let folder = lay_out(app, run, &skills).await?;
    let variables = MCP_VARIABLES.into_iter().chain(run.issue_id.map(|_| MCP_ISSUE_VARIABLE));
    let server = McpServer {
        name: PROGRAM.into(),
        command: folder.join(Toolbox::BIN).join(PROGRAM),
        args: vec!["mcp".into()],
        variables: variables.map(String::from).collect(),
    };
    Ok(Toolbox { folder: Some(folder), mcp_servers: vec![server], ..for_remote_run(skills) })
}

pub fn for_remote_run(skills: Vec<Skill>) -> Toolbox {
    let summary = |Skill { name, description, .. }| holdco_adapters::Skill { name, description };
    Toolbox { skills: skills.into_iter().map(summary).collect(), ..Toolbox::default() }
}

/// Each agent has folders of its own, so that what one does to its copy reaches no other.
async fn lay_out(app: &App, run: &run::Model, skills: &[Skill]) -> Result<PathBuf> {
    let program = app.supervisor.program.clone();
    let mut digest = Sha256::new_with_prefix(program.as_os_str().as_encoded_bytes());
    skills.iter().for_each(|skill| digest.update(format!("\0{}\0{}", skill.name, skill.content_hash)));
    let all = app.settings().data_dir.toolboxes(run.company_id, run.agent_id);
    let folder = all.join(hex::encode(&digest.finalize()[..8]));
    if folder.is_dir() {
        return Ok(folder);
    }

    let mut files = Files::new();
    for skill in skills {
        let own = skills::files(app.db(), run.company_id, skill).await?;
        files.extend(own.into_iter().map(|(path, bytes)| (format!("{}/{path}", skill.name), bytes)));
    }
    // Listed before the question, so that none is the folder of a run that starts after the answer.
    let mut stale: Vec<_> = fs::read_dir(&all).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    let live = runs::in_phase(run.company_id, RunPhase::Executing).filter(run::Column::AgentId.eq(run.agent_id));
    if !stale.is_empty() && app.db().count(live).await? > 1 {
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
