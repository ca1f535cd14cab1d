//! One firing of a routine: whether it starts work, joins work or is skipped, and its place in the history.

use chrono_tz::Tz;
use holdco_entities::{
    RoutineRunStatus::{Coalesced, Failed, IssueCreated, Received, Skipped},
    routine_run::Model,
};

use super::{editing::assignee_required, outcomes, triggers, variables::Values, wording::Wording};
use crate::{
    domain::{
        agents,
        issues::{self, IssueFields, Origin, comments},
        prelude::*,
        runs::wakes,
    },
    error::ErrorKind,
};

/// How many firings of one routine may be under way. It is also how many missed slots are caught up on.
pub const MOST_ACTIVE: usize = 25;
pub const MOST_PAYLOAD_BYTES: usize = 256 << 10;

#[apply(input)]
pub struct RoutineRunRequest {
    /// One of the routine's triggers, to put the firing down to.
    pub trigger_id: Option<TriggerId>,
    /// Up to 256 KiB. The agent gets it marked as untrusted data.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub payload: Option<Object>,
    /// Values for the routine's variables.
    #[schema(value_type = Option<HashMap<String, Value>>)]
    pub variables: Option<Object>,
    /// `manual`, the default, or `api`.
    pub source: Option<RoutineSource>,
}

pub(super) struct Firing {
    pub source: RoutineSource,
    pub slot: Option<(Timestamp, Tz)>,
    pub variables: Object,
    pub payload: Option<RawJson>,
    /// Set for a slot that only goes on record.
    pub skip_reason: Option<String>,
}

impl Firing {
    pub fn new(source: RoutineSource) -> Self {
        Self { source, slot: None, variables: Object::new(), payload: None, skip_reason: None }
    }

    /// Whether it brings something that the work under way does not have.
    fn has_news(&self) -> bool {
        self.payload.is_some() || !self.variables.is_empty()
    }
}

enum Course {
    Start,
    Join(Model),
    Skip(String),
}

/// "Run now". A paused routine can be tried this way.
pub async fn run_now(tx: &mut Tx, id: RoutineId, request: RoutineRunRequest) -> Result<Model> {
    let routine: routine::Model = tx.load(id).await?;
    if routine.status == RoutineStatus::Archived {
        return Err(not_active(&routine));
    }
    routine.assignee_agent_id.ok_or_else(assignee_required)?;
    super::editing::require_usable(tx, &routine).await?;
    if let Some(trigger) = tx.require::<routine_trigger::Model>("triggerId", request.trigger_id).await? {
        if trigger.routine_id != id {
            return Err(Error::broken_rule("wrong_routine", "triggerId belongs to another routine."));
        }
        triggers::require_enabled(&trigger)?;
    }
    let source = request.source.unwrap_or(RoutineSource::Manual);
    if !matches!(source, RoutineSource::Manual | RoutineSource::Api) {
        return Err(Error::invalid("source", "must be `manual` or `api`"));
    }
    let payload = request.payload.as_ref().map(serde_json::value::to_raw_value).transpose()?.map(RawJson);
    if payload.as_ref().is_some_and(|payload| payload.0.get().len() > MOST_PAYLOAD_BYTES) {
        return Err(payload_too_large());
    }
    let firing = Firing { variables: request.variables.unwrap_or_default(), payload, ..Firing::new(source) };
    // Bad values are the caller's to mend, and no failure of the routine.
    word(tx, &routine, RoutineRunId::generate(), &firing)?;
    fire(tx, id, request.trigger_id, firing).await
}

pub fn payload_too_large() -> Error {
    let problem = format!("A routine's payload may be at most {} KiB.", MOST_PAYLOAD_BYTES >> 10);
    Error::new(ErrorKind::TooLarge, "too_large", problem)
}

pub(super) fn not_active(routine: &routine::Model) -> Error {
    Error::conflict("routine_not_active", format!("The routine is {}.", routine.status))
}

/// What the routine cannot do goes on record as a failure, so that a schedule moves on and the routine pauses.
pub(super) async fn fire(tx: &mut Tx, id: RoutineId, trigger_id: Option<TriggerId>, firing: Firing) -> Result<Model> {
    let routine: routine::Model = tx.load(id).await?;
    let draft = Model {
        id: RoutineRunId::generate(),
        company_id: tx.company_id,
        routine_id: id,
        trigger_id,
        source: firing.source,
        status: Received,
        scheduled_for: firing.slot.map(|(slot, _)| slot),
        linked_issue_id: None,
        heartbeat_run_id: None,
        coalesced_into_run_id: None,
        failure_reason: None,
        triggered_at: tx.now,
        completed_at: None,
    };
    let now = tx.now;
    let ended =
        |status, reason| Model { status, failure_reason: Some(reason), completed_at: Some(now), ..draft.clone() };
    let run = match course(tx, &routine, &firing).await? {
        Course::Skip(reason) => ended(Skipped, reason),
        Course::Join(active) => join(tx, &routine, &firing, draft.clone(), active).await?,
        Course::Start => {
            let attempt = async |tx: &mut Tx| Box::pin(start(tx, &routine, &firing, draft.clone())).await;
            match tx.rehearse(async |tx| attempt(tx).await.map(drop)).await {
                Ok(()) => attempt(tx).await?,
                Err(error) if matches!(error.kind, ErrorKind::Internal | ErrorKind::Unavailable) => return Err(error),
                Err(error) => ended(Failed, error.message),
            }
        }
    };
    keep(tx, &routine, &run, firing.payload).await?;
    if run.status == Failed {
        outcomes::count_failure(tx, &run).await?;
    }
    Ok(run)
}

async fn course(tx: &Tx, routine: &routine::Model, firing: &Firing) -> Result<Course> {
    let skip = |reason: &str| Ok(Course::Skip(reason.to_owned()));
    if let Some(reason) = &firing.skip_reason {
        return skip(reason);
    }
    if firing.slot.is_some() && routine.status != RoutineStatus::Active {
        return skip("The routine had paused itself.");
    }
    match tx.load::<company::Model>(tx.company_id).await?.pause_reason {
        Some(PauseReason::CompanyArchived) => return skip("The company is archived."),
        // Its original may be doing the same work.
        Some(PauseReason::Imported) if firing.slot.is_some() => {
            return skip("The company was imported, and not yet resumed.");
        }
        _ => {}
    }
    let active = tx.all(super::active_runs_of(routine).limit(MOST_ACTIVE as u64)).await?;
    let is_full = active.len() >= MOST_ACTIVE;
    let Some(latest) = active.into_iter().max_by_key(|run| run.id) else { return Ok(Course::Start) };
    match routine.concurrency_policy {
        ConcurrencyPolicy::SkipIfActive => skip("The work of an earlier firing was still under way."),
        // A run with no issue has no thread to take news, so those get a wake.
        ConcurrencyPolicy::CoalesceIfActive if latest.linked_issue_id.is_some() || !firing.has_news() => {
            Ok(Course::Join(latest))
        }
        _ if !is_full => Ok(Course::Start),
        _ if firing.slot.is_some() => skip(&format!("{MOST_ACTIVE} earlier firings were still under way.")),
        _ => {
            let problem = format!("{MOST_ACTIVE} firings of this routine are still under way. Send it again later.");
            Err(Error::new(ErrorKind::TooManyAttempts, "routine_backlog", problem))
        }
    }
}

async fn start(tx: &mut Tx, routine: &routine::Model, firing: &Firing, run: Model) -> Result<Model> {
    let wording = word(tx, routine, run.id, firing)?;
    let agent = agents::require(tx, "assigneeAgentId", routine.assignee_agent_id).await?;
    let agent = agent.ok_or_else(assignee_required)?;
    if routine.mode == RoutineMode::RunAgent {
        let cause = Cause {
            note: Some(wording.whole()),
            routine_run_id: Some(run.id),
            ..wakes::cause(tx, WakeReason::RoutineFired)
        };
        let wake = wakes::wake(tx, agent.id, None, cause).await?.ok_or_else(|| {
            Error::conflict("not_woken", format!("{} is terminated, or set not to wake on automation.", agent.name))
        })?;
        return Ok(Model { heartbeat_run_id: Some(wake.id), ..run });
    }
    let fields = IssueFields {
        description: Some(wording.body().map(Prose)),
        title: Some(Title(wording.title)),
        priority: Some(routine.priority),
        assignee_agent_id: Some(Some(agent.id)),
        project_id: Some(routine.project_id),
        goal_id: Some(routine.goal_id),
        parent_id: Some(routine.parent_issue_id),
        origin: Origin { kind: super::ORIGIN, id: Some(routine.id.to_string()) },
        ..IssueFields::default()
    };
    Ok(Model { status: IssueCreated, linked_issue_id: Some(issues::create(tx, fields).await?.id), ..run })
}

/// News goes into the thread of the issue that is under way, so that no payload is lost.
async fn join(tx: &mut Tx, routine: &routine::Model, firing: &Firing, run: Model, active: Model) -> Result<Model> {
    if let Some(id) = active.linked_issue_id.filter(|_| firing.has_news()) {
        let wording = word(tx, routine, run.id, firing)?;
        let news = if firing.variables.is_empty() { wording.payload.unwrap_or_default() } else { wording.whole() };
        let issue: issue::Model = tx.load(id).await?;
        let body = format!("The routine fired again while this issue was open.\n\n{news}");
        let comment = comments::post_notice(tx, &issue, body).await?;
        let cause = Cause { comment_id: Some(comment.id), ..wakes::cause(tx, WakeReason::IssueCommented) };
        if let Some(assignee) = issue.assignee_agent_id {
            wakes::wake(tx, assignee, Some(id), cause).await?;
        }
    }
    Ok(Model {
        status: Coalesced,
        coalesced_into_run_id: Some(active.id),
        linked_issue_id: active.linked_issue_id,
        heartbeat_run_id: active.heartbeat_run_id,
        completed_at: Some(tx.now),
        ..run
    })
}

fn word(tx: &Tx, routine: &routine::Model, run: RoutineRunId, firing: &Firing) -> Result<Wording> {
    let (time, zone) = firing.slot.unwrap_or((tx.now, Tz::UTC));
    let values = Values::new(&routine.variables, &firing.variables, time, zone)?;
    Wording::new(routine, &values, run, firing.payload.as_ref())
}

async fn keep(tx: &mut Tx, routine: &routine::Model, run: &Model, payload: Option<RawJson>) -> Result<()> {
    tx.insert(run).await?;
    if let Some(body) = payload {
        tx.insert(&routine_payload::Model { company_id: run.company_id, routine_id: routine.id, run_id: run.id, body })
            .await?;
    }
    let fired_at = (run.status != Skipped).then_some(tx.now);
    let last_triggered_at = fired_at.or(routine.last_triggered_at);
    tx.save(routine, &routine::Model { last_run_id: Some(run.id), last_triggered_at, ..routine.clone() }).await?;
    if let Some((trigger, time)) = run.trigger_id.zip(fired_at) {
        let stamp = routine_trigger::Entity::update_many().col_expr(routine_trigger::Column::LastFiredAt, time.into());
        tx.execute(stamp.filter(routine_trigger::Column::Id.eq(trigger))).await?;
    }
    let action = if run.status == Skipped { Action::RoutineRunSkipped } else { Action::RoutineRunTriggered };
    tx.record(action, routine, json!({ "run": run }))
}
