//! The variables that give a CLI a provider's key, and say where it is sent.

/// One set of them.
#[derive(Clone, Copy)]
pub struct KeyVariables {
    /// The first that is set counts. The last is the usual name.
    pub keys: &'static [&'static str],
    pub bearer: Option<&'static str>,
    /// The first is the usual name.
    pub urls: &'static [&'static str],
    /// What the paths of the provider's calls start with, and so a base URL need not end with.
    pub version: &'static str,
}

impl KeyVariables {
    pub const ANTHROPIC: Self = Self {
        keys: &["ANTHROPIC_API_KEY"],
        bearer: Some("ANTHROPIC_AUTH_TOKEN"),
        urls: &["ANTHROPIC_BASE_URL"],
        version: "/v1",
    };
    pub const OPENAI: Self = Self {
        keys: &["CODEX_API_KEY", "OPENAI_API_KEY"],
        bearer: None,
        urls: &["OPENAI_BASE_URL", "OPENAI_API_BASE"],
        version: "",
    };
    pub const GEMINI: Self = Self {
        keys: &["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"],
        bearer: None,
        urls: &["GOOGLE_GEMINI_BASE_URL"],
        version: "/v1beta",
    };
    pub const COPILOT: Self = Self {
        keys: &["COPILOT_PROVIDER_API_KEY"],
        bearer: Some("COPILOT_PROVIDER_BEARER_TOKEN"),
        urls: &["COPILOT_PROVIDER_BASE_URL"],
        version: "",
    };

    /// Whether `name` says where the key in one of the variables `all` is sent.
    pub fn is_address_of_a_key(name: &str, all: &[&str]) -> bool {
        let mut sets = [Self::ANTHROPIC, Self::OPENAI, Self::GEMINI, Self::COPILOT].into_iter();
        sets.any(|set| set.urls.contains(&name) && set.credentials().any(|key| all.contains(&key)))
    }

    /// Those that can hold a key or a bearer token.
    pub fn credentials(self) -> impl Iterator<Item = &'static str> {
        self.keys.iter().copied().chain(self.bearer)
    }

    /// A base URL without the version.
    pub fn root(self, url: &str) -> &str {
        url.trim_end_matches('/').trim_suffix(self.version)
    }
}
