//! Spend, broken down. Every breakdown adds up to the total, in cents as well.

use std::{cmp::Reverse, collections::HashMap, hash::Hash, str::FromStr};

use chrono::NaiveDate;
use serde::{Deserialize, Deserializer, de::IntoDeserializer};

use super::{
    CostEvent, cents,
    totals::{self, DAY, Span, Sums},
    trees,
};
use crate::{
    domain::{budgets, issues, prelude::*},
    store::Record,
};

/// The by-issue report names this many of the dearest issues. The others are in its row with no issue.
const MOST_ISSUES: usize = 500;

#[apply(filter)]
#[derive(Clone, Copy)]
pub struct Period {
    /// The default is all time.
    pub from: Option<Timestamp>,
    /// A plain date includes that day.
    #[serde(default, deserialize_with = "end_of_period")]
    pub to: Option<Timestamp>,
}

fn end_of_period<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let time = Timestamp::deserialize(IntoDeserializer::<D::Error>::into_deserializer(text.as_str()))?;
    Ok(Some(if NaiveDate::from_str(&text).is_ok() { time + DAY } else { time }))
}

impl Period {
    fn bounds(self, now: Timestamp) -> (Timestamp, Timestamp) {
        let tomorrow = Timestamp::start_of(now.date()) + DAY;
        (self.from.unwrap_or(Timestamp::from_millis(0)), self.to.map_or(tomorrow, |to| to.min(tomorrow)))
    }

    fn span(self, now: Timestamp) -> Span {
        let (from, to) = self.bounds(now);
        if self.from.is_none() && self.to.is_none() { Span::AllTime } else { Span::Between(from, to) }
    }
}

#[apply(view)]
pub struct CostSummary {
    pub company_id: CompanyId,
    pub spend_cents: i64,
    /// The monthly budget, or 0 for none.
    pub budget_cents: i64,
    pub utilization_percent: f64,
    #[serde(flatten)]
    pub sums: Sums,
}

#[apply(view)]
#[derive(Clone, Copy, Default)]
pub struct Amounts {
    pub cost_cents: i64,
    #[serde(flatten)]
    pub sums: Sums,
}

macro_rules! rows {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty),+ })+) => {$(
        $(#[$doc])*
        #[apply(view)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)+
            #[serde(flatten)]
            pub amounts: Amounts,
        }
    )+};
}

rows! {
    AgentCost { agent_id: Option<AgentId>, agent_name: Option<String>, agent_status: Option<AgentStatus> }
    /// The row with no id has what belongs to no project.
    ProjectCost { project_id: Option<ProjectId>, project_name: Option<String> }
    /// The row with no id has what belongs to no goal.
    GoalCost { goal_id: Option<GoalId>, goal_title: Option<String> }
    /// The row with no id has what belongs to no issue, and what lies beyond the 500 dearest.
    IssueCost {
        issue_id: Option<IssueId>,
        identifier: Option<String>,
        title: Option<String>,
        parent_id: Option<IssueId>,
        /// With its sub-issues at every depth.
        total_cost_micros: i64,
        total_cost_cents: i64
    }
    BillingCodeCost { billing_code: Option<String> }
    ModelCost { model: Option<String> }
    DayCost { date: String }
}

#[apply(view)]
pub struct IssueSpend {
    pub own: Amounts,
    pub with_sub_issues: Amounts,
}

pub async fn summary(db: &Db, company: CompanyId, period: Period) -> Result<CostSummary> {
    let sums = totals::of_one(db, company, Dimension::Company, company.0, period.span(db.now())).await?;
    let budget_cents = budgets::this_month(db, company, BudgetScope::Company, &[company.0]).await?[0].budget_cents;
    let spend_cents = cents(sums.cost_micros);
    Ok(CostSummary {
        company_id: company,
        spend_cents,
        budget_cents,
        utilization_percent: budgets::percent(spend_cents, budget_cents),
        sums,
    })
}

/// The ledger, latest first.
pub async fn events(db: &Db, company: CompanyId, period: Period, paging: Paging) -> Result<Page<CostEvent>> {
    use cost_event::Column::{CountedAt, Id};
    let (from, to) = period.bounds(db.now());
    let mut query = super::of(company).filter(CountedAt.gte(from)).filter(CountedAt.lt(to));
    if let Some(id) = paging.cursor::<CostEventId>()? {
        let last = db.one(super::of(company).filter(Id.eq(id))).await?.ok_or_else(|| Error::not_found("cursor", id))?;
        let earlier = Condition::any().add(CountedAt.lt(last.counted_at)).add(Id.lt(id));
        query = query.filter(CountedAt.lte(last.counted_at)).filter(earlier);
    }
    let query = query.order_by_desc(CountedAt).order_by_desc(Id);
    Ok(paging.for_history().take(db, query, |event| event.id.to_string()).await?.map(super::show))
}

pub async fn by_agent(db: &Db, company: CompanyId, period: Period) -> Result<Vec<AgentCost>> {
    use agent::Column::{Id, Name, Status};
    let rows = breakdown(db, company, Dimension::Agent, period).await?;
    let rows = named::<agent::Model, (_, String, _)>(db, company, rows, &[Id, Name, Status], |agent| agent.0).await?;
    let row = |(agent_id, agent, amounts): (_, Option<_>, _)| {
        let (agent_name, agent_status) = agent.map(|(_, name, status)| (name, status)).unzip();
        AgentCost { agent_id, agent_name, agent_status, amounts }
    };
    Ok(rows.into_iter().map(row).collect())
}

pub async fn by_project(db: &Db, company: CompanyId, period: Period) -> Result<Vec<ProjectCost>> {
    use project::Column::{Id, Name};
    let rows = breakdown(db, company, Dimension::Project, period).await?;
    let rows = named::<project::Model, (_, String)>(db, company, rows, &[Id, Name], |project| project.0).await?;
    let row = |(project_id, project, amounts)| ProjectCost { project_id, project_name: name_in(project), amounts };
    Ok(rows.into_iter().map(row).collect())
}

pub async fn by_goal(db: &Db, company: CompanyId, period: Period) -> Result<Vec<GoalCost>> {
    use goal::Column::{Id, Title};
    let rows = breakdown(db, company, Dimension::Goal, period).await?;
    let rows = named::<goal::Model, (_, String)>(db, company, rows, &[Id, Title], |goal| goal.0).await?;
    let row = |(goal_id, goal, amounts)| GoalCost { goal_id, goal_title: name_in(goal), amounts };
    Ok(rows.into_iter().map(row).collect())
}

fn name_in<Id>(record: Option<(Id, String)>) -> Option<String> {
    record.map(|(_, name)| name)
}

pub async fn by_billing_code(db: &Db, company: CompanyId, period: Period) -> Result<Vec<BillingCodeCost>> {
    let rows = breakdown(db, company, Dimension::BillingCode, period).await?;
    Ok(rows.into_iter().map(|(billing_code, amounts)| BillingCodeCost { billing_code, amounts }).collect())
}

pub async fn by_model(db: &Db, company: CompanyId, period: Period) -> Result<Vec<ModelCost>> {
    let rows = breakdown(db, company, Dimension::Model, period).await?;
    Ok(rows.into_iter().map(|(model, amounts)| ModelCost { model, amounts }).collect())
}

pub async fn by_day(db: &Db, company: CompanyId, period: Period) -> Result<Vec<DayCost>> {
    let (from, to) = period.bounds(db.now());
    let days = in_cents(totals::by_day(db, company, from, to).await?.into_iter().collect());
    Ok(days.into_iter().map(|(date, amounts)| DayCost { date, amounts }).collect())
}

pub async fn by_issue(db: &Db, company: CompanyId, period: Period) -> Result<Vec<IssueCost>> {
    use issue::Column::{Id, Identifier, ParentId, Title};
    type Heading = (IssueId, String, String, Option<IssueId>);
    let span = period.span(db.now());
    let dearest = trees::dearest(db, company, span, MOST_ISSUES).await?;
    let shown = dearest.iter().map(|tree| (tree.root.to_string(), tree.own)).collect();
    let trees: HashMap<_, _> = dearest.iter().map(|tree| (tree.root, tree.cost_micros)).collect();
    let row = |(issue_id, issue, amounts): (Option<IssueId>, Option<Heading>, Amounts)| {
        let total_cost_micros = issue_id.and_then(|id| trees.get(&id).copied()).unwrap_or(amounts.sums.cost_micros);
        let parent_id = issue.as_ref().and_then(|issue| issue.3);
        let (identifier, title) = issue.map(|(_, identifier, title, _)| (identifier, title)).unzip();
        IssueCost {
            issue_id,
            identifier,
            title,
            parent_id,
            total_cost_micros,
            total_cost_cents: cents(total_cost_micros),
            amounts,
        }
    };
    let rows = with_remainder(db, company, span, shown).await?;
    let rows = named::<issue::Model, Heading>(db, company, rows, &[Id, Identifier, Title, ParentId], |issue| issue.0);
    Ok(rows.await?.into_iter().map(row).collect())
}

pub async fn of_issue(db: &Db, issue: &issue::Model) -> Result<IssueSpend> {
    let company = issue.company_id;
    let own = totals::of_one(db, company, Dimension::Issue, issue.id.0, Span::AllTime).await?;
    let mut all = own;
    let below: Vec<_> = issues::descendants(db, company, issue.id).await?.into_iter().map(Into::into).collect();
    for ids in below.chunks(1000) {
        totals::by(db, company, Dimension::Issue, Some(ids), Span::AllTime)
            .await?
            .into_values()
            .for_each(|sums| all += sums);
    }
    let amounts = |sums: Sums| Amounts { cost_cents: cents(sums.cost_micros), sums };
    Ok(IssueSpend { own: amounts(own), with_sub_issues: amounts(all) })
}

/// The dearest first.
async fn breakdown(
    db: &Db,
    company: CompanyId,
    dimension: Dimension,
    period: Period,
) -> Result<Vec<(Option<String>, Amounts)>> {
    let span = period.span(db.now());
    let mut rows = Vec::from_iter(totals::by(db, company, dimension, None, span).await?);
    rows.sort_by_key(|(_, sums)| Reverse(sums.cost_micros));
    if matches!(dimension, Dimension::Agent | Dimension::Model) {
        return Ok(in_cents(rows.into_iter().map(|(key, sums)| (Some(key), sums)).collect()));
    }
    with_remainder(db, company, span, rows).await
}

/// Adds a row with no key for what the others leave of the total.
async fn with_remainder(
    db: &Db,
    company: CompanyId,
    span: Span,
    rows: Vec<(String, Sums)>,
) -> Result<Vec<(Option<String>, Amounts)>> {
    let total = totals::of_one(db, company, Dimension::Company, company.0, span).await?;
    let rest = rows.iter().fold(total, |rest, (_, sums)| rest.combine(*sums, -1));
    let rest = (rest != Sums::default()).then_some((None, rest));
    Ok(in_cents(rows.into_iter().map(|(key, sums)| (Some(key), sums)).chain(rest).collect()))
}

/// Gives each row these columns of the record that its key names.
async fn named<M: Record<Id: FromStr + Eq + Hash + Sync>, T: FromRow>(
    db: &Db,
    company: CompanyId,
    rows: Vec<(Option<String>, Amounts)>,
    columns: &[<M::Entity as EntityTrait>::Column],
    id_of: fn(&T) -> M::Id,
) -> Result<Vec<(Option<M::Id>, Option<T>, Amounts)>> {
    let rows: Vec<(Option<M::Id>, _)> =
        rows.into_iter().map(|(key, amounts)| (key.and_then(|key| key.parse().ok()), amounts)).collect();
    let records = db.columns_of_many::<M, T>(company, rows.iter().filter_map(|(id, _)| *id).collect(), columns).await?;
    let mut records: HashMap<_, _> = records.into_iter().map(|record| (id_of(&record), record)).collect();
    Ok(rows.into_iter().map(|(id, amounts)| (id, id.and_then(|id| records.remove(&id)), amounts)).collect())
}

/// Rounds so that the rows' cents add up to the rounded total: the largest fractions are rounded up.
fn in_cents<K>(rows: Vec<(K, Sums)>) -> Vec<(K, Amounts)> {
    let total = cents(rows.iter().map(|(_, sums)| sums.cost_micros).sum());
    let mut rows: Vec<_> = rows
        .into_iter()
        .map(|(key, sums)| (key, Amounts { cost_cents: sums.cost_micros / MICROS_PER_CENT, sums }))
        .collect();
    let missing = total - rows.iter().map(|(_, amounts)| amounts.cost_cents).sum::<i64>();
    let mut by_fraction: Vec<_> = rows.iter_mut().map(|(_, amounts)| amounts).collect();
    by_fraction.sort_by_key(|amounts| Reverse(amounts.sums.cost_micros % MICROS_PER_CENT));
    by_fraction.into_iter().take(missing.max(0) as usize).for_each(|amounts| amounts.cost_cents += 1);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cents_add_up_to_the_rounded_total() {
        let rows = [4_000, 4_500, 14_000, 3_000].map(|cost_micros| ((), Sums { cost_micros, ..Sums::default() }));
        let cents: Vec<_> = in_cents(rows.to_vec()).iter().map(|(_, amounts)| amounts.cost_cents).collect();
        assert_eq!(cents, [1, 1, 1, 0]);
    }
}
