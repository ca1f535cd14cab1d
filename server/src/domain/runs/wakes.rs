//! Wakes. An agent has at most one pending wake for each issue or chat, and every cause is added to it.

use std::time::Duration;

use holdco_entities::{
    WakeReason::*,
    run::{Column, Model},
};

use super::ending;
use crate::domain::{agents, chats, issues, prelude::*};

/// Beyond this many causes, the oldest but the first give way. The thread still has every comment.
const MOST_CAUSES: usize = 200;
const MOST_PAYLOAD_BYTES: usize = 64 << 10;
/// A plugin that wakes an agent which has rested this long is not answering its last run.
const REST: Duration = Duration::from_mins(5);

#[apply(input)]
#[derive(Default)]
pub struct WakeRequest {
    /// Whatever is given, the run is `on_demand`.
    pub source: Option<InvocationSource>,
    pub trigger_detail: Option<TriggerDetail>,
    /// Told to the agent.
    pub reason: Option<Note>,
    /// Given to the agent. `issueId` binds the run to an issue.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub payload: Option<Object>,
    /// Starts a new conversation in place of resuming the last.
    pub force_fresh_session: Option<bool>,
}

pub fn cause(tx: &Tx, reason: WakeReason) -> Cause {
    let by = tx.actor.kind();
    Cause {
        reason,
        by,
        note: None,
        comment_id: None,
        squad_id: None,
        interaction_id: None,
        chat_message_id: None,
        approval_id: None,
        approval_status: None,
        routine_run_id: None,
        issue_ids: Vec::new(),
        payload: None,
    }
}

/// Whether the run would only be asked to get on with its issue, and has no message to read.
pub fn is_only_for_work(run: &Model) -> bool {
    let has_message =
        |cause: &Cause| cause.comment_id.is_some() || cause.approval_id.is_some() || cause.interaction_id.is_some();
    let is_from_queue = |cause: &Cause| matches!(cause.reason, MergeConflict | MergeFailed);
    run.causes.iter().all(|cause| is_from_queue(cause) || (!has_message(cause) && cause.reason != OnDemand))
}

/// Whether the run was asked for a review that is still wanted.
pub fn is_for_review(run: &Model, issue: &issue::Model) -> bool {
    issue.status == IssueStatus::InReview
        && issue.merge_status.is_none()
        && run.causes.iter().any(|cause| cause.reason == ReviewRequested)
}

pub fn timer_interval(config: &HeartbeatConfig) -> Option<Duration> {
    (config.enabled && config.interval_sec > 0).then(|| Duration::from_secs(config.interval_sec.into()))
}

/// Asks for a run. Returns `None` if the agent is terminated, is set not to be woken in this way, or is private to
/// others than whoever wrote to it.
pub async fn wake(tx: &mut Tx, agent_id: AgentId, issue_id: Option<IssueId>, cause: Cause) -> Result<Option<Model>> {
    let agent: agent::Model = tx.load(agent_id).await?;
    let is_message = matches!(
        cause.reason,
        IssueCommented | IssueCommentMentioned | IssueReopenedViaComment | ApprovalCommented | ReviewRequested
    );
    if is_message && !agents::privacy::may_use(tx, tx.actor, &agent).await? {
        return Ok(None);
    }
    let wanted = draft(tx, agent_id, issue_id, cause);
    if agent.status == AgentStatus::Terminated || !listens_to(&agent.runtime_config.heartbeat, wanted.invocation_source)
    {
        return Ok(None);
    }
    enqueue(tx, wanted).await.map(Some)
}

/// Asks for a reply to a person's message.
pub async fn for_chat(tx: &mut Tx, agent: &agent::Model, chat: ChatId, cause: Cause) -> Result<Model> {
    if !listens_to(&agent.runtime_config.heartbeat, InvocationSource::OnDemand) {
        let problem =
            format!("{} is set not to wake on demand. Turn on runtimeConfig.heartbeat.wakeOnDemand.", agent.name);
        return Err(Error::conflict("wake_on_demand_disabled", problem));
    }
    let wanted = Model { chat_id: Some(chat), ..draft(tx, agent.id, None, cause) };
    enqueue(tx, wanted).await
}

/// "Run now", by the board or by the agent itself.
pub async fn on_demand(tx: &mut Tx, agent_id: AgentId, request: WakeRequest) -> Result<Option<Model>> {
    if tx.actor.agent_id().is_some_and(|caller| caller != agent_id) {
        return Err(Error::forbidden("You can wake only yourself. Mention or assign another agent to wake it."));
    }
    let agent = agents::load(tx, agent_id).await?;
    agents::require_employed(&agent)?;
    agents::privacy::require_access(tx, &agent).await?;
    if serde_json::to_vec(&request.payload)?.len() > MOST_PAYLOAD_BYTES {
        return Err(Error::invalid("payload", format!("may be at most {} KiB", MOST_PAYLOAD_BYTES >> 10)));
    }
    let issue_id = request.payload.as_ref().and_then(|payload| payload.get("issueId")).unwrap_or(&Value::Null);
    let issue_id: Option<IssueId> = parse_strictly("payload.issueId", issue_id)?;
    if !listens_to(&agent.runtime_config.heartbeat, InvocationSource::OnDemand) {
        return Ok(None);
    }
    match tx.require::<issue::Model>("payload.issueId", issue_id).await? {
        Some(issue) => drop(issues::holds::note_input(tx, issue.id).await?),
        None if tx.actor.plugin().is_some() => count_plugin_wake(tx, &agent).await?,
        None => count_self_wake(tx, &agent).await?,
    }
    let cause = Cause { note: request.reason.map(Into::into), payload: request.payload, ..cause(tx, OnDemand) };
    let wanted = Model {
        trigger_detail: request.trigger_detail.or(Some(TriggerDetail::Manual)),
        fresh_conversation: request.force_fresh_session == Some(true),
        ..draft(tx, agent_id, issue_id, cause)
    };
    enqueue(tx, wanted).await.map(Some)
}

/// Runs an ended run again, for the same causes.
pub async fn retry_now(tx: &mut Tx, id: RunId) -> Result<Model> {
    let run: Model = tx.load(id).await?;
    if matches!(run.status, RunStatus::Queued | RunStatus::Running) {
        return Err(Error::conflict("run_not_ended", "The run has not ended yet."));
    }
    let agent = agents::load(tx, run.agent_id).await?;
    agents::require_employed(&agent)?;
    agents::privacy::require_access(tx, &agent).await?;
    if let Some(chat) = run.chat_id {
        chats::require_readable(tx, tx.actor, &tx.load(chat).await?).await?;
    }
    if let Some(issue) = run.issue_id {
        issues::holds::note_input(tx, issue).await?;
    }
    let wanted = successor(tx, &run, run.issue_id, cause(tx, Retry));
    enqueue(tx, wanted).await
}

/// A wake that carries on where `run` stopped, with all that it was woken for.
pub(super) fn successor(tx: &Tx, run: &Model, issue_id: Option<IssueId>, cause: Cause) -> Model {
    let mut wanted = Model { retry_of_run_id: Some(run.id), ..draft(tx, run.agent_id, issue_id, cause) };
    wanted.chat_id = run.chat_id.filter(|_| issue_id.is_none());
    let earlier =
        run.causes.iter().filter(|cause| issue_id == run.issue_id && !matches!(cause.reason, Retry | Resumed));
    wanted.causes.0.splice(..0, earlier.cloned());
    wanted
}

/// Stores the wake, or adds its causes to the one that is pending.
pub(super) async fn enqueue(tx: &mut Tx, wanted: Model) -> Result<Model> {
    tx.dispatch();
    let pending = super::in_phase(tx.company_id, RunPhase::Waiting).filter(Column::AgentId.eq(wanted.agent_id));
    let same_issue = wanted.issue_id.map_or_else(|| Column::IssueId.is_null(), |id| Column::IssueId.eq(id));
    let same_chat = wanted.chat_id.map_or_else(|| Column::ChatId.is_null(), |id| Column::ChatId.eq(id));
    let Some(before) = tx.one(pending.filter(same_issue).filter(same_chat)).await? else {
        tx.create(Action::HeartbeatInvoked, &wanted).await?;
        return Ok(wanted);
    };
    let added: Vec<_> = wanted.causes.iter().filter(|cause| !before.causes.contains(cause)).cloned().collect();
    let mut after = before.clone();
    after.causes.0.extend(added.iter().cloned());
    let excess = after.causes.len().saturating_sub(MOST_CAUSES);
    after.causes.0.drain(1..=excess).for_each(drop);
    after.fresh_conversation |= wanted.fresh_conversation;
    after.failed_attempts = after.failed_attempts.max(wanted.failed_attempts);
    after.quick_failures = after.quick_failures.max(wanted.quick_failures);
    after.on_fallback |= wanted.on_fallback;
    // Only a person cuts a backoff short.
    after.not_before = if tx.actor.is_person() { None } else { before.not_before.max(wanted.not_before) };
    if after != before {
        after.updated_at = tx.now;
        tx.save(&before, &after).await?;
        tx.record(Action::HeartbeatMerged, &after, json!({ "causes": added, "notBefore": after.not_before }))?;
    }
    Ok(after)
}

/// Cancels the issue's wakes that were only for work which is no longer that agent's to do.
pub async fn drop_obsolete(tx: &mut Tx, issue: &issue::Model) -> Result<()> {
    let workable = issue.status.is_open() && issue.status != IssueStatus::Backlog && issue.merge_status.is_none();
    for wake in tx.all(super::unfinished_on(issue).filter(Column::Status.eq(RunStatus::Queued))).await? {
        let is_wanted = (workable && issue.assignee_agent_id == Some(wake.agent_id)) || is_for_review(&wake, issue);
        if is_only_for_work(&wake) && !is_wanted {
            let state = if workable { "no longer this agent's".to_owned() } else { issue.status.to_string() };
            ending::withdraw(tx, &wake, "not_needed", &format!("Not needed: {} is {state}.", issue.identifier)).await?;
        }
    }
    Ok(())
}

/// Cancels the wakes that only the timer asked for, once it is off.
pub async fn drop_stale_ticks(tx: &mut Tx, agent: &agent::Model) -> Result<()> {
    if timer_interval(&agent.runtime_config.heartbeat).is_none() {
        let pending =
            tx.all(super::in_phase(tx.company_id, RunPhase::Waiting).filter(Column::AgentId.eq(agent.id))).await?;
        for wake in pending.iter().filter(|wake| wake.causes.iter().all(|cause| cause.reason == HeartbeatTimer)) {
            ending::withdraw(tx, wake, "not_needed", "Not needed: the timer was turned off.").await?;
        }
    }
    Ok(())
}

/// The loop breaker for runs that have no issue to count on.
async fn count_self_wake(tx: &Tx, agent: &agent::Model) -> Result<()> {
    let self_wakes = if tx.actor.is_agent() { agent.self_wakes + 1 } else { 0 };
    if self_wakes > tx.settings().loop_limit.into() {
        let problem =
            "You have woken yourself too often with no issue. Create an issue for the work, and set its wakeAt.";
        return Err(Error::conflict("loop_limit", problem));
    }
    tx.save(agent, &agent::Model { self_wakes, ..agent.clone() }).await
}

/// The same for a plugin, which could wake the agent each time that a run ends.
async fn count_plugin_wake(tx: &Tx, agent: &agent::Model) -> Result<()> {
    let pending = super::in_phase(tx.company_id, RunPhase::Waiting).filter(Column::AgentId.eq(agent.id));
    if tx.exists(pending.filter(Column::IssueId.is_null()).filter(Column::ChatId.is_null())).await? {
        return Ok(());
    }
    let has_rested = agent.status != AgentStatus::Running && agent.updated_at + REST < tx.now;
    let self_wakes = if has_rested { 1 } else { agent.self_wakes + 1 };
    if self_wakes > tx.settings().loop_limit.into() {
        let problem = format!("{} has been woken too often in a row with no issue. Let it rest.", agent.name);
        return Err(Error::conflict("loop_limit", problem));
    }
    tx.save(agent, &agent::Model { self_wakes, ..agent.clone() }).await
}

pub fn listens_to(config: &HeartbeatConfig, source: InvocationSource) -> bool {
    match source {
        InvocationSource::Timer => Some(true),
        InvocationSource::Assignment => config.wake_on_assignment,
        InvocationSource::OnDemand => config.wake_on_on_demand,
        InvocationSource::Automation => config.wake_on_automation,
    }
    .unwrap_or(config.wake_on_demand)
}

fn draft(tx: &Tx, agent_id: AgentId, issue_id: Option<IssueId>, cause: Cause) -> Model {
    let invocation_source = match cause.reason {
        IssueAssigned | IssueCheckedOut => InvocationSource::Assignment,
        HeartbeatTimer => InvocationSource::Timer,
        OnDemand | ChatMessage => InvocationSource::OnDemand,
        _ => InvocationSource::Automation,
    };
    Model {
        id: RunId::generate(),
        company_id: tx.company_id,
        agent_id,
        issue_id,
        chat_id: None,
        status: RunStatus::Queued,
        phase: Some(RunPhase::Waiting),
        invocation_source,
        trigger_detail: Some(TriggerDetail::System),
        causes: Stored(vec![cause]),
        failed_attempts: 0,
        quick_failures: 0,
        on_fallback: false,
        runner_id: None,
        retry_of_run_id: None,
        not_before: None,
        fresh_conversation: false,
        made_progress: false,
        metered_providers: None,
        token_hash: None,
        server_id: None,
        started_at: None,
        finished_at: None,
        exit_code: None,
        signal: None,
        error: None,
        error_code: None,
        usage_json: None,
        created_at: tx.now,
        updated_at: tx.now,
    }
}
