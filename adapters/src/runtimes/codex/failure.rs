//! What Codex's typed errors mean.

use serde::Deserialize;
use serde_json::Value;

use crate::{Failure, FailureKind, provider_error};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TurnError {
    pub message: String,
    /// A name, or an object whose one value has an `httpStatusCode`.
    #[serde(default)]
    codex_error_info: Value,
}

/// The allowances of a subscription.
#[derive(Default, Deserialize)]
pub(super) struct Allowances {
    primary: Option<Window>,
    secondary: Option<Window>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Window {
    used_percent: f64,
    /// In seconds since 1970.
    resets_at: Option<u64>,
}

impl TurnError {
    pub fn failure(&self, allowances: &Allowances, is_resumed: bool) -> Failure {
        let windows = [&allowances.primary, &allowances.secondary].into_iter().flatten();
        let reset = windows.filter(|window| window.used_percent >= 100.0).filter_map(|window| window.resets_at).max();
        let by_status = |status| provider_error::classify(status, &self.message, is_resumed);
        let kind = match self.codex_error_info.as_str() {
            // The one name serves a subscription's allowance and an API account's credit. Only the first resets.
            Some("usageLimitExceeded") if reset.is_some() => {
                let retry_after = reset.and_then(provider_error::time_until);
                return Failure { retry_after, ..Failure::new(FailureKind::QuotaSpent, &self.message) };
            }
            Some(
                "usageLimitExceeded"
                | "apiKeySpendLimitExceeded"
                | "projectSpendLimitExceeded"
                | "organizationSpendLimitExceeded",
            ) => FailureKind::OutOfCredit,
            Some("unauthorized") => FailureKind::Authentication,
            Some("contextWindowExceeded") => FailureKind::ConversationTooLarge,
            Some("sessionBudgetExceeded") => FailureKind::BudgetReached,
            Some("modelNotFound") => FailureKind::Misconfigured,
            Some("serverOverloaded" | "internalServerError" | "flexUnavailable") => FailureKind::Provider,
            Some("rateLimitExceeded") => return by_status(Some(429)),
            Some("badRequest") => return by_status(Some(400)),
            // A request that the provider refused comes with no type, and with the reply's JSON as its message.
            Some("other") if self.message.starts_with('{') => return by_status(Some(400)),
            Some(_) => FailureKind::Failed,
            None => return by_status(self.http_status()),
        };
        Failure::new(kind, &self.message)
    }

    fn http_status(&self) -> Option<u16> {
        self.codex_error_info.as_object()?.values().next()?["httpStatusCode"].as_u64()?.try_into().ok()
    }
}
