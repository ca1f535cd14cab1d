//! What a budget counts. Limits and use are kept in millionths of a dollar, a token or a run.

use holdco_entities::policy::Model;

use super::windows;
use crate::domain::{
    costs::{dollars, totals},
    issues,
    prelude::*,
    runs,
};

const MILLION: i64 = 1_000_000;

/// From the API's cents, tokens or runs.
pub fn to_micros(metric: BudgetMetric, amount: i64) -> i64 {
    amount.saturating_mul(micros_in_one(metric))
}

/// To the nearest cent, token or run.
pub fn to_amount(metric: BudgetMetric, micros: i64) -> i64 {
    micros.saturating_add(micros_in_one(metric) / 2) / micros_in_one(metric)
}

/// `$12.50`, `5000 tokens` or `1 run`.
pub fn in_words(metric: BudgetMetric, micros: i64) -> String {
    match (metric, micros / MILLION) {
        (BudgetMetric::BilledCents, _) => dollars(micros),
        (BudgetMetric::Tokens, 1) => "1 token".into(),
        (BudgetMetric::Runs, 1) => "1 run".into(),
        (_, count) => format!("{count} {metric}"),
    }
}

/// Within the policy's present window.
pub async fn spent(db: &Db, policy: &Model) -> Result<i64> {
    if policy.metric == BudgetMetric::Runs {
        return Ok(to_micros(policy.metric, db.count(started_runs(policy, db.now())).await?));
    }
    let (dimension, span) = (super::dimension(policy.scope_type), windows::span(policy, db.now()));
    let sums = totals::of_one(db, policy.company_id, dimension, policy.scope_id, span).await?;
    let tokens = sums.input_tokens + sums.cached_input_tokens + sums.cache_write_tokens + sums.output_tokens;
    Ok(if policy.metric == BudgetMetric::Tokens { to_micros(policy.metric, tokens) } else { sums.cost_micros })
}

fn started_runs(policy: &Model, now: Timestamp) -> Select<run::Entity> {
    let start = windows::bounds(policy, now).0.unwrap_or(Timestamp::from_millis(0));
    let started = runs::of(policy.company_id).filter(run::Column::StartedAt.gte(start));
    match policy.scope_type {
        BudgetScope::Company => started,
        BudgetScope::Agent => started.filter(run::Column::AgentId.eq(policy.scope_id)),
        BudgetScope::Project => {
            let own = issues::of(policy.company_id).filter(issue::Column::ProjectId.eq(policy.scope_id));
            started.filter(run::Column::IssueId.in_subquery(own.select_only().column(issue::Column::Id).into_query()))
        }
    }
}

fn micros_in_one(metric: BudgetMetric) -> i64 {
    if metric == BudgetMetric::BilledCents { MICROS_PER_CENT } else { MILLION }
}
