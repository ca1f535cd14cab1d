//! The one place that decides whether a wake may start now, and says what it waits for if not.

use std::collections::HashSet;

use holdco_entities::run::{Column, Entity, Model};
use uuid::Uuid;

use super::{servers::Servers, wakes};
use crate::domain::{
    agents::{fallback, holds},
    budgets,
    prelude::*,
    runners::placement::Fleet,
    working_hours,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WaitKind {
    Running,
    Starting,
    Budget,
    CompanyPaused,
    AgentPaused,
    HireApproval,
    /// The provider account is held.
    Account,
    /// The agent's CLI cannot be used, or is being checked.
    Runtime,
    /// This machine cannot confine an agent.
    Sandbox,
    /// The server's disk is full or read-only.
    Disk,
    WorkingHours,
    Hold,
    Blockers,
    Backoff,
    IssueBusy,
    ChatBusy,
    Lease,
    AgentBusy,
    ServerBusy,
    /// No runner of the agent is online and able to take it.
    Runner,
    RunnerBusy,
    Backlog,
    Approval,
    Question,
    SubIssues,
    Time,
    Timer,
    Person,
    Review,
    Merge,
    Assignee,
    /// It is in the ready queue, and a worker will pull it.
    Worker,
    /// It is in the ready queue, and no worker can pull it. It is on the attention list.
    NoWorker,
    /// Nothing will move it on. It is on the attention list.
    Nothing,
}

/// What an issue or a wake is waiting for.
#[apply(view)]
#[derive(Clone, Debug)]
pub struct Waiting {
    pub kind: WaitKind,
    pub message: String,
    pub until: Option<Timestamp>,
}

impl Waiting {
    pub fn new(kind: WaitKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), until: None }
    }

    pub fn until(self, time: Timestamp) -> Self {
        Self { until: Some(time), ..self }
    }

    pub fn starting() -> Self {
        Self::new(WaitKind::Starting, "A run is about to start.")
    }

    pub fn hold(reason: &str) -> Self {
        Self::new(WaitKind::Hold, format!("It is on hold until a person acts. {reason}"))
    }

    fn held(hold: &AgentHold) -> Self {
        let kind = if hold.kind.is_of_account() { WaitKind::Account } else { WaitKind::Runtime };
        Self { kind, message: hold.reason.clone(), until: hold.until }
    }

    pub fn blockers(identifiers: &[&str]) -> Self {
        Self::new(WaitKind::Blockers, format!("It is blocked by {}.", identifiers.join(", ")))
    }

    pub fn lease(end: Timestamp) -> Self {
        Self::new(WaitKind::Lease, "Its assignee holds it with an agent key.").until(end)
    }
}

/// The agent, issue, chat and server of a run whose processes may be alive.
type Executing = (AgentId, Option<IssueId>, Option<ChatId>, Option<ServerId>);

/// What admission needs to know of a company and of the server.
pub struct Gate {
    company: company::Model,
    /// The companies, agents, projects and issues whose budget is spent.
    out_of_budget: HashSet<Uuid>,
    /// In any company.
    executing: Vec<Executing>,
    pub(super) servers: Servers,
    sandbox_obstacle: Option<String>,
    disk_trouble: Option<&'static str>,
    /// Read only for agents that run on runners.
    fleet: Option<Fleet>,
    now: Timestamp,
}

impl Gate {
    pub async fn load(db: &Db, company: CompanyId) -> Result<Self> {
        let executing = Entity::find().filter(Column::Phase.eq(RunPhase::Executing));
        let columns = [Column::AgentId, Column::IssueId, Column::ChatId, Column::ServerId];
        let executing: Vec<Executing> = db.rows(executing.select_only().columns(columns)).await?;
        Ok(Self {
            company: db.get(company, company).await?,
            out_of_budget: HashSet::from_iter(db.column(budgets::stopped(company), policy::Column::ScopeId).await?),
            servers: Servers::new(db, executing.iter().map(|&(.., server)| server)),
            executing,
            fleet: None,
            sandbox_obstacle: db.settings().sandbox.obstacle(),
            disk_trouble: db.settings().data_dir.disk_trouble(),
            now: db.now(),
        })
    }

    /// Reads what it needs to know of runners to judge these agents and their wakes. For others it reads nothing.
    pub async fn survey(&mut self, db: &Db, agents: Vec<&agent::Model>, wakes: Vec<&Model>) -> Result<()> {
        let bound: Vec<_> = agents.into_iter().filter(|agent| agent.is_on_runner()).collect();
        if self.fleet.is_none() && !bound.is_empty() {
            self.fleet = Some(Fleet::load(db, self.company.id).await?);
        }
        let Some(fleet) = &mut self.fleet else { return Ok(()) };
        let has_choice = |wake: &&Model| {
            wake.status == RunStatus::Queued
                && bound.iter().any(|agent| agent.id == wake.agent_id && agent.runner_pool.is_some())
        };
        let wakes: Vec<_> = wakes.into_iter().filter(has_choice).collect();
        fleet.find_homes(db, &wakes).await
    }

    pub fn note_start(&mut self, run: &Model) {
        if let Some((fleet, runner)) = self.fleet.as_mut().zip(run.runner_id) {
            fleet.note_start(runner);
        }
        self.executing.push((run.agent_id, run.issue_id, run.chat_id, run.server_id));
        self.servers.note_start(run.server_id);
    }

    pub fn note_spent_budgets(&mut self, scopes: Vec<Uuid>) {
        self.out_of_budget.extend(scopes);
    }

    /// `blockers` names the issue's open blockers. What lasts longest is said first. The answer is the runner that
    /// gets the run, if the agent is on runners.
    pub fn admit(
        &self,
        agent: &agent::Model,
        wake: &Model,
        issue: Option<&issue::Model>,
        blockers: &[&str],
    ) -> Result<Option<RunnerId>, Waiting> {
        self.may_work(agent)?;
        if let Some(issue) = issue {
            if issue.project_id.is_some_and(|project| self.out_of_budget.contains(&project.0)) {
                return Err(Waiting::new(WaitKind::Budget, "The project's budget is spent."));
            }
            if self.out_of_budget.contains(&issue.id.0) {
                return Err(Waiting::new(WaitKind::Budget, "The issue's budget is spent."));
            }
            if let Some(reason) = &issue.hold_reason {
                return Err(Waiting::hold(reason));
            }
            if !blockers.is_empty() && wakes::is_only_for_work(wake) {
                return Err(Waiting::blockers(blockers));
            }
            if matches!(issue.merge_status, Some(MergeStatus::Checking | MergeStatus::Landing)) {
                return Err(Waiting::new(WaitKind::Merge, "It waits for the issue's merge."));
            }
            if let Some(end) = issue.lease_expires_at {
                return Err(Waiting::lease(end));
            }
            if issue.checkout_run_id.is_some() || self.executing.iter().any(|(_, bound, ..)| *bound == Some(issue.id)) {
                return Err(Waiting::new(WaitKind::IssueBusy, "It waits for the issue's live run to end."));
            }
        }
        if wake.chat_id.is_some() && self.executing.iter().any(|(_, _, chat, _)| *chat == wake.chat_id) {
            return Err(Waiting::new(WaitKind::ChatBusy, "It waits for the reply that is being written."));
        }
        if let Some(time) = wake.not_before.filter(|time| *time > self.now) {
            return Err(Waiting::new(WaitKind::Backoff, "The last run failed, and another try is due.").until(time));
        }
        self.has_room_for(agent)?;
        self.fleet_of(agent)?.map(|fleet| fleet.place(agent, wake, issue)).transpose()
    }

    /// The part of [`Gate::admit`] that holds for all of an agent's wakes.
    pub fn admit_any(&self, agent: &agent::Model) -> Result<(), Waiting> {
        self.may_work(agent).and_then(|()| self.has_room_for(agent))?;
        self.fleet_of(agent)?.map_or(Ok(()), |fleet| fleet.has_room_for(agent))
    }

    fn fleet_of(&self, agent: &agent::Model) -> Result<Option<&Fleet>, Waiting> {
        agent.is_on_runner().then(|| self.fleet.as_ref().ok_or_else(Waiting::starting)).transpose()
    }

    fn may_work(&self, agent: &agent::Model) -> Result<(), Waiting> {
        let (kind, message) = match agent.status {
            _ if self.out_of_budget.contains(&self.company.id.0) => {
                (WaitKind::Budget, "The company's budget is spent.".into())
            }
            _ if self.company.status != CompanyStatus::Active => {
                (WaitKind::CompanyPaused, format!("The company is {}.", self.company.status))
            }
            _ if self.out_of_budget.contains(&agent.id.0) => {
                (WaitKind::Budget, format!("{}'s budget is spent.", agent.name))
            }
            AgentStatus::Paused | AgentStatus::Terminated => {
                (WaitKind::AgentPaused, format!("{} is {}.", agent.name, agent.status))
            }
            AgentStatus::PendingApproval => {
                (WaitKind::HireApproval, format!("The hire of {} is not approved yet.", agent.name))
            }
            AgentStatus::Idle | AgentStatus::Running | AgentStatus::Error => {
                let on_fallback = holds::choose(agent, false).map_err(Waiting::held)?;
                if !agent.is_on_runner() {
                    self.can_confine(fallback::adapter_type(agent, on_fallback))?;
                    if let Some(trouble) = self.disk_trouble {
                        return Err(Waiting::new(WaitKind::Disk, format!("The server's disk is {trouble}.")));
                    }
                }
                return self.is_on_duty(agent);
            }
        };
        Err(Waiting::new(kind, message))
    }

    fn can_confine(&self, adapter_type: &str) -> Result<(), Waiting> {
        let is_local = || holdco_adapters::runtime(adapter_type).is_some_and(|runtime| runtime.is_local);
        match &self.sandbox_obstacle {
            Some(obstacle) if is_local() => Err(Waiting::new(WaitKind::Sandbox, obstacle)),
            _ => Ok(()),
        }
    }

    fn is_on_duty(&self, agent: &agent::Model) -> Result<(), Waiting> {
        let (hours, owner) = match &agent.working_hours {
            Some(own) => (Some(own), agent.name.as_str()),
            None => (self.company.working_hours.as_ref(), "the company"),
        };
        match hours.and_then(|hours| working_hours::closed_until(hours, self.now)) {
            Some(opening) => {
                Err(Waiting::new(WaitKind::WorkingHours, format!("It waits for {owner}'s working hours."))
                    .until(opening))
            }
            None => Ok(()),
        }
    }

    fn has_room_for(&self, agent: &agent::Model) -> Result<(), Waiting> {
        let own = self.executing.iter().filter(|(id, ..)| *id == agent.id).count();
        if own >= agent.runtime_config.heartbeat.max_concurrent_runs as usize {
            return Err(Waiting::new(WaitKind::AgentBusy, format!("{} is busy with another run.", agent.name)));
        }
        if agent.is_on_runner() { Ok(()) } else { self.servers.require_room() }
    }
}
