//! Whether an agent could run on this machine.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Failure;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = RuntimeStatus)]
pub struct Status {
    pub usable: bool,
    /// Set exactly when the runtime is not usable.
    pub problem: Option<Problem>,
    pub version: Option<String>,
    /// What was found, or what to fix.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = RuntimeProblem)]
pub enum Problem {
    Misconfigured,
    Missing,
    /// The command is there, but does not start.
    Broken,
    TooOld,
    SignedOut,
}

impl Status {
    pub(crate) fn usable(detail: String) -> Self {
        Self { usable: true, problem: None, version: None, detail }
    }

    pub(crate) fn unusable(problem: Problem, detail: String) -> Self {
        Self { usable: false, problem: Some(problem), version: None, detail }
    }
}

impl From<Failure> for Status {
    fn from(failure: Failure) -> Self {
        Self::unusable(Problem::Misconfigured, failure.message)
    }
}
