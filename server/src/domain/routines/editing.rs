//! Creating, changing and deleting routines.

use holdco_entities::routine::Model;

use super::{schedule::ScheduleFields, triggers, variables};
use crate::domain::{agents, prelude::*};

#[apply(fields)]
pub struct RoutineFields {
    /// Required when creating. It may hold `{{variables}}`.
    pub title: Option<Title>,
    /// What the agent is to do. It may hold `{{variables}}`.
    pub description: Option<Option<Prose>>,
    /// The default is `create_issue`.
    pub mode: Option<RoutineMode>,
    /// A new routine is `active` with an assignee, else `paused`.
    pub status: Option<RoutineStatus>,
    pub assignee_agent_id: Option<Option<AgentId>>,
    pub project_id: Option<Option<ProjectId>>,
    pub goal_id: Option<Option<GoalId>>,
    pub parent_issue_id: Option<Option<IssueId>>,
    pub priority: Option<Priority>,
    /// The default is `coalesce_if_active`.
    pub concurrency_policy: Option<ConcurrencyPolicy>,
    /// The default is `skip_missed`.
    pub catch_up_policy: Option<CatchUpPolicy>,
    /// The whole set of its variables.
    pub variables: Option<Vec<RoutineVariable>>,
    /// The whole set of its schedule triggers.
    pub schedules: Option<Vec<ScheduleFields>>,
}

pub async fn create(tx: &mut Tx, mut fields: RoutineFields) -> Result<Model> {
    let schedules = fields.schedules.take().unwrap_or_default();
    let mut routine = Model {
        id: RoutineId::generate(),
        company_id: tx.company_id,
        title: required("title", fields.title.take())?.into(),
        description: None,
        mode: RoutineMode::CreateIssue,
        status: RoutineStatus::Active,
        assignee_agent_id: None,
        project_id: None,
        goal_id: None,
        parent_issue_id: None,
        priority: Priority::default(),
        concurrency_policy: ConcurrencyPolicy::CoalesceIfActive,
        catch_up_policy: CatchUpPolicy::SkipMissed,
        variables: Stored::default(),
        pause_reason: None,
        consecutive_failures: 0,
        last_run_id: None,
        last_triggered_at: None,
        created_at: tx.now,
        updated_at: tx.now,
    };
    fill(tx, &mut routine, fields).await?;
    if routine.assignee_agent_id.is_none() && routine.status == RoutineStatus::Active {
        routine.status = RoutineStatus::Paused;
    }
    tx.create(Action::RoutineCreated, &routine).await?;
    triggers::set_schedules(tx, &routine, schedules).await?;
    Ok(routine)
}

pub async fn update(tx: &mut Tx, id: RoutineId, mut fields: RoutineFields) -> Result<Model> {
    let schedules = fields.schedules.take();
    let before: Model = tx.load(id).await?;
    let mut after = before.clone();
    fill(tx, &mut after, fields).await?;
    if after.assignee_agent_id.is_none() && after.status == RoutineStatus::Active {
        return Err(assignee_required());
    }
    let only_stops = after.status != RoutineStatus::Active && after == Model { status: after.status, ..before.clone() };
    if !only_stops || schedules.is_some() {
        require_usable(tx, &after).await?;
    }
    if after.status != before.status {
        (after.pause_reason, after.consecutive_failures) = (None, 0);
    }
    tx.change(Action::RoutineUpdated, &before, &mut after).await?;
    if let Some(schedules) = schedules {
        triggers::set_schedules(tx, &after, schedules).await?;
    }
    triggers::follow(tx, &after).await?;
    Ok(after)
}

/// Its triggers and history go with it. The issues and runs that it started stay.
pub async fn delete(tx: &mut Tx, id: RoutineId) -> Result<Model> {
    let routine: Model = tx.load(id).await?;
    for trigger in tx.all(triggers::of(routine.company_id, [id])).await? {
        triggers::delete(tx, trigger.id).await?;
    }
    let payloads = routine_payload::Entity::delete_many().filter(routine_payload::Column::CompanyId.eq(tx.company_id));
    tx.execute(payloads.filter(routine_payload::Column::RoutineId.eq(id))).await?;
    let runs = routine_run::Entity::delete_many().filter(routine_run::Column::CompanyId.eq(tx.company_id));
    tx.execute(runs.filter(routine_run::Column::RoutineId.eq(id))).await?;
    tx.remove(Action::RoutineDeleted, &routine).await?;
    Ok(routine)
}

/// Only a private agent's own people decide what its routine tells it, and what sets that off.
pub(super) async fn require_usable(tx: &Tx, routine: &Model) -> Result<()> {
    agents::privacy::require_access_to(tx, routine.assignee_agent_id).await
}

pub(super) fn assignee_required() -> Error {
    Error::broken_rule("assignee_required", "A routine needs an assigneeAgentId to run.")
}

async fn fill(tx: &Tx, routine: &mut Model, fields: RoutineFields) -> Result<()> {
    // A routine that names something which has gone must still take other changes.
    fn changed<T: PartialEq>(given: Option<Option<T>>, current: Option<T>) -> Option<T> {
        given.filter(|given| *given != current).flatten()
    }
    let assignee = changed(fields.assignee_agent_id, routine.assignee_agent_id);
    if let Some(agent) = agents::require(tx, "assigneeAgentId", assignee).await? {
        agents::require_assignable(tx, &agent).await?;
    }
    tx.require::<project::Model>("projectId", changed(fields.project_id, routine.project_id)).await?;
    tx.require::<goal::Model>("goalId", changed(fields.goal_id, routine.goal_id)).await?;
    tx.require::<issue::Model>("parentIssueId", changed(fields.parent_issue_id, routine.parent_issue_id)).await?;
    set(&mut routine.title, fields.title);
    set_or_clear(&mut routine.description, fields.description);
    set(&mut routine.mode, fields.mode);
    set(&mut routine.status, fields.status);
    set(&mut routine.assignee_agent_id, fields.assignee_agent_id);
    set(&mut routine.project_id, fields.project_id);
    set(&mut routine.goal_id, fields.goal_id);
    set(&mut routine.parent_issue_id, fields.parent_issue_id);
    set(&mut routine.priority, fields.priority);
    set(&mut routine.concurrency_policy, fields.concurrency_policy);
    set(&mut routine.catch_up_policy, fields.catch_up_policy);
    set(&mut routine.variables, fields.variables.map(Stored));
    let is_placed = routine.project_id.is_some() || routine.goal_id.is_some() || routine.parent_issue_id.is_some();
    if routine.mode == RoutineMode::RunAgent && is_placed {
        let problem = "The mode run_agent creates no issue, so projectId, goalId and parentIssueId must be null.";
        return Err(Error::broken_rule("no_issue_to_place", problem));
    }
    variables::check(&routine.variables)
}
