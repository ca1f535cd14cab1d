//! The merge queue. Each row is one attempt to land an issue's work, and a project's are taken one at a time.

pub mod figures;
pub mod outcomes;
pub mod queue;

use holdco_entities::merge::{Column, Entity, Model};

use super::{
    issues::listing,
    prelude::*,
    runs::admission::{WaitKind, Waiting},
};

const LONGEST_QUEUE: u64 = 1000;

#[apply(view)]
pub struct Merge {
    #[serde(flatten)]
    pub record: Model,
    /// Empty once the issue has been deleted.
    pub issue_identifier: String,
    pub issue_title: String,
}

#[apply(view)]
pub struct MergeDetail {
    #[serde(flatten)]
    pub merge: Merge,
    /// The last 64 KiB that the check printed, with secrets masked. It is kept as long as run output.
    pub check_output: Option<String>,
}

#[apply(filter)]
pub struct MergeFilter {
    pub project_id: Option<ProjectId>,
    pub issue_id: Option<IssueId>,
    /// Statuses, with commas between them.
    #[schema(value_type = Option<String>)]
    pub status: Option<CommaList<MergeStatus>>,
}

pub fn of(company: CompanyId) -> Select<Entity> {
    Entity::find().filter(Column::CompanyId.eq(company))
}

pub fn of_issue(issue: &issue::Model) -> Select<Entity> {
    of(issue.company_id).filter(Column::IssueId.eq(issue.id))
}

pub fn unfinished(company: CompanyId) -> Select<Entity> {
    of(company).filter(Column::FinishedAt.is_null())
}

/// The project's queue, in order.
pub fn unfinished_in(company: CompanyId, project: ProjectId) -> Select<Entity> {
    unfinished(company).filter(Column::ProjectId.eq(project)).order_by_asc(Column::Id).limit(LONGEST_QUEUE)
}

pub async fn unfinished_of(db: &Db, issue: &issue::Model) -> Result<Option<Model>> {
    db.one(of_issue(issue).filter(Column::FinishedAt.is_null())).await
}

/// Those that something outside the work keeps from landing.
pub fn stuck(company: CompanyId) -> Select<Entity> {
    unfinished(company).filter(Column::Problem.is_not_null())
}

/// Newest first.
pub async fn list(db: &Db, company: CompanyId, filter: MergeFilter, paging: Paging) -> Result<Page<Merge>> {
    let chosen = Condition::all()
        .add_option(filter.project_id.map(|id| Column::ProjectId.eq(id)))
        .add_option(filter.issue_id.map(|id| Column::IssueId.eq(id)))
        .add_option(filter.status.map(|statuses| Column::Status.is_in(statuses.0)));
    let page = paging.for_history().newest_first(db, of(company).filter(chosen)).await?;
    page.then(async |records| show_all(db, company, records).await).await
}

pub async fn show_all(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Merge>> {
    if records.is_empty() {
        return Ok(Vec::new());
    }
    let named = issue::Entity::find().filter(issue::Column::Id.is_in(records.iter().map(|merge| merge.issue_id)));
    let issues = db.all(listing::with_short_descriptions(named)).await?;
    let show = |record: Model| {
        let issue = issues.iter().find(|issue| issue.id == record.issue_id && issue.company_id == company);
        let names = issue.map(|issue| (issue.identifier.clone(), issue.title.clone()));
        let (issue_identifier, issue_title) = names.unwrap_or_default();
        Merge { record, issue_identifier, issue_title }
    };
    Ok(records.into_iter().map(show).collect())
}

pub async fn show(db: &Db, record: Model) -> Result<Merge> {
    Ok(show_all(db, record.company_id, vec![record]).await?.remove(0))
}

pub async fn detail(db: &Db, record: Model) -> Result<MergeDetail> {
    let check_output = db.one(check_output::Entity::find_by_id(record.id)).await?.map(|kept| kept.output);
    Ok(MergeDetail { merge: show(db, record).await?, check_output })
}

/// What the issue of an unfinished merge waits for.
pub fn waiting(merge: &Model) -> Waiting {
    let message = match (&merge.problem, merge.status) {
        (Some(problem), _) => format!("Its merge is held up. {problem}"),
        (None, MergeStatus::AwaitingApproval) => "It waits for the board to approve its merge.".into(),
        (None, MergeStatus::Checking) => "Its work is being checked.".into(),
        (None, MergeStatus::Landing) => "Its work is landing.".into(),
        (None, _) => "It is in the merge queue, which goes on while the company is not paused.".into(),
    };
    Waiting { kind: WaitKind::Merge, message, until: merge.not_before }
}
