//! How firmly a budget holds an agent.

use super::keys;
use crate::domain::{
    agents::{self, fallback},
    prelude::*,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum GuaranteeKind {
    /// Each call is reserved before it is made, so spend stays within the budget.
    Ceiling,
    /// Each call is seen after it was paid, and the agent is stopped early by a margin.
    Margin,
    /// Holdco knows only what the agent reports, which may be nothing before its run ends.
    Reported,
}

#[apply(view)]
pub struct Guarantee {
    pub kind: GuaranteeKind,
    /// What that means for this agent, and how it could have a ceiling.
    pub detail: String,
}

#[apply(view)]
pub struct BudgetGuarantee {
    #[serde(flatten)]
    pub own: Guarantee,
    /// For runs on its fallback.
    pub fallback: Option<Guarantee>,
}

const SEEN_BY_THE_CALL: [&str; 6] =
    ["claude_local", "codex_local", "gemini_local", "opencode_local", "pi_local", "copilot_local"];

pub async fn of(db: &Db, agent: &agent::Model) -> Result<BudgetGuarantee> {
    let fallback = match agent.fallback {
        Some(_) => Some(of_setup(db, &fallback::applied(db, agent, true)?).await?),
        None => None,
    };
    Ok(BudgetGuarantee { own: of_setup(db, agent).await?, fallback })
}

async fn of_setup(db: &Db, agent: &agent::Model) -> Result<Guarantee> {
    let config = match agents::resolved_config(db, agent).await {
        // No run starts until its secrets are mended.
        Err(error) if error.is_refusal() => Object::new(),
        config => config?,
    };
    let (kind, env) = (agent.adapter_type.as_str(), keys::variables_in(&config));
    let is_known_cli = SEEN_BY_THE_CALL.contains(&kind);
    let (kind, detail) = match keys::own_provider(kind, &config, &env) {
        Some(_) => (
            GuaranteeKind::Ceiling,
            "Holdco holds its key, and reserves the most that each call can cost before it is made. \
             That does not hold in a project whose env gives it a login or another address."
                .to_owned(),
        ),
        None if is_known_cli => (
            GuaranteeKind::Margin,
            "Holdco holds no key for its model, so it sees each call after it was paid and stops early by a margin. \
             For a ceiling, add a provider account or put a key in its env."
                .to_owned(),
        ),
        None if kind != "cursor" && !keys::providers(kind, &config, &env).is_empty() => (
            GuaranteeKind::Ceiling,
            "Holdco holds its key, and reserves the most that each call can cost before it is made. \
             Calls that it makes with any other credential count only when it reports them."
                .to_owned(),
        ),
        None => (
            GuaranteeKind::Reported,
            "Holdco knows only the costs that it reports, so a run can pass the budget. Limit it by time and by runs."
                .to_owned(),
        ),
    };
    Ok(Guarantee { kind, detail })
}
