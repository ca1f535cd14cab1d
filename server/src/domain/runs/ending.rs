//! The end of a run. One transaction kills its token, frees its locks and decides what follows.
//!
//! A run can end on record while its processes still live. It keeps its place in the limits until [`settle`].

use holdco_adapters::{Failure, FailureKind, Outcome, Usage};
use holdco_entities::run::{Column, Entity, Model};

use super::{
    admission::WaitKind,
    escalation, failing,
    follow_up::{self, AfterSuccess},
    wakes,
};
use crate::{
    domain::{agents, chats, costs, issues, notes, prelude::*, routines},
    error::ErrorKind,
    machine::Heard,
    store::Signal,
};

/// What a run's driver knows once nothing of the run is alive.
#[derive(Clone, Default)]
pub struct Report {
    pub outcome: Outcome,
    pub heard: Heard,
    pub suspects: Suspects,
    pub notes: NotesFile,
}

/// What is held if a failure proves not to be the run's own.
#[derive(Clone, Default)]
pub struct Suspects {
    /// The provider account that the run started on.
    pub account: Option<String>,
    /// What a check after the failure found wrong with the CLI.
    pub cli_fault: Option<String>,
}

/// How a webhook's run went.
#[apply(input)]
pub struct Callback {
    pub status: CallbackStatus,
    pub error: Option<Note>,
    pub usage: Option<Usage>,
}

#[derive(PartialEq, serde::Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CallbackStatus {
    Succeeded,
    Failed,
}

/// Cancels a wake or a live run. Nothing follows it. A run that has ended stays as it is.
pub async fn cancel(tx: &mut Tx, id: RunId, code: &str, why: &str) -> Result<Model> {
    let run: Model = tx.load(id).await?;
    match run.status {
        RunStatus::Queued => withdraw(tx, &run, code, why).await?,
        RunStatus::Running => drop(end(tx, &run, RunStatus::Cancelled, Some((code, why.to_owned()))).await?),
        _ => {}
    }
    tx.load(id).await
}

pub async fn cancel_all(tx: &mut Tx, runs: Select<Entity>, code: &str, why: &str) -> Result<()> {
    for id in tx.column(runs, Column::Id).await? {
        cancel(tx, id, code, why).await?;
    }
    Ok(())
}

/// Stops the live runs that meet `condition`, and leaves a wake for each, so that the work goes on by itself.
pub async fn suspend(tx: &mut Tx, condition: Condition, scope: BudgetScope, reason: PauseReason) -> Result<()> {
    let (code, why) = match reason {
        PauseReason::Budget => ("budget_exceeded".to_owned(), format!("The {scope}'s budget is spent.")),
        _ => (format!("{scope}_paused"), format!("The {scope} was paused.")),
    };
    for run in tx.all(live(tx.company_id).filter(condition)).await? {
        put_off(tx, &run, RunStatus::Cancelled, &code, &why).await?;
    }
    Ok(())
}

/// Fails a run that is still live, whatever its adapter will say. No provider account is held for it.
pub async fn fail(tx: &mut Tx, id: RunId, failure: Failure) -> Result<()> {
    let run: Model = tx.load(id).await?;
    if run.status == RunStatus::Running {
        conclude(tx, &run, Some(failure), Suspects::default()).await?;
    }
    Ok(())
}

/// For a server that is shutting down.
pub async fn interrupt(tx: &mut Tx, id: RunId) -> Result<()> {
    interrupt_because(tx, id, "server_stopped", "The server was stopped.").await
}

/// Stops a live run and leaves a wake for it. It uses up none of its tries.
pub async fn interrupt_because(tx: &mut Tx, id: RunId, code: &str, why: &str) -> Result<()> {
    let run: Model = tx.load(id).await?;
    if run.status == RunStatus::Running {
        put_off(tx, &run, RunStatus::Interrupted, code, why).await?;
    }
    Ok(())
}

/// Ends a run whose server died. A record that cannot be read is made readable first.
pub async fn recover(tx: &mut Tx, id: RunId) -> Result<()> {
    if tx.load::<Model>(id).await.is_err_and(|error| error.kind == ErrorKind::Internal) {
        let repair = Entity::update_many()
            .col_expr(Column::Status, RunStatus::Running.into())
            .col_expr(Column::Phase, RunPhase::Executing.into())
            .col_expr(Column::InvocationSource, InvocationSource::Automation.into())
            .col_expr(Column::TriggerDetail, TriggerDetail::System.into())
            .col_expr(Column::Causes, Stored(vec![wakes::cause(tx, WakeReason::Retry)]).into())
            .col_expr(Column::UsageJson, None::<String>.into());
        tx.execute(repair.filter(Column::Id.eq(id))).await?;
    }
    if tx.load::<Model>(id).await?.phase != Some(RunPhase::Executing) {
        return Ok(());
    }
    let failure = Failure::new(FailureKind::Stopped, "The server died during the run.");
    settle(tx, id, Report { outcome: failure.into(), ..Report::default() }).await
}

/// Ends the calling run of a webhook that answered "running".
pub async fn finish_by_callback(tx: &mut Tx, id: RunId, callback: Callback) -> Result<Model> {
    let run: Model = tx.load(id).await?;
    let agent: agent::Model = tx.load(run.agent_id).await?;
    if tx.actor.run_id() != Some(id) || agents::fallback::adapter_type(&agent, run.on_fallback) != "http" {
        return Err(Error::forbidden("Only a webhook can finish a run, its own, with its run token."));
    }
    let message = match callback.error {
        Some(text) => super::briefing::masked(tx, &run, &text).await,
        None => None,
    };
    let message = message.unwrap_or_else(|| "The webhook reported a failure.".into());
    let failure = (callback.status == CallbackStatus::Failed).then(|| Failure::new(FailureKind::Failed, message));
    tx.as_system(async |tx| {
        conclude(tx, &run, failure, Suspects::default()).await?;
        match callback.usage {
            Some(usage) => costs::book_usage(tx, id, usage).await,
            None => Ok(()),
        }
    })
    .await?;
    tx.load(id).await
}

/// Ends the run if it has not ended on record yet, keeps its result, and gives up its place.
pub async fn settle(tx: &mut Tx, id: RunId, report: Report) -> Result<()> {
    let Report { outcome, heard: Heard { stdout_excerpt, stderr_excerpt, said, printed }, suspects, notes } = report;
    let before: Model = tx.load(id).await?;
    // Another server has recovered it meanwhile.
    if before.phase.is_none() {
        return Ok(());
    }
    let run =
        Model { phase: None, exit_code: outcome.exit_code.map(Into::into), signal: outcome.signal, ..before.clone() };
    tx.save(&before, &run).await?;
    Box::pin(notes::collect(tx, &run, notes)).await?;
    if run.chat_id.is_some() && run.status == RunStatus::Running && outcome.failure.is_none() {
        let summary = outcome.result.as_ref().and_then(|result| result["summary"].as_str());
        // With a result, what was printed is the runtime's protocol and not meant for a reader.
        let words = if said.is_empty() && outcome.result.is_none() { &printed } else { &said };
        chats::keep_reply(tx, &run, summary.filter(|text| !text.trim().is_empty()).unwrap_or(words)).await?;
    }
    let result = outcome.result.map(Stored);
    tx.insert(&run_result::Model { run_id: id, company_id: run.company_id, result, stdout_excerpt, stderr_excerpt })
        .await?;
    tx.dispatch();
    if run.status == RunStatus::Running {
        conclude(tx, &run, outcome.failure, suspects).await?;
    }
    routines::outcomes::follow_run(tx, &run).await
}

/// Cancels a wake.
pub(super) async fn withdraw(tx: &mut Tx, wake: &Model, code: &str, why: &str) -> Result<()> {
    let mut after = Model {
        status: RunStatus::Cancelled,
        phase: None,
        finished_at: Some(tx.now),
        error: Some(why.to_owned()),
        error_code: Some(code.to_owned()),
        ..wake.clone()
    };
    tx.change(Action::HeartbeatCancelled, wake, &mut after).await?;
    routines::outcomes::follow_run(tx, &after).await
}

fn live(company: CompanyId) -> Select<Entity> {
    super::in_phase(company, RunPhase::Executing).filter(Column::Status.eq(RunStatus::Running))
}

/// Returns the run's issues, now unlocked.
pub(super) async fn end(
    tx: &mut Tx,
    run: &Model,
    status: RunStatus,
    error: Option<(&str, String)>,
) -> Result<Vec<issue::Model>> {
    let (error_code, error) = error.map(|(code, message)| (code.to_owned(), message)).unzip();
    let mut ended = Model { status, token_hash: None, finished_at: Some(tx.now), error, error_code, ..run.clone() };
    let action = if status == RunStatus::Cancelled { Action::HeartbeatCancelled } else { Action::HeartbeatFinished };
    tx.change(action, run, &mut ended).await?;
    tx.add_to_tally(super::tally_of(tx.now.date(), status), 1).await?;
    tx.signal(run.runner_id.map_or(Signal::Stop(run.id), Signal::Runner));

    let mut issues = super::issues_of(tx, run).await?;
    for issue in issues.iter_mut().filter(|issue| issue.checkout_run_id == Some(run.id)) {
        *issue = issues::checkout::unlock(tx, issue).await?;
    }
    let agent: agent::Model = tx.load(run.agent_id).await?;
    if agents::WORKING.contains(&agent.status) {
        let status = match status {
            _ if tx.exists(live(run.company_id).filter(Column::AgentId.eq(agent.id))).await? => AgentStatus::Running,
            RunStatus::Failed | RunStatus::TimedOut => AgentStatus::Error,
            _ => AgentStatus::Idle,
        };
        tx.change(Action::AgentStatusChanged, &agent, &mut agent::Model { status, ..agent.clone() }).await?;
    }
    Ok(issues)
}

async fn put_off(tx: &mut Tx, run: &Model, status: RunStatus, code: &str, why: &str) -> Result<()> {
    let unfinished = unfinished_work(tx, run).await?;
    end(tx, run, status, Some((code, why.to_owned()))).await?;
    let note = Some(format!("Your last run was stopped. {why}"));
    let cause = Cause { note, by: ActorType::System, ..wakes::cause(tx, WakeReason::Resumed) };
    for issue in unfinished {
        let wanted = Model { failed_attempts: run.failed_attempts, ..wakes::successor(tx, run, issue, cause.clone()) };
        wakes::enqueue(tx, wanted).await?;
    }
    Ok(())
}

/// What another run would have to pick up: issues, or `None` for a run that was about no issue.
pub(super) async fn unfinished_work(db: &Db, run: &Model) -> Result<Vec<Option<IssueId>>> {
    let issues = super::issues_of(db, run).await?;
    if issues.is_empty() && run.issue_id.is_none() {
        return Ok(vec![None]);
    }
    let is_unfinished = |issue: &&issue::Model| {
        if issue.merge_status.is_some() {
            return run.issue_id == Some(issue.id) && !wakes::is_only_for_work(run) && !run.made_progress;
        }
        let closed_meanwhile =
            issue.completed_at.or(issue.cancelled_at).is_some_and(|closed| Some(closed) >= run.started_at);
        let is_own = issue.assignee_agent_id == Some(run.agent_id)
            && issue.status.is_open()
            && issue.status != IssueStatus::Backlog;
        let is_escalated = escalation::is_managers(run) && issue.status.is_open();
        is_own
            || is_escalated
            || wakes::is_for_review(run, issue)
            || !(closed_meanwhile || wakes::is_only_for_work(run))
    };
    Ok(issues.iter().filter(is_unfinished).map(|issue| Some(issue.id)).chain(run.chat_id.map(|_| None)).collect())
}

async fn conclude(tx: &mut Tx, run: &Model, failure: Option<Failure>, suspects: Suspects) -> Result<()> {
    match failure {
        Some(failure) => Box::pin(failing::fail(tx, run, failure, suspects)).await,
        None => {
            for issue in end(tx, run, RunStatus::Succeeded, None).await? {
                follow_success(tx, run, &issue).await?;
            }
            Ok(())
        }
    }
}

async fn follow_success(tx: &mut Tx, run: &Model, issue: &issue::Model) -> Result<()> {
    let is_own = issue.assignee_agent_id == Some(run.agent_id);
    let is_left =
        (is_own || escalation::is_managers(run)) && matches!(issue.status, IssueStatus::Todo | IssueStatus::InProgress);
    if !is_left
        || issues::waiting::of(tx, issue)
            .await?
            .is_none_or(|waiting| !matches!(waiting.kind, WaitKind::Nothing | WaitKind::Timer))
    {
        return Ok(());
    }
    if !is_own {
        return escalation::ask_the_board(tx, run, issue).await;
    }
    let was_reminded = run.causes.iter().any(|cause| cause.reason == WakeReason::MissingIssueComment);
    let reason = match follow_up::after_success(run.made_progress, was_reminded) {
        AfterSuccess::Continue => WakeReason::IssueContinuationNeeded,
        AfterSuccess::Remind => WakeReason::MissingIssueComment,
        AfterSuccess::Hold => {
            let reason = "The assignee ended two runs in a row with no comment, document or change of status.";
            return issues::holds::hold(tx, issue, reason.to_owned()).await;
        }
    };
    wakes::wake(tx, run.agent_id, Some(issue.id), wakes::cause(tx, reason)).await.map(drop)
}
