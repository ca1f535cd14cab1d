//! The providers' usual base-URL variables, for the CLIs that do not read them by themselves.

use crate::Invocation;

/// A provider whose address and key the run's environment gives.
pub(crate) struct Endpoint<'a> {
    /// What OpenCode and pi call it.
    pub provider: &'static str,
    pub key_variable: &'static str,
    url: &'a str,
    version: &'static str,
}

impl Endpoint<'_> {
    pub fn url(&self) -> &str {
        let url = self.url.trim().trim_end_matches('/');
        url.strip_suffix(self.version).unwrap_or(url)
    }

    pub fn url_with_version(&self) -> String {
        format!("{}{}", self.url(), self.version)
    }
}

pub(crate) fn endpoints(run: &Invocation) -> Vec<Endpoint<'_>> {
    let known = [
        ("anthropic", "ANTHROPIC_BASE_URL", "/v1", ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]),
        ("openai", "OPENAI_BASE_URL", "", ["CODEX_API_KEY", "OPENAI_API_KEY"]),
        ("google", "GOOGLE_GEMINI_BASE_URL", "/v1beta", ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"]),
    ];
    let value = |name: &str| run.env.get(name).filter(|value| !value.trim().is_empty());
    let found = known.into_iter().filter_map(|(provider, url_variable, version, key_variables)| {
        let key_variable = key_variables.into_iter().find(|name| value(name).is_some())?;
        Some(Endpoint { provider, key_variable, url: value(url_variable)?, version })
    });
    found.collect()
}
