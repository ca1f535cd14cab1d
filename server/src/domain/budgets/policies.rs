//! Setting budgets, and showing how they stand.

use holdco_entities::policy::{Column, Model};
use uuid::Uuid;

use super::{enforcement, metrics, windows};
use crate::domain::{agents, approvals, prelude::*, projects};

#[apply(input)]
pub struct PolicyFields {
    pub scope_type: BudgetScope,
    pub scope_id: Uuid,
    /// The default is `billed_cents`.
    pub metric: Option<BudgetMetric>,
    /// In cents, tokens or runs. 0 removes the budget.
    pub amount: BudgetCents,
    /// A scope has one budget for each metric and kind of window. The default is `calendar_month_utc`, and
    /// for an issue `lifetime`.
    pub window_kind: Option<BudgetWindow>,
    /// Required for a `rolling` window.
    pub window_hours: Option<Hours>,
    /// The default is 80.
    pub warn_percent: Option<Percent>,
    /// With `false`, the budget only warns.
    pub hard_stop_enabled: Option<bool>,
}

/// Amounts are in cents, tokens or runs, as `metric` says.
#[apply(view)]
pub struct Policy {
    #[serde(flatten)]
    pub record: Model,
    pub policy_id: PolicyId,
    pub scope_name: String,
    pub amount: i64,
    pub observed_amount: i64,
    pub remaining_amount: i64,
    /// Such as `$12.50` or `40 runs`.
    pub amount_text: String,
    pub observed_text: String,
    pub utilization_percent: f64,
    pub paused: bool,
    /// For a budget that stopped below its limit: what the next model calls could cost.
    pub needed_amount: Option<i64>,
    pub window_start: Option<Timestamp>,
    pub window_end: Option<Timestamp>,
}

#[apply(view)]
pub struct BudgetOverview {
    pub policies: Vec<Policy>,
    pub active_incidents: Vec<incident::Model>,
    pub paused_agent_count: i64,
    pub paused_project_count: i64,
    pub pending_approval_count: i64,
}

pub async fn show(db: &Db, record: Model) -> Result<Policy> {
    let micros = [record.amount_micros, super::spent(db, &record).await?];
    let [amount, observed_amount] = micros.map(|micros| metrics::to_amount(record.metric, micros));
    let [amount_text, observed_text] = micros.map(|micros| metrics::in_words(record.metric, micros));
    let (window_start, window_end) = windows::bounds(&record, db.now());
    Ok(Policy {
        policy_id: record.id,
        scope_name: scope_name(db, &record).await?,
        amount,
        observed_amount,
        remaining_amount: (amount - observed_amount).max(0),
        amount_text,
        observed_text,
        utilization_percent: super::percent(observed_amount, amount),
        paused: record.status == BudgetStatus::HardStop,
        needed_amount: record.short_of_micros.map(|micros| metrics::to_amount(record.metric, micros)),
        window_start,
        window_end,
        record,
    })
}

pub async fn overview(db: &Db, company: CompanyId) -> Result<BudgetOverview> {
    let mut policies = Vec::new();
    for policy in db.all(super::of(company).order_by_asc(Column::Id)).await? {
        policies.push(show(db, policy).await?);
    }
    let overrides = approvals::pending(company).filter(approval::Column::Kind.eq(ApprovalType::BudgetOverrideRequired));
    Ok(BudgetOverview {
        policies,
        active_incidents: db
            .all(super::open_incidents(company).filter(incident::Column::Status.eq(IncidentStatus::Open)))
            .await?,
        paused_agent_count: db
            .count(agents::of(company).filter(agent::Column::PauseReason.eq(PauseReason::Budget)))
            .await?,
        paused_project_count: db
            .count(projects::of(company).filter(project::Column::PauseReason.is_not_null()))
            .await?,
        pending_approval_count: db.count(overrides).await?,
    })
}

/// Creates, changes or removes the scope's budget for this metric and kind of window.
pub async fn set_policy(tx: &mut Tx, fields: PolicyFields) -> Result<Model> {
    let is_issue = fields.scope_type == BudgetScope::Issue;
    let usual_window = if is_issue { BudgetWindow::Lifetime } else { BudgetWindow::CalendarMonthUtc };
    let window_kind = fields.window_kind.unwrap_or(usual_window);
    let metric = fields.metric.unwrap_or(BudgetMetric::BilledCents);
    let before = find(tx, fields.scope_id, window_kind, metric).await?;
    let mut after = before.clone().unwrap_or_else(|| draft(tx, fields.scope_type, fields.scope_id, window_kind));
    after.scope_type = fields.scope_type;
    after.metric = metric;
    after.amount_micros = metrics::to_micros(metric, fields.amount.0);
    set_or_clear(&mut after.window_hours, fields.window_hours.map(Some));
    set(&mut after.warn_percent, fields.warn_percent);
    set(&mut after.hard_stop_enabled, fields.hard_stop_enabled);
    scope_name(tx, &after).await.map_err(|error| error.in_field("scopeId"))?;
    if (window_kind == BudgetWindow::Rolling) != after.window_hours.is_some() {
        return Err(Error::invalid("windowHours", "is required for a rolling window, and allowed for no other"));
    }
    if super::is_for_each(&after) && (metric == BudgetMetric::Runs || !after.hard_stop_enabled) {
        return Err(Error::invalid(
            "windowKind",
            format!("a {window_kind} limit is in money or tokens, and always stops"),
        ));
    }
    if (after.scope_type, window_kind) == (BudgetScope::Issue, BudgetWindow::PerIssue) {
        return Err(Error::invalid("windowKind", "for one issue, use lifetime"));
    }
    if after.amount_micros == 0 {
        require_removable(&after)?;
    }
    store(tx, before.as_ref(), after).await
}

/// 0 removes the budget.
pub async fn set_monthly(tx: &mut Tx, scope: BudgetScope, scope_id: Uuid, amount: BudgetCents) -> Result<()> {
    let before = find(tx, scope_id, BudgetWindow::CalendarMonthUtc, BudgetMetric::BilledCents).await?;
    let current = before.clone().unwrap_or_else(|| draft(tx, scope, scope_id, BudgetWindow::CalendarMonthUtc));
    store(tx, before.as_ref(), Model { amount_micros: amount.0 * MICROS_PER_CENT, ..current }).await.map(drop)
}

pub async fn remove(tx: &mut Tx, id: PolicyId) -> Result<()> {
    let policy: Model = tx.load(id).await?;
    require_removable(&policy)?;
    store(tx, Some(&policy), Model { amount_micros: 0, ..policy.clone() }).await.map(drop)
}

/// For an agent, a project or an issue that is going away.
pub async fn remove_all(tx: &mut Tx, scope_id: Uuid) -> Result<()> {
    for policy in tx.all(super::of(tx.company_id).filter(Column::ScopeId.eq(scope_id))).await? {
        remove(tx, policy.id).await?;
    }
    Ok(())
}

/// Saves and logs the change, then warns, stops or lets go as the new limit requires. An amount of 0 removes it.
pub(super) async fn store(tx: &mut Tx, before: Option<&Model>, mut after: Model) -> Result<Model> {
    let action = match after.scope_type {
        BudgetScope::Company => Action::CompanyBudgetUpdated,
        BudgetScope::Agent => Action::AgentBudgetUpdated,
        BudgetScope::Project => Action::ProjectBudgetUpdated,
        BudgetScope::Issue => Action::IssueBudgetUpdated,
    };
    match (before, after.amount_micros) {
        (None, 0) => return Ok(after),
        (Some(before), 0) => {
            enforcement::move_to(tx, before, BudgetStatus::Ok, 0).await?;
            tx.change(action, before, &mut after).await?;
            tx.delete(before).await?;
            return Ok(Model { status: BudgetStatus::Ok, ..after });
        }
        (None, _) => tx.create(action, &after).await?,
        (Some(before), _) => drop(tx.change(action, before, &mut after).await?),
    }
    enforcement::check(tx, &after).await?;
    tx.load(after.id).await
}

pub(super) async fn scope_name(db: &Db, policy: &Model) -> Result<String> {
    let (company, id) = (policy.company_id, policy.scope_id);
    Ok(match policy.scope_type {
        BudgetScope::Company => db.get::<company::Model>(company, CompanyId(id)).await?.name,
        BudgetScope::Agent => db.get::<agent::Model>(company, AgentId(id)).await?.name,
        BudgetScope::Project => db.get::<project::Model>(company, ProjectId(id)).await?.name,
        BudgetScope::Issue => db.get::<issue::Model>(company, IssueId(id)).await?.identifier,
    })
}

fn require_removable(policy: &Model) -> Result<()> {
    let is_main = policy.metric == BudgetMetric::BilledCents
        && policy.scope_type == BudgetScope::Company
        && policy.window_kind == BudgetWindow::CalendarMonthUtc;
    if is_main { Err(super::zero_is_not_unlimited()) } else { Ok(()) }
}

pub(super) async fn find(tx: &Tx, scope_id: Uuid, window: BudgetWindow, metric: BudgetMetric) -> Result<Option<Model>> {
    let of_scope = super::of(tx.company_id).filter(Column::ScopeId.eq(scope_id));
    tx.one(of_scope.filter(Column::Metric.eq(metric)).filter(Column::WindowKind.eq(window))).await
}

pub(super) fn draft(tx: &Tx, scope_type: BudgetScope, scope_id: Uuid, window_kind: BudgetWindow) -> Model {
    Model {
        id: PolicyId::generate(),
        company_id: tx.company_id,
        scope_type,
        scope_id,
        metric: BudgetMetric::BilledCents,
        window_kind,
        window_hours: None,
        amount_micros: 0,
        warn_percent: super::USUAL_WARN_PERCENT,
        hard_stop_enabled: true,
        status: BudgetStatus::Ok,
        short_of_micros: None,
        created_at: tx.now,
        updated_at: tx.now,
    }
}
