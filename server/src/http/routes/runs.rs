use holdco_adapters::{Message as Entry, Stream};

use super::prelude::*;
use crate::{
    domain::{
        agents::privacy,
        chats, issues,
        runs::{
            self, Callback, IssueRun, Run, RunDetail, RunFilter,
            wakes::{self, WakeRequest},
        },
    },
    store::{RunEvent, Tx},
};

routes! { "Runs":
    /// Wake an agent now
    ///
    /// If it cannot run now, the wake is kept and `waitingFor` says why. An agent may wake only itself.
    POST "/agents/{agentId}/wakeup" Member => wake_agent;
    /// Wake an agent now; the same as `wakeup`
    POST "/agents/{agentId}/heartbeat/invoke" Member => invoke_heartbeat;
    /// List a company's runs and wakes, newest first
    GET "/companies/{companyId}/heartbeat-runs" Member => list_runs;
    /// List the runs that are queued or running
    GET "/companies/{companyId}/live-runs" Member => list_live_runs;
    /// List an issue's runs, newest first
    GET "/issues/{issueId}/runs" Member => list_issue_runs;
    /// Get an issue's live run, or `null`
    GET "/issues/{issueId}/active-run" Member => get_active_run;
    /// Get a run
    ///
    /// An agent sees the output of its own runs only.
    GET "/heartbeat-runs/{runId}" Member => get_run;
    /// Read a run's typed transcript
    GET "/heartbeat-runs/{runId}/events" Member => list_run_events;
    /// Read a run's output as JSON lines of `{ts, stream, chunk}`
    GET "/heartbeat-runs/{runId}/log" Member => get_run_log;
    /// Cancel a run or a wake
    POST "/heartbeat-runs/{runId}/cancel" Teammate => cancel_run;
    /// Run an ended run again, for the same causes
    POST "/heartbeat-runs/{runId}/retry" Teammate => retry_run;
    /// End a webhook's run that answered 202 `running`
    POST "/heartbeat-runs/{runId}/finish" Agent => finish_run;
}

#[derive(serde::Serialize, utoipa::ToSchema)]
#[serde(untagged)]
enum WakeOutcome {
    Queued(Box<Run>),
    Skipped(SkippedWake),
}

#[apply(view)]
struct SkippedWake {
    /// Always `skipped`.
    status: &'static str,
    reason: &'static str,
    message: &'static str,
}

#[apply(view)]
struct ActiveRun(Option<Run>);

#[apply(filter)]
struct EventRange {
    after_seq: Option<Offset>,
    /// The default is 200. A page also ends at 4 MiB.
    limit: Option<Limit>,
}

#[apply(view)]
struct TranscriptEvent {
    /// The same as `seq`.
    id: u64,
    run_id: RunId,
    agent_id: AgentId,
    seq: u64,
    /// The payload's `type`.
    event_type: String,
    stream: Option<Stream>,
    /// `info` or `error`.
    level: &'static str,
    /// The text of a status or an error.
    message: Option<String>,
    payload: Entry,
    created_at: Timestamp,
}

#[apply(filter)]
struct LogRange {
    offset: Option<Offset>,
    /// The default is 256 KiB, and the most 4 MiB. Lines are never cut.
    limit_bytes: Option<Offset>,
}

#[apply(view)]
struct RunLog {
    run_id: RunId,
    /// Always `local_file`.
    store: &'static str,
    log_ref: RunId,
    content: String,
    /// Left out at the end of the log.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    next_offset: Option<u64>,
}

/// Output can hold whatever an agent had access to, which its colleagues may not.
async fn may_read_output(caller: &Caller, run: &run::Model) -> Result<bool> {
    match (run.chat_id, caller.actor.agent_id()) {
        (Some(chat), _) => chats::may_read(caller.db(), caller.actor, chat).await,
        (None, Some(agent)) => Ok(agent == run.agent_id),
        (None, None) => {
            privacy::may_use(caller.db(), caller.actor, &caller.db().get(run.company_id, run.agent_id).await?).await
        }
    }
}

async fn require_readable(caller: &Caller, run: &run::Model) -> Result<()> {
    let problem = match run.chat_id {
        Some(_) => "The run answered a chat, and only that chat's person can read its output.",
        None => "A run's output is for its own agent, and the people whom that agent works for.",
    };
    may_read_output(caller, run).await?.then_some(()).ok_or_else(|| Error::forbidden(problem))
}

async fn wake_agent(
    creator: Creator,
    Found(agent): Found<agent::Model>,
    Body(request): Body<WakeRequest>,
) -> Result<Created<WakeOutcome, 202>> {
    let wake = async move |tx: &mut Tx| match wakes::on_demand(tx, agent.id, request).await? {
        Some(run) => Ok(WakeOutcome::Queued(runs::show(tx, run).await?.into())),
        None => {
            let message = "The agent is set not to wake on demand. Turn on runtimeConfig.heartbeat.wakeOnDemand.";
            Ok(WakeOutcome::Skipped(SkippedWake { status: "skipped", reason: "wake_on_demand_disabled", message }))
        }
    };
    creator.create(agent.company_id, wake).await
}

async fn invoke_heartbeat(
    creator: Creator,
    agent: Found<agent::Model>,
    request: Body<WakeRequest>,
) -> Result<Created<WakeOutcome, 202>> {
    wake_agent(creator, agent, request).await
}

async fn list_runs(
    caller: Caller,
    InCompany(company): InCompany,
    Query(filter): Query<RunFilter>,
    Query(paging): Query<Paging>,
) -> Result<Page<Run>> {
    runs::list(caller.db(), company, filter, paging).await
}

async fn list_live_runs(caller: Caller, InCompany(company): InCompany) -> Result<Vec<Run>> {
    runs::live(caller.db(), company).await
}

async fn list_issue_runs(
    caller: Caller,
    Found(issue): Found<issue::Model>,
    Query(paging): Query<Paging>,
) -> Result<Page<IssueRun>> {
    runs::of_issue(caller.db(), &issue, paging).await
}

async fn get_active_run(caller: Caller, Found(issue): Found<issue::Model>) -> Result<Json<ActiveRun>> {
    let (db, company) = (caller.db(), issue.company_id);
    let live = db.get_many(company, Vec::from_iter(issues::show(db, issue).await?.execution_run_id)).await?;
    Ok(Json(ActiveRun(runs::show_all(db, company, live).await?.pop())))
}

async fn get_run(caller: Caller, Found(run): Found<run::Model>) -> Result<Json<RunDetail>> {
    let with_output = may_read_output(&caller, &run).await?;
    runs::detail(caller.db(), run, with_output).await.map(Json)
}

async fn list_run_events(
    caller: Caller,
    Found(run): Found<run::Model>,
    Query(range): Query<EventRange>,
) -> Result<Vec<TranscriptEvent>> {
    require_readable(&caller, &run).await?;
    let (after, limit) =
        (range.after_seq.map_or(0, |seq| seq.0 as u64), range.limit.map_or(200, |limit| limit.0 as usize));
    let show = |RunEvent { seq, at, message: payload }| TranscriptEvent {
        id: seq,
        run_id: run.id,
        agent_id: run.agent_id,
        seq,
        event_type: <&str>::from(&payload).to_owned(),
        stream: if let Entry::Log { stream, .. } = payload { Some(stream) } else { None },
        level: if matches!(payload, Entry::Error { .. }) { "error" } else { "info" },
        message: if let Entry::Status { text } | Entry::Error { text } = &payload { Some(text.clone()) } else { None },
        payload,
        created_at: at,
    };
    Ok(caller.app.store.run_logs.read_events(&run, after, limit).await?.into_iter().map(show).collect())
}

async fn get_run_log(
    caller: Caller,
    Found(run): Found<run::Model>,
    Query(range): Query<LogRange>,
) -> Result<Json<RunLog>> {
    require_readable(&caller, &run).await?;
    let (offset, limit) = (
        range.offset.map_or(0, |offset| offset.0 as u64),
        range.limit_bytes.map_or(256 << 10, |limit| limit.0 as usize),
    );
    let page = caller
        .app
        .store
        .run_logs
        .read_log(&run, offset, limit)
        .await?
        .ok_or_else(|| Error::not_found("log of run", run.id))?;
    Ok(Json(RunLog {
        run_id: run.id,
        store: if caller.app.settings().bucket.is_some() { "s3" } else { "local_file" },
        log_ref: run.id,
        content: page.content,
        next_offset: page.next_offset,
    }))
}

async fn cancel_run(caller: Caller, Found(run): Found<run::Model>) -> Result<Json<Run>> {
    let run = caller
        .write(run.company_id, async move |tx| {
            if !tx.is_board() {
                privacy::require_access(tx, &tx.load(run.agent_id).await?).await?;
            }
            runs::cancel(tx, run.id, "cancelled", "A person cancelled the run.").await
        })
        .await?;
    runs::show(caller.db(), run).await.map(Json)
}

async fn retry_run(caller: Caller, Found(run): Found<run::Model>) -> Result<Json<Run, 202>> {
    let wake = caller.write(run.company_id, async move |tx| wakes::retry_now(tx, run.id).await).await?;
    runs::show(caller.db(), wake).await.map(Json)
}

async fn finish_run(
    caller: Caller,
    Found(run): Found<run::Model>,
    Body(callback): Body<Callback>,
) -> Result<Json<Run>> {
    let run =
        caller.write(run.company_id, async move |tx| runs::finish_by_callback(tx, run.id, callback).await).await?;
    runs::show(caller.db(), run).await.map(Json)
}
