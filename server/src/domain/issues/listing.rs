//! Lists of issues: filtered, ready to take, or in an agent's inbox.

use std::{collections::HashMap, str::FromStr};

use holdco_entities::issue::{Column, Entity, Model};
use sea_orm::{
    Iterable, Order,
    sea_query::{Expr, ExprTrait, Func},
};

use super::{Issue, blockers, labels, views::LIST_DESCRIPTION_CHARS};
use crate::{
    domain::{budgets, prelude::*, runs},
    store::{Sample, has_words, issues_with_words},
};

/// Sorting this many takes about as long as filling a page where one issue in a hundred matches.
const MOST_MATCHES_SORTED: u64 = 2500;

#[apply(filter)]
pub struct IssueFilter {
    /// Statuses, with commas between them.
    #[schema(value_type = Option<String>)]
    pub status: Option<CommaList<IssueStatus>>,
    /// Priorities, with commas between them.
    #[schema(value_type = Option<String>)]
    pub priority: Option<CommaList<Priority>>,
    /// An id, or `null` for issues that have none.
    #[schema(value_type = Option<String>)]
    pub assignee_agent_id: Option<IdOrNull<AgentId>>,
    pub assignee_user_id: Option<UserId>,
    pub assignee_squad_id: Option<SquadId>,
    /// Issues that this agent holds, created or commented on.
    pub participant_agent_id: Option<AgentId>,
    /// Issues that this person holds, created or commented on.
    pub touched_by_user_id: Option<UserId>,
    /// An id, or `null` for top-level issues.
    #[schema(value_type = Option<String>)]
    pub parent_id: Option<IdOrNull<IssueId>>,
    pub descendant_of: Option<IssueId>,
    pub project_id: Option<ProjectId>,
    pub milestone_id: Option<MilestoneId>,
    pub goal_id: Option<GoalId>,
    pub label_id: Option<LabelId>,
    pub origin_kind: Option<Name>,
    pub origin_kind_prefix: Option<Name>,
    pub origin_id: Option<Name>,
    pub updated_since: Option<Timestamp>,
    /// Words, or their beginnings, in the identifier, title, description or one comment.
    pub q: Option<Keywords>,
    pub include_hidden: Option<bool>,
    /// Every row has `blockedByIssueIds`, so this changes nothing.
    pub include_blocked_by: Option<bool>,
    /// Issues that routines made are listed unless this is `false`.
    pub include_routine_executions: Option<bool>,
    pub exclude_routine_executions: Option<bool>,
    /// The default is by priority, then by latest change.
    pub sort_field: Option<SortField>,
    pub sort_dir: Option<Direction>,
    pub offset: Option<Offset>,
}

#[derive(Clone, Copy, serde::Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SortField {
    Updated,
    Id,
}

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

pub async fn list(db: &Db, company: CompanyId, filter: IssueFilter, paging: Paging) -> Result<Page<Issue>> {
    let position = paging.cursor::<Position>()?;
    // A cursor has taken the offset into account already.
    let offset = filter.offset.filter(|_| position.is_none()).map(|offset| offset.0 as u64);
    let order = filter.sort_dir.map_or(Order::Desc, Order::from);
    let sort = filter.sort_field;
    let query = sorted(matching(db, company, filter).await?, sort, order, position).offset(offset);
    let cursor_of = |issue: &Model| format!("{}.{}.{}", issue.priority, issue.updated_at.millis(), issue.id);
    let page = paging.take(db, with_short_descriptions(query), cursor_of).await?;
    page.then(async |rows| super::show_all(db, company, rows).await).await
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

/// Reads one character more of each description than a list shows, which tells whether it was cut.
pub fn with_short_descriptions(query: Select<Entity>) -> Select<Entity> {
    Column::iter().fold(query.select_only(), |query, column| match column {
        Column::Description => {
            query.expr(Expr::cust(format!("substr(description, 1, {})", LIST_DESCRIPTION_CHARS + 1)))
        }
        _ => query.column(column),
    })
}

async fn matching(db: &Db, company: CompanyId, filter: IssueFilter) -> Result<Select<Entity>> {
    fn is<T: Into<sea_orm::Value>>(column: Column, id: IdOrNull<T>) -> Expr {
        id.0.map_or_else(|| column.is_null(), |id| ColumnTrait::eq(&column, id))
    }
    let involved = |id: uuid::Uuid, columns: [Column; 2], author: comment::Column| {
        let comments =
            comment::Entity::find().filter(comment::Column::CompanyId.eq(company)).filter(ColumnTrait::eq(&author, id));
        let commented = Column::Id.in_subquery(comments.select_only().column(comment::Column::IssueId).into_query());
        columns.into_iter().fold(commented, |any, column| any.or(ColumnTrait::eq(&column, id)))
    };
    let labelled = |label: LabelId| {
        let links = labels::links(company).filter(issue_label::Column::LabelId.eq(label));
        Column::Id.in_subquery(links.select_only().column(issue_label::Column::IssueId).into_query())
    };
    let below = match filter.descendant_of {
        Some(root) => Some(Column::Id.is_in(super::descendants(db, company, root).await?)),
        None => None,
    };
    let no_routines =
        filter.exclude_routine_executions == Some(true) || filter.include_routine_executions == Some(false);
    let statuses = filter.status.map(|statuses| Column::Status.is_in(statuses.0));
    // An index has the issues of each status in the default order.
    let (in_order, out_of_order) = if filter.sort_field.is_none() { (statuses, None) } else { (None, statuses) };
    let parent = filter.parent_id.map(|id| id.0);
    let indexed =
        Condition::all()
            .add_option(out_of_order)
            .add_option(filter.assignee_agent_id.map(|id| is(Column::AssigneeAgentId, id)))
            .add_option(filter.assignee_squad_id.map(|id| Column::AssigneeSquadId.eq(id)))
            .add_option(filter.assignee_user_id.map(|id| Column::AssigneeUserId.eq(id)))
            .add_option(filter.participant_agent_id.map(|id| {
                involved(id.0, [Column::AssigneeAgentId, Column::CreatedByAgentId], comment::Column::AuthorAgentId)
            }))
            .add_option(filter.touched_by_user_id.map(|id| {
                involved(id.0, [Column::AssigneeUserId, Column::CreatedByUserId], comment::Column::AuthorUserId)
            }))
            .add_option(parent.flatten().map(|id| Column::ParentId.eq(id)))
            .add_option(below)
            .add_option(filter.project_id.map(|id| Column::ProjectId.eq(id)))
            .add_option(filter.milestone_id.map(|id| Column::MilestoneId.eq(id)))
            .add_option(filter.goal_id.map(|id| Column::GoalId.eq(id)))
            .add_option(filter.label_id.map(labelled))
            .add_option(filter.origin_kind.map(|kind| Column::OriginKind.eq(kind.0)))
            .add_option(filter.origin_kind_prefix.map(|prefix| {
                ExprTrait::eq(Expr::cust(format!("substr(origin_kind, 1, {})", prefix.chars().count())), prefix.0)
            }))
            .add_option(filter.origin_id.map(|id| Column::OriginId.eq(id.0)))
            .add_option(filter.updated_since.map(|time| Column::UpdatedAt.gte(time)));
    let issues = match filter.q.filter(|words| !words.trim().is_empty()) {
        Some(words) => match issues_with_words(db, company, &words, Sample::Any(MOST_MATCHES_SORTED)).await? {
            few if (few.len() as u64) < MOST_MATCHES_SORTED => {
                Entity::find().filter(Column::Id.is_in(few)).filter(indexed)
            }
            _ => by_quickest_way(db, super::of(company), indexed).await?.filter(has_words(db, &words)),
        },
        None => by_quickest_way(db, super::of(company), indexed).await?,
    };
    let others = Condition::all()
        .add_option(in_order)
        .add_option((parent == Some(None)).then(|| Column::ParentId.is_null()))
        .add_option(filter.priority.map(|priorities| Column::Priority.is_in(priorities.0)))
        .add_option(no_routines.then(|| Column::OriginKind.ne("routine_execution")))
        .add_option((filter.include_hidden != Some(true)).then(|| Column::HiddenAt.is_null()));
    Ok(issues.filter(others))
}

/// Few matches are best found through the filter's index and then sorted. Many are best picked from the issues in
/// order, where a page soon fills. A planner cannot know which it will be, so this counts and leaves it no choice.
async fn by_quickest_way(db: &Db, issues: Select<Entity>, filter: Condition) -> Result<Select<Entity>> {
    if filter.is_empty() {
        return Ok(issues);
    }
    let matches = issues.clone().filter(filter.clone());
    Ok(if db.exists(matches.clone().offset(MOST_MATCHES_SORTED)).await? {
        issues.filter(Expr::expr(Func::coalesce([Expr::from(filter), Expr::cust("FALSE")])))
    } else {
        matches.order_by_asc(Expr::cust("issue_number * 0"))
    })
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
