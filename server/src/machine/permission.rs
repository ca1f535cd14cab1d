//! What a runner's owner lets the server ask for. The runner enforces it, and the server reads it to choose a runner.
//!
//! Settings and variables pass only if they are known to be harmless, because countless others choose what is executed.

use std::path::{Component, Path};

use holdco_entities::{Object, RunnerOffer};
use serde_json::Value;

#[rustfmt::skip]
const HARMLESS_SETTINGS: &[&str] = &[
    "model", "effort", "modelReasoningEffort", "thinking", "variant", "mode", "maxTurnsPerRun", "env", "timeoutSec",
    "inactivitySec", "graceSec", "dangerouslySkipPermissions", "dangerouslyBypassApprovalsAndSandbox", "providerAccount",
];
const PATH_SETTINGS: &[&str] = &["cwd", "instructionsFilePath", "writableFolders"];
const HARMLESS_ENDINGS: [&str; 6] = ["_KEY", "_TOKEN", "_SECRET", "_PASSWORD", "_MODEL", "_PROVIDER_TYPE"];

/// What a run would ask of a machine.
pub struct Demand<'a> {
    pub adapter_type: &'a str,
    pub config: &'a Object,
    /// The names of its variables.
    pub variables: Vec<&'a str>,
    pub has_setup_command: bool,
}

impl Demand<'_> {
    /// The files and folders that its settings name.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        let values = PATH_SETTINGS.iter().filter_map(|name| self.config.get(*name));
        let values = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        values.filter_map(Value::as_str).map(Path::new)
    }

    /// Whether it may start another program than the one that the runner has found.
    pub fn names_its_program(&self) -> bool {
        self.variables.contains(&"PATH") || self.changes("command")
    }

    /// Forms send blanks and defaults too.
    fn changes(&self, setting: &str) -> bool {
        let default = || holdco_adapters::runtime(self.adapter_type)?.default_of(setting);
        let given = self.config.get(setting).filter(|value| !value.is_null() && *value != "");
        given.is_some_and(|value| default().as_ref() != Some(value))
    }
}

/// Whether an adapter has no program of its own.
pub fn is_any_command(adapter_type: &str) -> bool {
    matches!(adapter_type, "process" | "acp")
}

/// Why the owner's choices rule the run out, if they do. It reads on from the runner's name.
pub fn refusal(offer: &RunnerOffer, demand: &Demand) -> Option<String> {
    let kind = demand.adapter_type;
    let no_commands = |what: &str| Some(format!("allows no arbitrary commands, and {what} (see --allow-commands)."));
    if is_any_command(kind) && !offer.allows_commands {
        return no_commands(&format!("the adapter `{kind}` runs one"));
    }
    let Some(runtime) = holdco_adapters::runtime(kind).filter(|_| offer.adapters.iter().any(|own| own == kind)) else {
        return Some(format!("does not offer the adapter `{kind}` (see --adapters)."));
    };
    if !offer.allows_commands {
        let is_known = |name: &str| HARMLESS_SETTINGS.contains(&name) || PATH_SETTINGS.contains(&name);
        if runtime.is_local
            && let Some(name) = demand.config.keys().find(|name| !is_known(name) && demand.changes(name))
        {
            return no_commands(&format!("the setting `{name}` could run one"));
        }
        if let Some(name) = demand.variables.iter().find(|name| !may_set(offer, name)) {
            return Some(format!("does not let runs set the variable `{name}` (see --allow-env)."));
        }
        if demand.has_setup_command {
            return no_commands("the project's set-up command is one");
        }
    }
    let closed = demand.paths().find(|path| !may_reach(offer, path))?;
    Some(format!("does not open `{}` to runs (see --folder).", closed.display()))
}

/// A relative path starts in a folder of the run's own. The sandbox refuses a link on the way.
fn may_reach(offer: &RunnerOffer, path: &Path) -> bool {
    let is_open = path.is_relative() || offer.folders.iter().any(|folder| path.starts_with(folder));
    is_open && path.components().all(|part| part != Component::ParentDir)
}

fn may_set(offer: &RunnerOffer, name: &str) -> bool {
    let is_plain = name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    let is_harmless = name.starts_with("PAPERCLIP_") || HARMLESS_ENDINGS.iter().any(|end| name.ends_with(end));
    (is_plain && is_harmless) || offer.variables.iter().any(|allowed| allowed == name)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn offer() -> RunnerOffer {
        RunnerOffer {
            adapters: vec!["claude_local".into(), "process".into()],
            variables: vec!["REGION".into()],
            folders: vec!["/srv/code".into()],
            ..RunnerOffer::default()
        }
    }

    fn refused(offer: &RunnerOffer, adapter_type: &str, config: Value, variables: &[&str]) -> Option<String> {
        let config = config.as_object().unwrap();
        refusal(offer, &Demand { adapter_type, config, variables: variables.into(), has_setup_command: false })
    }

    #[test]
    fn a_form_left_at_its_defaults_and_credentials_pass() {
        let config = json!({ "command": "claude", "extraArgs": [], "cwd": "", "model": "m", "timeoutSec": 5 });
        let variables = ["ANTHROPIC_API_KEY", "GITHUB_TOKEN", "PAPERCLIP_TASK_ID", "REGION"];
        assert_eq!(refused(&offer(), "claude_local", config, &variables), None);
    }

    #[test]
    fn every_way_to_choose_a_command_needs_the_owners_word() {
        let open = RunnerOffer { allows_commands: true, ..offer() };
        let by_setting = [
            ("process", json!({})),
            ("claude_local", json!({ "command": "sh" })),
            ("claude_local", json!({ "extraArgs": ["--settings", "x"] })),
            ("claude_local", json!({ "aSettingOfTomorrow": "x" })),
        ];
        for (kind, config) in by_setting {
            assert!(refused(&offer(), kind, config.clone(), &[]).unwrap().contains("--allow-commands"), "{config}");
            assert_eq!(refused(&open, kind, config, &[]), None);
        }
        for name in ["NODE_OPTIONS", "PATH", "LD_PRELOAD", "BASH_ENV", "HOME", "ANTHROPIC_BASE_URL", "npm_config_KEY"] {
            assert!(refused(&offer(), "claude_local", json!({}), &[name]).unwrap().contains(name));
            assert_eq!(refused(&open, "claude_local", json!({}), &[name]), None);
        }
        let config = Object::new();
        let setup =
            Demand { adapter_type: "claude_local", config: &config, variables: vec![], has_setup_command: true };
        assert!(refusal(&offer(), &setup).is_some() && refusal(&open, &setup).is_none());
        assert!(refused(&open, "http", json!({}), &[]).unwrap().contains("--adapters"));
    }

    #[test]
    fn only_the_owners_folders_are_open_even_to_commands() {
        let open = RunnerOffer { allows_commands: true, ..offer() };
        for (path, is_open) in [
            ("/srv/code", true),
            ("/srv/code/app", true),
            ("notes", true),
            ("/srv/code-old", false),
            ("/srv/code/../other", false),
            ("../../private", false),
            ("/", false),
        ] {
            for config in [json!({ "cwd": path }), json!({ "writableFolders": ["notes", path] })] {
                assert_eq!(refused(&open, "process", config, &[]).is_none(), is_open, "{path}");
            }
        }
    }
}
