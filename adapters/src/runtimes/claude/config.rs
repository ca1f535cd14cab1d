//! Claude Code's settings, and the command line that they become.

use serde::Deserialize;
use uuid::Uuid;

use super::handover;
use crate::{
    Failure, Invocation,
    cli::{self, Program},
    settings::{self, Kind, Setting, Settings},
};

const STREAMING: [&str; 5] = ["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"];
const TOOLS_FOR_ROOT: &str = "Bash,Edit,Write,Read,Glob,Grep,NotebookEdit,WebFetch,WebSearch,Agent,Skill";

pub(super) const SETTINGS: Settings = Settings(&[
    Setting {
        name: "model",
        title: "Model",
        description: "A model's name or alias. Left blank, Claude Code chooses.",
        kind: Kind::Text { default: None, examples: &["claude-sonnet-4-6", "claude-opus-4-6", "claude-haiku-4-5"] },
    },
    Setting {
        name: "effort",
        title: "Effort",
        description: "How hard the model thinks. Not every model has every level.",
        kind: Kind::Choice { options: &["low", "medium", "high", "xhigh", "max"], default: None },
    },
    cli::CWD,
    Setting {
        name: "instructionsFilePath",
        title: "Instructions file",
        description: "A file that is added to the system prompt. A relative path starts at the working folder.",
        kind: Kind::TEXT,
    },
    settings::ENV,
    Setting {
        name: "maxTurnsPerRun",
        title: "Turns per run",
        description: "The run fails after this many turns. Blank or 0 means no such limit.",
        kind: Kind::Integer { max: 100_000, default: None },
    },
    Setting {
        name: "dangerouslySkipPermissions",
        title: "Use tools without asking",
        description: "Nobody is there to answer a prompt, so without this only tools that are already allowed run.",
        kind: Kind::Flag { default: true },
    },
    Setting {
        name: "command",
        title: "Command",
        description: "Claude Code's program: a name on the PATH, or a path.",
        kind: Kind::Text { default: Some("claude"), examples: &[] },
    },
    Setting {
        name: "extraArgs",
        title: "Extra arguments",
        description: "Added to the end of the command line.",
        kind: Kind::TextList,
    },
    settings::TIMEOUT,
    cli::GRACE,
]);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Config {
    #[serde(flatten)]
    pub program: Program,
    model: Option<String>,
    effort: Option<String>,
    instructions_file_path: Option<String>,
    max_turns_per_run: Option<u64>,
    dangerously_skip_permissions: bool,
    extra_args: Vec<String>,
}

impl Config {
    pub fn arguments(&self, run: &Invocation, resume: Option<Uuid>) -> Result<Vec<String>, Failure> {
        let instructions_file = self.instructions_file_path.as_ref();
        let handed =
            handover::arguments(run, instructions_file.map(|path| self.program.working_folder(run).join(path)))?;
        let options = [
            ("--model", self.model.clone()),
            ("--effort", self.effort.clone()),
            ("--max-turns", self.max_turns_per_run.filter(|&turns| turns > 0).map(|turns| turns.to_string())),
            ("--max-budget-usd", run.budget_micros.map(dollars)),
            ("--resume", resume.map(String::from)),
        ];
        let options = options.into_iter().filter_map(|(name, value)| Some([name.into(), value?])).flatten();
        let fixed = self.permissions(rustix::process::geteuid().is_root()).iter().chain(&STREAMING);
        // Options that take a list come first, so that none swallows an extra argument.
        Ok(handed
            .into_iter()
            .chain(fixed.map(ToString::to_string))
            .chain(options)
            .chain(self.extra_args.clone())
            .collect())
    }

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
    use serde_json::json;

    use super::*;

    #[test]
    fn permissions_are_skipped_in_the_way_that_the_user_may() {
        let config = |json| SETTINGS.read::<Config>(&json).unwrap();
        assert_eq!(config(json!({})).permissions(false), ["--dangerously-skip-permissions"]);
        assert_eq!(config(json!({})).permissions(true)[..2], ["--permission-mode", "dontAsk"]);
        assert!(config(json!({"dangerouslySkipPermissions": false})).permissions(true).is_empty());
    }
}
