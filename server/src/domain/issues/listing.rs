//! Lists of issues: filtered, ready to take, or in an agent's inbox.

use std::{collections::HashMap, str::FromStr};

use holdco_entities::issue::{Column, Entity, Model};
use sea_orm::{
    Iterable, Order,
    sea_query::{Expr, ExprTrait},
};

use super::{
    Issue, blockers, common_words,
    filters::{Criteria, IssueFilter, SortField},
    views::LIST_DESCRIPTION_CHARS,
};
use crate::domain::{budgets, prelude::*, runs};

#[apply(view)]
pub struct InboxItem {
    pub id: IssueId,
    pub identifier: String,
    pub title: String,
    pub status: IssueStatus,
    pub priority: Priority,
    pub project_id: Option<ProjectId>,
    pub goal_id: Option<GoalId>,
    pub parent_id: Option<IssueId>,
    pub updated_at: Timestamp,
    pub active_run: Option<run::Model>,
    pub dependency_ready: bool,
    pub unresolved_blocker_count: usize,
    pub unresolved_blocker_issue_ids: Vec<IssueId>,
}

/// A row's place in any of the orders.
#[derive(Clone, Copy)]
struct Position {
    priority: Priority,
    updated_at: i64,
    id: IssueId,
}

impl FromStr for Position {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let parts: [&str; 3] = text.split('.').collect::<Vec<_>>().try_into().map_err(drop)?;
        let [priority, updated_at, id] = parts;
        Ok(Self {
            priority: priority.parse().map_err(drop)?,
            updated_at: updated_at.parse().map_err(drop)?,
            id: id.parse().map_err(drop)?,
        })
    }
}

pub async fn list(db: &Db, company: CompanyId, mut filter: IssueFilter, paging: Paging) -> Result<Page<Issue>> {
    let position = paging.cursor::<Position>()?;
    // A cursor has taken the offset into account already.
    let offset = filter.offset.filter(|_| position.is_none()).map(|offset| offset.0 as u64);
    let order = filter.sort_dir.map_or(Order::Desc, Order::from);
    let sort = filter.sort_field;
    let in_order = |issues| sorted(issues, sort, order.clone(), position);
    let page_of = async |criteria: Criteria| {
        let query = in_order(criteria.select(db).await?).offset(offset);
        let cursor_of = |issue: &Model| format!("{}.{}.{}", issue.priority, issue.updated_at.millis(), issue.id);
        let page = paging.take(db, with_short_descriptions(query), cursor_of).await?;
        page.then(async |rows| super::show_all(db, company, rows).await).await
    };
    let words = filter.q.take().filter(|words| !words.trim().is_empty());
    let mut criteria = Criteria::of(db, company, filter).await?;
    if let Some(words) = words {
        let wanted = offset.unwrap_or(0) + paging.limit() + 1;
        let others = async || criteria.select(db).await.map(in_order);
        if let Some(first) = common_words::first_matches(db, company, &words, wanted, others).await? {
            let (are_all, mut narrowed) = ((first.len() as u64) < wanted, criteria.clone());
            narrowed.among(first);
            let page = page_of(narrowed).await?;
            // If one has changed meanwhile, the page would wrongly look like the last.
            if are_all || page.next.is_some() {
                return Ok(page);
            }
        }
        criteria.with_words(db, &words).await?;
    }
    page_of(criteria).await
}

/// Issues that nothing keeps from being started, the most urgent and oldest first: the free ones, and the agent's.
pub fn ready(company: CompanyId, agent: Option<AgentId>) -> Select<Entity> {
    let free = Condition::any()
        .add(Column::AssigneeAgentId.is_null())
        .add_option(agent.map(|id| Column::AssigneeAgentId.eq(id)));
    let stopped = budgets::stopped(company).select_only().column(policy::Column::ScopeId).into_query();
    startable(company)
        .filter(Column::ProjectId.is_null().or(Column::ProjectId.not_in_subquery(stopped.clone())))
        .filter(Column::Id.not_in_subquery(stopped))
        .filter(Column::Status.eq(IssueStatus::Todo))
        .filter(Column::AssigneeUserId.is_null())
        .filter(free)
}

/// Issues with no hold, lock, set time or open blocker, the most urgent and oldest first.
pub fn startable(company: CompanyId) -> Select<Entity> {
    let idle = [Column::HoldReason, Column::CheckoutRunId, Column::LeaseExpiresAt, Column::WakeAt, Column::HiddenAt];
    let idle = idle.into_iter().fold(Condition::all(), |all, column| all.add(column.is_null()));
    super::of(company)
        .filter(idle)
        .filter(blockers::none_open())
        .order_by_asc(Column::Priority)
        .order_by_asc(Column::Id)
}

pub async fn inbox(db: &Db, company: CompanyId, agent: AgentId) -> Result<Vec<InboxItem>> {
    use IssueStatus::{Blocked, InProgress, Todo};
    let own = super::of(company)
        .filter(Column::AssigneeAgentId.eq(agent))
        .filter(Column::Status.is_in([Todo, InProgress, Blocked]));
    let own = own.filter(Column::HiddenAt.is_null()).order_by_asc(Column::Priority).order_by_desc(Column::UpdatedAt);
    let issues = db.all(with_short_descriptions(own.limit(500))).await?;
    let links = blockers::links(db, company, &issues.iter().map(|issue| issue.id).collect::<Vec<_>>()).await?;
    let live =
        db.all(runs::in_phase(company, RunPhase::Executing).filter(run::Column::Status.eq(RunStatus::Running))).await?;
    let mut open_blockers = HashMap::<_, Vec<_>>::new();
    for link in links.into_iter().filter(|link| link.is_open) {
        open_blockers.entry(link.issue_id).or_default().push(link.blocker_id);
    }
    let item = |issue: Model| {
        let unresolved = open_blockers.remove(&issue.id).unwrap_or_default();
        InboxItem {
            active_run: live
                .iter()
                .find(|run| run.issue_id == Some(issue.id) || issue.checkout_run_id == Some(run.id))
                .cloned(),
            dependency_ready: unresolved.is_empty(),
            unresolved_blocker_count: unresolved.len(),
            unresolved_blocker_issue_ids: unresolved,
            id: issue.id,
            identifier: issue.identifier,
            title: issue.title,
            status: issue.status,
            priority: issue.priority,
            project_id: issue.project_id,
            goal_id: issue.goal_id,
            parent_id: issue.parent_id,
            updated_at: issue.updated_at,
        }
    };
    Ok(issues.into_iter().map(item).collect())
}

pub fn with_short_descriptions(query: Select<Entity>) -> Select<Entity> {
    Column::iter().fold(query.select_only(), |query, column| match column {
        Column::Description => query.expr(short_description()),
        _ => query.column(column),
    })
}

/// One character more than a list shows, which tells whether it was cut.
pub(super) fn short_description() -> Expr {
    Expr::cust(format!("substr(description, 1, {})", LIST_DESCRIPTION_CHARS + 1))
}

fn sorted(query: Select<Entity>, field: Option<SortField>, order: Order, last: Option<Position>) -> Select<Entity> {
    let ascending = order == Order::Asc;
    let beyond = |column: Expr, value: Expr| if ascending { column.gt(value) } else { column.lt(value) };
    let by_update = |last: &Position| {
        let columns = Expr::tuple([Expr::col(Column::UpdatedAt), Expr::col(Column::Id)]);
        beyond(columns, Expr::tuple([Expr::val(last.updated_at), Expr::val(last.id)]))
    };
    let past = last.map(|last| match field {
        Some(SortField::Id) => beyond(Expr::col(Column::Id), Expr::val(last.id)),
        Some(SortField::Updated) => by_update(&last),
        None => Column::Priority.gte(last.priority).and(Column::Priority.gt(last.priority).or(by_update(&last))),
    });
    let query = query.filter(Condition::all().add_option(past));
    match field {
        Some(SortField::Id) => query,
        Some(SortField::Updated) => query.order_by(Column::UpdatedAt, order.clone()),
        None => query.order_by_asc(Column::Priority).order_by(Column::UpdatedAt, order.clone()),
    }
    .order_by(Column::Id, order)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_a_cursor_that_is_accepted_reads_back_the_same() {
        let written = |position: Position| format!("{}.{}.{}", position.priority, position.updated_at, position.id);
        let sample = format!("high.1799000000000.{}", IssueId::generate());
        assert_eq!(sample.parse::<Position>().map(written).as_ref(), Ok(&sample));
        fuzzing::check(fuzzing::mutated(&sample, ".|-|+|0|9|f"), |text| {
            let Ok(cursor) = text.parse::<Position>().map(written) else { return };
            assert_eq!(cursor.parse::<Position>().map(written).as_ref(), Ok(&cursor));
        });
    }
}
