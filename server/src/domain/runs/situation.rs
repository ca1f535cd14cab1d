//! The facts that a run's prompt tells, as much of them as the agent's `contextMode` asks for.

use crate::domain::{
    agents, goals,
    issues::{self, IssueSummary, blockers, comments, documents, listing},
    notes::relevance,
    prelude::*,
};

const MOST_COMMENTS: usize = 20;
const LONGEST_LIST: usize = 30;

#[derive(Default)]
pub struct Situation {
    /// The parent first.
    pub ancestors: Vec<issue::Model>,
    /// The issue's own first.
    pub goals: Vec<goal::Model>,
    /// Oldest first.
    pub remarks: Vec<Remark>,
    pub has_more_comments: bool,
    pub children: Vec<IssueSummary>,
    pub blockers: Vec<IssueSummary>,
    pub documents: Vec<String>,
    /// The most relevant first.
    pub notes: Vec<project_note::Model>,
    pub other_issues: Vec<listing::InboxItem>,
    pub colleagues: Vec<agent::Model>,
    /// Oldest first. Empty when the agent resumes a conversation that has it.
    pub chat_history: Vec<chat_message::Model>,
}

pub struct Remark {
    pub comment: comment::Model,
    /// The name of the agent that wrote it, if one did.
    pub agent: Option<String>,
    pub is_new: bool,
}

impl Situation {
    /// `causing` are the comments that woke the agent.
    pub async fn of(
        db: &Db,
        agent: &agent::Model,
        run: &run::Model,
        issue: Option<&issue::Model>,
        causing: &[comment::Model],
    ) -> Result<Self> {
        let (company, is_fat) = (run.company_id, agent.context_mode == ContextMode::Fat);
        let is_wanted = |reason| is_fat || run.causes.iter().any(|cause| cause.reason == reason);
        let mut facts = Self::default();
        if let Some(issue) = issue {
            facts.ancestors = issues::ancestors(db, issue).await?;
            facts.goals = goals::chain(db, company, issue.goal_id).await?;
            facts.notes = relevance::for_issue(db, issue).await?;
            (facts.remarks, facts.has_more_comments) = remarks(db, run, issue, causing, is_fat).await?;
            if is_wanted(WakeReason::IssueChildrenCompleted) {
                facts.children =
                    summaries(db, issues::of(company).filter(issue::Column::ParentId.eq(issue.id))).await?;
            }
            if is_wanted(WakeReason::IssueBlockersResolved) {
                let ids = blockers::links(db, company, &[issue.id]).await?.into_iter().map(|link| link.blocker_id);
                facts.blockers = summaries(db, issue::Entity::find().filter(issue::Column::Id.is_in(ids))).await?;
            }
            if is_fat {
                let all = documents::summaries(db, issue).await?;
                facts.documents = all.into_iter().map(|document| document.key).take(LONGEST_LIST).collect();
            }
        }
        if is_fat || issue.is_none() {
            let inbox = listing::inbox(db, company, agent.id).await?.into_iter();
            facts.other_issues = inbox.filter(|item| Some(item.id) != run.issue_id).take(LONGEST_LIST).collect();
        }
        if is_fat || run.chat_id.is_some() {
            let others = agents::of(company).filter(agent::Column::Id.ne(agent.id));
            facts.colleagues = db.all(others.order_by_asc(agent::Column::Id).limit(LONGEST_LIST as u64)).await?;
        }
        Ok(facts)
    }
}

async fn summaries(db: &Db, query: Select<issue::Entity>) -> Result<Vec<IssueSummary>> {
    let newest = query.order_by_desc(issue::Column::IssueNumber).limit(LONGEST_LIST as u64);
    Ok(db.all(listing::with_short_descriptions(newest)).await?.into_iter().rev().map(Into::into).collect())
}

/// A comment is new if another wrote it since the agent's last good run on the issue began. Also returns whether any
/// comment is left out.
async fn remarks(
    db: &Db,
    run: &run::Model,
    issue: &issue::Model,
    causing: &[comment::Model],
    with_old: bool,
) -> Result<(Vec<Remark>, bool)> {
    let mut all =
        db.all(comments::of(issue).order_by_desc(comment::Column::Id).limit(MOST_COMMENTS as u64 + 1)).await?;
    if all.is_empty() {
        return Ok((Vec::new(), false));
    }
    let has_older = all.len() > MOST_COMMENTS;
    all.truncate(MOST_COMMENTS);
    all.extend(causing.iter().cloned());
    all.sort_by_key(|comment| comment.id);
    all.dedup_by_key(|comment| comment.id);

    let earlier = super::of(run.company_id).filter(run::Column::IssueId.eq(issue.id));
    let earlier =
        earlier.filter(run::Column::AgentId.eq(run.agent_id)).filter(run::Column::Status.eq(RunStatus::Succeeded));
    let seen_until = db.one(earlier.order_by_desc(run::Column::Id)).await?.and_then(|last| last.started_at);
    let authors = all.iter().filter_map(|comment| comment.author_agent_id).collect();
    let authors: Vec<agent::Model> = db.get_many(run.company_id, authors).await?;
    let remark = |comment: comment::Model| Remark {
        is_new: causing.iter().any(|cause| cause.id == comment.id)
            || (comment.author_agent_id != Some(run.agent_id) && Some(comment.created_at) >= seen_until),
        agent: authors
            .iter()
            .find(|author| Some(author.id) == comment.author_agent_id)
            .map(|author| author.name.clone()),
        comment,
    };
    let count = all.len();
    let shown: Vec<_> = all.into_iter().map(remark).filter(|remark| with_old || remark.is_new).collect();
    let has_more = has_older || shown.len() < count;
    Ok((shown, has_more))
}
