//! Runs as the API shows them.

use std::collections::HashMap;

use holdco_entities::run::{Column, Model};

use super::{
    admission::{Gate, Waiting},
    briefing::{self, ContextSnapshot},
};
use crate::domain::{agents::fallback, issues::blockers, prelude::*};

#[apply(filter)]
pub struct RunFilter {
    pub agent_id: Option<AgentId>,
    pub issue_id: Option<IssueId>,
    /// Statuses, with commas between them.
    #[schema(value_type = Option<String>)]
    pub status: Option<CommaList<RunStatus>>,
}

#[apply(view)]
pub struct Run {
    #[serde(flatten)]
    pub record: Model,
    /// A wake and its run are one record, so this is `id`.
    pub wakeup_request_id: RunId,
    pub agent_name: String,
    pub adapter_type: String,
    pub issue_identifier: Option<String>,
    pub issue_title: Option<String>,
    pub context_snapshot: ContextSnapshot,
    /// Why a queued run has not started.
    pub waiting_for: Option<Waiting>,
}

#[apply(view)]
pub struct RunDetail {
    #[serde(flatten)]
    pub run: Run,
    pub result_json: Option<Value>,
    /// The end of the output.
    pub stdout_excerpt: Option<String>,
    pub stderr_excerpt: Option<String>,
}

#[apply(view)]
pub struct IssueRun {
    pub run_id: RunId,
    #[serde(flatten)]
    pub run: Run,
}

/// Newest first.
pub async fn list(db: &Db, company: CompanyId, filter: RunFilter, paging: Paging) -> Result<Page<Run>> {
    let conditions = Condition::all()
        .add_option(filter.agent_id.map(|id| Column::AgentId.eq(id)))
        .add_option(filter.issue_id.map(|id| Column::IssueId.eq(id)))
        .add_option(filter.status.map(|statuses| Column::Status.is_in(statuses.0)));
    let page = paging.for_history().newest_first(db, super::of(company).filter(conditions)).await?;
    page.then(async |runs| show_all(db, company, runs).await).await
}

/// All that are running, then the 500 wakes that have waited longest.
pub async fn live(db: &Db, company: CompanyId) -> Result<Vec<Run>> {
    let mut runs =
        db.all(super::in_phase(company, RunPhase::Executing).filter(Column::Status.eq(RunStatus::Running))).await?;
    runs.extend(db.all(super::in_phase(company, RunPhase::Waiting).order_by_asc(Column::CreatedAt).limit(500)).await?);
    show_all(db, company, runs).await
}

pub async fn of_issue(db: &Db, issue: &issue::Model, paging: Paging) -> Result<Page<IssueRun>> {
    let page =
        list(db, issue.company_id, RunFilter { issue_id: Some(issue.id), ..RunFilter::default() }, paging).await?;
    Ok(page.map(|run| IssueRun { run_id: run.record.id, run }))
}

pub async fn show_all(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Run>> {
    let agents: Vec<agent::Model> = db.get_many(company, records.iter().map(|run| run.agent_id).collect()).await?;
    let issue_ids: Vec<_> = records.iter().filter_map(|run| run.issue_id).collect();
    let issues: Vec<issue::Model> = db.get_many(company, issue_ids.clone()).await?;
    let agents: HashMap<_, _> = agents.iter().map(|agent| (agent.id, agent)).collect();
    let issues: HashMap<_, _> = issues.iter().map(|issue| (issue.id, issue)).collect();
    let admission = match records.iter().any(|run| run.status == RunStatus::Queued) {
        true => {
            let mut gate = Gate::load(db, company).await?;
            gate.survey(db, agents.values().copied().collect(), records.iter().collect()).await?;
            Some((gate, blockers::links(db, company, &issue_ids).await?))
        }
        false => None,
    };
    let show = |record: Model| {
        let agent = agents.get(&record.agent_id).ok_or_else(|| Error::internal("a run has no agent"))?;
        let issue = record.issue_id.and_then(|id| issues.get(&id).copied());
        let waiting_for =
            admission.as_ref().filter(|_| record.status == RunStatus::Queued).and_then(|(gate, links)| {
                let open = links.iter().filter(|link| link.is_open && Some(link.issue_id) == record.issue_id);
                gate.admit(agent, &record, issue, &open.map(|link| link.identifier.as_str()).collect::<Vec<_>>()).err()
            });
        Ok(Run {
            wakeup_request_id: record.id,
            agent_name: agent.name.clone(),
            adapter_type: fallback::adapter_type(agent, record.on_fallback).to_owned(),
            issue_identifier: issue.map(|issue| issue.identifier.clone()),
            issue_title: issue.map(|issue| issue.title.clone()),
            context_snapshot: ContextSnapshot::of(&record, issue),
            waiting_for,
            record,
        })
    };
    records.into_iter().map(show).collect()
}

pub async fn show(db: &Db, record: Model) -> Result<Run> {
    Ok(show_all(db, record.company_id, vec![record]).await?.remove(0))
}

pub async fn detail(db: &Db, record: Model, with_output: bool) -> Result<RunDetail> {
    // The run may have ended since its record was read, and a live one must not show a result.
    let is_shown = with_output && record.phase.is_none();
    let result = if is_shown { db.one(run_result::Entity::find_by_id(record.id)).await? } else { None };
    let mut run = show(db, record).await?;
    let issue = db.get_many(run.record.company_id, Vec::from_iter(run.record.issue_id)).await?.pop();
    let mut wake = briefing::wake_payload(db, &run.record, issue).await?;
    wake.chat.take_if(|_| !with_output);
    run.context_snapshot.paperclip_wake = Some(wake);
    let (result_json, stdout_excerpt, stderr_excerpt) = match result {
        Some(run_result::Model { result, stdout_excerpt: stdout, stderr_excerpt: stderr, .. }) => {
            let result = result.map_or_else(|| json!({ "stdout": stdout, "stderr": stderr }), |result| result.0);
            (Some(result), Some(stdout), Some(stderr))
        }
        None => (None, None, None),
    };
    Ok(RunDetail { run, result_json, stdout_excerpt, stderr_excerpt })
}
