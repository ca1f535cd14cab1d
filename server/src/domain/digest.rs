//! What has happened in a company since some time.

use super::{
    costs::totals::{self, DAY, Span},
    issues::{self, IssueSummary, listing},
    prelude::*,
    runs,
};

#[apply(filter)]
pub struct DigestFilter {
    /// The default is a day ago.
    pub since: Option<Timestamp>,
}

#[apply(view)]
pub struct Digest {
    pub since: Timestamp,
    /// The latest 20.
    pub finished_issues: Vec<FinishedIssue>,
    pub finished_count: i64,
    pub created_count: i64,
    pub runs_succeeded: i64,
    pub runs_failed: i64,
    pub cost_micros: i64,
}

#[apply(view)]
pub struct FinishedIssue {
    pub completed_at: Option<Timestamp>,
    #[serde(flatten)]
    pub issue: IssueSummary,
}

pub async fn of(db: &Db, company: CompanyId, filter: DigestFilter) -> Result<Digest> {
    let since = filter.since.unwrap_or(db.now() - DAY);
    let first_id = since.first_id();
    let finished = issues::of(company).filter(issue::Column::CompletedAt.gte(since));
    let latest = listing::with_short_descriptions(finished.clone().order_by_desc(issue::Column::CompletedAt).limit(20));
    let runs = |statuses: &[RunStatus]| {
        runs::of(company).filter(run::Column::Id.gte(first_id)).filter(run::Column::Status.is_in(statuses.to_vec()))
    };
    let span = Span::Between(since, Timestamp::start_of(db.now().date()) + DAY);
    Ok(Digest {
        since,
        finished_issues: db
            .all(latest)
            .await?
            .into_iter()
            .map(|issue| FinishedIssue { completed_at: issue.completed_at, issue: issue.into() })
            .collect(),
        finished_count: db.count(finished).await?,
        created_count: db.count(issues::of(company).filter(issue::Column::Id.gte(first_id))).await?,
        runs_succeeded: db.count(runs(&[RunStatus::Succeeded])).await?,
        runs_failed: db.count(runs(&[RunStatus::Failed, RunStatus::TimedOut])).await?,
        cost_micros: totals::of_one(db, company, Dimension::Company, company.0, span).await?.cost_micros,
    })
}
