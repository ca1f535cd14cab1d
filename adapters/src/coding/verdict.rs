//! What a CLI said of its own run, and the outcome that follows from that and from how it ended.

use serde_json::{Value, json};

use crate::{
    Failure, Outcome,
    cli::{Exit, RpcError},
};

#[derive(Default)]
pub(crate) enum Verdict {
    /// It took up no conversation. On a resume, that means that it does not know the id.
    #[default]
    NotStarted,
    /// It began, and its output broke off.
    Unfinished,
    /// Holds the run's result.
    Done(Value),
    Failed(Failure),
}

impl Verdict {
    pub fn done(summary: &str) -> Self {
        Self::Done(json!({ "summary": summary }))
    }

    /// Notes that the CLI is at work, and returns whether that is news.
    pub fn begin(&mut self) -> bool {
        let is_news = matches!(self, Self::NotStarted);
        if is_news {
            *self = Self::Unfinished;
        }
        is_news
    }

    pub(super) fn outcome(self, exit: Exit) -> Outcome {
        let was_interrupted = exit.was_interrupted();
        let Exit { mut outcome, stderr } = exit;
        match self {
            Self::Done(result) => outcome.result = Some(result),
            Self::Failed(_) if was_interrupted => {}
            Self::Failed(failure) => outcome.failure = Some(failure),
            Self::NotStarted | Self::Unfinished => {
                let silent = || Failure::failed(format!("The agent ended without a result.\n{stderr}").trim_end());
                outcome.failure.get_or_insert_with(silent);
            }
        }
        outcome
    }
}

impl From<RpcError> for Verdict {
    fn from(error: RpcError) -> Self {
        match error {
            RpcError::Closed => Self::Unfinished,
            RpcError::Refused(refusal) => Self::Failed(Failure::failed(refusal.text())),
            RpcError::Unreadable(error) => {
                Self::Failed(Failure::failed(format!("The agent's answer does not follow its protocol: {error}.")))
            }
        }
    }
}
