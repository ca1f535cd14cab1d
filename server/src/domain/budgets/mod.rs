//! Budgets for a company, an agent, a project or an issue, each over a window.

mod enforcement;
mod incidents;
mod metrics;
mod policies;
mod room;
mod windows;

use holdco_entities::policy::{Column, Entity};
use uuid::Uuid;

pub use enforcement::{check, check_after, check_after_start, is_out_of_date};
pub use incidents::{Resolution, dismiss, open_incidents, raise, resolve};
pub use metrics::{in_words, measure, to_amount};
pub use policies::{BudgetOverview, Policy, PolicyFields, overview, remove, remove_all, set_monthly, set_policy, show};
pub use room::{Room, Spender, keep_margin, least_remaining, rooms, stop_short};

use self::metrics::spent;
use super::{
    costs::{
        self,
        totals::{self, Span},
    },
    prelude::*,
};

/// The calendar month's budget and spend.
#[derive(Clone, Copy)]
pub struct Month {
    /// 0 if there is none.
    pub budget_cents: i64,
    pub spent_cents: i64,
}

pub const USUAL_WARN_PERCENT: i64 = 80;

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

/// The budgets that are spent, and keep their scope from running.
pub fn stopped(company: CompanyId) -> Select<Entity> {
    of(company).filter(Column::Status.eq(BudgetStatus::HardStop))
}

/// The budgets of all companies that a new period could free.
pub fn strained() -> Select<Entity> {
    Entity::find().filter(Column::Status.is_in([BudgetStatus::Warning, BudgetStatus::HardStop]))
}

/// One entry for each of `ids`, in their order.
pub async fn this_month(db: &Db, company: CompanyId, scope: BudgetScope, ids: &[Uuid]) -> Result<Vec<Month>> {
    let monthly = of(company).filter(Column::ScopeId.is_in(ids.iter().copied()));
    let monthly = monthly.filter(Column::Metric.eq(BudgetMetric::BilledCents));
    let monthly = db.all(monthly.filter(Column::WindowKind.eq(BudgetWindow::CalendarMonthUtc))).await?;
    let spent = totals::by(db, company, dimension(scope), Some(ids), Span::Month(db.now().date())).await?;
    let month = |id: &Uuid| Month {
        budget_cents: monthly
            .iter()
            .find(|policy| policy.scope_id == *id)
            .map_or(0, |policy| costs::cents(policy.amount_micros)),
        spent_cents: spent.get(&id.to_string()).map_or(0, |sums| costs::cents(sums.cost_micros)),
    };
    Ok(ids.iter().map(month).collect())
}

pub async fn is_stopped(tx: &Tx, scope_id: Uuid) -> Result<bool> {
    tx.exists(stopped(tx.company_id).filter(Column::ScopeId.eq(scope_id))).await
}

pub async fn require_room(tx: &Tx, scope_id: Uuid) -> Result<()> {
    require_room_in(tx, [scope_id]).await
}

pub async fn require_room_in(tx: &Tx, scope_ids: impl IntoIterator<Item = Uuid>) -> Result<()> {
    match tx.one(stopped(tx.company_id).filter(Column::ScopeId.is_in(scope_ids))).await? {
        Some(policy) => {
            let problem =
                format!("The {}'s budget is spent. Raise it, and the work goes on by itself.", policy.scope_type);
            Err(Error::conflict("budget_exceeded", problem)
                .with_details(json!({ "scopeType": policy.scope_type, "scopeId": policy.scope_id })))
        }
        None => Ok(()),
    }
}

pub fn zero_is_not_unlimited() -> Error {
    Error::broken_rule(
        "budget_required",
        "A company's budget must be above 0. For no limit, set budgetUnlimited to true.",
    )
}

/// To two decimals. Of no budget, nothing is used.
pub fn percent(spent: i64, budget: i64) -> f64 {
    if budget == 0 { 0.0 } else { (spent as f64 * 10_000.0 / budget as f64).round() / 100.0 }
}

/// Whether the amount is for each run or issue, so that the budget itself has no spend and never stops.
fn is_for_each(policy: &policy::Model) -> bool {
    matches!(policy.window_kind, BudgetWindow::PerRun | BudgetWindow::PerIssue)
}

fn dimension(scope: BudgetScope) -> Dimension {
    match scope {
        BudgetScope::Company => Dimension::Company,
        BudgetScope::Agent => Dimension::Agent,
        BudgetScope::Project => Dimension::Project,
        BudgetScope::Issue => Dimension::Issue,
    }
}
