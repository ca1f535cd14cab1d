//! What an open issue is waiting for. Every view and the follow-up of a run ask here, so they agree.

use std::collections::{HashMap, HashSet};

use holdco_entities::issue::{Column, Model};

use super::{
    blockers::{self, Link},
    review,
};
use crate::domain::{
    approvals, merges,
    prelude::*,
    ready_queue::{self, Workers},
    runs::{
        self,
        admission::{Gate, WaitKind, Waiting},
        wakes,
    },
};

/// The facts about some issues of one company, read with a fixed number of statements.
#[derive(Default)]
pub struct Surroundings {
    blockers: HashMap<IssueId, Vec<Link>>,
    runs: HashMap<IssueId, Vec<run::Model>>,
    with_open_children: HashSet<IssueId>,
    with_pending_approvals: HashSet<IssueId>,
    agents: HashMap<AgentId, agent::Model>,
    gate: Option<Gate>,
    merges: HashMap<IssueId, merge::Model>,
    /// Only of the projects that have one of the issues in review.
    project_reviewers: HashMap<ProjectId, Team>,
    /// Only of the projects that may have one of the issues in their ready queue.
    workers: Workers,
}

impl Surroundings {
    pub async fn load(db: &Db, company: CompanyId, issues: &[Model]) -> Result<Self> {
        let mut facts = Self::default();
        if issues.is_empty() {
            return Ok(facts);
        }
        let ids: Vec<_> = issues.iter().map(|issue| issue.id).collect();
        for link in blockers::links(db, company, &ids).await? {
            facts.blockers.entry(link.issue_id).or_default().push(link);
        }
        for run in db.all(runs::unfinished_among(ids)).await? {
            if let Some(issue) = run.issue_id {
                facts.runs.entry(issue).or_default().push(run);
            }
        }
        let active = || issues.iter().filter(|issue| issue.status.is_open() && issue.status != IssueStatus::Backlog);
        let ids: Vec<_> = active().map(|issue| issue.id).collect();
        if !ids.is_empty() {
            let parents = super::open_children(company, ids.iter().copied()).distinct();
            facts.with_open_children.extend(db.column::<IssueId, _>(parents, Column::ParentId).await?);
            facts.with_pending_approvals.extend(approvals::links::awaiting_decision(db, company, ids).await?);
        }
        let merging: Vec<_> = active().filter(|issue| issue.merge_status.is_some()).map(|issue| issue.id).collect();
        if !merging.is_empty() {
            let found = db.all(merges::unfinished(company).filter(merge::Column::IssueId.is_in(merging))).await?;
            facts.merges.extend(found.into_iter().map(|merge| (merge.issue_id, merge)));
        }
        let in_review = || issues.iter().filter(|issue| issue.status == IssueStatus::InReview);
        let queues: HashSet<_> = issues.iter().filter_map(ready_queue::home_of).collect();
        let projects = in_review().filter_map(|issue| issue.project_id).chain(queues.iter().copied()).collect();
        let projects = db.get_many::<project::Model>(company, projects).await?;
        if !queues.is_empty() {
            facts.workers = Workers::load(db, company, &projects).await?;
        }
        for project in projects {
            facts.project_reviewers.extend(project.reviewers.map(|team| (project.id, team.0)));
        }
        let reviewers = in_review().filter_map(|issue| facts.reviewers(issue)).flat_map(|team| team.agent_ids);
        let queued = || facts.runs.values().flatten().filter(|run| run.status == RunStatus::Queued);
        let mut agents: HashSet<_> =
            active().filter_map(|issue| issue.assignee_agent_id).chain(queued().map(|run| run.agent_id)).collect();
        agents.extend(reviewers);
        let agents: Vec<agent::Model> = db.get_many(company, agents.into_iter().collect()).await?;
        let wakes: Vec<_> = queued().collect();
        if !wakes.is_empty() || !facts.workers.is_empty() {
            let mut gate = Gate::load(db, company).await?;
            gate.survey(db, agents.iter().chain(facts.workers.agents()).collect(), wakes).await?;
            facts.gate = Some(gate);
        }
        facts.agents = agents.into_iter().map(|agent| (agent.id, agent)).collect();
        Ok(facts)
    }

    pub fn blockers(&self, issue: &Model) -> &[Link] {
        self.blockers.get(&issue.id).map_or(&[], Vec::as_slice)
    }

    pub fn open_blockers(&self, issue: &Model) -> impl Iterator<Item = &Link> {
        self.blockers(issue).iter().filter(|link| link.is_open)
    }

    /// Those who may give the verdict on an issue that is in a required review.
    pub fn reviewers(&self, issue: &Model) -> Option<Team> {
        let of_project = issue.project_id.and_then(|id| self.project_reviewers.get(&id));
        let rule = review::rule(issue, of_project)
            .filter(|_| issue.status == IssueStatus::InReview && issue.merge_status.is_none())?;
        Some(review::eligible(issue, rule))
    }

    pub fn live_run(&self, issue: &Model) -> Option<RunId> {
        issue.checkout_run_id.or_else(|| Some(self.runs_on(issue, RunStatus::Running).next()?.id))
    }

    pub fn waiting_for(&self, issue: &Model) -> Option<Waiting> {
        let blockers: Vec<_> = self.open_blockers(issue).map(|link| link.identifier.as_str()).collect();
        let agent = issue.assignee_agent_id.and_then(|id| self.agents.get(&id));
        let waiting = if let Some(reason) = &issue.hold_reason {
            Waiting::hold(reason)
        } else if !issue.status.is_open() {
            return None;
        } else if self.live_run(issue).is_some() {
            Waiting::new(WaitKind::Running, "An agent is working on it now.")
        } else if let Some(merge) = self.merges.get(&issue.id) {
            merges::waiting(merge)
        } else if let Some(waiting) = self.queued(issue, &blockers) {
            waiting
        } else if !blockers.is_empty() {
            Waiting::blockers(&blockers)
        } else if issue.status == IssueStatus::Backlog {
            Waiting::new(WaitKind::Backlog, "It is in the backlog. Move it to todo to start it.")
        } else if let Some(end) = issue.lease_expires_at {
            Waiting::lease(end)
        } else if issue.open_questions > 0 {
            Waiting::new(WaitKind::Question, "It waits for the answer to a question.")
        } else if let Some(reviewers) = self.reviewers(issue) {
            self.verdict_from(&reviewers)
        } else if self.with_pending_approvals.contains(&issue.id) {
            Waiting::new(WaitKind::Approval, "It waits for the board to decide an approval.")
        } else if self.with_open_children.contains(&issue.id) {
            Waiting::new(WaitKind::SubIssues, "It waits for its sub-issues.")
        } else if let Some(time) = issue.wake_at {
            Waiting::new(WaitKind::Time, "It waits for a set time.").until(time)
        } else if issue.assignee_user_id.is_some() {
            Waiting::new(WaitKind::Person, "It is assigned to a person.")
        } else if let Some(waiting) = self.gate.as_ref().and_then(|gate| self.workers.waiting_for(gate, issue)) {
            waiting
        } else {
            unattended(issue, agent)
        };
        Some(waiting)
    }

    /// For a review that no run is about to give.
    fn verdict_from(&self, reviewers: &Team) -> Waiting {
        let agents = reviewers.agent_ids.iter().filter_map(|id| self.agents.get(id));
        let employed = agents.filter(|agent| agent.status != AgentStatus::Terminated);
        let names: Vec<_> = employed.map(|agent| agent.name.as_str()).collect();
        let message = match (reviewers.user_ids.is_empty(), names.is_empty()) {
            (false, _) => "It waits for a person to review it.".to_owned(),
            (true, false) => format!("No verdict has come from {}.", names.join(" or ")),
            (true, true) => "Each of its reviewers has had a hand in it or has left, so it waits for the board.".into(),
        };
        Waiting::new(WaitKind::Review, message)
    }

    fn runs_on(&self, issue: &Model, status: RunStatus) -> impl Iterator<Item = &run::Model> {
        self.runs.get(&issue.id).into_iter().flatten().filter(move |run| run.status == status)
    }

    fn queued(&self, issue: &Model, blockers: &[&str]) -> Option<Waiting> {
        let wake =
            self.runs_on(issue, RunStatus::Queued).min_by_key(|run| Some(run.agent_id) != issue.assignee_agent_id)?;
        let wait = self.gate.as_ref()?.admit(self.agents.get(&wake.agent_id)?, wake, Some(issue), blockers).err();
        Some(wait.unwrap_or_else(Waiting::starting))
    }
}

/// For an issue that nothing is about to move.
fn unattended(issue: &Model, agent: Option<&agent::Model>) -> Waiting {
    match (issue.status, agent) {
        (IssueStatus::InReview, _) => Waiting::new(WaitKind::Review, "It waits for someone to review it."),
        (IssueStatus::Blocked, _) => Waiting::new(WaitKind::Nothing, "It is marked blocked, and names no blocker."),
        (_, None) => Waiting::new(WaitKind::Assignee, "Nobody is assigned to it."),
        (_, Some(agent)) => match (wakes::timer_interval(&agent.runtime_config.heartbeat), agent.next_timer_at) {
            (Some(_), Some(tick)) if agent.status != AgentStatus::Paused => {
                Waiting::new(WaitKind::Timer, format!("It waits for {}'s next timer tick.", agent.name)).until(tick)
            }
            _ => Waiting::new(WaitKind::Nothing, format!("{} has no run or wake for it.", agent.name)),
        },
    }
}

pub async fn of(db: &Db, issue: &Model) -> Result<Option<Waiting>> {
    Ok(Surroundings::load(db, issue.company_id, std::slice::from_ref(issue)).await?.waiting_for(issue))
}
