//! Finds the provider keys in an agent's settings.

mod swap;

use std::collections::BTreeMap;

use ModelProvider::{Anthropic, Gemini, Openai};
use holdco_adapters::KeyVariables;

pub use self::swap::{for_a_check, hide, withhold};
use super::{accounts, provider_named};
use crate::domain::{agents, prelude::*, runs::briefing};

pub type Variables = BTreeMap<String, String>;

/// A shorter key is a placeholder, and looking for it in other text would find ordinary words.
pub const SHORTEST_KEY: usize = 8;
const COPILOT: &str = "copilot_local";
const COPILOT_TYPE: &str = "COPILOT_PROVIDER_TYPE";
const OPENCODE_CONFIG: &str = "OPENCODE_CONFIG_CONTENT";
/// Tokens of a Claude subscription start this way. They are logins, which only the CLI can use.
const SUBSCRIPTION_TOKEN: &str = "sk-ant-oat";
const SUBSCRIPTION_VARIABLES: [&str; 2] = ["CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_OAUTH_TOKEN"];

/// One set of variables that can hold a key and say where it is sent.
#[derive(Clone, Copy)]
struct Slot {
    /// The part of the gateway's path that names it.
    name: &'static str,
    provider: ModelProvider,
    variables: KeyVariables,
    /// With one of these set, a CLI speaks a cloud's own API, which the gateway does not carry.
    elsewhere: &'static [&'static str],
}

const ANTHROPIC_SLOT: Slot = Slot {
    name: "anthropic",
    provider: Anthropic,
    variables: KeyVariables::ANTHROPIC,
    elsewhere: &["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"],
};
const OPENAI_SLOT: Slot = Slot { name: "openai", provider: Openai, variables: KeyVariables::OPENAI, elsewhere: &[] };
const GEMINI_SLOT: Slot = Slot {
    name: "gemini",
    provider: Gemini,
    variables: KeyVariables::GEMINI,
    elsewhere: &["GOOGLE_GENAI_USE_VERTEXAI"],
};
const COPILOT_SLOT: Slot = Slot { name: "copilot", provider: Openai, variables: KeyVariables::COPILOT, elsewhere: &[] };

/// Where calls go, and with what. Not `Debug`, because it holds the key.
pub struct Upstream {
    slot: Slot,
    base_url: String,
    pub key: Option<String>,
    /// A key that is sent as a bearer token, whatever the provider's habit.
    pub bearer: Option<String>,
    /// The headers that the board has told the CLI to add.
    pub custom_headers: Vec<String>,
}

impl Upstream {
    pub fn provider(&self) -> ModelProvider {
        self.slot.provider
    }

    /// The base URL without the version, which the paths of Anthropic and Gemini bring with them.
    pub fn root(&self) -> &str {
        Slot::usual(self.provider()).variables.root(&self.base_url)
    }

    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.key.iter().chain(&self.bearer).map(String::as_str)
    }
}

impl Slot {
    fn usual(provider: ModelProvider) -> Self {
        match provider {
            Anthropic => ANTHROPIC_SLOT,
            Openai => OPENAI_SLOT,
            Gemini => GEMINI_SLOT,
        }
    }

    fn of_copilot(env: &Variables) -> Option<Self> {
        let provider = value(env, COPILOT_TYPE).map_or(Some(Openai), provider_named)?;
        value(env, COPILOT_SLOT.variables.urls[0]).map(|_| Self { provider, ..COPILOT_SLOT })
    }

    fn is_bypassed(self, env: &Variables) -> bool {
        self.elsewhere.iter().any(|name| value(env, name).is_some_and(|value| !matches!(value, "0" | "false")))
    }

    fn upstream(self, kind: &str, config: &Object, env: &Variables) -> Option<Upstream> {
        let key_in = |name: &str| value(env, name).filter(|key| !key.starts_with(SUBSCRIPTION_TOKEN)).map(String::from);
        let KeyVariables { keys, bearer, urls, .. } = self.variables;
        let (key, bearer) = (keys.iter().find_map(|name| key_in(name)), bearer.and_then(key_in));
        if self.is_bypassed(env) || (key.is_none() && bearer.is_none()) {
            return None;
        }
        let in_variable = || urls.iter().find_map(|name| value(env, name)).map(String::from);
        let base_url = url_in_settings(self.provider, kind, config, env).or_else(in_variable);
        let custom_headers = value(env, "ANTHROPIC_CUSTOM_HEADERS").unwrap_or_default().lines();
        Some(Upstream {
            slot: self,
            base_url: base_url.unwrap_or_else(|| default_url(self.provider).to_owned()),
            key,
            bearer,
            custom_headers: custom_headers
                .filter_map(|line| Some(line.split_once(':')?.0.trim().to_lowercase()))
                .collect(),
        })
    }
}

fn default_url(provider: ModelProvider) -> &'static str {
    match provider {
        Anthropic => "https://api.anthropic.com",
        Openai => "https://api.openai.com/v1",
        Gemini => "https://generativelanguage.googleapis.com",
    }
}

fn value<'a>(env: &'a Variables, name: &str) -> Option<&'a str> {
    env.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
}

fn extra_args(config: &Object) -> String {
    let args = config.get("extraArgs").and_then(Value::as_array).into_iter().flatten();
    args.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

/// Codex and OpenCode are often given their base URL in their own settings.
fn url_in_settings(provider: ModelProvider, kind: &str, config: &Object, env: &Variables) -> Option<String> {
    let url = match kind {
        "codex_local" if provider == Openai => {
            let args = extra_args(config);
            let uses_the_key = ["openai_base_url", "requires_openai_auth"]
                .iter()
                .chain(OPENAI_SLOT.variables.keys)
                .any(|word| args.contains(word));
            let rest = args.split_once("base_url").filter(|_| uses_the_key)?.1;
            rest.trim_start_matches([' ', '=', '"', '\'']).split([' ', ',', '}', '"', '\'']).next()?.to_owned()
        }
        "opencode_local" => {
            let settings: Value = serde_json::from_str(value(env, OPENCODE_CONFIG)?).ok()?;
            let (_, own) =
                settings["provider"].as_object()?.iter().find(|(id, _)| provider_named(id) == Some(provider))?;
            own["options"]["baseURL"].as_str()?.to_owned()
        }
        _ => return None,
    };
    url.starts_with("http").then_some(url)
}

/// Every key that the gateway can take over. `env` has its secrets filled in.
fn upstreams(kind: &str, config: &Object, env: &Variables) -> Vec<Upstream> {
    if !holdco_adapters::runtime(kind).is_some_and(|runtime| runtime.is_local) {
        return Vec::new();
    }
    let copilot = Slot::of_copilot(env).filter(|_| kind == COPILOT);
    let slots = [ANTHROPIC_SLOT, OPENAI_SLOT, GEMINI_SLOT].into_iter().chain(copilot);
    slots.filter_map(|slot| slot.upstream(kind, config, env)).collect()
}

/// The variables that the runtime's own model calls use, where that is known.
fn own_slot(kind: &str, config: &Object, env: &Variables) -> Option<Slot> {
    match kind {
        "claude_local" => Some(ANTHROPIC_SLOT),
        "gemini_local" => Some(GEMINI_SLOT),
        "codex_local" => {
            let has_another = extra_args(config).contains("model_provider");
            (!has_another || url_in_settings(Openai, kind, config, env).is_some()).then_some(OPENAI_SLOT)
        }
        "opencode_local" | "pi_local" => {
            provider_named(config.get("model")?.as_str()?.split_once('/')?.0).map(Slot::usual)
        }
        COPILOT => Slot::of_copilot(env),
        _ => None,
    }
}

/// The provider that the runtime's own calls reach through the gateway.
pub fn own_provider(kind: &str, config: &Object, env: &Variables) -> Option<ModelProvider> {
    Some(own_slot(kind, config, env)?.upstream(kind, config, env)?.provider())
}

pub fn providers(kind: &str, config: &Object, env: &Variables) -> Vec<ModelProvider> {
    upstreams(kind, config, env).iter().map(Upstream::provider).collect()
}

/// The company account that an agent would use. One that names a key, a login or an address of its own gets none.
pub fn account_wanted(kind: &str, config: &Object, env: &Variables) -> Option<ModelProvider> {
    let provider = match config.get("providerAccount").and_then(Value::as_str).unwrap_or_default() {
        "" => own_slot(kind, config, env)?.provider,
        choice => provider_named(choice)?,
    };
    let slot = if kind == COPILOT { COPILOT_SLOT } else { Slot::usual(provider) };
    let logins = SUBSCRIPTION_VARIABLES.into_iter().filter(|_| provider == Anthropic);
    let mut names = slot.variables.credentials().chain(slot.variables.urls.iter().copied()).chain(logins);
    let has_own = names.any(|name| value(env, name).is_some())
        || slot.is_bypassed(env)
        || url_in_settings(provider, kind, config, env).is_some();
    let cannot_use = kind == COPILOT && provider == Gemini;
    (!has_own && !cannot_use).then_some(provider)
}

pub(super) fn add(kind: &str, env: &mut Variables, provider: ModelProvider, key: String, base_url: Option<String>) {
    let slot = if kind == COPILOT { COPILOT_SLOT } else { Slot::usual(provider) };
    if kind == COPILOT {
        env.insert(COPILOT_TYPE.into(), provider.to_string());
    }
    env.extend(slot.variables.keys.last().map(|name| ((*name).to_owned(), key)));
    env.insert(slot.variables.urls[0].into(), base_url.unwrap_or_else(|| default_url(provider).into()));
}

/// The `env` of a config whose secrets are filled in.
pub fn variables_in(config: &Object) -> Variables {
    let env = config.get("env").and_then(Value::as_object).into_iter().flatten();
    env.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned()))).collect()
}

/// Where the run's calls under `slot` go. It is looked up for each call, so a key that is replaced is so at once.
pub async fn upstream_of(db: &Db, run: &run::Model, slot: &str) -> Result<Option<Upstream>> {
    let company = run.company_id;
    let agent = agents::fallback::applied(db, &db.get(company, run.agent_id).await?, run.on_fallback)?;
    let issue: Option<issue::Model> = db.get_many(company, Vec::from_iter(run.issue_id)).await?.pop();
    let config = agents::config(db, &agent)?;
    let own = config.get("env").and_then(Value::as_object).cloned().unwrap_or_default();
    let mut env = briefing::variables(db, company, issue.and_then(|issue| issue.project_id), &own).await?.values;
    accounts::lend(db, company, &agent.adapter_type, &config, &mut env).await?;
    Ok(upstreams(&agent.adapter_type, &config, &env).into_iter().find(|upstream| upstream.slot.name == slot))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roots(kind: &str, config: Value) -> Vec<(&'static str, String)> {
        let config = config.as_object().unwrap();
        let found = upstreams(kind, config, &variables_in(config));
        found.iter().map(|upstream| (upstream.slot.name, upstream.root().to_owned())).collect()
    }

    #[test]
    fn a_key_with_no_address_is_for_its_provider() {
        let env = json!({ "ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": "b", "GEMINI_API_KEY": "c" });
        let expected = [
            ("anthropic", "https://api.anthropic.com".to_owned()),
            ("openai", "https://api.openai.com/v1".to_owned()),
            ("gemini", "https://generativelanguage.googleapis.com".to_owned()),
        ];
        assert_eq!(roots("process", json!({ "env": env })), expected);
        assert_eq!(roots("http", json!({ "env": env })), []);
    }

    #[test]
    fn an_address_is_found_wherever_the_cli_is_given_it() {
        let codex = |provider: &str| json!({ "env": { "OPENAI_API_KEY": "k" }, "extraArgs": ["-c", provider] });
        let opencode = r#"{"provider": {"anthropic": {"options": {"baseURL": "https://host.example/v1"}}}}"#;
        for (kind, config, root) in [
            (
                "claude_local",
                json!({ "env": { "ANTHROPIC_AUTH_TOKEN": "k", "ANTHROPIC_BASE_URL": " https://host.example/\n" } }),
                "https://host.example",
            ),
            (
                "opencode_local",
                json!({ "env": { "ANTHROPIC_API_KEY": "k", "OPENCODE_CONFIG_CONTENT": opencode } }),
                "https://host.example",
            ),
            (
                "codex_local",
                codex("model_providers.x={base_url='https://host.example/v1', env_key='OPENAI_API_KEY'}"),
                "https://host.example/v1",
            ),
            ("codex_local", codex("openai_base_url=https://host.example/v1"), "https://host.example/v1"),
            // That provider does not use the key, so it is not sent there.
            (
                "codex_local",
                codex("model_providers.x={base_url='https://host.example/v1'}"),
                "https://api.openai.com/v1",
            ),
        ] {
            assert_eq!(roots(kind, config)[0].1, root, "{kind}");
        }
    }

    #[test]
    fn logins_and_cloud_apis_are_left_alone() {
        for env in [
            json!({ "ANTHROPIC_AUTH_TOKEN": "sk-ant-oat01-login" }),
            json!({ "ANTHROPIC_AUTH_TOKEN": "k", "CLAUDE_CODE_USE_BEDROCK": "1" }),
            json!({ "ANTHROPIC_API_KEY": "", "ANTHROPIC_BASE_URL": "https://host.example" }),
        ] {
            assert_eq!(roots("claude_local", json!({ "env": env })), []);
        }
    }

    #[test]
    fn the_companys_key_is_never_lent_to_an_agents_own_address() {
        for (kind, config, wanted) in [
            ("claude_local", json!({}), Some(Anthropic)),
            ("pi_local", json!({ "model": "google/gemini-2.5-pro" }), Some(Gemini)),
            ("copilot_local", json!({ "providerAccount": "openai" }), Some(Openai)),
            ("copilot_local", json!({}), None),
            ("process", json!({}), None),
            ("claude_local", json!({ "providerAccount": "none" }), None),
            ("claude_local", json!({ "env": { "CLAUDE_CODE_OAUTH_TOKEN": "login" } }), None),
            ("claude_local", json!({ "env": { "ANTHROPIC_BASE_URL": "https://host.example" } }), None),
            ("codex_local", json!({ "extraArgs": ["-c", "openai_base_url='https://host.example'"] }), None),
        ] {
            let config = config.as_object().unwrap();
            assert_eq!(account_wanted(kind, config, &variables_in(config)), wanted, "{kind} {config:?}");
        }
    }
}
