//! The ready queue: a project's unassigned `todo` issues that wait for nothing, which its idle workers pull.
//!
//! Whatever may make an issue ready marks its project, in the same transaction. The dispatcher clears the mark once
//! it finds the queue empty, so a project with nothing to pull is never looked at.

use std::collections::{HashMap, HashSet};

use holdco_entities::project::{Column, Entity, Model};
use sea_orm::{JoinType, sea_query::Expr};

use super::{
    issues::{self, blockers, listing, review},
    prelude::*,
    projects,
    runs::{
        self,
        admission::{Gate, WaitKind, Waiting},
        wakes,
    },
    teams,
};

/// How far into a project's queue one pass looks.
const DEEPEST_LOOK: u64 = 500;
const HAS_NO_OPEN_CHILD: &str = "NOT EXISTS (SELECT 1 FROM issues child WHERE child.company_id = issues.company_id \
    AND child.parent_id = issues.id AND child.status NOT IN ('done', 'cancelled'))";

/// The projects of all companies that may have an issue to pull.
pub fn marked() -> Select<Entity> {
    Entity::find().filter(Column::PullWantedAt.is_not_null())
}

pub async fn marked_in(db: &Db, company: CompanyId) -> Result<Vec<Model>> {
    db.all(marked().filter(Column::CompanyId.eq(company))).await
}

/// In a query of projects: those that have workers.
pub fn is_staffed() -> Condition {
    Condition::all().add(Column::WorkerAgentIds.is_not_null()).add(Column::ArchivedAt.is_null())
}

/// The most urgent and oldest first.
pub fn of(project: &Model) -> Select<issue::Entity> {
    use issue::Column::{AssigneeAgentId, AssigneeUserId, ProjectId, Status};
    listing::startable(project.company_id)
        .filter(ProjectId.eq(project.id))
        .filter(Status.eq(IssueStatus::Todo))
        .filter(AssigneeAgentId.is_null())
        .filter(AssigneeUserId.is_null())
        .filter(Expr::cust(HAS_NO_OPEN_CHILD))
}

pub async fn head(db: &Db, project: &Model) -> Result<Vec<issue::Model>> {
    db.all(listing::with_short_descriptions(of(project).limit(DEEPEST_LOOK))).await
}

/// The project whose queue the issue is in, unless a blocker or a sub-issue is open.
pub fn home_of(issue: &issue::Model) -> Option<ProjectId> {
    let is_free = issue.status == IssueStatus::Todo
        && (issue.assignee_agent_id, issue.assignee_user_id) == (None, None)
        && (&issue.hold_reason, issue.wake_at, issue.hidden_at) == (&None, None, None);
    issue.project_id.filter(|_| is_free)
}

/// For an issue that may have become ready.
pub async fn offer(tx: &mut Tx, issue: &issue::Model) -> Result<()> {
    match home_of(issue) {
        Some(project) => mark(tx, project).await,
        None => Ok(()),
    }
}

pub async fn mark(tx: &mut Tx, project: ProjectId) -> Result<()> {
    let marking = Entity::update_many().col_expr(Column::PullWantedAt, Expr::val(tx.now));
    if tx.execute(marking.filter(Column::Id.eq(project)).filter(is_staffed())).await? > 0 {
        tx.dispatch();
    }
    Ok(())
}

/// Takes the mark from each project that has nothing left to pull.
pub async fn unmark_empty(tx: &Tx, marked: &[Model]) -> Result<()> {
    for project in marked {
        if workers_of(project).is_empty() || !tx.exists(of(project)).await? {
            tx.save(project, &Model { pull_wanted_at: None, ..project.clone() }).await?;
        }
    }
    Ok(())
}

pub fn workers_of(project: &Model) -> &[AgentId] {
    match &project.worker_agent_ids {
        Some(workers) if project.archived_at.is_none() => workers.as_slice(),
        _ => &[],
    }
}

pub(super) async fn set_workers(tx: &Tx, project: &mut Model, given: Vec<AgentId>) -> Result<()> {
    let team = |agent_ids| Team { agent_ids, ..Team::default() };
    let old = team(project.worker_agent_ids.as_deref().cloned().unwrap_or_default());
    let new = teams::checked(tx, "workerAgentIds", Some(&old), team(given)).await?.agent_ids;
    let added = new.iter().copied().filter(|id| !old.agent_ids.contains(id)).collect();
    if let Some(problem) = tx.get_many::<agent::Model>(tx.company_id, added).await?.iter().find_map(why_never) {
        return Err(Error::broken_rule("cannot_pull", format!("workerAgentIds: {problem}")));
    }
    project.worker_agent_ids = (!new.is_empty()).then_some(Stored(new));
    Ok(())
}

/// Why the agent pulls nothing while its settings stay as they are.
pub fn why_never(agent: &agent::Model) -> Option<String> {
    let problem = if !agent.private_to_user_ids.is_empty() {
        "is private, and anyone can put an issue in the queue"
    } else if !wakes::listens_to(&agent.runtime_config.heartbeat, InvocationSource::Assignment) {
        "is set not to wake on assignment"
    } else {
        return None;
    };
    Some(format!("{} {problem}.", agent.name))
}

/// The workers of some projects. Pulling and an issue's `waitingFor` both ask here, so they agree.
#[derive(Default)]
pub struct Workers {
    projects: HashMap<ProjectId, Model>,
    agents: HashMap<AgentId, agent::Model>,
    /// Those that have a wake which is theirs to start next, such as a retry.
    with_work: HashSet<AgentId>,
}

impl Workers {
    pub async fn load(db: &Db, company: CompanyId, projects: &[Model]) -> Result<Self> {
        let ids: Vec<_> =
            HashSet::<&AgentId>::from_iter(projects.iter().flat_map(workers_of)).into_iter().copied().collect();
        if ids.is_empty() {
            return Ok(Self::default());
        }
        let with_issue = run::Entity::belongs_to(issue::Entity).from(run::Column::IssueId).to(issue::Column::Id).into();
        let next_up = runs::in_phase(company, RunPhase::Waiting)
            .filter(run::Column::AgentId.is_in(ids.iter().copied()))
            .join(JoinType::LeftJoin, with_issue)
            .filter(issue::Column::HoldReason.is_null())
            .filter(issue::Column::CheckoutRunId.is_null())
            .filter(issue::Column::LeaseExpiresAt.is_null())
            .filter(blockers::none_open());
        let staffed = projects.iter().filter(|project| !workers_of(project).is_empty());
        Ok(Self {
            projects: staffed.map(|project| (project.id, project.clone())).collect(),
            with_work: HashSet::from_iter(db.column::<AgentId, _>(next_up.distinct(), run::Column::AgentId).await?),
            agents: db.get_many::<agent::Model>(company, ids).await?.into_iter().map(|it| (it.id, it)).collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.projects.is_empty()
    }

    pub fn agents(&self) -> Vec<&agent::Model> {
        self.agents.values().collect()
    }

    /// The ready issues of the projects that have a worker with room, the most urgent and oldest first.
    pub async fn within_reach(&self, db: &Db, gate: &Gate) -> Result<Vec<issue::Model>> {
        let mut issues = Vec::new();
        for project in self.projects.values().filter(|project| project.pause_reason.is_none()) {
            if self.on(project).any(|agent| self.is_idle(gate, agent).is_ok()) {
                issues.extend(head(db, project).await?);
            }
        }
        issues.sort_by_key(|issue| (issue.priority, issue.id));
        Ok(issues)
    }

    /// Assigns the issue to the worker that has been idle longest, if any can start it now. Returns that worker.
    pub async fn pull(&mut self, tx: &mut Tx, gate: &Gate, issue: &issue::Model) -> Result<Option<agent::Model>> {
        let Some(project) = issue.project_id.and_then(|id| self.projects.get(&id)) else { return Ok(None) };
        let able = self.on(project).filter(|agent| self.can_take(gate, project, agent, issue).is_ok());
        let Some(mut agent) = able.min_by_key(|agent| agent.last_heartbeat_at).cloned() else { return Ok(None) };
        issues::reassign(tx, &tx.load(issue.id).await?, Some(agent.id), None).await?;
        agent.last_heartbeat_at = Some(tx.now);
        self.agents.insert(agent.id, agent.clone());
        Ok(Some(agent))
    }

    /// For a worker whose run did not start, and which must not go on to take the whole queue.
    pub fn note_waiting(&mut self, agent: AgentId) {
        self.with_work.insert(agent);
    }

    /// What a ready issue waits for. `None` if its project has no workers.
    pub fn waiting_for(&self, gate: &Gate, issue: &issue::Model) -> Option<Waiting> {
        let project = self.projects.get(&home_of(issue)?)?;
        if project.pause_reason.is_some() {
            return Some(Waiting::new(WaitKind::Budget, "The project's budget is spent."));
        }
        let mut causes = Vec::new();
        for agent in self.on(project) {
            match self.can_take(gate, project, agent, issue) {
                Err(cause)
                    if !matches!(cause.kind, WaitKind::AgentBusy | WaitKind::ServerBusy | WaitKind::RunnerBusy) =>
                {
                    causes.push(cause)
                }
                _ => return Some(Waiting::new(WaitKind::Worker, "It is ready, and the next free worker takes it.")),
            }
        }
        // Any other cause ends by itself, or is on the attention list in its own right.
        let passing = causes
            .iter()
            .find(|cause| !matches!(cause.kind, WaitKind::NoWorker | WaitKind::AgentPaused | WaitKind::Runner));
        let messages: Vec<_> = causes.iter().map(|cause| cause.message.as_str()).collect();
        let stalled = || Waiting::new(WaitKind::NoWorker, format!("No worker can take it. {}", messages.join(" ")));
        Some(passing.cloned().unwrap_or_else(stalled))
    }

    fn on<'a>(&'a self, project: &'a Model) -> impl Iterator<Item = &'a agent::Model> {
        workers_of(project).iter().filter_map(|id| self.agents.get(id))
    }

    fn can_take(
        &self,
        gate: &Gate,
        project: &Model,
        agent: &agent::Model,
        issue: &issue::Model,
    ) -> Result<(), Waiting> {
        let reviewers = review::rule(issue, project.reviewers.as_deref()).map(|rule| review::eligible(issue, rule));
        let problem = if issue.authors.contains(&Worker::Agent(agent.id)) {
            "has had it already"
        } else if reviewers.is_some_and(|team| team.agent_ids == [agent.id] && team.user_ids.is_empty()) {
            "is the only one who could review it"
        } else {
            return self.is_idle(gate, agent);
        };
        Err(Waiting::new(WaitKind::NoWorker, format!("{} {problem}.", agent.name)))
    }

    fn is_idle(&self, gate: &Gate, agent: &agent::Model) -> Result<(), Waiting> {
        if let Some(problem) = why_never(agent) {
            return Err(Waiting::new(WaitKind::NoWorker, problem));
        }
        gate.admit_any(agent)?;
        if self.with_work.contains(&agent.id) {
            return Err(Waiting::new(WaitKind::AgentBusy, format!("{} has other work waiting.", agent.name)));
        }
        // A broken agent would otherwise fail its way through the whole queue.
        if agent.status == AgentStatus::Error {
            return Err(Waiting::new(WaitKind::NoWorker, format!("{}'s last run failed.", agent.name)));
        }
        Ok(())
    }
}

/// The ids of the company's projects that have workers.
pub fn staffed(company: CompanyId) -> sea_orm::sea_query::SelectStatement {
    projects::of(company).filter(is_staffed()).select_only().column(Column::Id).into_query()
}
