//! The budgets that a piece of work counts against, what is left of them, and the stop when that is too little.

use holdco_adapters::{Failure, FailureKind};
use holdco_entities::policy::{Column, Entity, Model};
use uuid::Uuid;

use super::{enforcement, metrics, policies};
use crate::domain::{
    costs::totals::{self, Span},
    prelude::*,
    runs,
};

/// A CLI that is stopped after one call has often sent the next, and may be in the middle of another.
const CALLS_OF_MARGIN: i64 = 2;
/// A margin takes at most this part of a budget.
const LARGEST_MARGIN: i64 = 4;

/// Whose budgets a cost counts against.
#[derive(Clone, Copy)]
pub struct Spender {
    pub company: CompanyId,
    pub agent: AgentId,
    pub project: Option<ProjectId>,
    pub issue: Option<IssueId>,
    pub run: Option<RunId>,
}

impl Spender {
    pub fn of_run(run: &run::Model, issue: Option<&issue::Model>) -> Self {
        Self {
            company: run.company_id,
            agent: run.agent_id,
            project: issue.and_then(|issue| issue.project_id),
            issue: issue.map(|issue| issue.id),
            run: Some(run.id),
        }
    }

    pub fn of_event(event: &cost_event::Model) -> Self {
        let cost_event::Model { company_id, agent_id, project_id, issue_id, heartbeat_run_id, .. } = *event;
        Self { company: company_id, agent: agent_id, project: project_id, issue: issue_id, run: heartbeat_run_id }
    }

    pub fn of_call(call: &reservation::Model) -> Self {
        let reservation::Model { company_id, agent_id, project_id, issue_id, run_id, .. } = *call;
        Self { company: company_id, agent: agent_id, project: project_id, issue: issue_id, run: Some(run_id) }
    }

    /// Whether `other` draws on the same amount of one of this spender's budgets.
    pub fn shares(self, policy: &Model, other: Self) -> bool {
        match policy.window_kind {
            BudgetWindow::PerRun => other.run == self.run,
            BudgetWindow::PerIssue => other.issue == self.issue,
            _ => other.scopes().any(|scope| scope == policy.scope_id),
        }
    }

    pub(super) fn budgets(self) -> Select<Entity> {
        super::of(self.company).filter(Column::ScopeId.is_in(self.scopes()))
    }

    fn scopes(self) -> impl Iterator<Item = Uuid> {
        let others = [self.project.map(Uuid::from), self.issue.map(Uuid::from)];
        [self.company.0, self.agent.0].into_iter().chain(others.into_iter().flatten())
    }
}

/// What is left of a budget that stops work, in millionths of a dollar or a token.
pub struct Room {
    pub policy: Model,
    pub left: i64,
}

/// Those in money and in tokens.
pub(super) async fn applying(db: &Db, spender: Spender) -> Result<Vec<Model>> {
    let mut policies = db.all(spender.budgets().filter(Column::Metric.ne(BudgetMetric::Runs))).await?;
    let replaces_default =
        |policy: &&Model| policy.scope_type == BudgetScope::Issue && policy.window_kind == BudgetWindow::Lifetime;
    let replaced: Vec<_> = policies.iter().filter(replaces_default).map(|policy| policy.metric).collect();
    policies.retain(|policy| match policy.window_kind {
        BudgetWindow::PerRun => spender.run.is_some(),
        BudgetWindow::PerIssue => spender.issue.is_some() && !replaced.contains(&policy.metric),
        _ => true,
    });
    Ok(policies)
}

pub async fn rooms(db: &Db, spender: Spender) -> Result<Vec<Room>> {
    let mut rooms = Vec::new();
    for policy in applying(db, spender).await?.into_iter().filter(|policy| policy.hard_stop_enabled) {
        rooms.push(Room { left: left(db, &policy, spender).await?, policy });
    }
    Ok(rooms)
}

/// What is left of the tightest budget in money that would stop this work.
pub async fn least_remaining(db: &Db, spender: Spender) -> Result<Option<i64>> {
    let in_money = rooms(db, spender).await?.into_iter().filter(|room| room.policy.metric == BudgetMetric::BilledCents);
    Ok(in_money.map(|room| room.left.max(0)).min())
}

pub(super) async fn left(db: &Db, policy: &Model, spender: Spender) -> Result<i64> {
    let spent = match (policy.window_kind, spender.run, spender.issue) {
        (BudgetWindow::PerRun, Some(run), _) => {
            let usage = db.get::<run::Model>(spender.company, run).await?.usage_json.unwrap_or_default();
            let tokens =
                usage.input_tokens + usage.cached_input_tokens + usage.cache_write_tokens + usage.output_tokens;
            metrics::measure(policy.metric, usage.cost_micros, tokens)
        }
        (BudgetWindow::PerIssue, _, Some(issue)) => {
            let sums = totals::of_one(db, spender.company, Dimension::Issue, issue.0, Span::AllTime).await?;
            metrics::of_sums(policy.metric, sums)
        }
        _ => metrics::spent(db, policy).await?,
    };
    Ok(policy.amount_micros - spent)
}

/// Stops the work of a budget that has less left than `needed`, until it has that much.
pub async fn stop_short(tx: &mut Tx, policy: &Model, spender: Spender, needed: i64) -> Result<()> {
    let short_of_micros = Some(needed).filter(|needed| *needed > 0);
    match (policy.window_kind, spender.run, spender.issue) {
        (BudgetWindow::PerRun, Some(run), _) => {
            let limit = metrics::in_words(policy.metric, policy.amount_micros);
            let failure = Failure::new(FailureKind::BudgetReached, format!("The run reached its limit of {limit}."));
            Box::pin(tx.as_system(async |tx| runs::fail(tx, run, failure).await)).await
        }
        // The limit becomes the issue's own budget, which the board can raise for that issue alone.
        (BudgetWindow::PerIssue, _, Some(issue)) => {
            let has_own = policies::find(tx, issue.0, BudgetWindow::Lifetime, policy.metric).await?.is_some();
            if has_own || tx.find::<issue::Model>(issue).await?.is_none() {
                return Ok(());
            }
            let own = Model {
                metric: policy.metric,
                amount_micros: policy.amount_micros,
                warn_percent: policy.warn_percent,
                short_of_micros,
                ..policies::draft(tx, BudgetScope::Issue, issue.0, BudgetWindow::Lifetime)
            };
            Box::pin(tx.as_system(async |tx| policies::store(tx, None, own).await)).await.map(drop)
        }
        _ => {
            let before: Model = tx.load(policy.id).await?;
            if before.status == BudgetStatus::HardStop {
                return enforcement::stop_again(tx, &before).await;
            }
            let after = Model { short_of_micros, ..before.clone() };
            tx.save(&before, &after).await?;
            enforcement::check(tx, &after).await
        }
    }
}

/// For a call that was only seen after it was paid: stops early enough that the calls which follow it still fit.
pub async fn keep_margin(tx: &mut Tx, event: &cost_event::Model) -> Result<()> {
    let spender = Spender::of_event(event);
    let tokens = event.input_tokens + event.cached_input_tokens + event.cache_write_tokens + event.output_tokens;
    for Room { policy, left } in rooms(tx, spender).await? {
        let largest = policy.amount_micros / LARGEST_MARGIN;
        if left >= largest {
            continue;
        }
        let live_runs = match policy.window_kind {
            BudgetWindow::PerRun | BudgetWindow::PerIssue => 1,
            _ => {
                let live = runs::in_phase(tx.company_id, RunPhase::Executing);
                tx.count(metrics::within_scope(&policy, live)).await?.max(1)
            }
        };
        let call = metrics::measure(policy.metric, event.cost_micros, tokens);
        let margin = call.saturating_mul(CALLS_OF_MARGIN * live_runs).min(largest);
        if left < margin {
            stop_short(tx, &policy, spender, margin).await?;
        }
    }
    Ok(())
}
