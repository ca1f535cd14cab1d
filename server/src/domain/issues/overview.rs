//! What an issue's page shows around the issue itself, in one reply.

use std::collections::BTreeSet;

use super::{
    IssueSummary,
    attachments::{self, Attachment},
    listing,
};
use crate::domain::{
    approvals,
    costs::reports::{self, IssueSpend},
    inbox::{self, Subscription},
    prelude::*,
    questions,
    runs::{self, IssueRun},
};

const MOST_ROWS: u64 = 500;
const MOST_LINKS: usize = 200;

#[apply(view)]
pub struct IssueOverview {
    pub children: Vec<IssueSummary>,
    pub attachments: Vec<Attachment>,
    pub approvals: Vec<approval::Model>,
    /// The open questions, and the latest of the settled ones: 100 in all.
    pub interactions: Vec<interaction::Model>,
    /// The latest 500.
    pub runs: Vec<IssueRun>,
    pub milestone: Option<milestone::Model>,
    pub cost: IssueSpend,
    pub blocker_graph: BlockerGraph,
    /// The caller's, if that is a person.
    pub subscription: Option<Subscription>,
}

/// The issue's blockers and dependents at any distance, the nearest 200 links each way.
#[apply(view)]
pub struct BlockerGraph {
    pub nodes: Vec<IssueSummary>,
    pub edges: Vec<BlockerEdge>,
}

#[apply(view)]
pub struct BlockerEdge {
    pub blocker_id: IssueId,
    pub issue_id: IssueId,
}

pub async fn of(db: &Db, reader: Actor, issue: &issue::Model) -> Result<IssueOverview> {
    let company = issue.company_id;
    let children =
        super::of(company).filter(issue::Column::ParentId.eq(issue.id)).order_by_asc(issue::Column::IssueNumber);
    let subscription = match reader.user_id() {
        Some(user) => Some(inbox::subscription(db, issue, user).await?),
        None => None,
    };
    Ok(IssueOverview {
        subscription,
        runs: runs::of_issue(db, issue, Paging { limit: Some(Limit(MOST_ROWS as i64)), cursor: None }).await?.rows,
        interactions: db.all(questions::open_first(issue).limit(100)).await?,
        children: db
            .all(listing::with_short_descriptions(children.limit(MOST_ROWS)))
            .await?
            .into_iter()
            .map(Into::into)
            .collect(),
        attachments: db
            .all(attachments::of(issue).limit(MOST_ROWS))
            .await?
            .into_iter()
            .map(attachments::show)
            .collect(),
        approvals: approvals::links::approvals_of(db, company, issue.id).await?,
        milestone: db.get_many(company, Vec::from_iter(issue.milestone_id)).await?.pop(),
        cost: reports::of_issue(db, issue).await?,
        blocker_graph: blocker_graph(db, issue).await?,
    })
}

async fn blocker_graph(db: &Db, issue: &issue::Model) -> Result<BlockerGraph> {
    use issue_blocker::{Column, Entity};
    let (mut seen, mut edges) = (BTreeSet::from([issue.id]), Vec::new());
    for side in [Column::IssueId, Column::BlockerId] {
        let (mut frontier, mut room) = (vec![issue.id], MOST_LINKS);
        while !frontier.is_empty() && room > 0 {
            let links = Entity::find().filter(Column::CompanyId.eq(issue.company_id)).filter(side.is_in(frontier));
            let links = db.all(links.limit(room as u64)).await?;
            room -= links.len();
            frontier =
                links.iter().flat_map(|link| [link.issue_id, link.blocker_id]).filter(|id| seen.insert(*id)).collect();
            edges.extend(links.iter().map(|link| BlockerEdge { blocker_id: link.blocker_id, issue_id: link.issue_id }));
        }
    }
    let nodes: Vec<issue::Model> = db.get_many(issue.company_id, Vec::from_iter(seen)).await?;
    Ok(BlockerGraph { nodes: nodes.into_iter().map(Into::into).collect(), edges })
}
