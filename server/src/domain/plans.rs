//! From a sentence to a plan. The request is an issue for a planner, and the plan is a strategy that it asks the
//! board to approve on that issue.

use super::{
    agents,
    approvals::{self, Decision, Verdict},
    issues::{self, Issue, IssueFields, Origin},
    prelude::*,
    projects::{self, ProjectFields},
    ready_queue, teams,
};

pub const ORIGIN: &str = "plan";
/// The `originId` of a request whose next plan the board has approved in advance.
const APPROVED_IN_ADVANCE: &str = "approved_in_advance";
const LONGEST_TITLE: usize = 120;

/// What the planner is told on each run.
pub const BRIEF: &str = r#"## Your task is to plan this, not to build it
Study the project first: its repository, if it has one, is your working folder. Change no file, and create no issue yourself.
Divide the work into issues that one agent can finish and check alone. Whoever takes one sees only its description, so name the files, the decisions you have made, and how to tell that it is done. Add a blocker only where an issue needs another's result, or where both would rewrite the same lines; the rest runs in parallel. Leave issues unassigned: the project's idle workers pull them.
Propose the plan with `holdco approval create approve_ceo_strategy --payload JSON`, or `POST /companies/ID/approvals` with {"type": "approve_ceo_strategy", "payload"}:
{"title": "...", "plan": "the approach, in a few lines", "issues": [{"key": "a", "title": "...", "description": "..."}, {"title": "...", "description": "...", "blockedBy": ["a"], "priority": "high"}]}
Then end your turn, and leave this issue open. If the board wants a revision, answer with `holdco approval resubmit ID --payload JSON`.
You are woken when all the planned issues have closed. Then mark this one done, and say what was achieved and what was not."#;

#[apply(input)]
pub struct NewPlan {
    /// What is wanted, in a sentence or more.
    pub goal: Message,
    /// May be left out if the company has only one project.
    pub project_id: Option<ProjectId>,
    /// The default is the project's lead, or else the CEO, or else the first worker.
    pub planner_agent_id: Option<AgentId>,
    /// Sets the project's workers. A project that has none gets the engineers, or with no engineer all agents.
    pub worker_agent_ids: Option<Vec<AgentId>>,
    /// Approves the first plan unseen, unless it needs more rights than the planner has. Only for the board.
    pub auto_approve: Option<bool>,
}

#[apply(view)]
pub struct PlanRequest {
    /// The planner's issue. The plan is an approval of it, and the planned issues become its sub-issues.
    #[serde(flatten)]
    pub issue: Issue,
    pub worker_agent_ids: Vec<AgentId>,
}

pub async fn request(tx: &mut Tx, new: NewPlan) -> Result<PlanRequest> {
    let in_advance = new.auto_approve == Some(true);
    if in_advance && !tx.is_board() {
        return Err(Error::forbidden("Board access required to approve a plan in advance."));
    }
    let mut project = project_for(tx, new.project_id).await?;
    if project.archived_at.is_some() {
        return Err(Error::conflict("project_archived", format!("{} is archived. Choose another.", project.name)));
    }
    let workers = match new.worker_agent_ids.filter(|ids| !ids.is_empty()) {
        None if project.worker_agent_ids.is_none() => Some(usual_workers(tx, &project).await?),
        given => given,
    };
    if workers.is_some() {
        let fields = ProjectFields { worker_agent_ids: workers.map(Some), ..ProjectFields::default() };
        project = projects::update(tx, project.id, fields).await?;
    }
    let planner = planner_for(tx, &project, new.planner_agent_id).await?;
    let fields = IssueFields {
        title: Some(Title(title_of(&new.goal))),
        description: Some(Some(Prose(new.goal.trim().to_owned()))),
        project_id: Some(Some(project.id)),
        assignee_agent_id: Some(Some(planner)),
        origin: Origin { kind: ORIGIN, id: in_advance.then(|| APPROVED_IN_ADVANCE.to_owned()) },
        ..IssueFields::default()
    };
    let issue = issues::create(tx, fields).await?;
    let worker_agent_ids = ready_queue::workers_of(&project).to_vec();
    Ok(PlanRequest { issue: issues::show(tx, issue).await?, worker_agent_ids })
}

/// Approves a new request, if it is the plan that the board approved in advance.
pub(super) async fn approve_if_agreed(tx: &mut Tx, approval: approval::Model) -> Result<approval::Model> {
    let Some(issue) = planned_by(tx, &approval).await? else { return Ok(approval) };
    let is_planner = tx.actor.is_agent() && tx.actor.agent_id() == issue.assignee_agent_id;
    if issue.origin_id.as_deref() != Some(APPROVED_IN_ADVANCE) || !is_planner {
        return Ok(approval);
    }
    // Once only, or the planner could go on making work for ever.
    let mut used = issue::Model { origin_id: None, ..issue.clone() };
    tx.as_system(async |tx| tx.change(Action::IssueUpdated, &issue, &mut used).await).await?;
    let lists = |name: &str| approval.payload.get(name).and_then(Value::as_array).is_some_and(|all| !all.is_empty());
    if !lists("issues") || lists("agents") {
        return Ok(approval);
    }
    // Nobody has read the plan, so it may do only what the planner could have done itself.
    let (planner, payload) = (tx.actor, tx.vault().unseal::<Object>(&approval.sealed_payload)?);
    let as_planner = tx.rehearse(async |tx| {
        tx.actor = planner;
        Box::pin(approvals::strategy::carry_out(tx, planner.agent_id(), Some(&issue), payload)).await
    });
    match as_planner.await {
        Err(error) if error.is_refusal() => return Ok(approval),
        outcome => outcome?,
    }
    let decision_note = Some(Note(format!("Approved in advance, by whoever asked for {}.", issue.identifier)));
    let decision = Decision { decision_note, amount: None };
    tx.as_system(async |tx| Box::pin(approvals::decide(tx, approval.id, Verdict::Approve, decision)).await).await
}

/// Acts on the decision of a plan. Returns whether that leaves the planner nothing to do, so that it need not be woken.
pub(super) async fn follow_decision(tx: &mut Tx, approval: &approval::Model) -> Result<bool> {
    let Some(issue) = planned_by(tx, approval).await? else { return Ok(false) };
    let is_under_way = tx.exists(issues::open_children(tx.company_id, [issue.id])).await?;
    match approval.status {
        ApprovalStatus::Approved => Ok(is_under_way && !(tx.actor.is_person() && approval.decision_note.is_some())),
        ApprovalStatus::Rejected if issue.status.is_open() && !is_under_way => {
            let has_children =
                tx.exists(issues::of(tx.company_id).filter(issue::Column::ParentId.eq(issue.id))).await?;
            if !has_children {
                let cancelled = IssueFields { status: Some(IssueStatus::Cancelled), ..IssueFields::default() };
                tx.as_system(async |tx| Box::pin(issues::update(tx, issue.id, cancelled)).await).await?;
            }
            Ok(!has_children)
        }
        _ => Ok(false),
    }
}

/// The request that this approval is the plan for.
async fn planned_by(db: &Db, approval: &approval::Model) -> Result<Option<issue::Model>> {
    if approval.kind != ApprovalType::ApproveCeoStrategy {
        return Ok(None);
    }
    let mut linked = approvals::links::issues_of(db, approval).await?;
    Ok(linked.pop().filter(|issue| linked.is_empty() && issue.origin_kind == ORIGIN))
}

async fn project_for(tx: &Tx, named: Option<ProjectId>) -> Result<project::Model> {
    if let Some(project) = tx.require::<project::Model>("projectId", named).await? {
        return Ok(project);
    }
    let mut current =
        tx.all(projects::of(tx.company_id).filter(project::Column::ArchivedAt.is_null()).limit(2)).await?;
    match current.len() {
        0 => Err(Error::broken_rule("project_required", "A plan is for a project. Create one first.")),
        1 => Ok(current.remove(0)),
        _ => Err(Error::broken_rule("project_required", "The company has several projects. Name the one to plan for.")),
    }
}

async fn planner_for(tx: &Tx, project: &project::Model, named: Option<AgentId>) -> Result<AgentId> {
    if let Some(id) = named {
        return teams::require_agent(tx, id).await.map(|_| id).map_err(|error| error.in_field("plannerAgentId"));
    }
    let staff = employed(tx).await?;
    let ceo = staff.iter().find(|agent| agent.role == AgentRole::Ceo).map(|agent| agent.id);
    let usual = project.lead_agent_id.into_iter().chain(ceo).chain(ready_queue::workers_of(project).iter().copied());
    for agent in usual.filter_map(|id| staff.iter().find(|agent| agent.id == id)).collect::<Vec<_>>() {
        if agents::privacy::may_use(tx, tx.actor, agent).await? {
            return Ok(agent.id);
        }
    }
    Err(Error::broken_rule("planner_required", "The project has no lead and no worker who could plan. Name a planner."))
}

async fn usual_workers(tx: &Tx, project: &project::Model) -> Result<Vec<AgentId>> {
    let refusal = |problem: &str| Err(Error::broken_rule("workers_required", format!("{} {problem}", project.name)));
    if tx.exists(ready_queue::of(project)).await? {
        return refusal(
            "has no workers, and has unassigned todo issues that they would start at once. Name its workers.",
        );
    }
    let mut able = employed(tx).await?;
    able.retain(|agent| ready_queue::why_never(agent).is_none());
    if able.iter().any(|agent| agent.role == AgentRole::Engineer) {
        able.retain(|agent| agent.role == AgentRole::Engineer);
    }
    if able.is_empty() {
        return refusal("has no workers. Hire an agent that is not private and wakes on assignment.");
    }
    Ok(able.iter().map(|agent| agent.id).take(teams::MOST_MEMBERS).collect())
}

async fn employed(tx: &Tx) -> Result<Vec<agent::Model>> {
    let hired = agents::of(tx.company_id).filter(agent::Column::Status.ne(AgentStatus::PendingApproval));
    tx.all(hired.order_by_asc(agent::Column::Id)).await
}

fn title_of(goal: &str) -> String {
    let first = goal.trim().lines().next().unwrap_or_default().trim_start_matches(['#', ' ']).trim_end();
    match first.char_indices().nth(LONGEST_TITLE) {
        Some((end, _)) => format!("Plan: {}…", &first[..end]),
        None => format!("Plan: {first}"),
    }
}
