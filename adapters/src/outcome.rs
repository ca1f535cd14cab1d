//! How a run ended.

use serde_json::Value;

/// The default is a success. An adapter masks the text in the outcome that it returns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub failure: Option<Failure>,
    pub exit_code: Option<i32>,
    /// The signal that ended the command, such as `SIGKILL`.
    pub signal: Option<String>,
    pub result: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The run's `stop` token fired.
    Stopped,
    Timeout,
    /// No such command, folder or URL: another try cannot help until the config changes.
    Misconfigured,
    Authentication,
    RateLimit,
    OutOfCredit,
    BudgetReached,
    TurnLimit,
    /// Any other fault of the model provider or the webhook.
    Provider,
    Failed,
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn stopped() -> Self {
        Self::new(FailureKind::Stopped, "The run was stopped.")
    }

    pub(crate) fn misconfigured(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Misconfigured, message)
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Failed, message)
    }
}

impl FailureKind {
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
