//! The providers' usual base-URL variables, for the CLIs that do not read them by themselves.

use crate::{Invocation, KeyVariables};

/// A provider whose address and key the run's environment gives.
pub(crate) struct Endpoint<'a> {
    /// What OpenCode and pi call it.
    pub provider: &'static str,
    pub key_variable: &'static str,
    /// Without the version.
    url: &'a str,
    version: &'static str,
}

impl Endpoint<'_> {
    pub fn url(&self) -> &str {
        self.url
    }

    pub fn url_with_version(&self) -> String {
        format!("{}{}", self.url, self.version)
    }
}

pub(crate) fn endpoints(run: &Invocation) -> Vec<Endpoint<'_>> {
    let known =
        [("anthropic", KeyVariables::ANTHROPIC), ("openai", KeyVariables::OPENAI), ("google", KeyVariables::GEMINI)];
    let value = |name: &str| run.env.get(name).filter(|value| !value.trim().is_empty());
    let found = known.into_iter().filter_map(|(provider, variables)| {
        let key_variable = variables.credentials().find(|name| value(name).is_some())?;
        let url = variables.root(value(variables.urls[0])?.trim());
        Some(Endpoint { provider, key_variable, url, version: variables.version })
    });
    found.collect()
}
