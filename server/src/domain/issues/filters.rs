//! Which issues a list has, and the quickest way to find them.
//!
//! Few matches are best found through a filter's index and then sorted. Many are best picked from the issues in
//! order, where a page soon fills. A planner cannot know which it will be, so this counts and leaves it no choice.

use holdco_entities::issue::{Column, Entity};
use sea_orm::sea_query::{Expr, ExprTrait, Func};
use uuid::Uuid;

use crate::{
    domain::prelude::*,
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

/// What a filter asks of an issue, but for its words.
#[derive(Clone)]
pub(super) struct Criteria {
    company: CompanyId,
    /// Lists of the company's issues that it must be in.
    listed: Condition,
    /// What an index of issues can find.
    indexed: Condition,
    /// What is tested on each issue that is read.
    others: Condition,
}

impl Criteria {
    pub async fn of(db: &Db, company: CompanyId, filter: IssueFilter) -> Result<Self> {
        fn is<T: Into<sea_orm::Value>>(column: Column, id: IdOrNull<T>) -> Expr {
            id.0.map_or_else(|| column.is_null(), |id| ColumnTrait::eq(&column, id))
        }
        let no_routines =
            filter.exclude_routine_executions == Some(true) || filter.include_routine_executions == Some(false);
        let statuses = filter.status.map(|statuses| Column::Status.is_in(statuses.0));
        // An index has the issues of each status in the default order.
        let (in_order, out_of_order) = if filter.sort_field.is_none() { (statuses, None) } else { (None, statuses) };
        let parent = filter.parent_id.map(|id| id.0);
        let indexed = Condition::all()
            .add_option(out_of_order)
            .add_option(filter.assignee_agent_id.map(|id| is(Column::AssigneeAgentId, id)))
            .add_option(filter.assignee_squad_id.map(|id| Column::AssigneeSquadId.eq(id)))
            .add_option(filter.assignee_user_id.map(|id| Column::AssigneeUserId.eq(id)))
            .add_option(parent.flatten().map(|id| Column::ParentId.eq(id)))
            .add_option(filter.project_id.map(|id| Column::ProjectId.eq(id)))
            .add_option(filter.milestone_id.map(|id| Column::MilestoneId.eq(id)))
            .add_option(filter.goal_id.map(|id| Column::GoalId.eq(id)))
            .add_option(filter.origin_kind.map(|kind| Column::OriginKind.eq(kind.0)))
            .add_option(filter.origin_kind_prefix.map(|prefix| {
                ExprTrait::eq(Expr::cust(format!("substr(origin_kind, 1, {})", prefix.chars().count())), prefix.0)
            }))
            .add_option(filter.origin_id.map(|id| Column::OriginId.eq(id.0)))
            .add_option(filter.updated_since.map(|time| Column::UpdatedAt.gte(time)));
        let others = Condition::all()
            .add_option(in_order)
            .add_option((parent == Some(None)).then(|| Column::ParentId.is_null()))
            .add_option(filter.priority.map(|priorities| Column::Priority.is_in(priorities.0)))
            .add_option(no_routines.then(|| Column::OriginKind.ne("routine_execution")))
            .add_option((filter.include_hidden != Some(true)).then(|| Column::HiddenAt.is_null()));
        let mut criteria = Self { company, listed: Condition::all(), indexed, others };

        if let Some(root) = filter.descendant_of {
            criteria.among(super::descendants(db, company, root).await?);
        }
        if let Some(label) = filter.label_id {
            let links = super::labels::links(company).filter(issue_label::Column::LabelId.eq(label));
            let (found, test) = linked(db, links, issue_label::Column::IssueId).await?;
            criteria.narrow(found, test);
        }
        if let Some(agent) = filter.participant_agent_id {
            let roles = [Column::AssigneeAgentId, Column::CreatedByAgentId];
            criteria.involving(db, agent.0, roles, comment::Column::AuthorAgentId).await?;
        }
        if let Some(user) = filter.touched_by_user_id {
            let roles = [Column::AssigneeUserId, Column::CreatedByUserId];
            criteria.involving(db, user.0, roles, comment::Column::AuthorUserId).await?;
        }
        Ok(criteria)
    }

    /// `issues` are this company's.
    pub fn among(&mut self, issues: Vec<IssueId>) {
        self.listed = self.listed.clone().add(Column::Id.is_in(issues));
    }

    pub async fn with_words(&mut self, db: &Db, words: &str) -> Result<()> {
        let found = issues_with_words(db, self.company, words, Sample::Any(MOST_MATCHES_SORTED)).await?;
        if are_all(&found) {
            self.among(found);
        } else {
            // It is never counted with other filters, which would ask the search index once more.
            self.others = self.others.clone().add(has_words(db, words));
        }
        Ok(())
    }

    /// The caller adds the order.
    pub async fn select(&self, db: &Db) -> Result<Select<Entity>> {
        let (all, indexed) = (super::of(self.company), self.indexed.clone());
        let found = if !self.listed.is_empty() {
            Entity::find().filter(self.listed.clone()).filter(indexed)
        } else if indexed.is_empty() {
            all
        } else if db.exists(all.clone().filter(indexed.clone()).offset(MOST_MATCHES_SORTED)).await? {
            all.filter(past_the_planner(indexed.into()))
        } else {
            all.filter(indexed).order_by_asc(Expr::cust("issue_number * 0"))
        };
        Ok(found.filter(self.others.clone()))
    }

    async fn involving(&mut self, db: &Db, id: Uuid, roles: [Column; 2], author: comment::Column) -> Result<()> {
        let comments = comment::Entity::find().filter(comment::Column::CompanyId.eq(self.company));
        let comments = comments.filter(ColumnTrait::eq(&author, id));
        let (mut found, mut test) = linked(db, comments, comment::Column::IssueId).await?;
        for has_role in roles.map(|role| ColumnTrait::eq(&role, id)) {
            let issues = super::of(self.company).filter(has_role.clone()).limit(MOST_MATCHES_SORTED);
            found.extend(db.column::<IssueId, _>(issues, Column::Id).await?);
            test = has_role.or(test);
        }
        found.sort_unstable();
        found.dedup();
        self.narrow(found, test);
        Ok(())
    }

    /// `found` has the issues that pass `test`, unless it was cut off for being too long.
    fn narrow(&mut self, found: Vec<IssueId>, test: Expr) {
        if are_all(&found) {
            self.among(found);
        } else if self.indexed.is_empty() {
            self.others = self.others.clone().add(past_the_planner(test));
        } else {
            // Two filters that each match many may have few in common, so they are counted together.
            self.indexed = self.indexed.clone().add(past_the_planner(test));
        }
    }
}

fn are_all(found: &[IssueId]) -> bool {
    (found.len() as u64) < MOST_MATCHES_SORTED
}

/// The first of the issues that these rows name, and a test for any of them.
async fn linked<E: EntityTrait>(db: &Db, rows: Select<E>, issue: E::Column) -> Result<(Vec<IssueId>, Expr)> {
    let found = db.column(rows.clone().distinct().limit(MOST_MATCHES_SORTED), issue).await?;
    Ok((found, Column::Id.in_subquery(rows.select_only().column(issue).into_query())))
}

/// The same test, for which no index and no join is chosen.
fn past_the_planner(test: Expr) -> Expr {
    Func::coalesce([test, Expr::cust("FALSE")]).into()
}
