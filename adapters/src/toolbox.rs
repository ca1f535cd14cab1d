//! What an agent is given to work with, in a form that is no runtime's own. Each adapter puts it where its CLI reads.

use std::path::PathBuf;

/// A run that is not on this machine has no `folder` and no `mcp_servers`.
#[derive(Default)]
pub struct Toolbox {
    /// Holds `bin/`, which goes first on the `PATH`, and `skills/NAME/SKILL.md`. Its path changes only when its content
    /// does, so naming it spoils no prompt cache. An adapter may add links to it.
    pub folder: Option<PathBuf>,
    pub skills: Vec<Skill>,
    pub mcp_servers: Vec<McpServer>,
}

pub struct Skill {
    pub name: String,
    pub description: String,
}

/// A server that speaks MCP on its standard input and output.
pub struct McpServer {
    pub name: String,
    pub command: PathBuf,
    pub args: Vec<String>,
    /// The names of the run's variables that it needs. Their values are secret, so they go in no file or argument.
    pub variables: Vec<String>,
}

impl Toolbox {
    pub const BIN: &str = "bin";
    pub const SKILLS: &str = "skills";

    /// For a runtime that has no place for skills: which there are, and where to read them.
    pub(crate) fn skills_as_text(&self) -> Option<String> {
        let place = match &self.folder {
            Some(folder) => format!("{}/NAME/SKILL.md", folder.join(Self::SKILLS).display()),
            None => "`GET /companies/COMPANY/skills/NAME/file`".into(),
        };
        let lines: String =
            self.skills.iter().map(|skill| format!("\n- {}: {}", skill.name, skill.description)).collect();
        (!lines.is_empty()).then(|| format!("## Skills\nWhen one fits the work, read {place}.{lines}"))
    }
}
