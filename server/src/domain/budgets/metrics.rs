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

/// The one of a cost's two sides that the metric counts.
pub fn measure(metric: BudgetMetric, cost_micros: i64, tokens: i64) -> i64 {
    if metric == BudgetMetric::Tokens { to_micros(metric, tokens) } else { cost_micros }
}

pub fn of_sums(metric: BudgetMetric, sums: totals::Sums) -> i64 {
    let tokens = sums.input_tokens + sums.cached_input_tokens + sums.cache_write_tokens + sums.output_tokens;
    measure(metric, sums.cost_micros, tokens)
}

/// Within the policy's present window.
pub async fn spent(db: &Db, policy: &Model) -> Result<i64> {
    if super::is_for_each(policy) {
        return Ok(0);
    }
    if policy.metric == BudgetMetric::Runs {
        let start = windows::bounds(policy, db.now()).0.unwrap_or(Timestamp::from_millis(0));
        let started = runs::of(policy.company_id).filter(run::Column::StartedAt.gte(start));
        return Ok(to_micros(policy.metric, db.count(within_scope(policy, started)).await?));
    }
    let (dimension, span) = (super::dimension(policy.scope_type), windows::span(policy, db.now()));
    Ok(of_sums(policy.metric, totals::of_one(db, policy.company_id, dimension, policy.scope_id, span).await?))
}

pub fn within_scope(policy: &Model, runs: Select<run::Entity>) -> Select<run::Entity> {
    match policy.scope_type {
        BudgetScope::Company => runs,
        BudgetScope::Agent => runs.filter(run::Column::AgentId.eq(policy.scope_id)),
        BudgetScope::Issue => runs.filter(run::Column::IssueId.eq(policy.scope_id)),
        BudgetScope::Project => {
            let own = issues::of(policy.company_id).filter(issue::Column::ProjectId.eq(policy.scope_id));
            runs.filter(run::Column::IssueId.in_subquery(own.select_only().column(issue::Column::Id).into_query()))
        }
    }
}

fn micros_in_one(metric: BudgetMetric) -> i64 {
    if metric == BudgetMetric::BilledCents { MICROS_PER_CENT } else { MILLION }
}
