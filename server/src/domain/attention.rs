//! What needs a person: each item with its cause and what to do about it. An item goes when its cause does.

use sea_orm::sea_query::Expr;

use super::{
    agents, approvals, budgets,
    issues::{self, blockers, listing, waiting::Surroundings},
    merges,
    packages::starting,
    prelude::*,
    questions, ready_queue, routines,
    runners::placement,
    runs::{self, admission::WaitKind},
    secrets,
};

const MOST_OF_A_KIND: u64 = 200;
const HAS_NO_RUN: &str = "NOT EXISTS (SELECT 1 FROM runs WHERE runs.issue_id = issues.id AND runs.phase IS NOT NULL)";

/// In the order in which the list shows them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum AttentionKind {
    BudgetStop,
    AccountHeld,
    RuntimeUnusable,
    RunnerUnavailable,
    Approval,
    Question,
    IssueOnHold,
    MergeStuck,
    AgentError,
    AgentPaused,
    SecretMissing,
    ImportPaused,
    DestinationFailing,
    RoutinePaused,
    QueueStalled,
    IssueStalled,
    IssueUnstarted,
    IssueInReview,
    BudgetWarning,
}

#[apply(view)]
pub struct AttentionItem {
    /// The same for as long as the item lasts.
    pub id: String,
    pub kind: AttentionKind,
    pub title: String,
    pub cause: String,
    pub next_action: &'static str,
    pub since: Timestamp,
    #[serde(flatten)]
    pub about: Concerned,
}

#[apply(view)]
#[derive(Default)]
pub struct Concerned {
    pub issue_id: Option<IssueId>,
    pub issue_identifier: Option<String>,
    pub agent_id: Option<AgentId>,
    pub approval_id: Option<ApprovalId>,
    pub destination_id: Option<DestinationId>,
    pub incident_id: Option<IncidentId>,
    pub project_id: Option<ProjectId>,
    pub routine_id: Option<RoutineId>,
    pub secret_id: Option<SecretId>,
    pub run_id: Option<RunId>,
    pub interaction_id: Option<InteractionId>,
    /// The people whom it is for: an issue's reviewers, or whom a question is addressed to.
    pub user_ids: Vec<UserId>,
}

impl AttentionItem {
    fn about_issue(kind: AttentionKind, issue: issue::Model, cause: String) -> Self {
        let title = format!("{} {}", issue.identifier, issue.title);
        let about = Concerned {
            issue_id: Some(issue.id),
            issue_identifier: Some(issue.identifier),
            agent_id: issue.assignee_agent_id,
            ..Concerned::default()
        };
        Self::new(kind, issue.id, title, cause, issue.updated_at, about)
    }

    fn new(
        kind: AttentionKind,
        id: impl ToString,
        title: String,
        cause: String,
        since: Timestamp,
        about: Concerned,
    ) -> Self {
        let next_action = match kind {
            AttentionKind::BudgetStop => "Raise the budget, or leave the work stopped.",
            AttentionKind::AccountHeld => "Mend the account and release the agents, or give them another key.",
            AttentionKind::RuntimeUnusable => "Mend that, and the work goes on by itself.",
            AttentionKind::RunnerUnavailable => "Start or mend the runner, or choose another place for the agent.",
            AttentionKind::Approval => "Approve it, reject it, or ask for a revision.",
            AttentionKind::Question => "Answer it, or dismiss it.",
            AttentionKind::IssueOnHold => "Mend the cause and comment to go on, or reassign or cancel the issue.",
            AttentionKind::MergeStuck => "Mend the cause. The merge is tried again by itself, or when you retry it.",
            AttentionKind::AgentError => "Read the run, mend the cause, and retry it or resume the agent.",
            AttentionKind::AgentPaused => "Resume the agent, or reassign its work.",
            AttentionKind::DestinationFailing => "Mend the receiver or the URL, or pause or delete the destination.",
            AttentionKind::RoutinePaused => "Mend the cause and resume the routine, or archive it.",
            AttentionKind::SecretMissing => "Give it a value, or disable it to go without.",
            AttentionKind::ImportPaused => "Check what they would run, and start them.",
            AttentionKind::QueueStalled => "Resume a worker or add one to the project, or assign the issues.",
            AttentionKind::IssueStalled => "Comment to wake the assignee, or reassign or close the issue.",
            AttentionKind::IssueUnstarted => "Assign it and move it to todo, or cancel it.",
            AttentionKind::IssueInReview => "Review it: approve it, or send it back with the reasons.",
            AttentionKind::BudgetWarning => "Raise the budget before it stops the work, or dismiss this.",
        };
        Self { id: format!("{kind}:{}", id.to_string()), kind, title, cause, next_action, since, about }
    }
}

pub async fn list(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let mut items = budget_items(db, company).await?;
    items.extend(hold_items(db, company).await?);
    items.extend(runner_items(db, company).await?);
    items.extend(destination_items(db, company).await?);
    items.extend(approval_items(db, company).await?);
    items.extend(question_items(db, company).await?);
    items.extend(import_items(db, company).await?);
    items.extend(issue_items(db, company).await?);
    items.extend(queue_items(db, company).await?);
    items.extend(merge_items(db, company).await?);
    items.extend(unstarted_items(db, company).await?);
    items.extend(agent_items(db, company).await?);
    items.extend(routine_items(db, company).await?);
    items.sort_by_key(|item| (item.kind, item.since));
    Ok(items)
}

async fn budget_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let incidents = budgets::open_incidents(company).filter(incident::Column::Status.eq(IncidentStatus::Open));
    let mut items = Vec::new();
    for incident in db.all(incidents.limit(MOST_OF_A_KIND)).await? {
        let policy = budgets::show(db, db.get(company, incident.policy_id).await?).await?;
        let (kind, state) = match incident.threshold_type {
            Threshold::Hard => (AttentionKind::BudgetStop, "is stopped by its budget"),
            Threshold::Soft if policy.paused => continue,
            Threshold::Soft => (AttentionKind::BudgetWarning, "is close to its budget"),
        };
        let needed = policy.record.short_of_micros.map(|micros| budgets::in_words(policy.record.metric, micros));
        let short_of = needed.map(|needed| format!(" Going on could cost {needed} more."));
        let cause =
            format!("It has spent {} of {}.{}", policy.observed_text, policy.amount_text, short_of.unwrap_or_default());
        let about = Concerned {
            incident_id: Some(incident.id),
            approval_id: incident.approval_id,
            agent_id: (incident.scope_type == BudgetScope::Agent).then_some(AgentId(incident.scope_id)),
            ..Concerned::default()
        };
        items.push(AttentionItem::new(
            kind,
            incident.id,
            format!("{} {state}", policy.scope_name),
            cause,
            incident.created_at,
            about,
        ));
    }
    Ok(items)
}

/// One for each cause, however many agents it holds.
async fn hold_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let held = db.all(agents::holds::held(company).order_by_asc(agent::Column::Id)).await?;
    let mut holds: Vec<(&AgentHold, &agent::Model)> =
        held.iter().flat_map(|agent| agents::holds::faults(agent).map(move |hold| (hold, agent))).collect();
    holds.sort_by(|(one, _), (other, _)| one.key.cmp(&other.key));
    let item = |sharing: &[(&AgentHold, &agent::Model)]| {
        let (hold, agent) = sharing[0];
        let mut who = if hold.on_fallback { format!("{}'s fallback", agent.name) } else { agent.name.clone() };
        match sharing.iter().filter(|(other, its)| its.id != agent.id && !other.on_fallback).count() {
            0 => {}
            more => who += &format!(" and {more} more"),
        }
        let (kind, title) = match hold.kind.is_of_account() {
            true => (AttentionKind::AccountHeld, format!("The provider account of {who} is on hold")),
            false => (AttentionKind::RuntimeUnusable, format!("The CLI of {who} cannot be used")),
        };
        let end = hold.until.map(|time| format!(" The hold ends by itself at {time}.")).unwrap_or_default();
        let about = Concerned { agent_id: Some(agent.id), ..Concerned::default() };
        AttentionItem::new(kind, &hold.key, title, format!("{}{end}", hold.reason), hold.since, about)
    };
    Ok(holds.chunk_by(|(one, _), (other, _)| one.key == other.key).map(item).collect())
}

async fn runner_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let item = |(agent, since, cause): (agent::Model, Timestamp, String)| {
        let about = Concerned { agent_id: Some(agent.id), ..Concerned::default() };
        let title = format!("{} has work and no runner", agent.name);
        AttentionItem::new(AttentionKind::RunnerUnavailable, agent.id, title, cause, since, about)
    };
    Ok(placement::stranded(db, company).await?.into_iter().map(item).collect())
}

async fn destination_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let item = |failing: destination::Model| {
        let title = format!("Notifications do not reach {}", failing.name);
        let about = Concerned { destination_id: Some(failing.id), ..Concerned::default() };
        let (cause, since) =
            (failing.last_error.unwrap_or_default(), failing.failing_since.unwrap_or(failing.updated_at));
        AttentionItem::new(AttentionKind::DestinationFailing, failing.id, title, cause, since, about)
    };
    Ok(db.all(super::notifications::failing(company)).await?.into_iter().map(item).collect())
}

async fn approval_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let mut pending =
        db.all(approvals::pending(company).order_by_asc(approval::Column::Id).limit(MOST_OF_A_KIND)).await?;
    // One that a budget stop opened is listed as that stop.
    pending.retain(|approval| approval.kind != ApprovalType::BudgetOverrideRequired || approval.subject_id.is_none());
    let requesters: Vec<agent::Model> =
        db.get_many(company, pending.iter().filter_map(|approval| approval.requested_by_agent_id).collect()).await?;
    let item = |approval: approval::Model| {
        let named = ["title", "name", "summary"].iter().find_map(|key| approval.payload.get(*key)?.as_str());
        let what = match approval.kind {
            ApprovalType::HireAgent => "Hire",
            ApprovalType::ApproveCeoStrategy => "Plan",
            ApprovalType::BudgetOverrideRequired => "Budget increase",
            ApprovalType::RequestBoardApproval => "Request",
            ApprovalType::Merge => "Merge",
            ApprovalType::Routine => "Routine",
        };
        let title = named
            .map_or_else(|| what.to_owned(), |name| format!("{what}: {}", name.chars().take(200).collect::<String>()));
        let requester = requesters.iter().find(|agent| Some(agent.id) == approval.requested_by_agent_id);
        let other = if approval.kind == ApprovalType::Merge { "The merge queue" } else { "A person" };
        let cause = format!("{} asks for the board's approval.", requester.map_or(other, |agent| &agent.name));
        let about = Concerned {
            approval_id: Some(approval.id),
            agent_id: approval.requested_by_agent_id,
            ..Concerned::default()
        };
        AttentionItem::new(AttentionKind::Approval, approval.id, title, cause, approval.updated_at, about)
    };
    Ok(pending.into_iter().map(item).collect())
}

async fn question_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    // One for an agent needs a person only if that agent has left it unanswered.
    let is_in_hand = "EXISTS (SELECT 1 FROM runs WHERE runs.issue_id = interactions.issue_id \
        AND runs.agent_id = interactions.addressee_agent_id AND runs.phase IS NOT NULL)";
    let open = questions::open(company).filter(Expr::cust(format!("NOT {is_in_hand}")));
    let open = db.all(open.order_by_asc(interaction::Column::Id).limit(MOST_OF_A_KIND)).await?;
    let issues: Vec<issue::Model> = db.get_many(company, open.iter().map(|asked| asked.issue_id).collect()).await?;
    let askers: Vec<agent::Model> =
        db.get_many(company, open.iter().filter_map(|asked| asked.created_by_agent_id).collect()).await?;
    let item = |asked: interaction::Model| {
        let issue = issues.iter().find(|issue| issue.id == asked.issue_id)?;
        let asker = askers.iter().find(|agent| Some(agent.id) == asked.created_by_agent_id);
        let asker = asker.map_or("A person", |agent| &agent.name);
        let about = Concerned {
            issue_id: Some(issue.id),
            issue_identifier: Some(issue.identifier.clone()),
            agent_id: asked.created_by_agent_id,
            interaction_id: Some(asked.id),
            user_ids: Vec::from_iter(asked.addressee_user_id),
            ..Concerned::default()
        };
        let cause = format!("{asker} asks on {} {}.", issue.identifier, issue.title);
        Some(AttentionItem::new(
            AttentionKind::Question,
            asked.id,
            questions::headline(&asked),
            cause,
            asked.created_at,
            about,
        ))
    };
    Ok(open.into_iter().filter_map(item).collect())
}

async fn import_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let unanswered = |secret: secret::Model| {
        let effect =
            if secret.status == SecretStatus::Missing { "Runs that need it fail" } else { "Runs go without it" };
        let cause = format!("An imported package asks for it. {effect} until it has one.");
        let about = Concerned { secret_id: Some(secret.id), ..Concerned::default() };
        let title = format!("The secret {} has no value", secret.name);
        AttentionItem::new(AttentionKind::SecretMissing, secret.id, title, cause, secret.created_at, about)
    };
    let mut items: Vec<_> =
        db.all(secrets::unanswered(company).limit(MOST_OF_A_KIND)).await?.into_iter().map(unanswered).collect();
    let (agents, routines) = starting::waiting(db, company).await?;
    if let Some(since) =
        agents.iter().map(|agent| agent.created_at).chain(routines.iter().map(|it| it.created_at)).min()
    {
        let title = "An import waits to be started".to_owned();
        let cause = format!("Paused agents: {}. Paused routines: {}.", agents.len(), routines.len());
        items.push(AttentionItem::new(AttentionKind::ImportPaused, company, title, cause, since, Concerned::default()));
    }
    Ok(items)
}

async fn issue_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    use IssueStatus::{Blocked, InProgress, InReview, Todo};
    use issue::Column::{AssigneeAgentId, AssigneeUserId, HiddenAt, HoldReason, Status, WakeAt};
    let held = issues::of(company).filter(HoldReason.is_not_null());
    // This only narrows the search. What each issue waits for is decided below, as everywhere else.
    let unattended = issues::of(company)
        .filter(Status.is_in([Todo, InProgress, InReview, Blocked]))
        .filter(Condition::any().add(AssigneeAgentId.is_not_null()).add(Status.ne(Todo)))
        .filter(HoldReason.is_null())
        .filter(HiddenAt.is_null())
        .filter(
            Condition::any()
                .add(Status.eq(InReview))
                .add(Condition::all().add(WakeAt.is_null()).add(AssigneeUserId.is_null())),
        )
        .filter(Expr::cust(HAS_NO_RUN))
        .filter(blockers::none_open());
    let mut candidates = db.all(listing::with_short_descriptions(held.limit(MOST_OF_A_KIND))).await?;
    candidates.extend(db.all(listing::with_short_descriptions(unattended.limit(5 * MOST_OF_A_KIND))).await?);
    let facts = Surroundings::load(db, company, &candidates).await?;
    let item = |issue: issue::Model| {
        let waiting = facts.waiting_for(&issue)?;
        let kind = match waiting.kind {
            WaitKind::Hold => AttentionKind::IssueOnHold,
            WaitKind::Review => AttentionKind::IssueInReview,
            WaitKind::Nothing => AttentionKind::IssueStalled,
            _ => return None,
        };
        let cause = issue.hold_reason.clone().unwrap_or(waiting.message);
        let user_ids = facts.reviewers(&issue).unwrap_or_default().user_ids;
        let mut item = AttentionItem::about_issue(kind, issue, cause);
        item.about.user_ids = user_ids;
        Some(item)
    };
    Ok(candidates.into_iter().filter_map(item).collect())
}

/// One for each project, however many of its ready issues no worker can take.
async fn queue_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let mut items = Vec::new();
    for project in ready_queue::marked_in(db, company).await? {
        let ready = ready_queue::head(db, &project).await?;
        let facts = Surroundings::load(db, company, &ready).await?;
        let mut waits = ready.iter().filter_map(|issue| Some((issue, facts.waiting_for(issue)?)));
        if let Some((issue, waiting)) = waits.find(|(_, waiting)| waiting.kind == WaitKind::NoWorker) {
            let title = format!("Ready work in {} has no worker", project.name);
            let cause = format!("{} is ready. {}", issue.identifier, waiting.message);
            let about = Concerned { project_id: Some(project.id), ..Concerned::default() };
            items.push(AttentionItem::new(
                AttentionKind::QueueStalled,
                project.id,
                title,
                cause,
                issue.updated_at,
                about,
            ));
        }
    }
    Ok(items)
}

async fn merge_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let stuck = db.all(merges::stuck(company).limit(MOST_OF_A_KIND)).await?;
    let issues: Vec<issue::Model> = db.get_many(company, stuck.iter().map(|merge| merge.issue_id).collect()).await?;
    let item = |issue: issue::Model| {
        let merge = stuck.iter().find(|merge| merge.issue_id == issue.id)?;
        let item = AttentionItem::about_issue(AttentionKind::MergeStuck, issue, merge.problem.clone()?);
        Some(AttentionItem { since: merge.created_at, ..item })
    };
    Ok(issues.into_iter().filter_map(item).collect())
}

/// Blockers and sub-issues that assigned work waits for, and that nobody is going to start.
async fn unstarted_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    use IssueStatus::{Backlog, Blocked, InProgress, Todo};
    use issue::Column::{AssigneeAgentId, AssigneeUserId, Id, ParentId, Status};
    let has_workers = || issue::Column::ProjectId.in_subquery(ready_queue::staffed(company));
    let is_owned = Condition::any().add(AssigneeAgentId.is_not_null()).add(has_workers());
    let waiting = issues::of(company).filter(is_owned).filter(Status.is_in([Todo, InProgress, Blocked]));
    let waiting = waiting.filter(issue::Column::CheckoutRunId.is_null()).select_only().column(Id).into_query();
    let links = issue_blocker::Entity::find().filter(issue_blocker::Column::CompanyId.eq(company));
    let links = links.filter(issue_blocker::Column::IssueId.in_subquery(waiting.clone()));
    let blocking = issue::Entity::find()
        .filter(Id.in_subquery(links.select_only().column(issue_blocker::Column::BlockerId).into_query()));
    let unassigned = Condition::all().add(Status.eq(Todo)).add(AssigneeAgentId.is_null()).add(AssigneeUserId.is_null());
    let unpulled =
        Condition::any().add(issue::Column::ProjectId.is_null()).add(Condition::all().add(has_workers()).not());
    let unassigned = unassigned.add(unpulled);
    let unstarted = Condition::any().add(Status.eq(Backlog)).add(unassigned);
    let mut items = Vec::<AttentionItem>::new();
    for (awaited, cause) in [
        (blocking, "It blocks assigned work, and nobody is going to start it."),
        (
            issues::of(company).filter(ParentId.in_subquery(waiting)),
            "Its parent waits for it, and nobody is going to start it.",
        ),
    ] {
        for issue in
            db.all(listing::with_short_descriptions(awaited.filter(unstarted.clone()).limit(MOST_OF_A_KIND))).await?
        {
            if items.iter().all(|item| item.about.issue_id != Some(issue.id)) {
                items.push(AttentionItem::about_issue(AttentionKind::IssueUnstarted, issue, cause.to_owned()));
            }
        }
    }
    Ok(items)
}

async fn routine_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let item = |routine: routine::Model| {
        let about = Concerned { routine_id: Some(routine.id), ..Concerned::default() };
        let (title, cause) = (format!("{} paused itself", routine.title), routine.pause_reason.unwrap_or_default());
        AttentionItem::new(AttentionKind::RoutinePaused, routine.id, title, cause, routine.updated_at, about)
    };
    Ok(db.all(routines::paused_by_failures(company).limit(MOST_OF_A_KIND)).await?.into_iter().map(item).collect())
}

async fn agent_items(db: &Db, company: CompanyId) -> Result<Vec<AttentionItem>> {
    let stopped = agents::of(company).filter(agent::Column::Status.is_in([AgentStatus::Error, AgentStatus::Paused]));
    let mut items = Vec::new();
    for agent in db.all(stopped.limit(MOST_OF_A_KIND)).await? {
        let own = run::Column::AgentId.eq(agent.id);
        let waiting = db.count(runs::in_phase(company, RunPhase::Waiting).filter(own.clone())).await?;
        let mut about = Concerned { agent_id: Some(agent.id), ..Concerned::default() };
        let (kind, title, cause) = match agent.status {
            AgentStatus::Paused if agent.pause_reason == Some(PauseReason::Manual) && waiting > 0 => (
                AttentionKind::AgentPaused,
                format!("{} is paused and has work", agent.name),
                format!("Runs that wait for it: {waiting}."),
            ),
            AgentStatus::Error if waiting == 0 && agents::holds::choose(&agent, false).is_ok() => {
                let failed = runs::of(company)
                    .filter(own)
                    .filter(run::Column::Status.is_in([RunStatus::Failed, RunStatus::TimedOut]));
                let Some(run) = db.one(failed.order_by_desc(run::Column::Id)).await? else { continue };
                let issue = db.get_many::<issue::Model>(company, Vec::from_iter(run.issue_id)).await?.pop();
                // Its manager has the issue, or the issue is listed itself.
                if let Some(issue) = issue
                    && (issue.hold_reason.is_some() || db.exists(runs::unfinished_on(&issue)).await?)
                {
                    continue;
                }
                about.run_id = Some(run.id);
                (AttentionKind::AgentError, format!("{}'s last run failed", agent.name), run.error.unwrap_or_default())
            }
            _ => continue,
        };
        items.push(AttentionItem::new(kind, agent.id, title, cause, agent.updated_at, about));
    }
    Ok(items)
}
