//! Issues as the API shows them.

use holdco_entities::issue::Model;

use super::{
    blockers,
    documents::{self, DocumentSummary},
    labels,
    waiting::Surroundings,
};
use crate::domain::{prelude::*, runs::admission::Waiting};

pub const LIST_DESCRIPTION_CHARS: usize = 1200;

#[apply(view)]
pub struct Issue {
    #[serde(flatten)]
    pub record: Model,
    /// Lists cut `description` to 1,200 characters.
    pub description_truncated: bool,
    pub labels: Vec<label::Model>,
    pub label_ids: Vec<LabelId>,
    pub blocked_by_issue_ids: Vec<IssueId>,
    pub unresolved_blocker_issue_ids: Vec<IssueId>,
    pub dependency_ready: bool,
    /// The live run on the issue, which need not be its assignee's.
    pub execution_run_id: Option<RunId>,
    /// `null` for a closed issue.
    pub waiting_for: Option<Waiting>,
}

#[apply(view)]
pub struct IssueSummary {
    pub id: IssueId,
    pub identifier: String,
    pub title: String,
    pub status: IssueStatus,
    pub priority: Priority,
    pub assignee_agent_id: Option<AgentId>,
}

impl From<Model> for IssueSummary {
    fn from(Model { id, identifier, title, status, priority, assignee_agent_id, .. }: Model) -> Self {
        Self { id, identifier, title, status, priority, assignee_agent_id }
    }
}

#[apply(view)]
pub struct IssueDetail {
    #[serde(flatten)]
    pub issue: Issue,
    /// The parent first.
    pub ancestors: Vec<IssueSummary>,
    pub project: Option<project::Model>,
    pub goal: Option<goal::Model>,
    pub blocked_by: Vec<IssueSummary>,
    pub blocks: Vec<IssueSummary>,
    pub plan_document: Option<document::Model>,
    pub document_summaries: Vec<DocumentSummary>,
}

/// For a list.
pub async fn show_all(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Issue>> {
    let mut issues = show_whole(db, company, records).await?;
    for issue in &mut issues {
        if let Some(text) = issue.record.description.as_mut().filter(|text| text.len() > LIST_DESCRIPTION_CHARS)
            && let Some((end, _)) = text.char_indices().nth(LIST_DESCRIPTION_CHARS)
        {
            text.truncate(end);
            issue.description_truncated = true;
        }
    }
    Ok(issues)
}

pub async fn show(db: &Db, record: Model) -> Result<Issue> {
    Ok(show_whole(db, record.company_id, vec![record]).await?.remove(0))
}

pub async fn detail(db: &Db, record: Model) -> Result<IssueDetail> {
    let issue = show(db, record).await?;
    let record = &issue.record;
    let summaries = async |ids| -> Result<Vec<IssueSummary>> {
        let mut issues: Vec<Model> = db.get_many(record.company_id, ids).await?;
        issues.sort_by_key(|issue| issue.issue_number);
        Ok(issues.into_iter().map(Into::into).collect())
    };
    let document_summaries = documents::summaries(db, record).await?;
    let has_plan = document_summaries.iter().any(|document| document.key == "plan");
    Ok(IssueDetail {
        ancestors: super::ancestors(db, record).await?.into_iter().map(Into::into).collect(),
        project: db.get_many(record.company_id, Vec::from_iter(record.project_id)).await?.pop(),
        goal: db.get_many(record.company_id, Vec::from_iter(record.goal_id)).await?.pop(),
        blocked_by: summaries(issue.blocked_by_issue_ids.clone()).await?,
        blocks: summaries(blockers::dependents(db, record).await?).await?,
        plan_document: if has_plan { documents::find(db, record, "plan").await? } else { None },
        document_summaries,
        issue,
    })
}

async fn show_whole(db: &Db, company: CompanyId, records: Vec<Model>) -> Result<Vec<Issue>> {
    let facts = Surroundings::load(db, company, &records).await?;
    let ids = records.iter().map(|issue| issue.id);
    let links = db.all(labels::links(company).filter(issue_label::Column::IssueId.is_in(ids))).await?;
    let known = if links.is_empty() { Vec::new() } else { db.all(labels::of(company)).await? };
    let show = |record: Model| {
        let label_ids: Vec<_> =
            links.iter().filter(|link| link.issue_id == record.id).map(|link| link.label_id).collect();
        let unresolved: Vec<_> = facts.open_blockers(&record).map(|link| link.blocker_id).collect();
        Issue {
            description_truncated: false,
            labels: known.iter().filter(|label| label_ids.contains(&label.id)).cloned().collect(),
            label_ids,
            blocked_by_issue_ids: facts.blockers(&record).iter().map(|link| link.blocker_id).collect(),
            dependency_ready: unresolved.is_empty(),
            unresolved_blocker_issue_ids: unresolved,
            execution_run_id: facts.live_run(&record),
            waiting_for: facts.waiting_for(&record),
            record,
        }
    };
    Ok(records.into_iter().map(show).collect())
}
