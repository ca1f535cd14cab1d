//! Puts a run's instructions, skills and MCP servers where Claude Code reads them, outside its working folder.

use std::{
    fs, io,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::{Failure, Invocation, McpServer, Toolbox};

/// `more` is a file of further instructions.
pub(super) fn arguments(run: &Invocation, more: Option<PathBuf>) -> Result<Vec<String>, Failure> {
    let unwritable = |error| Failure::failed(format!("The instructions and skills could not be handed over: {error}."));
    let Toolbox { folder, skills, mcp_servers } = &run.toolbox;
    let mut arguments = Vec::new();
    if let Some(folder) = folder.as_ref().filter(|_| !skills.is_empty()) {
        link_skills(folder).map_err(unwritable)?;
        arguments.extend(["--add-dir".into(), folder.display().to_string()]);
    }
    if !mcp_servers.is_empty() {
        let servers: Value = mcp_servers.iter().map(|server| (&server.name, describe(server))).collect();
        arguments.extend([
            "--mcp-config".into(),
            json!({ "mcpServers": servers }).to_string(),
            "--allowedTools".into(),
        ]);
        arguments.extend(mcp_servers.iter().map(|server| format!("mcp__{}", server.name)));
    }
    let mut instructions = run.instructions.clone();
    if let Some(path) = more {
        let unreadable = |error| format!("The instructions file {} cannot be read: {error}.", path.display());
        let text = fs::read_to_string(&path).map_err(|error| Failure::misconfigured(unreadable(error)))?;
        instructions.extend(["\n\n", &text]);
    }
    if !instructions.is_empty() {
        let file = run.scratch_dir.join("instructions.md");
        fs::write(&file, instructions).map_err(unwritable)?;
        // With a snapshot, a resumed conversation would keep the instructions that it began with.
        arguments.extend(["--system-prompt-snapshot", "off", "--append-system-prompt-file"].map(String::from));
        arguments.push(file.display().to_string());
    }
    Ok(arguments)
}

fn link_skills(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.join(".claude"))?;
    match symlink(Path::new("..").join(Toolbox::SKILLS), folder.join(".claude/skills")) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        linked => linked,
    }
}

/// Claude Code fills `${NAME}` in from its own environment.
fn describe(server: &McpServer) -> Value {
    let env: Value = server.variables.iter().map(|name| (name, format!("${{{name}}}"))).collect();
    json!({ "command": server.command.display().to_string(), "args": server.args, "env": env })
}
