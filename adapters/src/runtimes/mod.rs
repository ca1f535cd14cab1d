//! The registry of runtimes.

mod acp;
mod claude;
mod codex;
mod copilot;
mod cursor;
#[cfg(test)]
mod damaged_streams;
mod gemini;
mod http;
mod openclaw;
mod opencode;
mod pi;
mod process;

use serde_json::Value;

use crate::{Adapter, ConfigError, settings::Settings};

static RUNTIMES: &[Runtime] = &[
    process::RUNTIME,
    http::RUNTIME,
    claude::RUNTIME,
    codex::RUNTIME,
    gemini::RUNTIME,
    opencode::RUNTIME,
    pi::RUNTIME,
    copilot::RUNTIME,
    cursor::RUNTIME,
    acp::HERMES,
    acp::KIMI,
    acp::KIRO,
    acp::ANY,
    openclaw::RUNTIME,
];

/// One way to run an agent.
pub struct Runtime {
    /// An agent's `adapterType`.
    pub kind: &'static str,
    pub label: &'static str,
    pub description: &'static str,
    /// Whether the agent runs on this machine, and so has its files and the `holdco` command.
    pub is_local: bool,
    pub adapter: &'static dyn Adapter,
    settings: Settings,
}

impl Runtime {
    /// The JSON Schema of the config. `x-order` lists the properties in form order, and `x-kind: "env"` marks those
    /// whose values may refer to secrets.
    pub fn schema(&self) -> Value {
        self.settings.schema()
    }

    pub fn default_of(&self, setting: &str) -> Option<Value> {
        self.settings.default_of(setting)
    }

    /// Refuses wrong types, values out of range and unknown keys. A missing `command` or `url` passes, because agents
    /// are often created before they are configured; a run then fails as misconfigured.
    pub fn validate(&self, config: &Value) -> Result<(), ConfigError> {
        self.settings.validate(config)
    }
}

pub fn runtimes() -> &'static [Runtime] {
    RUNTIMES
}

pub fn runtime(kind: &str) -> Option<&'static Runtime> {
    RUNTIMES.iter().find(|runtime| runtime.kind == kind)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_form_left_at_its_defaults_is_valid() {
        for runtime in runtimes() {
            let schema = runtime.schema();
            let names = schema["x-order"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
            let form: Value = names.map(|name| (name, schema["properties"][name]["default"].clone())).collect();
            assert_eq!(form["timeoutSec"], 3600);
            assert_eq!(schema["properties"]["env"]["x-kind"], "env");
            assert_eq!(runtime.validate(&form), Ok(()), "{}", runtime.kind);
        }
    }

    #[test]
    fn a_bad_config_is_refused_by_field() {
        for (kind, config, field) in [
            ("process", json!([]), "adapterConfig"),
            ("process", json!({"comand": "sh"}), "comand"),
            ("process", json!({"command": 7}), "command"),
            ("process", json!({"args": ["a\0"]}), "args"),
            ("process", json!({"writableFolders": ["~/code"]}), "writableFolders"),
            ("process", json!({"timeoutSec": -1}), "timeoutSec"),
            ("process", json!({"graceSec": 3601}), "graceSec"),
            ("process", json!({"env": []}), "env"),
            ("process", json!({"env": {"A=B": "c"}}), "env.A=B"),
            ("process", json!({"env": {"OK": {"type": "secret_ref"}, "PORT": 80}}), "env.PORT"),
            ("http", json!({"url": "ftp://localhost/"}), "url"),
            ("http", json!({"method": "TRACE"}), "method"),
            ("http", json!({"headers": {"two words": "x"}}), "headers.two words"),
            ("http", json!({"payloadTemplate": 1}), "payloadTemplate"),
            ("claude_local", json!({"dangerouslySkipPermissions": "yes"}), "dangerouslySkipPermissions"),
        ] {
            assert_eq!(runtime(kind).unwrap().validate(&config).unwrap_err().field, field, "{config}");
        }
    }
}
