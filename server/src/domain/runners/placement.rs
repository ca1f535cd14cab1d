//! Which runner gets a run, or why none does.

use std::collections::HashMap;

use holdco_adapters::{KeyVariables, Problem, Status};
use uuid::Uuid;

use super::{
    leases,
    presence::{self, RunnerStatus},
};
use crate::{
    domain::{
        agents::{self, accounts, fallback, holds},
        gateway::{self, keys},
        prelude::*,
        projects,
        runs::{
            self,
            admission::{WaitKind, Waiting},
            conversations,
        },
    },
    machine::{
        permission::{self, Demand},
        protocol::LeaseTime,
    },
};

const MOST_WAKES: u64 = 500;

/// What the board chose for an agent. With neither, it runs on the server.
pub async fn bind(
    tx: &Tx,
    agent: &mut agent::Model,
    runner: Option<Option<RunnerId>>,
    pool: Option<Option<Name>>,
) -> Result<()> {
    let pool = pool.map(|pool| pool.map(|name| super::label(&name)));
    let new_runner = runner.flatten().filter(|id| agent.runner_id != Some(*id));
    tx.require::<runner::Model>("runnerId", new_runner).await?;
    match (runner, pool) {
        (Some(Some(_)), Some(Some(_))) => return Err(Error::invalid("runnerPool", "cannot be given with runnerId")),
        (Some(Some(id)), _) => (agent.runner_id, agent.runner_pool) = (Some(id), None),
        (_, Some(Some(pool))) => (agent.runner_id, agent.runner_pool) = (None, Some(pool)),
        (runner, pool) => {
            set(&mut agent.runner_id, runner);
            set(&mut agent.runner_pool, pool);
        }
    }
    Ok(())
}

/// The agents that have work which none of their runners would take, each with since when and why.
pub async fn stranded(db: &Db, company: CompanyId) -> Result<Vec<(agent::Model, Timestamp, String)>> {
    use agent::Column::{RunnerId, RunnerPool, Status};
    let is_bound = Condition::any().add(RunnerId.is_not_null()).add(RunnerPool.is_not_null());
    let bound = db.all(agents::of(company).filter(is_bound).filter(Status.is_in(agents::WORKING))).await?;
    if bound.is_empty() {
        return Ok(Vec::new());
    }
    let wakes = runs::in_phase(company, RunPhase::Waiting);
    let wakes = wakes.filter(run::Column::AgentId.is_in(bound.iter().map(|agent| agent.id)));
    let wakes = db.all(wakes.order_by_asc(run::Column::Id).limit(MOST_WAKES)).await?;
    let issues: Vec<issue::Model> =
        db.get_many(company, wakes.iter().filter_map(|wake| wake.issue_id).collect()).await?;
    let projects: HashMap<_, _> = issues.iter().map(|issue| (Some(issue.id), issue.project_id)).collect();
    let fleet = Fleet::load(db, company).await?;
    let why = |agent: agent::Model| {
        let mut own = wakes.iter().filter(|wake| wake.agent_id == agent.id);
        let (since, waiting) = own.find_map(|wake| {
            let project = projects.get(&wake.issue_id).copied().flatten();
            Some((wake.created_at, fleet.able(&agent, is_on_fallback(&agent, wake), project).err()?))
        })?;
        Some((agent, since, waiting.message))
    };
    Ok(bound.into_iter().filter_map(why).collect())
}

/// A company's runners, and what its runs would ask of them.
pub struct Fleet {
    company: CompanyId,
    runners: Vec<(runner::Model, RunnerStatus)>,
    busy: HashMap<RunnerId, usize>,
    projects: HashMap<ProjectId, ProjectNeeds>,
    /// The runner that has the files and the conversation of an issue or a chat.
    homes: HashMap<Uuid, RunnerId>,
    /// Those for which the company has a key to lend.
    providers: Vec<ModelProvider>,
    lease_time: LeaseTime,
    now: Timestamp,
}

#[derive(Default)]
struct ProjectNeeds {
    variables: Vec<String>,
    has_setup_command: bool,
    /// Its check runs in the issue's own folder on the server, since no repository can carry the work there.
    needs_the_server: bool,
}

impl Fleet {
    pub async fn load(db: &Db, company: CompanyId) -> Result<Self> {
        let runners = db.all(super::of(company).order_by_asc(runner::Column::Id)).await?;
        let with_status = |runner: runner::Model| {
            let status = presence::status(db, &runner);
            (runner, status)
        };
        let mut needs = HashMap::<_, ProjectNeeds>::new();
        for project in db.all(projects::of(company).filter(project::Column::Env.is_not_null())).await? {
            needs
                .entry(project.id)
                .or_default()
                .variables
                .extend(project.env.iter().flat_map(|env| env.keys().cloned()));
        }
        for workspace in db.all(workspace::Entity::find().filter(workspace::Column::CompanyId.eq(company))).await? {
            let needs = needs.entry(workspace.project_id).or_default();
            needs.has_setup_command = workspace.setup_command.is_some();
            needs.needs_the_server = workspace.repo_ref.is_none() && workspace.check_command.is_some();
        }
        Ok(Self {
            company,
            runners: runners.into_iter().map(with_status).collect(),
            busy: leases::counts(db, company).await?,
            projects: needs,
            homes: HashMap::new(),
            providers: db.column(gateway::accounts::of(company), provider_account::Column::Provider).await?,
            lease_time: presence::lease_time(db),
            now: db.now(),
        })
    }

    pub async fn find_homes(&mut self, db: &Db, wakes: &[&run::Model]) -> Result<()> {
        if !wakes.is_empty() {
            let topics = runner_topic::Column::TopicId.is_in(wakes.iter().map(|wake| conversations::topic(wake)));
            let homes = runner_topic::Entity::find().filter(runner_topic::Column::CompanyId.eq(self.company));
            let homes = db.all(homes.filter(topics)).await?;
            self.homes.extend(homes.into_iter().map(|home| (home.topic_id, home.runner_id)));
        }
        Ok(())
    }

    pub fn note_start(&mut self, runner: RunnerId) {
        *self.busy.entry(runner).or_default() += 1;
    }

    /// Whether some wake of the agent could be placed.
    pub fn has_room_for(&self, agent: &agent::Model) -> Result<(), Waiting> {
        let with = |on_fallback| self.least_busy(agent, &self.able(agent, on_fallback, None)?).map(drop);
        with(false).or_else(|waiting| if agent.fallback.is_some() { with(true).or(Err(waiting)) } else { Err(waiting) })
    }

    /// The runner that had the issue last, or else the least busy one. A busy home is waited for, but not for long.
    pub fn place(
        &self,
        agent: &agent::Model,
        wake: &run::Model,
        issue: Option<&issue::Model>,
    ) -> Result<RunnerId, Waiting> {
        let able = self.able(agent, is_on_fallback(agent, wake), issue.and_then(|issue| issue.project_id))?;
        let home = self.homes.get(&conversations::topic(wake));
        let patience_ends = wake.not_before.unwrap_or(wake.created_at) + self.lease_time.until_stale();
        match able.iter().find(|runner| Some(&runner.id) == home) {
            Some(home) if self.has_room(home) => Ok(home.id),
            Some(home) if able.len() > 1 && self.now < patience_ends => {
                let message = format!("It waits for the runner {}, which has its files and is busy.", home.name);
                Err(Waiting::new(WaitKind::RunnerBusy, message).until(patience_ends))
            }
            _ => self.least_busy(agent, &able),
        }
    }

    /// What the runners have said of the agent's adapter.
    pub fn status(&self, agent: &agent::Model) -> Status {
        match self.able(agent, false, None) {
            Ok(able) => {
                let names: Vec<_> = able.iter().take(5).map(|runner| runner.name.as_str()).collect();
                Status { usable: true, problem: None, version: None, detail: format!("Ready on {}.", names.join(", ")) }
            }
            Err(why) => Status { usable: false, problem: Some(Problem::Missing), version: None, detail: why.message },
        }
    }

    /// Why this runner would no longer be given the run.
    pub fn fault_of(&self, runner: RunnerId, agent: &agent::Model, on_fallback: bool) -> Option<String> {
        let (runner, _) = self.runners.iter().find(|(known, _)| known.id == runner)?;
        self.lack(runner.offer.as_ref()?, &self.demand(agent, on_fallback, &config(agent, on_fallback), None), None)
    }

    /// The agent's runners that are online and would take the run. There is at least one.
    fn able(
        &self,
        agent: &agent::Model,
        on_fallback: bool,
        project: Option<ProjectId>,
    ) -> Result<Vec<&runner::Model>, Waiting> {
        if project.and_then(|id| self.projects.get(&id)).is_some_and(|needs| needs.needs_the_server) {
            let message = "The project has a check and no repository, so work on a runner could not be checked. \
                Give it a repository, or an agent that runs on the server.";
            return Err(Waiting::new(WaitKind::Runner, message));
        }
        let config = config(agent, on_fallback);
        let demand = self.demand(agent, on_fallback, &config, project);
        let is_bound = |runner: &runner::Model| {
            agent.runner_id == Some(runner.id)
                || runner.labels.iter().any(|own| Some(own) == agent.runner_pool.as_ref())
        };
        let (mut able, mut reasons) = (Vec::new(), Vec::new());
        for (runner, status) in self.runners.iter().filter(|(runner, _)| is_bound(runner)) {
            let objection = match (status, &runner.offer) {
                (RunnerStatus::Online, Some(offer)) => {
                    permission::refusal(offer, &demand).or_else(|| self.lack(offer, &demand, project))
                }
                (RunnerStatus::Unjoined, _) => Some("has not joined yet.".into()),
                _ => Some(format!("is {status}.")),
            };
            match objection {
                Some(objection) => reasons.push((*status != RunnerStatus::Online, &runner.name, objection)),
                None => able.push(runner),
            }
        }
        if !able.is_empty() {
            return Ok(able);
        }
        let message = match (&agent.runner_pool, reasons.into_iter().min()) {
            (None, None) => format!("{}'s runner has been removed. Choose where the agent runs.", agent.name),
            (None, Some((_, name, objection))) => format!("The runner {name} {objection}"),
            (Some(pool), None) => format!("No runner has the label `{pool}`."),
            (Some(pool), Some((_, name, objection))) => {
                format!("No runner of the pool `{pool}` can take it. {name} {objection}")
            }
        };
        Err(Waiting::new(WaitKind::Runner, message))
    }

    fn demand<'a>(
        &'a self,
        agent: &'a agent::Model,
        on_fallback: bool,
        config: &'a Object,
        project: Option<ProjectId>,
    ) -> Demand<'a> {
        let needs = project.and_then(|id| self.projects.get(&id));
        let own = config.get("env").and_then(Value::as_object).into_iter().flat_map(Object::keys);
        let all: Vec<_> = own.chain(needs.into_iter().flat_map(|needs| &needs.variables)).map(String::as_str).collect();
        Demand {
            adapter_type: fallback::adapter_type(agent, on_fallback),
            config,
            variables: all.iter().copied().filter(|name| !KeyVariables::is_address_of_a_key(name, &all)).collect(),
            has_setup_command: needs.is_some_and(|needs| needs.has_setup_command),
        }
    }

    /// What the machine is missing for the run. It reads on from the runner's name.
    fn lack(&self, offer: &RunnerOffer, demand: &Demand, project: Option<ProjectId>) -> Option<String> {
        let kind = demand.adapter_type;
        if let Some(obstacle) = &offer.obstacle {
            return holdco_adapters::runtime(kind)?.is_local.then(|| format!("cannot start commands. {obstacle}"));
        }
        let brings_key = || {
            let of_projects = self.projects.values().filter(|_| project.is_none());
            let of_projects = of_projects.flat_map(|needs| &needs.variables).map(String::as_str);
            let wanted = keys::account_wanted(kind, demand.config, &keys::variables_in(demand.config));
            wanted.is_some_and(|provider| self.providers.contains(&provider))
                || demand.variables.iter().copied().chain(of_projects).any(accounts::is_credential)
        };
        match offer.runtimes.iter().find(|runtime| runtime.adapter_type == kind) {
            Some(runtime) if runtime.usable || (runtime.is_signed_out && brings_key()) => None,
            _ if demand.names_its_program() => None,
            Some(runtime) => Some(format!("cannot use `{kind}`. {}", runtime.detail)),
            None => Some(format!("has not found the CLI of `{kind}`.")),
        }
    }

    fn least_busy(&self, agent: &agent::Model, able: &[&runner::Model]) -> Result<RunnerId, Waiting> {
        let free = able.iter().filter(|runner| self.has_room(runner)).min_by_key(|runner| self.load_of(runner));
        free.map(|runner| runner.id).ok_or_else(|| {
            let message = match &agent.runner_pool {
                Some(pool) => format!("The runners of the pool `{pool}` are at their limits."),
                None => format!("{}'s runner is at its limit.", agent.name),
            };
            Waiting::new(WaitKind::RunnerBusy, message)
        })
    }

    fn has_room(&self, runner: &runner::Model) -> bool {
        runner.offer.as_ref().is_some_and(|offer| self.load_of(runner) < offer.max_runs as usize)
    }

    fn load_of(&self, runner: &runner::Model) -> usize {
        self.busy.get(&runner.id).copied().unwrap_or(0)
    }
}

fn is_on_fallback(agent: &agent::Model, wake: &run::Model) -> bool {
    holds::choose(agent, wake.on_fallback).unwrap_or(false)
}

/// The settings that a run would have, with their values hidden.
fn config(agent: &agent::Model, on_fallback: bool) -> Object {
    match agent.fallback.as_ref().filter(|_| on_fallback) {
        Some(other) => fallback::laid_over(agent, agent.adapter_config.0.clone(), other.0.clone()),
        None => agent.adapter_config.0.clone(),
    }
}
