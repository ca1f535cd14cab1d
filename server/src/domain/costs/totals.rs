//! Running totals of the ledger by day, month and all time, so that no report has to read it whole.

use std::{
    collections::BTreeMap,
    ops::{AddAssign, Range},
    time::Duration,
};

use chrono::{Datelike, Days, NaiveDate};
use holdco_entities::cost_total::{Column, Entity, Model};
use sea_orm::{DbErr, sea_query::Expr};
use uuid::Uuid;

use crate::domain::prelude::*;

pub const DAY: Duration = Duration::from_hours(24);
pub const ALL_TIME: i64 = 0;

#[apply(view)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums {
    /// In millionths of a dollar.
    pub cost_micros: i64,
    /// The part that was priced from reported tokens, or set cautiously for calls that were cut.
    pub estimated_micros: i64,
    /// The part for models that have no price, counted at the dearest rate.
    pub unpriced_micros: i64,
    pub input_tokens: i64,
    pub cached_input_tokens: i64,
    pub cache_write_tokens: i64,
    pub output_tokens: i64,
}

impl Sums {
    /// Adds or takes away, field by field.
    pub fn combine(self, other: Self, sign: i64) -> Self {
        Self {
            cost_micros: self.cost_micros + sign * other.cost_micros,
            estimated_micros: self.estimated_micros + sign * other.estimated_micros,
            unpriced_micros: self.unpriced_micros + sign * other.unpriced_micros,
            input_tokens: self.input_tokens + sign * other.input_tokens,
            cached_input_tokens: self.cached_input_tokens + sign * other.cached_input_tokens,
            cache_write_tokens: self.cache_write_tokens + sign * other.cache_write_tokens,
            output_tokens: self.output_tokens + sign * other.output_tokens,
        }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        *self = self.combine(other, 1);
    }
}

/// A stretch of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    AllTime,
    /// The month that this day is in.
    Month(NaiveDate),
    /// From the first time up to, but without, the second.
    Between(Timestamp, Timestamp),
}

struct Keyed<K>(K, Sums);

impl<K: Cell + Send> FromRow for Keyed<K> {
    fn from_row(cells: &Cells) -> Result<Self, DbErr> {
        let at = &mut 0;
        let key = cells.read(at)?;
        let sums = Sums {
            cost_micros: cells.read(at)?,
            estimated_micros: cells.read(at)?,
            unpriced_micros: cells.read(at)?,
            input_tokens: cells.read(at)?,
            cached_input_tokens: cells.read(at)?,
            cache_write_tokens: cells.read(at)?,
            output_tokens: cells.read(at)?,
        };
        Ok(Self(key, sums))
    }
}

pub(super) async fn add(tx: &Tx, event: &cost_event::Model) -> Result<()> {
    let keys = [
        (Dimension::Company, Some(event.company_id.to_string())),
        (Dimension::Agent, Some(event.agent_id.to_string())),
        (Dimension::Model, Some(event.model.clone())),
        (Dimension::Project, event.project_id.map(|id| id.to_string())),
        (Dimension::Goal, event.goal_id.map(|id| id.to_string())),
        (Dimension::Issue, event.issue_id.map(|id| id.to_string())),
        (Dimension::BillingCode, event.billing_code.clone()),
    ];
    let part = |basis| if event.cost_basis == basis { event.cost_micros } else { 0 };
    let date = event.counted_at.date();
    let mut rows = Vec::new();
    for (dimension, key) in keys {
        let Some(key) = key else { continue };
        rows.extend([day(date), month(date), ALL_TIME].map(|period| Model {
            company_id: event.company_id,
            dimension,
            period,
            key: key.clone(),
            cost_micros: event.cost_micros,
            estimated_micros: part(CostBasis::Estimated),
            unpriced_micros: part(CostBasis::Unpriced),
            input_tokens: event.input_tokens,
            cached_input_tokens: event.cached_input_tokens,
            cache_write_tokens: event.cache_write_tokens,
            output_tokens: event.output_tokens,
        }));
    }
    tx.add_up(&rows).await
}

/// The sums for each key of a dimension, or only for the given ids.
pub async fn by(
    db: &Db,
    company: CompanyId,
    dimension: Dimension,
    ids: Option<&[Uuid]>,
    span: Span,
) -> Result<BTreeMap<String, Sums>> {
    let (periods, edges) = match span {
        Span::AllTime => (Column::Period.eq(ALL_TIME), Vec::new()),
        Span::Month(date) => (Column::Period.eq(month(date)), Vec::new()),
        Span::Between(from, to) => {
            let (days, edges) = split(from, to);
            (fewest_periods(days), edges)
        }
    };
    let keys = ids.map(|ids| Column::Key.is_in(ids.iter().map(Uuid::to_string)));
    let stored = of(company, dimension).filter(periods).filter(Condition::all().add_option(keys));
    let mut sums = BTreeMap::from_iter(summed::<String, _>(db, stored, Column::Key, STORED_AMOUNTS).await?);
    for (from, to) in edges {
        for (key, part) in from_ledger(db, company, dimension, ids, from, to).await? {
            *sums.entry(key).or_default() += part;
        }
    }
    Ok(sums)
}

/// The sums of one company, agent, project, goal or issue.
pub async fn of_one(db: &Db, company: CompanyId, dimension: Dimension, id: Uuid, span: Span) -> Result<Sums> {
    Ok(by(db, company, dimension, Some(&[id]), span).await?.into_values().next().unwrap_or_default())
}

/// The company's sums for each UTC day that has any.
pub async fn by_day(db: &Db, company: CompanyId, from: Timestamp, to: Timestamp) -> Result<BTreeMap<String, Sums>> {
    let (days, edges) = split(from, to);
    let periods = each_day(days);
    let stored =
        summed::<i64, _>(db, of(company, Dimension::Company).filter(periods), Column::Period, STORED_AMOUNTS).await?;
    let date = |day: i64| format!("{}-{:02}-{:02}", day / 10_000, day / 100 % 100, day % 100);
    let mut days: BTreeMap<_, _> = stored.into_iter().map(|(day, sums)| (date(day), sums)).collect();
    for (from, to) in edges {
        let part = from_ledger(db, company, Dimension::Company, None, from, to).await?;
        days.extend(part.into_iter().map(|(_, sums)| (from.date().to_string(), sums)));
    }
    Ok(days)
}

const STORED_AMOUNTS: [&str; 2] = ["estimated_micros", "unpriced_micros"];
const LEDGER_AMOUNTS: [&str; 2] = [
    "CASE WHEN cost_basis = 'estimated' THEN cost_micros ELSE 0 END",
    "CASE WHEN cost_basis = 'unpriced' THEN cost_micros ELSE 0 END",
];

async fn summed<K: Cell + Send, E: EntityTrait>(
    db: &Db,
    rows: Select<E>,
    key: E::Column,
    [estimated, unpriced]: [&str; 2],
) -> Result<Vec<(K, Sums)>> {
    let amounts = [
        "cost_micros",
        estimated,
        unpriced,
        "input_tokens",
        "cached_input_tokens",
        "cache_write_tokens",
        "output_tokens",
    ];
    let sums = amounts.map(|amount| Expr::cust(format!("CAST(SUM({amount}) AS bigint)")));
    let rows: Vec<Keyed<K>> = db.rows(rows.select_only().column(key).exprs(sums).group_by(key)).await?;
    Ok(rows.into_iter().map(|Keyed(key, sums)| (key, sums)).collect())
}

async fn from_ledger(
    db: &Db,
    company: CompanyId,
    dimension: Dimension,
    ids: Option<&[Uuid]>,
    from: Timestamp,
    to: Timestamp,
) -> Result<Vec<(String, Sums)>> {
    use cost_event::Column as Event;
    let key = match dimension {
        Dimension::Company => Event::CompanyId,
        Dimension::Agent => Event::AgentId,
        Dimension::Project => Event::ProjectId,
        Dimension::Goal => Event::GoalId,
        Dimension::Issue => Event::IssueId,
        Dimension::BillingCode => Event::BillingCode,
        Dimension::Model => Event::Model,
    };
    let chosen = ids.map_or_else(|| key.is_not_null(), |ids| key.is_in(ids.iter().copied()));
    let events = super::of(company).filter(Event::CountedAt.gte(from)).filter(Event::CountedAt.lt(to)).filter(chosen);
    if matches!(dimension, Dimension::BillingCode | Dimension::Model) {
        return summed(db, events, key, LEDGER_AMOUNTS).await;
    }
    let by_id = summed::<Uuid, _>(db, events, key, LEDGER_AMOUNTS).await?;
    Ok(by_id.into_iter().map(|(id, sums)| (id.to_string(), sums)).collect())
}

/// The whole days of a span, and the parts of days at its ends.
fn split(from: Timestamp, to: Timestamp) -> (Range<NaiveDate>, Vec<(Timestamp, Timestamp)>) {
    let midnight = |time: Timestamp| Timestamp::start_of(time.date());
    let first = if midnight(from) == from { from } else { (midnight(from) + DAY).min(to) };
    let last = midnight(to).max(first);
    let edges = [(from, first), (last, to)].into_iter().filter(|(from, to)| from < to).collect();
    (first.date()..last.date(), edges)
}

fn each_day(days: Range<NaiveDate>) -> Expr {
    Column::Period.between(day(days.start), day(days.end) - 1)
}

/// The whole months among these days, and the days before and after them.
fn fewest_periods(days: Range<NaiveDate>) -> Expr {
    let month_start = |date: NaiveDate| date - Days::new(date.day0().into());
    let first = days.start.iter_days().find(|date| date.day() == 1).unwrap_or(days.end);
    let end = month_start(days.end);
    if first >= end {
        return each_day(days);
    }
    let months = Column::Period.between(month(first), month(end) - 1);
    Condition::any().add(each_day(days.start..first)).add(months).add(each_day(end..days.end)).into()
}

fn of(company: CompanyId, dimension: Dimension) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company)).filter(Column::Dimension.eq(dimension))
}

fn month(date: NaiveDate) -> i64 {
    i64::from(date.year()) * 100 + i64::from(date.month())
}

fn day(date: NaiveDate) -> i64 {
    month(date) * 100 + i64::from(date.day())
}
