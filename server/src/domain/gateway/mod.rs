//! The metering gateway. A run gets a token in place of a provider's key, and each of its model calls is let through
//! only once the most that it can cost is reserved in every budget. `docs/budgets.md` has the rules.

pub mod accounts;
pub mod bound;
pub mod calls;
pub mod endpoint;
pub mod guarantee;
pub mod keys;
pub mod meter;
pub mod request;
pub mod token;

mod fit;
mod prompt;

use super::prelude::*;

/// Below the server's URL.
pub const PATH: &str = "/gateway/";

/// Whether the gateway books the run's calls to the provider that a report of usage names.
pub fn has_metered(run: &run::Model, reported_provider: &str) -> bool {
    let Some(metered) = &run.metered_providers else { return false };
    match provider_named(reported_provider) {
        Some(provider) => metered.contains(&provider),
        // An ACP agent's usage goes by its runtime's name, whoever answered. Cursor's never passes the gateway.
        None => reported_provider != "cursor" && holdco_adapters::runtime(reported_provider).is_some(),
    }
}

/// By any of the names that the CLIs have for it.
fn provider_named(name: &str) -> Option<ModelProvider> {
    match name.to_lowercase().as_str() {
        "google" => Some(ModelProvider::Gemini),
        name => name.parse().ok(),
    }
}
