//! Turns the wakes that admission lets through into live runs.

use holdco_entities::run::{Column, Entity, Model};
use sea_orm::{JoinType, sea_query::Expr};

use super::admission::{Gate, WaitKind};
use crate::domain::{
    agents::holds,
    budgets, identity, issues,
    prelude::*,
    ready_queue::{self, Workers},
    runners::leases,
};

const WAKES_PER_READ: u64 = 16;

/// A run that is live on record, and has no process yet.
pub struct Started {
    pub run: Model,
    pub token: String,
}

#[derive(Default)]
pub struct Pass {
    /// Those that this server is to drive. A runner fetches its own.
    pub started: Vec<Started>,
    /// Whether more could have started, had the server had room.
    pub wants_room: bool,
}

/// The pending wakes of all companies.
pub fn pending() -> Select<Entity> {
    Entity::find().filter(Column::Phase.eq(RunPhase::Waiting))
}

/// Whether [`start_admitted`] has anything to look at.
pub async fn has_candidates(db: &Db, company: CompanyId) -> Result<bool> {
    Ok(db.exists(super::in_phase(company, RunPhase::Waiting)).await?
        || !ready_queue::marked_in(db, company).await?.is_empty())
}

/// Starts all that may start: first for the agent that has waited longest, and for each its most urgent issue first.
pub async fn start_admitted(tx: &mut Tx) -> Result<Pass> {
    let waiting = super::in_phase(tx.company_id, RunPhase::Waiting).group_by(Column::AgentId);
    let agents: Vec<AgentId> = tx.column(waiting.order_by_asc(Column::CreatedAt.min()), Column::AgentId).await?;
    let mut pass = Pass::default();
    let queues = ready_queue::marked_in(tx, tx.company_id).await?;
    if agents.is_empty() && queues.is_empty() {
        return Ok(pass);
    }
    let mut gate = Gate::load(tx, tx.company_id).await?;
    gate.servers.start_here();
    for id in agents {
        let agent: agent::Model = tx.load(id).await?;
        gate.survey(tx, vec![&agent], Vec::new()).await?;
        start_for(tx, &mut gate, &agent, &mut pass).await?;
    }
    Box::pin(pull(tx, &mut gate, &queues, &mut pass)).await?;
    pass.started.retain(|started| started.run.runner_id.is_none());
    Ok(pass)
}

/// Starts ready issues on the workers that their own wakes have left idle.
async fn pull(tx: &mut Tx, gate: &mut Gate, queues: &[project::Model], pass: &mut Pass) -> Result<()> {
    let mut workers = Workers::load(tx, tx.company_id, queues).await?;
    gate.survey(tx, workers.agents(), Vec::new()).await?;
    for issue in workers.within_reach(tx, gate).await? {
        if let Some(agent) = workers.pull(tx, gate, &issue).await? {
            let started = pass.started.len();
            start_for(tx, gate, &agent, pass).await?;
            if pass.started.len() == started {
                workers.note_waiting(agent.id);
            }
        }
    }
    ready_queue::unmark_empty(tx, queues).await
}

async fn start_for(tx: &mut Tx, gate: &mut Gate, agent: &agent::Model, pass: &mut Pass) -> Result<()> {
    let with_issue = Entity::belongs_to(issue::Entity).from(Column::IssueId).to(issue::Column::Id).into();
    let by_urgency = super::in_phase(tx.company_id, RunPhase::Waiting)
        .filter(Column::AgentId.eq(agent.id))
        .join(JoinType::LeftJoin, with_issue)
        .order_by_asc(Expr::cust("COALESCE(issues.priority, 0)"))
        .order_by_asc(Column::Id)
        .limit(WAKES_PER_READ);
    let (mut passed_over, mut wakes) = (0, Vec::new().into_iter());
    loop {
        if let Err(waiting) = gate.admit_any(agent) {
            pass.wants_room |= waiting.kind == WaitKind::ServerBusy;
            return Ok(());
        }
        if wakes.len() == 0 {
            wakes = tx.all(by_urgency.clone().offset(passed_over)).await?.into_iter();
        }
        let Some(wake) = wakes.next() else { return Ok(()) };
        match try_start(tx, gate, agent, wake).await? {
            Some(started) => {
                gate.note_start(&started.run);
                pass.started.push(started);
            }
            None => passed_over += 1,
        }
    }
}

async fn try_start(tx: &mut Tx, gate: &mut Gate, agent: &agent::Model, wake: Model) -> Result<Option<Started>> {
    let mut issue = tx.require::<issue::Model>("issueId", wake.issue_id).await?;
    let blockers = match &issue {
        Some(issue) => issues::blockers::open(tx, issue).await?,
        None => Vec::new(),
    };
    let blockers: Vec<_> = blockers.iter().map(|link| link.identifier.as_str()).collect();
    gate.survey(tx, vec![agent], vec![&wake]).await?;
    let Ok(runner_id) = gate.admit(agent, &wake, issue.as_ref(), &blockers) else { return Ok(None) };
    if runner_id.is_none() && gate.servers.is_for_another(tx, &wake).await? {
        return Ok(None);
    }
    if let Some(issue) = &mut issue
        && !count_against_loop_limit(tx, &wake, issue).await?
    {
        return Ok(None);
    }

    let token = identity::new_run_token()?;
    let mut run = Model {
        status: RunStatus::Running,
        phase: Some(RunPhase::Executing),
        token_hash: Some(identity::hash(&token)),
        server_id: runner_id.is_none().then_some(tx.cluster().id),
        started_at: Some(tx.now),
        on_fallback: holds::choose(agent, wake.on_fallback).unwrap_or(false),
        runner_id,
        ..wake.clone()
    };
    tx.change(Action::HeartbeatStarted, &wake, &mut run).await?;
    if let Some(runner) = runner_id {
        leases::grant(tx, runner, agent, &run, &token).await?;
    }
    let before: agent::Model = tx.load(agent.id).await?;
    let mut after = agent::Model { status: AgentStatus::Running, last_heartbeat_at: Some(tx.now), ..before.clone() };
    tx.change(Action::AgentStatusChanged, &before, &mut after).await?;
    if let Some(issue) = &issue {
        issues::checkout::for_run(tx, &run, issue, !blockers.is_empty()).await?;
    }
    gate.note_spent_budgets(budgets::check_after_start(tx, budgets::Spender::of_run(&run, issue.as_ref())).await?);
    Ok(Some(Started { run, token }))
}

/// The loop breaker. Returns whether the run may start; if not, the issue is now on hold.
async fn count_against_loop_limit(tx: &mut Tx, wake: &Model, issue: &mut issue::Model) -> Result<bool> {
    if wake.causes.iter().any(|cause| cause.by == ActorType::User || cause.reason == WakeReason::Resumed) {
        return Ok(true);
    }
    if issue.unattended_runs >= tx.settings().loop_limit.into() {
        let reason =
            format!("Agents have had {} runs on this issue with no input from a person.", issue.unattended_runs);
        return issues::holds::hold(tx, issue, reason).await.map(|()| false);
    }
    let before = issue.clone();
    issue.unattended_runs += 1;
    tx.save(&before, issue).await.map(|()| true)
}
