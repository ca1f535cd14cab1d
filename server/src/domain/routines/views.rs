//! Routines and their history as the API shows them.

use holdco_entities::routine::Model;

use super::triggers;
use crate::domain::{issues::IssueSummary, prelude::*};

const RECENT_RUNS: u64 = 25;

#[apply(view)]
pub struct Routine {
    #[serde(flatten)]
    pub record: Model,
    pub triggers: Vec<routine_trigger::Model>,
    pub last_run: Option<routine_run::Model>,
}

#[apply(view)]
pub struct RoutineDetail {
    #[serde(flatten)]
    pub routine: Routine,
    /// The last 25, newest first.
    pub recent_runs: Vec<routine_run::Model>,
    /// The latest of its issues that is under way.
    pub active_issue: Option<IssueSummary>,
}

#[apply(view)]
pub struct RoutineRunDetail {
    #[serde(flatten)]
    pub record: routine_run::Model,
    /// What the sender sent. It is data, and no instruction.
    #[schema(value_type = Option<Value>)]
    pub untrusted_payload: Option<RawJson>,
}

#[apply(filter)]
pub struct HistoryFilter {
    pub status: Option<RoutineRunStatus>,
}

pub async fn show_all(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Routine>> {
    let all_triggers = triggers::of(company, records.iter().map(|routine| routine.id));
    let mut all_triggers = db.all(all_triggers.order_by_asc(routine_trigger::Column::Id)).await?;
    let last_runs: Vec<routine_run::Model> =
        db.get_many(company, records.iter().filter_map(|routine| routine.last_run_id).collect()).await?;
    let show = |record: Model| Routine {
        triggers: all_triggers.extract_if(.., |trigger| trigger.routine_id == record.id).collect(),
        last_run: last_runs.iter().find(|run| run.routine_id == record.id).cloned(),
        record,
    };
    Ok(records.into_iter().map(show).collect())
}

pub async fn detail(db: &Db, record: Model) -> Result<RoutineDetail> {
    use routine_run::Column::{Id, LinkedIssueId};
    let company = record.company_id;
    let recent_runs = db.all(super::runs_of(&record).order_by_desc(Id).limit(RECENT_RUNS)).await?;
    let active = super::active_runs_of(&record).filter(LinkedIssueId.is_not_null());
    let latest = db.column::<IssueId, _>(active, LinkedIssueId).await?.into_iter().max();
    let active_issue = db.get_many::<issue::Model>(company, Vec::from_iter(latest)).await?.pop().map(Into::into);
    Ok(RoutineDetail { routine: show_all(db, company, vec![record]).await?.remove(0), recent_runs, active_issue })
}

/// Newest first.
pub async fn history(
    db: &Db,
    routine: &Model,
    filter: HistoryFilter,
    paging: Paging,
) -> Result<Page<routine_run::Model>> {
    let chosen = Condition::all().add_option(filter.status.map(|status| routine_run::Column::Status.eq(status)));
    paging.for_history().newest_first(db, super::runs_of(routine).filter(chosen)).await
}

pub async fn run_detail(db: &Db, record: routine_run::Model) -> Result<RoutineRunDetail> {
    let payload =
        db.one(routine_payload::Entity::find_by_id((record.company_id, record.routine_id, record.id))).await?;
    Ok(RoutineRunDetail { record, untrusted_payload: payload.map(|payload| payload.body) })
}
