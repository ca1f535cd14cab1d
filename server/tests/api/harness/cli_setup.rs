//! How each agent CLI is pointed at the mock model, and what it calls things.

use std::{env, fs, path::PathBuf};

use serde_json::{Value, json};

use super::{Company, MockModel, Record, agent_cli, merged};

pub const DUMMY_KEY: &str = "a-dummy-key";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AgentCli {
    Claude,
    Codex,
    Gemini,
    OpenCode,
    Pi,
    Copilot,
}

impl AgentCli {
    /// The name of its command.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn adapter(self) -> String {
        format!("{}_local", self.name())
    }

    /// The model's name for a tool of Holdco's MCP server.
    pub fn mcp_tool(self, tool: &str) -> String {
        let prefix = match self {
            Self::Claude | Self::Pi => "mcp__holdco__",
            Self::Codex => "mcp__holdco.",
            Self::Gemini => "mcp_holdco_",
            Self::OpenCode => "holdco_",
            Self::Copilot => "holdco-",
        };
        format!("{prefix}{tool}")
    }

    pub fn forget_conversations(self, company: &Company, agent: &Record) {
        let homes = company.world.data_dir().join("work").join(&company.id).join("cli-homes");
        fs::remove_dir_all(homes.join(&agent.id)).unwrap();
    }

    /// An `adapterConfig` with no key and no provider. Telemetry, updates and retries are off.
    pub fn signed_out(self) -> Value {
        let (model, env) = match self {
            Self::Claude => {
                let env = json!({
                    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                    "DISABLE_TELEMETRY": "1",
                    "CLAUDE_CODE_MAX_RETRIES": "0",
                });
                ("claude-sonnet-4-6", env)
            }
            Self::Codex => {
                let config = "check_for_update_on_startup = false\nanalytics.enabled = false\n\
                    feedback.enabled = false\nfeatures = { plugins = false, apps = false }\n";
                write_at_home(".codex/config.toml", config);
                ("gpt-5.5", json!({}))
            }
            Self::Gemini => {
                let settings = json!({
                    "security": { "auth": { "selectedType": "gemini-api-key" } },
                    "privacy": { "usageStatisticsEnabled": false },
                    "general": { "enableAutoUpdate": false, "maxAttempts": 1 },
                });
                write_at_home(".gemini/settings.json", settings);
                ("gemini-3.1-pro-preview", json!({}))
            }
            Self::OpenCode => {
                let features = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"];
                let off: Value = features.iter().map(|name| (format!("OPENCODE_DISABLE_{name}"), "1")).collect();
                ("anthropic/claude-sonnet-4-6", merged(off, json!({ "npm_config_offline": "true" })))
            }
            Self::Pi => {
                write_at_home(".pi/agent/settings.json", json!({ "retry": { "enabled": false } }));
                ("anthropic/claude-sonnet-4-6", json!({ "PI_OFFLINE": "1", "PI_TELEMETRY": "0" }))
            }
            Self::Copilot => ("claude-sonnet-4.6", json!({ "COPILOT_AUTO_UPDATE": "false" })),
        };
        let mut config = json!({ "command": agent_cli(&self.name()), "graceSec": 2, "model": model, "env": env });
        if self == Self::Copilot {
            config["extraArgs"] = json!(["--disable-client-telemetry"]);
        }
        config
    }
}

impl MockModel {
    /// The fields of an agent whose CLI talks to this mock.
    pub fn agent(&self, cli: AgentCli, name: &str) -> Value {
        let (url, mut config) = (&self.url, cli.signed_out());
        let env = match cli {
            AgentCli::Claude | AgentCli::Pi => json!({ "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": DUMMY_KEY }),
            AgentCli::Codex => {
                let provider = format!(
                    "model_providers.mock={{ name = 'mock', base_url = '{url}/v1', env_key = 'OPENAI_API_KEY', \
                     request_max_retries = 0, stream_max_retries = 0 }}"
                );
                config["extraArgs"] = json!(["-c", "model_provider='mock'", "-c", provider]);
                json!({ "OPENAI_API_KEY": DUMMY_KEY })
            }
            AgentCli::Gemini => json!({ "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": DUMMY_KEY }),
            AgentCli::OpenCode => {
                let settings =
                    json!({ "provider": { "anthropic": { "options": { "baseURL": format!("{url}/v1") } } } });
                json!({ "OPENCODE_CONFIG_CONTENT": settings.to_string(), "ANTHROPIC_API_KEY": DUMMY_KEY })
            }
            AgentCli::Copilot => json!({
                "COPILOT_PROVIDER_BASE_URL": url,
                "COPILOT_PROVIDER_TYPE": "anthropic",
                "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
                "COPILOT_OFFLINE": "true",
            }),
        };
        config["env"] = merged(config["env"].take(), env);
        json!({ "name": name, "adapterType": cli.adapter(), "adapterConfig": config })
    }

    pub fn claude_code(&self, name: &str) -> Value {
        self.agent(AgentCli::Claude, name)
    }
}

/// The fresh folder of a confined test.
fn home() -> PathBuf {
    assert!(super::is_confined(), "a real CLI is set up only in a confined test");
    env::home_dir().unwrap()
}

fn write_at_home(path: &str, content: impl ToString) {
    let path = home().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content.to_string()).unwrap();
}
