//! A company in figures. They come from counters, so they cost the same at any size.

use std::collections::HashMap;

use chrono::Days;
use sea_orm::sea_query::Expr;

use super::{agents, approvals, budgets, issues, prelude::*, runs};

const DAYS_SHOWN: u64 = 14;

#[apply(view)]
pub struct Dashboard {
    pub company_id: CompanyId,
    pub agents: AgentCounts,
    pub tasks: IssueCounts,
    pub costs: MonthCosts,
    pub pending_approvals: i64,
    pub budgets: BudgetCounts,
    /// The last 14 UTC days, oldest first.
    pub run_activity: Vec<RunDay>,
}

#[apply(view)]
pub struct AgentCounts {
    /// The idle ones.
    pub active: i64,
    pub running: i64,
    pub paused: i64,
    pub error: i64,
}

#[apply(view)]
pub struct IssueCounts {
    pub open: i64,
    pub in_progress: i64,
    pub blocked: i64,
    pub done: i64,
}

#[apply(view)]
pub struct MonthCosts {
    pub month_spend_cents: i64,
    pub month_budget_cents: i64,
    pub month_utilization_percent: f64,
}

#[apply(view)]
pub struct BudgetCounts {
    pub active_incidents: usize,
    pub pending_approvals: usize,
    pub paused_agents: usize,
    pub paused_projects: usize,
}

#[apply(view)]
pub struct RunDay {
    pub date: String,
    pub succeeded: i64,
    pub failed: i64,
    pub other: i64,
    pub total: i64,
}

#[apply(view)]
pub struct CompanyStats {
    pub agent_count: i64,
    pub issue_count: i64,
}

pub async fn of(db: &Db, company: CompanyId) -> Result<Dashboard> {
    let days: Vec<_> = (0..DAYS_SHOWN).rev().map(|ago| db.now().date() - Days::new(ago)).collect();
    let recent = tally::Column::Name.gte(format!("runs.{}", days[0]));
    let mut tallies = issue_tallies(db, company).await?;
    tallies.extend(tallies_where(db, company, recent).await?);
    let tally = |name: String| tallies.get(&name).copied().unwrap_or(0);
    let issues = |status| tally(issues::counts::tally_of(status));
    let run_day = |day| {
        let [succeeded, failed, other] = [RunStatus::Succeeded, RunStatus::Failed, RunStatus::Cancelled]
            .map(|status| tally(runs::tally_of(day, status)));
        RunDay { date: day.to_string(), succeeded, failed, other, total: succeeded + failed + other }
    };

    let by_status = agents::of(company).select_only().column(agent::Column::Status).expr(Expr::cust("COUNT(*)"));
    let by_status: HashMap<AgentStatus, i64> =
        HashMap::from_iter(db.rows(by_status.group_by(agent::Column::Status)).await?);
    let agents = |status| by_status.get(&status).copied().unwrap_or(0);
    let month = budgets::this_month(db, company, BudgetScope::Company, &[company.0]).await?[0];
    Ok(Dashboard {
        company_id: company,
        agents: AgentCounts {
            active: agents(AgentStatus::Idle),
            running: agents(AgentStatus::Running),
            paused: agents(AgentStatus::Paused),
            error: agents(AgentStatus::Error),
        },
        tasks: IssueCounts {
            open: IssueStatus::OPEN.into_iter().map(issues).sum(),
            in_progress: issues(IssueStatus::InProgress),
            blocked: issues(IssueStatus::Blocked),
            done: issues(IssueStatus::Done),
        },
        costs: MonthCosts {
            month_spend_cents: month.spent_cents,
            month_budget_cents: month.budget_cents,
            month_utilization_percent: budgets::percent(month.spent_cents, month.budget_cents),
        },
        pending_approvals: db.count(approvals::pending(company)).await?,
        budgets: budget_counts(&db.all(budgets::open_incidents(company)).await?),
        run_activity: days.into_iter().map(run_day).collect(),
    })
}

pub async fn stats(db: &Db, company: CompanyId) -> Result<CompanyStats> {
    let issue_count = issue_tallies(db, company).await?.into_values().sum();
    Ok(CompanyStats { agent_count: db.count(agents::of(company)).await?, issue_count })
}

fn budget_counts(incidents: &[incident::Model]) -> BudgetCounts {
    let active = || incidents.iter().filter(|incident| incident.status == IncidentStatus::Open);
    let stopped = |scope| {
        let stops = incidents
            .iter()
            .filter(|incident| incident.threshold_type == Threshold::Hard && incident.scope_type == scope);
        stops.map(|incident| incident.scope_id).collect::<std::collections::HashSet<_>>().len()
    };
    BudgetCounts {
        active_incidents: active().count(),
        pending_approvals: active().filter(|incident| incident.approval_id.is_some()).count(),
        paused_agents: stopped(BudgetScope::Agent),
        paused_projects: stopped(BudgetScope::Project),
    }
}

async fn issue_tallies(db: &Db, company: CompanyId) -> Result<HashMap<String, i64>> {
    let statuses = IssueStatus::OPEN.into_iter().chain([IssueStatus::Done, IssueStatus::Cancelled]);
    tallies_where(db, company, tally::Column::Name.is_in(statuses.map(issues::counts::tally_of))).await
}

async fn tallies_where(db: &Db, company: CompanyId, names: Expr) -> Result<HashMap<String, i64>> {
    let rows = db.all(tally::Entity::find().filter(tally::Column::CompanyId.eq(company)).filter(names)).await?;
    Ok(rows.into_iter().map(|row| (row.name, row.count)).collect())
}
