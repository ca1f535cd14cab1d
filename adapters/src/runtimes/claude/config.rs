//! Claude Code's settings, and the command line that they become.

use serde::Deserialize;
use serde_json::json;

use crate::{
    Failure,
    cli::Launch,
    coding::{
        Turn, link_skills,
        settings::{SKIP_PERMISSIONS, coding_settings, effort, models},
    },
    settings::{Kind, Setting, Settings},
};

const STREAMING: [&str; 5] = ["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"];
const TOOLS_FOR_ROOT: &str = "Bash,Edit,Write,Read,Glob,Grep,NotebookEdit,WebFetch,WebSearch,Agent,Skill";

pub(super) const SETTINGS: Settings = coding_settings!(
    Some("claude"),
    models(&["claude-sonnet-4-6", "claude-opus-4-6", "claude-haiku-4-5"]),
    effort("effort", &["low", "medium", "high", "xhigh", "max"]),
    Setting {
        name: "maxTurnsPerRun",
        title: "Turns per run",
        description: "The run fails after this many turns. Blank or 0 means no such limit.",
        kind: Kind::Integer { max: 100_000, default: None },
    },
    SKIP_PERMISSIONS,
);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Own {
    effort: Option<String>,
    max_turns_per_run: Option<u64>,
    dangerously_skip_permissions: bool,
}

pub(super) fn launch(turn: &Turn) -> Result<Launch, Failure> {
    let own: Own = turn.own_settings()?;
    // Options that take a list come first, so that none swallows an extra argument.
    let mut launch = Launch::default();
    if let Some(toolbox) = turn.toolbox_with_skills() {
        link_skills(toolbox, ".claude")?;
        launch.option("--add-dir", Some(toolbox.display()));
    }
    if let Some(servers) = turn.mcp_servers(json!({})) {
        launch.option("--mcp-config", Some(json!({ "mcpServers": servers })));
        launch.args.push("--allowedTools".into());
        launch.args.extend(turn.run.toolbox.mcp_servers.iter().map(|server| format!("mcp__{}", server.name)));
    }
    if let Some(file) = turn.instructions_file("instructions.md")? {
        // With a snapshot, a resumed conversation would keep the instructions that it began with.
        launch.option("--system-prompt-snapshot", Some("off"));
        launch.option("--append-system-prompt-file", Some(file.display()));
    }
    let fixed = own.permissions(rustix::process::geteuid().is_root()).iter().chain(&STREAMING);
    launch.args.extend(fixed.map(ToString::to_string));
    launch.option("--model", turn.config.model.as_ref());
    launch.option("--effort", own.effort);
    launch.option("--max-turns", own.max_turns_per_run.filter(|&turns| turns > 0));
    launch.option("--max-budget-usd", turn.run.budget_micros.map(dollars));
    launch.option("--resume", turn.resume);
    Ok(launch)
}

impl Own {
    fn permissions(&self, is_root: bool) -> &'static [&'static str] {
        match (self.dangerously_skip_permissions, is_root) {
            (false, _) => &[],
            (true, false) => &["--dangerously-skip-permissions"],
            // Claude Code refuses that flag to root.
            (true, true) => &["--permission-mode", "dontAsk", "--allowedTools", TOOLS_FOR_ROOT],
        }
    }
}

fn dollars(micros: i64) -> String {
    format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn permissions_are_skipped_in_the_way_that_the_user_may() {
        let config = |json| SETTINGS.read::<Own>(&json).unwrap();
        assert_eq!(config(json!({})).permissions(false), ["--dangerously-skip-permissions"]);
        assert_eq!(config(json!({})).permissions(true)[..2], ["--permission-mode", "dontAsk"]);
        assert!(config(json!({"dangerouslySkipPermissions": false})).permissions(true).is_empty());
    }
}
