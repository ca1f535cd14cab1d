//! Projects: a body of issues that serves some goals.

use holdco_entities::project::{Column, Entity, Model};

use super::{
    agents, bindings, budgets,
    issues::{
        self,
        counts::{self, Progress},
        review,
    },
    milestones, notes,
    prelude::*,
    ready_queue, runs, teams, url_keys,
    workspaces::{self, Workspace, WorkspaceFields},
};

#[apply(fields)]
pub struct ProjectFields {
    /// Required when creating.
    pub name: Option<Name>,
    pub description: Option<Option<Prose>>,
    pub status: Option<ProjectStatus>,
    pub goal_ids: Option<Vec<GoalId>>,
    /// Short for `goalIds` with one goal.
    pub goal_id: Option<Option<GoalId>>,
    pub lead_agent_id: Option<Option<AgentId>>,
    /// All the agents that pull its unassigned `todo` issues when they are idle.
    pub worker_agent_ids: Option<Option<Vec<AgentId>>>,
    pub target_date: Option<Option<Date>>,
    pub color: Option<Option<Name>>,
    /// Variables for runs on the project's issues, merged by name; `null` removes one. Only the board sets these.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub env: Option<Option<Object>>,
    pub archived_at: Option<Option<Timestamp>>,
    /// Who must review the project's issues before they are done. Once set, only the board changes it.
    pub reviewers: Option<Option<Team>>,
    /// Its repository, set-up and check. Only the board gives this, and only when creating.
    pub workspace: Option<WorkspaceFields>,
}

#[apply(view)]
pub struct Project {
    #[serde(flatten)]
    pub record: Model,
    /// The first of `goalIds`, which the project's issues take as their goal.
    pub goal_id: Option<GoalId>,
    pub goals: Vec<GoalSummary>,
    pub progress: Progress,
    /// At most one.
    pub workspaces: Vec<Workspace>,
    pub primary_workspace: Option<Workspace>,
}

#[apply(view)]
pub struct GoalSummary {
    pub id: GoalId,
    pub title: String,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub async fn show_all(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Project>> {
    let goal_ids = records.iter().flat_map(|project| project.goal_ids.iter().copied()).collect();
    let goals: Vec<goal::Model> = db.get_many(company, goal_ids).await?;
    let mut progress = counts::progress_of(db, company, records.iter().map(|project| project.id.0)).await?;
    let found = db.all(workspaces::of_projects(company, records.iter().map(|project| project.id))).await?;
    let workspace = |id| found.iter().find(|workspace| workspace.project_id == id).cloned().map(workspaces::show);
    let summary = |id: &GoalId| {
        goals.iter().find(|goal| goal.id == *id).map(|goal| GoalSummary { id: goal.id, title: goal.title.clone() })
    };
    let show = |record: Model| Project {
        goal_id: record.goal_ids.first().copied(),
        goals: record.goal_ids.iter().filter_map(summary).collect(),
        progress: progress.remove(&record.id.0).unwrap_or_default(),
        workspaces: Vec::from_iter(workspace(record.id)),
        primary_workspace: workspace(record.id),
        record,
    };
    Ok(records.into_iter().map(show).collect())
}

pub async fn show(db: &Db, record: Model) -> Result<Project> {
    Ok(show_all(db, record.company_id, vec![record]).await?.remove(0))
}

pub async fn by_url_key(db: &Db, company: CompanyId, key: &str) -> Result<Option<Model>> {
    db.one(of(company).filter(Column::UrlKey.eq(url_keys::of(key)))).await
}

pub async fn create(tx: &mut Tx, fields: ProjectFields) -> Result<Model> {
    required("name", fields.name.as_ref())?;
    let mut project = Model {
        id: ProjectId::generate(),
        company_id: tx.company_id,
        name: String::new(),
        url_key: String::new(),
        description: None,
        status: ProjectStatus::Backlog,
        goal_ids: Stored::default(),
        lead_agent_id: None,
        worker_agent_ids: None,
        pull_wanted_at: None,
        target_date: None,
        color: None,
        env: None,
        sealed_env: None,
        reviewers: None,
        pause_reason: None,
        archived_at: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(tx, &mut project, fields).await?;
    tx.create(Action::ProjectCreated, &project).await?;
    Ok(project)
}

pub async fn update(tx: &mut Tx, id: ProjectId, fields: ProjectFields) -> Result<Model> {
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    fill(tx, &mut after, fields).await?;
    tx.change(Action::ProjectUpdated, &before, &mut after).await?;
    if ready_queue::workers_of(&after) != ready_queue::workers_of(&before) {
        ready_queue::mark(tx, id).await?;
    }
    if after.reviewers != before.reviewers {
        review::follow_project(tx, id).await?;
    }
    Ok(after)
}

pub async fn delete(tx: &mut Tx, id: ProjectId) -> Result<Model> {
    let project: Model = tx.load(id).await?;
    if tx.exists(issues::of(tx.company_id).filter(issue::Column::ProjectId.eq(id))).await? {
        return Err(Error::conflict("in_use", "The project has issues. Move them first, or archive it instead."));
    }
    for milestone in tx.all(milestones::of(&project)).await? {
        milestones::delete(tx, milestone.id).await?;
    }
    notes::delete_all(tx, id).await?;
    if let Some(workspace) = tx.one(workspaces::of_projects(tx.company_id, [id])).await? {
        workspaces::delete(tx, workspace.id).await?;
    }
    budgets::remove_all(tx, id.0).await?;
    tx.remove(Action::ProjectDeleted, &project).await?;
    Ok(project)
}

/// Marks the project as stopped by its budget, or as no longer so.
pub async fn set_stopped(tx: &mut Tx, id: ProjectId, stopped: bool) -> Result<()> {
    let before: Model = tx.load(id).await?;
    let mut after = Model { pause_reason: stopped.then_some(PauseReason::Budget), ..before.clone() };
    tx.change(Action::ProjectUpdated, &before, &mut after).await?;
    if stopped {
        let issues = issues::of(tx.company_id).filter(issue::Column::ProjectId.eq(id));
        let bound =
            run::Column::IssueId.in_subquery(issues.clone().select_only().column(issue::Column::Id).into_query());
        let holding =
            run::Column::Id.in_subquery(issues.select_only().column(issue::Column::CheckoutRunId).into_query());
        runs::suspend(tx, Condition::any().add(bound).add(holding), BudgetScope::Project, PauseReason::Budget).await?;
    }
    Ok(())
}

/// The project's variables, with their values.
pub fn env(db: &Db, project: &Model) -> Result<Object> {
    project.sealed_env.as_ref().map_or_else(|| Ok(Object::new()), |sealed| db.vault().unseal(sealed))
}

async fn fill(tx: &Tx, project: &mut Model, fields: ProjectFields) -> Result<()> {
    if fields.workspace.is_some() {
        return Err(Error::invalid("workspace", "is changed at /projects/{projectId}/workspaces"));
    }
    if let Some(name) = fields.name.filter(|name| name.0 != project.name) {
        let others = of(tx.company_id).filter(Column::Id.ne(project.id));
        let is_taken = async |key: &str| tx.exists(others.clone().filter(Column::UrlKey.eq(key))).await;
        (project.name, project.url_key) = url_keys::unique(&name, is_taken).await?;
    }
    let one_goal = fields.goal_id.filter(|goal| goal.as_ref() != project.goal_ids.first()).map(Vec::from_iter);
    if let Some(ids) = fields.goal_ids.filter(|ids| *ids != *project.goal_ids).or(one_goal) {
        project.goal_ids.0.clear();
        for id in ids {
            tx.require::<goal::Model>("goalIds", Some(id)).await?;
            if !project.goal_ids.contains(&id) {
                project.goal_ids.0.push(id);
            }
        }
    }
    if let Some(given) = fields.worker_agent_ids {
        ready_queue::set_workers(tx, project, given.unwrap_or_default()).await?;
    }
    if let Some(given) = fields.env {
        set_env(tx, project, given).await?;
    }
    if let Some(given) = fields.reviewers.filter(|given| given.as_ref() != project.reviewers.as_deref()) {
        if project.reviewers.is_some() {
            review::require_board(tx, "change who reviews this project")?;
        }
        let team = teams::checked(tx, "reviewers", project.reviewers.as_deref(), given.unwrap_or_default()).await?;
        project.reviewers = (!team.is_empty()).then_some(Stored(team));
    }
    agents::require(tx, "leadAgentId", fields.lead_agent_id.flatten().filter(|id| project.lead_agent_id != Some(*id)))
        .await?;
    set_or_clear(&mut project.description, fields.description);
    set(&mut project.status, fields.status);
    set(&mut project.lead_agent_id, fields.lead_agent_id);
    set_or_clear(&mut project.target_date, fields.target_date);
    set_or_clear(&mut project.color, fields.color);
    set(&mut project.archived_at, fields.archived_at);
    Ok(())
}

async fn set_env(tx: &Tx, project: &mut Model, given: Option<Object>) -> Result<()> {
    let old = env(tx, project)?;
    let mut new = Object::new();
    if let Some(given) = given {
        new.clone_from(&old);
        merge(&mut new, bindings::restore_hidden(given, &old, &bindings::hide_values(&old)));
    }
    if new == old {
        return Ok(());
    }
    if !tx.is_board() {
        return Err(Error::forbidden("Board access required to change env. Ask through an approval."));
    }
    bindings::check(tx, "env", &new).await?;
    project.env = (!new.is_empty()).then(|| Stored(bindings::hide_values(&new)));
    project.sealed_env = Some(tx.vault().seal(&new)?);
    Ok(())
}
