//! How a run ended.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The default is a success. An adapter masks the text in the outcome that it returns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub failure: Option<Failure>,
    pub exit_code: Option<i32>,
    /// The signal that ended the command, such as `SIGKILL`.
    pub signal: Option<String>,
    pub result: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    /// How long after the run's end a rate limit lifts or a spent quota resets, if the provider said.
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The run's `stop` token fired.
    Stopped,
    Timeout,
    /// The agent printed nothing for longer than its inactivity limit.
    Inactive,
    /// No such command, folder, URL or model: another try cannot help until the config changes.
    Misconfigured,
    /// The provider account's key or login is missing, wrong or expired.
    Authentication,
    /// Too many calls at once; it passes in seconds or minutes.
    RateLimit,
    /// The provider account has used up its allowance for a period, and gets it back by itself.
    QuotaSpent,
    /// The provider account works again only when someone pays.
    OutOfCredit,
    BudgetReached,
    TurnLimit,
    /// The conversation no longer fits the model. Only a fresh one can help.
    ConversationTooLarge,
    /// The provider refuses something in the conversation's history, as it will on every resume.
    ConversationPoisoned,
    /// Any other fault of the model provider or the webhook.
    Provider,
    Failed,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), retry_after: None }
    }

    pub fn stopped() -> Self {
        Self::new(FailureKind::Stopped, "The run was stopped.")
    }

    pub(crate) fn inactive(limit: Duration) -> Self {
        Self::new(FailureKind::Inactive, format!("The agent was silent for {limit:?}, which is its inactivity limit."))
    }

    pub(crate) fn misconfigured(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Misconfigured, message)
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Failed, message)
    }
}

impl FailureKind {
    /// Whether a CLI that is missing, too old or signed out would fail in this way.
    pub fn may_be_of_unusable_cli(self) -> bool {
        matches!(self, Self::Misconfigured | Self::Authentication | Self::Failed)
    }

    pub(crate) fn of_http_status(status: u16) -> Self {
        match status {
            401 | 403 => Self::Authentication,
            402 => Self::OutOfCredit,
            429 => Self::RateLimit,
            500.. => Self::Provider,
            _ => Self::Failed,
        }
    }
}

impl From<Failure> for Outcome {
    fn from(failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }
}
